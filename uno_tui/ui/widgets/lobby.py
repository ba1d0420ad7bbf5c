"""The lobby: its invitations, its people and its rules."""

from collections.abc import Iterable, Sequence

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Static

from uno_tui.controller.display import ActionId, Display, Invitation, PersonRow
from uno_tui.controller.intents import Do
from uno_tui.text.language import _
from uno_tui.text.layout import wrap_paragraphs
from uno_tui.text.lines import Line, text_of
from uno_tui.text.qr import qr_lines
from uno_tui.ui.widgets.messages import Intended
from uno_tui.ui.widgets.stages import StageView, set_title, tally_rows
from uno_tui.ui.widgets.text import Pane, Text

_LOBBY_CELLS = 76
_ROWS_FOR_ALL_INVITATIONS = 29
"""With fewer, only one invitation is explained, which leaves room for the tally and the chat."""


class CommandLine(Static):
    """An invitation. A click copies all of it, and a selection leaves out where it wraps."""

    def __init__(self, invitation: Invitation) -> None:
        super().__init__(Content(invitation.text))
        self._action = invitation.action

    def on_click(self, event: events.Click) -> None:
        if not self.text_selection:
            self.post_message(Intended(Do(self._action)))


class InvitationView(VerticalGroup):
    """A command or a link. While it is bare, its caption and its notes are left out."""

    def __init__(self, invitation: Invitation) -> None:
        caption, notes = Text(), Text()
        caption.show_lines([(invitation.caption, "dim")])
        footnote = [(invitation.footnote, "dim")] if invitation.footnote else []
        notes.show_lines(*filter(None, (footnote, invitation.reach)))
        has_notes = bool(footnote or invitation.reach)
        super().__init__(caption, CommandLine(invitation), *[notes] * has_notes)
        self.invitation = invitation


class Invitations(VerticalGroup):
    def __init__(self) -> None:
        super().__init__()
        self._notices = Text()
        self.views: list[InvitationView] = []

    def compose(self) -> ComposeResult:
        yield self._notices

    def show(self, invitations: Sequence[Invitation], notices: Sequence[Line]) -> None:
        self._notices.show_lines(*notices)
        self._notices.display = bool(notices)
        if [*invitations] != [each.invitation for each in self.views]:
            self.views = [*map(InvitationView, invitations)]
            self.remove_children(InvitationView)
            self.mount_all(self.views, before=self._notices)


class LobbyView(StageView):
    def __init__(self) -> None:
        super().__init__()
        self._invitations, self._people, self._rules = Invitations(), Text(), Text()
        self._people_box = Pane(self._people, id="people")
        self._rules_box = Pane(self._rules, id="rules")
        self._qr = Text("qr")
        self._qr_lines: list[Line] = []
        self._explained: ActionId | None = None
        """The invitation whose button the player last went to."""

    def compose(self) -> ComposeResult:
        yield self._qr
        yield Pane(self._people_box, self._invitations, self._rules_box, self.log_panel, id="lobby")
        yield self.prompt

    def show(self, display: Display, log_title: str) -> None:
        super().show(display, log_title)
        if lobby := display.lobby:
            self._invitations.show(lobby.invitations, lobby.notices)
            focused = [each.id for each in display.actions if each.focused]
            self._explain(each for each in lobby.invitations if each.action in focused)
            tallies = [row for each in display.standings for row in ([], *tally_rows(each))]
            self._people.show(lambda width: [*map(_person, lobby.people), *tallies])
            self._rules.show(lambda width: wrap_paragraphs(lobby.rules, width))
            set_title(self._people_box, _("Players"))
            set_title(self._rules_box, _("Rules"))
            code = next((each.qr for each in lobby.invitations if each.qr), ())
            self._qr_lines = [] if display.is_ascii else qr_lines(code)
            self.on_resize()

    def note_copied(self, text: str) -> None:
        shown = (each.invitation for each in self._invitations.views)
        self._explain(each for each in shown if each.text == text)

    def _explain(self, invitations: Iterable[Invitation]) -> None:
        self._explained = next((each.action for each in invitations), self._explained)

    def on_resize(self) -> None:
        """Show the QR code and the invitations' notes where they leave the rest its usual room."""
        lines, (width, height) = self._qr_lines, self.size
        views = sorted(
            self._invitations.views, key=lambda each: each.invitation.action is not self._explained
        )
        for view in views:
            view.set_class(view is not views[0] and height < _ROWS_FOR_ALL_INVITATIONS, "-bare")
        cells = len(text_of(lines[0])) if lines else 0
        self._qr.display = bool(lines) and width - cells >= _LOBBY_CELLS and height > len(lines)
        self._qr.styles.width = cells + 2
        self._qr.show(lambda _width: lines)


def _person(row: PersonRow) -> Line:
    beside = [("  ", "dim"), (f" {row.says} ", "speech") if row.says else (row.notes, "dim")]
    return [(f"{row.number or '':>2} ", "dim"), (row.name, row.role), *beside]
