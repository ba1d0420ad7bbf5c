"""The UNO window."""

from msgspec.structs import replace

from uno_protocol.events import CalledUno, Event, MissedUno
from uno_tui.engine.drawing import make_draw
from uno_tui.engine.state import State


def down_to_one(state: State, seat: int, called: bool, events: list[Event]) -> State:
    if called:
        return call(state, seat, events)
    return state if state.rules.uno_check == "off" else replace(state, exposed=seat)


def call(state: State, seat: int, events: list[Event]) -> State:
    events.append(CalledUno(seat))
    return replace(state, exposed=None)


def penalise(state: State, caught_by: int | None, events: list[Event]) -> State:
    assert state.exposed is not None
    events.append(MissedUno(state.exposed, caught_by))
    state = make_draw(state, state.exposed, state.rules.uno_penalty, "uno", events)
    return replace(state, exposed=None)


def play_goes_on(state: State, events: list[Event]) -> State:
    """The next move closes the window: too late to catch, and too late to call."""
    if state.exposed is None:
        return state
    if state.rules.uno_check == "caught":
        return replace(state, exposed=None)
    return penalise(state, None, events)
