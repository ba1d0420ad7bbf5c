"""A guest, running: the client joined to the clock and a link. Screens and bots sit on top."""

import asyncio
import logging
import os
from collections.abc import Callable, Sequence
from math import inf

from uno_protocol import topics
from uno_protocol.club_queries import ClubQuery
from uno_protocol.hall import HallView
from uno_protocol.invite import table_of
from uno_protocol.limits import SILENCE_S
from uno_protocol.problem import Problem
from uno_protocol.record import MatchRecord
from uno_protocol.requests import Request
from uno_protocol.table import TableView
from uno_tui.client.audits import RoundRevealed
from uno_tui.client.client import Client
from uno_tui.client.identity import Identity
from uno_tui.net.link import Link
from uno_tui.net.routes import Routes, trouble_of
from uno_tui.replay.checking import Verdict, check_deal
from uno_tui.runtime.playing.guest_events import GuestEvent, Waiting
from uno_tui.runtime.timer import WakeTimer
from uno_tui.storage.history import save_match

NO_TABLE_S = 4.0
RECORD_S = 15.0
_SLOW_HOST_S = 20.0

_log = logging.getLogger(__name__)


def welcome_wait_s(links: Sequence[Link]) -> float:
    """How long a table may take to answer a hello. Its host may be as far from the broker as we."""
    return NO_TABLE_S + 3 * max(link.round_trip_s for link in links)


