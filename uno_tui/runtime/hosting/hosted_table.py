"""A hosted table, running: the host joined to the clock, the links, the store and its bots."""

import asyncio
import logging
import os
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Protocol

from msgspec.structs import replace

from uno_protocol import topics
from uno_protocol.handshake import operator_key
from uno_protocol.invite import Invite, code_of, table_of
from uno_protocol.keys import public_key
from uno_protocol.problem import BadInput, Problem
from uno_protocol.wire import pack
from uno_tui.bots.levels import LEVELS
from uno_tui.bots.pacing import DEFAULT_PACE_S
from uno_tui.engine import Illegal
from uno_tui.host.bot_turns import BotTurn
from uno_tui.host.gathering import Gathering
from uno_tui.host.host import Host
from uno_tui.host.match import record_of
from uno_tui.host.opening import open_table, recover_from_loss
from uno_tui.host.outbox import OutgoingPacket
from uno_tui.host.table import Table
from uno_tui.net.link import MemoryLink
from uno_tui.net.routes import Routes
from uno_tui.runtime.hosting.background import host_in_background
from uno_tui.runtime.hosting.table_config import NetworkOptions, TableToOpen, read_table
from uno_tui.runtime.joining import Credentials, Login
from uno_tui.runtime.relays import SHIPPED_SPECTATORS, any_is_shipped
from uno_tui.runtime.searching import SearchLinks
from uno_tui.runtime.timer import WakeTimer
from uno_tui.storage.folders import data_folder
from uno_tui.storage.history import save_match
from uno_tui.storage.seats import JoinTarget, announce_table
from uno_tui.storage.store import Store, StoreContents
from uno_tui.takeover.incumbent import Incumbent

if TYPE_CHECKING:
    from uno_tui.runtime.hosting.host_network import HostNetwork
    from uno_tui.runtime.hosting.outages import Outages

_log = logging.getLogger(__name__)

GOODBYE_S = 1.0
"""For guests to hang up when the table ends."""


class SshDoor(Protocol):
    """The SSH door, as far as the table and its lobby know it."""

    command: str
    fingerprint: str
    host_name: str
    port: int

    async def close(self) -> None: ...


class WebDoor(Protocol):
    """The web door, as far as the table and its lobby know it."""

    link: str
    port: int

    async def close(self) -> None: ...


OpenDoor = Callable[["HostedTable"], Awaitable[None]]
"""Opens the doors that a table's options ask for, and sets its `door` and `web`."""


