"""A club, running: its host joined to the clock and the links, and each of its tables."""

import asyncio
import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from uno_protocol.limits import MAX_PRESENT
from uno_protocol.problem import Problem
from uno_tui.club.hall.club_host import ClubHost
from uno_tui.club.hall.state import SavedHall
from uno_tui.host.saved_table import FIRST_TABLE
from uno_tui.host.table import Table
from uno_tui.runtime.ending import Ending
from uno_tui.runtime.hosting.hall_store import HallStore
from uno_tui.runtime.hosting.hosted_table import HostedTable
from uno_tui.runtime.hosting.open_files import allow_many_open_files
from uno_tui.runtime.hosting.table_links import TableLinks
from uno_tui.runtime.hosting.table_store import TableStore
from uno_tui.runtime.tasks import Tasks
from uno_tui.runtime.timer import WakeTimer
from uno_tui.takeover.host import MovableHost

_log = logging.getLogger(__name__)
_Outcome = TypeVar("_Outcome")


class HostedClub:
    """The `Runner` of a club's tables. It has every store but that of table 1."""

    def __init__(
        self,
        first: Table,
        links: TableLinks,
        store: TableStore,
        on_table: Callable[[HostedTable], None],
        on_change: Callable[[], None],
    ) -> None:
        """`on_table` gets each table before it runs. Raises a Problem if the hall is unreadable."""
        assert store.club and store.club_store
        allow_many_open_files()
        links.more_guests = MAX_PRESENT
        self.tables: dict[MovableHost, HostedTable] = {}
        self.fault: Exception | None = None
        """A bug of ours has stopped the whole club. Whoever runs it must raise this."""
        self.is_running = False
        self._links, self._first_store = links, store
        self._on_table, self._on_change = on_table, on_change
        self._loop = asyncio.get_running_loop()
        self._timer = WakeTimer(self.pump)
        self._tasks, self._thread = Tasks(), ThreadPoolExecutor(1)
        self._store = HallStore(store.club_store, store.club)
        saved, now = self._store.load(), self._loop.time()
        self.host = ClubHost(store.club, store.config.host_key, saved, self, os.urandom, now)
        self._stored = {first: store} | store.load_the_others(now)
        for table in list(self._stored):
            self.host.tables.add(table)

    @property
    def first(self) -> HostedTable:
        return self.tables[self.host.tables.first]

    def open(self) -> None:
        self._links.attach(self._receive, self._link_changed)
        self.is_running = True
        for hosted in list(self.tables.values()):
            hosted.start()
        self.pump()

    def halt(self, ending: Ending) -> None:
        """Stop the hall, and tell those in it what the ending has for them."""
        self.is_running = False
        self._timer.cancel()
        if ending == "for_good":
            self._links.send(self.host.end())
        elif ending == "for_now":
            self._links.send(self.host.pause())

    async def close(self, for_good: bool) -> None:
        """Close every store but that of table 1, once all tables have stopped."""
        for hosted in self.tables.values():
            self._close_store(hosted, for_good)
        self._tasks.start(asyncio.to_thread(self._thread.shutdown, cancel_futures=True))
        await asyncio.gather(asyncio.to_thread(self._store.close), self._tasks.finished())

    def start(self, host: MovableHost) -> None:
        table = host.table
        store = self._stored.pop(table, None) or (
            self._first_store
            if table.saved.number == FIRST_TABLE
            else self._first_store.for_new(table)
        )
        hosted = self.tables[host] = HostedTable(host, self._links, store)
        hosted.listen(partial(self._watch, hosted))
        self._on_table(hosted)
        if self.is_running:
            hosted.start()

    def run(self, host: MovableHost, happen: Callable[[float], None]) -> None:
        self.tables[host].pump(happen)

    def stop(self, host: MovableHost) -> None:
        hosted = self.tables.pop(host)
        hosted.dissolve()
        self._close_store(hosted, for_good=True)

    def work(self, slow: Callable[[], _Outcome], then: Callable[[_Outcome], None]) -> None:
        def ended(working: asyncio.Future[_Outcome]) -> None:
            self.pump(lambda now: then(working.result()))

        self._loop.run_in_executor(self._thread, slow).add_done_callback(ended)

    def pump(self, happen: Callable[[float], None] = lambda now: None) -> None:
        """Let something happen, and then do all that follows from it."""
        if not self.is_running or self.fault:
            return
        try:
            happen(self._loop.time())
            self._links.send(self.host.flush(self._save, self._loop.time()))
            self._timer.wake_by(self.host.wake_at())
        except Exception as fault:
            self.fault = fault
        self._on_change()

    def _receive(self, route: int, packet: bytes) -> None:
        self.pump(lambda now: self.host.receive(packet, now, route))

    def _link_changed(self) -> None:
        for hosted in list(self.tables.values()):
            hosted.pump()

    def _save(self, saved: SavedHall) -> None:
        def ended(saving: asyncio.Future[bool]) -> None:
            self.pump(lambda now: self.host.hall_host.save_ended(saving.result()))

        asyncio.wrap_future(self._store.save(saved)).add_done_callback(ended)

    def _watch(self, hosted: HostedTable) -> None:
        """This may be in the middle of the club's own step, so nothing is closed here and now."""
        if not (self.is_running and hosted.is_running):
            return
        try:
            if not hosted.fault and self.host.note(hosted.host):
                self._timer.wake_by(self._loop.time())
        except Exception as fault:
            hosted.fault = fault
        if hosted.fault or (hosted.is_done and not self.host.is_one_table):
            self._loop.call_soon(self.pump, partial(self._end_table, hosted))

    def _end_table(self, hosted: HostedTable, now: float) -> None:
        """A fault ends its table alone. If that is all the club has, it stops to be resumed.

        So it does if table 1 fails before it was ever saved, since it would begin again for ever.
        """
        if hosted.host not in self.tables:
            return
        has_worked = self.first.host.table.saved.id in self.host.tables.shown
        if hosted.fault and (self.host.is_one_table or (hosted is self.first and not has_worked)):
            raise hosted.fault
        if hosted.fault:
            number = hosted.host.table.saved.number
            _log.error("Table %d failed", number, exc_info=hosted.fault)
            self._links.tell(Problem("table_failed", number=number))
        self.host.tables.close(hosted.host, now)

    def _close_store(self, hosted: HostedTable, for_good: bool) -> None:
        if hosted.store is not self._first_store:
            self._tasks.start(asyncio.to_thread(hosted.store.close, for_good))
