"""Graphs, such as a match's scores by round, drawn in characters."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from uno_tui.text.lines import Line

_MARKS = "●■▲◆xo+#%@"
_INKS = "RYGBPTOV"
_AXIS = 7
_BRAILLE = 0x2800
_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
"""The bit of each dot in a braille character, by column and row."""
_ROWS_FOR_ALL_MARKS = 8
"""In fewer, a mark for every round would hide the lines."""


def plot(scores: dict[str, list[int]], width: int, height: int) -> list[Line]:
    """A graph of running scores. Each player has a mark as well as a colour."""
    rounds = max(map(len, scores.values()))
    top = max(1, *(score for series in scores.values() for score in series))
    span, rows = max(2, min(width - _AXIS - 1, rounds * 12)), max(2, height - 3)
    grid = [[(" ", "text")] * (span + 1) for _ in range(rows)]

    def dot_of(round_number: int, score: int) -> tuple[int, int]:
        return 2 * span * round_number // rounds, round((4 * rows - 1) * (1 - max(0, score) / top))

    looks = [(_MARKS[seat], f"ink.{_INKS[seat % len(_INKS)]}") for seat in range(len(scores))]
    paths = [[dot_of(*each) for each in enumerate([0, *series])] for series in scores.values()]
    for (_mark, role), path in zip(looks, paths, strict=True):
        _draw(grid, path, role)
    key: Line = [(" " * (_AXIS - 1), "text")]
    for look, name, path in zip(looks, scores, paths, strict=True):
        for x, y in path[1 if rows >= _ROWS_FOR_ALL_MARKS else -1 :]:
            grid[y // 4][x // 2] = look
        key += look, (f"\u00a0{name}  ", "text")

    lines = _beside_an_axis(grid, 0, top)
    lines.append([(" " * (_AXIS - 1) + "╰" + "─" * (span + 1), "dim")])
    lines.append([(" " * _AXIS + "0" + str(rounds).rjust(span), "dim")])
    return [*lines, key]


def course(values: Sequence[int], width: int, height: int) -> list[Line]:
    """A graph of two or more values, between the lowest and the highest of them."""
    steps, lowest = len(values) - 1, min(values)
    top, span = max(*values, lowest + 1), max(2, min(width - _AXIS - 1, steps * 12))
    rows = max(2, height)
    grid = [[(" ", "text")] * (span + 1) for _ in range(rows)]
    path = [
        (2 * span * step // steps, round((4 * rows - 1) * (top - value) / (top - lowest)))
        for step, value in enumerate(values)
    ]
    _draw(grid, path, "accent")
    grid[path[-1][1] // 4][span] = _MARKS[0], "accent"
    return _beside_an_axis(grid, lowest, top)


def _draw(grid: list[Line], path: Sequence[tuple[int, int]], role: str) -> None:
    cells: dict[tuple[int, int], int] = defaultdict(int)
    for x, y in _dots_along(path):
        cells[x // 2, y // 4] |= _DOTS[x % 2][y % 4]
    for (x, y), dots in cells.items():
        grid[y][x] = chr(_BRAILLE + dots), role


def _beside_an_axis(grid: list[Line], lowest: int, top: int) -> list[Line]:
    labels = {0: str(top), len(grid) - 1: str(lowest)}
    return [[(f"{labels.get(y, ''):>{_AXIS - 2}} │", "dim"), *row] for y, row in enumerate(grid)]


def _dots_along(path: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    for (x, y), (next_x, next_y) in pairwise(path):
        steps = max(1, next_x - x, abs(next_y - y))
        for step in range(steps + 1):
            yield round(x + (next_x - x) * step / steps), round(y + (next_y - y) * step / steps)
