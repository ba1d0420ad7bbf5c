"""The options of the game, and the presets that follow known rule sheets."""

from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from uno_protocol.cards import OF_COLOUR, REVERSE, Card, Cards, Colour, without
from uno_protocol.decks import DECKS, Deck, DeckName
from uno_protocol.limits import MAX_SEATS, MIN_SEATS
from uno_protocol.problem import BadInput

KNOCK_OUT_POINTS = 250
"""What the winner of a round scores for each player who was knocked out of it."""

KnockOut = Literal[
    0, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27,
    28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40,
]  # fmt: skip


class Rules(Struct, frozen=True, omit_defaults=True, dict=True):
    """A full set of options. docs/rules.md says what each means.

    The defaults are the classic rules. Messages and stores leave them out, so never change one.
    What is cached here follows from the options, and is neither sent nor compared.
    """

    deck: DeckName = "classic"
    hand_size: Annotated[int, Meta(ge=1, le=10)] = 7
    free_draw: bool = True
    drawn_card: Literal["may", "must"] = "may"
    wild_four: Literal["challenge", "no_colour", "no_number", "always"] = "challenge"
    uno_check: Literal["caught", "forgotten", "either", "off"] = "caught"
    uno_penalty: Annotated[int, Meta(ge=1, le=10)] = 2
    reverse_skips: bool = True
    many_reverses: bool = False
    opening_reverse: Literal["dealer", "right"] = "dealer"
    round_end: Literal["first_out", "last_holder"] = "first_out"
    scoring: Literal["winner", "lowest", "none"] = "winner"
    target: Annotated[int, Meta(ge=1, le=10_000)] = 500
    forfeit: bool = False
    stacking: Literal["off", "same", "any", "all"] = "off"
    jump_in: bool = False
    seven_zero: bool = False
    draw_until_playable: bool = False
    many_numbers: bool = False
    teams: bool = False
    deflect: bool = False
    opening: Literal["any", "number"] = "any"
    last_card: Literal["any", "no_wild", "number"] = "any"
    knock_out: KnockOut = 0

    @cached_property
    def cards(self) -> Deck:
        """The deck that the option `deck` names."""
        return DECKS[self.deck]

    @cached_property
    def sheds_several(self) -> bool:
        """Whether one play can ever take more than one card from a hand."""
        effects = self.cards.effects.items()
        return any(self.goes_together(card) or effect.discards_colour for card, effect in effects)

    def four_is_fair(self, hand: Cards, colour: Colour | None) -> bool:
        """Whether a +4 or its like, from this hand, keeps the rule about the colour in force.

        One that does not is refused, except under the challenge rule, where it is a bluff.
        """
        if self.wild_four == "always" or colour is None:
            return True
        if self.wild_four == "no_number":
            return not any(card.is_number for card in OF_COLOUR[colour].intersection(hand))
        return OF_COLOUR[colour].isdisjoint(hand)

    def goes_together(self, card: Card) -> bool:
        """Whether more cards of this face may go down with it."""
        if card.is_number:
            return self.many_numbers
        return self.many_reverses and card.face == REVERSE

    def swaps(self, card: Card) -> bool:
        """Whether playing this card swaps hands with a chosen seat."""
        if card.colour:
            return self.seven_zero and card.face == "7"
        return self.cards.effects[card].swaps_hands

    def rotates(self, card: Card) -> bool:
        """Whether playing this card passes every hand on."""
        return self.seven_zero and card.face == "0"

    def moves_hands(self, card: Card) -> bool:
        """Whether hands change places for this card, so that its play needs no UNO call."""
        if card.colour:
            return self.seven_zero and card.face in ("7", "0")
        effect = self.cards.effects[card]
        return effect.swaps_hands or effect.shuffles_hands

    def names_colour(self, card: Card) -> bool:
        """Whether the player of this card names the colour."""
        return card.colour is None and not self.cards.effects[card].roulette

    def going_down(self, hand: Cards, cards: Cards) -> Cards:
        """All that leaves the hand when these cards are played, with the last on top."""
        top = cards[-1]
        if not self.cards.effects[top].discards_colour:
            return cards
        return (*(card for card in without(hand, cards) if card.colour is top.colour), *cards)

    def bars(self, hand: Cards, cards: Cards) -> bool:
        """Whether this play would empty the hand with a card that `last_card` does not allow."""
        top = cards[-1]
        if self.last_card == "any" or top.is_number or (self.last_card == "no_wild" and top.colour):
            return False
        return len(self.going_down(hand, cards)) == len(hand)

    def partner(self, seat: int, seats: int) -> int | None:
        return (seat + seats // 2) % seats if self.teams else None

    def side(self, seat: int, seats: int) -> list[int]:
        """The seat, and its partner if it has one."""
        return [each for each in range(seats) if each in (seat, self.partner(seat, seats))]

    def clash(self, seats: int | None = None) -> "Clash | None":
        """Why these rules cannot be played, by so many if the number is known."""
        if self.round_end == "last_holder" and not self.cards.can_play_on:
            return "last_holder_deck"
        if self.knock_out and self.round_end == "last_holder":
            return "knock_out_last_holder"
        if self.knock_out and self.teams:
            return "knock_out_teams"
        if self.knock_out and self.scoring == "lowest":
            return "knock_out_lowest"
        if self.round_end == "last_holder" and self.scoring != "none":
            return "last_holder_scoring"
        if self.teams and self.scoring != "winner":
            return "teams_scoring"
        if seats is not None and not MIN_SEATS <= seats <= MAX_SEATS:
            return "seat_count"
        if seats is not None and self.teams and seats not in (4, 6, 8, 10):
            return "teams_seats"
        return None

    def check(self, seats: int | None = None) -> None:
        """Raise BadInput if these rules cannot be played."""
        if clash := self.clash(seats):
            raise BadInput(clash)


Clash = Literal[
    "last_holder_scoring",
    "last_holder_deck",
    "knock_out_last_holder",
    "knock_out_teams",
    "knock_out_lowest",
    "teams_scoring",
    "seat_count",
    "teams_seats",
]

_FRENCH = Rules(free_draw=False, wild_four="no_number", uno_check="forgotten", reverse_skips=False)

PRESETS = {
    "classic": Rules(),
    "french": _FRENCH,
    "french-lowest": replace(_FRENCH, scoring="lowest"),
    "russian": Rules(
        free_draw=False,
        drawn_card="must",
        wild_four="no_colour",
        uno_check="either",
        uno_penalty=3,
        reverse_skips=False,
        many_reverses=True,
        opening_reverse="right",
        round_end="last_holder",
        scoring="none",
        forfeit=True,
    ),
    "party": Rules(stacking="any", jump_in=True, seven_zero=True, many_numbers=True),
    "flip": Rules(deck="flip"),
    "no-mercy": Rules(
        deck="no_mercy",
        opening="number",
        free_draw=False,
        draw_until_playable=True,
        drawn_card="must",
        seven_zero=True,
        stacking="any",
        knock_out=25,
        target=1000,
    ),
}
