"""The bots that come with the game."""

from collections.abc import Iterator
from hashlib import sha256
from random import Random

import pytest
from msgspec.structs import replace

from tests.bots.positions import FIVE, answer, answers, play, position
from tools.harness.chance import random_rules
from uno_protocol.cards import COLOURS
from uno_protocol.decks import DECKS
from uno_protocol.events import (
    Event,
    seen_by,
)
from uno_protocol.moves import CallUno, Catch, Draw, Move, Play
from uno_protocol.rules import PRESETS
from uno_tui.bots import Bot
from uno_tui.bots.cautious import least_harmful
from uno_tui.bots.easy import easy
from uno_tui.bots.hard import hard
from uno_tui.bots.match import play_match
from uno_tui.bots.normal import normal
from uno_tui.bots.pacing import has_a_move
from uno_tui.engine import State, apply, deal, judge, view_of

DECK_NAMES = list(DECKS)


def random_positions(seed: int) -> Iterator[tuple[State, int, list[Event]]]:
    """Each seat that has a move, with what it has seen, through a round of careless play."""
    dice = Random(seed)
    rules, seats = random_rules(dice, deck=DECK_NAMES[seed % len(DECK_NAMES)])
    state, events = deal(rules, (0,) * seats, 0, dice.randbytes(32))
    for _ in range(120):
        views = {seat: view_of(state, seat) for seat in range(seats)}
        movers = [seat for seat, view in views.items() if has_a_move(view)]
        if not movers:
            return
        yield from ((state, seat, seen_by(seat, events)) for seat in movers)
        view = views[mover := dice.choice(movers)]
        moves: list[Move] = [*view.actions]
        for card in view.fits:
            colour = dice.choice(view.colours) if rules.names_colour(card) else None
            moves += [Play((card,), colour, dice.choice(view.swaps((card,)) or (None,)))] * 3
        state, happened = apply(state, (mover, dice.choice(moves)))
        events += happened


@pytest.mark.parametrize("seed", range(40))
def test_every_bot_moves_legally_under_any_options_and_with_events_missing(seed: int) -> None:
    dice = Random(seed)
    for state, seat, events in random_positions(seed):
        view = view_of(state, seat)
        tail = events[dice.randrange(len(events)) :]
        holed = [event for event in events if dice.random() < 0.6]
        moves = [bot(view, events, dice) for bot in (easy, normal, hard)]
        moves += [hard(view, tail, dice), hard(view, holed, dice)]
        moves += [least_harmful(view)] if view.my_turn else []
        for move in moves:
            assert judge(state, (seat, move)) is None if move else not view.my_turn


def test_easy_draws_only_when_nothing_fits_and_never_challenges_or_catches() -> None:
    for seed in range(20):
        for state, seat, events in random_positions(seed):
            view = view_of(state, seat)
            move = easy(view, events, Random(seed))
            if not view.my_turn:
                assert move is None
            elif view.fits:
                assert isinstance(move, Play)
                assert (len(move.cards), move.uno) == (1, view.left_after(move.cards) == 1)
            elif view.phase != "colour":
                assert move == Draw()


def test_easy_plays_a_drawn_card_that_fits() -> None:
    state = position("G1 G2", FIVE, after=["0 draw"])
    assert state.phase == "drawn"
    assert answer(easy, state) == play("R0")


def test_easy_picks_evenly_among_the_coloured_cards_that_fit() -> None:
    picked = answers(easy, position("R1 RS G5 B2 W W+4", FIVE), times=600)
    assert set(picked) == {play("R1"), play("RS"), play("G5")}
    assert min(picked.values()) > 160


def test_easy_then_plays_a_wild_with_any_colour_and_last_a_four_with_its_longest() -> None:
    picked = answers(easy, position("B1 B2 G3 W W+4", FIVE), times=50)
    assert set(picked) == {play(f"W {colour}") for colour in COLOURS}
    assert set(answers(easy, position("B1 B2 G3 W+4", FIVE), times=50)) == {play("W+4 B")}


def test_normal_now_and_then_forgets_uno_and_hard_never_does() -> None:
    state = position("R1 G2", FIVE)
    assert 10 < answers(normal, state, times=500)[play("R1")] < 60
    assert set(answers(hard, state, times=50)) == {play("R1 uno")}
    assert answer(hard, position("R1 G2", FIVE, after=["0 play R1"])) == CallUno()


@pytest.mark.parametrize("bot", [normal, hard])
class TestSoundPlay:
    def test_catches_a_rival_but_not_a_partner(self, bot: Bot) -> None:
        state = position("R1 G2", FIVE, "B1 B2", "B3 B4", after=["0 play R1"], teams=True)
        assert [answer(bot, state, seat) for seat in (1, 2, 3)] == [Catch(), None, Catch()]

    def test_keeps_its_wild_while_a_card_fits(self, bot: Bot) -> None:
        assert answer(bot, position("R1 G2 B3 W", FIVE)) == play("R1")

    def test_stops_a_player_who_is_about_to_go_out(self, bot: Bot) -> None:
        assert answer(bot, position("R9 R+2 G2 B3", "Y1", FIVE)) == play("R+2")

    def test_passes_on_what_it_owes(self, bot: Bot) -> None:
        state = position("R+2 Y7 Y8", "G+2 B1 B2", after=["0 play R+2"], stacking="same")
        assert answer(bot, state, 1) == play("G+2")

    def test_jumps_in(self, bot: Bot) -> None:
        assert answer(bot, position(FIVE, "R5 B1 B2", jump_in=True), 1) == play("R5")

    def test_swaps_for_the_shortest_hand_and_keeps_a_short_one(self, bot: Bot) -> None:
        state = position("R7 R1 G1 G2 B3 B4", FIVE, "Y8 Y9", seven_zero=True)
        assert answer(bot, state) == play("R7 swap 2")
        state = position("R7 R0 R1", FIVE, FIVE, seven_zero=True)
        assert answer(bot, state) == play("R1")

    def test_puts_down_all_of_a_number_with_its_own_colour_on_top(self, bot: Bot) -> None:
        state = position("R3 G3 B3 G8 G9", FIVE, many_numbers=True)
        assert answer(bot, state) == play("R3 B3 G3")


@pytest.mark.parametrize(
    "level, fingerprint", [(easy, "f301020cdcf79ed1"), (normal, "d9415409fe574ac6")]
)
def test_the_yardsticks_play_the_first_presets_as_release_1_did(level, fingerprint) -> None:
    moves = []

    def watched(view, events, dice):
        moves.append(level(view, events, dice))
        return moves[-1]

    for preset in "classic", "french", "french-lowest", "russian", "party":
        for seats in 2, 4:
            play_match(replace(PRESETS[preset], target=200), [("", watched)] * seats, 1, 0)
    assert sha256(repr(moves).encode()).hexdigest()[:16] == fingerprint
