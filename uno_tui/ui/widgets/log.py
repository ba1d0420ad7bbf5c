"""The log and chat, which follows its end unless the player has scrolled back."""

from collections import deque
from collections.abc import Sequence

from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from uno_tui.controller.display import ActionId, LogEntry
from uno_tui.controller.intents import Do
from uno_tui.text.layout import cut, wrap
from uno_tui.text.lines import Line
from uno_tui.ui.widgets.messages import Intended
from uno_tui.ui.widgets.text import LineWidget

_MOST_ROWS = 2000


class LogPanel(LineWidget, ScrollView, can_focus=False):
    """The lines of the log. Unlike RichLog, it wraps them anew for another width or language.

    A change of size would lay out the whole screen. So while the end is in view, the rows move
    up within the same size, and it catches up only when the player scrolls.
    """

    def __init__(self) -> None:
        super().__init__()
        self._entries: Sequence[LogEntry] = ()
        self._rows: deque[Line] = deque(maxlen=_MOST_ROWS)
        self._laid_out_for = Size()
        self._top = 0

    def show(self, entries: Sequence[LogEntry]) -> None:
        last, self._entries = self._entries[-1] if self._entries else None, entries
        ends_at = (place for place in reversed(range(len(entries))) if entries[place] is last)
        if (place := next(ends_at, None)) is None:
            self._lay_out()
        elif place < len(entries) - 1:
            behind, added = self.max_scroll_y - self.scroll_y, self._append(entries[place + 1 :])
            if behind:
                self._catch_up(behind + added)
            elif len(self._rows) > self._laid_out_for.height and not self.max_scroll_y:
                self._catch_up(0)

    def on_resize(self) -> None:
        if self._laid_out_for != self.scrollable_content_region.size:
            self._lay_out()

    def _lay_out(self) -> None:
        self._laid_out_for = self.scrollable_content_region.size
        self._rows.clear()
        self._append(self._entries if self._laid_out_for else ())
        self._catch_up(rows_from_the_end=0)

    def _append(self, entries: Sequence[LogEntry]) -> int:
        """Add entries at the end, and return the number of new rows."""
        width, height = self._laid_out_for
        # In a single row, the start of a line says more than its wrapped end.
        rows = [
            row
            for entry in entries
            for row in (wrap(entry.line, width, 2) if height > 1 else [cut(entry.line, width)])
        ]
        self._rows += rows
        self.strips.clear()
        self.refresh()
        return len(rows)

    def _catch_up(self, rows_from_the_end: float) -> None:
        self.virtual_size = Size(self._laid_out_for.width, len(self._rows))
        y = max(0, self.max_scroll_y - rows_from_the_end)
        self.scroll_to(y=y, animate=False, immediate=True, force=True)
        self.vertical_scrollbar.position = y  # It may be about to appear.

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.strips.clear()
        if self.virtual_size.height != len(self._rows):
            self._catch_up(self.max_scroll_y - new_value)

    def render_lines(self, crop: Region) -> list[Strip]:
        scrollable = max(self.virtual_size.height, self._laid_out_for.height)
        self._top = max(0, len(self._rows) - scrollable) + self.scroll_offset.y
        return super().render_lines(crop)

    def line_at(self, y: int) -> Line:
        y += self._top
        return self._rows[y] if y < len(self._rows) else []

    def on_click(self) -> None:
        self.post_message(Intended(Do(ActionId.LOG)))
