"""What fills the screen between its bars: what every stage has."""

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.geometry import Region
from textual.widget import Widget

from uno_tui.controller.display import Display
from uno_tui.dialogs.questions import Standings
from uno_tui.text.lines import Line
from uno_tui.text.statistics import columns
from uno_tui.ui.widgets.log import LogPanel
from uno_tui.ui.widgets.prompt import Prompt
from uno_tui.ui.widgets.text import Pane


def place(widget: Widget, region: Region) -> None:
    """Put an absolutely positioned widget over a region of its parent."""
    widget.styles.offset = region.offset
    widget.styles.width, widget.styles.height = region.size


def set_title(widget: Widget, title: str) -> None:
    if widget.border_title != title:
        widget.border_title = Content(title)


def tally_rows(standings: Standings) -> list[Line]:
    return columns([[standings.title, *standings.columns], *map(list, standings.rows)])


class StageView(Container):
    """What fills the screen at one stage of a table. Each has a prompt and a log."""

    def __init__(self) -> None:
        super().__init__()
        self.display = False
        self.prompt, self.log_panel = Prompt(), LogPanel()

    def show(self, display: Display, log_title: str) -> None:
        self.prompt.show(display)
        self.log_panel.show((display.replay or display).log)
        set_title(self.log_panel, log_title)

    def scroll_panes(self, rows: int) -> None:
        for pane in self.query(Pane):
            pane.scroll_relative(y=rows, animate=False)


class ConnectingView(StageView):
    def compose(self) -> ComposeResult:
        yield self.prompt
