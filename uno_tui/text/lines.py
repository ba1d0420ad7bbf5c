"""A line of text in which each stretch has a role. Nothing is ever parsed as markup."""

from collections.abc import Iterable

from msgspec import Struct

from uno_protocol.cards import Card, Colour
from uno_tui.text.cards import card_name, colour_name, label
from uno_tui.text.language import _, current_locale, list_comma

Line = list[tuple[str, str]]
"""Stretches of text, each with the name of its style in the palette."""

NO_BREAK = "\u00a0"
BULLET: Line = [("•", "dim")]
_GAP = "\0"


class Paragraph(Struct, frozen=True):
    """A line of a longer text. With a `head`, a bullet or a term, it is an item of a list."""

    line: Line
    head: Line = []
    is_heading: bool = False
    needs_keyboard: bool = False
    """It is left out on a device that has none."""


def sentence(message: str, role: str = "text", /, **fields: str | Line) -> Line:
    """Translate a message, and put fields that have styles of their own into it."""
    marked = _(message, **{name: f"{_GAP}{name}{_GAP}" for name in fields})
    line: Line = []
    for place, part in enumerate(marked.split(_GAP)):
        field = fields[part] if place % 2 else part
        line += [(field, role)] if isinstance(field, str) else field
    return line


def chips(cards: Iterable[Card]) -> Line:
    """Cards within a line: as coloured labels, or by name for a reader who listens."""
    in_words = current_locale().cards_in_words
    line: Line = []
    for card in cards:
        text = card_name(card) if in_words else f"{NO_BREAK}{label(card)}{NO_BREAK}"
        line += (list_comma() if in_words else " ", "text"), (text, f"card.{card.colour or 'W'}")
    return line[1:]


def coloured(colour: Colour) -> Line:
    return [(colour_name(colour), f"ink.{colour}")]


def dotted(*parts: str | None) -> str:
    """Those that are not empty, as in "Classic · to 500"."""
    return " · ".join(filter(None, parts))


def text_of(line: Line) -> str:
    return "".join(text for text, _role in line)
