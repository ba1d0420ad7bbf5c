"""Which cards fit."""

from uno_protocol.cards import DRAW_TWO, Card
from uno_protocol.moves import Foul
from uno_tui.engine.state import State


def misfit(state: State, seat: int, card: Card) -> Foul | None:
    """Why a seat may not lead with a card of its hand now, if it may not."""
    phase = state.phase
    if phase == "over":
        return "round_over"
    if seat != state.turn:
        twin = card is state.discards[-1] and card.colour is not None
        return None if twin and state.rules.jump_in and phase == "play" else "not_your_turn"
    if phase == "play":
        return mismatch(state, card)
    if phase == "drawn":
        return None if card is state.drawn else "only_drawn_card"
    if phase == "owed":
        return None if _answers(state, card) else "cards_owed"
    return "colour_first"


def mismatch(state: State, card: Card) -> Foul | None:
    """Why a card does not go on the discards in an ordinary turn."""
    if card.colour is not None:
        matches = card.colour is state.colour or card.face == state.discards[-1].face
        return None if matches else "no_match"
    if card is Card.W4:
        in_colour = [held for held in state.hands[state.turn] if held.colour is state.colour]
        if state.rules.wild_four == "no_colour" and in_colour:
            return "holds_colour"
        if state.rules.wild_four == "no_number" and any(held.is_number for held in in_colour):
            return "holds_number"
    return None


def holds_a_fit(state: State) -> bool:
    return any(mismatch(state, card) is None for card in state.hands[state.turn])


def _answers(state: State, card: Card) -> bool:
    top, stacking = state.discards[-1], state.rules.stacking
    if card.face == top.face:
        return stacking != "off"
    return stacking == "any" and card is Card.W4 and top.face == DRAW_TWO
