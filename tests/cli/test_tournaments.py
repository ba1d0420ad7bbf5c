"""`--tournament`, with real processes."""

import pytest

from tools.harness.clubs import QUICK, asked_for
from tools.harness.processes import home_at
from uno_protocol.problem import BadInput
from uno_tui.storage.folders import club_folders


def test_bots_sign_up_and_stay_to_the_end_though_the_host_is_killed(processes, tmp_path):
    flags = "--tournament", 2, "--players", 6, "--bots", 3, "--once", *QUICK
    host = processes.host(*flags)
    invite = host.next("open")["invite"]
    bots = [processes.bot(invite, name, env=home_at(tmp_path / name)) for name in ("A", "B", "C")]
    host.next("match")
    host.process.kill()
    host.process.wait()

    host = processes.host(*flags)
    assert host.next("open")["invite"] == invite
    standings = host.next("tournament")["standings"]
    assert [each["matches"] for each in standings] == [3, 3, 3, 2, 2, 2]
    assert sum(each["points"] for each in standings) == 2 * 6 * 12
    for name, bot in zip("ABC", bots, strict=True):
        assert bot.next("tournament")["standings"] == standings
        played = sum(each["event"] == "match" for each in bot.events)
        assert played == next(each["matches"] for each in standings if each["name"] == name)
        assert bot.ending()[0] == 0
    assert host.ending() == (0, "") and club_folders() == []


def test_the_hosts_own_bots_can_play_one_by_themselves(processes):
    host = processes.host("--tournament", 1, "--players", 12, "--bots", 12, "--once", *QUICK)
    assert len({each["name"] for each in host.next("tournament")["standings"]}) == 12
    assert [each["event"] for each in host.events].count("match") == 4
    assert host.ending() == (0, "")


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ("--tournament 3 --players 8", "flag_needs"),
        ("--headless --tournament 3", "flag_needs"),
        ("--headless --tournament 3 --players 4 --bots 5", "too_many_bots"),
        ("--headless --tournament 0 --players 8", "bad_number"),
        ("--headless --tournament 3 --players 2", "bad_number"),
        ("--headless --tournament 3 --players 201", "bad_number"),
        ("--headless --players 12", "bad_number"),
    ],
)
def test_flags_that_make_no_tournament_are_refused(flags, code):
    with pytest.raises(BadInput) as refused:
        asked_for(*flags.split())
    assert refused.value.code == code


def test_its_entrants_are_no_part_of_the_clubs_usual_table():
    to_open = asked_for("--headless", "--club=A", "--tournament=3", "--players=40", "--bots=11")
    assert (to_open.options.starts_with, to_open.options.bots) == (None, 0)
    assert to_open.tournament_plan.players == 40 and not to_open.is_passing
