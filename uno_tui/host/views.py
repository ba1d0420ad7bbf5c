"""Building what each member may see. The table's state reaches guests through this file alone."""

from bisect import bisect_right
from math import ceil
from operator import attrgetter

from msgspec.structs import replace

from uno_protocol.events import may_see
from uno_protocol.handshake import VERSION
from uno_protocol.messages import Update
from uno_protocol.table import Entry, Heat, Person, TableView
from uno_protocol.watching import set_view_aside
from uno_tui.engine import view_of
from uno_tui.host import tally
from uno_tui.host.match import promises
from uno_tui.host.saved_table import Member, settings_of
from uno_tui.host.seating import afresh_at, removed
from uno_tui.host.stages import stage_deadline, starts_with
from uno_tui.host.table import Table

ENTRIES_AN_UPDATE = 40
"""So many of the longest chat lines still fit in a packet."""


def people(table: Table, members: list[Member]) -> tuple[Person, ...]:
    return tuple(
        Person(
            id=member.id,
            name=member.name,
            kind=member.kind,
            level=member.level,
            away=table.is_away(member),
            stand_in=member.stand_in,
            ready=member.ready,
            wants_seat=member.wants_seat,
            version=VERSION if member.key else None,
            gone=member.gone,
        )
        for member in members
    )


def public_view(table: Table) -> TableView:
    """What everyone at the table may know. Nothing of the cards is in it yet."""
    saved, match = table.saved, table.saved.match
    if paused := table.paused:
        until = afresh_at(table)
    else:
        until = deadline.at - deadline.grace_s if (deadline := stage_deadline(table)) else None
    return TableView(
        you=0,
        owner=saved.owner,
        seats=people(table, saved.seats),
        spectators=people(table, saved.spectators),
        **settings_of(saved),
        stage=saved.stage,
        starts_with=starts_with(table),
        match=match.tag if match else None,
        round=match.round.number if match else 0,
        rounds_played=len(table.records),
        step=len(match.round.steps) if match else 0,
        decision=saved.decision,
        promises=promises(table) if saved.stage in ("promise", "reveal") else None,
        wait_ms=None if until is None else max(0, round((until - table.now) * 1000)),
        dare=match.dare if match and saved.stage == "over" else None,
        paused=paused,
        lineage=saved.lineage,
        version=VERSION,
        timing=table.timing,
        last_round=match is not None and match.last_round and saved.stage != "lobby",
        hosts=tuple(each.id for each in table.members if each.operator),
        removed=tuple(Person(each.id, each.name) for each in removed(table)),
        last_match=table.policies.rematch == "never",
        id=saved.id if table.has_hall else 0,
        number=saved.number if table.has_hall else 0,
        heat=_heat(table),
        hints=table.has_hints,
        hinted=match is not None and match.hinted and saved.stage != "lobby",
        tally=tally.tonight(table) if saved.stage in ("lobby", "scores", "over") else (),
        leaderboard=table.club.leaderboard() if table.club and saved.stage == "lobby" else (),
    )


def update_for(table: Table, public: TableView, member: Member, seq: int, told: int) -> Update:
    """The member's whole view, and the next part of the log after entry number `told`."""
    saved, seat = table.saved, table.seat_of(member)
    oldest = max(member.arrived_at, saved.forgotten)
    after = min(max(told, oldest), saved.logged)
    entries = _since(saved.log, after)
    upto = (
        entries[ENTRIES_AN_UPDATE - 1].number if len(entries) > ENTRIES_AN_UPDATE else saved.logged
    )
    view = view_of(table.state, seat) if table.state else None
    # Whoever gets this over a broker has not been cut off.
    cut_off = table.cut_off and table.peers[member.id].in_process
    update = Update(
        seq=seq,
        table=replace(public, you=member.id, view=view, cut_off=cut_off),
        log=tuple(each for each in entries[:ENTRIES_AN_UPDATE] if may_see(seat, each.what)),
        after=after,
        upto=upto,
        oldest=oldest,
        answered=member.answered,
        refusal=member.refusal,
    )
    if seat is None and view and view.backs:
        return set_view_aside(update, promises(table).host)
    return update


def _heat(table: Table) -> Heat | None:
    if (match := table.saved.tournament) is None:
        return None
    minutes_left = max(0, ceil((match.limit_s - match.played_s) / 60))
    return Heat(match.id, match.heat, match.matches, minutes_left)


def _since(log: list[Entry], number: int) -> list[Entry]:
    return log[bisect_right(log, number, key=attrgetter("number")) :]
