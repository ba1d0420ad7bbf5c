"""Checking an update before it is shown.

The host is another player's program: nothing that it sends may break this one's screen.
"""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from uno_protocol.cards import Cards
from uno_protocol.club_queries import Scoreboard
from uno_protocol.decks import DECKS, Deck
from uno_protocol.events import Drew, Event, Played
from uno_protocol.hall import HallView, ListedSeat, Listing, Present
from uno_protocol.limits import HIGHEST_SCORE, MAX_SEATS
from uno_protocol.messages import HallUpdate, Update
from uno_protocol.table import Entry, Notice, Person, Said, Standing, TableView
from uno_protocol.text import plain_line, plain_name
from uno_protocol.tournament import Brief, EntrantRow
from uno_protocol.view import Result, View
from uno_protocol.watching import table_to_show
from uno_protocol.wire import Unreadable

_Named = TypeVar("_Named", Person, Standing, ListedSeat, Present, EntrantRow)
_MOST_CARDS = max(deck.size for deck in DECKS.values())
_SEAT_FIELDS = ("seat", "other", "caught_by")


def validated(update: Update) -> tuple[TableView, list[Entry]]:
    """The table and the log with their text cleaned. Raises Unreadable if they make no sense."""
    table = table_to_show(update)
    seats = len(table.seats)
    if not _sound(table, seats):
        raise Unreadable
    dare = plain_line(table.dare) if isinstance(table.dare, str) else table.dare
    table = replace(
        table,
        seats=_plain(table.seats),
        spectators=_plain(table.spectators),
        removed=_plain(table.removed),
        tally=_plain(table.tally),
        leaderboard=_plain(table.leaderboard),
        dare=dare,
    )
    return table, [_plain_entry(entry, seats) for entry in update.log]


def validated_hall(update: HallUpdate) -> tuple[HallView, list[Entry]]:
    """The hall and its log with their text cleaned. Raises Unreadable if they make no sense."""
    hall = update.hall
    if hall.rules.clash() or not all(isinstance(each.what, Said | Notice) for each in update.log):
        raise Unreadable
    (you,), tables = _plain((hall.you,)), tuple(map(_plain_listing, hall.tables))
    hall = replace(hall, you=you, tables=tables, people=_plain(hall.people))
    hall = replace(hall, tournament=hall.tournament and _plain_brief(hall.tournament))
    return hall, [_plain_entry(entry, seats=0) for entry in update.log]


def validated_scoreboard(board: Scoreboard) -> Scoreboard | None:
    """A tournament's standings with their names cleaned, or None if they make no sense."""
    is_sound = (board.own_row or 0) < len(board.rows) or not (board.rows or board.is_over)
    return replace(board, rows=_plain(board.rows)) if is_sound else None


def _plain_brief(brief: Brief) -> Brief:
    if brief.terms.rules.clash() or (brief.stage != "sign_up" and not brief.leaders):
        raise Unreadable
    return replace(brief, leaders=_plain(brief.leaders), you=brief.you and _plain((brief.you,))[0])


def _plain_listing(listing: Listing) -> Listing:
    if listing.rules and listing.rules.clash():
        raise Unreadable
    return replace(listing, seats=_plain(listing.seats), owner=plain_name(listing.owner))


def _sound(table: TableView, seats: int) -> bool:
    dealing = table.stage in ("promise", "reveal")
    ids = [person.id for person in table.seats + table.spectators]
    return (
        table.you in ids
        and len(set(ids)) == len(ids)
        and 0 <= table.rounds_played <= table.round < 2**32
        and 0 <= table.step < 2**32
        and 0 <= (table.wait_ms or 0) < 2**53
        and 0 <= (table.starts_with or 0) <= MAX_SEATS
        and not table.rules.clash()
        and (table.stage == "lobby" or _sound_match(table, seats))
        and dealing == (table.promises is not None)
        and (table.promises is None or len(table.promises.seats) == seats)
        and (dealing or table.stage == "lobby") == (table.view is None)
        and (table.view is None or _sound_view(table.view, table, seats))
    )


