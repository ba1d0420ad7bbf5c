"""Putting cards down, and what they do."""

from msgspec.structs import replace

from uno_protocol.cards import Card, without
from uno_protocol.decks import Effect
from uno_protocol.events import (
    Deflected,
    Event,
    Flipped,
    Played,
    Received,
    Reversed,
    Rotated,
    ShuffledHands,
    Skipped,
    SkippedEveryone,
    Swapped,
    WentOut,
)
from uno_protocol.moves import Play
from uno_tui.engine import piles, uno_window
from uno_tui.engine.drawing import pay_debt
from uno_tui.engine.scoring import end_round, round_is_over
from uno_tui.engine.state import OpenChallenge, State


def play(state: State, seat: int, move: Play, events: list[Event]) -> State:
    """Carry out a play that has been judged legal."""
    rules, cards, top = state.rules, move.cards, move.cards[-1]
    deck, colour = rules.cards, top.colour or move.colour
    effect = deck.effects[top]
    # These two are judged on the hand as it was before any UNO penalty that this play sets off.
    last = len(cards) == len(state.hands[seat])
    challenge = _open_challenge(state, seat, top) if effect.restricted and not last else None
    state = uno_window.close(state, events)

    if effect.discards_colour:
        cards = rules.going_down(state.hands[seat], cards)
    events.append(Played(seat, cards, colour, seat != state.turn))
    state = piles.discard(state, seat, cards, colour)

    left = len(state.hands[seat])
    if not last and rules.moves_hands(top):
        state = _move_hands(state, seat, move, events)
    elif left == 1:
        state = uno_window.down_to_one(state, seat, move.uno, events)
    elif not left:
        events.append(WentOut(seat))
        state = replace(state, out=(*state.out, seat))

    over = not left and round_is_over(state)
    if over and not deck.last_card_acts:
        return end_round(state.turn_past(seat))
    if effect.reverses and len(move.cards) % 2:
        state = replace(state, direction=-state.direction)
        events.append(Reversed(state.direction))
    if effect.draws or effect.draws_to_colour:
        state = _make_owe(state, seat, effect, challenge, over, events)
    elif state.phase == "owed":
        events.append(Deflected(seat, state.after(seat)))
        state = _collect(replace(state, open_challenge=None), state.after(seat), not over, events)
    elif effect.flips:
        state = _flip(state, seat, events)
    elif effect.roulette:
        state = _await_colour(state, state.after(seat))
    else:
        state = _pass_turn(state, seat, effect, len(move.cards), over, events)
    return end_round(state) if over else state


def _open_challenge(state: State, seat: int, card: Card) -> OpenChallenge | None:
    """What a challenge of the card being played would find, or None if there can be none."""
    if state.rules.wild_four != "challenge" or state.phase == "owed":
        return None
    hand = without(state.hands[seat], (card,))
    return OpenChallenge(seat, hand, bluff=not state.rules.four_is_fair(hand, state.colour))


def _move_hands(state: State, seat: int, move: Play, events: list[Event]) -> State:
    """Swap two hands, pass every hand on, or shuffle them all together."""
    holders = state.holders()
    if move.swap is not None:
        events.append(Swapped(seat, move.swap))
        receivers = [move.swap, seat]
        state = piles.pass_hands(state, {seat: move.swap, move.swap: seat})
    elif state.rules.rotates(move.cards[-1]):
        events.append(Rotated(state.direction))
        receivers = [state.after(holder) for holder in holders]
        state = piles.pass_hands(state, dict(zip(holders, receivers, strict=True)))
    else:
        events.append(ShuffledHands(seat))
        receivers = sorted(holders, key=lambda holder: holder <= seat)  # From the left, leftwards.
        state = piles.redeal(state, receivers)
    events += (Received(receiver, state.hands[receiver]) for receiver in receivers)
    return state


def _make_owe(
    state: State,
    seat: int,
    effect: Effect,
    challenge: OpenChallenge | None,
    over: bool,
    events: list[Event],
) -> State:
    """Add the top card to the debt, which waits if it may be challenged, answered or deflected."""
    rules, card = state.rules, state.discards[-1]
    comes_back = effect.reverses and _is_one_of_two(state, seat)
    can_be_passed_on = effect.draws > 0 and (rules.stacking != "off" or rules.deflect)
    waits = not over and (challenge is not None or can_be_passed_on)
    owed = state.owed + effect.draws
    state = replace(
        state, phase="owed", drawn=None, owed=owed, owed_for=card, open_challenge=challenge
    )
    state = _collect(state, seat if comes_back else state.after(seat), waits, events)
    return replace(state, exposed=None) if comes_back and len(state.hands[seat]) != 1 else state


def _collect(state: State, debtor: int, waits: bool, events: list[Event]) -> State:
    if waits:
        return replace(state, turn=debtor)
    return pay_debt(state, debtor, "owed", events).turn_past(debtor)


def _flip(state: State, seat: int, events: list[Event]) -> State:
    state = piles.turn_over(state)
    events.append(Flipped(seat, state.side, state.discards[-1]))
    events += (Received(holder, state.hands[holder]) for holder in state.holders())
    if state.colour is None and state.hands[seat]:
        return _await_colour(state, seat)
    return state.turn_past(seat)


def _await_colour(state: State, seat: int) -> State:
    return replace(state.turn_to(seat), phase="colour", naming_ends_turn=True)


def _pass_turn(
    state: State, seat: int, effect: Effect, cards: int, over: bool, events: list[Event]
) -> State:
    if effect.skips_everyone and not over:
        events.append(SkippedEveryone(seat))
        return state.turn_to(seat)
    skips = effect.skips
    if effect.reverses and cards % 2:
        skips = state.rules.reverse_skips and _is_one_of_two(state, seat)
    following = state.after(seat)
    if skips and not over:
        events.append(Skipped(following))
        following = state.after(following)
    return state.turn_to(following)


def _is_one_of_two(state: State, seat: int) -> bool:
    """Whether the seat is one of exactly two that hold cards."""
    return bool(state.hands[seat]) and len(state.holders()) == 2
