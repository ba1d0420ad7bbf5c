"""A place: what one process offers under one invite. It has the keys, the doors and the tables.

`open_place` does all the wiring. A plain `--host` is a place with one table.
"""

import asyncio
import shutil
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec.structs import replace

from uno_protocol.club_queries import PersonalWays
from uno_protocol.handshake import operator_key
from uno_protocol.invite import Invite
from uno_protocol.problem import Problem
from uno_tui.bots.pacing import DEFAULT_PACE_S
from uno_tui.club.club import Club
from uno_tui.club.devices import Devices
from uno_tui.club.hall.arrivals import is_on_another_device
from uno_tui.club.hall.state import Hall
from uno_tui.club.tokens import Tokens
from uno_tui.host.seating import admits, is_removed, known_as
from uno_tui.host.table import Table
from uno_tui.runtime.ending import Ending
from uno_tui.runtime.hosting.background import host_in_background
from uno_tui.runtime.hosting.clubs import club_of_evening, news_of, take_club
from uno_tui.runtime.hosting.doors import SshDoor, WebDoor
from uno_tui.runtime.hosting.earlier_invites import EarlierInvites
from uno_tui.runtime.hosting.hosted_club import HostedClub
from uno_tui.runtime.hosting.hosted_table import HostedTable
from uno_tui.runtime.hosting.table_config import TableConfig, TableToOpen
from uno_tui.runtime.hosting.table_links import TableLinks
from uno_tui.runtime.hosting.table_store import TableStore
from uno_tui.runtime.joining import Login
from uno_tui.runtime.relays import SHIPPED_SPECTATORS, any_is_shipped
from uno_tui.storage.known_tables import announce_table
from uno_tui.storage.seats import JoinTarget
from uno_tui.takeover.gathering import Gathering
from uno_tui.takeover.host import MovableHost

if TYPE_CHECKING:
    from uno_tui.runtime.hosting.host_network import HostNetwork


OpenDoors = Callable[["Place"], Awaitable[None]]
"""Opens the doors that a place's options ask for and it lacks: `ssh`, `web`, `links.pages`."""


class Acquaintance(NamedTuple):
    """What a place knows of someone who has been here."""

    name: str
    watches: bool
    is_at_table: bool
    """They hold a seat or a spectator's place now, or are in the hall."""


