"""A hall's way to the disk. Its file is a table's store with no rounds."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor

from uno_protocol.problem import Problem
from uno_protocol.wire import pack
from uno_tui.club.club import Club
from uno_tui.club.hall.state import SavedHall
from uno_tui.host.opening import MORE_THAN_WAS_LOST
from uno_tui.runtime.hosting.club_store import HALL, ClubStore
from uno_tui.storage.store import Store, StoreContents, decode_part, read_store

_log = logging.getLogger(__name__)


class HallStore:
    """It needs no lock of its own, since its club is held."""

    def __init__(self, club_store: ClubStore, club: Club) -> None:
        self._club = club
        self._store = Store(club_store.folder / HALL)
        self._thread = ThreadPoolExecutor(1)

    def load(self) -> SavedHall:
        """Raises a Problem if the file is damaged or too new, and leaves it as it is."""
        path = self._store.path
        if not path.exists():
            return SavedHall()
        contents = read_store(path)
        saved = decode_part(contents.table, SavedHall, path)
        saved.logged += MORE_THAN_WAS_LOST if contents.lost_saves else 0
        return saved

    def save(self, saved: SavedHall) -> Future[bool]:
        return self._thread.submit(self._write, pack(saved))

    def close(self) -> None:
        """Waits for a save that is under way."""
        self._thread.shutdown()
        self._store.close()

    def _write(self, packed: bytes) -> bool:
        try:
            self._club.save()
        except Problem as problem:
            _log.warning("The club's members were not saved: %s", problem.code)
            return False
        return self._store.save(StoreContents(pack(None), packed, []))
