"""What holds in every position, under any options."""

from collections import Counter
from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from tools.harness.chance import random_rules, random_step
from uno_protocol.cards import ALL_CARDS, COLOURS, DARK_COLOURS, in_order
from uno_protocol.decks import DECKS
from uno_protocol.events import Flipped, Secret, TurnedUp, seen_by
from uno_protocol.moves import CallUno, Catch, Challenge, Draw, NameColour, Pass, Play
from uno_protocol.notation import read_step, write_step
from uno_tui.engine import Illegal, apply, deal, judge, view_of
from uno_tui.engine.state import Backs

SEEDS = range(100)
STEPS = 150
EVERY_COLOUR = COLOURS + DARK_COLOURS


def positions(seed):
    """Each position of a random round, with the step that is taken from it."""
    dice = Random(seed)
    rules, seats = random_rules(dice, deck=list(DECKS)[seed % len(DECKS)])
    state, _events = deal(rules, (0,) * seats, dice.randrange(seats), dice.randbytes(32))
    for _ in range(STEPS):
        if state.result:
            return
        step = random_step(state, dice)
        yield state, step, dice
        state, _events = apply(state, step)


def attempts(state, seat, dice):
    """Every simple move, every play of one card, and some of several, sensible or not."""
    hand = state.hands[seat]
    yield from (Draw(), Pass(), Challenge(), CallUno(), Catch(), *map(NameColour, EVERY_COLOUR))
    runs = [(card,) for card in {*hand, dice.choice(ALL_CARDS)}] + [()]
    for lead in dice.sample(hand, min(3, len(hand))):
        alike = [card for card in hand if card.face == lead.face]
        runs += tuple(dice.sample(alike, dice.randint(1, len(alike)))), (lead, dice.choice(hand))
    swaps = (None, seat, dice.randrange(len(state.hands) + 1))
    for cards, colour, swap in product(runs, (None, dice.choice(EVERY_COLOUR)), swaps):
        one_held = len(cards) == 1 and cards[0] in hand
        going = state.rules.going_down(hand, cards) if one_held else cards
        yield Play(cards, colour, swap, uno=len(hand) - len(going) == 1)


def is_refused(state, step):
    """`pytest.raises` would cost more than the refusal."""
    try:
        apply(state, step)
    except Illegal:
        return True
    return False


def every_card(state):
    """Each card with its back, if it has one, light face first."""
    faces = state.draw_pile + state.discards + state.set_aside
    if not (backs := state.backs):
        return Counter(sum(state.hands, faces))
    assert state.hands == tuple(in_order(face for face, _ in hand) for hand in backs.hands)
    piles = zip(faces, backs.draw_pile + backs.discards + backs.set_aside, strict=True)
    order = 1 if state.side == "light" else -1
    return Counter(pair[::order] for pair in sum(backs.hands, tuple(piles)))


@pytest.mark.parametrize("seed", SEEDS)
def test_no_card_is_lost_or_parts_from_its_back_and_someone_can_move(seed):
    for state, step, _dice in positions(seed):
        assert view_of(state, state.turn).legal_moves()
        after, _events = apply(state, step)
        cards = sum(after.hands, after.draw_pile + after.discards + after.set_aside)
        assert in_order(cards) == after.rules.cards.cards[after.side]
        assert every_card(after) == every_card(state)
        assert read_step(write_step(step)) == step


@pytest.mark.parametrize("seed", SEEDS)
def test_hands_keep_to_the_limit_and_only_a_single_card_is_exposed(seed):
    for state, _step, _dice in positions(seed):
        counts = list(map(len, state.hands))
        assert max(counts) < (state.rules.knock_out or 999)
        empty = [seat for seat, count in enumerate(counts) if not count]
        assert empty == sorted(state.out + state.knocked_out)
        assert state.exposed is None or counts[state.exposed] == 1
        assert (state.drawn is not None) == (state.phase == "drawn")
        assert (state.colour is None) == (state.phase == "colour")


