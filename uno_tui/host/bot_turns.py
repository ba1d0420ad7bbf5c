"""When the host's bots get to think. The thinking happens elsewhere, and may take a while."""

import logging
from typing import NamedTuple

from uno_protocol.events import Event, seen_by
from uno_protocol.moves import Move
from uno_protocol.table import Level
from uno_protocol.view import View
from uno_tui.bots.cautious import least_harmful
from uno_tui.bots.pacing import has_a_move, pause_s
from uno_tui.engine import judge, view_of
from uno_tui.host import stages
from uno_tui.host.saved_table import Member
from uno_tui.host.table import Table
from uno_tui.host.views import people

_log = logging.getLogger(__name__)

Moment = tuple[int, int]
"""The decision and the step: together they name a position."""


class BotTurn(NamedTuple):
    """All that a bot is given to choose a move."""

    moment: Moment
    seat: int
    level: Level
    view: View
    events: list[Event]


class BotTurns:
    """The schedule of the seats that the host's bots play."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._declined: dict[int, Moment] = {}

    def due_at(self) -> float | None:
        return self._due_at(view) if (view := self._next_view()) else None

    def _due_at(self, view: View) -> float:
        table = self._table
        seats = people(table, table.saved.seats)
        # In an UNO race, a bot is as far from the table as the furthest player.
        lag_s = 0.0 if view.exposed is None else table.slowest_round_trip_s
        return table.stepped_at + pause_s(view, seats, table.timing.pace_s) + lag_s

    def due(self) -> BotTurn | None:
        table, view = self._table, self._next_view()
        if view is None or self._due_at(view) > table.now:
            return None
        assert view.seat is not None
        level = table.saved.seats[view.seat].level or table.options.level
        return BotTurn(self._moment(), view.seat, level, view, seen_by(view.seat, table.events))

    def answer(self, turn: BotTurn, move: Move | None) -> None:
        """Play a bot's move, unless the position moved on or the player came back meanwhile."""
        table = self._table
        if table.saved.stage != "play" or table.paused or turn.moment != self._moment():
            return
        assert table.state is not None
        if not _played_by_bot(table.saved.seats[turn.seat]):
            return
        is_legal = (
            not turn.view.my_turn if move is None else judge(table.state, (turn.seat, move)) is None
        )
        if not is_legal:
            _log.error("The %s bot made no legal move, and gets a safe one", turn.level)
            move = least_harmful(turn.view) if turn.view.my_turn else None
        if move is None:
            self._declined[turn.seat] = turn.moment
        else:
            stages.play(table, (turn.seat, move), is_automatic=True)

    def _moment(self) -> Moment:
        return self._table.saved.decision, len(self._table.match.round.steps)

    def _next_view(self) -> View | None:
        """The view of the next bot to ask. Those out of turn come first, or they miss out."""
        table, state = self._table, self._table.state
        if state is None or table.saved.stage != "play" or table.paused:
            return None
        seats = table.saved.seats
        for distance in range(1, len(seats) + 1):
            seat = (state.turn + distance * state.direction) % len(seats)
            if _played_by_bot(seats[seat]) and self._declined.get(seat) != self._moment():
                view = view_of(state, seat)
                if has_a_move(view):
                    return view
        return None


def _played_by_bot(member: Member) -> bool:
    return member.kind == "bot" or member.stand_in
