"""Which cards fit, and why the others do not."""

from functools import cache

from uno_protocol.cards import WILD_FOUR, Card, Colour
from uno_protocol.moves import Foul
from uno_protocol.view import Phase
from uno_tui.engine.state import State

_FOUR = Card.W4
_OTHERWISE: dict[Phase, Foul] = {
    "play": "no_match",
    "drawn": "only_drawn_card",
    "owed": "cards_owed",
    "colour": "colour_first",
}


def fitting(state: State, seat: int) -> frozenset[Card]:
    """A card in the seat's hand may be led now if, and only if, it is one of these."""
    phase, top = state.phase, state.discards[-1]
    if seat != state.turn:
        return frozenset([top] if state.rules.jump_in and phase == "play" and top.colour else [])
    if phase == "play":
        return _matches(state.colour, top, _FOUR in state.hands[seat] and _four_fits(state))
    if phase == "owed" and state.rules.stacking != "off":
        faces = (top.face, WILD_FOUR) if state.rules.stacking == "any" else (top.face,)
        return frozenset(card for card in Card if card.face in faces)
    return frozenset([state.drawn] if phase == "drawn" and state.drawn else [])


@cache
def _matches(colour: Colour | None, top: Card, four: bool) -> frozenset[Card]:
    coloured = [
        card for card in Card if card.colour and (card.colour is colour or card.face == top.face)
    ]
    return frozenset([*coloured, Card.W, *[Card.W4] * four])


def _four_fits(state: State) -> bool:
    rule, colour = state.rules.wild_four, state.colour
    if rule in ("challenge", "always"):
        return True
    in_colour = [card for card in state.hands[state.turn] if card.colour is colour]
    return not (in_colour if rule == "no_colour" else any(card.is_number for card in in_colour))


def why_not(state: State, seat: int | None, four: bool) -> Foul:
    """The reason is the same for every card that does not fit, unless it is a +4."""
    if state.phase == "over":
        return "round_over"
    if seat != state.turn:
        return "not_your_turn"
    if four and state.phase == "play":
        return "holds_colour" if state.rules.wild_four == "no_colour" else "holds_number"
    return _OTHERWISE[state.phase]