class Guest:
    """One guest's client, kept running on one or more links from `open` to `close`."""

    def __init__(
        self, code: str, identity: Identity, *links: Link, keeps_records: bool = True
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self.client = Client(code, identity, os.urandom, self._loop.time())
        self.links: Sequence[Link] = links
        self.record: MatchRecord | None = None
        """The rounds that have arrived of the latest match of which any have."""
        self.seat: int | None = None
        """This guest's seat in that match."""
        self.verdict: Verdict | None = None
        self._name = table_of(code)
        inbox = topics.to_guest(self._name, self.client.connection.inbox)
        self._routes = Routes(inbox, self._receive, self._link_changed)
        self.before_flush: Callable[[float], object] = lambda now: None
        """For a RunningTakeover. Listeners are told when what it returns changes."""
        self._followed: object = None
        self._keeps_records = keeps_records
        self._kept_rounds = self._stays = 0
        self._wanted: tuple[object, int] | None = None
        self._due_at, self._lineage = inf, 0
        self._listener: Callable[[list[GuestEvent]], None] | None = None
        self._events: list[GuestEvent] = []
        self._shown: tuple[object, ...] = ()
        self._changed = asyncio.Event()
        self._timer = WakeTimer(self.pump)
        self._running = False

    @property
    def table(self) -> TableView | None:
        return self.client.table

    @property
    def hall(self) -> HallView | None:
        """Set in place of `table` while this guest is in a club's hall."""
        return self.client.hall

    @property
    def link(self) -> Link:
        """The link on which the game is played, or was last."""
        return self.links[min(self.client.connection.route, len(self.links) - 1)]

    @property
    def trouble(self) -> Problem | None:
        """Why no link is up."""
        return trouble_of(self.links)

    @property
    def waiting(self) -> Waiting | None:
        """What the game is held up by, if anything."""
        if self.client.host_paused:
            return "pause"
        if self.trouble or (self.table and self.table.cut_off):
            return "broker"
        is_up = self.client.connection.is_up(self._loop.time())
        if self.client.stalled and is_up:
            return "disk"
        if (going := self.client.destination) and self._loop.time() < going.since + SILENCE_S:
            return None
        return None if self.client.joined and is_up else "host"

    def seconds_left(self) -> float | None:
        """Until the host stops waiting."""
        if self.table is None or self.table.wait_ms is None or self.waiting:
            return None
        return max(0.0, self.client.updated_at + self.table.wait_ms / 1000 - self._loop.time())

    async def open(self) -> None:
        """Join the table, or raise a Problem. The guest keeps trying until it is closed."""
        if not self._running:
            await self.reach_host()
        self.client.waits_to_join = False
        self.pump()
        await self._answered(lambda: self.table or self.hall or self.client.stalled, _SLOW_HOST_S)

    async def reach_host(self) -> None:
        """Shake hands with the host, or raise a Problem."""
        self._running = True
        await self._routes.add(self.links)
        if self.trouble:
            raise self.trouble
        self.pump()
        client = self.client
        # The host may be on none but the broker that is the last to answer.
        await self.until(lambda: client.connection.channel or self._routes.all_were_tried)
        await self._answered(lambda: client.connection.channel, welcome_wait_s(self.links))

    async def _answered(self, condition: Callable[[], object], within_s: float) -> None:
        try:
            async with asyncio.timeout(within_s):
                await self.until(condition)
        except TimeoutError:
            refused = (link.trouble for link in self.links if link.trouble)
            login = next((each for each in refused if each.code == "login_refused"), None)
            raise login or Problem("no_such_table") from None

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for a condition. Raises the host's farewell, if that comes first."""
        while not condition():
            if self.client.farewell:
                raise self.client.farewell
            self._changed.clear()
            await self._changed.wait()

    def listen(self, listener: Callable[[list[GuestEvent]], None]) -> None:
        """Call `listener` whenever there is something new to show, and now with all so far."""
        self._listener, self._shown = listener, ()
        self._tell()

    def ask(self, request: Request) -> None:
        self.client.ask(request)
        self.pump()

    def query(self, query: ClubQuery) -> None:
        """Ask the club to show something. Its answer comes as a ClubAnswered."""
        self.client.downloads.ask(query)
        self.pump()

    def go_to(self, table: int | None, watch: bool = False) -> None:
        """In a club: go to the table with this id, to the HALL, or with None the quickest way."""
        self.pump(lambda now: self.client.go_to(table, now, watch))

    def move_to(self, table: str, links: Sequence[Link]) -> Routes:
        """Play on other links from now on. Returns the old ones, for the caller to close."""
        old, self.links, self._name = self._routes, links, table
        old.mute()
        inbox = topics.to_guest(table, self.client.connection.inbox)
        self._routes = Routes(inbox, self._receive, self._link_changed)
        self._routes.start(links)
        return old

    def crash(self, error: BaseException) -> None:
        """Stop on a fault of our own: better than freezing. The seat is kept for a return."""
        _log.error("The guest failed", exc_info=error)
        self.client.farewell = Problem("crashed")
        self._changed.set()
        self._tell()

    def report(self, problem: Problem) -> None:
        """Pass a problem on to the listener, among the table's own events."""
        self._events.append(problem)
        self._tell()

    async def close(self, say_goodbye: bool, to_bot: bool = False) -> None:
        if not self._running:
            return
        self._listener = None
        if say_goodbye:
            self.client.leave(to_bot)
            self.pump()
        self._running = False
        self._timer.cancel()
        self._save_record()
        await self._routes.close()

    def _receive(self, route: int, packet: bytes) -> None:
        self.pump(lambda now: self.client.receive(packet, now, route))

    def _link_changed(self, route: int) -> None:
        is_up = self.links[route].trouble is None
        self.pump(lambda now: self.client.connection.route_changed(route, is_up, now))

    def pump(self, happen: Callable[[float], None] = lambda now: None) -> None:
        """Let something happen, and then do all that follows from it."""
        if not self._running:
            return
        self._changed.set()
        channel = self.client.connection.channel
        try:
            happen(self._loop.time())
            if (connection := self.client.connection).channel is not channel:
                _log.info(
                    "New channel on route %d, %.2f s to the host",
                    connection.route,
                    connection.round_trip.seconds,
                )
            self._exchange()
            self._tell()
        except Exception as error:
            self.crash(error)

    def _exchange(self) -> None:
        self._followed = self.before_flush(self._loop.time())
        client, topic = self.client, topics.to_host(self._name)
        for packet in client.flush(self._loop.time()):
            for route, link in enumerate(self.links):
                if client.connection.takes(route, packet):
                    link.send(topic, packet)
        if not client.farewell:
            self._timer.wake_by(client.wake_at())
        if client.stays != self._stays:
            self._save_record()
            self.record = self.seat = self.verdict = self._wanted = None
            self._stays = client.stays
        for event in client.take_events():
            self._events.append(self._check(event) if isinstance(event, RoundRevealed) else event)
        self._watch_for_missing_record()

    def _watch_for_missing_record(self) -> None:
        """Report a round whose record never comes: a host could avoid the check that way."""
        audit, table, now = self.client.audit, self.table, self._loop.time()
        wanted, wait_s = None, RECORD_S + 4 * self.client.connection.round_trip.seconds
        if audit and table and audit.seat is not None and audit.record.tag == table.match:
            page = audit.wanted_page(table)
            wanted = (audit, page.round) if page else None
        if table and table.lineage != self._lineage:
            # What the old host still owed, the new one may never have had.
            self._lineage, self._wanted = table.lineage, None
        if self.waiting and self._due_at != inf:
            self._due_at = now + wait_s
        if self._wanted and (now > self._due_at or self._wanted[0] is not audit):
            self._events.append(Problem("not_revealed", round=self._wanted[1]))
            self._due_at = inf
        if wanted != self._wanted:
            self._wanted, self._due_at = wanted, now + wait_s

    def _tell(self) -> None:
        place = self.table, self.hall, self.client.destination
        awaited = self.waiting, bool(self.client.downloads.queries)
        showing = (place, awaited, self.client.farewell, self.link, self._followed)
        if self._listener and (self._events or showing != self._shown):
            news, self._events, self._shown = self._events, [], showing
            self._listener(news)

    def _check(self, revealed: RoundRevealed) -> Verdict:
        record, round, transcript = revealed
        if record is not self.record:
            self._save_record()
            self.record, self.seat, self._kept_rounds = record, transcript.seat, 0
        self.seat = transcript.seat
        if record.winners:
            self._save_record()
        self.verdict = check_deal(record, round, transcript)
        return self.verdict

    def _save_record(self) -> None:
        if self._keeps_records and self.record and len(self.record.rounds) > self._kept_rounds:
            self._kept_rounds = len(self.record.rounds)
            seat = None if self.client.identity.bot else self.seat
            level_of = {each.name: each.level for each in (self.table.seats if self.table else ())}
            try:
                save_match(self.record, seat, levels=[*map(level_of.get, self.record.names)])
            except Problem as problem:
                self._events.append(problem)
