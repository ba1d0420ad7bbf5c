"""A past match on the real table."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, partial
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.screen import Screen

from uno_protocol.record import MatchRecord
from uno_protocol.table import Person
from uno_tui.controller.board import board_of, faces, score_sheet_of
from uno_tui.controller.display import Display, LogEntry
from uno_tui.controller.menu import help_dialog
from uno_tui.controller.profile import preferences_of
from uno_tui.dialogs.stack import Dialog, Dialogs, Item, choice
from uno_tui.replay.highlights import Highlight, highlights
from uno_tui.replay.playback import frames
from uno_tui.text.language import N_, _
from uno_tui.text.layout import wrap
from uno_tui.text.lines import NO_BREAK, Line, sentence
from uno_tui.text.log import log_line
from uno_tui.text.rules import preset_title
from uno_tui.text.share import describe_highlight
from uno_tui.ui.dialogs.past_games import copy_result
from uno_tui.ui.dialogs.presenter import converse
from uno_tui.ui.player_app import PlayerApp
from uno_tui.ui.table.cards import open_hand
from uno_tui.ui.table.layout import table_layout
from uno_tui.ui.table.play_view import PlayView
from uno_tui.ui.table.result_view import ScoresView
from uno_tui.ui.widgets.bars import KeyBar, TitleBar, binding_hints, key_hint
from uno_tui.ui.widgets.stages import place
from uno_tui.ui.widgets.text import Pane, Text

_STEP_S = 0.8
_STEPS_IN_THE_LOG = 60


class ReplayScreen(Screen[None], inherit_bindings=False):
    CSS_PATH = "table.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", N_("back"), key_display="←"),
        Binding("right", "step(1)", N_("on"), key_display="→"),
        Binding("space,enter", "run(True)", N_("run")),
        Binding("space,enter", "run(False)", N_("pause")),
        Binding("r", "choose_round", N_("round")),
        Binding("m", "choose_moment", N_("moments")),
        Binding("n", "next_moment", show=False),
        Binding("c", "copy_result", show=False),
        Binding("v", "next_seat", N_("view")),
        Binding("q,escape", "leave", N_("close")),
        Binding("pageup", "jump(-1, 0)", show=False),
        Binding("pagedown", "jump(1, 0)", show=False),
        Binding("home", "jump(0, 0)", show=False),
        Binding("end", "jump(0, -1)", show=False),
        Binding("up", "scroll_panes(-1)", show=False),
        Binding("down", "scroll_panes(1)", show=False),
        Binding("question_mark,h,f1", "help", show=False),
    ]

    def __init__(self, app: PlayerApp, record: MatchRecord) -> None:
        super().__init__()
        self._player, self._record = app, record
        self._people = [Person(n, each.name, each.kind) for n, each in enumerate(record.players)]
        self._seat: int | None = None
        """None shows all hands open."""
        self._round, self._step, self._frames = 1, 0, frames(record, 1, None)
        self._is_running = False
        self._title, self._keys, self._hands = TitleBar(), KeyBar("keys"), Text()
        self._play, self._scores = PlayView(app.clock), ScoresView(app.clock)
        self._hands_pane = Pane(self._hands, id="hands")

    def compose(self) -> ComposeResult:
        yield self._title
        yield Container(self._play, self._scores, self._hands_pane, id="stage")
        yield self._keys

    def on_mount(self) -> None:
        self._timer = self.set_interval(_STEP_S, partial(self.action_step, 1), pause=True)
        self._draw()

    def on_table_canvas_resized(self) -> None:
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "run":
            return parameters != (self._is_running,)
        return action != "choose_round" or len(self._record.rounds) > 1

    def action_step(self, way: int) -> None:
        if 0 <= self._step + way < len(self._frames):
            self._step += way
            self._draw()
        elif 1 <= self._round + way <= len(self._record.rounds):
            self.action_jump(way, 0 if way == 1 else -1)
        else:
            self.action_run(False)

    def action_jump(self, rounds: int, step: int) -> None:
        self._go_to(self._round + rounds, step)

    def _go_to(self, round: int, step: int) -> None:
        self._round = max(1, min(round, len(self._record.rounds)))
        self._frames = frames(self._record, self._round, self._seat)
        self._step = step % len(self._frames)
        self._draw()

    def action_run(self, running: bool) -> None:
        self._is_running = running
        (self._timer.resume if running else self._timer.pause)()
        self._draw()

    def action_next_seat(self) -> None:
        order = [None, *range(len(self._people))]
        self._seat = order[(order.index(self._seat) + 1) % len(order)]
        self.action_jump(0, self._step)

    def action_choose_round(self) -> None:
        items = [
            Item(
                str(number),
                _(
                    "Round {round}: {scores}",
                    round=number,
                    scores=" / ".join(map(str, each.scores)),
                ),
                partial(self._go_to, number, 0),
            )
            for number, each in enumerate(self._record.rounds, 1)
        ]
        self._ask(choice(_("Jump to"), items, highlighted=self._round - 1))

    @cached_property
    def _moments(self) -> list[Highlight]:
        return highlights(self._record)

    def _next_moment(self) -> int:
        """The index of the first moment after this position. After the last comes the first."""
        places = [(each.round, each.step) for each in self._moments]
        return bisect_right(places, (self._round, self._step)) % len(places)

    def action_next_moment(self) -> None:
        moment = self._moments[self._next_moment()]
        self._go_to(moment.round, moment.step)

    def action_choose_moment(self) -> None:
        several_rounds = len(self._record.rounds) > 1
        items = [
            Item(
                str(index),
                describe_highlight(each, self._record.names),
                partial(self._go_to, each.round, each.step),
                _("round {round}", round=each.round) if several_rounds else "",
            )
            for index, each in enumerate(self._moments)
        ]
        self._ask(choice(_("Jump to"), items, highlighted=self._next_moment()))

    def action_copy_result(self) -> None:
        copy_result(self.app, self._record)

    def _ask(self, dialog: Dialog) -> None:
        dialogs = Dialogs()
        dialogs.open(lambda: dialog)
        self._player.run_flow(converse(self._player, dialogs))

    def action_scroll_panes(self, rows: int) -> None:
        for pane in self.query(Pane):
            pane.scroll_relative(y=rows, animate=False)

    def action_help(self) -> None:
        self._ask(help_dialog(self._record.preset, self._record.rules))

    def action_leave(self) -> None:
        self.dismiss()

    def _draw(self) -> None:
        record, view = self._record, self._frames[self._step].view
        round = _("round {round}", round=f"{self._round}/{len(record.rounds)}")
        title = f"{round} · {self._step}/{len(self._frames) - 1} · {preset_title(record.preset)}"
        self._title.show(title, _("replay"), [key_hint("?", _("help"), self.action_help)])
        self._keys.show_hints(binding_hints(self))
        self._play.display, self._scores.display = not view.result, bool(view.result)
        self._hands_pane.display = not view.result and self._seat is None
        log, preferences = tuple(self._log()), preferences_of(self._player.profile.settings)
        if view.result:
            sheet = score_sheet_of(self._people, view, self._round)
            self._scores.show(Display(scores=sheet, log=log, preferences=preferences), _("Log"))
            return
        viewer = "" if self._seat is None else record.names[self._seat]
        display = Display(
            prompt=sentence("As {name} saw it", "dim", name=viewer) if viewer else [],
            board=board_of(self._people, view),
            log=log,
            preferences=preferences,
        )
        self._play.show(display, _("Log"))
        layout = table_layout(self._play.canvas.outer_size.region, len(self._people))
        area = layout.prompt.union(layout.hand)
        place(self._hands_pane, area)
        self._hands.show(partial(self._open_hands, area.height))

    def _log(self) -> Iterator[LogEntry]:
        for frame in self._frames[max(0, self._step - _STEPS_IN_THE_LOG) : self._step + 1]:
            lines = (log_line(event, self._record.names) for event in frame.events)
            yield from (LogEntry(0, "move", line) for line in lines if line)

    def _open_hands(self, height: int, width: int) -> list[Line]:
        frame, names = self._frames[self._step], self._record.names
        column = min(width // 2, max(map(cell_len, names)) + 3)
        rows = []
        for seat, (name, hand) in enumerate(zip(names, frame.hands, strict=True)):
            mark, role = ("▶", "accent") if seat == frame.view.turn else (" ", "text")
            head = set_cell_size(f"{mark} {name}", column).replace(" ", NO_BREAK)
            rows += wrap([(head, role), *open_hand(faces(hand))], width, column)
            if height >= 2 * len(names):
                rows.append([])
        return rows
