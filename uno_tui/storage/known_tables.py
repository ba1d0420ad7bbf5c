"""The tables that this account knows the way to: those that it has open, and has sat at."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import DecodeError, json
from msgspec.structs import asdict

from uno_protocol.invite import read_invite
from uno_protocol.problem import BadInput
from uno_tui.storage.folders import table_files
from uno_tui.storage.locks import Lock
from uno_tui.storage.seats import JoinTarget, save_json, seat_files

_OFFERED_FOR_S = 7 * 24 * 3600


class _Announcement(JoinTarget, frozen=True):
    operator_key: bytes = b""


class PastTable(NamedTuple):
    """A table that this account has sat at, and left."""

    target: JoinTarget
    name: str
    left_at: float


def announce_table(store: Path, target: JoinTarget, operator_key: bytes = b"") -> None:
    """Tell this account how to reach a table. It is open for as long as its store is locked."""
    announcement = _Announcement(**asdict(target), operator_key=operator_key)
    save_json(store.with_suffix(".invite"), announcement)


def _announcements() -> Iterator[tuple[Path, _Announcement]]:
    for path in table_files(".invite"):
        with suppress(OSError, DecodeError, BadInput, UnicodeError):
            announcement = json.decode(path.read_bytes(), type=_Announcement)
            read_invite(announcement.invite)
            yield path.with_suffix(".sqlite"), announcement


def open_tables() -> list[tuple[Path, JoinTarget]]:
    """The store of each table that this account has open, and the way to it."""
    return [
        (store, JoinTarget(each.invite, each.broker, each.ca_file))
        for store, each in _announcements()
        if Lock(store).is_taken()
    ]


def operator_key_for(target: JoinTarget) -> bytes:
    """The key that proves a guest to be of the host's account, if this account hosts the table."""
    return next(
        (each.operator_key for _, each in _announcements() if each.table == target.table), b""
    )


def past_tables() -> list[PastTable]:
    """The tables sat at that `join_targets` does not offer, each once, the latest first."""
    offered = {target.table for target, _ in join_targets()}
    found: dict[str, PastTable] = {}
    for path, file in seat_files():
        with suppress(OSError):
            if file.target.table not in offered and not Lock(path).is_taken():
                found.setdefault(
                    file.target.table, PastTable(file.target, file.name, path.stat().st_mtime)
                )
    return list(found.values())


def join_targets() -> list[tuple[JoinTarget, str | None]]:
    """For a bare `--join`: each table once, with the name on its free seat if there is one."""
    targets: dict[str, tuple[JoinTarget, str | None]]
    targets = {target.table: (target, None) for _, target in open_tables()}
    shut = {each.table for _, each in _announcements()} - set(targets)
    # A seat at a table that this account hosts and has not open is offered only as a last resort.
    last_resort: dict[str, tuple[JoinTarget, str | None]] = {}
    for path, file in seat_files():
        with suppress(OSError):
            is_recent = time.time() - path.stat().st_mtime < _OFFERED_FOR_S
            if is_recent and not file.left and not Lock(path).is_taken():
                table = file.target.table
                offered = last_resort if table in shut else targets
                if table not in offered or offered[table][1] is None:
                    offered[table] = file.target, file.name
    return list((targets or last_resort).values())
