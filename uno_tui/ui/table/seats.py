"""The seats where they do not fit round the piles: in a list, or in two columns on a phone.

Each painter returns where the seats are, for cards to fly to.
"""

from itertools import accumulate
from math import ceil

from rich.cells import cell_len
from textual.geometry import Offset, Region

from uno_tui.controller.display import Board, SeatRow
from uno_tui.text.language import _
from uno_tui.text.layout import wrap
from uno_tui.ui.table.canvas import Canvas
from uno_tui.ui.table.cards import open_hand

_LEAST_OF_A_NAME = 6
_MOST_ROWS_OF_BACKS = 3


def pointer(seat: SeatRow) -> str:
    return "▶" if seat.in_turn else "▷" if seat.is_next else " "


def _role(seat: SeatRow, otherwise: str | None = None) -> str:
    """The role of a part of a seat's row. That of the seat in turn is alike from end to end."""
    return "turn" if seat.in_turn else otherwise or ("strong" if seat.is_you else "text")


def paint_backs(canvas: Canvas, area: Region, seat: SeatRow, between: str = "text") -> None:
    """As many of a hand's backs as there is room for."""
    rows = wrap(open_hand(seat.backs, between), area.width - 1)
    for y, row in zip(area.line_range, rows, strict=False):
        end = canvas.line(area.x, y, row)
        if y == area.bottom - 1 and len(rows) > area.height:
            canvas.put(end, y, "…", between)


def _rows_under(seats: tuple[SeatRow, ...], height: int) -> list[int]:
    """The rows under each seat of a list: for its backs, or else for an arrow to the next."""
    spare, with_backs = height - len(seats), sum(bool(seat.backs) for seat in seats)
    if with_backs:
        each = min(_MOST_ROWS_OF_BACKS, max(0, spare) // with_backs)
        return [each if seat.backs else 0 for seat in seats]
    return [int(spare >= len(seats) - 1)] * (len(seats) - 1) + [0]


def paint_list(canvas: Canvas, box: Region, board: Board) -> list[Offset]:
    seats, arrow = board.seats, "↓" if board.piles.direction == 1 else "↑"
    area = canvas.box(box, f"{_('Players')} {arrow}")
    under = _rows_under(seats, area.height)
    score_width = 0
    if seats[0].score is not None:
        score_width = max(len(str(seat.score)) for seat in seats) + 2
        canvas.flush_right(box.right - 2, box.y, f" {_('cards, points')} ", "dim")
    rows = list(accumulate((1 + each for each in under[:-1]), initial=area.y))
    for y, seat, rows_under in zip(rows, seats, under, strict=True):
        role, quiet = _role(seat), _role(seat, "dim")
        canvas.fill(Region(area.x - 1, y, area.width + 2, 1), role)
        if score_width:
            canvas.flush_right(area.right, y, str(seat.score), quiet)
        count = f"{seat.cards:>3}"
        x = canvas.flush_right(area.right - score_width, y, count, _role(seat, "strong"))
        if seat.status:
            x = canvas.flush_right(x, y, f" {seat.status}", _role(seat, seat.status_role))
        end = canvas.put(area.x, y, f"{pointer(seat)} {seat.name}", role, x)
        if seat.tag and end + cell_len(seat.tag) + 3 <= x:
            end = canvas.put(end, y, f" ({seat.tag})", quiet)
        if not seat.status and len(bar := "▮" * min(seat.cards, 8)) < x - end:
            canvas.flush_right(x, y, bar, quiet)
        if seat.says:
            canvas.put(end + 1, y, f" {seat.says} ", "speech", x)
        if rows_under and y != rows[-1]:
            canvas.put(area.x, y + 1, arrow, "dim")
        if seat.backs:
            paint_backs(canvas, Region(area.x + 2, y + 1, area.width - 1, rows_under), seat)
    return [Offset(area.x + area.width // 2, y) for y in rows]


def paint_columns(canvas: Canvas, area: Region, board: Board) -> list[Offset]:
    """Draw each seat as half a row: the name, a note, the number of cards and the score."""
    rows, width = ceil(len(board.seats) / 2), area.width // 2
    digits = max(len(str(seat.score)) for seat in board.seats)
    places = []
    for number, seat in enumerate(board.seats):
        cell = Region(area.x + number // rows * width, area.y + number % rows, width - 1, 1)
        canvas.fill(cell, _role(seat))
        name, count = pointer(seat) + seat.name, f" ▮{seat.cards}" if seat.cards else ""
        score = "" if seat.score is None else f" {seat.score:>{digits}}"
        note_from = cell.x + min(cell_len(name), _LEAST_OF_A_NAME) + 1
        room, note = cell.right - note_from - len(count), seat.says or seat.status or seat.tag
        if cell_len(note) > room - len(score):
            score = ""  # A long note matters more, and the scores have a key.
        x = canvas.flush_right(cell.right, cell.y, score, _role(seat, "dim"))
        x = canvas.flush_right(x, cell.y, count, _role(seat, "strong"))
        if note:
            start = max(note_from, x - cell_len(note))
            role = "speech" if seat.says else _role(seat, seat.status_role)
            canvas.put(start, cell.y, note, role, x)
            x = start - 1
        canvas.put(cell.x, cell.y, name, _role(seat), x)
        places.append(cell.offset)
    return places
