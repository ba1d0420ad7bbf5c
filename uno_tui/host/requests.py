"""Granting or refusing what members ask. A refused request changes nothing."""

from collections.abc import Callable
from functools import partial

from uno_protocol.moves import CallUno
from uno_protocol.problem import BadInput
from uno_protocol.requests import (
    AnswerOffer,
    AskForSeat,
    Browse,
    CloseTable,
    HandOver,
    MakeMove,
    Nudge,
    OpenTable,
    OperatorsRequest,
    OwnersRequest,
    PickDare,
    React,
    Ready,
    Refusal,
    Rename,
    Request,
    Say,
    TakeBack,
    TakeHint,
    TournamentRequest,
    UnknownRequest,
    WantSeat,
)
from uno_protocol.table import Dare, Notice, NoticeCode, Said
from uno_protocol.text import checked_name, plain
from uno_protocol.wire import pack
from uno_tui.engine import judge
from uno_tui.host import chat, match, operator_requests, owner_requests, presence, seating, stages
from uno_tui.host.saved_table import Member
from uno_tui.host.table import HeldMove, Table
from uno_tui.host.token_bucket import TokenBucket

_NEGLIGIBLE_S = 0.03

Decide = Callable[[Member, Request], Refusal | None]
"""A host's `grant`, with the requests that it adds."""


def is_new(table: Table, member: Member, number: int) -> bool:
    """Whether a request of this number has yet to be taken."""
    return number > member.answered and member.id not in table.held_moves


def take(table: Table, member: Member, number: int, request: Request, decide: Decide) -> None:
    """Answer a new request, or hold it back for a moment if it is a move in an UNO race.

    While the UNO window is open, every move waits as if it had come over the slowest player's
    link. The race between a call, a catch and the next move then goes to the quickest person.
    """
    if isinstance(request, MakeMove) and table.state and table.state.exposed is not None:
        head_start_s = table.slowest_round_trip_s - table.round_trip_s(member)
        if head_start_s > _NEGLIGIBLE_S and member in table.saved.seats:
            table.held_moves[member.id] = HeldMove(table.now + head_start_s, number, request)
            return
    _answer(table, member, number, request, decide)


def release_move(table: Table, member: Member) -> None:
    """Answer the move that was held back."""
    held = table.held_moves.pop(member.id)
    _answer(table, member, held.number, held.request, partial(grant, table))
    table.touch()


def _answer(table: Table, member: Member, number: int, request: Request, decide: Decide) -> None:
    """A request that changes nothing is neither saved nor told to the others."""
    # A move always changes the table, and marks it so itself.
    before = None if isinstance(request, MakeMove) else pack(table.saved)
    refusal = decide(member, request)
    if before is not None and before != pack(table.saved):
        table.touch()
    member.answered, member.refusal = number, refusal


def grant(table: Table, member: Member, request: Request) -> Refusal | None:
    """Do what a member asks, or say why not."""
    saved, table.asked_at[member.id] = table.saved, table.now
    match request:
        case OwnersRequest() if member.id == saved.owner:
            return owner_requests.grant(table, member, request)
        case OwnersRequest():
            return "not_owner"
        case OperatorsRequest() if table.club:
            return operator_requests.grant(table.club, table.club_tables(), member.key, request)
        case OperatorsRequest():
            return "not_operator"
        case MakeMove():
            return _move(table, member, request)
        case Say(text):
            return _say(table, member, text)
        case Ready(round) if saved.stage in ("scores", "over"):
            member.ready |= round == table.match.round.number
        case Ready():
            pass  # The deal that it asks for has come already.
        case TakeBack():
            presence.take_back(table, member)
        case WantSeat(wanted):
            return _want_seat(table, member, wanted)
        case PickDare(dare):
            return _pick_dare(table, member, dare)
        case TakeHint():
            return _take_hint(table, member)
        case AskForSeat():
            return _ask_for_seat(table, member)
        case Rename(name):
            return _rename(table, member, name)
        case React(reaction):
            return _gesture(table, member, reaction, member)
        case Nudge(person):
            return _nudge(table, member, table.member(person))
        case HandOver() | AnswerOffer():
            return "cannot_host"
        case OpenTable() | CloseTable() | Browse() | TournamentRequest():
            return "not_now"
        case UnknownRequest():
            return "unknown_request"
    return None


