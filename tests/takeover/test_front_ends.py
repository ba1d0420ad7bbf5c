"""A takeover as it reaches a screen, and the guests of the doors."""

import asyncio
from subprocess import PIPE

from msgspec.structs import replace

from tests.takeover.test_runtime import RULES, all_at, lose_the_host, short_linger
from tools.harness.running import ON_LOOPBACK, new_table, until
from tools.harness.ssh import ssh
from tools.harness.stage import see, session_of
from tools.harness.terminal import PATIENCE_S
from tools.harness.web import WITH_WEB, BarePage
from uno_protocol.problem import Problem
from uno_protocol.requests import HandOver
from uno_tui.cli.doors import open_doors
from uno_tui.cli.flags import parse
from uno_tui.cli.plan import plan_of
from uno_tui.host.policies import WITH_SCREEN
from uno_tui.runtime.playing.session import host_table
from uno_tui.storage.seats import JoinTarget
from uno_tui.storage.settings import Settings
from uno_tui.takeover import guest as guests_side
from uno_tui.text.problems import explain
from uno_tui.ui.app import UnoApp

__all__ = ["lose_the_host", "short_linger"]


async def ann_hosts(running, seats, network=ON_LOOPBACK):
    table = new_table(RULES, network, policies=WITH_SCREEN, starts_with=seats)
    ann = await host_table(table, "Ann", open_doors, None)
    running.push_async_callback(ann.end, "broken_off")
    return ann


async def test_an_heir_on_a_screen_takes_over_with_no_key_pressed(
    running, lose_the_host, monkeypatch
):
    monkeypatch.setattr(guests_side, "_NEXT_HEIR_S", 0)
    ann = await ann_hosts(running, seats=3)
    cyd, invite = await running.join(ann.hosted, "Cyd"), str(ann.invite)
    flags = parse(["--join", invite, "--heir", "--name", "Bob", "--bind", "127.0.0.1"])
    app = UnoApp(*plan_of(flags, Settings(animations=False), None, target=JoinTarget(invite)))
    async with app.run_test(size=(120, 32)):
        bob = await until(lambda: session_of(app))
        machines = [each.takeover.machine for each in (bob, cyd)]
        await until(lambda: all(each.roster and each.roster.match for each in machines))
        await lose_the_host(ann)
        await see(app, "Bob now hosts")
        await until(lambda: all_at(bob, cyd))


async def test_the_guests_of_both_doors_are_told_that_the_table_has_moved(running, tmp_path):
    ann = await ann_hosts(running, seats=4, network=replace(WITH_WEB, ssh=True, ssh_port=0))
    bob = await running.join(ann.hosted, "Bob")
    page = await BarePage.sit(ann.hosted.web.link, "Cyd")
    command = ssh(ann.hosted.ssh.command, tmp_path)
    dee = await asyncio.create_subprocess_exec(*command, "plain", stdin=PIPE, stdout=PIPE)
    running.callback(lambda: dee.returncode is None and dee.kill())
    dee.stdin.write(b"Dee\n")
    await until(lambda: bob.guest.table.stage == "play")
    ann.guest.ask(HandOver(bob.guest.table.you))
    await until(lambda: bob.takeover.machine.chance)
    bob.takeover.accept()

    moved = explain(Problem("table_moved"))
    assert await page.ending() == (moved, "never")
    async with asyncio.timeout(PATIENCE_S):
        said = (await dee.stdout.read()).decode()
        assert await dee.wait() == 1
    assert said.splitlines()[-1] == moved and said.count(moved) == 1
