"""The static page on a relay: its size, a far link, a thin link, and its cost to the host.

A page is timed until it has the frame that it will draw. It is the Python one of the harness,
so a browser's painting and cryptography are left out.
"""

import asyncio
import gzip
import os
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from statistics import median

import psutil
from msgspec.structs import replace

from benchmarks.report import Row, memory_row, show
from benchmarks.tables import scratch_home
from tools.harness import mosquitto
from tools.harness.one_link import Relay, RelayedPage
from tools.harness.processes import Processes, home_at
from tools.harness.proxies import SlowProxy
from tools.harness.running import new_table, until
from uno_protocol.address import Address
from uno_protocol.moves import Draw, Pass
from uno_protocol.page_stream import LARGE_ROOM, SMALL_ROOM
from uno_protocol.requests import MakeMove
from uno_protocol.rules import Rules
from uno_tui.bots.easy import easy
from uno_tui.cli.doors import open_doors
from uno_tui.client.identity import Identity
from uno_tui.controller.log import KEPT
from uno_tui.net.broker import Broker
from uno_tui.net.link import Link
from uno_tui.net.mqtt import MqttLink
from uno_tui.runtime.hosting.place import Place, open_place
from uno_tui.runtime.playing.guest import Guest
from uno_tui.web.single_file import static_page

MOST_KB = 100
DELAY_S, MOST_TIMES_BARE = 0.15, 1.2
THIN_BYTES_A_SECOND, MOST_TIMES_TERMINAL = 4000, 1.5
LONG_ROUND = Rules(hand_size=10, scoring="none")
THINKING_S = 0.5


def size() -> Row:
    page = static_page().encode()
    kilobytes = len(gzip.compress(page)) / 1000
    baseline, result = f"{len(page) / 1000:.0f} kB before gzip", f"{kilobytes:.0f} kB"
    return Row("the static page", f"< {MOST_KB} kB", baseline, result, kilobytes < MOST_KB)


def _websocket(port: int) -> Address:
    return Address("127.0.0.1", port, path="/mqtt")


async def _table(opened: AsyncExitStack, relay: Relay, port: int, seats: int) -> Place:
    network = replace(relay.network, relays=(_websocket(port).url,))
    place = await open_place(new_table(LONG_ROUND, network, starts_with=seats), open_doors)
    opened.push_async_callback(place.close, "broken_off")
    return place


async def _guest(opened: AsyncExitStack, place: Place, link: Link) -> Guest:
    guest = Guest(place.code, Identity(os.urandom(32), "Guest"), link, keeps_records=False)
    opened.push_async_callback(guest.close, say_goodbye=False)
    guest.listen(lambda _events: None)
    await guest.open()
    return guest


def _client_of_the_page(place: Place) -> Guest:
    (page,) = place.links.pages._guests.admission.inside
    return page._binding.session.guest


def _moves_seen(page: RelayedPage) -> int:
    return sum(entry["kind"] == "move" for entry in page.log)


async def _bare_relay(opened: AsyncExitStack, port: int) -> Callable[[], Awaitable[float]]:
    """A packet of a tap's size, answered at once by one of a frame's. Nothing is read."""
    page, host = (MqttLink(Broker(_websocket(port))) for _each in range(2))
    answers: asyncio.Queue[bytes] = asyncio.Queue()
    for link, topic, deliver in (
        (page, "bare/page", answers.put_nowait),
        (host, "bare/host", lambda _tap: host.send("bare/page", b"f" * LARGE_ROOM)),
    ):
        opened.push_async_callback(link.close)
        await link.open(topic, deliver, lambda: None)

    async def time_it() -> float:
        began = time.perf_counter()
        page.send("bare/host", b"t" * SMALL_ROOM)
        await answers.get()
        return time.perf_counter() - began

    return time_it


async def far(relay: Relay) -> Row:
    async with AsyncExitStack() as opened:
        proxy = await opened.enter_async_context(SlowProxy(relay.ws_port, DELAY_S))
        place = await _table(opened, relay, proxy.port, seats=2)
        other = await _guest(opened, place, place.links.guest_link())
        page = await (await opened.enter_async_context(RelayedPage(place.link))).sit("Page")
        own, bare = _client_of_the_page(place), await _bare_relay(opened, proxy.port)
        taps, relays = [], []
        await until(lambda: own.table.view and other.table.view)
        while len(taps) < 10:
            # Nobody plays a card, so the round does not end.
            await until(lambda: own.table.decision == other.table.decision)
            mover = own if own.table.view.my_turn else other
            if mover is other or own.table.view.phase != "play":
                view, decision = mover.table.view, mover.table.decision
                move = Draw() if view.phase == "play" else easy(view, [], Random(0))
                mover.ask(MakeMove(decision, Pass() if view.phase == "drawn" else move))
                await until(lambda was=decision: own.table.decision > was)
                continue
            relays.append(await bare())
            began, seen = time.perf_counter(), _moves_seen(page)
            page.intend("do", action="draw")
            await page.until(lambda seen=seen: _moves_seen(page) > seen)
            taps.append(time.perf_counter() - began)
    tap_s, bare_s = median(taps), median(relays)
    return Row(
        "a tap is answered, 150 ms each way on both sides",
        f"≤ {MOST_TIMES_BARE:g}× a bare relay",
        f"{1000 * bare_s:.0f} ms",
        f"{1000 * tap_s:.0f} ms ({tap_s / bare_s:.2f}×)",
        tap_s <= MOST_TIMES_BARE * bare_s,
    )


