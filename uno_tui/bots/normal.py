"""The normal level: rules of thumb, no memory, and now and then a forgotten UNO."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from uno_protocol.cards import without
from uno_protocol.events import Event
from uno_protocol.moves import CallUno, Catch, Challenge, Draw, Move, NameColour, Pass, Play
from uno_protocol.view import View
from uno_tui.bots.easy import longest_colour
from uno_tui.bots.plays import can_catch_a_rival, cards_saved, seat_after, sensible_plays

FORGETS_UNO = 0.06
REMEMBERS_LATE = 0.5
CHALLENGES_FROM = 9
"""A hand of so many cards seldom lacks a colour, so its +4 is worth a doubt."""
DOUBTS = 0.3
NEARLY_OUT = 2

# What a play is worth, in cards left of the colour that it puts in force.
CARD_SHED = 4.0
POINT_SHED = 0.03
"""Only enough to break ties, in favour of the dearer card."""
WILD_SPENT = -20.0
"""A wild is kept for when nothing else fits."""
RIVAL_STOPPED = 25.0
"""More than a wild is worth: it is no use in hand once someone else is out."""


def normal(view: View, events: Sequence[Event], dice: Random) -> Move | None:
    if can_catch_a_rival(view):
        return Catch()
    if CallUno() in view.actions and dice.random() < REMEMBERS_LATE:
        return CallUno()
    if plays := [play for play in sensible_plays(view) if not view.is_bluff(play.cards[0])]:
        best = max(plays, key=lambda play: _worth(view, play))
        return replace(best, uno=False) if best.uno and dice.random() < FORGETS_UNO else best
    if not view.my_turn:
        return None
    if view.phase == "colour":
        return NameColour(longest_colour(view))
    if Challenge() in view.actions and _doubts(view, dice):
        return Challenge()
    for move in Draw(), Pass():
        if move in view.actions:
            return move
    # The rules leave nothing but the bluff.
    return max(sensible_plays(view), key=lambda play: _worth(view, play))


def _doubts(view: View, dice: Random) -> bool:
    assert view.seat is not None
    attacker = seat_after(view, view.seat, -view.direction)
    return view.counts[attacker] >= CHALLENGES_FROM and dice.random() < DOUBTS


def _worth(view: View, play: Play) -> float:
    assert view.seat is not None
    cards = view.rules.going_down(view.hand, play.cards)
    top, rest = cards[-1], without(view.hand, cards)
    colour = top.colour or play.colour
    worth = CARD_SHED * (len(cards) + cards_saved(view, play))
    worth += sum(card.colour is colour for card in rest if card.colour)
    worth += POINT_SHED * view.points([top]) if top.colour else WILD_SPENT

    following = seat_after(view, view.seat, view.direction)
    if view.effect(top).stops_next and view.counts[following] <= NEARLY_OUT:
        worth += RIVAL_STOPPED
    return worth
