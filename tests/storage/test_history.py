"""Which record of a match counts, and in what order matches are listed."""

import time

import pytest
from msgspec.structs import replace

from tools.harness.chance import random_match
from uno_tui.replay.format import write_replay
from uno_tui.storage.folders import data_folder
from uno_tui.storage.history import past_matches, save_match

YEAR_S = 365 * 24 * 3600


def cut(record, rounds):
    return replace(record, rounds=record.rounds[:rounds])


@pytest.mark.parametrize("seat", [0, 1, None])
@pytest.mark.parametrize("later_rounds", [None, 2], ids=["its beginning", "another way"])
def test_an_unfinished_record_never_replaces_a_finished_one(seat, later_rounds):
    finished, unfinished = (
        random_match(1),
        cut(random_match(1, seed_of_later_rounds=later_rounds), 2),
    )
    assert not unfinished.winners
    path = save_match(finished, 0)
    save_match(unfinished, seat)
    assert path.read_text() == write_replay(finished)
    assert len(list(path.parent.iterdir())) == (2 if later_rounds else 1)
    for _index in ("as written", "made again"):
        for name in finished.names:
            (past,) = past_matches(name)
            assert (past.path, past.winners) == (path, finished.winners)
        (data_folder() / "history.sqlite").unlink()


def test_a_finished_match_stays_so_when_its_replay_has_been_deleted():
    save_match(finished := random_match(1), 0).unlink()
    save_match(cut(finished, 1), 0)
    assert past_matches()[0].winners == finished.winners


def test_a_match_that_one_left_is_finished_once_its_table_has_saved_the_end():
    record = random_match(1)
    (winner,) = record.winners
    save_match(cut(record, 1), winner, levels=["hard"] * 3)
    save_match(record, None)
    (past,) = past_matches()
    assert (past.seat, past.winners, past.places[winner], past.level) == (
        winner,
        (winner,),
        0,
        "hard",
    )
    assert len(past.scores) == len(record.rounds)


@pytest.mark.parametrize("error_s", [YEAR_S, -YEAR_S])
def test_matches_are_in_the_order_of_play_whatever_a_hosts_clock_says(error_s):
    played = [random_match(seed) for seed in range(3)]
    for record, off_s in zip(played, (0, error_s, 0), strict=True):
        record.tag = replace(record.tag, started=int(time.time()) + off_s)
    paths = [save_match(record, 0) for record in played]
    save_match(played[0], 0)  # As on looking in again at a table whose result is still up.
    assert [past.path for past in past_matches()] == paths[::-1]
    assert max(past.started for past in past_matches()) <= time.time()
