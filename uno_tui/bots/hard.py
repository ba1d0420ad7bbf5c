"""Counts cards, reads hands from draws, plans its turn and plays for the scoring rule."""

from collections.abc import Sequence
from random import Random

from uno_protocol.events import Event
from uno_protocol.moves import CallUno, Catch, Challenge, Draw, Move, NameColour, Pass, Play
from uno_protocol.view import View
from uno_tui.bots.bluffing import cards_risked, should_challenge
from uno_tui.bots.easy import longest_colour
from uno_tui.bots.memory import Memory
from uno_tui.bots.planning import Plan
from uno_tui.bots.plays import can_catch_a_rival, cards_saved, is_bluff, sensible_plays
from uno_tui.bots.weights import CARD


def hard(view: View, events: Sequence[Event], dice: Random) -> Move | None:
    if CallUno() in view.actions:
        return CallUno()
    if can_catch_a_rival(view):
        return Catch()
    plays = list(sensible_plays(view))
    if not view.my_turn:
        # A jump-in sheds a card for nothing, unless it trades our hand for a longer one.
        plays = [play for play in plays if cards_saved(view, play) >= 0]
        return max(plays, key=lambda play: cards_saved(view, play), default=None)
    if view.colour is None:
        return NameColour(longest_colour(view.hand))
    if not plays:
        doubts = Challenge() in view.actions and should_challenge(view, Memory(view, events))
        return Challenge() if doubts else Draw()

    memory = Memory(view, events)
    plan = Plan(view, memory)

    def worth(play: Play) -> float:
        risked = cards_risked(view, memory) if is_bluff(view, play.cards[0]) else 0.0
        return plan.worth(play) - CARD * risked

    worths: dict[Move, float] = {play: worth(play) for play in plays}
    if Pass() in view.actions:
        worths[Pass()] = plan.worth_of_waiting(view.colour)
    elif Draw() in view.actions and view.phase == "play" and plan.may_draw(view.hand):
        worths[Draw()] = plan.worth_of_waiting(view.colour)
    return max(worths, key=worths.__getitem__)
