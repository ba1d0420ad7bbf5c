"""The roster: a host makes it from its table, and a guest checks it before keeping it."""

from zlib import crc32

from msgspec.structs import replace

from uno_protocol.address import read_broker
from uno_protocol.invite import Invite, read_invite
from uno_protocol.messages import RosterUpdate
from uno_protocol.problem import BadInput
from uno_protocol.takeover import Roster, RosterSeat, Standby
from uno_protocol.text import plain_name
from uno_protocol.wire import Unreadable, pack
from uno_tui.host.saved_table import Member, settings_of
from uno_tui.host.table import Table


def roster_of(table: Table) -> Roster | None:
    """The table's roster, if anyone could follow it anywhere."""
    saved = table.saved
    if saved.tournament:
        return None  # Its result counts only here.
    if table.invite is None or not any(each.standby for each in table.members):
        return None
    match = None if saved.stage == "lobby" else table.match
    return Roster(
        tables=(*saved.earlier_tables, str(table.invite)),
        lasting=table.brokers_last,
        seats=tuple(_roster_seat(table, member) for member in saved.seats),
        **settings_of(saved),
        timing=table.timing,
        match=match.tag if match else None,
        players=match.players if match else (),
        last_round=bool(match and match.last_round),
        stay_behind=tuple(
            each.name for each in table.members if each.key and not (each.standby or each.gone)
        ),
        rounds=len(table.records) if match else 0,
        hinted=bool(match and match.hinted),
        is_over=saved.stage == "over",
    )


def roster_update(table: Table) -> RosterUpdate | None:
    """The roster, under a number by which a guest can tell whether it has this one."""
    return RosterUpdate(crc32(pack(roster)) or 1, roster) if (roster := roster_of(table)) else None


def checked_standby(table: Table, key: bytes, standby: Standby | None) -> Standby | None:
    """A guest's standby, less a code or an address that makes a bad invite or hides another's."""
    if standby is None or not standby.code:
        return None if standby is None else Standby()
    if any(
        each.standby and each.standby.code == standby.code
        for each in table.members
        if each.key != key
    ):
        return Standby()
    try:
        address = read_broker(f"mqtt://{standby.address or 'localhost'}")._replace(user=None)
        read_invite(str(Invite(read_broker(str(address)), standby.code)))
    except BadInput:
        return Standby()
    return Standby(standby.code, str(address) if standby.address else "")


def _roster_seat(table: Table, member: Member) -> RosterSeat:
    removed = member.key in table.saved.removed
    return RosterSeat(
        member.id,
        member.name,
        member.kind,
        member.key,
        member.level,
        member.standby,
        removed,
        member.score,
        member.operator,
    )


def invite_of(table: Table, member: Member) -> Invite | None:
    """Where a member's table would be, if they could host one that the others can reach."""
    roster = roster_of(table)
    heirs = [heir for heir in roster.heirs if heir.id == member.id] if roster else []
    return roster.invite_of(heirs[0]) if roster and heirs else None


def validated_roster(roster: Roster) -> Roster:
    """The roster with its names cleaned. Raises Unreadable if no table could be built from it."""
    try:
        invites = roster.invites
    except BadInput:
        raise Unreadable from None
    seats = len(roster.seats)
    match_fits = roster.match is None or (
        len(roster.players) == seats and not roster.rules.clash(seats)
    )
    if not (invites and match_fits and len({seat.id for seat in roster.seats}) == seats):
        raise Unreadable
    return replace(
        roster,
        seats=tuple(replace(seat, name=plain_name(seat.name) or "?") for seat in roster.seats),
        players=tuple(replace(each, name=plain_name(each.name) or "?") for each in roster.players),
        stay_behind=tuple(map(plain_name, roster.stay_behind)),
    )
