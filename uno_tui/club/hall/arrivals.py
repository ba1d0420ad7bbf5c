"""Where in a club a guest who joins is to go: to a table, to the hall, or away."""

from uno_protocol.hall import HALL
from uno_protocol.limits import MAX_PRESENT
from uno_protocol.messages import Bye, Farewell, Join
from uno_protocol.problem import BadInput
from uno_protocol.text import checked_name
from uno_tui.club.hall.occupancy import has_room
from uno_tui.club.hall.state import Hall
from uno_tui.club.members import ClubMember
from uno_tui.host import seating
from uno_tui.takeover.host import MovableHost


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
        return named if named in own else own[0]
    if join.table == HALL and join.hall:
        return None
    if join.table:
        return named or Bye("table_gone" if join.hall else "table_ended", hall=join.hall)
    if not join.moves and (left := tables.keeping_a_seat(join.key)):
        return left
    if join.hall and not join.moves:
        return _the_only_table(hall, join)
    return _quickest(hall, member, join)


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
