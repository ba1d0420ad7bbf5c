"""A hosted table on disk: one private SQLite file, held by one process.

Saves go to SQLite's write-ahead log, the `-wal` file. If the process is killed and that file is
then damaged or left behind, SQLite goes back to an earlier state and says nothing. So each finished
round is moved into the main file at once, and saves are counted twice, in the database and in a
`.saves` file beside it: a database that is behind that file has lost moves.
"""

import logging
import os
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar
from zlib import crc32

from msgspec import DecodeError, Struct, ValidationError, msgpack
from msgspec.structs import astuple

from uno_protocol.problem import BadInput, Problem
from uno_tui.storage.backlog import backlog
from uno_tui.storage.database import problem_for, sync_fully
from uno_tui.storage.locks import Lock

logger = logging.getLogger(__name__)

T = TypeVar("T")

STORE_VERSION = 3
"""An earlier store is migrated as it is read, and saved as this version."""

# Row 0 is how the table was set up, row -1 its present state, and rows from 1 its match's rounds.
_CONFIG, _TABLE = 0, -1
_SCHEMA = (
    "CREATE TABLE parts (number INTEGER PRIMARY KEY, data BLOB NOT NULL, crc INTEGER NOT NULL)"
)
_REPLACE = "REPLACE INTO parts VALUES (?, ?, ?)"
# It has one row while a process has the store open, and none after a clean close.
_COUNT_SCHEMA = "CREATE TABLE IF NOT EXISTS unclosed (saves INTEGER NOT NULL)"
_COUNT_BYTES = 8
_FINISHED_SCHEMA = "CREATE TABLE IF NOT EXISTS finished (match BLOB UNIQUE, data BLOB, crc INTEGER)"


class StoreContents(NamedTuple):
    """The parts of a table, each in msgpack."""

    config: bytes
    table: bytes
    rounds: list[bytes]
    finished: Mapping[bytes, bytes] = {}
    """The matches that were played to their end here, by id, and that no club has yet."""
    lost_saves: bool = False
    """Set on reading: later saves than this one were made, or may have been, and are gone."""


def read_store(path: Path) -> StoreContents:
    """Read a store without writing, so that one which is damaged or too new stays as it is."""
    saves_made = _read_count(path)  # First, since the process that holds the store may be saving.
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > STORE_VERSION:
                raise BadInput("file_is_newer", path=path)
            rows = db.execute("SELECT number, data, crc FROM parts ORDER BY number").fetchall()
            saves_kept = _saves_in(db)
            query = "SELECT match, data, crc FROM finished ORDER BY rowid"
            finished = db.execute(query).fetchall() if _has_table(db, "finished") else []
        numbers = [number for number, _, _ in rows]
        complete = len(rows) >= 2 and numbers == list(range(_TABLE, len(rows) - 1))
        if not (complete and all(crc32(data) == crc for _, data, crc in rows + finished)):
            raise BadInput("store_damaged", path=path)
        lost_saves = saves_kept is not None and (saves_made is None or saves_made > saves_kept)
    except (sqlite3.Error, TypeError, UnicodeError) as error:
        raise problem_for(error, path) from None
    table, config, *rounds = (data for _, data, _ in rows)
    return StoreContents(config, table, rounds, {id: data for id, data, _ in finished}, lost_saves)


def decode_part(
    data: bytes, kind: type[T], path: Path, migrate: Callable[[object], None] = lambda part: None
) -> T:
    """Decode a part of the store at `path`, refusing one that this version would misread.

    The part has passed its checksum, so an unknown field or value was written on purpose, by a
    newer version. Ignored, it would be lost at the next save. `migrate` changes the plain data of
    an older version in place.
    """
    try:
        migrate(written := msgpack.decode(data))
        understood = msgpack.decode(msgpack.encode(written), type=kind)
    except ValidationError:
        raise BadInput("file_is_newer", path=path) from None
    except (DecodeError, UnicodeError):
        raise BadInput("store_damaged", path=path) from None
    if _has_unknown_field(written, understood):
        raise BadInput("file_is_newer", path=path)
    return understood


def _has_unknown_field(written: object, understood: object) -> bool:
    if isinstance(written, dict) and isinstance(understood, Struct):
        names = dict(
            zip(understood.__struct_encode_fields__, understood.__struct_fields__, strict=True)
        )
        return any(
            key not in names or _has_unknown_field(value, getattr(understood, names[key]))
            for key, value in written.items()
            if key != understood.__struct_config__.tag_field
        )
    if isinstance(understood, Struct):
        understood = astuple(understood)
    if isinstance(written, list) and isinstance(understood, list | tuple):
        return len(written) > len(understood) or any(map(_has_unknown_field, written, understood))
    return False


def _has_table(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchone())


def _saves_in(db: sqlite3.Connection) -> int | None:
    """How many saves the database has had since it was last closed. None if it was closed."""
    if not _has_table(db, "unclosed"):
        return None
    saves: int | None = db.execute("SELECT max(saves) FROM unclosed").fetchone()[0]
    return saves


