"""Who has a place at the table, and who owns it."""

from itertools import chain, count

from uno_protocol.limits import MAX_SEATS
from uno_protocol.table import Level
from uno_protocol.text import name_key
from uno_tui.host.saved_table import Member
from uno_tui.host.table import Table

AFRESH_AFTER_S = 600.0
IDLE_OWNER_S = 300.0
_DROPPED_REMEMBERED = 50

BOT_NAMES = ("Pixel", "Turbo", "Nova", "Radar", "Echo", "Laser", "Neon", "Sonar", "Kilo", "Orion")
"""In the order given out. They read alike in every language, and not as people's."""


def admits(table: Table, key: bytes) -> bool:
    """Whether a key may come in: it has a place already, or the table is open to newcomers."""
    saved = table.saved
    known = holder(table.members + saved.dropped, key) is not None
    return key not in saved.removed and (known or not saved.closed or is_deserted(table))


def holder(members: list[Member], key: bytes) -> Member | None:
    return next((member for member in members if member.key == key), None)


def afresh_at(table: Table) -> float | None:
    """From when a newcomer may have an unattended table that its players have left."""
    played_by_bots = table.in_match and not table.paused
    if table.policies.rematch != "by_itself" or not table.empty or played_by_bots:
        return None
    return table.empty_since + AFRESH_AFTER_S


def is_deserted(table: Table) -> bool:
    at = afresh_at(table)
    return at is not None and table.now >= at


def add_bot(table: Table, level: Level) -> None:
    taken = {name_key(member.name) for member in table.members}
    names = chain(BOT_NAMES, (f"Robot {number}" for number in count(1)))
    name = next(name for name in names if name_key(name) not in taken)
    table.saved.last_id += 1
    table.saved.seats.append(Member(table.saved.last_id, name, "bot", level=level))
    table.touch()


def free_place(table: Table, member: Member) -> None:
    saved = table.saved
    (saved.seats if member in saved.seats else saved.spectators).remove(member)
    for by_member in (
        table.heard_at,
        table.away_since,
        table.said_at,
        table.asked_at,
        table.peers,
        table.held_moves,
        table.gestures,
    ):
        by_member.pop(member.id, None)
    if not any(each.key for each in table.members):
        saved.closed = False
    table.touch()


def let_go(table: Table, member: Member) -> None:
    """Free a member's place, and remember them: they may come back, even to a closed table."""
    free_place(table, member)
    member.gone = member.stand_in = member.ready = False
    table.saved.dropped = [*table.saved.dropped, member][-_DROPPED_REMEMBERED:]


def drop(table: Table, member: Member) -> None:
    """Free the place of one who fell silent."""
    let_go(table, member)
    table.announce("left", member)


def reseat(table: Table) -> None:
    """In the lobby, give everyone the kind of place they want, as far as there is room."""
    seats, spectators = table.saved.seats, table.saved.spectators
    for member in list(seats):
        if not member.wants_seat and len(spectators) < table.max_spectators:
            seats.remove(member)
            spectators.append(member)
    for member in list(spectators):
        if member.wants_seat and table.is_here(member) and len(seats) < MAX_SEATS:
            spectators.remove(member)
            seats.append(member)
    table.empty_since = table.now
    table.touch()


def possible_owners(table: Table) -> list[Member]:
    """The people who are here. During a match, a spectator must also be of the host's account."""
    people = [each for each in table.members if each.kind == "person" and table.is_here(each)]
    return [
        each for each in people if each in table.saved.seats or each.operator or not table.in_match
    ]


def make_owner(table: Table, member: Member) -> None:
    if member.id != table.saved.owner:
        if table.saved.owner is not None:
            table.announce("owner", member)
        table.saved.owner, table.asked_at[member.id] = member.id, table.now
        table.touch()


def settle_owner(table: Table) -> None:
    """Find a new owner if one is needed: someone of the host's account, or else a player."""
    saved, candidates = table.saved, possible_owners(table)
    owner = table.member(saved.owner)
    if owner in candidates and not _is_in_the_way(table, candidates):
        return
    if table.policies.host_at_screen and saved.owner is not None:
        # Its host will be back, and nobody else gets the table unasked.
        candidates = [each for each in candidates if each.operator]
    if others := [each for each in candidates if each is not owner]:
        make_owner(table, max(others, key=lambda each: _claim(table, each)))


def _is_in_the_way(table: Table, candidates: list[Member]) -> bool:
    """Whether a headless table's owner only watches, or has left the game open in a window."""
    owner = table.member(table.saved.owner)
    if owner is None or owner.operator or table.policies.host_at_screen:
        return False
    seats = table.saved.seats
    rivals = [each for each in candidates if each in seats or owner not in seats]
    if owner not in seats and any(each in seats for each in rivals):
        return True
    return any(_is_more_active(table, each) for each in rivals)


def _is_more_active(table: Table, member: Member) -> bool:
    owner_asked_at = table.asked_at.setdefault(table.saved.owner or 0, table.now)
    return table.asked_at.get(member.id, 0) > owner_asked_at + IDLE_OWNER_S


def _claim(table: Table, member: Member) -> tuple[bool, ...]:
    return member.operator, member in table.saved.seats, _is_more_active(table, member)
