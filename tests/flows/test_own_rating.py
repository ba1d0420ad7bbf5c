"""The rating of a player alone, from their history."""

import json

import pytest
from msgspec.structs import replace

from tools.harness.chance import random_match
from uno_protocol.rules import Rules
from uno_tui.cli import main
from uno_tui.club import ratings
from uno_tui.plain.statistics import statistics_aloud
from uno_tui.storage.folders import data_folder
from uno_tui.storage.history import index_matches, past_matches, save_match
from uno_tui.storage.own_rating import own_rating
from uno_tui.storage.statistics import statistics


def save(seed, won=True, level="normal", rival="bot", hinted=False):
    record = random_match(seed, "AB", Rules(scoring="none"), kinds=[rival, rival])
    seat = record.winners[0] if won else 1 - record.winners[0]
    record.rounds[-1] = replace(record.rounds[-1], hinted=hinted)
    save_match(record, seat, levels=[level, level])


def course():
    return own_rating(past_matches()).course


def test_it_rises_with_a_win_and_falls_most_by_losing_to_a_weak_bot():
    save(1)
    save(2, won=False, level="hard")
    save(3, won=False, level="easy")
    start, won, to_hard, to_easy = course()
    assert start == 1500 < won and 0 < won - to_hard < to_hard - to_easy


@pytest.mark.parametrize(
    "how", [{"rival": "person"}, {"rival": "guest_bot"}, {"level": None}, {"hinted": True}]
)
def test_only_an_unaided_match_against_known_bots_is_rated(how):
    save(1, **how)
    assert own_rating(past_matches()) is None


def test_a_row_that_knows_only_the_strongest_level_is_rated_by_it():
    save(1, level="hard")
    (row,), expected = past_matches(), course()
    old = replace(row, levels=())
    index_matches([(bytes(16), old)])
    assert own_rating([old]).course == expected


def test_a_partner_shares_the_result():
    record = random_match(1, "ABCD", Rules(teams=True, target=1), kinds=["bot"] * 4)
    seat = record.winners[0]
    gains = []
    for partner in ("easy", "hard"):
        levels = [partner if each % 2 == seat % 2 else "normal" for each in range(4)]
        save_match(record, seat, levels=levels)
        gains.append(own_rating([replace(past_matches()[0], levels=tuple(levels))]).rating - 1500)
    assert gains[0] > gains[1] > 0


def test_each_match_is_rated_once_however_often_the_rating_is_read(monkeypatch):
    calls, real = [], ratings.after_match
    monkeypatch.setattr(ratings, "after_match", lambda *each: calls.append(1) or real(*each))
    for seed in range(3):
        save(seed, won=seed % 2)
        stepwise = course()
    assert course() == stepwise and len(calls) == 3
    (data_folder() / "rating.json").unlink()
    assert course() == stepwise


@pytest.mark.parametrize(
    "spoil", [lambda text: b"\xff", lambda text: b"{}", lambda text: text.replace(b"[15", b"[25")]
)
def test_a_damaged_cache_changes_nothing(spoil):
    save(1)
    expected, path = course(), data_folder() / "rating.json"
    path.write_bytes(spoil(path.read_bytes()))
    assert course() == expected


def test_the_statistics_show_it_as_a_guess_with_its_graph(capsys):
    save(1)
    rating = course()[-1]
    assert main(["--stats", "--json"]) == 0
    told = json.loads(capsys.readouterr().out)["rating"]
    assert told == {"rating": rating, "is_guess": True, "course": [1500, rating]}
    assert main(["--stats"]) == 0
    heading, top, *_ = capsys.readouterr().out.splitlines()
    assert heading == f"Your rating against bots: {rating}?" and top.startswith(f" {rating} │")
    said = statistics_aloud(statistics(past_matches()))[0]
    assert said == f"Your rating against bots: about {rating}. Before that: 1500."
