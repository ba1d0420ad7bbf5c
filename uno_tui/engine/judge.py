"""Whether a move is legal. Nothing here changes a position."""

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
from uno_tui.engine.drawing import anything_to_draw
from uno_tui.engine.fitting import holds_a_fit, misfit
from uno_tui.engine.state import State, without


class Illegal(Exception):
    """A well-formed move that the rules refuse."""

    def __init__(self, foul: Foul) -> None:
        super().__init__(foul)
        self.foul = foul


def judge(state: State, step: Step) -> Foul | None:
    if state.phase == "over":
        return "round_over"
    if isinstance(step, Timeout):
        timed = state.exposed is not None and state.rules.uno_check != "caught"
        return None if timed else "nobody_to_catch"
    seat, move = step
    if not 0 <= seat < len(state.hands):
        return "not_your_turn"
    match move:
        case Play():
            return _judge_play(state, seat, move)
        case CallUno():
            return None if state.exposed == seat else "nothing_to_call"
        case Catch():
            catchable = state.exposed not in (None, seat) and state.rules.uno_check != "forgotten"
            return None if catchable and state.hands[seat] else "nobody_to_catch"
        case _ if seat != state.turn:
            return "not_your_turn"
        case NameColour():
            return None if state.phase == "colour" else "colour_not_wanted"
        case _ if state.phase == "colour":
            return "colour_first"
        case Draw():
            return _judge_draw(state)
        case Pass() if state.phase == "drawn":
            return None if state.rules.drawn_card == "may" else "must_play"
        case Pass():
            return "draw_first"
        case Challenge():
            return None if state.open_four else "nothing_to_challenge"


def _judge_draw(state: State) -> Foul | None:
    if state.phase == "drawn":
        return "already_drew"
    if state.phase == "owed" or (state.rules.free_draw and anything_to_draw(state)):
        return None
    return "must_play" if holds_a_fit(state) else None


def _judge_play(state: State, seat: int, play: Play) -> Foul | None:
    try:
        lead, rest = play.cards[0], without(state.hands[seat], play.cards)
    except (IndexError, ValueError):
        return "not_held"
    if foul := misfit(state, seat, lead):
        return foul
    if len(play.cards) > 1 and not (
        seat == state.turn
        and state.phase == "play"
        and state.rules.goes_together(lead)
        and all(card.face == lead.face for card in play.cards)
    ):
        return "one_at_a_time"
    if (lead.colour is None) == (play.colour is None):
        return "colour_not_wanted" if lead.colour else "colour_missing"
    if rest and state.rules.swaps(lead):
        return None if play.swap != seat and play.swap in state.holders() else "swap_missing"
    return None if play.swap is None else "swap_not_wanted"
