"""What fills the screen between its bars: what every stage has, and the lobby."""

from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, VerticalGroup
from textual.content import Content
from textual.geometry import Region
from textual.widget import Widget
from textual.widgets import Static

from uno_tui.controller.display import Display, Invitation, PersonRow
from uno_tui.controller.intents import Do
from uno_tui.text.language import _
from uno_tui.text.layout import wrap_paragraphs
from uno_tui.text.lines import Line, text_of
from uno_tui.text.qr import qr_lines
from uno_tui.text.statistics import columns
from uno_tui.ui.widgets.log import LogPanel
from uno_tui.ui.widgets.messages import Intended
from uno_tui.ui.widgets.prompt import Prompt
from uno_tui.ui.widgets.text import Pane, Text

_LOBBY_CELLS = 76


def place(widget: Widget, region: Region) -> None:
    """Put an absolutely positioned widget over a region of its parent."""
    widget.styles.offset = region.offset
    widget.styles.width, widget.styles.height = region.size


def set_title(widget: Widget, title: str) -> None:
    if widget.border_title != title:
        widget.border_title = Content(title)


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


class CommandLine(Static):
    """An invitation. A click copies all of it, and a selection leaves out where it wraps."""

    def __init__(self, invitation: Invitation) -> None:
        super().__init__(Content(invitation.text))
        self._action = invitation.action

    def on_click(self, event: events.Click) -> None:
        if not self.text_selection:
            self.post_message(Intended(Do(self._action)))


class Invitations(VerticalGroup):
    _invitations: Sequence[Invitation] = ()

    def __init__(self) -> None:
        super().__init__()
        self._notices = Text()

    def compose(self) -> ComposeResult:
        yield self._notices

    def show(self, invitations: Sequence[Invitation], notices: Sequence[Line]) -> None:
        self._notices.show_lines(*notices)
        self._notices.display = bool(notices)
        self.set_class(bool(invitations or notices), "-filled")
        if invitations != self._invitations:
            self._invitations = invitations
            self.remove_children(VerticalGroup)
            self.mount_all(map(self._group, invitations), before=self._notices)

    @staticmethod
    def _group(invitation: Invitation) -> Widget:
        caption, footnote, reach = Text(), Text(), Text()
        caption.show_lines([(invitation.caption, "dim")])
        footnote.show_lines([(invitation.footnote, "dim")])
        footnote.display = bool(invitation.footnote)
        reach.show_lines(invitation.reach)
        reach.display = bool(invitation.reach)
        return VerticalGroup(caption, CommandLine(invitation), footnote, reach)


class LobbyView(StageView):
    def __init__(self) -> None:
        super().__init__()
        self._invitations, self._people, self._rules = Invitations(), Text(), Text()
        self._people_box = Pane(self._people, id="people")
        self._rules_box = Pane(self._rules, id="rules")
        self._qr = Text("qr")
        self._qr_lines: list[Line] = []

    def compose(self) -> ComposeResult:
        yield self._qr
        yield Pane(self._invitations, self._people_box, self._rules_box, self.log_panel, id="lobby")
        yield self.prompt

    def show(self, display: Display, log_title: str) -> None:
        super().show(display, log_title)
        if lobby := display.lobby:
            self._invitations.show(lobby.invitations, lobby.notices)
            self._people.show(lambda width: [*map(_person, lobby.people), *_standings(display)])
            self._rules.show(lambda width: wrap_paragraphs(lobby.rules, width))
            set_title(self._people_box, _("Players"))
            set_title(self._rules_box, _("Rules"))
            is_ascii = display.preferences and display.preferences.ascii
            code = next((each.qr for each in lobby.invitations if each.qr and not is_ascii), ())
            self._qr_lines = qr_lines(code)
            self.on_resize()

    def on_resize(self) -> None:
        """Show the QR code where it leaves the rest of the lobby its usual width."""
        lines, (width, height) = self._qr_lines, self.size
        cells = len(text_of(lines[0])) if lines else 0
        self._qr.display = bool(lines) and width - cells >= _LOBBY_CELLS and height > len(lines)
        self._qr.styles.width = cells + 2
        self._qr.show(lambda _width: lines)


def _standings(display: Display) -> list[Line]:
    """Each list of standings as a table, after an empty row."""
    tables = ([[each.title, *each.columns], *map(list, each.rows)] for each in display.standings)
    return [row for table in tables for row in ([], *columns(table))]


def _person(row: PersonRow) -> Line:
    beside = [("  ", "dim"), (f" {row.says} ", "speech") if row.says else (row.notes, "dim")]
    return [(f"{row.number or '':>2} ", "dim"), (row.name, row.role), *beside]
