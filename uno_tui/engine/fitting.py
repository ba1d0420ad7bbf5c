"""Which cards fit, and why the others do not."""

from collections.abc import Container

from uno_protocol.cards import Card, Cards
from uno_protocol.moves import Foul
from uno_protocol.view import Phase
from uno_tui.engine.state import State

_OTHERWISE: dict[Phase, tuple[Foul, Foul]] = {
    "drawn": ("only_drawn_card", "only_drawn_card"),
    "owed": ("cards_owed", "cards_owed"),
    "colour": ("colour_first", "colour_first"),
    "over": ("round_over", "round_over"),
}


def fitting(state: State, seat: int, cards: Cards) -> Cards:
    """Which of these cards, sorted and from its hand, the seat may play now: once each."""
    kinds: Container[Card | None]
    if seat != state.turn:
        kinds = _to_jump_in(state)
    elif state.phase == "play":
        kinds = [card for card in cards if card.matches(state.colour, state.discards[-1].face)]
    elif state.phase == "drawn":
        kinds = (state.drawn,)
    else:
        kinds = _for_the_debt(state) if state.phase == "owed" else ()
    each_once = dict.fromkeys(cards)
    return tuple(card for card in each_once if card in kinds and _hand_allows(state, seat, card))


def _to_jump_in(state: State) -> Cards:
    top = state.discards[-1]
    return (top,) if state.rules.jump_in and state.phase == "play" and top.colour else ()


def _for_the_debt(state: State) -> list[Card]:
    hand = state.hands[state.turn]
    return [card for card in hand if _answers(state, card) or _deflects(state, card)]


def _hand_allows(state: State, seat: int, card: Card) -> bool:
    """Whether `wild_four` and `last_card` let a card go from this hand.

    Under the challenge rule an unfair +4 is allowed, as a bluff.
    """
    rules, hand = state.rules, state.hands[seat]
    governed = card in rules.cards.restricted and state.phase == "play"
    if governed and rules.wild_four != "challenge" and not rules.four_is_fair(hand, state.colour):
        return False
    return not rules.bars(hand, (card,))


def _answers(state: State, card: Card) -> bool:
    """Whether a card adds to the debt and passes it on. Only the last draw card counts."""
    stacking, effects, last = state.rules.stacking, state.rules.cards.effects, state.owed_for
    assert last is not None
    if stacking == "off" or not (effects[card].draws and effects[last].draws):
        return False
    if stacking == "same":
        return card.face == last.face
    as_large = effects[card].draws >= effects[last].draws
    return as_large or (stacking == "all" and card.colour is state.colour)


def _deflects(state: State, card: Card) -> bool:
    """Whether a card is a Skip or a Reverse that passes the debt on unchanged."""
    effect = state.rules.cards.effects[card]
    return (
        state.rules.deflect
        and state.owed > 0
        and (effect.skips or (effect.reverses and not effect.draws))
        and card.matches(state.colour, state.discards[-1].face)
    )


def misfits(state: State, seat: int | None) -> tuple[Foul, Foul]:
    """Why a card does not fit, and why one does not that `wild_four` governs."""
    if seat != state.turn and state.phase != "over":
        return "not_your_turn", "not_your_turn"
    if state.phase != "play":
        return _OTHERWISE[state.phase]
    if state.rules.wild_four == "no_colour":
        return "no_match", "holds_colour"
    return "no_match", "holds_number"
