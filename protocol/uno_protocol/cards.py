"""Colours and cards, as they are written. decks.py says which a deck has, and what they do.

Bots go through `Colour` and `Card` and rely on finding the classic deck. So the colours and cards
of other decks are instances but not members, like the combinations of an `enum.Flag`:
`Colour("P")` and `Card("P+5")` find them, and a loop does not.
"""

from collections.abc import Iterable
from enum import StrEnum
from typing import TypeVar

REVERSE, DRAW_TWO, WILD = "R", "+2", "W"
_COLOURED_FACES = (*"0123456789", "S", "R", "+1", "+2", "+4", "+5", "E", "A", "F")
_WILD_FACES = ("W", "WC", "WS", "WH", "W+2", "W+4", "WR+4", "W+6", "W+10", "W+C", "W?")
_WRITTEN = (*(colour + face for colour in "RYGBPTOV" for face in _COLOURED_FACES), *_WILD_FACES)
"""Every card, in the order of a sorted hand."""

_Enum = TypeVar("_Enum", bound=StrEnum)


def _unlisted(enum: type[_Enum], name: str, value: str) -> _Enum:
    """A new instance of an enum that is not one of its members."""
    instance = str.__new__(enum, value)
    instance._name_, instance._value_ = name, value
    return instance


class _Written(StrEnum):
    """Pickled by value. Some Pythons, such as 3.11.2, go by name, which finds only members."""

    def __reduce_ex__(self, protocol: object) -> tuple[object, ...]:
        return type(self), (self.value,)


class Colour(_Written):
    RED = "R"
    YELLOW = "Y"
    GREEN = "G"
    BLUE = "B"

    @classmethod
    def _missing_(cls, value: object) -> "Colour | None":
        return next((colour for colour in DARK_COLOURS if colour == value), None)


COLOURS = tuple(Colour)
PINK, TEAL, ORANGE, PURPLE = DARK_COLOURS = (
    _unlisted(Colour, "PINK", "P"),
    _unlisted(Colour, "TEAL", "T"),
    _unlisted(Colour, "ORANGE", "O"),
    _unlisted(Colour, "PURPLE", "V"),
)


class Card(_Written):
    """A kind of card, or one side of a Flip card. Its value is how it is written: "G+2".

    A wild has no colour, even once it is played. `rank` is the card's place in a sorted hand.
    `points` are on the classic scale; `Deck.points` has those that count in any deck.
    """

    R0, R1, R2, R3, R4, R5, R6 = "R0", "R1", "R2", "R3", "R4", "R5", "R6"
    R7, R8, R9, RS, RR, RD = "R7", "R8", "R9", "RS", "RR", "R+2"
    Y0, Y1, Y2, Y3, Y4, Y5, Y6 = "Y0", "Y1", "Y2", "Y3", "Y4", "Y5", "Y6"
    Y7, Y8, Y9, YS, YR, YD = "Y7", "Y8", "Y9", "YS", "YR", "Y+2"
    G0, G1, G2, G3, G4, G5, G6 = "G0", "G1", "G2", "G3", "G4", "G5", "G6"
    G7, G8, G9, GS, GR, GD = "G7", "G8", "G9", "GS", "GR", "G+2"
    B0, B1, B2, B3, B4, B5, B6 = "B0", "B1", "B2", "B3", "B4", "B5", "B6"
    B7, B8, B9, BS, BR, BD = "B7", "B8", "B9", "BS", "BR", "B+2"
    W, W4 = "W", "W+4"

    def __init__(self, written: str) -> None:
        wild = written.startswith(WILD)
        self.colour: Colour | None = None if wild else Colour(written[0])
        self.face: str = written if wild else written[1:]
        self.is_number: bool = self.face.isdigit()
        self.points: int = int(self.face) if self.is_number else 50 if wild else 20
        self.rank: int = _WRITTEN.index(written)

    @classmethod
    def _missing_(cls, value: object) -> "Card | None":
        return _FURTHER_CARDS.get(value) if isinstance(value, str) else None

    def matches(self, colour: Colour | None, face: str) -> bool:
        """Whether this card goes on a pile of that colour and face. A wild goes on any."""
        return self.colour is None or self.colour is colour or self.face == face

    def __repr__(self) -> str:
        return repr(self.value)


Cards = tuple[Card, ...]


def _further_card(written: str) -> Card:
    card = _unlisted(Card, written, written)
    Card.__init__(card, written)
    return card


_FURTHER_CARDS = {written: _further_card(written) for written in set(_WRITTEN).difference(Card)}
ALL_CARDS: Cards = tuple(map(Card, _WRITTEN))
OF_COLOUR = {
    colour: frozenset(card for card in ALL_CARDS if card.colour is colour)
    for colour in COLOURS + DARK_COLOURS
}
"""The cards of each colour, in any deck."""

_rank = {card: card.rank for card in ALL_CARDS}.__getitem__


def in_order(cards: Iterable[Card]) -> Cards:
    """The cards sorted by colour, then by face, with the wilds last."""
    return tuple(sorted(cards, key=_rank))


def without(hand: Cards, cards: Cards) -> Cards:
    """The hand less these cards. Raises ValueError unless it holds them all."""
    rest = [*hand]
    for card in cards:
        rest.remove(card)
    return tuple(rest)
