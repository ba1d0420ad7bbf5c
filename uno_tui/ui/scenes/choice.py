"""What a player has made up their mind about, before it is a move."""

from dataclasses import dataclass, field

from uno_protocol.cards import Cards
from uno_protocol.view import View


@dataclass
class Choice:
    cursor: int = 0
    picked: list[int] = field(default_factory=list)
    """Places in the hand, in the order in which they are to go down."""
    colouring: Cards | None = None
    """The wild that waits for its colour."""
    colour: int = 0
    armed: bool = False
    """The UNO call is to travel with the card."""

    def follow(self, old: View, new: View) -> None:
        """The cursor stays on its card. If that is gone, it goes to the next one along."""
        if new.hand == old.hand or not old.hand:
            return
        card = old.hand[self.cursor]
        twins_before = self.cursor - old.hand.index(card)
        before = sum(held.rank < card.rank for held in new.hand)
        place = before + max(0, min(twins_before, new.hand.count(card) - 1))
        self.cursor = max(0, min(place, len(new.hand) - 1))
        self.picked, self.colouring = [], None
        self.armed = self.armed and can_get_to_one(new)


def can_get_to_one(view: View) -> bool:
    """Whether one play from this hand could leave a single card."""
    faces = [card.face for card in view.hand]
    longest = max(
        (faces.count(card.face) for card in view.hand if view.rules.goes_together(card)), default=1
    )
    return 2 <= len(view.hand) <= longest + 1
