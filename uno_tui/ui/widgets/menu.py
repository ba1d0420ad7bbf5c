"""A list to choose from, whose rows can have a value at the right and a hint below."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, NamedTuple

from rich.cells import cell_len, set_cell_size
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from uno_tui.text.layout import leading_parts, wrap
from uno_tui.text.lines import Line, text_of
from uno_tui.ui.widgets.text import RowsVisual

_PAGE = 10


class Row(NamedTuple):
    label: str
    hint: str = ""
    value: str = ""
    has_steps: bool = False
    """Left and right change the value."""


class Menu(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "cursor_down", show=False),
        Binding("shift+tab", "cursor_up", show=False),
        Binding("space", "select", show=False),
        Binding("pageup", f"skip({-_PAGE})", show=False),
        Binding("pagedown", f"skip({_PAGE})", show=False),
    ]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """Textual would measure the rows with the scrollbar's column, which they never get."""
        return super().get_content_height(container, viewport, width - self.scrollbar_size_vertical)

    def action_skip(self, rows: int) -> None:
        """Move by a page. OptionList's own paging fails on a list that has not been drawn yet."""
        self.highlighted = (self.highlighted or 0) + rows

    def show(self, count: int, row_at: Callable[[int], Row], height: int | None = None) -> None:
        """Replace the rows. With one `height` for all, each is worded only when it is seen."""
        highlighted, scrolled = self.highlighted or 0, self.scroll_y
        self.set_options(
            Option(RowsVisual(self, partial(self._lay_out, row_at, index, height), height))
            for index in range(count)
        )
        self.scroll_y, self.highlighted = scrolled, highlighted

    def _lay_out(
        self, row_at: Callable[[int], Row], index: int, height: int | None, width: int
    ) -> list[Line]:
        row, chosen = row_at(index), index == self.highlighted
        value = f"‹ {row.value} ›" if row.has_steps and chosen else f"  {row.value}  "
        value = value if row.value else ""
        room = max(4, width - 2 - cell_len(value))
        label = leading_parts(row.label, room) if height else row.label
        first, *rest = map(text_of, wrap([(label, "")], room))
        role = "chosen" if chosen else "strong" if row.hint else "text"
        head = ("▶ " if chosen else "  ") + set_cell_size(first, room)
        lines = [[(head, role), (value, role if chosen else "dim")]]
        lines += [[(set_cell_size(f"  {more}", width), role)] for more in rest]
        hint = [("  ", "dim"), (row.hint, "dim")]
        return lines + ([hint] if height else wrap(hint, width, indent=2) if row.hint else [])
