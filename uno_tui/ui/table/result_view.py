"""What fills the screen after a round: the result, the log and the prompt."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Container
from textual.geometry import Size
from textual.timer import Timer

from uno_tui.controller.display import Display
from uno_tui.ui.table.banner import BANNER_S
from uno_tui.ui.table.result import result_rows
from uno_tui.ui.widgets.stages import StageView
from uno_tui.ui.widgets.text import Pane, Text

_FRAME_S = 0.15
_ROWS_BESIDE_THE_STANDINGS = 26
"""With fewer, the log shrinks to leave the result more room."""


class ResultSheet(Text):
    """The result of a round or a match.

    It is as high as its pane, and higher only if the least that must be said needs it.
    """

    _display = Display()
    _pane_height = 0

    def show_result(self, display: Display, frame: int | None) -> None:
        self._display = display
        self.show(lambda width: result_rows(display, width, self._pane_height, frame))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._pane_height = container.height
        return max(container.height, len(result_rows(self._display, width, height=0)))


class ScoresView(StageView):
    def __init__(self, clock: Callable[[], float]) -> None:
        super().__init__()
        self._clock, self._shown = clock, Display()
        self._won_at = 0.0
        self._banner: Timer | None = None
        self._sheet = ResultSheet("sheet")

    def compose(self) -> ComposeResult:
        yield Container(Pane(self._sheet), self.log_panel)
        yield self.prompt

    def show(self, display: Display, log_title: str) -> None:
        super().show(display, log_title)
        if sheet := display.scores:
            self._shown = display
            self._draw()
            roomy = len(sheet.rows) + _ROWS_BESIDE_THE_STANDINGS
            self.set_class(self.app.size.height < roomy, "-crowded")

    def celebrate(self) -> None:
        """Show the winner on a banner for a moment."""
        self._won_at = self._clock()
        self._banner = self._banner or self.set_interval(_FRAME_S, self._draw)

    def _draw(self) -> None:
        frame = None
        if self._banner:
            elapsed_s = self._clock() - self._won_at
            if elapsed_s < BANNER_S:
                frame = int(elapsed_s / _FRAME_S)
            else:
                self._banner.stop()
                self._banner = None
        self._sheet.show_result(self._shown, frame)
