"""A hosted table's way to the disk: reading it back, and saving each change."""

import logging
import os
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from msgspec.structs import replace

from uno_protocol.problem import BadInput, Problem
from uno_protocol.wire import pack
from uno_tui.club.club import Club
from uno_tui.engine import Illegal
from uno_tui.host.opening import open_table, recover_from_loss
from uno_tui.host.policies import policies_beside
from uno_tui.host.table import Table
from uno_tui.runtime.hosting.club_store import ClubStore, other_tables
from uno_tui.runtime.hosting.table_config import TableConfig, TableToOpen, read_table
from uno_tui.storage.store import Store, StoreContents

_log = logging.getLogger(__name__)


class _Snapshot(NamedTuple):
    """A table as it was at one moment, for another thread to write."""

    config: TableConfig
    contents: StoreContents
    has_unsaved_members: bool
    orders: int
    """The revision of the club's members. An operator's order may have changed this table."""


class TableStore:
    """The store of one table, held by this process from `load` to `close`.

    It writes in a thread of its own, so that a slow disk holds up no other table.
    """

    def __init__(
        self, to_open: TableToOpen, club_store: ClubStore | None = None, club: Club | None = None
    ) -> None:
        """A club's first table has the `club_store`, and reads the `club` that the others get."""
        self.club_store, self.club = club_store, club
        self.config = to_open.config
        """Saved with the next change."""
        self.path = to_open.store_path
        self.warnings: list[Problem] = []
        """What went wrong on opening, and did not stop the table."""
        self.is_unsaved = False
        """No save of this new table has worked yet, and it is played all the same."""
        self._to_open = to_open
        self._store = Store(self.path)
        self._orders_saved = 0
        self._thread = ThreadPoolExecutor(1)
        self._is_held = self._owes_results = False

    def load(self, now: float) -> Table:
        """Take the store, and make the table that it holds, or a new one. Raises a Problem."""
        contents = None
        if self.club_store:
            self.club = self.club_store.read_club(self.config)
        try:
            self._hold()
        except OSError as error:
            if self._to_open.contents:
                # Without the lock, a second process could host the same table.
                raise Problem("not_saved", path=self.path, detail=error.strerror) from None
        if self._to_open.contents:
            # Read again under the lock: another process may have played on in the meantime.
            contents = read_table(self.path).contents
        stored = (contents.table, contents.rounds) if contents else None
        try:
            table = open_table(self._to_open.options, stored, os.urandom, time.time, now, self.club)
        except (Illegal, ValueError):
            raise BadInput("store_damaged", path=self.path) from None
        table.finished = dict(contents.finished) if contents else {}
        self._owes_results = bool(self.club and table.finished)
        if contents and contents.lost_saves:
            _log.error("The store has lost its last saves")
            recover_from_loss(table)
            self.warnings.append(Problem("saves_lost", path=self.path))
        return table

    def load_the_others(self, now: float) -> "dict[Table, TableStore]":
        """The other tables that this one's club has. One that is unreadable is left as it is."""
        assert self.club_store is not None
        others, policies = {}, policies_beside(self._to_open.options.policies)
        for path in other_tables(self.club_store.folder):
            store = None
            try:
                stored = read_table(path)
                options = replace(stored.config.options, policies=policies)
                config = replace(self.config, options=options)
                store = TableStore(stored._replace(config=config), club=self.club)
                others[store.load(now)] = store
                self.warnings += store.warnings
            except Problem as problem:
                self.warnings.append(problem)
                if store:
                    store.close(for_good=False)
        return others

    def for_new(self, table: Table) -> "TableStore":
        """The store of another table of this one's club."""
        assert self.club_store is not None
        config = replace(self.config, options=table.options)
        path = self.club_store.table_path(table.saved.id)
        return TableStore(TableToOpen(config, path), club=self.club)

    def save_first(self, table: Table) -> None:
        """Save a table as it opens. If that fails, a new one is better played than refused."""
        if not self.save(table).result() and self._to_open.contents is None:
            self.is_unsaved = True
            self.warnings.append(Problem("table_not_saved", path=self.path.parent))

    def save(self, table: Table) -> Future[bool]:
        """Whether the table may go on. An unsaved one may, and is saved as soon as it can be."""
        _log.debug("Saving: stage %s, decision %d", table.saved.stage, table.saved.decision)
        return self._thread.submit(self._save, table, self._snapshot(table))

    def close(self, for_good: bool) -> None:
        """For good, the table's files go, unless they hold a result that its club still lacks.

        It first waits for a save that is under way.
        """
        self._thread.shutdown()
        self._store.close(for_good and not self._owes_results)
        if self.club_store:
            self.club_store.close()

    def _hold(self) -> None:
        if not self._is_held:
            self._store.hold()
            self._is_held = True

    def _snapshot(self, table: Table) -> _Snapshot:
        has_unsaved_members, orders = False, 0
        if self.club:
            self.config, members = _with_usual_rules(self.config, table), self.club.members
            orders = members.revision
            has_unsaved_members = members.any_unsaved and any(
                members.is_unsaved(each.key) for each in table.members + table.saved.dropped
            )
        contents = StoreContents(
            pack(self.config), pack(table.saved), list(table.records), dict(table.finished)
        )
        return _Snapshot(self.config, contents, has_unsaved_members, orders)

    def _save(self, table: Table, snapshot: _Snapshot) -> bool:
        is_saved = self._write(table, snapshot)
        self.is_unsaved &= not is_saved
        return is_saved or self.is_unsaved

    def _write(self, table: Table, snapshot: _Snapshot) -> bool:
        """Members are saved before the table that seats them, and results after it."""
        config, contents, has_unsaved_members, orders = snapshot
        try:
            self._hold()
            if self.club and (has_unsaved_members or orders != self._orders_saved):
                self.club.save()
                self._orders_saved = orders
            if self.club_store:
                self.club_store.remember(config)
        except (OSError, Problem):
            return False
        if not self._store.save(contents):
            return False
        if self.club and contents.finished:
            _give_results(self.club, table, contents.finished)
            self._owes_results = bool(table.finished)
        return True


def _give_results(club: Club, table: Table, saved: Mapping[bytes, bytes]) -> None:
    """One that meets a bug stays with its table, and holds up neither that nor the others."""
    for id, packed in saved.items():
        try:
            club.take_results(table, {id: packed})
        except Problem as problem:
            _log.warning("The club did not take a result: %s", problem.code)
            return
        except Exception:
            _log.exception("A match could not be recorded")


def _with_usual_rules(config: TableConfig, table: Table) -> TableConfig:
    """A club's table remembers the rules and the timing that were set in its lobby."""
    chosen = table.options
    return config.with_options(
        preset=chosen.preset, rules=chosen.rules, pace_s=chosen.pace_s, turn_s=chosen.turn_s
    )
