"""Past games, and the statistics."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from uno_protocol.problem import Problem
from uno_tui.flows.past_game import PastGame, PickedGame
from uno_tui.replay.totals import Statistics
from uno_tui.text.help import copy_hint
from uno_tui.text.language import N_, _
from uno_tui.text.layout import wrap_all
from uno_tui.text.lines import Line
from uno_tui.text.problems import explain
from uno_tui.text.share import result_lines
from uno_tui.text.statistics import statistics_lines
from uno_tui.ui.dialogs.base import Dialog
from uno_tui.ui.terminal import terminal_name
from uno_tui.ui.widgets.menu import Menu, Row
from uno_tui.ui.widgets.text import Text


class PastGamesDialog(Dialog[PickedGame]):
    """The list of past matches. It closes with the one that is picked."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "review", N_("review")),
        Binding("c", "copy_result", N_("copy the result")),
    ]

    def __init__(self, past: list[PastGame], highlighted: int) -> None:
        self._menu, self._past, self._highlighted = Menu(), past, highlighted
        text = "" if past else _("No match has been played here yet.")
        super().__init__(_("Past games"), text, self._menu)

    def on_mount(self) -> None:
        self._menu.show(len(self._past), partial(_row, self._past), height=2)
        self._menu.highlighted = self._highlighted

    def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        self.dismiss(PickedGame(event.option_index))

    def action_review(self) -> None:
        self.dismiss(PickedGame(self._menu.highlighted or 0, for_review=True))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("review", "copy_result"):
            return bool(self._past)
        return super().check_action(action, parameters)

    def action_copy_result(self) -> None:
        """Copy a match's result, and show it: not every terminal lets a program copy."""
        try:
            result = result_lines(self._past[self._menu.highlighted or 0].record())
        except Problem as problem:
            lines = [[(explain(problem), "text")]]
        else:
            self.app.copy_to_clipboard("\n".join(result))
            lines = [
                *([(line, "text")] for line in result),
                [],
                [(copy_hint(terminal_name()), "good")],
            ]
        self.app.push_screen(_LinesDialog("UNO", lambda width: lines))


def _row(past: list[PastGame], index: int) -> Row:
    what, outcome, names = past[index].describe()
    return Row(what, names, outcome)


class _LinesDialog(Dialog[None]):
    """Lines to read, which are worded for the width that there is."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,q", "leave", N_("close"))]

    def __init__(self, title: str, lines: Callable[[int], list[Line]]) -> None:
        text = Text()
        text.show(lambda width: wrap_all(lines(width), width))
        super().__init__(title, body=VerticalScroll(text))


class StatisticsDialog(_LinesDialog):
    def __init__(self, stats: Statistics, name: str | None) -> None:
        super().__init__(_("Statistics"), partial(statistics_lines, stats, name))
