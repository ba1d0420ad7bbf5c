"""Who has a place at the table, under what name, and who is next for a seat."""

from collections.abc import Iterable
from itertools import chain, count

from uno_protocol.limits import MAX_SEATS
from uno_protocol.table import Level
from uno_protocol.text import name_key, untaken_name
from uno_tui.host.saved_table import Member
from uno_tui.host.table import Table

AFRESH_AFTER_S = 600.0
_DROPPED_REMEMBERED = 50

BOT_NAMES = ("Pixel", "Turbo", "Nova", "Radar", "Echo", "Laser", "Neon", "Sonar", "Kilo", "Orion")
"""In the order given out. They read alike in every language, and not as people's."""


def admits(table: Table, key: bytes) -> bool:
    """Whether a key may come in: it has a place already, or the table is open to newcomers."""
    saved = table.saved
    is_open = not saved.closed or is_deserted(table)
    return not is_removed(table, key) and (is_open or known_as(table, key) is not None)


def is_removed(table: Table, key: bytes) -> bool:
    """Whether a person was removed from the table or its club, on whichever of their devices."""
    from_club = table.club is not None and table.club.is_removed(key)
    return from_club or any(each in table.saved.removed for each in table.keys_of(key))


def known_as(table: Table, key: bytes) -> Member | None:
    """The member who has or had a place here, on this device or on another of the same person."""
    keys = table.keys_of(key)
    return next((each for each in table.members + table.saved.dropped if each.key in keys), None)


def holder(members: list[Member], key: bytes) -> Member | None:
    return next((member for member in members if member.key == key), None)


def afresh_at(table: Table) -> float | None:
    """From when a newcomer may have an unattended table that its players have left."""
    played_by_bots = table.in_match and not table.paused
    if table.policies.rematch != "by_itself" or not table.empty or played_by_bots or table.cut_off:
        return None
    return table.empty_since + AFRESH_AFTER_S


def is_deserted(table: Table) -> bool:
    at = afresh_at(table)
    return at is not None and table.now >= at


def free_name(table: Table, member: Member, wanted: str) -> str:
    """The name that a member wants, with a number if someone else here has it."""
    taken = {name_key(each.name) for each in table.members if each is not member}
    return untaken_name(wanted, taken)


def bot_name(in_use: Iterable[str]) -> str:
    taken = set(map(name_key, in_use))
    names = chain(BOT_NAMES, (f"Robot {number}" for number in count(1)))
    return next(name for name in names if name_key(name) not in taken)


def add_bot(table: Table, level: Level) -> None:
    """Seat a bot: one of this level that has a row in the tally already, or else a new one."""
    saved = table.saved
    if bot := next((each for each in saved.dropped if each.level == level), None):
        saved.dropped.remove(bot)
        bot.name = free_name(table, bot, bot.name)
    else:
        name = bot_name(each.name for each in table.members + saved.dropped)
        saved.last_id += 1
        bot = Member(saved.last_id, name, "bot", level=level)
    saved.seats.append(bot)
    table.touch()


def free_place(table: Table, member: Member) -> None:
    saved = table.saved
    (saved.seats if member in saved.seats else saved.spectators).remove(member)
    for by_member in (
        table.heard_at,
        table.away_since,
        table.said_at,
        table.asked_at,
        table.peers,
        table.held_moves,
        table.gestures,
    ):
        by_member.pop(member.id, None)
    if not any(each.key for each in table.members):
        saved.closed = False
    table.touch()


def let_go(table: Table, member: Member) -> None:
    """Free a member's place, and remember them for their return and for the tally."""
    free_place(table, member)
    member.gone = member.stand_in = member.ready = False
    if member.key or any(member.score):
        table.saved.dropped = [*table.saved.dropped, member][-_DROPPED_REMEMBERED:]


def drop(table: Table, member: Member) -> None:
    """Free the place of one who fell silent."""
    let_go(table, member)
    table.announce("left", member)


def reseat(table: Table) -> None:
    """In the lobby, give everyone the kind of place they want, as far as there is room."""
    seats, spectators = table.saved.seats, table.saved.spectators
    for member in list(seats):
        if not member.wants_seat and len(spectators) < table.max_spectators:
            seats.remove(member)
            spectators.append(member)
    seat_the_waiting(table)
    table.empty_since = table.now
    table.touch()


def waiting(table: Table) -> list[Member]:
    """The spectators who are here and want a seat, in their turn."""
    return [each for each in table.saved.spectators if each.wants_seat and table.is_here(each)]


def seat_the_waiting(table: Table) -> None:
    saved = table.saved
    if saved.stage == "lobby":
        for member in waiting(table)[: MAX_SEATS - len(saved.seats)]:
            saved.spectators.remove(member)
            saved.seats.append(member)
            table.touch()


def set_wants_seat(table: Table, member: Member, wanted: bool) -> None:
    """A spectator who comes to want a seat waits behind those who did before."""
    spectators = table.saved.spectators
    if wanted and not member.wants_seat and member in spectators:
        spectators.remove(member)
        spectators.append(member)
    member.wants_seat = wanted


def removed(table: Table) -> list[Member]:
    """The latest of those who were removed."""
    saved = table.saved
    known = (holder(saved.seats + saved.dropped, key) for key in saved.removed[-MAX_SEATS:])
    return [member for member in known if member]
