"""Where in a club a guest who joins is to go: to a table, to the hall, or away."""

from uno_protocol.hall import HALL
from uno_protocol.limits import MAX_PRESENT
from uno_protocol.messages import Bye, Farewell, Join
from uno_protocol.problem import BadInput
from uno_protocol.text import checked_name
from uno_tui.club.hall.occupancy import has_room
from uno_tui.club.hall.state import Hall
from uno_tui.club.members import ClubMember
from uno_tui.club.tournament.progress import takes
from uno_tui.club.tournament.requests import entrant_of
from uno_tui.host import seating
from uno_tui.takeover.host import MovableHost


def check_device(hall: Hall, join: Join, transcript: bytes, is_host: bool) -> Farewell | None:
    """Add a key that brings a personal token, and say why it may not take its member's place."""
    club = hall.club
    if (
        join.personal
        and club.devices
        and (why := club.devices.add_proved(join.key, join.personal, transcript))
    ):
        return why
    member = club.members.with_key(join.key)
    if member is None or is_host or not is_on_another_device(hall, join.key):
        return None
    # A laptop that wakes up must not take the place from the phone that has it now.
    is_unasked = (join.heard or join.table is not None) and not join.moves
    is_hosts_screen = member.role == "host" and hall.tables.first.table.policies.host_at_screen
    return "replaced" if is_unasked or is_hosts_screen else None


def is_on_another_device(hall: Hall, key: bytes) -> bool:
    """Whether the member who has this key is here with another of theirs."""
    if (member := hall.club.members.with_key(key)) is None:
        return False
    if visitor := hall.visitors.get(member.id):
        return visitor.connection.handshake.key != key
    others = set(member.keys) - {key}
    return bool(others) and any(
        each.key in others and host.table.is_here(each)
        for host in hall.tables
        for each in host.table.members
    )


def enrol(hall: Hall, join: Join, is_host: bool) -> ClubMember | Farewell:
    """The member who has a key that has proved itself, or why the club does not let them in."""
    club = hall.club
    member = club.members.with_key(join.key)
    if member and member.removed and not is_host:
        return "removed"
    is_inside = member and (member.id in hall.visitors or hall.tables.holding(join.key))
    if not (is_inside or is_host or hall.present < MAX_PRESENT):
        return "club_crowded"
    if member is None:
        try:
            club.enrol(join.key, checked_name(join.name), "guest_bot" if join.bot else "person")
        except BadInput:
            return "name_refused"
    if (member := club.members.with_key(join.key)) is None:
        return "club_full"
    if is_host:
        club.members.set_role(member, "host")
        if member.removed:
            club.members.set_removed(member, False)
    return member


def destination(hall: Hall, member: ClubMember, join: Join) -> MovableHost | Bye | None:
    """The table for a member, which may be new, or why there is none. None is the hall."""
    tables = hall.tables
    named = tables.by_id.get(join.table or HALL)
    if (not join.moves or join.table is None) and (own := tables.holding(join.key)):
        return max(own, key=lambda host: (bool(host.table.saved.tournament), host is named))
    if join.table == HALL and join.hall:
        return None
    if join.table:
        return named or Bye("table_gone" if join.hall else "table_ended", hall=join.hall)
    if not join.moves and (left := tables.keeping_a_seat(join.key)):
        return left
    if (join.enters or join.hall) and not join.moves and _has_tournament_for(hall, member, join):
        return None
    if join.hall and not join.moves:
        return _the_only_table(hall, join)
    return _quickest(hall, member, join)


def _has_tournament_for(hall: Hall, member: ClubMember, join: Join) -> bool:
    """A person is shown any that is on. A bot waits only for one that it can be in."""
    tournament = hall.saved.tournament
    if hall.tournament_plan or tournament is None:
        return hall.tournament_plan is not None
    is_open = takes(tournament, None) or entrant_of(hall, member) is not None
    return not tournament.is_over and (is_open or not join.bot)


def _the_only_table(hall: Hall, join: Join) -> MovableHost | None:
    """With one table and room at it, a guest never sees the hall."""
    only, *others = hall.tables.in_use() or [hall.tables.first]
    can_sit = (join.watch or has_room(only.table)) and seating.admits(only.table, join.key)
    return only if can_sit and not others else None


def _quickest(hall: Hall, member: ClubMember, join: Join) -> MovableHost | Bye:
    tables = hall.tables
    if join.watch:
        return tables.to_watch(join.key)
    if host := tables.with_room(join.key):
        return host
    if refusal := tables.refusal_to_open(member.id):
        return Bye(refusal, hall=join.hall)
    return tables.add(tables.new_table(tables.usual_options(), member.id, hall.now))
