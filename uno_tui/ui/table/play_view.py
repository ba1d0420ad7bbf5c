"""What fills the screen during a round: the table, with the log, the talk and the prompt on it."""

from collections.abc import Callable

from textual.app import ComposeResult

from uno_tui.controller.display import Display, LogEntry
from uno_tui.text.language import _
from uno_tui.ui.table.layout import TableLayout
from uno_tui.ui.table.widget import TableCanvas
from uno_tui.ui.widgets.log import LogPanel
from uno_tui.ui.widgets.stages import StageView, place


class PlayView(StageView):
    """The table's canvas, with the other widgets where its layout leaves room."""

    def __init__(self, clock: Callable[[], float]) -> None:
        super().__init__()
        self.canvas, self._talk_panel = TableCanvas(clock), LogPanel()
        self._talk_panel.display = False
        self._entries: tuple[LogEntry, ...] = ()
        self._placed_for: TableLayout | None = None

    def compose(self) -> ComposeResult:
        yield from (self.canvas, self._talk_panel, self.log_panel, self.prompt)

    def show(self, display: Display, log_title: str) -> None:
        self.prompt.show(display)
        self._entries = display.log
        if board := display.board:
            has_talk = any(entry.kind == "chat" for entry in display.log)
            titles = (_("Log"), _("Talk")) if has_talk else (log_title, "")
            self.canvas.show(board, bool(display.preferences and display.preferences.ascii), titles)
        self._arrange()

    def on_table_canvas_resized(self) -> None:
        self._arrange()

    def _arrange(self) -> None:
        layout = self.canvas.table_layout
        if layout is None:
            return
        if layout != self._placed_for:
            self._placed_for = layout
            frame = (0, 0, 0, 1) if layout.is_narrow else (1, 1, 1, 2)
            for panel, area in ((self.log_panel, layout.log), (self._talk_panel, layout.talk)):
                panel.display = area.height > 0
                place(panel, area.shrink(frame))
            place(self.prompt, layout.prompt)
        if layout.talk.height:
            self.log_panel.show([each for each in self._entries if each.kind != "chat"])
            self._talk_panel.show([each for each in self._entries if each.kind == "chat"])
        else:
            self.log_panel.show(self._entries)
