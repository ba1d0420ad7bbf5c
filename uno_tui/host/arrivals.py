"""Giving a guest who joins a seat, a spectator's place, or the reason why there is neither."""

from uno_protocol.limits import MAX_SEATS
from uno_protocol.messages import Farewell, Join
from uno_protocol.problem import BadInput
from uno_protocol.table import Kind
from uno_protocol.text import checked_name
from uno_tui.host.presence import lift_removal
from uno_tui.host.saved_table import Member
from uno_tui.host.seating import (
    admits,
    free_name,
    holder,
    is_deserted,
    is_removed,
    known_as,
    waiting,
)
from uno_tui.host.stages import start_afresh
from uno_tui.host.table import Table


def admit(table: Table, join: Join, is_operator: bool) -> Member | Farewell:
    """Find the place of a key that has proved itself, or give it one."""
    saved = table.saved
    if not (is_operator or admits(table, join.key)):
        return "removed" if is_removed(table, join.key) else "table_closed"
    if is_operator:
        lift_removal(table, join.key)
    if (known := known_as(table, join.key)) and known.key != join.key:
        known.key = join.key  # The place follows its member to the device in use.
        table.touch()
    if member := holder(table.members, join.key):
        return member
    try:
        name = checked_name(join.name)
    except BadInput:
        return "name_refused"
    if is_deserted(table) and not join.watch:
        start_afresh(table)
    if join.bot and table.in_match:
        return "match_under_way"
    is_full = len(saved.seats) + len(waiting(table)) >= MAX_SEATS
    if join.bot and is_full and saved.stage == "lobby":
        return "table_full"
    seated = saved.stage == "lobby" and not (join.watch or is_full)
    if not seated and len(saved.spectators) >= table.max_spectators:
        return "no_room_to_watch"

    kind: Kind = "guest_bot" if join.bot else "person"
    if table.club and not (name := table.club.enrol(join.key, name, kind) or ""):
        return "club_full"
    if member := holder(saved.dropped, join.key):
        saved.dropped.remove(member)
    else:
        saved.last_id += 1
        member = Member(saved.last_id, name, kind, join.key, arrived_at=saved.logged)
    member.name, member.wants_seat = free_name(table, member, name), not join.watch
    if seated:
        # The host's bots are there first, but people expect to be listed, and to play, before them.
        people = (seat for seat, each in enumerate(saved.seats, 1) if each.kind != "bot")
        saved.seats.insert(max(people, default=0), member)
    else:
        saved.spectators.append(member)
    table.heard_at[member.id] = table.now
    table.announce("joined" if seated else "watching", member)
    return member
