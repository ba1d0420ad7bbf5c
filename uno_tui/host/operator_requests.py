"""Granting or refusing what only a club's operators may ask, at a table or away from one."""

from collections.abc import Sequence

from uno_protocol.requests import (
    JoinMembers,
    OperatorsRequest,
    ReadmitMember,
    Refusal,
    RemoveMember,
    ReplaceLink,
    SetOperator,
)
from uno_protocol.table import Notice
from uno_tui.host import presence, seating
from uno_tui.host.home_club import HomeClub, KnownMember
from uno_tui.host.saved_table import Member
from uno_tui.host.table import Table


def grant(
    club: HomeClub, tables: Sequence[Table], asker: bytes, request: OperatorsRequest
) -> Refusal | None:
    """Carry out what the member with the key `asker` wants, at all of the club's open `tables`."""
    if not club.is_operator(asker):
        return "not_operator"
    if (member := club.member(request.member)) is None:
        return "no_such_member"
    key = member.keys[0]
    match request:
        case JoinMembers(into=into):
            return _join(club, tables, asker, member, club.member(into))
        case ReadmitMember() if member.removed:
            _readmit(club, tables, member)
        case ReplaceLink() if member.removed:
            _readmit(club, tables, member)
            _replace_link(club, tables, member, key)
        case ReplaceLink() if asker in member.keys:
            _replace_link(club, tables, member, asker)
        case RemoveMember() | SetOperator() if member.role == "host":
            return "is_the_host"
        case RemoveMember() if not (member.removed or asker in member.keys):
            _remove(club, tables, member)
        case SetOperator(operator=wanted) if not member.removed:
            if wanted != (member.role == "operator"):
                club.set_role(key, "operator" if wanted else "member")
                _announce(
                    club, tables, Notice("operator" if wanted else "no_operator", member.name)
                )
        case _:
            return "not_now"
    return None


def _remove(club: HomeClub, tables: Sequence[Table], member: KnownMember) -> None:
    club.set_removed(member.keys[0], True)
    for table in tables:
        for place in table.members:
            if place.key in member.keys and place.key not in table.saved.removed:
                presence.remove(table, place)
    _announce(club, tables, Notice("removed_from_club", member.name))


def _readmit(club: HomeClub, tables: Sequence[Table], member: KnownMember) -> None:
    club.set_removed(member.keys[0], False)
    for table in tables:
        presence.lift_removal(table, member.keys[0])
    _announce(club, tables, Notice("let_back", member.name))


def _replace_link(club: HomeClub, tables: Sequence[Table], member: KnownMember, key: bytes) -> None:
    """A seat stays the member's. Any other device that last had it is no longer an heir."""
    for table in tables:
        if (place := seating.known_as(table, key)) and place.key != key:
            place.key, place.standby, place.next_standby = key, None, None
    club.replace_link(key)
    _announce(club, tables, Notice("link_replaced", member.name))


def _join(
    club: HomeClub,
    tables: Sequence[Table],
    asker: bytes,
    other: KnownMember,
    into: KnownMember | None,
) -> Refusal | None:
    if into is None or into is other or into.removed or other.removed:
        return "no_such_member"
    if any(each.role == "host" and asker not in each.keys for each in (other, into)):
        return "host_joins_own"  # Or else an operator could become the host.
    keys = {*other.keys, *into.keys}
    playing = (table for table in tables if table.saved.stage != "lobby")
    if any(seat.key in keys for table in playing for seat in table.saved.seats):
        return "member_in_match"
    notice = Notice("members_joined", into.name, was=other.name)
    club.join(other.keys[0], into.keys[0])
    for table in tables:
        _keep_one_place(table, into)
    places = [(table, each) for table in tables for each in table.members if each.key in keys]
    for table, place in sorted(places, key=lambda at: not at[0].is_here(at[1]))[1:]:
        seating.drop(table, place)
    _announce(club, tables, notice)
    return None


def _keep_one_place(table: Table, member: KnownMember) -> None:
    """Of a member's places at one table, the one in use stays, with the tally of all."""
    saved = table.saved

    def use(place: Member) -> tuple[bool, ...]:
        return table.is_here(place), place.operator, place in table.members

    places = [each for each in table.members + saved.dropped if each.key in member.keys]
    if not places:
        return
    kept, *stale = sorted(places, key=use, reverse=True)
    matches, wins, rounds = map(sum, zip(*(each.score for each in places), strict=True))
    for place in stale:
        kept.operator |= place.operator
        if saved.owner == place.id:
            saved.owner = kept.id
        if place in saved.dropped:
            saved.dropped.remove(place)
        else:
            seating.free_place(table, place)
    kept.name, kept.score = seating.free_name(table, kept, member.name), (matches, wins, rounds)


def _announce(club: HomeClub, tables: Sequence[Table], notice: Notice) -> None:
    club.tell_the_hall(notice)
    for table in tables:
        table.note(notice)