class Place:
    """An open place, from `open_place` to `close`."""

    def __init__(
        self, table: Table, links: TableLinks, store: TableStore, gathering: Gathering | None
    ) -> None:
        """Raises a Problem if a club's hall cannot be read."""
        self.links, self.store = links, store
        self.code = store.config.code
        voided = store.club.members.voided if store.club else None
        self.tokens = Tokens(store.config.door_key, store.config.earlier_invites, voided)
        self.invite: Invite | None = None
        self.ssh: SshDoor | None = None
        self.web: WebDoor | None = None
        self.open_doors: OpenDoors | None = None
        self._closing: asyncio.Task[None] | None = None
        self._closed = asyncio.Event()
        self._changed = asyncio.Event()
        self._listeners: list[Callable[[], None]] = []
        self._table_listeners: list[Callable[[HostedTable], None]] = []
        self._earlier_invites: EarlierInvites | None = None
        self.hosted_club: HostedClub | None = None
        if store.club:
            store.club.devices = Devices(store.club.members, self.tokens, self._addresses)
            self.hosted_club = HostedClub(table, links, store, self._follow, self._tell_listeners)
        else:
            config = store.config
            host = MovableHost(table, config.host_key, gathering, seat_key=config.seat_key)
            self._only_table = HostedTable(host, links, store)
            self._earlier_invites = EarlierInvites(host.referrals)
            self._follow(self._only_table)

    @property
    def table(self) -> HostedTable:
        """The only table, or a club's first. That one is replaced when it is closed."""
        return self.hosted_club.first if self.hosted_club else self._only_table

    @property
    def tables(self) -> list[HostedTable]:
        return list(self.hosted_club.tables.values()) if self.hosted_club else [self._only_table]

    @property
    def fault(self) -> Exception | None:
        """The bug of ours that has stopped the whole place. Whoever runs it must raise this."""
        return (self.hosted_club or self._only_table).fault

    @property
    def hall(self) -> Hall | None:
        """A club's, even if nobody is ever shown it."""
        return self.hosted_club.host.hall if self.hosted_club else None

    @property
    def present(self) -> int:
        """How many guests are connected."""
        return self.hall.present if self.hall else len(self.table.host.table.heard_at)

    @property
    def has_hall(self) -> bool:
        return self.hall is not None and self.hall.tables.has_hall

    @property
    def others_are_playing(self) -> bool:
        """Whether a match is under way at any of a club's tables but the first, or is due to be."""
        tournament = self.hall and self.hall.saved.tournament
        if tournament and tournament.heats and not tournament.is_over:
            return True
        return any(each.host.table.in_match for each in self.tables if each is not self.table)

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
    def link(self) -> str:
        """The one link for browsers and terminals, if there is a page that can reach here."""
        return self.links.pages.link if self.links.pages else ""

    @property
    def own_target(self) -> JoinTarget | None:
        """The way here from this machine."""
        if not (self.invite and self.network):
            return None
        broker = self.network.broker
        return JoinTarget(str(self.invite), broker.address.url, broker.ca_file)

    @property
    def is_closing(self) -> bool:
        return self._closing is not None

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    def listen(self, listener: Callable[[], None]) -> None:
        """Call `listener` whenever anything may have changed, at a table or in the hall."""
        self._listeners.append(listener)

    def for_each_table(self, listener: Callable[[HostedTable], None]) -> None:
        """Call `listener` with each table that is open, and with each later one before it runs."""
        self._table_listeners.append(listener)
        for hosted in self.tables:
            listener(hosted)

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for a condition, or until the place begins to close. Raises its fault."""
        while not (condition() or self._closing):
            if self.fault:
                raise self.fault
            self._changed.clear()
            await self._changed.wait()

    def who_is(self, key: bytes) -> Acquaintance | None:
        """The person who joins with this public key, if they have been here."""
        for table in (each.host.table for each in self.tables):
            member = known_as(table, key)
            if member and (member in table.members or not self.has_hall):
                return Acquaintance(member.name, not member.wants_seat, member in table.members)
        if self.hall and (of_club := self.hall.club.members.with_key(key)):
            return Acquaintance(of_club.name, False, of_club.id in self.hall.visitors)
        return None

    def is_on_another_device(self, key: bytes) -> bool:
        """Whether the member who has this public key is here with another of theirs."""
        return self.hall is not None and is_on_another_device(self.hall, key)

    def refusal(self, key: bytes) -> Literal["removed", "table_closed"] | None:
        """Why this public key would not be let in now, if it would not."""
        table = self.table.host.table
        if self.club and self.has_hall:
            return "removed" if self.club.is_removed(key) else None
        if admits(table, key):
            return None
        return "removed" if is_removed(table, key) else "table_closed"

    async def add_relays(self, urls: Sequence[str]) -> None:
        """Listen on relays too, under a new invite with the same code. Raises a Problem."""
        await self.links.add_relays(urls)
        self._republish()

    @property
    def could_be_a_club(self) -> bool:
        """Whether this is the host's own plain table, with a result and other people to keep."""
        table = self.table.host.table
        saved, known = table.saved, table.members + table.saved.dropped
        had_company = any(each.kind == "person" and not each.operator for each in known)
        is_own = not (self.club or saved.takeovers or saved.retirement or self.table.fault)
        return is_own and had_company and bool(table.finished)

    async def set_door(self, door: Literal["ssh", "web"], is_open: bool) -> None:
        """Open or close a door, which a resume and a club then remember. Raises a Problem."""
        before = self.config
        assert before.network and self.open_doors
        self.store.config = replace(before, network=replace(before.network, **{door: is_open}))
        if is_open:
            try:
                await self.open_doors(self)
            except BaseException:
                self.store.config = replace(self.config, network=before.network)
                raise
        elif closing := getattr(self, door):
            setattr(self, door, None)
            await closing.close()
        self._republish()

    def keep_as_club(self, name: str) -> None:
        """Make a club of this evening. Closing for good then tells the guests of it."""
        self.table.host.club = club_of_evening(self.table.host.table, self.config, name)

    def publish_ways_in(self) -> None:
        """Put the ports and relays in use into the invite, and into what a resume will read."""
        if (network := self.network) is None:
            return
        options = network.options
        first, *spares = network.invite_addresses
        self.invite = Invite(first, self.code, tuple(spares))
        is_shipped = any_is_shipped(options.relays)
        if is_shipped and self.hall:
            self.hall.tables.most = 1
        for table in (each.host.table for each in self.tables):
            table.invite, table.brokers_last = self.invite, network.outlasts_host
            table.has_hall = self.has_hall
            if is_shipped:
                table.max_spectators, table.least_pace_s = SHIPPED_SPECTATORS, DEFAULT_PACE_S
        before = self.config.network or options
        options = replace(
            options,
            ssh=before.ssh,
            ssh_port=self.ssh.port if self.ssh else before.ssh_port,
            web=before.web,
            web_port=self.web.port if self.web else before.web_port,
        )
        host = network.direct_address.host
        self.store.config = replace(self.config, network=options, invite_host=host)
        if target := self.own_target:
            announce_table(self.store.path, target, operator_key(self.config.host_key))

    def start(self) -> None:
        if self.hosted_club:
            self.hosted_club.open()
        else:
            self.links.attach(self.table.receive, self.table.pump)
            self.table.start()

    async def close(self, ending: Ending) -> None:
        """Close everything. Once begun it goes on to the end, and a second call waits for that.

        A club is not closed for good while a match is under way at another table than its first.
        """
        if self._closing is None and (ending != "broken_off" or self.store.is_unsaved):
            await asyncio.gather(*(each.save_once_more() for each in self.tables))
        if ending == "others_play_on" and self.store.is_unsaved:
            await self.close("for_now")
            raise Problem("not_in_background")
        if self._closing is None:
            self._closing = asyncio.create_task(self._close(ending))
        await asyncio.shield(self._closing)

    async def wait_closed(self) -> None:
        await self._closed.wait()

    async def close_once_retired(self) -> None:
        """Close for good, as soon as no table is still showing the way to its match."""

        def is_showing(hosted: HostedTable) -> bool:
            return bool(hosted.host.table.saved.retirement) and not (hosted.is_done or hosted.fault)

        await self.until(lambda: self.fault or not any(map(is_showing, self.tables)))
        await self.close("for_good")

    def _addresses(self) -> PersonalWays:
        return PersonalWays(
            invite=str(self.invite or ""),
            ssh_host=self.ssh.host_name if self.ssh else "",
            ssh_port=self.ssh.port if self.ssh else 0,
            web=self.web.link.partition("#")[0] if self.web else "",
            page=self.link.partition("#")[0],
        )

    def _republish(self) -> None:
        self.publish_ways_in()
        for hosted in self.tables:
            hosted.host.table.touch()
            hosted.pump()

    def _follow(self, hosted: HostedTable) -> None:
        hosted.listen(self._tell_listeners)
        for listener in self._table_listeners:
            listener(hosted)

    def _tell_listeners(self) -> None:
        is_one_table = self.hosted_club is None or self.hosted_club.host.is_one_table
        if self._closing is None and is_one_table and any(each.is_done for each in self.tables):
            self._closing = asyncio.create_task(self._close("for_good"))
        if self._earlier_invites and self.invite and self.network and not self._closing:
            self._earlier_invites.follow(self.invite, self.network)
        self._changed.set()
        for listener in self._listeners:
            listener()

    async def _close(self, ending: Ending) -> None:
        """From the inside out, so that each part still passes on the last word of the others."""
        if self.fault:
            ending = "broken_off"
        elif ending == "for_good" and self.others_are_playing:
            ending = "for_now"
        for_good, tables = ending == "for_good", self.tables
        if self.hosted_club:
            self.hosted_club.halt(ending)
        for hosted in tables:
            hosted.stop(ending)
        doors = self.ssh, self.web, self.links.pages
        await asyncio.gather(*(door.close() for door in doors if door))
        if self._earlier_invites:
            await self._earlier_invites.close()
        await self.links.close(after_goodbye=for_good)
        if self.hosted_club:
            await self.hosted_club.close(for_good)
        self.store.close(for_good)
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
    plan = to_open.tournament_plan
    to_open, club_store = take_club(to_open)
    if plan and not club_store:
        raise Problem("table_not_saved", path=to_open.store_path.parent)
    config, is_new = to_open.config, to_open.contents is None
    store, links = TableStore(to_open, club_store), TableLinks(config.code)
    try:
        table = store.load(asyncio.get_running_loop().time())
        place = Place(table, links, store, gathering)
    except BaseException:
        store.close(for_good=False)
        raise
    try:
        await links.open(config.network, login, config.invite_host, is_new)
        if open_doors:
            place.open_doors = open_doors
            await open_doors(place)
    except BaseException:
        await place.close("for_good" if is_new and not gathering else "broken_off")
        if to_open.new_club and club_store:
            shutil.rmtree(club_store.folder, ignore_errors=True)
        raise
    if place.hall:
        place.hall.tournament_plan = plan
    if to_open.new_club and club_store and not to_open.is_passing:
        store.warnings += news_of(to_open.new_club)
    place.publish_ways_in()
    if not gathering:
        store.save_first(table)
    place.start()
    return place
