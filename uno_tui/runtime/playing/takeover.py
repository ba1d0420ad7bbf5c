"""A guest's takeover, running: it moves the links, opens the standby table and keeps the files."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from uno_protocol.address import Address
from uno_protocol.handshake import operator_key
from uno_protocol.invite import Invite, code_of, table_of
from uno_protocol.keys import public_key
from uno_protocol.problem import Problem
from uno_protocol.reach import reach_of, reaches
from uno_protocol.takeover_keys import standby_key
from uno_protocol.text import plain_name
from uno_tui.host.policies import ONE_MATCH, WITH_SCREEN
from uno_tui.host.saved_table import TableOptions
from uno_tui.host.states import HostState
from uno_tui.net.addresses import address_towards, is_specific
from uno_tui.net.link import Link
from uno_tui.runtime.hosting.table_config import (
    NetworkOptions,
    TableConfig,
    TableToOpen,
    read_table,
)
from uno_tui.runtime.joining import Credentials
from uno_tui.runtime.playing.guest import Guest
from uno_tui.runtime.searching import SearchLinks
from uno_tui.runtime.timer import WakeTimer
from uno_tui.storage.folders import data_folder
from uno_tui.storage.locks import Lock
from uno_tui.storage.seats import HeldSeat, JoinTarget, new_seat
from uno_tui.storage.text_files import check_room
from uno_tui.takeover.gathering import Gathering
from uno_tui.takeover.guest import (
    CloseStandby,
    GuestTakeover,
    MoveTo,
    OpenStandby,
    SaveCopy,
    SaveEnds,
)

if TYPE_CHECKING:
    from uno_tui.runtime.hosting.place import OpenDoors, Place

_FIRST_PORT, _PORTS = 20_000, 10_000
"""Below the ports that a system gives to outgoing connections."""
_STORE_BYTES = 256 * 1024
"""Enough for a new store, with the files that SQLite keeps beside it."""

_log = logging.getLogger(__name__)


class Whereabouts(NamedTuple):
    """Where a guest is playing now."""

    invite: Invite
    hosted: "Place | None"
    brokers: Sequence[Address]


def table_taken_over(seat: HeldSeat) -> Path | None:
    """The store of a table that this seat's holder has opened as an heir, unless it is open."""
    for table in seat.file.tables:
        path = data_folder("tables") / f"{table}.sqlite"
        with suppress(Problem):
            if os.path.exists(path) and not Lock(path).is_taken():
                stored = read_table(path)
                if stored.config.seat_key == seat.file.key and stored.saved.takeovers:
                    return path
    return None


def standby_address(seat_key: bytes, invite: Invite, bind: str | None) -> str:
    """Where a guest's embedded broker would listen, or "" if that is nearer than the invite.

    The port follows from the key, so that it is known in advance and nothing need be opened.
    """
    needed = reach_of(invite.address.host)
    host = bind if bind and is_specific(bind) else address_towards(invite.address.host)
    port = _FIRST_PORT + int(table_of(code_of(public_key(standby_key(seat_key)))), 16) % _PORTS
    return str(Address(host, port)) if reaches(reach_of(host), needed) else ""