def _write_finished(db: sqlite3.Connection, finished: Mapping[bytes, bytes]) -> None:
    stored = {id for (id,) in db.execute("SELECT match FROM finished")}
    db.executemany("DELETE FROM finished WHERE match = ?", [[id] for id in stored - {*finished}])
    new = [(id, data, crc32(data)) for id, data in finished.items() if id not in stored]
    db.executemany("INSERT INTO finished VALUES (?, ?, ?)", new)


def _read_count(store: Path) -> int | None:
    try:
        count = store.with_suffix(".saves").read_bytes()
    except OSError:
        return None
    return int.from_bytes(count) if len(count) == _COUNT_BYTES else None


def _write_count(store: Path, saves: int) -> None:
    """Note the number of saves beside the store.

    It is overwritten in place and not synced: after a power cut it can only be too low.
    """
    flags = os.O_WRONLY | os.O_CREAT
    with open(
        store.with_suffix(".saves"), "wb", opener=lambda at, _: os.open(at, flags, 0o600)
    ) as file:
        file.write(saves.to_bytes(_COUNT_BYTES))


class Store:
    """The writing side of a table's file. `hold` it before the first save."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = Lock(path)
        self._db: sqlite3.Connection | None = None
        self._on_disk: StoreContents | None = None
        self._saves = 0
        self._failing = False

    def hold(self) -> None:
        """Take the store's lock. Raises Problem if another process has it."""
        if not self._lock.take():
            raise Problem("table_is_open")

    def save(self, saved: StoreContents) -> bool:
        """Write what has changed. All of it is on the disk if this returns True, else none."""
        first = self._on_disk is None
        before = self._on_disk or StoreContents(b"", b"", [])
        # Rounds only grow within a match, and no two matches have a round in common.
        kept = len(before.rounds)
        if saved.rounds[kept - 1 : kept] != before.rounds[-1:]:
            kept = 0
        parts = [(_TABLE, saved.table), *enumerate(saved.rounds[kept:], kept + 1)]
        if saved.config != before.config:
            parts.append((_CONFIG, saved.config))
        rows = [(number, data, crc32(data)) for number, data in parts]
        try:
            db = self._db = self._db or self._connect(rows)
            with db:
                if first or kept < len(before.rounds):
                    db.execute("DELETE FROM parts WHERE number > 0")
                db.executemany(_REPLACE, rows)
                if first or saved.finished.keys() != before.finished.keys():
                    _write_finished(db, saved.finished)
                db.execute("REPLACE INTO unclosed (rowid, saves) VALUES (1, ?)", [self._saves + 1])
                if first:
                    db.execute(f"PRAGMA user_version = {STORE_VERSION}")
        except (sqlite3.Error, OSError) as error:
            if not self._failing:
                logger.warning("The table cannot be saved: %s", getattr(error, "strerror", error))
            self._failing = True
            return False
        self._on_disk = saved._replace(rounds=list(saved.rounds), finished=dict(saved.finished))
        self._failing = False
        self._saves += 1
        # The save is made. If these fail, it is only less well guarded until the next one.
        with suppress(sqlite3.Error, OSError):
            _write_count(self.path, self._saves)
            if first or len(saved.rounds) > kept:
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return True

    def _connect(self, rows: list[tuple[int, bytes, int]]) -> sqlite3.Connection:
        if not self.path.exists():
            self._create(rows)
        db = sqlite3.connect(self.path, timeout=0.2, check_same_thread=False)
        try:
            db.execute("PRAGMA journal_mode = WAL")
            sync_fully(db)
            db.execute(_COUNT_SCHEMA)
            db.execute(_FINISHED_SCHEMA)
            self._saves = _saves_in(db) or 0
        except sqlite3.Error:
            db.close()
            raise
        return db

    def _create(self, rows: list[tuple[int, bytes, int]]) -> None:
        """Make the store's file, under another name first, lest a crash leave half of it."""
        draft = self.path.with_suffix(".new")
        os.close(os.open(draft, os.O_RDWR | os.O_CREAT | os.O_TRUNC, 0o600))
        with closing(sqlite3.connect(draft)) as db, db:
            sync_fully(db)
            db.executescript(
                f"PRAGMA journal_mode = OFF; {_SCHEMA}; PRAGMA user_version = {STORE_VERSION}"
            )
            db.executemany(_REPLACE, rows)
        # The log of a store that was moved away must not be applied to this one.
        with suppress(FileNotFoundError):
            self.path.with_suffix(".sqlite-wal").replace(self.path.with_suffix(".old-wal"))
        draft.replace(self.path)

    def close(self, for_good: bool = False) -> None:
        """Release the store. For good, delete it too."""
        if self._db:
            with closing(self._db) as db, suppress(sqlite3.Error, OSError):
                with db:
                    db.execute("DELETE FROM unclosed")
                self.path.with_suffix(".saves").unlink()
            self._db = None
        if for_good:
            backlog.drop(self.path.with_suffix(".invite"))
            for ending in (".sqlite", ".sqlite-wal", ".sqlite-shm", ".saves", ".invite", ".new"):
                with suppress(OSError):
                    self.path.with_suffix(ending).unlink()
        self._lock.release()
