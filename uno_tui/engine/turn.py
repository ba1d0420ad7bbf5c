"""Applying one step, a seat's move or a timeout, to a position."""

from msgspec.structs import replace

from uno_protocol.cards import Cards, Colour
from uno_protocol.events import Challenged, Event, Named, Passed, Shown
from uno_protocol.moves import (
    CallUno,
    Catch,
    Challenge,
    Draw,
    NameColour,
    Pass,
    Play,
    Step,
    Timeout,
)
from uno_tui.engine import uno_window
from uno_tui.engine.drawing import (
    anything_to_draw,
    at_the_limit,
    finish_draw,
    pay_debt,
    spin_roulette,
    take,
)
from uno_tui.engine.fitting import fitting
from uno_tui.engine.judge import Illegal, judge
from uno_tui.engine.playing import play
from uno_tui.engine.scoring import end_if_one_is_left
from uno_tui.engine.state import State

_FOR_A_WRONG_CHALLENGE = 2


def apply(state: State, step: Step) -> tuple[State, list[Event]]:
    """The position after a step, and all that happened, secrets included. Raises Illegal."""
    if foul := judge(state, step):
        raise Illegal(foul)
    events: list[Event] = []
    if isinstance(step, Timeout):
        return uno_window.penalise(state, None, events), events
    seat, move = step
    match move:
        case Play():
            state = play(state, seat, move, events)
        case Draw():
            state = _draw(uno_window.close(state, events), seat, events)
        case Pass():
            events.append(Passed(seat))
            state = state.turn_past(seat)
        case Challenge():
            state = _challenge(uno_window.close(state, events), seat, events)
        case NameColour(colour):
            state = _name_colour(state, seat, colour, events)
        case CallUno():
            state = uno_window.call(state, seat, events)
        case Catch():
            state = uno_window.penalise(state, seat, events)
    return end_if_one_is_left(state), events


def _draw(state: State, seat: int, events: list[Event]) -> State:
    if state.phase == "owed":
        return pay_debt(state, seat, "owed", events).turn_past(seat)
    drawn: Cards = ()
    fits = False
    while anything_to_draw(state):
        state, card = take(state, seat, 1, events)
        drawn += card
        if at_the_limit(state, seat):
            break
        fits = bool(fitting(state, seat, card))
        if fits or not state.rules.draw_until_playable:
            break
    state = finish_draw(state, seat, drawn, "turn", events)
    return replace(state, phase="drawn", drawn=drawn[-1]) if fits else state.turn_past(seat)


def _challenge(state: State, seat: int, events: list[Event]) -> State:
    played = state.open_challenge
    assert played is not None
    events += Challenged(seat, played.seat, played.bluff), Shown(seat, played.hand, played.seat)
    if played.bluff:
        return pay_debt(state, played.seat, "bluff", events).turn_to(seat)
    return pay_debt(state, seat, "challenge", events, _FOR_A_WRONG_CHALLENGE).turn_past(seat)


def _name_colour(state: State, seat: int, colour: Colour, events: list[Event]) -> State:
    events.append(Named(seat, colour))
    state = replace(state, colour=colour)
    if state.rules.cards.effects[state.discards[-1]].roulette:
        state = spin_roulette(state, seat, events)
    return state.turn_past(seat) if state.naming_ends_turn else state.turn_to(seat)
