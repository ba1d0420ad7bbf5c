"""Whether a move is legal. Nothing here changes a position."""

from uno_protocol.cards import Card, Cards
from uno_protocol.decks import COLOURS_OF
from uno_protocol.moves import (
    CallUno,
    Catch,
    Challenge,
    Draw,
    Foul,
    NameColour,
    Pass,
    Play,
    Step,
    Timeout,
)
from uno_protocol.view import Action
from uno_tui.engine.drawing import anything_to_draw
from uno_tui.engine.fitting import fitting, misfits
from uno_tui.engine.state import State


class Illegal(Exception):
    """A well-formed move that the rules refuse."""

    def __init__(self, foul: Foul) -> None:
        super().__init__(foul)
        self.foul = foul


def judge(state: State, step: Step) -> Foul | None:
    """Why the step is illegal, or None if it is legal."""
    if state.phase == "over":
        return "round_over"
    if isinstance(step, Timeout):
        timed = state.exposed is not None and state.rules.uno_check != "caught"
        return None if timed else "nobody_to_catch"
    seat, move = step
    if not 0 <= seat < len(state.hands):
        return "not_your_turn"
    if isinstance(move, Play):
        return _judge_play(state, seat, move)
    if seat == state.turn and move in turn_actions(state, fitting(state, seat, state.hands[seat])):
        return None
    match move:
        case CallUno():
            return None if state.exposed == seat else "nothing_to_call"
        case Catch():
            catchable = state.exposed not in (None, seat) and state.rules.uno_check != "forgotten"
            return None if catchable and state.hands[seat] else "nobody_to_catch"
        case _ if seat != state.turn:
            return "not_your_turn"
        case NameColour() if state.phase == "colour":
            return "colour_not_in_play"
        case _ if state.phase == "colour":
            return "colour_first"
        case NameColour():
            return "colour_not_wanted"
        case Draw():
            return "already_drew" if state.phase == "drawn" else "must_play"
        case Pass():
            return "must_play" if state.phase == "drawn" else "draw_first"
        case Challenge():
            return "nothing_to_challenge"


def uno_actions(state: State, seat: int) -> tuple[Action, ...]:
    """The late call or the catch, if the seat may make it."""
    return tuple(move for move in (CallUno(), Catch()) if not judge(state, (seat, move)))


def turn_actions(state: State, fits: Cards) -> tuple[Action, ...]:
    """The legal moves, other than plays, of the seat in turn, given the cards that it may play."""
    if state.phase == "play":
        may_draw = not fits or (state.rules.free_draw and anything_to_draw(state))
        return (Draw(),) if may_draw else ()
    if state.phase == "drawn":
        return (Pass(),) if state.rules.drawn_card == "may" else ()
    if state.phase == "owed":
        return (Draw(), Challenge()) if state.open_challenge else (Draw(),)
    return tuple(map(NameColour, COLOURS_OF[state.side])) if state.phase == "colour" else ()


def _judge_play(state: State, seat: int, play: Play) -> Foul | None:
    rules, hand, cards = state.rules, state.hands[seat], play.cards
    if not cards or (lead := cards[0]) not in hand:
        return "not_held"
    if len(cards) > 1:
        if foul := _judge_several(state, seat, cards):
            return foul
    elif not fitting(state, seat, cards):
        return _why_not(state, seat, lead)
    if rules.names_colour(lead):
        if play.colour not in COLOURS_OF[state.side]:
            return "colour_not_in_play" if play.colour else "colour_missing"
    elif play.colour:
        return "colour_not_wanted"
    if rules.swaps(lead) and len(cards) < len(hand):
        return None if play.swap != seat and play.swap in state.holders() else "swap_missing"
    return None if play.swap is None else "swap_not_wanted"


def _judge_several(state: State, seat: int, cards: Cards) -> Foul | None:
    rules, hand, lead = state.rules, state.hands[seat], cards[0]
    if any(cards.count(card) > hand.count(card) for card in cards):
        return "not_held"
    if not fitting(state, seat, (lead,)):
        return _why_not(state, seat, lead)
    alike = rules.goes_together(lead) and all(card.face == lead.face for card in cards)
    if not (alike and seat == state.turn and state.phase == "play"):
        return "one_at_a_time"
    return "not_as_last_card" if rules.bars(hand, cards) else None


def _why_not(state: State, seat: int, card: Card) -> Foul:
    if seat == state.turn and state.rules.bars(state.hands[seat], (card,)):
        return "not_as_last_card"
    misfit, misfit_four = misfits(state, seat)
    return misfit_four if card in state.rules.cards.restricted else misfit
