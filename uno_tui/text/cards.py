"""Cards and colours in words and signs. A card always shows its colour as a letter too."""

from functools import cache

from uno_protocol.cards import ORANGE, PINK, PURPLE, TEAL, Card, Colour
from uno_protocol.decks import Side
from uno_tui.text.language import N_, _, ngettext, spoken

_COLOURS = {
    Colour.RED: N_("red"),
    Colour.YELLOW: N_("yellow"),
    Colour.GREEN: N_("green"),
    Colour.BLUE: N_("blue"),
    PINK: N_("pink"),
    TEAL: N_("teal"),
    ORANGE: N_("orange"),
    PURPLE: N_("purple"),
}
# Translators: a letter each for red, yellow, green, blue, pink, teal, orange and purple.
# Translators: All must differ.
_LETTERS = N_("R Y G B P T O V")
_SIDES: dict[Side, str] = {"light": N_("light side"), "dark": N_("dark side")}

# For each coloured face that is no figure: its sign, its name, and its name with an article.
_ACTIONS = {
    "S": ("⊘", N_("Skip"), N_("a Skip")),
    "R": ("⇄", N_("Reverse"), N_("a Reverse")),
    "E": ("↻", N_("Skip Everyone"), N_("a Skip Everyone")),
    "A": ("⇊", N_("Discard All"), N_("a Discard All")),
    "F": ("◐", N_("Flip"), N_("a Flip")),
}
# For each wild: its sign, its label and its name.
_WILDS = {
    "W": ("★", "★", N_("Wild")),
    "WC": ("☆", "☆", N_("blank Wild")),
    "WS": ("↔", "★↔", N_("Wild Swap Hands")),
    "WH": ("≈", "★≈", N_("Wild Shuffle Hands")),
    "W+2": ("+2", "★+2", N_("Wild +2")),
    "W+4": ("+4", "★+4", N_("Wild +4")),
    "WR+4": ("⇄+4", "⇄+4", N_("Wild Reverse +4")),
    "W+6": ("+6", "★+6", N_("Wild +6")),
    "W+10": ("+10", "+10", N_("Wild +10")),
    "W+C": ("+●", "★+●", N_("Wild Draw Colour")),
    "W?": ("?", "★?", N_("Wild Roulette")),
}


_UNLIKE_A_DIGIT = {"з": "зл"}
"""A green 3 in Russian must not read as 33."""


def colour_name(colour: Colour) -> str:
    return _(_COLOURS[colour])


def side_name(side: Side) -> str:
    return _(_SIDES[side])


def initial(colour: Colour) -> str:
    """The letter of a colour, which no other colour has.

    The catalogue chooses it, since names may begin alike, as do amarillo and azul.
    """
    return dict(zip(_COLOURS, _(_LETTERS).split(), strict=True))[colour]


def sign(card: Card) -> str:
    """What stands in the middle of a card."""
    if card.colour is None:
        return _WILDS[card.face][0]
    return _ACTIONS[card.face][0] if card.face in _ACTIONS else card.face


def label(card: Card) -> str:
    """A card in three characters at most, such as "R+2"."""
    return _label(card, spoken())


@cache
def _label(card: Card, language: str) -> str:
    if card.colour is None:
        return _WILDS[card.face][1]
    letter = initial(card.colour)
    return (_UNLIKE_A_DIGIT.get(letter, letter) if card.face.isdigit() else letter) + sign(card)


def card_name(card: Card) -> str:
    """A card in words, such as "red Skip"."""
    if card.colour is None:
        return _(_WILDS[card.face][2])
    return _("{colour} {face}", colour=colour_name(card.colour), face=face_name(card))


def face_name(card: Card) -> str:
    """What is on a card that has a colour, such as "Skip" or "5"."""
    return _(_ACTIONS[card.face][1]) if card.face in _ACTIONS else card.face


def what_fits(top: Card, colour: Colour) -> str:
    """The prompt of an ordinary turn."""
    name = colour_name(colour)
    if top.colour is None:
        return _("Your turn: play {colour} or a wild.", colour=name)
    if top.face in _ACTIONS:
        face = _(_ACTIONS[top.face][2])
    else:
        face = _("an 8") if top.face == "8" else _("a {number}", number=top.face)
    return _("Your turn: play {colour}, {face} or a wild.", colour=name, face=face)


def points(count: int) -> str:
    return ngettext("{n} point", "{n} points", count)


def cards(count: int) -> str:
    return ngettext("{n} card", "{n} cards", count)
