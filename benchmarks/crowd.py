"""The worker processes of the scale benchmark: some hold hosts, and some hold their guests."""

import asyncio
import gc
import os
import time
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from random import Random

from tools.harness.processes import home_at
from uno_protocol.address import Address
from uno_protocol.problem import Problem
from uno_protocol.requests import MakeMove, Ready, Start
from uno_protocol.rules import Rules
from uno_tui.bots.levels import LEVELS
from uno_tui.bots.pacing import has_a_move
from uno_tui.client.client import Identity
from uno_tui.host.policies import UNATTENDED
from uno_tui.host.saved_table import TableOptions
from uno_tui.net.broker import Broker
from uno_tui.net.mqtt import MqttLink
from uno_tui.runtime.hosting.place import open_place
from uno_tui.runtime.hosting.table_config import NetworkOptions, TableConfig, TableToOpen
from uno_tui.runtime.playing.guest import Guest

SEATS = 4
LOST_AFTER_S = 5.0


@dataclass
class Played:
    """One table's part in the run."""

    moves_s: list[float] = field(default_factory=list)
    rounds: int = 0
    lost: bool = False


def hold_hosts(pipe: Connection, port: int, tables: int, home: str) -> None:
    """Sends the tables' codes, and serves them until it is ended."""
    os.environ.update(home_at(home))
    options = TableOptions("classic", Rules(), UNATTENDED, pace_s=1, starts_with=SEATS)

    async def serve() -> None:
        place = NetworkOptions(broker=f"mqtt://127.0.0.1:{port}")
        hostings = [
            await open_place(TableToOpen(TableConfig(options, place))) for _ in range(tables)
        ]
        for hosted in hostings:
            assert not hosted.store.warnings, "the disk is part of what is measured"
        gc.freeze()
        pipe.send([hosted.code for hosted in hostings])
        await asyncio.to_thread(pipe.poll, None)

    asyncio.run(serve())


def hold_guests(pipe: Connection, port: int, codes: list[str], seconds: int, seed: int) -> None:
    """Says when all are seated, waits for the word, and sends how each table went."""
    broker, dice = Broker(Address("127.0.0.1", port)), Random(seed)

    async def sit(code: str) -> list[Guest]:
        guests = [
            Guest(code, Identity(os.urandom(32), f"P{seat}"), MqttLink(broker), keeps_records=False)
            for seat in range(SEATS)
        ]
        for guest in guests:
            await guest.open()
            guest.listen(lambda news: None)
        for guest in guests:
            await guest.until(lambda guest=guest: guest.table.stage == "play")
        return guests

    async def play() -> None:
        tables = [await sit(code) for code in codes]
        gc.freeze()
        pipe.send("seated")
        await asyncio.to_thread(pipe.recv)
        pipe.send(await asyncio.gather(*(_play(guests, seconds, dice) for guests in tables)))
        await asyncio.to_thread(pipe.poll, None)

    asyncio.run(play())


async def _play(guests: list[Guest], seconds: int, dice: Random) -> Played:
    """A move is timed from when it was due, so a process that falls behind cannot hide it."""
    played, first_at = Played(), time.monotonic() + dice.random()
    try:
        for second in range(seconds):
            await asyncio.sleep(first_at + second - time.monotonic())
            async with asyncio.timeout(LOST_AFTER_S):
                await _move(guests, dice)
                played.moves_s.append(time.monotonic() - first_at - second)
                if guests[0].table.stage != "play":
                    played.rounds += 1
                    await _deal_again(guests)
            seats = guests[0].table.seats
            played.lost |= any(guest.waiting for guest in guests) or any(p.away for p in seats)
    except (TimeoutError, Problem):
        played.lost = True
    return played


async def _move(guests: list[Guest], dice: Random) -> None:
    """Until all four seats have seen it."""
    before = guests[0].table.step
    for guest in guests:
        view = guest.table.view
        if has_a_move(view) and (move := LEVELS["easy"](view, [], dice)):
            guest.ask(MakeMove(guest.table.decision, move))
            break
    for guest in guests:
        await guest.until(lambda guest=guest: guest.table.step != before)


async def _deal_again(guests: list[Guest]) -> None:
    for guest in guests:
        table = guest.table
        if table.stage == "scores":
            guest.ask(Ready(table.round))
        elif table.you == table.owner:
            guest.ask(Start())
    for guest in guests:
        await guest.until(lambda guest=guest: guest.table.stage == "play")
