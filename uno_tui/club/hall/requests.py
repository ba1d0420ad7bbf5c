"""Granting or refusing what members ask in the hall. A refused request changes nothing."""

from msgspec.structs import replace

from uno_protocol.limits import MAX_TABLES
from uno_protocol.messages import Join
from uno_protocol.problem import BadInput
from uno_protocol.requests import (
    Browse,
    CloseTable,
    OpenTable,
    OperatorsRequest,
    Refusal,
    Rename,
    Request,
    Say,
    TournamentRequest,
    UnknownRequest,
)
from uno_protocol.table import Notice, Said
from uno_protocol.text import checked_name, plain
from uno_tui.club.hall.state import Hall, Visitor
from uno_tui.club.members import ClubMember
from uno_tui.club.tournament import requests as tournament_requests
from uno_tui.host import arrivals, chat, operator_requests, ownership
from uno_tui.host.saved_table import Member


def take(hall: Hall, visitor: Visitor, number: int, request: Request) -> None:
    """Answer a new request, unless its sender is about to be called to a table, or sent away.

    A new table keeps the number of the request that opened it, which is answered only once that
    table is saved. So it counts once, whichever of the two stores a crash leaves behind.
    """
    key, member = visitor.connection.handshake.key, visitor.connection.member
    if hall.tables.holding(key) or hall.club.is_removed(key):
        return
    if hall.tables.has_opened(member, number):
        return
    refusal = _grant(hall, visitor, hall.club.members.with_id(member), number, request)
    if refusal or not isinstance(request, OpenTable):
        hall.answer(member, number, refusal)
        visitor.shown = None


def _grant(
    hall: Hall, visitor: Visitor, member: ClubMember, number: int, request: Request
) -> Refusal | None:
    key = visitor.connection.handshake.key
    match request:
        case Say(text):
            return _say(hall, member, text)
        case Rename(name):
            return _rename(hall, member, key, name)
        case Browse():
            visitor.pages = request
        case OpenTable():
            return _open_table(hall, member, key, number, request)
        case CloseTable(table):
            return _close_table(hall, member, table)
        case TournamentRequest():
            return tournament_requests.grant(hall, member, request)
        case OperatorsRequest():
            if refusal := operator_requests.grant(hall.club, hall.tables.all(), key, request):
                return refusal
            hall.touch()
        case UnknownRequest():
            return "unknown_request"
        case _:
            return "not_now"
    return None


def _say(hall: Hall, member: ClubMember, text: str) -> Refusal | None:
    if refusal := chat.unfit(text):
        return refusal
    if not chat.take_turn_to_speak(hall.said_at, member.id, hall.now):
        return "chat_too_fast"
    hall.note(Said(member.name, plain(text)))
    return None


def _rename(hall: Hall, member: ClubMember, key: bytes, wanted: str) -> Refusal | None:
    try:
        name, was = checked_name(wanted), member.name
    except BadInput:
        return "name_refused"
    if name != was:
        if not chat.take_turn_to_speak(hall.said_at, member.id, hall.now):
            return "too_often"
        if not hall.club.rename(key, name):
            return "name_taken"
        hall.note(Notice("renamed", name, was=was))
    return None


def _open_table(
    hall: Hall, member: ClubMember, key: bytes, number: int, request: OpenTable
) -> Refusal | None:
    tables, usual = hall.tables, hall.tables.usual_options()
    if refusal := request.rules.clash() or tables.refusal_to_open(member.id):
        return refusal
    options = replace(usual, preset=request.preset, rules=request.rules)
    table = tables.new_table(options, member.id, hall.now)
    table.saved.opened_with = number
    join = Join(key, b"", member.name, 0, bot=member.kind == "guest_bot")
    owner = arrivals.admit(table, join, is_operator=False)
    assert isinstance(owner, Member)
    ownership.make_owner(table, owner)
    tables.add(table)
    return None


def _close_table(hall: Hall, member: ClubMember, table: int) -> Refusal | None:
    """The club's host closes it once this is saved."""
    if not member.is_operator:
        return "not_operator"
    if table not in hall.tables.by_id:
        return "table_gone"
    if hall.tables.by_id[table].table.saved.tournament:
        return "tournament_table"
    hall.saved.closed = [*hall.saved.closed, table][-MAX_TABLES:]
    hall.touch()
    return None
