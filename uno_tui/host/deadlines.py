"""All that the host does by itself, as a list of deadlines: nobody is waited for without end."""

from collections.abc import Iterator
from functools import partial

from uno_protocol.limits import SILENCE_S, UNO_WINDOW_S
from uno_protocol.moves import Timeout
from uno_tui.engine import judge
from uno_tui.host import presence, requests, seating, stages
from uno_tui.host.table import Deadline, Table

STAND_IN_AFTER_S = 60.0
DROP_AFTER_S = 20.0


def deadlines(table: Table) -> Iterator[Deadline]:
    """Every deadline that stands now. They follow from the state, so none is ever cancelled."""
    yield from _absences(table)
    for member in table.saved.seats:
        if held := table.held_moves.get(member.id):
            yield Deadline(held.at, partial(requests.release_move, member=member))
    if table.paused:
        if seating.waiting(table) and (afresh := seating.afresh_at(table)) is not None:
            yield Deadline(afresh, stages.start_afresh)
        return
    if table.state and judge(table.state, Timeout()) is None:
        closes_at = table.waiting_since + UNO_WINDOW_S + table.slowest_round_trip_s
        yield Deadline(closes_at, partial(stages.play, step=Timeout()))
    if deadline := stages.stage_deadline(table):
        yield deadline


def _absences(table: Table) -> Iterator[Deadline]:
    saved = table.saved
    for member in table.members:
        if (heard_at := table.heard_at.get(member.id)) is not None:
            yield Deadline(heard_at + SILENCE_S, partial(presence.go_away, member=member))
        elif member.kind == "bot" or table.cut_off:
            continue
        elif saved.stage == "lobby" or member not in saved.seats:
            if not (
                table.policies.host_at_screen and (member.operator or member.id == saved.owner)
            ):
                at = table.away_since[member.id] + DROP_AFTER_S
                yield Deadline(at, partial(seating.drop, member=member))
        elif table.in_match and not table.paused and not member.stand_in:
            at = table.away_since[member.id] + STAND_IN_AFTER_S
            yield Deadline(at, partial(presence.hand_to_bot, member=member))
