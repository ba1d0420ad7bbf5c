"""A table with no screen, as the account that runs it sees it."""

import asyncio
import os
import re
from unittest.mock import patch

import psutil
import pytest

from tools.harness.clubs import asked_for
from tools.harness.running import new_table, play, until
from uno_protocol.problem import Problem
from uno_protocol.requests import Remove, SetLastRound, Start, ToLobby
from uno_protocol.rules import Rules
from uno_tui.cli import background, headless, tables
from uno_tui.cli.doors import open_doors
from uno_tui.cli.flags import parse
from uno_tui.host.policies import UNATTENDED, WITH_SCREEN
from uno_tui.runtime.hosting import place, results
from uno_tui.runtime.hosting.own_tables import hosted_leaderboard, statuses
from uno_tui.runtime.hosting.table_config import latest_table, unfinished_tables
from uno_tui.runtime.playing.session import host_table, join_table
from uno_tui.storage.history import past_matches
from uno_tui.storage.known_tables import join_targets, past_tables


async def from_elsewhere(running, hosted, name):
    """A guest from another account, who cannot read the host's files."""
    with patch.dict(os.environ, XDG_DATA_HOME=f"{os.environ['HOME']}/{name}"):
        return await running.join(hosted, name)


async def test_who_joins_from_the_hosts_account_owns_the_table(running):
    hosted = await running.host(new_table(policies=UNATTENDED))
    first = (await from_elsewhere(running, hosted, "First")).guest
    assert first.table.owner == first.table.you
    operator = (await running.join(hosted, "Operator")).guest
    assert operator.table.owner == operator.table.you
    operator.ask(Remove(first.table.you))
    await until(lambda: first.client.farewell)


def test_status_lists_the_open_tables(processes):
    assert processes.uno("--status", "--json").next("status")["tables"] == []
    host = processes.host("--bots", 1, "--players", 2, "--pace", 60)
    invite = host.next("open")["invite"]
    (table,) = processes.uno("--status", "--json").next("status")["tables"]
    assert table == {"invite": invite, "stage": "lobby", "people": [], "club": "club-1"}
    processes.bot(invite, "Ana", pace=60)
    asyncio.run(until(lambda: statuses()[0][1:3] == ("play", ["Ana"])))
    host.process.kill()
    host.process.wait()
    assert statuses() == []


async def test_a_club_logs_with_times_and_keeps_a_leaderboard(running, monkeypatch, capsys):
    monkeypatch.setattr(headless, "_stop_on_signals", lambda: None)
    to_open = asked_for(
        "--headless", "--set", "hand_size=2", "--set", "scoring=none", "--bots", 1, "--pace", 0
    )
    hosting = asyncio.create_task(headless.host(to_open, open_doors, as_json=False))
    ((target, _),) = await until(join_targets)
    session = await join_table(target, "Ana")
    session.guest.ask(Start())
    await play([session.guest], lambda: session.guest.verdict)
    await session.end()
    hosting.cancel()
    await hosting
    logged = re.findall(r"(?m)^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d  (.*)", capsys.readouterr().out)
    winner = session.guest.record.names[session.guest.record.winners[0]]
    assert logged == ["Ana sits down", f"The match goes to {winner}.", "Ana leaves"]
    assert [(each.name, each.matches) for each in hosted_leaderboard()] == [("Ana", 1)]


async def test_a_table_that_was_left_is_listed_and_knows_the_player_again(running):
    hosted = await running.host(new_table(policies=UNATTENDED))
    session = await running.join(hosted, "Ana")
    await session.end()
    await hosted.close("broken_off")
    assert join_targets() == []
    ((target, name, _),) = past_tables()
    await running.host(latest_table())
    again = await join_table(target, name)
    assert again.guest.table.you == session.guest.table.you
    await again.end()


async def with_a_guest(running):
    host = await host_table(
        new_table(Rules(target=500), policies=WITH_SCREEN, starts_with=2), "Ann", None, None
    )
    running.push_async_callback(host.end, "broken_off")
    guest = (await from_elsewhere(running, host.hosted, "Bob")).guest
    await until(lambda: guest.table.view)
    return host, guest