def judge_move(table: Table, member: Member, request: MakeMove) -> Refusal | None:
    """Why a move would be refused, or None if it is legal."""
    if (seat := table.seat_of(member)) is None:
        return "not_seated"
    if table.state is None:
        return "not_now"
    # A call may be sent before the answer to the card it goes with, so it names no decision.
    if request.decision != table.saved.decision and not isinstance(request.move, CallUno):
        return "stale"
    return judge(table.state, (seat, request.move))


def _move(table: Table, member: Member, request: MakeMove) -> Refusal | None:
    if refusal := judge_move(table, member, request):
        return refusal
    presence.take_back(table, member)
    stages.play(table, (table.saved.seats.index(member), request.move))
    return None


def _say(table: Table, member: Member, text: str) -> Refusal | None:
    if refusal := chat.unfit(text):
        return refusal
    if not _take_turn_to_speak(table, member):
        return "chat_too_fast"
    table.note(Said(member.name, plain(text)))
    return None


def _take_turn_to_speak(table: Table, member: Member) -> bool:
    return chat.take_turn_to_speak(table.said_at, member.id, table.now)


def _take_hint(table: Table, member: Member) -> Refusal | None:
    if not table.has_hints:
        return "no_hints"
    if table.saved.stage != "play" or not table.state or table.state.turn != table.seat_of(member):
        return "not_your_turn"
    if not table.match.hinted:
        table.match.hinted = True
        table.announce("took_hint", member)
    return None


def _ask_for_seat(table: Table, member: Member) -> Refusal | None:
    if not table.in_match or member in table.saved.seats or table.saved.tournament:
        return "not_now"
    if not _take_turn_to_speak(table, member):
        return "chat_too_fast"
    seating.set_wants_seat(table, member, True)
    table.announce("asks_for_seat", member)
    return None


def _rename(table: Table, member: Member, wanted: str) -> Refusal | None:
    try:
        name = seating.free_name(table, member, checked_name(wanted))
    except BadInput:
        return "name_refused"
    if name != member.name:
        if not _take_turn_to_speak(table, member):
            return "too_often"
        if table.club and not table.club.rename(member.key, name):
            return "name_taken"
        table.note(Notice("renamed", name, was=member.name))
        member.name = name
    return None


def _gesture(table: Table, member: Member, news: NoticeCode, about: Member) -> Refusal | None:
    bucket = table.gestures.setdefault(member.id, TokenBucket(burst=3, per_s=0.5))
    if not bucket.take(table.now):
        return "too_often"
    table.announce(news, about)
    return None


def _nudge(table: Table, member: Member, idler: Member | None) -> Refusal | None:
    if idler is None or idler.kind != "person" or idler is member:
        return "no_such_person"
    in_turn = (
        table.saved.stage == "play" and table.state and table.state.turn == table.seat_of(idler)
    )
    return _gesture(table, member, "nudged", idler) if in_turn else "not_now"


def _want_seat(table: Table, member: Member, wanted: bool) -> Refusal | None:
    saved = table.saved
    moves_now = saved.stage == "lobby" and wanted != (member in saved.seats)
    if moves_now and not wanted and len(saved.spectators) >= table.max_spectators:
        return "spectators_full"
    seating.set_wants_seat(table, member, wanted)
    if moves_now:
        seating.reseat(table)
    return None


def _pick_dare(table: Table, member: Member, dare: Dare) -> Refusal | None:
    if member not in (pickers := match.dare_pickers(table)):
        return "not_winner" if pickers else "not_now"
    if isinstance(dare, str) and (refusal := chat.unfit(dare)):
        return refusal
    match.set_dare(table, plain(dare) if isinstance(dare, str) else dare)
    return None
