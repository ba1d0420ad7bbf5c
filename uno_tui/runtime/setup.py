"""How a hosted table was set up, and finding saved tables again."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import DecodeError, Struct, field, msgpack
from msgspec.structs import replace

from uno_protocol.problem import BadInput, Problem
from uno_protocol.table import under_way
from uno_tui.host.ledger import Ledger, Terms
from uno_tui.records.folders import data_folder, files_in
from uno_tui.records.locks import Lock
from uno_tui.records.store import Saved, Store, read_store

_A_DAY_S = 24 * 3600


class Place(Struct, frozen=True):
    """Where a table can be reached. A port of None is the default, or any if that is taken."""

    bind: str | None = None
    port: int | None = None
    advertise: str | None = None
    broker: str | None = None
    ca_file: str | None = None
    ssh: bool = False
    ssh_port: int | None = None


def _fresh_key() -> bytes:
    return os.urandom(32)


class Setup(Struct, frozen=True):
    """Part of the store's format."""

    terms: Terms
    place: Place | None
    """None for a game against bots, which opens no port."""
    watch: bool = False
    invite_host: str | None = None
    host_key: bytes = field(default_factory=_fresh_key)
    seat_key: bytes = field(default_factory=_fresh_key)
    """The seat of the host's own screen."""
    door_key: bytes = field(default_factory=_fresh_key)


class Kept(NamedTuple):
    """A table to open. It is new if nothing of it was saved."""

    setup: Setup
    path: Path | None = None
    saved: Saved | None = None

    @property
    def ledger(self) -> Ledger:
        assert self.saved is not None
        return msgpack.decode(self.saved.ledger, type=Ledger)


def read_table(path: Path) -> Kept:
    saved = read_store(path)
    try:
        msgpack.decode(saved.ledger, type=Ledger)
        return Kept(msgpack.decode(saved.setup, type=Setup), path, saved)
    except DecodeError:
        raise BadInput("store_damaged", path=path) from None


def unfinished_tables() -> list[Path]:
    """Those that no process has open, the latest first."""
    stores = files_in(data_folder("tables"), ".sqlite")
    return [path for path in stores if not Lock(path).is_taken()]


def latest_table(modes: tuple[str, ...] | None = None) -> Kept:
    for kept in map(read_table, unfinished_tables()):
        if modes is None or kept.setup.terms.mode in modes:
            return kept
    some_open = len(files_in(data_folder("tables"), ".sqlite")) > len(unfinished_tables())
    raise Problem("table_is_open" if some_open else "nothing_to_resume")


def interrupted_table() -> Kept | None:
    """The latest match with guests that was begun on a screen here today, and not finished."""
    for path in unfinished_tables():
        with suppress(Problem):
            kept = read_table(path)
            ledger = kept.ledger
            recent = ledger.match and time.time() - ledger.match.tag.started < _A_DAY_S
            with_guests = kept.setup.place and kept.setup.terms.mode == "screen"
            if recent and with_guests and under_way(ledger.stage):
                return kept
    return None


def standing_table(setup: Setup, command: str, new_invite: bool) -> Kept:
    """The table that a command of this digest opened before, under its rules file as it is now."""
    path = data_folder("tables") / f"standing-{command}.sqlite"
    if new_invite and os.path.exists(path):
        # Guests and firewalls know the port: only the invite is to change.
        setup = replace(setup, place=_discard(path).place)
    if not os.path.exists(path):
        return Kept(setup, path)
    kept = read_table(path)
    return kept._replace(setup=replace(kept.setup, terms=setup.terms))


def _discard(path: Path) -> Setup:
    """A store that cannot be read is left as it is."""
    store, setup = Store(path), None
    store.hold()
    try:
        setup = read_table(path).setup
    finally:
        store.close(for_good=setup is not None)
    return setup