def _sound_match(table: TableView, seats: int) -> bool:
    """A round is revealed when it ends: no sooner, and no later."""
    unrevealed = table.stage not in ("scores", "over")
    return (
        table.match is not None
        and not table.rules.clash(seats)
        and table.round == table.rounds_played + unrevealed > 0
    )


def _sound_view(view: View, table: TableView, seats: int) -> bool:
    playing = table.stage == "play"
    named = [view.turn, view.next_turn, view.exposed, *view.out, *view.knocked_out]
    deck = view.rules.cards
    return (
        (view.seat, view.rules) == (table.seat, table.rules)
        and len(view.counts) == len(view.scores) == seats
        and _within([*view.counts, sum(view.counts), view.draw_size], deck.size)
        and _within([*view.scores, view.owed], HIGHEST_SCORE)
        and all(seat is None or seat < seats for seat in named)
        and len(view.hand) == (0 if view.seat is None else view.counts[view.seat])
        and _of_one_deck(view.hand, deck)
        and _sound_faces(view, deck)
        and set(view.fits) <= set(view.hand)
        and playing == (view.phase != "over") == (view.result is None)
        and playing == (view.turn is not None) == (view.next_turn is not None)
        and (not playing or (view.colour is None) == (view.phase == "colour"))
        and (playing or bool(view.out) or (bool(view.knocked_out) and any(view.counts)))
        and (view.result is None or _sound_result(view.result, table, seats))
    )


def _sound_faces(view: View, deck: Deck) -> bool:
    """Only a seat sees backs, of a two-sided deck in play: one for each of the others' cards."""
    shows_backs = deck.two_sided and view.result is None and view.seat is not None
    counts = [0 if seat == view.seat else count for seat, count in enumerate(view.counts)]
    return (
        view.side in deck.cards
        and view.top in deck.copies
        and view.colour in (None, *view.colours)
        and list(map(len, view.backs)) == (counts if shows_backs else [])
        and _of_one_deck(sum(view.backs, ()), deck)
        and (view.draw_back is None or (shows_backs and view.draw_back in deck.copies))
    )


def _sound_result(result: Result, table: TableView, seats: int) -> bool:
    return (
        len(result.hands) == len(result.gains) == seats
        and _of_one_deck(sum(result.hands, ()), table.rules.cards)
        and _within(result.gains, HIGHEST_SCORE)
        and _within(result.winners + result.losers, seats - 1)
        and bool(result.winners) == (table.stage == "over")
    )


def _within(numbers: Sequence[int], most: int) -> bool:
    return not numbers or (min(numbers) >= 0 and max(numbers) <= most)


def _of_one_deck(cards: Cards, deck: Deck) -> bool:
    return all(cards.count(card) <= deck.copies[card] for card in cards)


def _of_any_deck(cards: Cards) -> bool:
    """The log can reach back to a match that was played with another deck."""
    return not cards or any(_of_one_deck(cards, deck) for deck in DECKS.values())


def _plain(people: tuple[_Named, ...]) -> tuple[_Named, ...]:
    return tuple([replace(person, name=plain_name(person.name) or "?") for person in people])


def _plain_entry(entry: Entry, seats: int) -> Entry:
    what: Event | Said | Notice = entry.what
    if isinstance(what, Said):
        return replace(entry, what=Said(plain_name(what.name), plain_line(what.text)))
    if isinstance(what, Notice):
        return replace(entry, what=Notice(what.news, plain_name(what.name), plain_name(what.was)))
    if any((getattr(what, field, None) or 0) >= seats for field in _SEAT_FIELDS):
        raise Unreadable
    if not (_within((entry.round, entry.step), 2**32) and _of_any_deck(getattr(what, "cards", ()))):
        raise Unreadable
    if isinstance(what, Played) and not what.cards:
        raise Unreadable
    if isinstance(what, Drew) and not 0 <= what.count <= _MOST_CARDS:
        raise Unreadable
    return entry
