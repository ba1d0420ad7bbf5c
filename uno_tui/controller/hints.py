"""Hints in a round: asking the host for the first of a match, and working each one out."""

from uno_protocol.events import Event, Opened
from uno_protocol.requests import TakeHint
from uno_protocol.table import Entry, Notice, Said, TableView
from uno_tui.coach.hint import Adviser, Hint
from uno_tui.controller.context import Context


class Hints:
    """One player's hints in one round.

    None is shown before the host has saved that the match is no longer rated. A door's guests
    share the host's process, so a position is searched once, however often it is asked about.
    """

    def __init__(self, context: Context) -> None:
        self._context, self._adviser = context, Adviser()
        self._events: list[Event] = []
        self._observed_at: int | None = None
        self._wanted_in: int | None = None
        """The decision for which the player waits for a hint."""
        self._latest: tuple[int, Hint] | None = None

    def hear(self, entry: Entry, table: TableView) -> None:
        if entry.round == table.round and not isinstance(entry.what, Said | Notice):
            if isinstance(entry.what, Opened):
                self._events, self._observed_at, self._latest = [], None, None
            self._events.append(entry.what)

    def ask(self, table: TableView) -> None:
        context = self._context
        if not table.hints:
            context.refuse("no_hints")
        elif not (table.view and table.view.my_turn):
            context.refuse("not_your_turn")
        else:
            self._wanted_in = table.decision
            if not table.hinted and TakeHint() not in context.situation.pending:
                context.ask(TakeHint())

    def due(self, table: TableView) -> Hint | None:
        """Call after each update. Returns a hint that was asked for, once it may be shown."""
        view = table.view
        if not (table.hints and view and view.my_turn):
            self._wanted_in = None
            return None
        if self._observed_at != table.step:
            self._observed_at = table.step
            self._adviser.observe(view, self._events)
        if self._wanted_in != table.decision or not table.hinted:
            return None
        if self._latest is None or self._latest[0] != table.step:
            self._latest = table.step, self._adviser.hint(view, self._events)
        self._wanted_in = None
        return self._latest[1]

    def given(self, table: TableView) -> Hint | None:
        """The hint that the player has had for this position, if any."""
        return self._latest[1] if self._latest and self._latest[0] == table.step else None
