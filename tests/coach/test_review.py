"""The review's core: what it may know, what it calls a mistake, and luck."""

from collections import Counter
from itertools import islice
from random import Random
from statistics import fmean, stdev

import pytest
from msgspec.structs import replace

from tools.harness.chance import random_bot, random_match, random_rules
from tools.harness.table import Room
from uno_protocol.cards import in_order, without
from uno_protocol.events import Opened, Received
from uno_protocol.notation import read_cards, read_step
from uno_protocol.record import Player
from uno_protocol.requests import HandToBot, TakeBack
from uno_protocol.rules import PRESETS, Rules
from uno_tui.bots.levels import LEVELS
from uno_tui.coach import mistakes as judging
from uno_tui.coach.choices import choices
from uno_tui.coach.luck import luck
from uno_tui.coach.mistakes import Comparison, mistakes
from uno_tui.coach.playouts import play_out
from uno_tui.coach.review import Subject, choices_in, review_round
from uno_tui.engine import State, apply, view_of
from uno_tui.replay.checking import positions
from uno_tui.replay.format import parse_replay, write_replay


@pytest.fixture(autouse=True)
def few_steps(monkeypatch):
    monkeypatch.setattr(judging, "STEPS", 12_000)


def staged(hands, top, steps, rules=None, drawn="", shuffle=0):
    """A round in which seat 0 begins: its positions, and its steps."""
    rules, hands = rules or Rules(), tuple(in_order(read_cards(hand)) for hand in hands)
    (top,), drawn = read_cards(top), read_cards(drawn) if drawn else ()
    pile = [*without(rules.cards.cards["light"], (*sum(hands, ()), top, *drawn))]
    Random(shuffle).shuffle(pile)
    state = State(rules, hands, (*drawn, *pile), (top,), top.colour, (0,) * len(hands))
    played = [(state, [Opened(1, top), *(Received(*each) for each in enumerate(hands))])]
    steps = [*map(read_step, steps)]
    for step in steps:
        played.append(apply(played[-1][0], step))
    return played, steps


def found(hands, top, steps, **more):
    return mistakes(1, choices(*staged(hands, top, steps, **more), 0), lambda done: None)


def test_the_verdict_is_the_same_whatever_the_hidden_cards_were():
    """In a duel the Skip and then the 5 go out at once. The 5 first gives the rival a turn."""
    verdicts = [
        found(["RS R5", rival], "R1", ["0 play R5 uno"], shuffle=shuffle)
        for shuffle, rival in enumerate(["R2 B7", "G3 Y4", "W W+4"])
    ]
    assert verdicts[0] == verdicts[1] == verdicts[2]
    (mistake,) = verdicts[0]
    assert (mistake.step, (0, mistake.better)) == (0, read_step("0 play RS uno"))
    assert mistake.chance < mistake.better_chance == 1


def test_the_best_move_and_a_forgotten_call_are_no_mistakes():
    assert found(["RS R5", "R2 B7"], "R1", ["0 play RS"]) == []


def test_a_move_that_hard_doubts_is_no_mistake_unless_the_playouts_show_it():
    (choice,) = choices(*staged(["R5 R6 G2", "R2 B7"], "R1", ["0 play R5"]), 0)
    doubted = choice._replace(advised=read_step("0 play R6")[1], doubt=50)
    assert mistakes(1, [doubted], lambda done: None) == []


def test_the_sign_test_is_exact():
    comparison = Comparison(None, None)
    comparison.only_advised_won, comparison.only_played_won = 9, 1
    assert comparison.p_value() == 11 / 1024


def test_a_turn_with_one_legal_move_is_no_choice():
    forced = Rules(free_draw=False)
    for hand, count in ("R5 G2 G3", 0), ("R5 R6 G3", 1):
        assert len([*choices(*staged([hand, "B7 B8"], "R1", ["0 play R5"], forced), 0)]) == count


