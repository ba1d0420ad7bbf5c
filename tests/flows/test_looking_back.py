"""Past games, the statistics, and the tables sat at before."""

import json

import pytest

from tools.harness.chance import random_match
from tools.harness.running import ON_LOOPBACK, until
from tools.harness.stage import click_on, new_app, press, see
from uno_protocol.rules import Rules
from uno_tui.cli import main, reports
from uno_tui.flows.past_game import PastGame
from uno_tui.host.policies import UNATTENDED
from uno_tui.host.saved_table import TableOptions
from uno_tui.plain.statistics import statistics_aloud
from uno_tui.replay.highlights import highlights
from uno_tui.replay.totals import HostedPlayer
from uno_tui.runtime.hosting.place import open_place
from uno_tui.runtime.hosting.table_config import TableConfig, TableToOpen
from uno_tui.runtime.playing.session import join_table
from uno_tui.storage.history import past_matches, save_match
from uno_tui.storage.seats import JoinTarget
from uno_tui.storage.statistics import statistics
from uno_tui.text.language import speak
from uno_tui.text.share import describe_highlight, result_lines

ONE_ROUND = Rules(scoring="none")

HOSTED = HostedPlayer("Ana", 3, 2, 7, "Friday", 1520, True)


def save_against_bots(level, won, lost=0, preset="classic", first_seed=0):
    """Real matches, in each of which this account is given the winner's seat or the loser's."""
    for number in range(won + lost):
        record = random_match(first_seed + number, ("A", "B"), ONE_ROUND, preset, ("bot", "bot"))
        (winner,) = record.winners
        save_match(record, winner if number < won else 1 - winner, levels=[level, level])


async def test_one_key_copies_a_past_result_and_a_lost_replay_is_explained():
    record = random_match(2)
    save_match(random_match(1), 0).unlink()
    save_match(record, 0)
    app = new_app()
    async with app.run_test() as pilot:
        await click_on(pilot, "Past games")
        await see(app, "c copy the result")
        await press(pilot, "c")
        await see(app, "Copied.")
        assert app.clipboard.split("\n") == result_lines(record)
        await press(pilot, "escape", "down", "c")
        await see(app, "There is no file")


@pytest.mark.parametrize(
    ("language", "outcome"), [("en", "{}, {} won"), ("es", "ganaron {}, {}"), ("zh", "{}、{} 获胜")]
)
def test_a_past_game_names_the_whole_winning_team(language, outcome):
    record = random_match(1, "ABCD", Rules(teams=True, target=1))
    save_match(record, None)
    speak(language)
    first, partner = (record.names[seat] for seat in record.winners)
    assert PastGame(past_matches()[0]).describe()[1] == outcome.format(first, partner)


async def test_a_replay_jumps_to_its_big_moments():
    record = random_match(1, preset="party")
    moments, rounds = highlights(record), len(record.rounds)
    app = new_app("replay", record=record)
    async with app.run_test() as pilot:
        await see(app, "m moments")
        await press(pilot, "n")
        await see(app, f"round {moments[0].round}/{rounds} · {moments[0].step}/")
        await press(pilot, "m")
        await see(app, "▶ " + describe_highlight(moments[1], record.names))
        await press(pilot, "end", "enter")
        await see(app, f"round {rounds}/{rounds} · {moments[-1].step}/")
        await press(pilot, "n", "c")
        await see(app, "Copied.")
        assert app.clipboard.split("\n") == result_lines(record)


def test_statistics_by_level_and_by_rules(capsys):
    save_against_bots("hard", won=1, lost=2)
    save_against_bots("easy", won=2, preset="french", first_seed=10)
    with_a_friend = random_match(20, kinds=("person", "person", "bot"))
    save_match(with_a_friend, with_a_friend.winners[0] % 2, levels=[None, None, "normal"])
    assert main(["--stats", "--json"]) == 0
    stats = json.loads(capsys.readouterr().out)
    assert list(stats["by_level"].items()) == [
        ("easy", {"matches": 2, "matches_won": 2}),
        ("hard", {"matches": 3, "matches_won": 1}),
    ]
    assert {name: each["matches"] for name, each in stats["by_rules"].items()} == {
        "classic": 4,
        "french": 2,
    }
    assert main(["--stats"]) == 0
    rows = [row.split() for row in capsys.readouterr().out.splitlines()]
    assert ["hard", "3", "1"] in rows and ["French", "2", "2"] in rows


@pytest.mark.parametrize(("levels", "counted"), [("-enh", "hard"), ("-ehn", "normal")])
def test_a_match_has_the_level_of_the_strongest_rival_and_not_of_a_partner(levels, counted):
    names = {"e": "easy", "n": "normal", "h": "hard"}
    record = random_match(1, "ABCD", Rules(teams=True, target=1))
    save_match(record, 0, levels=[*map(names.get, levels)])
    assert past_matches()[0].level == counted


def test_a_host_who_never_played_sees_the_leaderboard(capsys, monkeypatch):
    monkeypatch.setattr(reports, "hosted_leaderboard", lambda: [HOSTED])
    assert main(["--stats", "--json"]) == 0
    hosted = json.loads(capsys.readouterr().out)["hosted"]
    assert hosted == [
        {
            "name": "Ana",
            "matches": 3,
            "matches_won": 2,
            "rounds_won": 7,
            "club": "Friday",
            "rating": 1520,
            "is_guess": True,
        }
    ]
    assert main(["--stats"]) == 0
    said = capsys.readouterr().out
    heading, row, note = (line.split() for line in said.splitlines())
    assert (heading[:2], row) == (["Friday", "Rating"], ["Ana", "1520?", "3", "2"])
    assert "guess:" in note


def test_plain_mode_says_every_table_of_the_statistics():
    save_against_bots("hard", won=1, lost=1)
    said = statistics_aloud(statistics(past_matches(), [HOSTED]))
    assert said[2:] == [
        "Level.",
        "hard. Matches: 2. Wins: 1.",
        "Rules.",
        "Classic. Matches: 2. Wins: 1.",
        "Friday.",
        "Ana. Rating: about 1520. Matches: 3. Wins: 2.",
    ]


async def test_a_table_that_was_left_is_offered_and_joined_with_the_same_key(home):
    config = TableConfig(TableOptions("classic", Rules(), UNATTENDED, 0), ON_LOOPBACK)
    hosted = await open_place(TableToOpen(config))
    next((home / "data/uno-tui/tables").glob("*.invite")).unlink()
    earlier = await join_table(JoinTarget(str(hosted.invite)), "Zed")
    (key,) = [member.key for member in hosted.table.host.table.members]
    await earlier.end("for_good")
    await until(lambda: not hosted.table.host.table.members)
    app = new_app()
    async with app.run_test() as pilot:
        await click_on(pilot, "Join")
        await click_on(pilot, "As Zed, 20")
        await see(app, "Zed  you")
        assert [member.key for member in hosted.table.host.table.members] == [key]
    await hosted.close("for_good")
