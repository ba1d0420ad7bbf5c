"""The widget that shows a canvas, and sends the terminal only the cells that changed.

With forty cards, a widget for each would make every update ten times slower.
"""

from collections.abc import Callable, Iterator
from itertools import groupby

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from uno_tui.ui.widgets.canvas import Canvas


class Board(Widget):
    def __init__(
        self, paint: Callable[[Size], Canvas], styles: Callable[[], dict[str, Style]]
    ) -> None:
        super().__init__()
        self.canvas = Canvas(0, 0)
        self._paint, self._role_styles = paint, styles

    def redraw(self) -> None:
        if not self.size:
            return
        old, new = self.canvas, self._paint(self.size)
        self.canvas = new
        if old.whole != new.whole:
            self.refresh()
        elif changed := list(_changes(old, new)):
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        if self.canvas.whole.size != self.size:
            self.canvas = self._paint(self.size)
        if y >= self.canvas.height:
            return Strip.blank(self.size.width)
        cells, styles = self.canvas.cells[y], self._role_styles()
        segments, x = [], 0
        for role, run in groupby(self.canvas.roles[y]):
            end = x + len(list(run))
            segments.append(Segment("".join(cells[x:end]), styles[role]))
            x = end
        return Strip(segments, self.canvas.width)


def _changes(old: Canvas, new: Canvas) -> Iterator[Region]:
    for y in range(new.height):
        cells, roles, old_cells, old_roles = new.cells[y], new.roles[y], old.cells[y], old.roles[y]
        if cells != old_cells or roles != old_roles:
            differ = [
                x for x in range(new.width) if cells[x] != old_cells[x] or roles[x] != old_roles[x]
            ]
            # A wide character is sent whole or not at all.
            whole_row = "" in cells or "" in old_cells
            left, right = (0, new.width) if whole_row else (differ[0], differ[-1] + 1)
            yield Region(left, y, right - left, 1)
