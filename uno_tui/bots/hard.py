"""The hard level: it counts cards, reads hands from draws, and plays for the scoring rule."""

from collections.abc import Callable, Sequence
from random import Random

from uno_protocol.events import Event
from uno_protocol.moves import CallUno, Catch, Draw, Move
from uno_protocol.view import View
from uno_tui.bots.evaluation import Score
from uno_tui.bots.memory import Memory, recall
from uno_tui.bots.plays import can_catch_a_rival, cards_saved, sensible_plays
from uno_tui.bots.search import MoveSearch, may_draw
from uno_tui.bots.weights import fitted_weights, traits_of

Chooser = Callable[[View, Memory, list[Move]], Move]
"""Picks one of several moves. The trainer brings its own, which explores."""

LIKELY, KNOCK_OUT = 0.6, 30
"""A likely knock-out that ends the round beats keeping any card, but not a sure way out."""


def scored(view: View, memory: Memory, moves: list[Move]) -> dict[Move, Score]:
    """What each move is worth, and by which features."""
    search = MoveSearch(view, memory, fitted_weights(traits_of(view)))

    def score(move: Move) -> Score:
        wins = search.chance_to_knock_out_last_rival(move) > LIKELY
        return search.score(move).plus(Score(KNOCK_OUT, ({"knocks_out": 1},)) if wins else Score())

    return {move: score(move) for move in moves}


def _best(view: View, memory: Memory, moves: list[Move]) -> Move:
    scores = scored(view, memory, moves)
    return max(moves, key=lambda move: scores[move].worth)


def hard(view: View, events: Sequence[Event], dice: Random, choose: Chooser = _best) -> Move | None:
    """Call and catch at once, jump in where it pays, and in turn make the move that scores best."""
    if CallUno() in view.actions:
        return CallUno()
    if can_catch_a_rival(view):
        return Catch()
    plays = list(sensible_plays(view))
    if not view.my_turn:
        # A jump-in sheds a card for nothing, unless it trades our hand for a longer one.
        plays = [play for play in plays if cards_saved(view, play) >= 0]
        return max(plays, key=lambda play: cards_saved(view, play), default=None)

    memory = recall(view, events, dice)
    moves: list[Move] = [*plays, *(action for action in view.actions if action != Catch())]
    can_play = view.phase == "play" and not all(map(view.is_bluff, view.fits))
    if can_play and Draw() in moves and not may_draw(view, view.hand):
        moves.remove(Draw())
    return moves[0] if len(moves) == 1 else choose(view, memory, moves)
