"""A real table on loopback, whose guests move as soon as they are told to."""

import os
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from tools.harness.processes import home_at
from uno_protocol.address import Address
from uno_protocol.requests import MakeMove, Ready
from uno_protocol.rules import Rules
from uno_tui.bots.easy import easy
from uno_tui.client.identity import Identity
from uno_tui.host.policies import ONE_MATCH
from uno_tui.host.saved_table import TableOptions
from uno_tui.net.broker import Broker
from uno_tui.net.mqtt import MqttLink
from uno_tui.runtime.hosting.place import Place, open_place
from uno_tui.runtime.hosting.table_config import NetworkOptions, TableConfig, TableToOpen
from uno_tui.runtime.playing.guest import Guest
from uno_tui.storage.store import Store, StoreContents

SEATS = 4


class Timing(NamedTuple):
    whole_s: float
    """From asking for a move until all four guests have its view."""
    disk_s: float
    """The part of it that was spent committing to the store."""


@contextmanager
def scratch_home() -> Iterator[str]:
    """TMPDIR chooses the disk whose sync is measured."""
    with (
        TemporaryDirectory() as folder,
        patch.dict(os.environ, home_at(folder)),
    ):
        yield folder


class TimedStore:
    """Adds up the time that a table's saves take."""

    def __init__(self, store: Store) -> None:
        self.spent_s = 0.0
        self._save, store.save = store.save, self.save

    def save(self, saved: StoreContents) -> bool:
        began = time.perf_counter()
        worked = self._save(saved)
        self.spent_s += time.perf_counter() - began
        return worked


class Game:
    def __init__(self, hosted: Place, store: TimedStore, guests: list[Guest], events: list) -> None:
        self.hosted, self.guests, self.store = hosted, guests, store
        self.events = events
        """All that guests on a broker were told."""
        self._dice = Random(0)

    async def move(self) -> Timing | None:
        """The next move, after a new deal if need be. None once the match is over."""
        table = self.hosted.table.host.table
        if table.saved.stage == "over":
            return None
        if table.saved.stage == "scores":
            for guest in self.guests:
                guest.ask(Ready(table.match.round.number))
        for guest in self.guests:
            await guest.until(lambda guest=guest: guest.table.stage == "play")
        mover = next(guest for guest in self.guests if guest.table.view.my_turn)
        decision = mover.table.decision
        request = MakeMove(decision, easy(mover.table.view, [], self._dice))
        began, disk_s = time.perf_counter(), self.store.spent_s
        mover.ask(request)
        for guest in self.guests:
            await guest.until(lambda guest=guest: guest.table.decision > decision)
        return Timing(time.perf_counter() - began, self.store.spent_s - disk_s)


@asynccontextmanager
async def game(
    rules: Rules, network: NetworkOptions | None, port: int | None = None
) -> AsyncIterator[Game]:
    """With no network, the links are in memory. With `port`, the first guest dials that instead."""
    hosted = await open_place(
        TableToOpen(
            TableConfig(TableOptions("classic", rules, ONE_MATCH, 0, starts_with=SEATS), network)
        )
    )
    store = TimedStore(hosted.store._store)
    async with AsyncExitStack() as opened:
        opened.push_async_callback(hosted.close, "broken_off")
        guests, events = [], []
        for seat in range(SEATS):
            addresses = hosted.invite.brokers if hosted.invite else ()
            if port and seat == 0:
                addresses = (Address("127.0.0.1", port),)
            links = [MqttLink(Broker(address)) for address in addresses]
            links = links or [hosted.links.guest_link()]
            identity = Identity(os.urandom(32), f"Player {seat + 1}")
            guests.append(Guest(hosted.code, identity, *links, keeps_records=False))
            opened.push_async_callback(guests[-1].close, say_goodbye=False)
            guests[-1].listen(events.extend if addresses else lambda events: None)
            await guests[-1].open()
        yield Game(hosted, store, guests, events)
