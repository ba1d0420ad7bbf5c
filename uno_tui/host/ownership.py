"""Who owns the table: when it passes on, to whom, and when it comes back."""

from uno_protocol.limits import MAX_SEATS
from uno_tui.host.saved_table import Member
from uno_tui.host.table import Table

IDLE_OWNER_S = 300.0


def make_owner(table: Table, member: Member) -> None:
    if member.id != table.saved.owner:
        if table.saved.owner is not None:
            table.announce("owner", member)
        table.saved.owner, table.asked_at[member.id] = member.id, table.now
        table.touch()


def appoint(table: Table, member: Member) -> None:
    """Pass the table on by its owner's choice, which holds for a spectator too."""
    table.saved.appointed = member.id
    make_owner(table, member)


def settle_owner(table: Table) -> None:
    """Give the table back to an owner who has returned, or else find one if one is needed."""
    if table.saved.tournament:
        return
    saved, candidates = table.saved, [each for each in table.members if _can_own(table, each)]
    _give_back(table, candidates)
    owner = table.member(saved.owner)
    if owner and owner in candidates and not _is_in_the_way(table, owner, candidates):
        return
    if owner and owner not in candidates and owner.id not in saved.absent_owners:
        saved.absent_owners = [*saved.absent_owners, owner.id][-MAX_SEATS:]
    has_left_for_the_hall = table.has_hall and (owner is None or owner.gone)
    if table.policies.host_at_screen and saved.owner is not None and not has_left_for_the_hall:
        # Its host will be back, and nobody else gets the table unasked.
        candidates = [each for each in candidates if each.operator]
    if others := [each for each in candidates if each is not owner]:
        make_owner(table, max(others, key=lambda each: _claim(table, each)))


def _can_own(table: Table, member: Member) -> bool:
    """Anyone who is here, but a match is not given unasked to someone who only walked in on it."""
    if member.kind != "person" or not table.is_here(member):
        return False
    return not table.in_match or member in table.saved.seats or _is_trusted(table, member)


def _is_trusted(table: Table, member: Member) -> bool:
    return member.operator or member.id == table.saved.appointed


def _give_back(table: Table, candidates: list[Member]) -> None:
    """Of those who are back, the one who had the table first. The later ones only stood in."""
    absent = table.saved.absent_owners
    for place, id in enumerate(absent):
        if (member := table.member(id)) and member in candidates:
            del absent[place:]
            make_owner(table, member)
            return


def _is_in_the_way(table: Table, owner: Member, candidates: list[Member]) -> bool:
    """Whether a headless table's owner only watches, or has left the game open in a window."""
    if owner.operator or table.policies.host_at_screen:
        return False
    seats = table.saved.seats
    rivals = [each for each in candidates if each in seats or owner not in seats]
    only_watches = not (owner in seats or owner.wants_seat or _is_trusted(table, owner))
    if only_watches and any(each in seats for each in rivals):
        return True
    overdue_at = _overdue_at(table)
    return any(table.asked_at.get(each.id, 0) > overdue_at for each in rivals)


def _overdue_at(table: Table) -> float:
    """When the owner counts as idle. One with no seat has nothing to do until the table waits."""
    saved = table.saved
    idle_since = table.asked_at.setdefault(saved.owner or 0, table.now)
    if table.member(saved.owner) in saved.spectators:
        idle_since = max(idle_since, table.waiting_since)
    return idle_since + IDLE_OWNER_S


def _claim(table: Table, member: Member) -> tuple[bool, ...]:
    is_more_active = _overdue_at(table) < table.asked_at.get(member.id, 0)
    return member.operator, member in table.saved.seats, is_more_active
