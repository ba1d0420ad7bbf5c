"""Far and thin links, and moving to another relay: mosquittos on loopback behind slow proxies."""

import asyncio
import time
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import mean, median

from benchmarks.latency import Relay
from benchmarks.report import Row, show
from benchmarks.tables import Game, game, scratch_home
from tools.harness.processes import Processes, free_port
from tools.harness.proxies import SlowProxy
from uno_protocol.rules import Rules
from uno_tui.replay.checking import Verdict
from uno_tui.runtime.hosting.table_config import NetworkOptions

DELAY_S = 0.15
THIN_BYTES_A_SECOND = 2000


def relayed(*ports: int) -> NetworkOptions:
    relays = tuple(f"mqtt://127.0.0.1:{port}" for port in ports)
    return NetworkOptions(bind="127.0.0.1", port=0, relays=relays)


async def checked_deals(table: Game) -> Row:
    """Play to the end of the match, and count the deals that every guest checked in full."""
    while await table.move():
        pass
    for guest in table.guests:
        await guest.until(lambda guest=guest: guest.record and guest.record.winners)
    whole = [
        each.witnessed
        and each.seen == each.positions
        and not (each.flaw or each.unrevealed or each.left_out)
        for each in table.events
        if isinstance(each, Verdict)
    ]
    result = f"{sum(whole)} of {len(whole)}"
    return Row("deals checked in full on that path", "all", "", result, bool(whole) and all(whole))


async def far(port: int) -> list[Row]:
    async with AsyncExitStack() as opened:
        proxy = await opened.enter_async_context(SlowProxy(port, DELAY_S))
        rules = Rules(hand_size=2, target=150)
        table = await opened.enter_async_context(game(rules, relayed(proxy.port)))
        bare, moves, relays = Relay(), [], []
        await bare.open(proxy.port, opened)
        while len(moves) < 20 and (timing := await table.move()):
            moves.append(timing.whole_s)
            relays.append(await bare.relay())
        move_s, bare_s = median(moves), median(relays)
        row = Row(
            "a move on four screens, 150 ms each way on both sides",
            "≤ 1.2× a bare relay",
            f"{1000 * bare_s:.0f} ms",
            f"{1000 * move_s:.0f} ms ({move_s / bare_s:.2f}×)",
            move_s <= 1.2 * bare_s,
        )
        return [row, await checked_deals(table)]


async def thin(port: int) -> list[Row]:
    async with (
        SlowProxy(port, bytes_per_s=THIN_BYTES_A_SECOND) as proxy,
        game(Rules(hand_size=10, scoring="none"), relayed(port), proxy.port) as table,
    ):
        times = []
        while timing := await table.move():
            times.append(timing.whole_s)
    tenth = max(1, len(times) // 10)
    first_s, last_s = mean(times[:tenth]), mean(times[-tenth:])
    result = f"{last_s:.2f} s ({last_s / first_s:.2f}×), over {len(times)} moves"
    what = "a move at 2 kB/s, in the last tenth of a round"
    return [Row(what, "≤ 1.25× the first", f"{first_s:.2f} s", result, last_s <= 1.25 * first_s)]


async def failover(ports: list[int], fate: str, most_s: float) -> Row:
    async with (
        SlowProxy(ports[0]) as first,
        SlowProxy(ports[1], delay_s=0.01) as second,
        game(Rules(), relayed(first.port, second.port)) as table,
    ):
        for _ in range(3):
            usual = await table.move()
        assert {guest.client.connection.route for guest in table.guests} == {0}
        began, first.frozen = time.perf_counter(), True
        if fate == "killed":
            first.kill()
        await table.move()
        took_s = time.perf_counter() - began
        first.kill()
    what = f"a move made as its relay is {fate}"
    return Row(
        what, f"< {most_s:g} s", f"{usual.whole_s:.3f} s", f"{took_s:.3f} s", took_s < most_s
    )


def measure() -> list[Row]:
    with scratch_home() as folder, Processes(Path(folder)) as processes:
        for port in (ports := [free_port(), free_port()]):
            processes.mosquitto(port)
        return [
            *asyncio.run(far(ports[0])),
            *asyncio.run(thin(ports[0])),
            asyncio.run(failover(ports, "killed", 1)),
            asyncio.run(failover(ports, "frozen", 10)),
        ]


if __name__ == "__main__":
    show(measure())
