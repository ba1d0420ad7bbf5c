"""Lines with roles, as content for Textual's widgets. None of it is ever read as markup."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import takewhile, zip_longest

from rich.segment import Segment
from textual.containers import VerticalScroll
from textual.css.styles import RulesMap
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widget import Widget

from uno_tui.text.layout import cut, width_of, wrap_all
from uno_tui.text.lines import Line
from uno_tui.ui.palettes import styles

Rows = Callable[[int], list[Line]]
"""A text laid out for a width."""


def strip_of(line: Line, theme: str, cells: int | None = None) -> Strip:
    return Strip([_segment(text, role, theme) for text, role in line if text], cells)


@lru_cache(maxsize=1024)
def _segment(text: str, role: str, theme: str) -> Segment:
    """A stretch in its style. Cached, as most are edges, gaps and labels that every frame has."""
    return Segment(text, styles(theme)[role])


@lru_cache(maxsize=96)
def _padded_strip(line: tuple[tuple[str, str], ...], width: int, theme: str, blank: str) -> Strip:
    """A line filled to a width. Cached, as most were just drawn elsewhere, a row further down."""
    if (spare := width - width_of([*line])) < 0:
        return strip_of([*line], theme).crop(0, width)
    return strip_of([*line, (" " * spare, blank)], theme, width)


class RowsVisual(Visual):
    """Rows that a widget lays out anew for each width. A known `height` saves measuring them."""

    def __init__(self, widget: Widget, rows: Rows, height: int | None = None) -> None:
        self.rows, self._widget, self._height = rows, widget, height

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return self._height or len(self.rows(width))

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        return [strip_of(cut(row, width), self._widget.app.theme) for row in self.rows(width)]


class Pane(VerticalScroll, can_focus=False):
    """A scrolling area that leaves the keys to its screen."""


class LineWidget(Widget):
    """A widget that draws whole lines in its own styles.

    Where it has no border or padding, Textual's pass over each line is left out. That pass would
    take longer than all the rest of an update of the table.
    """

    ALLOW_SELECT = False
    BLANK_ROLE = "text"

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.strips: dict[int, Strip] = {}
        """The lines as last drawn. Whoever changes a line takes it out."""

    def line_at(self, y: int) -> Line:
        raise NotImplementedError

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self.strips.clear()

    def render_lines(self, crop: Region) -> list[Strip]:
        if any(self.styles.gutter):
            return super().render_lines(crop)
        width, theme, filters = self.outer_size.width, self.app.theme, self.get_line_filters()
        for y in crop.line_range:
            if y not in self.strips or self.strips[y].cell_length != width:
                strip = self._strip(y, width, theme)
                for line_filter in filters:
                    strip = strip.apply_filter(line_filter, self.styles.background)
                self.strips[y] = strip
        strips = [self.strips[y] for y in crop.line_range]
        return strips if crop.width == width else [each.crop(crop.x, crop.right) for each in strips]

    def render_line(self, y: int) -> Strip:
        return self._strip(y, self.size.width, self.app.theme)

    def _strip(self, y: int, width: int, theme: str) -> Strip:
        return _padded_strip(tuple(self.line_at(y)), width, theme, self.BLANK_ROLE)


class Text(LineWidget):
    """Text that is repainted only if it changes, and measured only if its height does."""

    DEFAULT_CSS = "Text { height: auto; }"

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self._rows: Rows = lambda width: []
        self._shown: list[Line] = []
        self._shown_at = Size()

    def show(self, rows: Rows) -> None:
        old, self._rows = self._shown, rows
        self._lay_out()
        if not self._shown_at or (len(self._shown) != len(old) and self.styles.is_auto_height):
            self.refresh(layout=True)
        elif self._shown != old:
            self.refresh(*_changes(old, self._shown))

    def show_lines(self, *lines: Line) -> None:
        self.show(lambda width: wrap_all(lines, width))

    def _lay_out(self) -> None:
        self._shown_at = self.outer_size
        width = self._shown_at.width - self.styles.gutter.width
        rows = [cut(row, width) for row in self._rows(width)] if self._shown_at else []
        if rows != self._shown:
            self._shown = rows
            self.strips.clear()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows(width))

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._shown_at != self.outer_size:
            self._lay_out()
        return super().render_lines(crop)

    def line_at(self, y: int) -> Line:
        return self._shown[y] if y < len(self._shown) else []


def _changes(old: list[Line], new: list[Line]) -> Iterator[Region]:
    """In each row that differs, the cells from the first stretch that does."""
    for y, (before, after) in enumerate(zip_longest(old, new, fillvalue=Line())):
        if before != after:
            alike = takewhile(lambda pair: pair[0] == pair[1], zip(before, after, strict=False))
            left = width_of([stretch for stretch, _same in alike])
            yield Region(left, y, max(width_of(before), width_of(after)) - left, 1)