class HostedTable:
    """A table that this process hosts, from `open` to `close`."""

    def __init__(self, to_open: TableToOpen, gathering: Gathering | None = None) -> None:
        """With a `gathering`, this is an heir's table, which opens once it has the match."""
        self.config = to_open.config
        self.code = code_of(public_key(self.config.host_key))
        self.invite: Invite | None = None
        self.network: HostNetwork | None = None
        self.door: SshDoor | None = None
        self.web: WebDoor | None = None
        self.near = MemoryLink({})
        """To guests in this process, such as the host's own screen."""
        self.warnings: list[Problem] = []
        """What went wrong on opening, and did not stop the table."""
        self.fault: Exception | None = None
        """A bug of ours has stopped the table. Whoever runs it must raise this."""
        self.on_change: Callable[[], None] = lambda: None
        self._on_news: Callable[[Problem], None] | None = None
        self._options = to_open.options
        self._login: Login | None = None
        self._gathering = gathering
        self._search_links: SearchLinks | None = None
        self._closing: asyncio.Task[None] | None = None
        self._closed = asyncio.Event()
        self._is_new = to_open.contents is None
        self._name = table_of(self.code)
        self._store = Store(to_open.path or data_folder("tables") / f"{self._name}.sqlite")
        self._routes = Routes(topics.to_host(self._name), self._receive, self._link_changed)
        self._outages: Outages | None = None
        self._loop = asyncio.get_running_loop()
        self._timer = WakeTimer(self._pump)
        self._dice = Random(os.urandom(16))
        self._thinking: asyncio.Task[None] | None = None
        self._running = self._is_unsaved = False

    async def open(self, open_doors: OpenDoor | None = None, login: Login | None = None) -> None:
        """Take the store and start listening. If that fails, nothing is left open."""
        try:
            self._store.hold()
        except OSError as error:
            if not self._is_new:
                # Without the lock, a second process could host the same table.
                raise Problem("not_saved", path=self._store.path, detail=error.strerror) from None
            self._play_unsaved()
        try:
            self._open_table()
            await self._routes.add([self.near])
            if self.config.network:
                await self._open_network(self.config.network, open_doors, login)
        except BaseException:
            await self._shut(for_good=self._is_new and not self._gathering)
            raise
        if not self._gathering and not self._save(self.host.table) and self._is_new:
            self._play_unsaved()
            self._store.close(for_good=True)
        self._announce()
        self._running = True
        self._pump()

    async def add_relays(self, urls: Sequence[str]) -> None:
        """Listen on relays too, under a new invite with the same code. Raises a Problem."""
        assert self.network is not None
        listener, self._on_news = self._on_news, None  # A failure is raised, and is no outage.
        try:
            await self.network.add_relays(urls)
        finally:
            self._on_news = listener
        self._note_network()
        self._announce()
        self._pump(lambda now: self.host.table.touch())

    def tell_news_to(self, listener: Callable[[Problem], None]) -> None:
        """Have `listener` told when a broker or a relay goes or comes back."""
        self._on_news = listener
        self._tell_news()

    @property
    def own_target(self) -> JoinTarget | None:
        """The way to this table from this machine."""
        if not (self.invite and self.network):
            return None
        broker = self.network.broker
        return JoinTarget(str(self.invite), broker.address.url, broker.ca_file)

    @property
    def credentials(self) -> Credentials:
        assert self.network is not None
        return self.network.credentials

    @property
    def successor(self) -> str | None:
        """The invite of the table at which the match goes on, if this one has retired."""
        retirement = self.host.table.saved.retirement
        return retirement.successor if retirement else None

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    async def wait_closed(self) -> None:
        await self._closed.wait()

    def wake(self) -> None:
        """Look again: the gathering has been told something."""
        self._pump()

    async def go_on_in_background(self) -> None:
        """Close, and have another process reopen the table with no screen. Raises a Problem."""
        if self._is_unsaved:
            raise Problem("not_in_background")
        await self.close(for_good=False)
        await host_in_background(self._store.path, self._login.password if self._login else None)

    async def close(self, for_good: bool, is_pause: bool = False) -> None:
        """For good, the store goes. Otherwise guests wait, and are told if it is on purpose."""
        if self._running:
            self._running = False
            for_good = for_good and not self.fault
            if for_good:
                self._send(self.host.end())
            elif is_pause and not self.fault:
                self._send(self.host.pause())
            await self._shut(for_good)

    def _play_unsaved(self) -> None:
        """A new table that cannot be saved at all is better played than refused, if people know."""
        self._is_unsaved = True
        self.warnings.append(Problem("table_not_saved", path=self._store.path.parent))

    def _open_table(self) -> None:
        # Read again under the lock: another process may have played on in the meantime.
        contents = None if self._is_new else read_table(self._store.path).contents
        stored = (contents.table, contents.rounds) if contents else None
        try:
            table = open_table(self._options, stored, os.urandom, time.time, self._loop.time())
        except (Illegal, ValueError):
            raise BadInput("store_damaged", path=self._store.path) from None
        if contents and contents.lost_saves:
            _log.error("The store has lost its last saves")
            recover_from_loss(table)
            self.warnings.append(Problem("saves_lost", path=self._store.path))
        self.host = Host(table, self.config.host_key, self._gathering)
        self._incumbent = Incumbent(self.host)

    async def _open_network(
        self, options: NetworkOptions, open_doors: OpenDoor | None, login: Login | None
    ) -> None:
        from uno_tui.runtime.hosting.host_network import HostNetwork
        from uno_tui.runtime.hosting.outages import Outages

        self._login = login
        self.network = HostNetwork(options, self._routes, login, self.config.invite_host)
        # A match that was begun must not depend on the relay to be reopened.
        await self.network.open(waits_for_relays=not self._is_new)
        self._outages = Outages(self.network)
        self._note_network()
        if open_doors:
            await open_doors(self)
            self._note_network()

    def _note_network(self) -> None:
        """Put the ports and relays in use into the invite, and into what a resume will read."""
        network, table = self.network, self.host.table
        assert network is not None
        first, *spares = network.invite_addresses
        self.invite = Invite(first, self.code, tuple(spares))
        table.invite, table.brokers_last = self.invite, network.outlasts_host
        self._search_links = self._search_links or SearchLinks(
            self._incumbent.search, self.credentials, self._pump
        )
        self._search_links.credentials = self.credentials
        options = network.options
        if self.door:
            options = replace(options, ssh_port=self.door.port)
        if self.web:
            options = replace(options, web_port=self.web.port)
        self.config = replace(self.config, network=options, invite_host=network.direct_address.host)
        if any_is_shipped(options.relays):
            table.max_spectators = SHIPPED_SPECTATORS
            table.least_pace_s = DEFAULT_PACE_S

    def _announce(self) -> None:
        """Let a bare `--join` on this account find the table."""
        if target := self.own_target:
            announce_table(self._store.path, target, operator_key(self.config.host_key))

    async def _shut(self, for_good: bool) -> None:
        self._timer.cancel()
        if self._thinking:
            self._thinking.cancel()
        await asyncio.gather(*(door.close() for door in (self.door, self.web) if door))
        await asyncio.gather(
            self._routes.close(), *([self._search_links.close()] if self._search_links else [])
        )
        if self.network and self.network.embedded:
            await self.network.embedded.stop(GOODBYE_S if for_good else 0)
        self._store.close(for_good)
        self._closed.set()
        self.on_change()

    def _receive(self, route: int, packet: bytes) -> None:
        self._pump(lambda now: self.host.receive(packet, now, route))

    def _link_changed(self, route: int) -> None:
        self._tell_news()
        self._pump()

    def _tell_news(self) -> None:
        if self._running and self._outages and self._on_news:
            for news in self._outages.news():
                self._on_news(news)

    def _is_cut_off(self) -> bool:
        """Whether guests are silent because the host has lost the brokers that they need."""
        if (network := self.network) is None:
            return False
        if not network.relays:
            return network.link.trouble is not None
        relays_are_down = network.relay_trouble is not None
        if not (relays_are_down or network.link.trouble):
            return False
        up = [route for route, link in enumerate(self._routes.links) if link.trouble is None]
        return relays_are_down and not self.host.everyone_is_on(up)

    def _pump(self, happen: Callable[[float], None] = lambda now: None) -> None:
        """Let something happen, and then do all that follows from it."""
        if not self._running or self.fault:
            return
        host = self.host
        try:
            happen(self._loop.time())
            if self._is_cut_off() != host.table.cut_off:
                host.set_cut_off(not host.table.cut_off, self._loop.time())
            self._mind_the_succession(self._loop.time())
            self._send(host.flush(self._save, self._loop.time()))
            self._timer.wake_by(host.wake_at())
            if not (self._thinking or host.stalled or host.gathering):
                if turn := host.bots.due():
                    self._thinking = asyncio.create_task(self._think(turn))
                else:
                    self._timer.wake_by(host.bots.due_at())
        except Exception as fault:
            # Better stopped than frozen: the store has the last good state, and can be resumed.
            self.fault = fault
        self.on_change()

    def _mind_the_succession(self, now: float) -> None:
        incumbent = self._incumbent
        if self._search_links:
            self._search_links.send(incumbent.step(now))
        if not incumbent.is_done(now):
            self._timer.wake_by(incumbent.wake_at())
        elif self._closing is None:
            self._keep_own_rounds()
            if self._options.mode == "standing":
                self._send(incumbent.reopen())
            else:
                self._closing = asyncio.create_task(self.close(for_good=True))

    def _keep_own_rounds(self) -> None:
        """After a split, they may be rounds that the other table never had."""
        if record := record_of(self.host.table):
            try:
                save_match(record, None)
            except Problem as problem:
                _log.warning("A retired table's rounds were not saved: %s", problem.code)

    async def _think(self, turn: BotTurn) -> None:
        """Ask a bot for its move, in a thread so that the table goes on answering."""
        try:
            move = await asyncio.to_thread(LEVELS[turn.level], turn.view, turn.events, self._dice)
        except Exception:
            _log.exception("The %s bot failed", turn.level)
            move = None
        self._thinking = None
        self._pump(partial(self.host.bot_moved, turn, move))

    def _save(self, table: Table) -> bool:
        _log.debug("Saving: stage %s, decision %d", table.saved.stage, table.saved.decision)
        contents = StoreContents(pack(self.config), pack(table.saved), table.records)
        return self._is_unsaved or self._store.save(contents)

    def _send(self, outgoing: list[OutgoingPacket]) -> None:
        links = self._routes.links
        for inbox, packet, route in outgoing:
            if route < len(links):
                links[route].send(topics.to_guest(self._name, inbox), packet)
