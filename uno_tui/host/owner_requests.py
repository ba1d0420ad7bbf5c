"""Granting or refusing what only the table's owner may ask."""

from msgspec.structs import replace

from uno_protocol.limits import MAX_SEATS
from uno_protocol.requests import (
    AddBot,
    AllowHints,
    GiveSeat,
    HandToBot,
    LetBack,
    MakeOwner,
    OwnersRequest,
    Refusal,
    Remove,
    SetClosed,
    SetLastRound,
    SetRules,
    SetTiming,
    ShuffleSeats,
    Start,
    SwapSeats,
    ToLobby,
)
from uno_protocol.table import Timing
from uno_tui.host import match, ownership, presence, seating, stages
from uno_tui.host.saved_table import Member
from uno_tui.host.table import Table


def grant(table: Table, owner: Member, request: OwnersRequest) -> Refusal | None:
    """Carry a request out, or return why not. A refused one changes nothing."""
    saved = table.saved
    match request:
        case Remove(person):
            return _remove(table, owner, table.member(person))
        case LetBack(person):
            return _let_back(table, owner, person)
        case HandToBot(person):
            return _hand_to_bot(table, table.member(person))
        case GiveSeat(person, to):
            return _give_seat(table, table.member(person), table.member(to))
        case MakeOwner(person):
            return _make_owner(table, table.member(person))
        case SetClosed(closed):
            if closed != saved.closed:
                saved.closed = closed
                table.announce("table_closed" if closed else "table_opened", owner)
        case AllowHints(allowed):
            if allowed != saved.hints_allowed:
                saved.hints_allowed = allowed
                table.announce("hints_allowed" if allowed else "hints_stopped", owner)
        case SetTiming(timing):
            if timing != table.timing:
                _set_timing(table, timing)
        case SetLastRound(last) if table.in_match:
            if last != table.match.last_round:
                table.match.last_round = last
                table.announce("last_round" if last else "playing_on", owner)
        case AddBot(level) if saved.stage == "lobby":
            if len(saved.seats) >= MAX_SEATS:
                return "seats_full"
            seating.add_bot(table, level)
        case SetRules(preset, rules) if saved.stage == "lobby":
            if clash := rules.clash():
                return clash
            saved.preset, saved.rules = preset, rules
            if table.club:
                table.options = replace(table.options, preset=preset, rules=rules)
        case SwapSeats(person, other) if saved.stage == "lobby":
            return _swap_seats(table, table.member(person), table.member(other))
        case ShuffleSeats() if saved.stage == "lobby":
            saved.seats.sort(key=lambda _: table.entropy(8))
        case Start() if saved.stage == "lobby" or (saved.stage == "over" and _may_go_on(table)):
            return _start(table)
        case ToLobby() if saved.stage == "over" and _may_go_on(table):
            stages.to_lobby(table)
        case ToLobby() if table.in_match and _may_go_on(table):
            table.announce("match_stopped", owner)
            stages.to_lobby(table)
        case _:
            return "not_now"
    return None


def _set_timing(table: Table, timing: Timing) -> None:
    """At a club's table it becomes the usual timing, as chosen rules become the usual rules."""
    if table.club:
        table.options = replace(table.options, pace_s=timing.pace_s, turn_s=timing.turn_s)
    else:
        table.saved.timing = timing
    table.start_waiting()


def _remove(table: Table, owner: Member, member: Member | None) -> Refusal | None:
    if member is None or member.id == table.saved.owner or member.key in table.saved.removed:
        return "no_such_person"
    if member.operator:
        return "is_the_host"
    if member.kind != "bot":
        presence.remove(table, member)
        if table.club and table.club.is_operator(owner.key):
            table.club.set_removed(member.key, True)
    elif table.saved.stage == "lobby":
        seating.let_go(table, member)
    else:
        return "not_now"
    return None


def _let_back(table: Table, owner: Member, id: int) -> Refusal | None:
    member = next((each for each in seating.removed(table) if each.id == id), None)
    if member is None:
        return "no_such_person"
    if table.club and table.club.is_removed(member.key) and not table.club.is_operator(owner.key):
        return "not_operator"
    presence.let_back(table, member)
    return None


def _hand_to_bot(table: Table, member: Member | None) -> Refusal | None:
    if member is None or member.kind == "bot" or member not in table.saved.seats:
        return "no_such_person"
    if table.saved.stage == "lobby" or member.stand_in:
        return "not_now"
    presence.hand_to_bot(table, member)
    return None


def _give_seat(table: Table, holder: Member | None, spectator: Member | None) -> Refusal | None:
    saved = table.saved
    if not (holder and holder in saved.seats and spectator and spectator in saved.spectators):
        return "no_such_person"
    if holder.operator and not holder.gone:
        return "is_the_host"
    can_take_it = table.is_here(spectator) and spectator.wants_seat
    if saved.stage not in ("play", "scores") or table.is_here(holder) or not can_take_it:
        return "not_now"
    presence.give_seat(table, holder, spectator)
    return None


def _swap_seats(table: Table, one: Member | None, other: Member | None) -> Refusal | None:
    seats = table.saved.seats
    if not (one and one in seats and other and other in seats):
        return "no_such_person"
    first, second = seats.index(one), seats.index(other)
    seats[first], seats[second] = other, one
    return None


def _make_owner(table: Table, member: Member | None) -> Refusal | None:
    if member is None or member.kind != "person" or not table.is_here(member):
        return "no_such_person"
    ownership.appoint(table, member)
    return None


def _may_go_on(table: Table) -> bool:
    """Whether another match may follow this one. A dare that is due comes first."""
    return table.policies.rematch != "never" and not match.dare_pickers(table)


def _start(table: Table) -> Refusal | None:
    """Start a match. A rematch for too few ends in the lobby, where the owner can add bots."""
    saved = table.saved
    if saved.stage == "over":
        stages.to_lobby(table)
    elif clash := saved.rules.clash(len(saved.seats)):
        return clash
    if not saved.rules.clash(len(saved.seats)):
        stages.begin_match(table)
    return None
