"""Playing a position out to the end of its round, by rules of thumb that cost next to nothing."""

from typing import NamedTuple

from uno_protocol.cards import Card, Cards, Colour, without
from uno_protocol.decks import COLOURS_OF
from uno_protocol.moves import Draw, Move, NameColour, Pass, Play
from uno_tui.engine import State, apply
from uno_tui.engine.fitting import fitting

MOST_STEPS = 1000
"""A playout that is still going then counts as not won."""
_NEARLY_OUT = 2
_DRAW, _PASS = Draw(), Pass()


class Playout(NamedTuple):
    is_won: bool
    steps: int


def play_out(state: State, move: Move) -> Playout:
    """Make a move for the seat in turn, and go on until it is known whether its side wins."""
    side = state.rules.side(state.turn, len(state.hands))
    for steps in range(1, MOST_STEPS + 1):
        state, _events = apply(state, (state.turn, move))
        if state.out or state.result:
            return Playout(state.round_winner in side, steps)
        move = quick_move(state)
    return Playout(False, MOST_STEPS)


def quick_move(state: State) -> Move:
    """Much what the normal level does, from the hand in turn and the others' sizes alone.

    It never forgets UNO, bluffs, challenges or jumps in. It skips the view, which costs as much
    as the move.
    """
    rules, hand = state.rules, state.hands[state.turn]
    if state.phase == "colour":
        return NameColour(_longest_colour(state, hand))
    fits = fitting(state, state.turn, hand)
    if not fits:
        return _DRAW
    card = fits[0] if len(fits) == 1 else _best(state, hand, fits)
    if state.phase == "drawn" and rules.drawn_card == "may" and _is_bluff(state, hand, card):
        return _PASS
    cards: Cards = (card,)
    if state.phase == "play" and rules.goes_together(card):
        run = (card, *(each for each in without(hand, cards) if each.face == card.face))
        cards = cards if rules.bars(hand, run) else run
    colour = _longest_colour(state, hand) if rules.names_colour(card) else None
    swap = _shortest_other(state) if rules.swaps(card) and len(cards) < len(hand) else None
    return Play(cards, colour, swap, uno=True)


def _best(state: State, hand: Cards, fits: Cards) -> Card:
    """Stop one who is nearly out. Else keep the wilds, and stay in the longest colour."""
    rules, colours = state.rules, [card.colour for card in hand]
    is_urgent = len(state.hands[state.after(state.turn)]) <= _NEARLY_OUT

    def preference(card: Card) -> tuple[bool, bool, bool, int, int]:
        stops = rules.cards.effects[card].stops_next
        gain = len(hand) - 1 - len(state.hands[_shortest_other(state)]) if rules.swaps(card) else 0
        return (
            not _is_bluff(state, hand, card),
            is_urgent and stops,
            card.colour is not None,
            colours.count(card.colour) + 4 * gain,
            card.points,
        )

    return max(fits, key=preference)


def _is_bluff(state: State, hand: Cards, card: Card) -> bool:
    rules = state.rules
    return card in rules.cards.restricted and not rules.four_is_fair(hand, state.colour)


def _longest_colour(state: State, hand: Cards) -> Colour:
    return max(COLOURS_OF[state.side], key=[card.colour for card in hand].count)


def _shortest_other(state: State) -> int:
    others = (seat for seat in state.holders() if seat != state.turn)
    return min(others, key=lambda seat: len(state.hands[seat]))
