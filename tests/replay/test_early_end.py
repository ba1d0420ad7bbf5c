"""A match that was ended before anyone reached the target."""

from pathlib import Path

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from tests.engine.test_engine import played
from tools.harness.chance import random_match
from uno_protocol.rules import Rules
from uno_tui.engine import end_match
from uno_tui.replay.checking import Flaw, check_match
from uno_tui.replay.format import parse_replay, write_replay
from uno_tui.replay.playback import frames
from uno_tui.storage.history import past_matches, save_match
from uno_tui.storage.statistics import statistics

WHOLE = random_match(1, rules=Rules(target=400))
FIRST, *_, LAST = WHOLE.rounds
LEADER = FIRST.scores.index(max(FIRST.scores))
ENDED = replace(WHOLE, rounds=[replace(FIRST, early_winners=(LEADER,))])


@pytest.mark.parametrize(
    ("case", "winners", "losers"),
    [
        ({"scores": [10, 90, 5, 5]}, (1,), (2, 3)),
        ({"scores": [87, 90, 5, 0]}, (0, 1), (3,)),
        ({"scores": [0, 3, 3, 3]}, (0, 1, 2, 3), ()),
        ({"scores": [0, 90, 0, 90], "set": {"teams": True}}, (1, 3), (0, 2)),
        ({"scores": [50, 90, 5, 9], "rules": "french-lowest"}, (2,), (1,)),
        ({"set": {"scoring": "none"}}, (0,), (1, 2, 3)),
    ],
)
def test_the_leaders_win(case, winners, losers):
    state, _events = played(["R1", "Y1", "G1", "B1"], "0 play R1", **case)
    result = end_match(state).result
    assert (result.winners, result.losers) == (winners, losers)


def test_its_replay_says_so():
    assert "early_winners" not in to_builtins(FIRST)
    assert parse_replay(write_replay(ENDED), Path("x")) == ENDED
    assert frames(ENDED, 1, None)[-1].view.result.winners == ENDED.winners == (LEADER,)


@pytest.mark.parametrize(
    "rounds",
    [
        [replace(FIRST, early_winners=((LEADER + 1) % 3,))],
        [*ENDED.rounds, *WHOLE.rounds[1:]],
        [*WHOLE.rounds[:-1], replace(LAST, early_winners=LAST.winners)],
        [*WHOLE.rounds[:-1], replace(LAST, winners=(), early_winners=LAST.winners)],
    ],
    ids=["not the leader", "a round follows", "won twice", "won in full"],
)
def test_a_false_early_end_is_a_flaw(rounds):
    with pytest.raises(Flaw, match="wrong_winners"):
        check_match(replace(WHOLE, rounds=rounds))


def test_it_counts_as_a_finished_match():
    save_match(ENDED, LEADER)
    totals = statistics(past_matches()).with_friends
    assert (totals.matches, totals.matches_won, totals.rounds) == (1, 1, 1)
