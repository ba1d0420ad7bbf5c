"""The host is another player's program: nothing that it sends may break this one's screen."""

from msgspec.structs import replace

from uno_protocol.cards import DECK
from uno_protocol.events import Event
from uno_protocol.messages import Update
from uno_protocol.table import Entry, Notice, Person, Said, TableView
from uno_protocol.text import plain_line, plain_name
from uno_protocol.view import View
from uno_protocol.wire import Unreadable

_SEAT_FIELDS = ("seat", "other", "caught_by")


def scrutinised(update: Update) -> tuple[TableView, list[Entry]]:
    """The table and the log with their text cleaned. Raises Unreadable if they make no sense."""
    table = update.table
    seats = len(table.seats)
    if not _sound(table, seats):
        raise Unreadable
    dare = plain_line(table.dare) if isinstance(table.dare, str) else table.dare
    table = replace(
        table, seats=_plain(table.seats), spectators=_plain(table.spectators), dare=dare
    )
    return table, [_plain_entry(entry, seats) for entry in update.log]


def _sound(table: TableView, seats: int) -> bool:
    dealing = table.stage in ("promise", "reveal")
    return (
        any(person.id == table.you for person in table.seats + table.spectators)
        and (table.stage == "lobby" or (table.match is not None and not table.rules.clash(seats)))
        and 0 <= table.rounds_played <= table.round < 2**32
        and dealing == (table.promises is not None)
        and (table.promises is None or len(table.promises.seats) == seats)
        and (dealing or table.stage == "lobby") == (table.view is None)
        and (table.view is None or _sound_view(table.view, table, seats))
    )


def _sound_view(view: View, table: TableView, seats: int) -> bool:
    result = view.result
    named = [view.turn, view.next_turn, view.exposed, *view.out]
    named += result.winners + result.losers if result else ()
    return (
        view.seat == table.seat
        and len(view.counts) == len(view.scores) == seats
        and all(0 <= count <= len(DECK) for count in view.counts)
        and all(seat is None or seat < seats for seat in named)
        and all(card in view.hand for card in view.fits)
        and (table.stage == "play") == (result is None) == (view.turn is not None)
        and (result is None or len(result.hands) == len(result.gains) == seats)
        and (result is None or bool(view.out))
    )


def _plain(people: tuple[Person, ...]) -> tuple[Person, ...]:
    return tuple([replace(person, name=plain_name(person.name)) for person in people])


def _plain_entry(entry: Entry, seats: int) -> Entry:
    what: Event | Said | Notice = entry.what
    if isinstance(what, Said):
        return replace(entry, what=Said(plain_name(what.name), plain_line(what.text)))
    if isinstance(what, Notice):
        return replace(entry, what=Notice(what.news, plain_name(what.name)))
    if any((getattr(what, field, None) or 0) >= seats for field in _SEAT_FIELDS):
        raise Unreadable
    return entry
