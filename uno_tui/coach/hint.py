"""A hint: the move that the hard bot would make in a player's seat, and what decided it."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from uno_protocol.events import Event
from uno_protocol.moves import CallUno, Catch, Move, Play
from uno_protocol.view import View
from uno_tui.bots.evaluation import Score
from uno_tui.bots.hard import hard, scored
from uno_tui.bots.memory import Memory, recall
from uno_tui.coach.reasons import Comparison, Reason


class Hint(NamedTuple):
    move: Move
    reason: Reason
    runner_up: Move | None = None
    """The next best move, if there was a choice. The reason is why this one is worse."""


class Adviser:
    """Gives one seat its hints. Like a bot, it has only that seat's views and events."""

    def __init__(self) -> None:
        self._dice = Random(0)

    def observe(self, view: View, events: Sequence[Event]) -> None:
        """Look at the table in a turn with no hint. The backs of Flip cards are in no event."""
        recall(view, events, self._dice)

    def hint(self, view: View, events: Sequence[Event]) -> Hint:
        """For the seat in turn, which has seen these events of the round."""
        scores: dict[Move, Score] = {}

        def choose(view: View, memory: Memory, moves: list[Move]) -> Move:
            scores.update(scored(view, memory, moves))
            return _best(scores)

        move = hard(view, events, self._dice, choose)
        assert move is not None
        if len(scores) < 2:
            return Hint(move, _with_no_choice(view, move))
        score = scores.pop(move)
        runner_up, memory = _best(scores), recall(view, events, self._dice)
        comparison = Comparison(view, events, memory, (move, score), (runner_up, scores[runner_up]))
        return Hint(move, comparison.reason(), runner_up)


def _best(scores: dict[Move, Score]) -> Move:
    return max(scores, key=lambda move: scores[move].worth)


def _with_no_choice(view: View, move: Move) -> Reason:
    match move:
        case Catch():
            return Reason("missed_uno", seat=view.exposed)
        case CallUno():
            return Reason("own_uno")
        case Play():
            return Reason("only_card")
    return Reason("nothing_fits")