@pytest.mark.parametrize("seed", SEEDS)
def test_the_view_lists_exactly_the_moves_that_the_engine_accepts(seed):
    for state, _step, dice in positions(seed):
        seat = dice.choice([state.turn, dice.randrange(len(state.hands))])
        view = view_of(state, seat)
        listed = set(view.legal_moves())
        assert all(judge(state, (seat, move)) is None for move in listed)
        for move in attempts(state, seat, dice):
            assert move in listed or is_refused(state, (seat, move))
        for card in set(view.hand) - set(view.fits):
            assert view.why_not(card) == judge(state, (seat, Play((card,))))


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_a_step_leaves_nothing_in_a_position_that_could_be_changed(seed):
    """Only what is immutable all the way down has a hash, and the same step gives the same one."""
    for state, step, _dice in positions(seed):
        assert len({apply(state, step)[0], apply(state, step)[0], state}) == 2


def test_a_view_calls_a_bluff_exactly_what_a_challenge_would_expose():
    verdicts = Counter()
    for seed in SEEDS:
        for state, _step, _dice in positions(seed):
            view = view_of(state, state.turn)
            for card in state.rules.cards.restricted.intersection(view.fits):
                after, _events = apply(state, (state.turn, Play((card,), view.colours[0])))
                played = after.open_challenge
                verdicts[view.is_bluff(card), bool(played and played.bluff)] += 1
            if any(isinstance(move, Play) and move.uno for move in view.legal_moves()):
                assert view.can_get_to_one
    assert set(verdicts) == {(True, True), (False, False)}


def with_other_secrets(state, seat, dice):
    """The same position, with all the cards that the seat cannot see dealt out anew."""
    others = [other for other in range(len(state.hands)) if other != seat]
    hidden = [*state.draw_pile, *state.set_aside]
    hidden += (card for other in others for card in state.hands[other])
    dice.shuffle(hidden)
    hands = list(state.hands)
    for other in others:
        hands[other] = in_order(hidden.pop() for _ in hands[other])
    set_aside = tuple(hidden.pop() for _ in state.set_aside)
    drawn = hands[state.turn][0] if state.drawn and state.turn != seat else state.drawn
    played = state.open_challenge
    if played and played.seat != seat:
        played = replace(played, hand=hands[played.seat], bluff=not played.bluff)
    return replace(
        state,
        hands=tuple(hands),
        draw_pile=tuple(hidden),
        set_aside=set_aside,
        backs=state.backs and with_other_backs(state.backs, hands, seat, dice),
        seed=dice.randbytes(32),
        drawn=drawn,
        open_challenge=played,
    )


def with_other_backs(backs, hands, seat, dice):
    """The backs that the seat cannot see are dealt out anew, and the others are paired anew."""
    own = [] if seat is None else [back for _face, back in backs.hands[seat]]
    hidden = [*own, *backs.draw_pile[1:], *backs.discards, *backs.set_aside]
    dice.shuffle(hidden)

    def some(count):
        return tuple(hidden.pop() for _ in range(count))

    pairs = []
    for holder, hand in enumerate(hands):
        idle = some(len(hand)) if holder == seat else [back for _, back in backs.hands[holder]]
        pairs.append(tuple(zip(hand, dice.sample(idle, len(idle)), strict=True)))
    pile = backs.draw_pile[:1] + some(len(backs.draw_pile[1:]))
    return Backs(tuple(pairs), pile, some(len(backs.discards)), some(len(backs.set_aside)))


@pytest.mark.parametrize("seed", SEEDS)
def test_what_a_seat_may_not_know_changes_neither_its_view_nor_its_events(seed):
    for state, step, dice in positions(seed):
        seat = dice.choice([None, *range(len(state.hands))])
        twin = with_other_secrets(state, seat, dice)
        assert view_of(twin, seat) == view_of(state, seat)
        if judge(twin, step):
            continue
        (after, events), (twin_after, twin_events) = apply(state, step), apply(twin, step)
        # A seat rightly learns what it draws, how a challenge ends, and how long a draw went on.
        learns = any(
            isinstance(event, Secret) and event.seat == seat for event in events + twin_events
        )
        shown = isinstance(step, tuple) and step[1] == Challenge()
        # So does everyone what is turned face up, or goes down beneath a Discard All.
        shown |= any(isinstance(event, Flipped | TurnedUp) for event in events)
        shown |= after.discards != twin_after.discards
        ends = [(list(map(len, end.hands)), len(end.set_aside)) for end in (after, twin_after)]
        if not (learns or shown) and ends[0] == ends[1]:
            assert seen_by(seat, events) == seen_by(seat, twin_events)
