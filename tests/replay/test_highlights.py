"""The big moments of a match, and its result in five lines."""

from collections import Counter

import pytest
from msgspec.structs import replace

from tools.harness.chance import random_match
from uno_protocol.events import Challenged, Drew, KnockedOut, MissedUno
from uno_protocol.rules import PRESETS, Rules
from uno_tui.replay.highlights import Kind, highlights, moment_of_the_match
from uno_tui.replay.playback import frames
from uno_tui.text.language import speak
from uno_tui.text.share import describe_highlight, moment_line, result_lines


@pytest.fixture(scope="module")
def records():
    return [
        random_match(seed, rules=replace(rules, target=150), preset=preset)
        for preset, rules in PRESETS.items()
        for seed in range(4)
    ]


def test_every_highlight_points_at_the_position_that_shows_it(records):
    seen = Counter()
    for record in records:
        found = highlights(record)
        assert found == sorted(found, key=lambda each: (each.round, each.step))
        assert [each.round for each in found if each.kind is Kind.ROUND_WON] == [
            *range(1, len(record.rounds) + 1)
        ]
        rounds = [frames(record, number + 1, None) for number in range(len(record.rounds))]
        for kind, round, step, seat, other, size in found:
            seen[kind] += 1
            view, _hands, events = rounds[round - 1][step][:3]
            match kind:
                case Kind.STACK:
                    assert Drew(seat, size, "owed") in events and record.rules.stacking != "off"
                case Kind.LONG_WAIT:
                    waiting = [each.view for each in rounds[round - 1][step : step + size]]
                    assert {each.counts[seat] for each in waiting if each.phase != "drawn"} == {1}
                case Kind.CATCH:
                    assert MissedUno(other, seat) in events
                case Kind.BLUFF_CALLED | Kind.WRONG_CHALLENGE:
                    assert Challenged(seat, other, kind is Kind.BLUFF_CALLED) in events
                case Kind.FLIP:
                    assert view.side == "dark"
                    assert {each.view.side for each in rounds[round - 1][1:step]} <= {"light"}
                case Kind.KNOCK_OUT:
                    assert KnockedOut(seat) in events
                case Kind.ROUND_WON:
                    assert view.result.gains[seat] == size and view.round_winner == seat
    assert set(seen) == set(Kind)


def test_a_rounds_stack_is_its_largest_and_a_large_one_is_the_moment_of_the_match(records):
    large = 0
    for record in records:
        if record.preset == "party":
            drawn = [
                event.count
                for number in range(len(record.rounds))
                for frame in frames(record, number + 1, None)
                for event in frame.events
                if isinstance(event, Drew) and event.cause == "owed"
            ]
            if max(drawn) >= 8:
                large += 1
                moment = moment_of_the_match(record)
                assert (moment.kind, moment.size) == (Kind.STACK, max(drawn))
    assert large


def test_the_result_is_five_lines():
    record = random_match(1, rules=Rules(target=150))
    assert record.rounds[-1].scores == (236, 0, 135)
    assert result_lines(record) == [
        "UNO · Classic · 2026-09-21",
        "The match goes to Ana.",
        "1. Ana (236) · 2. Chloé (135) · 3. Boris (0)",
        "3 rounds · 109 moves",
        "Moment of the match: Ana challenges: Chloé bluffed",
    ]


@pytest.mark.parametrize("language", ["en", "fr", "ru"])
def test_every_match_has_its_lines_and_every_moment_names_its_player(language, records):
    speak(language)
    for record in records[::2]:
        assert len(result_lines(record)) == 4 + bool(moment_line(record))
        for each in highlights(record):
            assert record.names[each.seat] in describe_highlight(each, record.names)


def test_the_moment_of_the_match_is_left_out_if_it_is_only_the_win():
    records = [random_match(seed, rules=Rules(scoring="none", hand_size=2)) for seed in range(12)]
    lines = {(moment_of_the_match(each).kind, bool(moment_line(each))) for each in records}
    assert (Kind.ROUND_WON, False) in lines
    assert all(is_told == (kind is not Kind.ROUND_WON) for kind, is_told in lines)


def test_a_record_that_is_empty_or_does_not_add_up_still_has_a_result():
    record = random_match(1, rules=Rules(scoring="none"))
    assert "(" not in result_lines(record)[2]
    assert result_lines(replace(record, rounds=[]))[1] == "The match is unfinished."
    record.rounds[0] = replace(record.rounds[0], steps="0 challenge")
    assert highlights(record) == [] and len(result_lines(record)) == 3
