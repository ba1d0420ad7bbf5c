"""A club's hall as one member may know it: the open tables, and who is here."""

from typing import Annotated

from msgspec import Meta, Struct

from uno_protocol.limits import HIGHEST_SCORE, MAX_SEATS, Natural
from uno_protocol.rules import Rules
from uno_protocol.table import Kind, Preset, Stage, TableId
from uno_protocol.tournament import Brief

HALL = 0
"""Stands for the hall wherever a table's id or number is wanted."""
TABLES_A_PAGE = 12
PEOPLE_A_PAGE = 40


class ListedSeat(Struct, frozen=True, array_like=True, gc=False):
    """A player, as they are seen from the hall."""

    name: str
    kind: Kind
    score: Annotated[int, Meta(ge=0, le=HIGHEST_SCORE)]
    """After the last finished round."""


class Listing(Struct, frozen=True, omit_defaults=True, gc=False):
    """A table, as it is seen from the hall. No move changes it, but for the last of a round."""

    id: TableId
    number: Natural
    preset: Preset
    stage: Stage
    """`play` stands for all of a match that is under way."""
    seats: Annotated[tuple[ListedSeat, ...], Meta(max_length=MAX_SEATS)]
    rules: Rules | None = None
    """None if they are the preset's own."""
    owner: str = ""
    round: Natural = 0
    watchers: Natural = 0
    has_room: bool = False
    """A newcomer would have a seat in its next match, which has not begun."""
    closed: bool = False
    paused: bool = False
    is_of_tournament: bool = False


class Present(Struct, frozen=True, array_like=True, gc=False):
    """A member who is connected."""

    member: Natural
    name: str
    table: Natural
    """The number of their table, or HALL."""
    operator: bool


class HallView(Struct, frozen=True, omit_defaults=True, gc=False):
    """The hall as the member `you` may know it. It has one page of each list, however long."""

    you: Present
    preset: Preset
    rules: Rules
    """The club's usual ones, as is the preset."""
    tables: Annotated[tuple[Listing, ...], Meta(max_length=TABLES_A_PAGE)]
    """Those with room come first, and then all by number."""
    table_count: Natural
    people: Annotated[tuple[Present, ...], Meta(max_length=PEOPLE_A_PAGE)]
    """Those in the hall come first, and then all by table."""
    people_count: Natural
    table_page: Natural = 0
    people_page: Natural = 0
    called_to: TableId = HALL
    """The table that has a place for this member, who is to join it now."""
    tournament: Brief | None = None
    may_organise: bool = False
    """This member may open a tournament now."""
