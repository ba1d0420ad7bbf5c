"""Drawing one card, in three sizes."""

from collections.abc import Sequence
from functools import lru_cache

from textual.geometry import Offset, Region, Size

from uno_protocol.decks import COLOURS_OF, Side
from uno_tui.controller.display import CardFace
from uno_tui.text.lines import NO_BREAK, Line
from uno_tui.ui.table.canvas import Canvas, aligned
from uno_tui.ui.table.letters import large

SMALL, MEDIUM, LARGE = Size(7, 5), Size(11, 7), Size(17, 11)

ROUND, HEAVY, DASHED, HEAVY_DASHED = "╭─╮│╰╯", "┏━┓┃┗┛", "╭┄╮┆╰╯", "┏┅┓┇┗┛"
_EDGES: dict[Side, str] = {"light": ROUND, "dark": "╔═╗║╚╝"}
_OVALS = {
    SMALL: (" ▄▄▄▄", "", "▀▀▀▀ "),
    MEDIUM: ("    ▄▄▄  ", "  ▄█████ ", "", " █████▀  ", "  ▀▀▀    "),
    LARGE: (
        "      ▄▄███▄ ",
        "    ▄████████",
        "  ▄██████████",
        " ███████████ ",
        "██████████▀  ",
        "████████▀    ",
        " ▀███▀▀      ",
    ),
}
"""The slanted oval on a card's back."""


def _emblem(text: str, size: Size, ascii: bool) -> list[str]:
    """The sign in the middle of a card, as large as there is room for."""
    return large(text, size.width - 2, size.height - 4, ascii) or [text]


@lru_cache(maxsize=512)
def _face(corner: str, emblem: str, size: Size, edges: str, ascii: bool) -> list[str]:
    top_left, across, top_right, down, bottom_left, bottom_right = tuple(edges)
    inner, middle = size.width - 2, _emblem(emblem, size, ascii)
    blanks = [""] * ((size.height - 4 - len(middle)) // 2)
    rows = [
        aligned(corner, inner, 0),
        *(aligned(row, inner) for row in blanks + middle + blanks),
        aligned(corner, inner, 1),
    ]
    return [
        top_left + across * inner + top_right,
        *(down + row + down for row in rows),
        bottom_left + across * inner + bottom_right,
    ]


def paint_face(
    canvas: Canvas, at: Offset, size: Size, corner: str, emblem: str, role: str, edges: str = ROUND
) -> Region:
    for y, text in enumerate(_face(corner, emblem, size, edges, canvas.ascii), at.y):
        canvas.put(at.x, y, text, role)
    return Region(*at, *size)


def role_of(card: CardFace, faded: bool = False) -> str:
    return f"{'faded' if faded else 'card'}.{card.colour}"


def chip(card: CardFace) -> Line:
    """A card as a label in a line."""
    return [(f"{NO_BREAK}{card.label}{NO_BREAK}", role_of(card))]


def open_hand(hand: Sequence[CardFace], between: str = "text") -> Line:
    """Cards as bare labels, to show many in little room. `between` is the role of the gaps."""
    return [part for card in hand for part in ((card.label, role_of(card)), (" ", between))][:-1]


def paint_card(
    canvas: Canvas,
    at: Offset,
    size: Size,
    card: CardFace,
    faded: bool = False,
    chosen: bool = False,
    side: Side = "light",
) -> Region:
    """Draw a card. Its edge tells what its colours do: broken if faded, double on the dark side."""
    edges = (HEAVY_DASHED if chosen else DASHED) if faded else HEAVY if chosen else _EDGES[side]
    area = paint_face(canvas, at, size, card.label, card.sign, role_of(card, faded), edges)
    if card.colour == "W" and not faded:
        _paint_rainbow(canvas, area, side)
    return area


def _paint_rainbow(canvas: Canvas, card: Region, side: Side) -> None:
    """Draw all four colours along the foot of a wild."""
    stripe = max(1, (card.width - 6) // 4)
    canvas.put(card.x + 1, card.bottom - 2, " " * (card.width - 2), "card.W")
    x = card.x + (card.width - 4 * stripe + 1) // 2
    for colour in COLOURS_OF[side]:
        x = canvas.put(x, card.bottom - 2, " " * stripe, f"card.{colour}")


def paint_back(canvas: Canvas, at: Offset, size: Size, idle: CardFace | None = None) -> Region:
    """Draw a card face down. A two-sided one shows its `idle` face in place of the name."""
    canvas.paste(_back(size, idle, canvas.ascii), at)
    return Region(*at, *size)


@lru_cache(maxsize=4)
def _back(size: Size, idle: CardFace | None, ascii: bool) -> Canvas:
    canvas, area, middle = Canvas(*size), size.region, size.height // 2
    canvas.fill(area, "card.back")
    canvas.box(area, role="card.back")
    oval = () if idle or ascii else _OVALS[size]
    for y, row in enumerate(oval, middle - len(oval) // 2):
        canvas.centred(area, y, [(row, "card.oval")])
    logo = " UNO " if size == SMALL else " U N O "
    canvas.centred(area, middle, chip(idle) if idle else [(logo, "card.logo")])
    return canvas
