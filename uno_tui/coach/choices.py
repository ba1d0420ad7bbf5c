"""The turns at which a seat had a choice, each as that seat knew it, with the hard bot's opinion.

Hidden cards stop here: all that judges a move is given a `Choice`, and nothing else.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from uno_protocol.events import Event, seen_by
from uno_protocol.moves import CallUno, Catch, Move, Play, Step, Timeout
from uno_protocol.view import View
from uno_tui.bots.memory import Memory
from uno_tui.bots.plays import sensible_plays
from uno_tui.bots.search import MoveSearch
from uno_tui.bots.weights import fitted_weights, traits_of
from uno_tui.coach.guessing import Guesser
from uno_tui.engine import view_of
from uno_tui.replay.highlights import Position

_RACES = (CallUno(), Catch())


class Choice(NamedTuple):
    step: int
    """How many steps of the round came before it."""
    played: Move
    advised: Move
    """The hard bot's move, short of a bluff, whose worth depends on who is to believe it."""
    doubt: float
    """By how much that bot prefers its own move."""
    guesser: Guesser


def choices(positions: Sequence[Position], steps: Sequence[Step], seat: int) -> Iterator[Choice]:
    """Those of a round, until someone has won it. Whether UNO was called is no part of one."""
    seen: list[Event] = []
    memory: Memory | None = None
    for number, ((state, events), step) in enumerate(zip(positions, steps, strict=False)):
        seen += seen_by(seat, events)
        view = view_of(state, seat)
        memory = memory or Memory(view, seen)
        memory.catch_up(view, seen)
        if view.out or not view.my_turn or isinstance(step, Timeout):
            continue
        mover, move = step
        moves = [*sensible_plays(view), *(each for each in view.actions if each not in _RACES)]
        if mover != seat or move in _RACES or len(moves) < 2:
            continue
        played = _with_its_call(view, move)
        search = MoveSearch(view, memory, fitted_weights(traits_of(view)))
        honest = (each for each in moves if not _is_bluff(view, each))
        worths = {each: search.score(each).worth for each in (played, *honest)}
        advised = max(worths, key=worths.__getitem__)
        doubt = worths[advised] - worths[played]
        yield Choice(number, played, advised, doubt, Guesser(view, seen, memory))


def _with_its_call(view: View, move: Move) -> Move:
    return replace(move, uno=view.left_after(move.cards) == 1) if isinstance(move, Play) else move


def _is_bluff(view: View, move: Move) -> bool:
    return isinstance(move, Play) and view.is_bluff(move.cards[0])
