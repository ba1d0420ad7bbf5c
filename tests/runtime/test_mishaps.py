"""Faults of our own, and of the machine around the table."""

import asyncio
import fcntl
import json
import os
import shutil
import sqlite3
import subprocess

import pytest

from tools.harness.processes import LOOPBACK, UNO, wait_for
from tools.harness.running import new_table, play, until
from tools.harness.table import Room
from uno_protocol.moves import Catch
from uno_protocol.problem import Problem
from uno_protocol.requests import Say
from uno_protocol.rules import Rules
from uno_tui.bots.levels import LEVELS
from uno_tui.cli.flags import parse
from uno_tui.cli.tables import table_to_resume
from uno_tui.host import stages
from uno_tui.host.host import Host
from uno_tui.host.policies import ONE_MATCH, UNATTENDED, WITH_SCREEN
from uno_tui.runtime.hosting.results import PlaceReporter
from uno_tui.runtime.hosting.table_config import latest_table
from uno_tui.runtime.playing import guest as guests
from uno_tui.runtime.playing.session import join_table
from uno_tui.storage.folders import data_folder
from uno_tui.storage.seats import JoinTarget
from uno_tui.storage.store import Store, StoreContents, read_store


def fail(*arguments, **named):
    raise RuntimeError("a bug")


def bots_only(**options):
    return new_table(bots=2, level="easy", starts_with=2, rules=Rules(target=1), **options)


async def test_a_bot_that_fails_does_not_stop_the_match(running, monkeypatch):
    monkeypatch.setitem(LEVELS, "easy", fail)
    hosted = await running.host(bots_only())
    await until(lambda: hosted.table.host.table.records)


@pytest.mark.parametrize("move", [Catch(), None])
async def test_a_bot_that_moves_illegally_gets_a_safe_move_and_is_logged(
    running, monkeypatch, caplog, move
):
    monkeypatch.setitem(LEVELS, "easy", lambda *_: move)
    hosted = await running.host(bots_only())
    await until(lambda: hosted.table.host.table.records)
    assert "The easy bot made no legal move" in caplog.text


async def test_a_fault_in_a_guest_ends_it_aloud_and_keeps_the_seat(running, monkeypatch):
    session = await running.join(await running.host(new_table()), "Ann")
    monkeypatch.setattr(session.guest.client, "receive", fail)
    session.guest.ask(Say("hello"))
    with pytest.raises(Problem, match="crashed"):
        await session.guest.until(lambda: False)
    assert not session.turned_away


async def test_a_fault_in_the_host_stops_it_aloud_and_keeps_the_table(running, monkeypatch):
    monkeypatch.setattr(stages, "play", fail)
    hosted = await running.host(bots_only())
    with pytest.raises(RuntimeError, match="a bug"):
        await PlaceReporter(hosted, fail, fail).follow(once=True)
    await hosted.close("for_good")
    assert latest_table().saved.stage == "play"


async def test_a_newcomer_keeps_a_key_that_the_host_may_have_seated(running, monkeypatch):
    monkeypatch.setattr(Host, "_tell_everyone", lambda host: None)
    hosted = await running.host(new_table())
    joining = asyncio.create_task(join_table(JoinTarget(str(hosted.invite)), "Bob"))
    await until(lambda: hosted.table.host.table.members)
    joining.cancel()
    await asyncio.wait([joining])
    assert len(list(data_folder("seats").glob("*.json"))) == 1


async def test_a_host_that_withholds_a_record_is_named(running, monkeypatch):
    monkeypatch.setattr("uno_tui.host.match.record_page", lambda *arguments: None)
    monkeypatch.setattr(guests, "RECORD_S", 0)
    hosted = await running.host(new_table(starts_with=2, bots=1, rules=Rules(hand_size=1)))
    guest, news = (await running.join(hosted, "Ann")).guest, []
    guest.listen(news.extend)
    await play([guest], lambda: guest.table.rounds_played)
    problems = await until(lambda: [each for each in news if isinstance(each, Problem)])
    assert [(each.code, each.fields) for each in problems] == [("not_revealed", {"round": 1})]


async def test_resuming_picks_by_kind_and_can_move_the_table(running):
    for policies in (ONE_MATCH, WITH_SCREEN):
        await (await running.host(new_table(policies=policies))).close("broken_off")
    config = table_to_resume(
        parse(["--resume", "--headless", "--ssh", "0", "--advertise", "a.b"])
    ).config
    assert (config.options.policies, config.network.bind) == (ONE_MATCH, "127.0.0.1")
    assert (config.network.ssh, config.network.ssh_port, config.network.advertise) == (
        True,
        0,
        "a.b",
    )


def test_a_guest_who_can_send_but_hears_nothing_comes_to_be_away():
    room, ann, bob = Room.playing()
    bob.client.receive = lambda packet, now: None
    room.wait(20)
    assert ann.table.seats[1].away


def test_an_idle_owner_of_a_headless_table_gives_way_to_one_who_acts():
    room = Room(policies=UNATTENDED)
    ann, bob = room.join("Ann"), room.join("Bob")
    room.wait(290)
    bob.ask(Say("anyone?"))
    assert bob.table.owner == ann.id
    room.wait(20)
    bob.ask(Say("hello?"))
    assert bob.table.owner == bob.id


def test_a_store_that_is_only_busy_is_not_called_damaged(tmp_path, monkeypatch):
    def busy(*arguments, **options):
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorcode = sqlite3.SQLITE_IOERR_SHMSIZE
        raise error

    monkeypatch.setattr(sqlite3, "connect", busy)
    with pytest.raises(Problem, match="not_usable"):
        read_store(tmp_path / "table.sqlite")


def test_the_log_of_a_store_that_was_moved_away_does_not_harm_the_next(tmp_path):
    old, new = Store(tmp_path / "old.sqlite"), Store(tmp_path / "new.sqlite")
    for size in range(1, 9):
        assert old.save(StoreContents(b"old", bytes(3000 * size), [b"round"] * size))
    shutil.copy(tmp_path / "old.sqlite-wal", tmp_path / "new.sqlite-wal")
    assert new.save(StoreContents(b"new", b"table", []))
    assert read_store(new.path) == StoreContents(b"new", b"table", [])
    assert (tmp_path / "new.old-wal").exists()
    for store in (old, new):
        store.close()


@pytest.mark.skipif(not hasattr(fcntl, "F_SETPIPE_SZ"), reason="needs Linux")
def test_a_table_goes_on_when_nobody_reads_its_output(processes):
    reading, writing = os.pipe()
    fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 4096)
    flags = "--host --headless --once --port 0 --bots 2 --players 2 --pace 0 --level easy --json"
    command = [*UNO, *flags.split(), "--set", "target=3000", "--set", "hand_size=1", *LOOPBACK]
    host = processes.start(command, stdout=writing, stderr=subprocess.DEVNULL)
    os.close(writing)
    wait_for(lambda: list(data_folder("replays").glob("*.uno")), "the end of the match")
    with open(reading) as lines:
        printed = lines.readlines()
    assert sum(map(len, printed)) > 2 * 4096 and json.loads(printed[-1])["event"] == "match"
    assert host.wait() == 0
