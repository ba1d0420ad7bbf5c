"""Members connecting, falling silent, leaving, and having a bot stand in for them."""

from uno_protocol.table import NoticeCode
from uno_protocol.takeover import Standby
from uno_protocol.text import plain_name
from uno_tui.host import ownership, seating
from uno_tui.host.saved_table import FIRST_TABLE, Member
from uno_tui.host.table import Peer, Table

REMOVED_REMEMBERED = 100


def connect(table: Table, member: Member, peer: Peer, standby: Standby | None) -> None:
    """A member has joined on a new channel, on which any unanswered request will come again."""
    table.peers[member.id] = peer
    if member.standby != standby:
        member.standby, member.next_standby = standby, None
        table.touch()
    table.held_moves.pop(member.id, None)
    sign_of_life(table, member)


def welcome_operator(table: Table, member: Member) -> None:
    """Someone of the host's own account has arrived, and owns the table unless another does.

    That goes for the host's own table, and not for one that a member has opened.
    """
    owner = table.member(table.saved.owner)
    if table.saved.number == FIRST_TABLE and not (
        owner and owner.operator and table.is_here(owner)
    ):
        table.saved.absent_owners.clear()
        ownership.make_owner(table, member)
    member.operator = True
    if table.club:
        table.club.set_role(member.key, "host")
    table.touch()


def sign_of_life(table: Table, member: Member) -> None:
    if table.is_here(member):
        table.heard_at[member.id] = table.now
        return
    was_paused = table.paused
    table.heard_at[member.id] = table.now
    table.away_since.pop(member.id, None)
    member.gone = False
    table.announce("joined" if table.is_assembling else "back", member)
    if was_paused and not table.paused:
        table.restart_clocks()


def go_away(table: Table, member: Member, news: NoticeCode = "away") -> None:
    table.heard_at.pop(member.id, None)
    table.held_moves.pop(member.id, None)
    table.away_since[member.id] = table.now
    if member in table.saved.seats and table.empty:
        table.empty_since = table.now
    table.announce(news, member)


def leave(table: Table, member: Member, news: NoticeCode = "left") -> None:
    """Let a member go. A seat that holds cards is kept, for their return or for a bot."""
    go_away(table, member, news)
    if table.saved.stage != "lobby" and member in table.saved.seats:
        member.gone = True
    else:
        seating.let_go(table, member)


def remove(table: Table, member: Member) -> None:
    """Bar a member's key. They have the invite and could make a new one, so the table closes."""
    table.saved.removed = [*table.saved.removed, member.key][-REMOVED_REMEMBERED:]
    table.saved.closed = member.stand_in = True
    table.saved.absent_owners = [id for id in table.saved.absent_owners if id != member.id]
    leave(table, member, "removed")


def let_back(table: Table, member: Member) -> None:
    lift_removal(table, member.key)
    table.announce("let_back", member)


def lift_removal(table: Table, key: bytes) -> None:
    keys = table.keys_of(key)
    table.saved.removed = [each for each in table.saved.removed if each not in keys]
    if table.club and table.club.is_removed(key):
        table.club.set_removed(key, False)


def give_up_seat(table: Table, member: Member) -> None:
    """Leave, and have a bot play the seat at once."""
    leave(table, member)
    if table.in_match and member in table.saved.seats and not member.stand_in:
        hand_to_bot(table, member)


def hand_to_bot(table: Table, member: Member) -> None:
    member.stand_in = True
    table.announce("stand_in", member)


def take_back(table: Table, member: Member) -> None:
    if member.stand_in:
        member.stand_in = False
        table.announce("took_back", member)
        if table.state and table.state.turn == table.seat_of(member):
            table.start_waiting()


def give_seat(table: Table, holder: Member, spectator: Member) -> None:
    """Put a spectator in the seat of a match, with its cards and score. Its holder loses it."""
    seat = table.saved.seats.index(holder)
    table.saved.spectators.remove(spectator)
    table.saved.seats.insert(seat, spectator)
    spectator.wants_seat = True
    if _is_numbered_twin(spectator.name, holder.name):
        # The same person, who has lost their key.
        spectator.name, holder.name = holder.name, spectator.name
        spectator.score, holder.score = holder.score, spectator.score
    seating.let_go(table, holder)
    table.announce("given_seat", spectator)
    table.restart_clocks()


def _is_numbered_twin(name: str, original: str) -> bool:
    """Whether `name` is what a table makes of a second person called `original`."""
    number = name.rpartition(" ")[2]
    return number.isdigit() and name == plain_name(original, f" {number}")
