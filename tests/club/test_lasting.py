"""A club keeps its invite, its people, its rules and its results from one evening to the next."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from tools.harness.clubs import (
    QUICK,
    account,
    arrive,
    asked_for,
    open_club,
    play_a_match,
    standings,
)
from tools.harness.processes import free_port
from tools.harness.running import new_table, until
from uno_protocol.problem import Problem
from uno_protocol.requests import Remove, Rename, SetRules, SetTiming
from uno_protocol.rules import PRESETS
from uno_protocol.table import Timing
from uno_tui.cli.flags import parse
from uno_tui.cli.reports import stats
from uno_tui.cli.tables import table_to_host
from uno_tui.club.club import Club
from uno_tui.controller.binding import Binding
from uno_tui.controller.profile import Medium, Profile
from uno_tui.host.policies import WITH_SCREEN
from uno_tui.languages import LANGUAGES
from uno_tui.runtime.hosting.club_store import LEDGER, folder_for
from uno_tui.runtime.hosting.clubs import club_names
from uno_tui.runtime.hosting.own_tables import hosted_leaderboard, statuses
from uno_tui.runtime.playing.session import host_table
from uno_tui.storage.folders import club_folders, data_folder
from uno_tui.storage.seats import memberships
from uno_tui.storage.settings import Settings
from uno_tui.text.layout import wrap
from uno_tui.text.lines import text_of


async def evening(running, *flags, names=("Ann", "Bob")):
    place = await open_club(running, *flags)
    sessions = [await arrive(running, place, name) for name in names]
    await play_a_match(place, sessions)
    for each in sessions:
        await each.end()
    await place.close("for_good")
    return place


async def test_the_same_invite_and_people_meet_again(running):
    first = await evening(running, *QUICK)
    second = await evening(running)
    assert second.invite == first.invite
    assert standings(second.club) == {"Ann": 2, "Bob": 2}
    rows = hosted_leaderboard()
    assert {row.club for row in rows} == {"Friday"} and sum(row.matches_won for row in rows) == 2


async def test_a_new_invite_shuts_out_the_old_and_loses_nothing(running):
    first = await evening(running, *QUICK)
    second = await evening(running, "--new-invite")
    assert second.code != first.code and second.invite.address == first.invite.address
    assert standings(second.club) == {"Ann": 2, "Bob": 2}
    with account("Ann"):
        assert [each.club.target.table for each in memberships()] == [second.invite.table]
        assert len(list(data_folder("seats").glob("*.json"))) == 1


async def test_a_new_invite_makes_room_in_a_club_that_strangers_have_filled(running, monkeypatch):
    async def arrivals(*flags, come, turned_away):
        place = await open_club(running, *flags)
        for name in come:
            await (await arrive(running, place, name)).end("for_good")
        with pytest.raises(Problem, match="club_full"):
            await arrive(running, place, turned_away)
        await place.close("for_good")
        return [each.name for each in place.club.members.present]

    monkeypatch.setattr("uno_tui.club.members.MAX_MEMBERS", 2)
    await arrivals(come=["Ann", "Spam"], turned_away="Bob")
    await arrivals("--new-invite", come=["Bob", "Cyd"], turned_away="Dee")
    assert await arrivals(come=["Ann"], turned_away="Dee") == ["Ann", "Spam", "Bob", "Cyd"]


async def test_a_member_with_the_old_invite_is_told_that_there_may_be_a_new_one(running):
    first = await evening(running, *QUICK)
    await open_club(running, "--new-invite")
    with patch("uno_tui.runtime.playing.guest.NO_TABLE_S", 0.1):
        session = await arrive(running, first, "Ann")
    alerts = {}
    for language in LANGUAGES:
        binding = Binding(session, Profile(Settings(language=language), Medium.TERMINAL))
        binding.start(lambda: None)
        alerts[language] = binding.display().alert
        binding.stop()
    assert "ask for a new invite" in text_of(alerts["en"]) != text_of(alerts["fr"])
    assert max(len(wrap(each, 38)) for each in alerts.values()) <= 2, "the narrowest prompt"


async def test_a_name_never_claims_a_membership(running):
    await evening(running, *QUICK)
    place = await open_club(running)
    impostor = (await arrive(running, place, "Ann", device="another")).guest
    assert impostor.table.me.name == "Ann 2"
    impostor.ask(Rename("Bob"))
    impostor.ask(Rename("Cyd"))
    await until(lambda: impostor.table.me.name == "Cyd")
    assert [each.name for each in place.club.members.present] == ["Ann", "Bob", "Cyd"]


async def test_a_bot_that_comes_back_has_one_row(running):
    for _ in range(2):
        place = await open_club(running, *QUICK, "--bots", 1)
        sessions = [
            await arrive(running, place, "Ann"),
            await arrive(running, place, "Z", bot=True),
        ]
        await play_a_match(place, sessions)
        await sessions[1].end("for_good")
        await sessions[0].end()
        await place.close("for_good")
    assert standings(place.club) == {"Ann": 2, "Z": 2}


async def test_what_was_set_in_the_lobby_stays_until_a_flag_says_otherwise(running):
    place = await open_club(running)
    ann = (await arrive(running, place, "Ann")).guest
    ann.ask(SetRules("flip", PRESETS["flip"]))
    ann.ask(SetTiming(Timing(0.25, 45)))
    await until(lambda: ann.table.timing.turn_s == 45)
    await place.close("for_now")
    for flags, preset, target, timing in [
        ([], "flip", 500, Timing(0.25, 45)),
        (["--set", "target=99", "--turn-time", 0], "flip", 99, Timing(0.25, None)),
        (["--rules", "party"], "party", PRESETS["party"].target, Timing(0.25, None)),
    ]:
        place = await open_club(running, *flags)
        table = place.table.host.table
        assert (table.saved.preset, table.saved.rules.target, table.timing) == (
            preset,
            target,
            timing,
        )
        await place.close("for_now")


async def test_other_flags_change_a_club_and_never_pick_another(running):
    first = await evening(running, *QUICK, "--players", 9)
    await (await open_club(running, "--web", 0)).close("for_now")
    config = asked_for("--club", "Friday").config
    assert (config.code, config.network.web, config.options.starts_with) == (first.code, True, 9)
    config = asked_for("--club", "Friday", "--without", "web", "--without", "players").config
    assert (config.network.web, config.options.starts_with) == (False, None)


async def test_flags_that_fail_are_not_remembered_and_make_no_club(running):
    taken = (await running.host(new_table())).invite.address.port
    to_open = asked_for("--headless", "--club", "Friday")
    network = replace(to_open.config.network, port=taken)
    with pytest.raises(Problem):
        await running.host(to_open._replace(config=replace(to_open.config, network=network)))
    assert club_folders() == []


async def test_an_operators_removal_outlasts_the_evening_and_covers_every_device(running):
    place = await open_club(running)
    bob = await arrive(running, place, "Bob")
    operator = (await running.join(place, "Ann")).guest
    place.club.members.add_device(place.club.members.with_name("Bob"), b"p" * 32)
    operator.ask(Remove(bob.guest.table.you))
    await until(lambda: bob.guest.client.farewell)
    await bob.end()
    await place.close("for_good")
    place = await open_club(running)
    assert place.refusal(b"p" * 32) == "removed"
    with pytest.raises(Problem, match="removed"):
        await arrive(running, place, "Bob")


async def test_the_host_is_one_member_at_the_screen_and_by_join(running):
    session = await host_table(asked_for("--club", "Friday"), "Ann", None, None)
    await session.end()
    place = await open_club(running)
    assert (await running.join(place, "Ann")).guest.table.me.name == "Ann"
    assert len(place.club.members.present) == 1


async def test_an_evening_becomes_a_club_with_its_invite_people_and_results(running):
    host = await host_table(asked_for(*QUICK), "Ann", None, None)
    running.push_async_callback(host.end, "broken_off")
    assert host.hosted.config.options.policies == WITH_SCREEN and host.hosted.club is None
    bob = await arrive(running, host.hosted, "Bob")
    await play_a_match(host.hosted, [host, bob])
    with patch.object(Path, "rename", side_effect=OSError), pytest.raises(Problem):
        host.hosted.keep_as_club("Friday")  # A try that fails at its last step loses nothing.
    host.hosted.keep_as_club("Friday")
    await host.end("for_good")
    await until(lambda: bob.guest.client.farewell)
    await bob.end()

    again = await host_table(asked_for("--club", "friday"), "Ann", None, None)
    running.push_async_callback(again.end, "broken_off")
    await play_a_match(again.hosted, [again, await arrive(running, again.hosted, "Bob")])
    assert again.invite == host.invite and standings(again.hosted.club) == {"Ann": 2, "Bob": 2}


async def test_a_result_that_the_club_could_not_take_is_taken_later_and_once(running):
    def full(club, finished):
        raise Problem("no_room_on_disk", path="")

    with patch.object(Club, "record", full):
        assert standings((await evening(running, *QUICK)).club) == {}
    for _ in range(2):
        place = await open_club(running)
        assert standings(place.club) == {"Ann": 1, "Bob": 1}
        await place.close("for_now")


async def test_a_result_that_is_owed_outlasts_an_opening_that_fails(running):
    def full(club, finished):
        raise Problem("no_room_on_disk", path="")

    with patch.object(Club, "record", full):
        await evening(running, *QUICK)
    folder = folder_for("Friday")
    (folder / "table.sqlite").rename(folder / "table-7.sqlite")  # As if it were another table's.
    with pytest.raises(Problem, match="no_broker_there"):
        await running.host(
            table_to_host(
                parse(
                    [
                        "--host",
                        "--headless",
                        "--club",
                        "Friday",
                        "--bind",
                        "127.0.0.1",
                        "--broker",
                        f"127.0.0.1:{free_port()}",
                    ]
                )
            )
        )
    place = await open_club(running)
    await until(lambda: all(each.host.is_saved for each in place.tables))
    assert standings(place.club) == {"Ann": 1, "Bob": 1}


@pytest.mark.parametrize(
    ("name", "again"),
    [("Пятница", "ПЯТНИЦА"), ("../a/b", "../A/B"), ("Café  night", "cafe\u0301 night"), (".", ".")],
)
async def test_a_name_is_text_that_finds_its_club_and_no_other_file(running, name, again):
    first = await open_club(running, name=name)
    await first.close("for_now")
    second = await open_club(running, name=again)
    assert second.invite == first.invite and second.store.warnings == []
    assert [each.parent for each in club_folders()] == [data_folder("clubs")]
    assert [each.club for each in statuses()] == [" ".join(name.split())]


async def test_a_new_club_is_announced_with_the_others(running):
    await open_club(running, name="Friday night")
    new, others = (await open_club(running, name="Fridya")).store.warnings
    assert (new.code, new.fields["flag"]) == ("new_club", "--club Fridya")
    assert (others.code, others.fields["flags"]) == ("other_clubs", "--club 'Friday night'")


async def test_a_command_with_no_name_finds_its_own_club_and_once_touches_none(running):
    codes = []
    for flags in (
        ["--bots", 1],
        ["--bots", 2],
        ["--bots", 1, "--pace", 3],
        ["--bots", 1, "--once"],
    ):
        place = await running.host(asked_for("--headless", *flags))
        codes.append(place.code)
        await place.close("for_now")
    assert codes[0] == codes[2] and len(set(codes)) == 3
    assert sorted(club_names()) == ["club-1", "club-2"]


async def test_a_second_process_is_told_that_the_club_is_open(running):
    to_open = asked_for("--headless", "--club", "Friday")
    await running.host(to_open)
    with pytest.raises(Problem, match="club_is_open"):
        await open_club(running)
    with pytest.raises(Problem, match="club_is_open"):
        await running.host(to_open._replace(new_club=None))


def make_newer(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize("flags", [["--club", "club-1"], []])
@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (make_newer, "file_is_newer"),
        (lambda path: path.write_bytes(b""), "store_damaged"),
        (lambda path: path.write_bytes(os.urandom(5000)), "store_damaged"),
        (lambda path: os.truncate(path, 6000), "store_damaged"),
    ],
)
async def test_a_damaged_or_newer_club_is_reported_and_left_as_it_is(running, flags, spoil, code):
    await (await running.host(asked_for("--headless"))).close("for_good")
    spoil(path := folder_for("club-1") / LEDGER)
    before = path.read_bytes()
    with pytest.raises(Problem, match=code):
        await running.host(asked_for("--headless", *flags))
    assert path.read_bytes() == before and len(club_folders()) == 1


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: os.truncate(path, 6000)])
async def test_moving_away_what_is_called_damaged_frees_the_name(running, spoil, tmp_path, capsys):
    await (await open_club(running)).close("for_now")
    spoil(folder_for("Friday") / LEDGER)
    stats(parse(["--stats"]), Settings())
    assert f"{folder_for('Friday')} is damaged" in capsys.readouterr().err
    with pytest.raises(Problem, match="store_damaged") as damaged:
        await open_club(running)
    shutil.move(damaged.value.fields["path"], tmp_path)
    assert [each.code for each in (await open_club(running)).store.warnings] == ["new_club"]


async def test_a_copy_of_its_folder_is_the_club_on_another_machine(running):
    first = await evening(running, *QUICK)
    (folder,) = club_folders()
    with account("new machine"):
        shutil.copytree(folder, data_folder("clubs") / "from the backup")
        second = await evening(running)
    assert second.invite == first.invite and standings(second.club) == {"Ann": 2, "Bob": 2}
