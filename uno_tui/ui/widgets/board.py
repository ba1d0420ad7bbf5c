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

_WORTH_A_JUMP = 8
"""Moving the cursor over fewer unchanged cells costs more bytes than writing them again."""


class Board(Widget):
    def __init__(
        self, paint: Callable[[Size], Canvas], styles: Callable[[], dict[str, Style]]
    ) -> None:
        super().__init__()
        self.canvas = Canvas(0, 0)
        self._paint, self._role_styles = paint, styles
        self._strips: dict[int, Strip] = {}

    def redraw(self, whole: bool = False) -> None:
        if not self.size:
            return
        old, new = self.canvas, self._paint(self.size)
        self.canvas = new
        if whole or old.whole != new.whole:
            self._strips.clear()
            self.refresh()
        elif changed := list(_changes(old, new)):
            for region in changed:
                self._strips.pop(region.y, None)
            self.refresh(*changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        """A board has no border or padding, so Textual's pass over each line can be left out."""
        if self.canvas.whole.size != self.size:
            self.canvas, self._strips = self._paint(self.size), {}
        return [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        if y >= self.canvas.height:
            return Strip.blank(self.size.width)
        if y not in self._strips:
            cells, styles = self.canvas.cells[y], self._role_styles()
            segments, x = [], 0
            for role, run in groupby(self.canvas.roles[y]):
                end = x + len(list(run))
                segments.append(Segment("".join(cells[x:end]), styles[role]))
                x = end
            for line_filter in self.app.get_line_filters():
                segments = line_filter.apply(segments, self.styles.background)
            self._strips[y] = Strip(segments, self.canvas.width)
        return self._strips[y]


def _changes(old: Canvas, new: Canvas) -> Iterator[Region]:
    for y in range(new.height):
        cells, roles, old_cells, old_roles = new.cells[y], new.roles[y], old.cells[y], old.roles[y]
        if cells == old_cells and roles == old_roles:
            continue
        if y in new.wide_rows or y in old.wide_rows:
            yield Region(0, y, new.width, 1)  # A wide character is sent whole or not at all.
            continue
        differ = [
            x for x in range(new.width) if cells[x] != old_cells[x] or roles[x] != old_roles[x]
        ]
        left = differ[0]
        for x, following in zip(differ, [*differ[1:], new.width + _WORTH_A_JUMP], strict=True):
            if following - x > _WORTH_A_JUMP:
                yield Region(left, y, x + 1 - left, 1)
                left = following
