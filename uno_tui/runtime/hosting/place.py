"""A place: what one process offers under one invite. It has the keys, the doors and the tables.

`open_place` does all the wiring. A plain `--host` is a place with one table.
"""

import asyncio
import shutil
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from msgspec.structs import replace

from uno_protocol.handshake import operator_key
from uno_protocol.invite import Invite
from uno_protocol.problem import Problem
from uno_tui.bots.pacing import DEFAULT_PACE_S
from uno_tui.club.club import Club
from uno_tui.host.seating import admits, is_removed, known_as
from uno_tui.runtime.ending import Ending
from uno_tui.runtime.hosting.background import host_in_background
from uno_tui.runtime.hosting.clubs import club_of_evening, news_of, take_club
from uno_tui.runtime.hosting.hosted_table import HostedTable
from uno_tui.runtime.hosting.table_config import TableConfig, TableToOpen
from uno_tui.runtime.hosting.table_links import TableLinks
from uno_tui.runtime.hosting.table_store import TableStore
from uno_tui.runtime.joining import Login
from uno_tui.runtime.relays import SHIPPED_SPECTATORS, any_is_shipped
from uno_tui.storage.seats import JoinTarget, announce_table
from uno_tui.takeover.gathering import Gathering
from uno_tui.takeover.host import MovableHost

if TYPE_CHECKING:
    from uno_tui.runtime.hosting.host_network import HostNetwork


class SshDoor(Protocol):
    """The SSH door, as far as its place and the lobby know it."""

    command: str
    fingerprint: str
    host_name: str
    port: int

    async def close(self) -> None: ...


class WebDoor(Protocol):
    """The web door, as far as its place and the lobby know it."""

    link: str
    port: int

    async def close(self) -> None: ...


OpenDoors = Callable[["Place"], Awaitable[None]]
"""Opens the doors that a place's options ask for, and sets its `ssh` and `web`."""


class Acquaintance(NamedTuple):
    """What a place knows of someone who has been here."""

    name: str
    watches: bool
    is_at_table: bool
    """They hold a seat or a spectator's place now."""


class Place:
    """An open place, from `open_place` to `close`."""

    def __init__(self, table: HostedTable, links: TableLinks, store: TableStore) -> None:
        self.table, self.links, self.store = table, links, store
        self.code = store.config.code
        self.invite: Invite | None = None
        self.ssh: SshDoor | None = None
        self.web: WebDoor | None = None
        self._closing: asyncio.Task[None] | None = None
        self._closed = asyncio.Event()
        table.listen(self._close_if_done)

    @property
    def config(self) -> TableConfig:
        return self.store.config

    @property
    def club(self) -> Club | None:
        return self.store.club

    @property
    def network(self) -> "HostNetwork | None":
        return self.links.network

    @property
    def own_target(self) -> JoinTarget | None:
        """The way here from this machine."""
        if not (self.invite and self.network):
            return None
        broker = self.network.broker
        return JoinTarget(str(self.invite), broker.address.url, broker.ca_file)

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    def who_is(self, key: bytes) -> Acquaintance | None:
        """The person who joins with this public key, if they have been here."""
        table = self.table.host.table
        if member := known_as(table, key):
            return Acquaintance(member.name, not member.wants_seat, member in table.members)
        if self.club and (of_club := self.club.members.with_key(key)):
            return Acquaintance(of_club.name, watches=False, is_at_table=False)
        return None

    def refusal(self, key: bytes) -> Literal["removed", "table_closed"] | None:
        """Why this public key would not be seated now, if it would not."""
        table = self.table.host.table
        if admits(table, key):
            return None
        return "removed" if is_removed(table, key) else "table_closed"

    async def add_relays(self, urls: Sequence[str]) -> None:
        """Listen on relays too, under a new invite with the same code. Raises a Problem."""
        await self.links.add_relays(urls)
        self.publish_ways_in()
        self.table.pump(lambda now: self.table.host.table.touch())

    def keep_as_club(self, name: str) -> None:
        """Make a club of this evening. Closing for good then tells the guests of it."""
        self.table.host.club = club_of_evening(self.table.host.table, self.config, name)

    def publish_ways_in(self) -> None:
        """Put the ports and relays in use into the invite, and into what a resume will read."""
        if (network := self.network) is None:
            return
        table, options = self.table.host.table, network.options
        first, *spares = network.invite_addresses
        self.invite = Invite(first, self.code, tuple(spares))
        table.invite, table.brokers_last = self.invite, network.outlasts_host
        if any_is_shipped(options.relays):
            table.max_spectators, table.least_pace_s = SHIPPED_SPECTATORS, DEFAULT_PACE_S
        if self.ssh:
            options = replace(options, ssh_port=self.ssh.port)
        if self.web:
            options = replace(options, web_port=self.web.port)
        host = network.direct_address.host
        self.store.config = replace(self.config, network=options, invite_host=host)
        if target := self.own_target:
            announce_table(self.store.path, target, operator_key(self.config.host_key))

    async def close(self, ending: Ending) -> None:
        """Close everything. Once begun it goes on to the end, and a second call waits for that."""
        if self.store.is_unsaved and self.table.is_running and not self.table.fault:
            self.store.save(self.table.host.table)
        if ending == "others_play_on" and self.store.is_unsaved:
            await self.close("for_now")
            raise Problem("not_in_background")
        if self._closing is None:
            self._closing = asyncio.create_task(self._close(ending))
        await asyncio.shield(self._closing)

    async def wait_closed(self) -> None:
        await self._closed.wait()

    def _close_if_done(self) -> None:
        if self.table.is_done and self._closing is None:
            self._closing = asyncio.create_task(self._close("for_good"))

    async def _close(self, ending: Ending) -> None:
        """From the inside out, so that each part still passes on the last word of the others."""
        ending = "broken_off" if self.table.fault else ending
        self.table.stop(ending)
        await asyncio.gather(*(door.close() for door in (self.ssh, self.web) if door))
        await self.links.close(after_goodbye=ending == "for_good")
        self.store.close(for_good=ending == "for_good")
        self._closed.set()
        if ending == "others_play_on":
            assert self.network is not None
            await host_in_background(self.store.path, self.network.login)


async def open_place(
    to_open: TableToOpen,
    open_doors: OpenDoors | None = None,
    login: Login | None = None,
    gathering: Gathering | None = None,
) -> Place:
    """Take the store, listen, open the doors and start. If that fails, nothing is left open.

    With a `gathering`, this is an heir's table, which opens once it has the match.
    """
    to_open, club_store = take_club(to_open)
    config, is_new = to_open.config, to_open.contents is None
    store, links = TableStore(to_open, club_store), TableLinks(config.code)
    try:
        table = store.load(asyncio.get_running_loop().time())
    except BaseException:
        store.close(for_good=False)
        raise
    host = MovableHost(table, config.host_key, gathering)
    place = Place(HostedTable(host, links, store), links, store)
    try:
        await links.open(config.network, login, config.invite_host, is_new)
        if open_doors:
            await open_doors(place)
    except BaseException:
        await place.close("for_good" if is_new and not gathering else "broken_off")
        if to_open.new_club and club_store:
            shutil.rmtree(club_store.folder, ignore_errors=True)
        raise
    if to_open.new_club and club_store:
        store.warnings += news_of(to_open.new_club)
    place.publish_ways_in()
    if not gathering:
        store.save_first(table)
    place.table.start()
    return place
