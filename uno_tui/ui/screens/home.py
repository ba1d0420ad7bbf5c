"""The home screen."""

from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, Container, HorizontalGroup
from textual.geometry import Offset
from textual.message import Message
from textual.screen import Screen

from uno_tui import __version__
from uno_tui.flows.home import choices, show_help
from uno_tui.flows.port import Flow, Pick
from uno_tui.text.language import N_, _
from uno_tui.text.layout import centred, wrap
from uno_tui.text.lines import Line
from uno_tui.text.problems import explain
from uno_tui.ui.player_app import PlayerApp
from uno_tui.ui.table.canvas import Canvas
from uno_tui.ui.table.cards import LARGE, MEDIUM, paint_face
from uno_tui.ui.widgets.bars import Hint, KeyBar, binding_hints, key_hint
from uno_tui.ui.widgets.menu import Menu, Row
from uno_tui.ui.widgets.text import Text

_LOGO = (("U", "card.R"), ("N", "card.Y"), ("O", "card.B"))


class HomeScreen(Screen[None], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,h,f1", "help", N_("help"), key_display="?"),
        Binding("q", "leave", N_("quit")),
    ]

    @dataclass
    class Chosen(Message):
        home: "HomeScreen"
        flow: Flow

    def __init__(self, app: PlayerApp) -> None:
        super().__init__()
        self._player = app
        self._choices: list[Pick[Flow]] = []
        self._busy = False
        self._logo, self._menu, self._warning = Text(), Menu(), Text("warning")
        self._keys, self._signature = KeyBar("keys"), KeyBar("signature")

    def compose(self) -> ComposeResult:
        yield Container(self._logo, Center(self._menu))
        yield self._warning
        yield HorizontalGroup(self._keys, self._signature)

    def on_mount(self) -> None:
        self.look_around()

    def on_resize(self) -> None:
        self._logo.refresh(layout=True)

    def look_around(self) -> None:
        """Offer what can be done now, after whatever a flow has changed."""
        self._choices, self._busy = choices(), False
        self._menu.show(len(self._choices), lambda index: Row(self._choices[index].label))
        self._logo.show(self._logo_rows)
        self._warning.show(self._warning_rows)
        menu_keys = [
            key_hint("↑↓", _("choose"), self._menu.action_cursor_down),
            key_hint(_("enter"), _("go"), self._menu.action_select),
        ]
        self._keys.show_hints(menu_keys + binding_hints(self))
        signature = f"{self._player.profile.settings.name} · {__version__} "
        self._signature.fit_to_hints([Hint([(signature, "bar")])])

    def _warning_rows(self, width: int) -> list[Line]:
        problem = self._player.warning
        rows = wrap([(explain(problem), "warning")], width - 2) if problem else []
        return [centred(row, width) for row in rows]

    def _logo_rows(self, width: int) -> list[Line]:
        spare = self.app.size.height - 1 - len(self._choices) - len(self._warning_rows(width))
        if spare < 12 or width < 37:
            return [centred([(f" {letter} ", role) for letter, role in _LOGO], width), []]
        size = LARGE if spare >= 20 and width >= 60 else MEDIUM
        canvas = Canvas(3 * size.width + 2, size.height + 2, self._player.profile.settings.ascii)
        for place, (letter, role) in enumerate(_LOGO):
            corner = Offset(place * (size.width + 1), 0 if letter == "N" else 1)
            paint_face(canvas, corner, size, "", letter, role)
        rows = [
            *map(canvas.row, range(canvas.height)),
            [(_("for friends who are far apart"), "dim")],
        ]
        return [centred(row, width) for row in [*rows, []]]

    def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        self._choose(self._choices[event.option_index].value)

    def action_help(self) -> None:
        self._choose(show_help)

    def _choose(self, flow: Flow) -> None:
        if not self._busy:
            self._busy = True
            self.post_message(self.Chosen(self, flow))

    def action_leave(self) -> None:
        self.app.exit()
