"""A hint is the hard bot's move, from what the seat knows, with the reason that decided it."""

from collections import Counter, defaultdict
from functools import cache
from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

from tests.bots.positions import FIVE, play, position
from uno_protocol.cards import Card, Colour, in_order
from uno_protocol.events import Drew, Opened, Played
from uno_protocol.moves import Draw
from uno_protocol.rules import PRESETS
from uno_tui.bots.fitted_weights import FITTED
from uno_tui.bots.hard import hard
from uno_tui.bots.levels import LEVELS
from uno_tui.bots.match import Player, play_round
from uno_tui.bots.memory import Memory
from uno_tui.bots.search import MoveSearch
from uno_tui.bots.weights import fitted_weights, traits_of
from uno_tui.coach.hint import Adviser
from uno_tui.coach.reasons import NEW_HAND, TOPICS, Fact, Reason, topic_of
from uno_tui.engine import deal, view_of
from uno_tui.languages import LANGUAGES
from uno_tui.text.hints import REASONS, move_line, reason_line
from uno_tui.text.language import Locale, using
from uno_tui.text.layout import wrap
from uno_tui.text.lines import text_of

DECKS = ["classic", "party", "flip", "no-mercy"]
NAMES = "Di", "Boris", "Ana", "Emil"


@cache
def turns(preset):
    """Seat 0's turns in a few rounds, each as the whole position and the events that it saw."""
    found = []
    for seed, seats in enumerate([2, 4, 3, 2]):
        players = [Player("", LEVELS["normal"], Random(seed), []) for _ in range(seats)]
        dealt = deal(PRESETS[preset], (0,) * seats, 0, Random(seed).randbytes(32))
        last = None
        for state in play_round(*dealt, players, Random(seed)):
            # A position's own events reach the players after it has been yielded.
            if last and last.turn == 0:
                found.append((last, list(players[0].seen)))
            last = state
    return found[:150]


def hint_in(state, events=()):
    return Adviser().hint(view_of(state, 0), events)


@pytest.mark.parametrize("preset", DECKS)
def test_it_is_the_move_of_the_hard_bot(preset):
    for state, events in turns(preset):
        assert hint_in(state, events).move == hard(view_of(state, 0), events, Random())


@pytest.mark.parametrize("preset", ["classic", "party", "no-mercy"])
def test_other_hidden_cards_give_the_same_advice(preset):
    dice, differing = Random(1), 0
    for state, events in turns(preset):
        hidden = [*sum(state.hands[1:], ()), *state.draw_pile]
        dice.shuffle(hidden)
        others = [in_order(hidden.pop() for _ in hand) for hand in state.hands[1:]]
        dealt_anew = replace(state, hands=(state.hands[0], *others), draw_pile=tuple(hidden))
        differing += dealt_anew.hands != state.hands
        assert hint_in(dealt_anew, events) == hint_in(state, events)
    assert differing > 30


def lead(view, events, hint, without=None):
    """How far the hint is ahead of the runner-up for a bot that is blind to one topic."""
    weights = fitted_weights(traits_of(view)).items()
    kept = defaultdict(float, {name: each for name, each in weights if topic_of(name) != without})
    search = MoveSearch(view, Memory(view, events), kept)
    return search.score(hint.move).worth - search.score(hint.runner_up).worth


@pytest.mark.parametrize("preset", DECKS)
def test_without_the_reason_the_choice_changes_or_narrows(preset):
    outcomes = Counter()
    for state, events in turns(preset):
        view, hint = view_of(state, 0), hint_in(state, events)
        # The others take the place of a whole position, and a line of several plays would change.
        is_one_play = sum(map(bool, view.counts)) > 2 and not any(
            view.effect(card).skips_everyone for card in view.fits
        )
        if hint.reason.topic not in (None, NEW_HAND, "way_out", "knock_out") and is_one_play:
            blind = lead(view, events, hint, without=hint.reason.topic)
            assert blind < lead(view, events, hint), hint
            outcomes["changes" if blind <= 0 else "narrows"] += 1
    assert outcomes["changes"] > outcomes["narrows"]


@pytest.mark.parametrize("colour", [Colour.GREEN, Colour.BLUE])
def test_the_advice_and_its_reason_follow_the_colour_that_a_rival_drew_on(colour):
    state = position("G5 B5 R9 R8", "Y1 Y2 R1 R2 R3 R4 Y3 Y4", "Y6 Y8 R6 R7 Y9 G1", top="Y5")
    events = [Opened(2, Card(f"{colour}7")), Drew(1, 1, "turn")]
    events += [Played(2, (Card("Y7"),), Colour.YELLOW)]
    hint = hint_in(state, events)
    assert hint.move == play(f"{colour}5")
    assert hint.reason == Reason("drew_on", 1, colour, topic="their_cards")


def test_with_no_choice_it_says_so():
    assert hint_in(position("B1 B2", FIVE)) == (Draw(), Reason("nothing_fits"), None)
    assert hint_in(position("R1 B2 B3", FIVE, free_draw=False))[:2] == (
        play("R1"),
        Reason("only_card"),
    )


def test_every_feature_has_a_topic_and_every_fact_has_words():
    assert {*map(topic_of, [*FITTED, "knocks_out"])} == {*TOPICS, NEW_HAND}
    assert set(REASONS) == set(get_args(Fact))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_reason_fits_the_two_rows_of_the_narrowest_prompt(language):
    with using(Locale(language)):
        for fact in REASONS:
            line = reason_line(Reason(fact, 1, Colour.YELLOW, Card("W+4")), NAMES)
            assert len(wrap(line, 38)) <= 2, text_of(line)


@pytest.mark.parametrize("preset", DECKS)
def test_a_reason_names_all_that_its_sentence_needs(preset):
    for state, events in turns(preset):
        move, reason, _ = hint_in(state, events)
        named = {"name": reason.seat, "colour": reason.colour, "card": reason.card}
        assert all(f"{{{key}}}" not in REASONS[reason.fact] for key in named if named[key] is None)
        assert text_of(move_line(move, view_of(state, 0), NAMES)).startswith("Hint: ")
