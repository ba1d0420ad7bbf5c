"""The cursor, the picked cards and the UNO call: a move while it is still being made up."""

from dataclasses import dataclass, field

from uno_protocol.cards import Card, Cards
from uno_protocol.moves import Foul
from uno_protocol.view import View
from uno_tui.controller.hand_order import HandOrder


@dataclass
class Selection:
    view: View
    cursor: int = 0
    picked: list[int] = field(default_factory=list)
    """Places in the hand, in the order in which they are to go down."""
    armed: bool = False
    """The UNO call is to travel with the card."""
    is_touched: bool = False
    """The player has moved the cursor in this decision."""
    is_lifted: bool = False
    """A tap on the card under the cursor plays it."""

    @property
    def card(self) -> Card:
        return self.view.hand[self.cursor]

    @property
    def cards(self) -> Cards:
        """What playing now would put down."""
        return tuple(self.view.hand[place] for place in self.picked or [self.cursor])

    @property
    def can_pick(self) -> bool:
        return bool(self.picked or (self.card in self.view.fits and self.view.followers(self.card)))

    def follow(self, new: View, order: HandOrder) -> None:
        """Take a newer view. The cursor stays on its card, or goes to the next one along."""
        old, self.view = self.view.hand, new
        if old and new.hand != old:
            card = old[self.cursor]
            twins_before = max(0, min(self.cursor - old.index(card), new.hand.count(card) - 1))
            place = sum(order(held) < order(card) for held in new.hand) + twins_before
            self.cursor, self.picked = max(0, min(place, len(new.hand) - 1)), []
            self.is_lifted = False
            self.armed = self.armed and new.can_get_to_one

    @property
    def choices(self) -> Cards:
        """The cards that fit, or those that can go down with the ones that are picked."""
        lead = self.cards[0] if self.picked else None
        return (lead, *self.view.followers(lead)) if lead else self.view.fits

    def digits(self) -> dict[int, str]:
        """By place in the hand, a digit for each different card among the choices."""
        places = sorted(set(map(self.view.hand.index, self.choices)))
        return dict(zip(places, "123456789", strict=False))

    def begin(self) -> None:
        """Start a decision on a card that fits, and on a bluff only if nothing else does."""
        honest = tuple(card for card in self.view.fits if not self.view.is_bluff(card))
        self.picked, self.is_touched, self.is_lifted = [], False, False
        self.cursor = self._next_of(honest or self.view.fits, 0)

    def go_to(self, place: int) -> None:
        place %= len(self.view.hand)
        self.is_lifted = self.is_lifted and place == self.cursor
        self.cursor, self.is_touched = place, True

    def single_out(self, cards: Cards) -> None:
        """Get these cards ready to go down: lift one, or pick several."""
        places: list[int] = []
        for card in cards:
            copies = (place for place, held in enumerate(self.view.hand) if held == card)
            places.append(next(place for place in copies if place not in places))
        self.go_to(places[-1])
        self.picked, self.is_lifted = places if places[1:] else [], True

    def next_choice(self, way: int) -> int:
        return self._next_of(self.choices, way)

    def _next_of(self, cards: Cards, way: int) -> int:
        """The place of the next of these. With a `way` of 0, the one under the cursor will do."""
        hand = self.view.hand
        places = ((self.cursor + way + step * (way or 1)) % len(hand) for step in range(len(hand)))
        return next((place for place in places if hand[place] in cards), self.cursor)

    def pick(self) -> Foul | None:
        """Add the card under the cursor to those that go down together, or take it out again."""
        if self.cursor in self.picked:
            del self.picked[self.picked.index(self.cursor) :]
            self.is_lifted = False
            return None
        lead = self.cards[0]
        if foul := self.view.why_not(lead):
            return foul
        followers = self.view.followers(lead)
        if not followers or (self.picked and self.card not in followers):
            return "one_at_a_time"
        self.picked.append(self.cursor)
        return None

    def take_back(self) -> None:
        """Undo one step: the picked cards first, and then the call."""
        self.armed, self.picked = self.armed and bool(self.picked), []
        self.is_lifted = False
