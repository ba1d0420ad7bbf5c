"""What those with no screen say while they wait."""

import asyncio

import pytest

from tools.harness.processes import free_port
from tools.harness.running import new_table, until
from uno_protocol.problem import Problem
from uno_tui.cli import headless
from uno_tui.cli.flags import parse
from uno_tui.runtime.hosting.table_config import latest_table
from uno_tui.storage.seats import JoinTarget


def test_a_host_says_that_it_waits_for_its_broker_and_that_it_is_back(processes):
    broker = processes.mosquitto(port := free_port())
    host = processes.host("--broker", f"mqtt://127.0.0.1:{port}")
    host.next("open")
    broker.kill()
    assert "the table waits for it" in host.process.stderr.readline()
    broker.wait()
    processes.mosquitto(port)
    assert "is back" in host.process.stderr.readline()


async def test_a_bot_says_what_it_waits_for_and_gives_up_in_the_end(running, monkeypatch):
    said = []
    monkeypatch.setattr(headless, "complain", lambda problem: said.append(problem.code))
    monkeypatch.setattr(headless, "_stop_on_signals", lambda: None)
    monkeypatch.setattr(headless, "QUIET_WAIT_S", 0)
    hosted = await running.host(new_table())
    flags = parse(["--join", "--bot", "easy", "--json"])
    bot = asyncio.create_task(headless.join_as_bot(flags, JoinTarget(str(hosted.invite))))
    await until(
        lambda: any(peer.window._is_timed for peer in hosted.table.host.table.peers.values())
    )
    await hosted.close("broken_off")
    await until(lambda: said)
    resumed = await running.host(latest_table())
    await until(lambda: said == ["bot_waits_for_broker", "table_back"])
    monkeypatch.setattr(headless, "LONGEST_WAIT_S", 0)
    await resumed.close("broken_off")
    with pytest.raises(Problem, match="bot_gave_up"):
        await bot