@pytest.mark.parametrize(("ending", "waiting"), [("for_now", "pause"), ("broken_off", "broker")])
async def test_a_pause_reads_as_one_and_any_table_reopens_with_no_screen(running, ending, waiting):
    host, guest = await with_a_guest(running)
    await host.end(ending)
    await until(lambda: guest.trouble)
    assert guest.waiting == waiting
    resumed = await running.host(tables.table_to_resume(parse(["--resume", "--headless"])))
    await until(lambda: guest.waiting is None and guest.table.owner == guest.table.you)
    assert resumed.invite == host.invite and resumed.config.options.policies == WITH_SCREEN


async def test_the_others_play_on_in_a_process_of_its_own_and_the_host_returns(running):
    host, guest = await with_a_guest(running)
    await host.end("others_play_on")
    (child,) = [
        each for each in psutil.Process().children() if "uno_tui.cli.background" in each.cmdline()
    ]
    running.callback(lambda: child.is_running() and child.kill())
    assert os.getsid(child.pid) != os.getsid(0)
    await until(lambda: guest.waiting is None and guest.table.seats[0].stand_in)
    step = guest.table.step
    await play([guest], lambda: guest.table.step > step + 2)
    ((target, name),) = join_targets()
    back = await join_table(target, name, any_name=True)
    running.push_async_callback(back.end, "broken_off")
    assert (back.guest.table.seat, back.guest.table.owner) == (0, back.guest.table.you)
    await back.end("broken_off")
    child.kill()
    await until(lambda: unfinished_tables())
    with pytest.raises(Problem, match="own_table_stopped"):
        await join_table(target, name, any_name=True)


async def test_a_match_that_the_others_end_is_finished_for_its_host_and_the_table_says_so(
    running, monkeypatch
):
    threads = []

    async def in_a_thread(store, login):
        threads.append(asyncio.create_task(asyncio.to_thread(background.main, store, login)))

    monkeypatch.setattr(headless, "_stop_on_signals", lambda: None)
    monkeypatch.setattr(results, "ALL_LEFT_S", 0)
    monkeypatch.setattr(place, "host_in_background", in_a_thread)
    host, guest = await with_a_guest(running)
    guest._keeps_records = False  # It plays from another account.
    await play([host.guest, guest], lambda: host.guest.record)
    await host.end("others_play_on")
    assert [past.winners for past in past_matches()] == [()]
    await until(lambda: guest.waiting is None and guest.table.owner == guest.table.you)
    guest.ask(SetLastRound(True))
    await play([guest], lambda: guest.record and guest.record.winners)
    await guest.close(say_goodbye=True)
    assert await threads[0] == 0
    assert [(past.seat, past.winners) for past in past_matches()] == [(0, guest.record.winners)]
    ((target, name),) = join_targets()
    with pytest.raises(Problem, match="table_ended"):
        await join_table(target, name, any_name=True)
    assert join_targets() == []


@pytest.mark.parametrize("in_match", [False, True])
async def test_such_a_table_ends_when_all_have_gone(running, monkeypatch, in_match):
    monkeypatch.setattr(headless, "_stop_on_signals", lambda: None)
    monkeypatch.setattr(results, "ALL_LEFT_S", 0)
    host, guest = await with_a_guest(running)
    await host.guest.close(say_goodbye=True, to_bot=True)
    await host.hosted.close("broken_off")
    to_open = latest_table()._replace(headless=UNATTENDED)
    hosting = asyncio.create_task(headless.host(to_open, open_doors, True, ends_when_empty=True))
    await until(lambda: guest.waiting is None and guest.table.owner == guest.table.you)
    if not in_match:
        guest.ask(ToLobby())
        await until(lambda: guest.table.stage == "lobby")
    await guest.close(say_goodbye=True)
    await until(hosting.done)
    assert len(unfinished_tables()) == in_match
