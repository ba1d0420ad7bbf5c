"""The web door: the size of a first load, a move's way to a page, and a guest's cost in memory.

A move is timed from its request until a guest has what it will draw: a terminal guest its
controller's display, by way of the embedded broker, and a page its decoded frame, by way of the
WebSocket. The two take turns, each watching a table of its own. Painting and the disk are left out.
"""

import asyncio
import time
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import psutil

from benchmarks.report import Row, memory_row, show
from benchmarks.tables import SEATS, Game, game, scratch_home
from tools.harness.processes import Processes, home_at
from tools.harness.web import WITH_WEB, BarePage, Pages, chromium, with_web_door
from uno_protocol.requests import MakeMove
from uno_protocol.rules import Rules
from uno_tui.bots.easy import easy
from uno_tui.controller.binding import Binding
from uno_tui.controller.log import KEPT
from uno_tui.controller.profile import Medium, Profile
from uno_tui.runtime.playing.guest import Guest
from uno_tui.runtime.playing.session import join_table
from uno_tui.storage.seats import JoinTarget
from uno_tui.storage.settings import Settings
from uno_tui.web.site import STATIC

MOST_KB = 100
MOST_TIMES_TERMINAL = 2.0
MOVES = 400
PAUSE_S = 0.01
LONG_MATCH = Rules(target=10_000)


async def first_load(folder: str) -> Row:
    """All that a browser with an empty cache receives until it shows the table."""
    received: list[int] = []

    async def count(page: Any) -> None:
        tools = await page.context.new_cdp_session(page)
        await tools.send("Network.enable")
        tools.on("Network.loadingFinished", lambda file: received.append(file["encodedDataLength"]))
        tools.on(
            "Network.webSocketFrameReceived",
            lambda frame: received.append(len(frame["response"]["payloadData"].encode())),
        )

    async with (
        game(LONG_MATCH, WITH_WEB) as table,
        chromium(folder) as browser,
        Pages(browser) as pages,
    ):
        await with_web_door(table.hosted)
        await pages.sit(table.hosted.web.link, "Page", before=count)
        kilobytes = sum(received) / 1000
    unzipped = sum(path.stat().st_size for path in STATIC.iterdir()) / 1000
    return Row(
        "first load, with headers and frames",
        f"< {MOST_KB} kB",
        f"{unzipped:.0f} kB of files before gzip",
        f"{kilobytes:.0f} kB",
        kilobytes < MOST_KB,
    )


class Watcher:
    """A spectator who notes when the log that it would draw has grown."""

    def __init__(self, table: Game) -> None:
        self._table, self._dice = table, Random(0)
        self._arrivals: asyncio.Queue[float] = asyncio.Queue()
        self.took_s: list[float] = []

    async def in_a_terminal(self) -> None:
        session = await join_table(JoinTarget(str(self._table.hosted.invite)), "Tty", watch=True)
        binding, changed = Binding(session, Profile(Settings(), Medium.TERMINAL)), asyncio.Event()
        binding.start(changed.set)
        try:
            last = None
            while await changed.wait():
                changed.clear()
                binding.take_effects()
                if last != (last := binding.display().log[-1:]):
                    self._arrivals.put_nowait(time.perf_counter())
        finally:
            binding.stop()
            await session.end()

    async def on_a_page(self) -> None:
        await with_web_door(self._table.hosted)
        page = await BarePage.sit(self._table.hosted.web.link, "Page", option="watch")
        while True:
            await page.until(partial(_has_logged, page, len(page.log) + 1))
            self._arrivals.put_nowait(time.perf_counter())

    async def time_a_move(self) -> None:
        await asyncio.sleep(PAUSE_S)
        guests, store = self._table.guests, self._table.store
        if any(guest.table.stage != "play" for guest in guests):
            await self._table.move()
            return
        mover = next(guest for guest in guests if guest.table.view.my_turn)
        request = MakeMove(mover.table.decision, easy(mover.table.view, [], self._dice))
        self._arrivals = asyncio.Queue()
        began, disk_s = time.perf_counter(), store.spent_s
        mover.ask(request)
        self.took_s.append(await self._arrivals.get() - began - (store.spent_s - disk_s))


async def _table_to_watch(opened: AsyncExitStack) -> Game:
    """Its players are on links in memory, so that a terminal has the broker to itself."""
    table = await opened.enter_async_context(game(LONG_MATCH, WITH_WEB))
    for seat, far in enumerate(table.guests):
        await far.until(lambda far=far: far.table.stage == "play")
        await far.close(say_goodbye=False)
        link = table.hosted.links.guest_link()
        near = table.guests[seat] = Guest(
            table.hosted.code, far.client.identity, link, keeps_records=False
        )
        opened.push_async_callback(near.close, say_goodbye=False)
        near.listen(lambda _events: None)
        await near.open()
    return table


async def latency() -> Row:
    async with AsyncExitStack() as opened:
        terminal = Watcher(await _table_to_watch(opened))
        page = Watcher(await _table_to_watch(opened))
        for watching in (terminal.in_a_terminal(), page.on_a_page()):
            opened.callback(asyncio.create_task(watching).cancel)
        await asyncio.sleep(1)
        for _ in range(MOVES):
            await terminal.time_a_move()
            await page.time_a_move()
    terminal_ms, page_ms = (1000 * median(each.took_s) for each in (terminal, page))
    return Row(
        f"a move reaches a page, {SEATS} players",
        f"≤ {MOST_TIMES_TERMINAL:g}× a terminal guest",
        f"{terminal_ms:.2f} ms",
        f"{page_ms:.2f} ms ({page_ms / terminal_ms:.2f}×)",
        page_ms <= MOST_TIMES_TERMINAL * terminal_ms,
    )


async def _memory_after_a_long_match(folder: str, watchers: int) -> float:
    """Of a host at whose table bots play until the log of every page that watches is full."""
    with Processes(Path(folder)) as processes:
        flags = ("--web", 0, "--bots", 3, "--players", 4, "--pace", 0, "--set", "target=10000")
        host = processes.host(*flags, env=home_at(f"{folder}/{watchers}"))
        opened = host.next("open")
        pages = [await BarePage.sit(opened["web"], f"Page {n}", "watch") for n in range(watchers)]
        processes.bot(opened["invite"], "Bot")
        await asyncio.gather(*(page.until(partial(_has_logged, page, 2 * KEPT)) for page in pages))
        return psutil.Process(host.process.pid).memory_info().rss / 1e6


def _has_logged(page: BarePage, entries: int) -> bool:
    return len(page.log) >= entries


def measure() -> list[Row]:
    with scratch_home() as folder:
        return [
            asyncio.run(first_load(folder)),
            asyncio.run(latency()),
            memory_row("a web guest", partial(_memory_after_a_long_match, folder)),
        ]


if __name__ == "__main__":
    show(measure())
