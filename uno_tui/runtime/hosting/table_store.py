"""A hosted table's way to the disk: reading it back, and saving each change."""

import logging
import os
import time

from msgspec.structs import replace

from uno_protocol.problem import BadInput, Problem
from uno_protocol.wire import pack
from uno_tui.club.club import Club
from uno_tui.engine import Illegal
from uno_tui.host.opening import open_table, recover_from_loss
from uno_tui.host.table import Table
from uno_tui.runtime.hosting.club_store import ClubStore
from uno_tui.runtime.hosting.table_config import TableConfig, TableToOpen, read_table
from uno_tui.storage.store import Store, StoreContents

_log = logging.getLogger(__name__)


class TableStore:
    """The store of one table, held by this process from `load` to `close`."""

    def __init__(self, to_open: TableToOpen, club_store: ClubStore | None = None) -> None:
        self.club_store = club_store
        self.club: Club | None = None
        self.config = to_open.config
        """Saved with the next change."""
        self.path = to_open.store_path
        self.warnings: list[Problem] = []
        """What went wrong on opening, and did not stop the table."""
        self.is_unsaved = False
        """No save of this new table has worked yet, and it is played all the same."""
        self._to_open = to_open
        self._store = Store(self.path)
        self._is_held = self._owes_results = False

    def load(self, now: float) -> Table:
        """Take the store, and make the table that it holds, or a new one. Raises a Problem."""
        contents = None
        if self.club_store:
            self.club = self.club_store.read_club(self.config.host_key)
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
        if contents and contents.lost_saves:
            _log.error("The store has lost its last saves")
            recover_from_loss(table)
            self.warnings.append(Problem("saves_lost", path=self.path))
        return table

    def save_first(self, table: Table) -> None:
        """Save a table as it opens. If that fails, a new one is better played than refused."""
        if not self._write(table) and self._to_open.contents is None:
            self.is_unsaved = True
            self.warnings.append(Problem("table_not_saved", path=self.path.parent))

    def save(self, table: Table) -> bool:
        """Whether the table may go on. An unsaved one may, and is saved as soon as it can be."""
        _log.debug("Saving: stage %s, decision %d", table.saved.stage, table.saved.decision)
        is_saved = self._write(table)
        self.is_unsaved &= not is_saved
        return is_saved or self.is_unsaved

    def close(self, for_good: bool) -> None:
        """For good, the table's files go, unless they hold a result that its club still lacks."""
        self._store.close(for_good and not self._owes_results)
        if self.club_store:
            self.club_store.close()

    def _hold(self) -> None:
        if not self._is_held:
            self._store.hold()
            self._is_held = True

    def _write(self, table: Table) -> bool:
        """Members are saved before the table that seats them, and results after it."""
        try:
            self._hold()
            if self.club and self.club_store:
                self.club.save()
                self.config = _with_usual_rules(self.config, table)
                self.club_store.remember(self.config)
        except (OSError, Problem):
            return False
        contents = StoreContents(
            pack(self.config), pack(table.saved), table.records, table.finished
        )
        if not self._store.save(contents):
            return False
        if self.club and table.finished:
            try:
                self.club.take_results(table)
            except Problem as problem:
                _log.warning("The club did not take a result: %s", problem.code)
            self._owes_results = bool(table.finished)
        return True


def _with_usual_rules(config: TableConfig, table: Table) -> TableConfig:
    """A club remembers the rules and the timing that were set in its lobby."""
    chosen = table.options
    options = replace(
        config.options,
        preset=chosen.preset,
        rules=chosen.rules,
        pace_s=chosen.pace_s,
        turn_s=chosen.turn_s,
    )
    return replace(config, options=options)
