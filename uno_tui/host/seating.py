"""Who has a place at the table, and who owns it."""

from itertools import count

from uno_protocol.limits import MAX_SEATS, MAX_SPECTATORS
from uno_protocol.messages import Farewell, Join
from uno_protocol.problem import BadInput
from uno_protocol.table import Kind, Level
from uno_protocol.text import checked_name, plain_name
from uno_tui.host.ledger import Member
from uno_tui.host.table import Table

AFRESH_AFTER_S = 600.0
IDLE_OWNER_S = 300.0
_DROPPED_REMEMBERED = 50


def admit(table: Table, join: Join) -> Member | Farewell:
    """Find the place of a key that has proved itself, or give it one."""
    ledger = table.ledger
    if not admits(table, join.key):
        return "removed" if join.key in ledger.removed else "table_closed"
    if member := holder(table.members, join.key):
        return member
    try:
        name = checked_name(join.name)
    except BadInput:
        return "name_refused"
    if _deserted(table) and not join.watch:
        start_afresh(table)
    if join.bot and table.in_match:
        return "match_under_way"
    seated = ledger.stage == "lobby" and not join.watch
    if seated and len(ledger.seats) >= MAX_SEATS:
        return "table_full"
    if not seated and len(ledger.spectators) >= MAX_SPECTATORS:
        return "no_room_to_watch"

    if member := holder(ledger.dropped, join.key):
        ledger.dropped.remove(member)
    else:
        ledger.last_id += 1
        kind: Kind = "guest_bot" if join.bot else "person"
        member = Member(ledger.last_id, name, kind, join.key, arrived_at=ledger.logged)
    member.name, member.wants_seat = _free_name(table, name), not join.watch
    if seated:
        # The host's bots are there first, but people expect to be listed, and to play, before them.
        ledger.seats.insert(sum(each.kind != "bot" for each in ledger.seats), member)
    else:
        ledger.spectators.append(member)
    table.heard_at[member.id] = table.now
    table.announce("joined" if seated else "watching", member)
    return member


def admits(table: Table, key: bytes) -> bool:
    ledger = table.ledger
    known = holder(table.members + ledger.dropped, key) is not None
    return key not in ledger.removed and (known or not ledger.closed or _deserted(table))


def holder(members: list[Member], key: bytes) -> Member | None:
    return next((member for member in members if member.key == key), None)


def afresh_at(table: Table) -> float | None:
    """From when a newcomer may have a standing table that its players have left."""
    played_by_bots = table.in_match and not table.paused
    if table.terms.mode != "standing" or not table.empty or played_by_bots:
        return None
    return table.empty_since + AFRESH_AFTER_S


def _deserted(table: Table) -> bool:
    at = afresh_at(table)
    return at is not None and table.now >= at


def _free_name(table: Table, name: str) -> str:
    taken = {member.name.casefold() for member in table.members}
    names = (plain_name(name, f" {number}" if number > 1 else "") for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def add_bot(table: Table, level: Level) -> None:
    taken = {member.name.casefold() for member in table.members}
    name = next(f"Robot {number}" for number in count(1) if f"robot {number}" not in taken)
    table.ledger.last_id += 1
    table.ledger.seats.append(Member(table.ledger.last_id, name, "bot", level=level))
    table.touch()


def free_place(table: Table, member: Member) -> None:
    ledger = table.ledger
    (ledger.seats if member in ledger.seats else ledger.spectators).remove(member)
    for by_member in (table.heard_at, table.away_since, table.said_at, table.asked_at):
        by_member.pop(member.id, None)
    if not any(each.key for each in table.members):
        ledger.closed = False
    table.touch()


def drop(table: Table, member: Member) -> None:
    """Free the place of one who fell silent, and may yet come back."""
    free_place(table, member)
    table.ledger.dropped = [*table.ledger.dropped, member][-_DROPPED_REMEMBERED:]
    table.announce("left", member)


def start_afresh(table: Table) -> None:
    """The table as its flags made it, with whoever is watching."""
    ledger, terms = table.ledger, table.terms
    for member in list(ledger.seats):
        free_place(table, member)
    ledger.preset, ledger.rules, ledger.closed = terms.preset, terms.rules, False
    for _ in range(terms.bots):
        add_bot(table, terms.level)
    to_lobby(table)


def to_lobby(table: Table) -> None:
    ledger = table.ledger
    ledger.stage, table.state = "lobby", None
    # The game's events name seats, and seats are about to change hands.
    ledger.log = [entry for entry in ledger.log if not entry.round]
    for member in list(ledger.seats):
        member.stand_in = member.ready = False
        if member.gone:
            free_place(table, member)
    reseat(table)
    table.restart_clocks()


def reseat(table: Table) -> None:
    """In the lobby, give everyone the kind of place they want, as far as there is room."""
    seats, spectators = table.ledger.seats, table.ledger.spectators
    for member in list(seats):
        if not member.wants_seat and len(spectators) < MAX_SPECTATORS:
            seats.remove(member)
            spectators.append(member)
    for member in list(spectators):
        if member.wants_seat and table.is_here(member) and len(seats) < MAX_SEATS:
            spectators.remove(member)
            seats.append(member)
    table.empty_since = table.now
    table.touch()


def settle_owner(table: Table) -> None:
    """A table with a screen is its host's for good. A headless one goes to whoever is here."""
    ledger = table.ledger
    if table.terms.mode == "screen" and ledger.owner is not None:
        return
    people = [each for each in table.members if each.kind == "person" and table.is_here(each)]
    heirs = [each for each in people if each in ledger.seats] or ([] if table.in_match else people)
    # One who left the game open in a window must not keep the others from starting or going on.
    asked_at = table.asked_at.setdefault(ledger.owner or 0, table.now)
    heirs = [
        each for each in heirs if table.asked_at.get(each.id, 0) > asked_at + IDLE_OWNER_S
    ] or heirs
    if heirs and all(each.id != ledger.owner for each in heirs):
        if ledger.owner is not None:
            table.announce("owner", heirs[0])
        ledger.owner, table.asked_at[heirs[0].id] = heirs[0].id, table.now
        table.touch()
