"""The bar of keys at the foot of a screen, and the title bar at its head.

Textual's Footer mounts a widget for each key whenever one changes, which here is at every move
of the cursor, and it cannot go on to a second row.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.geometry import Offset
from textual.screen import Screen

from uno_tui.controller.display import Action
from uno_tui.controller.keys import key_name
from uno_tui.text.language import _
from uno_tui.text.layout import leading_parts, width_of
from uno_tui.text.lines import Line, text_of
from uno_tui.ui.player_app import PlayerApp
from uno_tui.ui.widgets.steady import RecentLayouts
from uno_tui.ui.widgets.text import Text

WIDE_ENOUGH_FOR_WORDS = 60


class Hint(NamedTuple):
    """A stretch of a bar, and what a click on it does."""

    line: Line
    act: Callable[[], object] = lambda: None


def key_hint(key: str, label: str, act: Callable[[], object], urgent: bool = False) -> Hint:
    key_role, label_role = ("chosen", "chosen") if urgent else ("bar.key", "bar")
    return Hint([(f" {key}", key_role), (f" {label} ", label_role)], act)


def button_hint(action: Action, act: Callable[[], object]) -> Hint:
    """An action as a button, of one width with the cursor or without, and on or off."""
    key_role, label_role = ("bar.key", "bar") if action.enabled else ("bar.off", "bar.off")
    if action.urgent or action.focused:
        key_role = label_role = "chosen" if action.focused else "bar.alert"
    left, right = "▶◀" if action.focused else "  "
    key = f"{action.key} " if action.key else ""
    return Hint([(left + key, key_role), (action.label + right, label_role)], act)


def binding_hints(screen: Screen[Any]) -> list[Hint]:
    """A hint for each of the screen's own BINDINGS that is to be shown and can be used now."""
    shown: dict[str, Binding] = {}
    for node, binding, _enabled, _tooltip in screen.active_bindings.values():
        if binding.show and node is screen:
            shown.setdefault(binding.action, binding)
    return [
        key_hint(
            each.key_display or key_name(each.key),
            _(each.description),
            partial(screen.app.simulate_key, each.key),
        )
        for each in shown.values()
    ]


def hint_rows(hints: Sequence[Hint], width: int) -> list[list[Hint]]:
    rows: list[list[Hint]] = [[]]
    for hint in hints:
        if rows[-1] and sum(width_of(each.line) for each in (*rows[-1], hint)) > width:
            rows.append([])
        rows[-1].append(hint)
    return rows


class KeyBar(Text):
    """Hints that can be clicked, on as many rows as they need."""

    BLANK_ROLE = "bar"

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self._hints: Sequence[Hint] = ()
        self._recent = RecentLayouts[Sequence[Hint]](())

    def show_hints(self, hints: Sequence[Hint]) -> None:
        old, self._hints = self._hints, hints
        if [each.line for each in hints] != [each.line for each in old]:
            self._recent.add(hints, cast(PlayerApp, self.app).clock())
            self.show(self._lines)

    def fit_to_hints(self, hints: Sequence[Hint]) -> None:
        """Show the hints on one row, and be no wider than they are."""
        self.styles.width = sum(width_of(hint.line) for hint in hints)
        self.show_hints(hints)

    def _lines(self, width: int) -> list[Line]:
        rows = hint_rows(self._hints, width)
        return [[part for hint in row for part in hint.line] for row in rows]

    def _hint_at(self, hints: Sequence[Hint], point: Offset) -> Hint:
        x = point.x
        for row in hint_rows(hints, self.size.width)[point.y : point.y + 1]:
            for hint in row:
                if 0 <= x < width_of(hint.line):
                    return hint
                x -= width_of(hint.line)
        return Hint([])

    def on_click(self, event: events.Click) -> None:
        def words_under_mouse(hints: Sequence[Hint]) -> str:
            return text_of(self._hint_at(hints, event.offset).line).strip("▶◀ ")

        now = cast(PlayerApp, self.app).clock()
        if event.button == 1 and self._recent.agree_on(words_under_mouse, now):
            self._hint_at(self._hints, event.offset).act()


def _title_rows(title: str, width: int) -> list[Line]:
    logo = (" UNO ", "card.R")
    return [[logo, (f" {leading_parts(title, width - width_of([logo]) - 2)}", "bar")]]


class TitleBar(HorizontalGroup):
    def __init__(self) -> None:
        super().__init__()
        self._title, self._keys = KeyBar("title"), KeyBar()
        self._shown: object = None

    def compose(self) -> ComposeResult:
        yield self._title
        yield self._keys

    def show(self, title: str, status: str, hints: Sequence[Hint]) -> None:
        shown = title, status, [each.line for each in hints], self.app.size
        if shown == self._shown:
            return
        self._shown = shown
        self._title.show(partial(_title_rows, title))
        if self.app.size.width >= WIDE_ENOUGH_FOR_WORDS:
            self._keys.fit_to_hints([Hint([(f" {status} ", "bar")]), *hints])
        else:
            self._keys.fit_to_hints([*map(_shortened, hints)])


def _shortened(hint: Hint) -> Hint:
    """Its key alone, if it has one and the cursor is not on it."""
    key, role = hint.line[0]
    return Hint([(key, role)], hint.act) if key.strip() and key[0] == " " else hint