@pytest.mark.parametrize("by", ["stand-in", "clock"])
def test_moves_that_the_host_made_for_a_player_are_not_theirs_even_in_a_mailed_replay(by):
    room, ann, bob = Room.playing(rules=Rules(target=1, hand_size=10), turn_s=15.0)
    if by == "stand-in":
        bob.online = False
        room.wait(10)
        assert ann.ask(HandToBot(bob.id)) is None
    while len(room.steps) < 12:
        ann.move(LEVELS["easy"](ann.view, [], room.dice)) if ann.view.my_turn else room.wait(1)
    bob.online = True
    room.wait(4)
    assert bob.ask(TakeBack()) is None
    back_at = len(room.steps)
    room.play()
    mailed = "".join(f"> {line}\n" for line in write_replay(bob.client.audit.record).splitlines())
    record = parse_replay(mailed, "mail")
    assert record == bob.client.audit.record
    own = [each.step for each in choices_in(Subject(record, 1, 1))]
    record.players = record.players[0], Player("Pixel", "bot")
    of_the_seat = [each.step for each in choices_in(Subject(record, 1, 1))]
    assert (
        of_the_seat[0] < back_at and own == [each for each in of_the_seat if each >= back_at] != []
    )


def test_a_guess_gives_a_rival_no_card_that_they_showed_they_lack():
    steps = ["0 play R5", "1 draw", "0 play R6"]
    played = staged(["R5 R6 R7 G2", "B7 B8 Y2"], "R1", steps, drawn="G9")
    guesser, dice = [*choices(*played, 0)][-1].guesser, Random(1)
    held = {card for _ in range(50) for card in guesser.guess(dice).hands[1]}
    assert len(held) > 20 and not any(card.matches("R", "5") or card[0] == "R" for card in held)


@pytest.mark.parametrize("seed", range(11, 35))
def test_under_any_rules_a_guess_looks_like_the_position_and_can_be_played_out(seed):
    dice = Random(seed)
    rules, seats = random_rules(dice, target=1)
    bots = [random_bot, *[LEVELS["easy"]] * (seats - 1)]
    record = random_match(seed, [f"P{seat}" for seat in range(seats)], rules, bots=bots)
    played, deck = [*islice(positions(record, 1), 150)], rules.cards.cards
    assert len(luck(played)) == seats
    faced = [*choices(played, [*map(read_step, record.rounds[0].steps.splitlines())], 0)]
    for choice in dice.sample(faced, min(5, len(faced))):
        true, guess = played[choice.step][0], choice.guesser.guess(dice)
        assert view_of(guess, 0) == view_of(true, 0)
        cards = (*sum(guess.hands, ()), *guess.draw_pile, *guess.discards)
        assert Counter(cards) == Counter(deck[guess.side])
        assert play_out(guess, choice.played).steps and play_out(guess, choice.advised).steps


def test_a_review_finds_the_same_each_time_and_its_progress_only_grows():
    record = random_match(5, "AB", Rules(target=1, hand_size=3), bots=[random_bot, LEVELS["hard"]])
    told = []
    first = review_round(Subject(record, 1, 0), told.append)
    assert first.mistakes and first == review_round(Subject(record, 1, 0))
    assert told == sorted(told) and 0 < told[0] < told[-1] <= 1
    assert review_round(Subject(record, 1, 1)).mistakes == ()


def test_wilds_and_draws_that_fit_are_luck_which_goes_with_a_swapped_hand():
    def luck_of(steps, drawn=""):
        hands = ["W W+4 R7", "G3 G4 G5"]
        return luck(staged(hands, "R1", steps, Rules(seven_zero=True), drawn)[0])

    lucky, unlucky = luck_of([])
    assert lucky > 0 > unlucky
    assert luck_of(["0 draw"], "R9")[0] > lucky > luck_of(["0 draw"], "B9")[0]
    assert luck_of(["0 play R7 swap 1"]) == (unlucky, lucky)


def test_among_equal_bots_luck_predicts_the_winner_and_averages_zero():
    rules, bots = replace(PRESETS["classic"], target=1), [LEVELS["normal"]] * 2
    records = [random_match(seed, "AB", rules, bots=bots) for seed in range(80)]
    lucks = [luck([*positions(record, 1)]) for record in records]
    won = sum(each[r.winners[0]] == max(each) for each, r in zip(lucks, records, strict=True))
    means = [*map(fmean, lucks)]
    assert won >= 50 and abs(fmean(means)) < 3 * stdev(means) / len(means) ** 0.5
