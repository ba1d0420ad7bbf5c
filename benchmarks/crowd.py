"""The guests of the scale benchmark. A worker process holds those of several tables."""

import asyncio
import gc
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from random import Random

from uno_protocol.hall import HALL
from uno_protocol.invite import Invite, read_invite
from uno_protocol.problem import Problem
from uno_protocol.requests import MakeMove, OpenTable, Ready, Start
from uno_tui.bots.levels import LEVELS
from uno_tui.bots.pacing import has_a_move
from uno_tui.client.identity import Identity
from uno_tui.net.broker import Broker
from uno_tui.net.link import Deliver
from uno_tui.net.mqtt import MqttLink
from uno_tui.runtime.playing.guest import Guest

SEATS = 4
LOST_AFTER_S = 5.0


@dataclass
class Played:
    """One table's part in the run."""

    moves_s: list[float] = field(default_factory=list)
    bytes_a_second: list[float] = field(default_factory=list)
    """What a seat received, in each second in which no round ended."""
    rounds: int = 0
    lost: bool = False


class CountingLink(MqttLink):
    received = 0

    async def open(self, topic: str, deliver: Deliver, changed: Callable[[], None]) -> None:
        def count(packet: bytes) -> None:
            self.received += len(packet)
            deliver(packet)

        await super().open(topic, count, changed)


def hold_players(pipe: Connection, invite: str, tables: int, seconds: int, seed: int) -> None:
    """Says when all are seated, waits for the word, and sends how each table went."""

    async def play() -> None:
        seated, dice = [await _sit(read_invite(invite)) for _ in range(tables)], Random(seed)
        await _wait_for_the_word(pipe)
        pipe.send(await asyncio.gather(*(_play(guests, seconds, dice) for guests in seated)))
        await asyncio.to_thread(pipe.poll, None)

    asyncio.run(play())


def hold_visitor(pipe: Connection, invite: str, seconds: int) -> None:
    """Comes into the hall at the word, and sends how many bytes a second it has received."""

    async def look_on() -> None:
        await _wait_for_the_word(pipe)
        guest = await _arrive(read_invite(invite), HALL)
        await asyncio.sleep(seconds)
        assert guest.hall and not guest.waiting
        pipe.send(guest.link.received / seconds)

    asyncio.run(look_on())


async def _wait_for_the_word(pipe: Connection) -> None:
    gc.freeze()  # A real guest's process does not hold hundreds of other guests.
    pipe.send("ready")
    await asyncio.to_thread(pipe.recv)


async def _arrive(invite: Invite, table: int) -> Guest:
    identity = Identity(key := os.urandom(32), f"Guest {key[:3].hex()}", sees_hall=True)
    guest = Guest(invite.code, identity, CountingLink(Broker(invite.address)), keeps_records=False)
    guest.client.go_to(table, asyncio.get_running_loop().time())
    await guest.open()
    guest.listen(lambda news: None)
    return guest


async def _sit(invite: Invite) -> list[Guest]:
    owner = await _arrive(invite, HALL)
    owner.ask(OpenTable(owner.hall.preset, owner.hall.rules))
    await owner.until(lambda: owner.table)
    others = (_arrive(invite, owner.table.id) for _ in range(SEATS - 1))
    guests = [owner, *await asyncio.gather(*others)]
    for guest in guests:
        await guest.until(lambda guest=guest: guest.table.stage == "play")
    return guests


async def _play(guests: list[Guest], seconds: int, dice: Random) -> Played:
    """A move is timed from when it was due, so a process that falls behind cannot hide it."""
    played, first_at = Played(), time.monotonic() + dice.random()
    received: int | None = None
    try:
        for second in range(seconds):
            await asyncio.sleep(first_at + second - time.monotonic())
            before, received = received, sum(guest.link.received for guest in guests)
            if before is not None:
                played.bytes_a_second.append((received - before) / SEATS)
            async with asyncio.timeout(LOST_AFTER_S):
                await _move(guests, dice)
                played.moves_s.append(time.monotonic() - first_at - second)
                if guests[0].table.stage != "play":
                    played.rounds, received = played.rounds + 1, None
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