async def thin(relay: Relay) -> Row:
    """A page and a terminal guest sit at one table of four, each on a thin link of its own."""
    async with AsyncExitStack() as opened:
        proxies = (SlowProxy(relay.ws_port, bytes_per_s=THIN_BYTES_A_SECOND) for _each in range(2))
        ways = [_websocket((await opened.enter_async_context(each)).port) for each in proxies]
        place = await _table(opened, relay, relay.ws_port, seats=4)
        page = await opened.enter_async_context(RelayedPage(place.link, address=ways[0]))
        await page.sit("Page")
        terminal = await _guest(opened, place, MqttLink(Broker(ways[1])))
        near = [await _guest(opened, place, place.links.guest_link()) for _each in range(2)]
        await page.until(lambda: page.display["stage"] == "play")
        guests, dice = [terminal, _client_of_the_page(place), *near], Random(0)
        to_the_page, to_the_terminal = [], []

        async def timed(times: list[float], arrival: Awaitable[object]) -> None:
            began = time.perf_counter()
            await arrival
            times.append(time.perf_counter() - began)

        while len(to_the_page) < 16:
            await until(
                lambda: {each.table.decision for each in guests} == {near[0].table.decision}
            )
            await asyncio.sleep(THINKING_S)
            mover = next(each for each in guests if each.table.view.my_turn)
            decision, seen = mover.table.decision, _moves_seen(page)
            mover.ask(MakeMove(decision, easy(mover.table.view, [], dice)))
            await near[0].until(lambda was=decision: near[0].table.decision > was)
            await asyncio.gather(
                timed(to_the_page, page.until(lambda seen=seen: _moves_seen(page) > seen)),
                timed(
                    to_the_terminal,
                    terminal.until(lambda was=decision: terminal.table.decision > was),
                ),
            )
    page_s, terminal_s = median(to_the_page), median(to_the_terminal)
    return Row(
        "a move reaches a page at 4 kB/s",
        f"≤ {MOST_TIMES_TERMINAL:g}× a terminal guest",
        f"{terminal_s:.2f} s",
        f"{page_s:.2f} s ({page_s / terminal_s:.2f}×)",
        page_s <= MOST_TIMES_TERMINAL * terminal_s,
    )


async def _memory_after_a_long_match(relay: Relay, folder: str, watchers: int) -> float:
    """Of a host at whose table bots play until the log of every page that watches is full."""
    flags = ["--once", "--relay", relay.urls[1], "--page-url", relay.page_url, "--bots", 3]
    flags += "--players", 4, "--pace", 0, "--set", "target=10000"
    with Processes(Path(folder)) as processes:
        host = processes.host(*flags, env=home_at(f"{folder}/{watchers}"))
        link = host.next("open")["link"]
        async with AsyncExitStack() as opened:
            pages = [await opened.enter_async_context(RelayedPage(link)) for _n in range(watchers)]
            for number, page in enumerate(pages):
                await page.sit(f"Page {number}", "watch")
            processes.bot(link, "Bot")
            # In steps, since the whole may outlast the patience of one wait.
            for entries, page in product(range(0, 2 * KEPT + 1, KEPT // 4), pages):
                await page.until(partial(_has_logged, page, entries))
            return psutil.Process(host.process.pid).memory_info().rss / 1e6


def _has_logged(page: RelayedPage, entries: int) -> bool:
    return len(page.log) >= entries


def measure() -> list[Row]:
    with (
        scratch_home() as folder,
        Processes(Path(folder)) as processes,
        mosquitto.open_folder() as site,
    ):
        relay = Relay(processes, site)
        return [
            size(),
            asyncio.run(far(relay)),
            asyncio.run(thin(relay)),
            memory_row("a page", partial(_memory_after_a_long_match, relay, folder)),
        ]


if __name__ == "__main__":
    show(measure())
