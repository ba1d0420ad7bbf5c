"""The table of one of a tournament's matches. It has no lobby and no owner, and plays once."""

from collections.abc import Container

from msgspec.structs import replace

from uno_tui.club.hall.state import Hall
from uno_tui.club.tournament.state import Fixture, Tournament
from uno_tui.engine import view_of
from uno_tui.host import seating, stages
from uno_tui.host.saved_table import Member, TournamentMatch
from uno_tui.host.table import Table
from uno_tui.takeover.host import MovableHost

READING_S = 15.0
"""How long people have to look at a result, before they are taken to the hall."""


def open_for(hall: Hall, tournament: Tournament, fixture: Fixture, here: Container[int]) -> Table:
    """Seat a fixture's entrants, and fetch them from wherever they are."""
    tables, terms = hall.tables, tournament.terms
    options = replace(
        tables.usual_options(), preset=terms.preset, rules=terms.rules, bots=0, starts_with=None
    )
    table = tables.new_table(options, None, hall.now)
    saved, heat = table.saved, tournament.heats[-1]
    saved.tournament = TournamentMatch(
        tournament.id, len(tournament.heats), heat.index(fixture), terms.matches, terms.limit_s
    )
    for entrant in map(tournament.entrant, fixture.entrants):
        saved.last_id += 1
        seat = Member(saved.last_id, entrant.name, "bot", level=entrant.level)
        if entrant.level is None:
            member = hall.club.members.with_id(entrant.id)
            seat.kind, seat.key = member.kind, member.keys[0]
            seat.stand_in = entrant.dropped_out and entrant.id not in here
            for other in tables.holding(seat.key):
                tables.release(other, seat.key, "called_away")
        seat.name = seating.free_name(table, seat, entrant.name)
        saved.seats.append(seat)
    stages.begin_match(table)
    tables.add(table)
    return table


def fixture_at(table: Table, tournament: Tournament | None) -> Fixture | None:
    """The match of the present heat that a table is for, if it is for one."""
    tag = table.saved.tournament
    if tag and tournament and (tag.id, tag.heat) == (tournament.id, len(tournament.heats)):
        return tournament.heats[-1][tag.fixture]
    return None


def take_result(table: Table, tournament: Tournament, fixture: Fixture) -> None:
    assert table.state is not None
    fixture.places = list(view_of(table.state, None).places())
    for id, seat in zip(fixture.entrants, table.saved.seats, strict=True):
        tournament.entrant(id).dropped_out = seat.stand_in


def has_shown_result(host: MovableHost, now: float) -> bool:
    """A guest's bot needs only the record of the match."""
    table = host.table
    is_read = any(each.kind == "person" and table.is_here(each) for each in table.members)
    is_sent = host.everyone_has_the_result()
    return now >= table.waiting_since + READING_S or (is_sent and not is_read)


def let_play_on(table: Table, plays_on: bool, now: float) -> None:
    was_paused, table.plays_on, table.now = table.paused, plays_on, now
    if table.paused != was_paused:
        table.restart_clocks()
