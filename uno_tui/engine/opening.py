"""The deal and the opening card."""

from msgspec.structs import replace

from uno_protocol.cards import Card, Cards, in_order
from uno_protocol.events import Event, Flipped, Opened, Received, Reversed, Skipped
from uno_protocol.rules import Rules
from uno_tui.engine import piles
from uno_tui.engine.drawing import make_draw
from uno_tui.engine.scoring import end_if_one_is_left
from uno_tui.engine.shuffle import shuffled
from uno_tui.engine.state import Backs, State


def deal(
    rules: Rules, scores: tuple[int, ...], dealer: int, seed: bytes
) -> tuple[State, list[Event]]:
    """Begin a round, with one seat for each score.

    At a full table the few cards left over may have none to open on. Then all are dealt again.
    """
    state = _dealt(rules, scores, seed, 0)
    while not can_open(rules, state.draw_pile):
        state = _dealt(rules, scores, seed, state.shuffles)
    return open_round(state, dealer)


def _dealt(rules: Rules, scores: tuple[int, ...], seed: bytes, shuffle: int) -> State:
    """A position with the hands dealt, and no card turned up yet.

    Each side of the deck has a shuffle of its own, which pairs the faces anew.
    """
    deck, size, dealt = rules.cards, rules.hand_size, rules.hand_size * len(scores)
    shares = [slice(start, start + size) for start in range(0, dealt, size)]
    light, backs = shuffled(deck.cards["light"], seed, shuffle), None
    if deck.two_sided:
        dark = shuffled(deck.cards["dark"], seed, shuffle + 1)
        pairs = tuple(zip(light, dark, strict=True))
        backs = Backs(tuple(pairs[share] for share in shares), dark[dealt:])
    hands = tuple(in_order(light[share]) for share in shares)
    shuffles = shuffle + len(deck.cards)
    return State(
        rules, hands, light[dealt:], (), None, scores, backs=backs, seed=seed, shuffles=shuffles
    )


def can_open(rules: Rules, pile: Cards) -> bool:
    """Whether a pile has a card that a round can open on."""
    return any(_opens(rules, card) for card in pile)


def _opens(rules: Rules, card: Card) -> bool:
    return card.is_number if _needs_number(rules) else card not in rules.cards.restricted


def _needs_number(rules: Rules) -> bool:
    return rules.opening == "number" or rules.cards.opens_on_number


def open_round(state: State, dealer: int) -> tuple[State, list[Event]]:
    """Turn up the opening card, and let it act. The pile must be one that `can_open`."""
    state, first = _turn_up_opener(state), state.after(dealer)
    card = state.discards[-1]
    effect = state.rules.cards.effects[card]
    events: list[Event] = [Opened(dealer, card)]
    if effect.flips:
        state = piles.turn_over(state)
        events.append(Flipped(dealer, state.side, state.discards[-1]))
    events += (Received(seat, hand) for seat, hand in enumerate(state.hands))

    if state.colour is None:
        return replace(state, turn=first, phase="colour"), events
    if effect.skips:
        events.append(Skipped(first))
        first = state.after(first)
    elif effect.draws:
        state = make_draw(state, first, effect.draws, "owed", events)
        first = state.after(first)
    elif effect.reverses:
        events.append(Reversed(-1))
        state = replace(state, direction=-1)
        dealer_starts = state.rules.opening_reverse == "dealer" and state.hands[dealer]
        first = dealer if dealer_starts else state.after(dealer)
    return end_if_one_is_left(state.turn_to(first)), events


def _turn_up_opener(state: State) -> State:
    """Turn up cards until one can open the round.

    Cards before the first number stay beneath it. A +4 or its like is shuffled back.
    """
    if _needs_number(state.rules):
        numbers = [card.is_number for card in state.draw_pile]
        return piles.turn_up(state, numbers.index(True) + 1)
    while not _opens(state.rules, state.draw_pile[0]):
        state = piles.shuffle_pile(state)
    return piles.turn_up(state, 1)
