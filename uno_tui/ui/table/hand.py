"""A hand: as cards while they fit side by side or overlapping, and as tiles beyond that."""

from functools import lru_cache
from math import ceil

from rich.cells import cached_cell_len
from textual.geometry import Offset, Region, Size

from uno_tui.controller.display import Board
from uno_tui.controller.intents import TapCard
from uno_tui.ui.table.canvas import Canvas, aligned
from uno_tui.ui.table.cards import LARGE, MEDIUM, SMALL, paint_card, role_of

_NARROW_TILE, _WIDE_TILE = 4, 6


def _label_cells(board: Board) -> int:
    """The longest label and a gap. It is the least of a card that must show."""
    labels = [card.face.label for card in board.hand]
    return max(_NARROW_TILE, max(map(cached_cell_len, labels), default=0) + 1)


def paint_hand(canvas: Canvas, area: Region, board: Board) -> int:
    """Draw the hand. Returns how many cards lie in a row."""
    count, label_cells = len(board.hand), _label_cells(board)
    for size in (LARGE, MEDIUM, SMALL):
        # A large card is not worth having if most of it is hidden.
        least = label_cells if size == SMALL else size.width // 2
        if count and size.height < area.height and _step(area, size, count) >= least:
            _paint_cards(canvas, area, board, size)
            return count
    return _paint_tiles(canvas, area, board, label_cells) if count and area.height > 0 else 1


def _step(area: Region, size: Size, count: int) -> int:
    """The distance from one card to the next. The chosen card and the last one show whole."""
    apart = size.width + 1
    if count * apart - 1 <= area.width:
        return apart
    return min(size.width, (area.width - 2 * size.width) // max(1, count - 2))


def _paint_cards(canvas: Canvas, area: Region, board: Board, size: Size) -> None:
    count = len(board.hand)
    step = _step(area, size, count)
    opening = max(0, size.width - step)
    left = area.x + (area.width - size.width - step * (count - 1) - opening) // 2
    for index, card in enumerate(board.hand):
        chosen = index == board.cursor
        x = left + index * step
        if board.cursor is not None and index > board.cursor:
            x += opening
        y = area.bottom - size.height - (1 if chosen or card.picked else 0)
        place = paint_card(canvas, Offset(x, y), size, card.face, card.faded, chosen, board.side)
        canvas.spot(place, TapCard(index, card.face.code))
        if chosen or card.picked:
            middle = x + (size.width if chosen else min(size.width, step)) // 2
            canvas.put(middle, area.bottom - 1, str(card.picked or "▲"), "accent")
        elif card.key:
            canvas.put(x + min(size.width, step) // 2, y - 1, card.key, "dim")


@lru_cache(maxsize=256)
def _tile_label(label: str, longest: int, cells: int) -> str:
    """A label padded so that it starts in the same column of every tile."""
    return aligned(aligned(label, longest, 0), cells)


def _paint_tiles(canvas: Canvas, area: Region, board: Board, least: int) -> int:
    count = len(board.hand)
    across = max(1, (area.width - 1) // least)
    rows = ceil(count / across)
    if rows <= area.height:
        across = ceil(count / rows)
    step = max(least, min(_WIDE_TILE, (area.width - 1) // across))
    shown = min(rows, area.height)
    pitch = min(4, (area.height + 1) // shown)
    height = max(1, pitch - 1)
    first = max(0, min((board.cursor or 0) // across - shown // 2, rows - shown))
    left = area.x + (area.width - across * step - 1) // 2 + 1
    top = area.bottom - (shown - 1) * pitch - height
    above_the_label, blank = (height - 1) // 2, " " * (step - 1)

    for index in range(first * across, min(count, (first + shown) * across)):
        card, (row, column) = board.hand[index], divmod(index, across)
        x, y = left + column * step, top + (row - first) * pitch
        role = "chosen" if card.picked else role_of(card.face, card.faded)
        label = _tile_label(card.face.label, least - 1, step - 1)
        for line in range(height):
            canvas.put(x, y + line, label if line == above_the_label else blank, role)
        if card.key and pitch > 1 and y > area.y:
            canvas.put(x + step // 2 - 1, y - 1, card.key, "dim")
        canvas.spot(Region(x, y, step - 1, height), TapCard(index, card.face.code))
        if index == board.cursor:
            canvas.put(x - 1, y + above_the_label, "▶", "accent")
            canvas.put(x + step - 1, y + above_the_label, "◀", "accent")
    for hidden, y, arrow in ((first, top, "▲"), (rows - first - shown, area.bottom - 1, "▼")):
        if hidden:
            canvas.put(area.right - 1, y, arrow, "accent")
    return across
