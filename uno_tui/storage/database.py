"""What the SQLite files have in common: how they reach the disk, and what their errors mean."""

import logging
import shutil
import sqlite3
from pathlib import Path

from uno_protocol.problem import BadInput, Problem

logger = logging.getLogger(__name__)

_NOT_THE_FILES_FAULT = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
)
_BYTES_TO_OPEN = 64 * 1024
"""Even to read a file, SQLite writes an index of 32 KiB beside it."""


def sync_fully(db: sqlite3.Connection) -> None:
    """Make a commit wait for the disk. On macOS, an ordinary sync stops at the disk's cache."""
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA fullfsync = ON")


def problem_for(error: Exception, path: Path) -> Problem:
    """What to tell the player about an error in opening or reading a database."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    # Not the error's message, which can quote the file's contents.
    logger.warning("A database failed with %s, code %d", type(error).__name__, code)
    if not (isinstance(error, OSError) or code in _NOT_THE_FILES_FAULT):
        return BadInput("store_damaged", path=path)
    if code == sqlite3.SQLITE_FULL or _disk_is_full(path.parent):
        return Problem("no_room_on_disk", path=path)
    return Problem("not_usable", path=path, detail=error)


def _disk_is_full(folder: Path) -> bool:
    """Whether there is no room to open a database. SQLite often calls that an I/O error."""
    try:
        return shutil.disk_usage(folder).free < _BYTES_TO_OPEN
    except OSError:
        return False
