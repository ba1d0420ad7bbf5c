"""A table, running: its host joined to the clock, and to the links and the store it is given."""

import asyncio
import logging
import os
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from random import Random

from uno_protocol.problem import Problem
from uno_tui.bots.levels import LEVELS
from uno_tui.host.bot_turns import BotTurn
from uno_tui.host.match import record_of
from uno_tui.host.states import HostState
from uno_tui.host.table import Table
from uno_tui.runtime.ending import Ending
from uno_tui.runtime.hosting.table_links import TableLinks
from uno_tui.runtime.hosting.table_store import TableStore
from uno_tui.runtime.timer import WakeTimer
from uno_tui.storage.history import save_match
from uno_tui.takeover.host import MovableHost

_log = logging.getLogger(__name__)


class HostedTable:
    """A host that runs from `start` to `stop`. It neither opens nor closes what it is given."""

    def __init__(self, host: MovableHost, links: TableLinks, store: TableStore) -> None:
        self.host = host
        host.search.inbox = links.search_inbox
        self.fault: Exception | None = None
        """A bug of ours has stopped the table. Whoever runs it must raise this."""
        self.is_done = False
        """Its match goes on elsewhere, and all who asked have been shown the way."""
        self.is_running = False
        self.store, self._links = store, links
        self._listeners: list[Callable[[], None]] = []
        self._loop = asyncio.get_running_loop()
        self._timer = WakeTimer(self.pump)
        self._dice = Random(os.urandom(16))
        self._thinking: asyncio.Task[None] | None = None

    def listen(self, listener: Callable[[], None]) -> None:
        """Call `listener` whenever anything may have changed."""
        self._listeners.append(listener)

    def start(self) -> None:
        self.is_running = True
        self.pump()

    def stop(self, ending: Ending) -> None:
        """Stop, and tell the guests what the ending has for them."""
        self._halt()
        if ending == "for_good":
            self._links.send(self.host.end())
        elif ending == "for_now":
            self._links.send(self.host.pause())
        self._tell_listeners()

    def dissolve(self) -> None:
        """Stop for good while the club goes on. The guests are sent to its hall."""
        self._halt()
        self._links.send(self.host.dissolve())
        self._tell_listeners()

    async def save_once_more(self) -> None:
        """Save what has happened since the last save began, as the table is about to stop."""
        host = self.host
        has_changed = host.state is HostState.SERVING and not host.is_saved
        if self.is_running and not self.fault and (has_changed or self.store.is_unsaved):
            await asyncio.wrap_future(self.store.save(host.table))

    def receive(self, route: int, packet: bytes) -> None:
        self.pump(lambda now: self.host.receive(packet, now, route))

    def pump(self, happen: Callable[[float], None] = lambda now: None) -> None:
        """Let something happen, and then do all that follows from it."""
        if not self.is_running or self.fault:
            return
        host = self.host
        try:
            happen(self._loop.time())
            if self._links.is_cut_off(host.everyone_is_on) != host.table.cut_off:
                host.set_cut_off(not host.table.cut_off, self._loop.time())
            self._links.send(host.flush(self._save, self._loop.time()))
            self._links.send_to_other_tables(host.search, host.take_inquiries(), self.pump)
            if host.is_done and not self.is_done:
                self._give_up_the_match()
            self._timer.wake_by(host.wake_at())
            if host.state is HostState.SERVING and host.is_saved and not self._thinking:
                if turn := host.bots.due():
                    self._thinking = asyncio.create_task(self._think(turn))
                else:
                    self._timer.wake_by(host.bots.due_at())
        except Exception as fault:
            # Better stopped than frozen: the store has the last good state, and can be resumed.
            self.fault = fault
        self._tell_listeners()

    def _halt(self) -> None:
        self.is_running = False
        self._timer.cancel()
        self._links.end_search(self.host.search)
        if self._thinking:
            self._thinking.cancel()

    def _save(self, table: Table) -> None:
        saving = self.store.save(table)
        saving.add_done_callback(
            lambda _: self._loop.call_soon_threadsafe(self.pump, partial(self._end_save, saving))
        )

    def _end_save(self, saving: Future[bool], now: float) -> None:
        self.host.save_ended(saving.result(), now)
        # They are to see what is saved, before the table goes on by itself.
        self._tell_listeners()

    def _tell_listeners(self) -> None:
        for listener in self._listeners:
            listener()

    def _give_up_the_match(self) -> None:
        self._keep_own_rounds()
        if self.host.table.policies.rematch == "by_itself":
            self.host.reopen()
            self._timer.wake_by(self._loop.time())
        else:
            self.is_done = True

    def _keep_own_rounds(self) -> None:
        """Save a retired table's rounds. After a split, the other table may never have had them."""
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
        self.pump(partial(self.host.bot_moved, turn, move))
