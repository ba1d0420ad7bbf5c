"""A grid of cells to draw on, and of places to click."""

from copy import copy
from functools import lru_cache
from itertools import compress, pairwise
from math import ceil
from operator import ne

from rich.cells import cell_len, split_graphemes
from textual.geometry import Offset, Region

from uno_tui.controller.intents import Intent
from uno_tui.text.layout import width_of
from uno_tui.text.lines import Line

_COVERED = ""
"""The cell under the right half of a wide character."""


@lru_cache(maxsize=1024)
def _cells(text: str) -> tuple[tuple[str, ...], bool]:
    """The cells that a text fills, and whether any character is wide."""
    cells: list[str] = []
    for start, end, size in split_graphemes(text)[0]:
        if size:
            cells += [text[start:end]] + [_COVERED] * (size - 1)
    return tuple(cells), _COVERED in cells


def aligned(text: str, cells: int, before: float = 0.5) -> str:
    """Pad a text to a number of cells. `before` is the share of the padding that goes first."""
    spare = max(0, cells - cell_len(text))
    left = ceil(spare * before)
    return " " * left + text + " " * (spare - left)


class Canvas:
    """Cells with roles. What is drawn beyond an edge is cut off, so no size is an error."""

    def __init__(self, width: int, height: int, ascii: bool = False) -> None:
        self.width, self.height = width, height
        self.ascii = ascii
        """Signs will be replaced one for one, which half blocks do not survive."""
        self.whole = Region(0, 0, width, height)
        self.cells = [[" "] * width for _ in range(height)]
        self.roles = [["text"] * width for _ in range(height)]
        self.wide_rows: set[int] = set()
        self.spots: list[tuple[Region, Intent]] = []

    def copy(self) -> "Canvas":
        other = copy(self)
        other.cells, other.roles = [*map(list, self.cells)], [*map(list, self.roles)]
        other.wide_rows, other.spots = set(self.wide_rows), list(self.spots)
        return other

    def put(self, x: int, y: int, text: str, role: str = "text", right: int | None = None) -> int:
        """Write text, cut with an ellipsis at `right`. Returns the x at which it ends."""
        cells, wide = _cells(text)
        if right is not None and x + len(cells) > right:
            cells = (*cells[: right - x - 1], "…") if right > x else ()
        end = x + len(cells)
        if x < 0 or end > self.width:
            cells, x = cells[max(0, -x) : max(0, self.width - x)], max(0, x)
        if cells and 0 <= y < self.height:
            self.cells[y][x : x + len(cells)] = cells
            self.roles[y][x : x + len(cells)] = (role,) * len(cells)
            if wide or y in self.wide_rows:
                self.wide_rows.add(y)
                _mend(self.cells[y])
        return end

    def line(self, x: int, y: int, line: Line, right: int | None = None) -> int:
        for text, role in line:
            x = self.put(x, y, text, role, right)
        return x

    def centred(self, area: Region, y: int, line: Line) -> Region:
        x = area.x + max(0, (area.width - width_of(line)) // 2)
        return Region(x, y, self.line(x, y, line, area.right) - x, 1)

    def flush_right(self, right: int, y: int, text: str, role: str = "text") -> int:
        """Write text that ends at `right`. Returns the x at which it starts."""
        x = right - cell_len(text)
        self.put(x, y, text, role)
        return x

    def fill(self, area: Region, role: str = "text") -> None:
        for y in range(area.y, area.bottom):
            self.put(area.x, y, " " * area.width, role)

    def box(
        self, area: Region, title: str = "", role: str = "line", edges: str = "╭─╮│╰╯"
    ) -> Region:
        """Draw a frame. Returns the room inside, with a cell to spare on either side."""
        x, y, width, height = area
        if width >= 2 and height >= 2:
            top_left, across, top_right, down, bottom_left, bottom_right = tuple(edges)
            self.put(x, y, top_left + across * (width - 2) + top_right, role)
            for row in range(y + 1, y + height - 1):
                self.put(x, row, down, role)
                self.put(x + width - 1, row, down, role)
            self.put(x, y + height - 1, bottom_left + across * (width - 2) + bottom_right, role)
            if title:
                self.put(x + 2, y, f" {title} ", "dim" if role == "line" else role, x + width - 2)
        return Region(x + 2, y + 1, max(0, width - 4), max(0, height - 2))

    def paste(self, other: "Canvas", at: Offset, part: Region | None = None) -> None:
        """Copy another canvas, or a part of it, so that its corner lies at `at`."""
        x, y = at
        left, top, right, bottom = (part or other.whole).corners
        left, right = max(left, -x), min(right, self.width - x)
        for row in range(max(top, -y), min(bottom, self.height - y)) if left < right else ():
            self.cells[y + row][x + left : x + right] = other.cells[row][left:right]
            self.roles[y + row][x + left : x + right] = other.roles[row][left:right]
            if row in other.wide_rows or y + row in self.wide_rows:
                self.wide_rows.add(y + row)
                _mend(self.cells[y + row])

    def spot(self, area: Region, intent: Intent) -> None:
        """Make an area clickable. Later spots lie over earlier ones."""
        self.spots.append((area, intent))

    def row(self, y: int) -> Line:
        cells, roles = self.cells[y], self.roles[y]
        starts = compress(range(1, self.width), map(ne, roles, roles[1:]))
        edges = pairwise([0, *starts, self.width] if cells else [])
        return [("".join(cells[start:end]), roles[start]) for start, end in edges]


def _mend(row: list[str]) -> None:
    """Blank what is left of wide characters that have lost a half."""
    for x, cell in enumerate(row):
        if cell == _COVERED:
            if x == 0 or cell_len(row[x - 1]) != 2:
                row[x] = " "
        elif cell_len(cell) == 2 and row[x + 1 : x + 2] != [_COVERED]:
            row[x] = " "