class RunningTakeover:
    """Runs a GuestTakeover beside a Guest. `on_moved` is told whenever the guest changes table."""

    def __init__(
        self,
        guest: Guest,
        invite: Invite,
        credentials: Credentials,
        *,
        seat: HeldSeat | None,
        hosted: "Place | None" = None,
        bind: str | None = None,
        unasked: bool = False,
        by_hosts_broker: bool = False,
        open_doors: "OpenDoors | None" = None,
    ) -> None:
        """`by_hosts_broker`: the guest's link ends with the host, whatever the invite's do."""
        identity = guest.client.identity
        can_host = unasked or not identity.bot
        self.seat = seat
        self.on_moved: Callable[[Whereabouts], None] = lambda whereabouts: None
        self.machine = GuestTakeover(
            guest.client,
            invite,
            seat.read_copy() if seat else None,
            os.urandom,
            address=standby_address(identity.seat_key, invite, bind) if can_host else None,
            unasked=unasked,
            is_hosting=hosted is not None,
            finished=seat.file.finished if seat else (),
            ends=seat.read_ends() if seat else (),
        )
        if seat and seat.file.club:
            guest.client.own_club = seat.file.club.key
        self._by_hosts_broker, self._open_doors = by_hosts_broker, open_doors
        self._guest, self._credentials, self._hosted = guest, credentials, hosted
        self._retired: Place | None = None
        self._relays: Sequence[str] = ()
        self._links = SearchLinks(self.machine.search.inbox, credentials)
        self._timer = WakeTimer(guest.pump)
        self._work: asyncio.Task[None] | None = None
        guest.before_flush = self._step

    def accept(self, relays: Sequence[str] = ()) -> None:
        """Take the chance to host. `relays` are used if the others have no other way here."""
        self._relays = relays
        self.machine.accept()
        self._guest.pump()

    def follow_referral(self) -> Problem | None:
        """The host has not answered. If an heir has, go there, and return what to tell of it."""
        warrant = self.machine.follow_referral(asyncio.get_running_loop().time(), time.time())
        self._guest.pump()
        return Problem("heir_hosts", name=plain_name(warrant.name)) if warrant else None

    async def close(self) -> None:
        """Stop. A table that has retired is first left to pass everything on."""
        self._timer.cancel()
        await self._links.close()
        if self._work:
            await self._work
        if self._retired:
            await self._retired.close_once_retired()
        if self._hosted and self._hosted.table.host.state is HostState.GATHERING:
            await self._hosted.close("broken_off")

    def _step(self, now: float) -> object:
        machine, verdict, record = self.machine, self._guest.verdict, self._guest.record
        if record and verdict and verdict.flaw:
            machine.doubt(record.tag.id, verdict.round)
        for command in machine.step(now, self._by_hosts_broker or self._guest.trouble is None):
            match command:
                case SaveCopy(copy, finished) if self.seat:
                    self.seat.save_copy(copy, finished)
                case SaveEnds(ends) if self.seat:
                    self.seat.save_ends(ends)
                case Problem():
                    self._guest.report(command)
                case OpenStandby(invite, gathering, key):
                    self._in_turn(self._open(invite, gathering, key))
                case CloseStandby() if self._hosted:
                    self._in_turn(self._hosted.close("broken_off"))
                    self._hosted = None
                case MoveTo(invite, is_own):
                    self._move(invite, is_own)
        self._links.send(machine.search, machine.search.flush(now), self._guest.pump)
        self._timer.wake_by(machine.search.wake_at())
        return machine.chance, machine.host_is_gone, machine.state, machine.roster

    def _in_turn(self, work: Coroutine[Any, Any, None]) -> None:
        """Do something that waits, after all such things that were asked for before."""

        async def after(before: asyncio.Task[None] | None) -> None:
            if before:
                await before
            try:
                await work
            except Exception as error:
                self._guest.crash(error)

        self._work = asyncio.create_task(after(self._work))

    async def _open(self, invite: Invite | None, gathering: Gathering, key: bytes) -> None:
        from uno_tui.runtime.hosting.place import open_place  # Few guests ever come to host.

        client, roster = self._guest.client, gathering.roster
        if self._retired:
            await self._retired.close("for_good")
        policies = ONE_MATCH if client.identity.bot else WITH_SCREEN
        options = TableOptions(
            roster.preset, roster.rules, policies, roster.timing.pace_s, turn_s=roster.timing.turn_s
        )
        try:
            # A table that cannot be saved stands still, and would keep the next heir from hosting.
            check_room(data_folder("tables"), _STORE_BYTES)
            config = TableConfig(
                options,
                self._network(invite, roster.lasting),
                host_key=key,
                seat_key=client.identity.seat_key,
            )
            login = self._credentials.login
            hosted = await open_place(TableToOpen(config), self._open_doors, login, gathering)
        except Problem as problem:
            _log.warning("The standby table did not open: %s", problem.code)
            self.machine.failed(asyncio.get_running_loop().time())
            self._guest.report(problem)
        else:
            assert hosted.invite is not None
            self._hosted = hosted
            client.identity = client.identity._replace(operator_key=operator_key(key))
            self.machine.opened(hosted.invite)
        self._guest.pump()

    def _network(self, invite: Invite | None, lasting: bool) -> NetworkOptions:
        if invite and not lasting:
            return NetworkOptions(bind=invite.address.host, port=invite.address.port)
        if not (invite or self._relays):
            raise Problem("no_way_here")
        known = (
            list(map(self._credentials.known_as, self._credentials.ways_to(invite)))
            if invite
            else []
        )
        # A user is kept only where it has come with a password, so that none goes anywhere new.
        brokers = [
            each.address if each.password else each.address._replace(user=None) for each in known
        ]
        return NetworkOptions(
            bind="127.0.0.1",
            port=0,
            ca_file=self._credentials.ca_file,
            relays=tuple(each.url for each in brokers) or tuple(self._relays),
            pins=tuple(each.pin for each in brokers),
        )

    def _move(self, invite: Invite, is_own: bool) -> None:
        guest, hosted = self._guest, self._hosted
        if is_own:
            assert hosted is not None
            table = hosted.table
            table.listen(lambda: guest.crash(table.fault) if table.fault else None)
            hosted.links.tell_news_to(guest.report)
            table.pump()
            addresses: list[Address] = []
            links: list[Link] = [hosted.links.guest_link()]
        else:
            if hosted and hosted.network:
                self._credentials = self._links.credentials = hosted.network.credentials
                self._retired, self._hosted = hosted, None
            addresses = self._credentials.ways_to(invite)
            links = [self._credentials.link_to(each) for each in addresses]
        self._in_turn(guest.move_to(invite.table, links).close())
        self._by_hosts_broker = False
        self._file_the_seat(invite)
        self.on_moved(Whereabouts(invite, self._hosted, addresses))

    def _file_the_seat(self, invite: Invite) -> None:
        """The seat's file follows the match. An old host gets one now."""
        key, name, *_ = self._guest.client.identity
        first, *spares = (self._credentials.known_as(each).address for each in invite.brokers)
        roster, detour = self.machine.roster, self._credentials.detour
        broker = detour.url if detour and roster and roster.lasting else None
        moved = Invite(first, invite.code, tuple(spares))
        page_url = self.seat.file.target.page_url if self.seat else ""
        target = JoinTarget(str(moved), broker, self._credentials.ca_file, page_url)
        self.seat = self.seat or new_seat(target, name, key)
        self.seat.file.target = target
        if self.machine.copy:
            self.seat.save_copy(self.machine.copy)
        if not self.seat.save():
            self._guest.report(Problem("seat_not_saved"))
