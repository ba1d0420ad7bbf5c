"""What fills the screen during a round: the table, with the log, the talk and the prompt on it."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult

from uno_tui.controller.display import Display
from uno_tui.text.language import _
from uno_tui.ui.table.layout import TableLayout
from uno_tui.ui.table.open_hands import open_hands
from uno_tui.ui.table.widget import TableCanvas
from uno_tui.ui.widgets.log import LogPanel
from uno_tui.ui.widgets.stages import StageView, place
from uno_tui.ui.widgets.text import Pane, Text


class PlayView(StageView):
    """The table's canvas, with the other widgets where its layout leaves room."""

    def __init__(self, clock: Callable[[], float]) -> None:
        super().__init__()
        self.canvas, self._talk_panel = TableCanvas(clock), LogPanel()
        self._talk_panel.display = False
        self._hands = Text()
        self._hands_pane = Pane(self._hands, id="hands")
        self._hands_pane.display = False
        self._shown = Display()
        self._placed_for: TableLayout | None = None

    def compose(self) -> ComposeResult:
        yield from (self.canvas, self._talk_panel, self.log_panel, self.prompt, self._hands_pane)

    def show(self, display: Display, log_title: str) -> None:
        self.prompt.show(display)
        self._shown = display
        if board := display.board:
            has_talk = any(entry.kind == "chat" for entry in display.log)
            titles = (_("Log"), _("Talk")) if has_talk else (log_title, "")
            self.canvas.show(board, display.is_ascii, titles)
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
        log = (self._shown.replay or self._shown).log
        if layout.talk.height:
            self._talk_panel.show([each for each in self._shown.log if each.kind == "chat"])
            log = tuple(each for each in log if each.kind != "chat")
        self.log_panel.show(log)
        self._lay_hands_open(layout)

    def _lay_hands_open(self, layout: TableLayout) -> None:
        """Show a replay's hands, also in the prompt's place while that has nothing to say."""
        shown = self._shown
        self._hands_pane.display = bool(shown.replay and shown.replay.hands)
        if shown.board and shown.replay and shown.replay.hands:
            has_words = shown.alert or shown.feedback or shown.note
            area = layout.hand if has_words else layout.prompt.union(layout.hand)
            place(self._hands_pane, area)
            self._hands.show(partial(open_hands, shown.board, shown.replay, area.height))
