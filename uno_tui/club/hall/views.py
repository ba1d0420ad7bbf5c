"""Building what a member sees of the hall: one page of the tables, and one of the people."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from uno_protocol.hall import HALL, PEOPLE_A_PAGE, TABLES_A_PAGE, HallView, Listing, Present
from uno_protocol.requests import Browse
from uno_tui.club.hall.state import Hall
from uno_tui.club.members import ClubMember
from uno_tui.club.tournament.views import Briefing
from uno_tui.host.saved_table import TableOptions

T = TypeVar("T")


class HallContents(NamedTuple):
    """All tables and all people, in their order. It is made once for everyone in the hall."""

    usual: TableOptions
    tables: list[Listing]
    people: list[Present]
    tournament: Briefing


def contents_of(hall: Hall) -> HallContents:
    tables, members = hall.tables, hall.club.members
    people = {id: _present(members.with_id(id), HALL) for id in hall.visitors}
    listings = []
    for _, listing, occupants in tables.shown.values():
        if listing:
            listings.append(listing)
            for key, is_here in occupants.items():
                if is_here and (member := members.with_key(key)):
                    people.setdefault(member.id, _present(member, listing.number))
    return HallContents(
        tables.first.table.options,
        sorted(listings, key=lambda each: (not each.has_room, each.number)),
        sorted(people.values(), key=lambda each: (each.table, each.name.casefold())),
        Briefing(hall),
    )


def view_for(
    contents: HallContents, member: ClubMember, wanted: Browse, called_to: int
) -> HallView:
    table_page, tables = _page(contents.tables, wanted.table_page, TABLES_A_PAGE)
    people_page, people = _page(contents.people, wanted.people_page, PEOPLE_A_PAGE)
    return HallView(
        _present(member, HALL),
        contents.usual.preset,
        contents.usual.rules,
        tables,
        len(contents.tables),
        people,
        len(contents.people),
        table_page,
        people_page,
        called_to,
        contents.tournament.brief_for(member),
        may_organise=not contents.tournament.authority.refusal_to_open(member),
    )


def _present(member: ClubMember, table: int) -> Present:
    return Present(member.id, member.name, table, member.is_operator)


def _page(rows: Sequence[T], wanted: int, size: int) -> tuple[int, tuple[T, ...]]:
    """The page that is wanted, or the last if the list has grown shorter."""
    page = max(0, min(wanted, (len(rows) - 1) // size))
    return page, tuple(rows[page * size : (page + 1) * size])
