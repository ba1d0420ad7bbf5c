"""How long a move takes to reach four guests, against a bare MQTT relay of as many bytes.

Moves and bare relays take turns on one broker. The host, the guests and the relay share one
process, so the four guests' work is counted one after another, which real guests do at once.
"""

import asyncio
import socket
import time
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

import aiomqtt

from benchmarks.report import Row, show
from benchmarks.tables import SEATS, game, scratch_home
from tools.harness.processes import Processes, free_port
from uno_protocol.rules import Rules
from uno_protocol.sealing import SMALL_BYTES, update_bytes
from uno_tui.runtime.hosting.table_config import NetworkOptions

MOVES = 600
PAUSE_S = 0.004
"""Between moves, so that the embedded broker's limit on floods holds back neither side."""
SEAL_BYTES = 33
MOST = 2.0


class Relay:
    """One guest publishes a request, and the host answers each of the four. Nothing is read."""

    async def open(self, port: int, opened: AsyncExitStack) -> None:
        async def listener(topic: str) -> aiomqtt.Client:
            no_delay = [(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)]
            client = aiomqtt.Client("127.0.0.1", port, socket_options=no_delay)
            await opened.enter_async_context(client)
            await client.subscribe(topic)
            return client

        self._host = await listener("bare/host")
        self._guests = [await listener(f"bare/{seat}") for seat in range(SEATS)]
        opened.callback(asyncio.create_task(self._answer()).cancel)

    async def _answer(self) -> None:
        update = bytes(update_bytes(SEATS) + SEAL_BYTES)
        async for _ in self._host.messages:
            for seat in range(SEATS):
                await self._host.publish(f"bare/{seat}", update)

    async def relay(self) -> float:
        began = time.perf_counter()
        await self._guests[0].publish("bare/host", bytes(SMALL_BYTES + SEAL_BYTES))
        for guest in self._guests:
            await anext(guest.messages)
        return time.perf_counter() - began


async def compare(broker: str, network: NetworkOptions) -> Row:
    async with game(Rules(target=10_000), network) as table, AsyncExitStack() as opened:
        bare, timings, relays = Relay(), [], []
        await bare.open(table.hosted.network.broker.address.port, opened)
        for _ in range(MOVES):
            timings.append(await table.move())
            await asyncio.sleep(PAUSE_S)
            relays.append(await bare.relay())
            await asyncio.sleep(PAUSE_S)
    bare_ms = 1000 * median(relays)
    move_ms = 1000 * median(each.whole_s - each.disk_s for each in timings)
    disk_ms = 1000 * median(each.disk_s for each in timings)
    return Row(
        f"a move reaches four guests, {broker}",
        f"≤ {MOST:g}× a bare relay",
        f"{bare_ms:.2f} ms",
        f"{move_ms:.2f} ms ({move_ms / bare_ms:.2f}×), and {disk_ms:.2f} ms for the disk",
        move_ms <= MOST * bare_ms,
    )


def measure() -> list[Row]:
    with scratch_home() as folder, Processes(Path(folder)) as processes:
        rows = [asyncio.run(compare("embedded broker", NetworkOptions(bind="127.0.0.1", port=0)))]
        processes.mosquitto(port := free_port())
        return [
            *rows,
            asyncio.run(compare("mosquitto", NetworkOptions(broker=f"mqtt://127.0.0.1:{port}"))),
        ]


if __name__ == "__main__":
    show(measure())
