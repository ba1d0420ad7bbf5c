"""The draw pile and the discards, with the colour in force, the direction and what is owed."""

from msgspec.structs import replace
from rich.cells import cell_len
from textual.geometry import Offset, Region, Size

from uno_tui.controller.display import ActionId, Board, Piles
from uno_tui.controller.intents import Do
from uno_tui.text.lines import Line, dotted
from uno_tui.ui.table.canvas import Canvas
from uno_tui.ui.table.cards import (
    LARGE,
    MEDIUM,
    SMALL,
    chip,
    paint_back,
    paint_card,
    paint_face,
    role_of,
)
from uno_tui.ui.table.surface import surface_role

_UNDER_THE_CARDS = 3
_WIDEST_GAP = 13


def _colour(piles: Piles) -> Line:
    return [(f" {piles.colour_name.upper() or '?'} ", f"card.{piles.colour or 'W'}")]


def _owed(piles: Piles) -> Line:
    return [(f" {piles.owed_label} ", "bar.alert")] if piles.owed_label else []


def paint_piles(canvas: Canvas, area: Region, board: Board) -> tuple[Offset, Offset]:
    """Draw both piles on the surface. Returns the middles of the draw pile and the discards."""
    piles, quiet = board.piles, surface_role(board)
    size = next((size for size in (LARGE, MEDIUM, SMALL) if _room_for(size, area)), None)
    if size is None:
        return _paint_in_a_line(canvas, area, piles, quiet)
    gap = max(1, min(size.width + 2, _WIDEST_GAP, area.width - 2 * size.width))
    x = area.x + (area.width - 2 * size.width - gap) // 2
    y = area.y + max(0, (area.height - size.height - _UNDER_THE_CARDS) // 2)
    face = piles.top
    if piles.colour and face.colour == "W":
        face = replace(face, colour=piles.colour, label=piles.colour_initial + face.label)
    pile = paint_back(canvas, Offset(x, y), size, piles.draw_back)
    _paint_earlier_discards(canvas, Region(pile.right + 1, y, gap - 1, size.height), size, board)
    top = paint_card(canvas, Offset(pile.right + gap, y), size, face, side=board.side)
    canvas.spot(pile, Do(ActionId.DRAW))
    canvas.centred(pile.grow((0, 1, 0, 1)), pile.bottom, [(piles.draw_label, quiet)])
    canvas.centred(top.grow((0, 2, 0, 2)), pile.bottom, _colour(piles))
    spare = area.bottom - pile.bottom - 1
    if spare > 0:
        both = dotted(board.side_name, piles.direction_name)
        caption = both if cell_len(both) <= area.width else board.side_name
        canvas.centred(area, pile.bottom + 1 + (spare > 2), _owed(piles) or [(caption, quiet)])
    else:
        canvas.centred(area, pile.bottom - 1, _owed(piles))
    return Offset(*map(int, pile.center)), Offset(*map(int, top.center))


def _paint_earlier_discards(canvas: Canvas, area: Region, size: Size, board: Board) -> None:
    """The last discards peek out to the left of the top one, each by enough for its label."""
    x, peeking = area.right, []
    for card in reversed(board.piles.under):
        x -= cell_len(card.label) + 1
        if x >= area.x:
            peeking.append((x, card))
    for x, card in reversed(peeking):
        paint_face(canvas, Offset(x, area.y), size, card.label, " ", role_of(card, faded=True))


def _room_for(size: Size, area: Region) -> bool:
    below, between = (1, 1) if size == SMALL else (_UNDER_THE_CARDS, 7)
    return 2 * size.width + between <= area.width and size.height + below <= area.height


def _paint_in_a_line(
    canvas: Canvas, area: Region, piles: Piles, quiet: str
) -> tuple[Offset, Offset]:
    gap, arrow = ("  ", quiet), ("↓" if piles.direction == 1 else "↑", quiet)
    back = [(" ", quiet), *chip(piles.draw_back)] if piles.draw_back else []
    left = _owed(piles) or [(piles.draw_label, quiet), *back]
    line = [*chip(piles.top), gap, *_colour(piles), gap, arrow, gap, *left]
    place = canvas.centred(area, area.y + (area.height - 1) // 2, line)
    canvas.spot(Region(place.right - 8, place.y, 8, 1), Do(ActionId.DRAW))
    return Offset(place.right - 4, place.y), place.offset
