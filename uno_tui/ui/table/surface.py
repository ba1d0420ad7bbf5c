"""The surface on which the piles lie. It takes on the colour in force."""

from functools import lru_cache
from itertools import groupby

from textual.geometry import Region, Size

from uno_tui.controller.display import Board
from uno_tui.text.lines import Line
from uno_tui.ui.table.canvas import Canvas

_OUTSIDE, _RIM, _INSIDE = range(3)
_BETWEEN_STARS = 17


def surface_role(board: Board) -> str:
    """The role of the surface, and of whatever is written on it."""
    return f"{'night' if board.side == 'dark' else 'felt'}.{board.piles.colour or 'W'}"


def paint_patch(canvas: Canvas, area: Region, board: Board) -> None:
    """Draw a bare surface, for piles that have no seats round them."""
    canvas.fill(area, surface_role(board))
    _paint_stars(canvas, area, board)


def paint_table(canvas: Canvas, area: Region, board: Board, has_colours: bool) -> None:
    paint_felt(canvas, area, surface_role(board), has_colours)
    _paint_stars(canvas, area, board)


def paint_felt(canvas: Canvas, area: Region, role: str, has_colours: bool) -> None:
    """Draw a surface with a rim. Without colours or half blocks, that is a thin line."""
    if canvas.ascii or not has_colours:
        canvas.fill(area, role)
        canvas.box(area, role=role)
    else:
        canvas.paste(_table(area.size, role), area.offset)


def _paint_stars(canvas: Canvas, area: Region, board: Board) -> None:
    """Draw the stars that tell the dark side where there are no colours."""
    role = surface_role(board)
    for y in area.intersection(canvas.whole).line_range if board.side == "dark" else ():
        for x in range(area.x + y * 7 % _BETWEEN_STARS, area.right, _BETWEEN_STARS):
            if canvas.cells[y][x] == " " and canvas.roles[y][x] == role:
                canvas.put(x, y, "." if canvas.ascii else "·", role)


@lru_cache(maxsize=4)
def _table(size: Size, role: str) -> Canvas:
    canvas = Canvas(*size)
    roles = {"outside": "text", "outer": f"{role}.outer", "inner": f"{role}.inner", "inside": role}
    for y, row in enumerate(_shape(size)):
        canvas.line(0, y, [(text, roles[part]) for text, part in row])
    return canvas


@lru_cache(maxsize=1)
def _shape(size: Size) -> list[Line]:
    """Rows of half blocks, each stretch with the part of the table that it shows."""
    width, height = size.width, 2 * size.height
    radius = min(width, height) * 0.42

    def part_at(x: int, y: int) -> int:
        across = max(0, abs(x + 0.5 - width / 2) - (width / 2 - radius))
        down = max(0, abs(y + 0.5 - height / 2) - (height / 2 - radius))
        depth = radius - (across**2 + down**2) ** 0.5
        return _OUTSIDE if depth < 0 else _RIM if depth < 1.1 else _INSIDE

    def cell(upper: int, lower: int) -> tuple[str, str]:
        if upper == lower:
            return ((" ", "outside"), ("█", "outer"), (" ", "inside"))[upper]
        part = "outer" if _OUTSIDE in (upper, lower) else "inner"
        return "▀" if upper == _RIM or lower == _OUTSIDE else "▄", part

    rows = []
    for y in range(0, height, 2):
        cells = (cell(part_at(x, y), part_at(x, y + 1)) for x in range(width))
        runs = groupby(cells, key=lambda each: each[1])
        rows.append([("".join(text for text, _part in run), part) for part, run in runs])
    return rows
