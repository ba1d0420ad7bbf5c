"""The deal and the opening card."""

from msgspec.structs import replace

from uno_protocol.cards import DECK, DRAW_TWO, REVERSE, SKIP, Card, in_order
from uno_protocol.events import Event, Opened, Received, Reversed, Skipped
from uno_protocol.rules import Rules
from uno_tui.engine.drawing import make_draw
from uno_tui.engine.shuffle import shuffled
from uno_tui.engine.state import State


def deal(
    rules: Rules, scores: tuple[int, ...], dealer: int, seed: bytes
) -> tuple[State, list[Event]]:
    """Begin a round, with one seat for each score."""
    deck, size, seats = shuffled(DECK, seed, 0), rules.hand_size, len(scores)
    hands = tuple(in_order(deck[seat * size : (seat + 1) * size]) for seat in range(seats))
    dealt = State(rules, hands, deck[seats * size :], (), None, scores, seed=seed, shuffles=1)
    return open_round(dealt, dealer)


def open_round(state: State, dealer: int) -> tuple[State, list[Event]]:
    """Turn up the opening card. The pile must hold a card other than a +4."""
    while state.draw_pile[0] is Card.W4:
        pile = shuffled(state.draw_pile, state.seed, state.shuffles)
        state = replace(state, draw_pile=pile, shuffles=state.shuffles + 1)
    card, first = state.draw_pile[0], state.after(dealer)
    state = replace(
        state, draw_pile=state.draw_pile[1:], discards=(card,), colour=card.colour, turn=first
    )
    events: list[Event] = [Opened(dealer, card)]
    events += (Received(seat, hand) for seat, hand in enumerate(state.hands))

    if card is Card.W:
        state = replace(state, phase="colour")
    elif card.face == SKIP:
        events.append(Skipped(first))
        state = state.turn_to(state.after(first))
    elif card.face == DRAW_TWO:
        state = make_draw(state, first, 2, "owed", events).turn_to(state.after(first))
    elif card.face == REVERSE:
        events.append(Reversed(-1))
        state = replace(state, direction=-1)
        state = state.turn_to(
            dealer if state.rules.opening_reverse == "dealer" else state.after(dealer)
        )
    return state, events
