"""The big moments of a match, found by playing its record through the engine."""

from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from uno_protocol.events import Challenged, Drew, Event, Flipped, KnockedOut, MissedUno, Played
from uno_protocol.record import MatchRecord
from uno_tui.engine import State
from uno_tui.replay.checking import Flaw, positions

Position = tuple[State, list[Event]]


class Kind(Enum):
    """What happened. Each says what a highlight's `seat`, `other` and `size` mean."""

    STACK = auto()
    """`seat` drew the round's largest stack, of `size` cards."""
    LONG_WAIT = auto()
    """`seat` waited on one card for `size` moves, the longest in the round."""
    CATCH = auto()
    """`seat` caught `other` without UNO."""
    BLUFF_CALLED = auto()
    """`seat` challenged `other`, who had bluffed."""
    WRONG_CHALLENGE = auto()
    """`seat` challenged `other`, who had not."""
    FLIP = auto()
    """`seat` played the round's first Flip."""
    KNOCK_OUT = auto()
    """`seat` was knocked out."""
    ROUND_WON = auto()
    """`seat` won the round, and `size` points with it."""


class Highlight(NamedTuple):
    kind: Kind
    round: int
    step: int
    """The position that shows it, as an index into the round's `frames`."""
    seat: int
    other: int | None = None
    size: int = 0


def highlights(record: MatchRecord) -> list[Highlight]:
    """Every big moment, in the order of play. A round that does not add up has none."""
    found: list[Highlight] = []
    for round in range(1, len(record.rounds) + 1):
        with suppress(Flaw):
            played = list(positions(record, round))
            in_round = [
                *_largest(_stacks(round, played)),
                *_largest(_long_waits(round, played)),
                *_incidents(round, played),
                _ending(round, played),
            ]
            found += sorted(in_round, key=lambda each: each.step)
    return found


def moment_of_the_match(record: MatchRecord) -> Highlight | None:
    """The highlight to tell others about. Of two that are as good, the later."""
    seats = len(record.players)
    return max(reversed(highlights(record)), key=lambda each: _drama(each, seats), default=None)


def _drama(highlight: Highlight, seats: int) -> float:
    """How remarkable a moment is, on the scale of cards in a stack."""
    match highlight.kind:
        case Kind.STACK:
            return highlight.size
        case Kind.LONG_WAIT:
            return 2 * highlight.size / seats
        case Kind.KNOCK_OUT:
            return 9
        case Kind.FLIP:
            return 2
        case Kind.BLUFF_CALLED:
            return 7
        case Kind.CATCH:
            return 5
        case Kind.WRONG_CHALLENGE:
            return 3
        case Kind.ROUND_WON:
            return highlight.size / (20 * seats)


def _largest(found: Iterator[Highlight]) -> list[Highlight]:
    return sorted(found, key=lambda each: each.size)[-1:]


def _stacks(round: int, played: list[Position]) -> Iterator[Highlight]:
    """Debts that were passed on at least once before someone drew them."""
    plays = 0
    for step, (state, events) in enumerate(played):
        for event in events:
            if isinstance(event, Played):
                plays += 1
            elif isinstance(event, Drew) and event.cause == "owed" and plays > 1:
                yield Highlight(Kind.STACK, round, step, event.seat, size=event.count)
        if state.phase != "owed":
            plays = 0


def _long_waits(round: int, played: list[Position]) -> Iterator[Highlight]:
    """Waits on one card during which the turn went round the table more than twice."""
    seats = len(played[0][0].hands)
    for seat in range(seats):
        since: int | None = None
        for step, (state, _events) in enumerate(played):
            # One who draws a card and plays it at once is still waiting.
            just_drew = state.phase == "drawn" and state.turn == seat
            if len(state.hands[seat]) == 1 and not state.result:
                since = step if since is None else since
            elif since is not None and not just_drew:
                if step - since > 2 * seats:
                    yield Highlight(Kind.LONG_WAIT, round, since, seat, size=step - since)
                since = None


def _incidents(round: int, played: list[Position]) -> Iterator[Highlight]:
    flipped = False
    for step, (_state, events) in enumerate(played):
        for event in events:
            match event:
                case MissedUno(seat, int(catcher)):
                    yield Highlight(Kind.CATCH, round, step, catcher, seat)
                case KnockedOut(seat):
                    yield Highlight(Kind.KNOCK_OUT, round, step, seat)
                case Flipped(seat) if not flipped:
                    flipped = True
                    yield Highlight(Kind.FLIP, round, step, seat)
                case Challenged(seat, other, bluff):
                    kind = Kind.BLUFF_CALLED if bluff else Kind.WRONG_CHALLENGE
                    yield Highlight(kind, round, step, seat, other)


def _ending(round: int, played: list[Position]) -> Highlight:
    state, _events = played[-1]
    assert state.result is not None
    winner = state.round_winner
    return Highlight(
        Kind.ROUND_WON, round, len(played) - 1, winner, size=state.result.gains[winner]
    )
