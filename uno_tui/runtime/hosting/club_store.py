"""A club's folder: its ledger, its settings, and the store of each table that it has open."""

import os
import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from uno_protocol.club import prove_club
from uno_protocol.problem import BadInput, Problem
from uno_protocol.wire import pack
from uno_tui.club.club import Club
from uno_tui.runtime.hosting.table_config import NewClub, TableConfig, fresh_key
from uno_tui.storage.club_ledger import ClubLedger
from uno_tui.storage.database import problem_for
from uno_tui.storage.folders import data_folder, make_private
from uno_tui.storage.locks import Lock
from uno_tui.storage.store import decode_part

LEDGER, HALL, TABLE = "club.sqlite", "hall.sqlite", "table.sqlite"


class ClubSettings(Struct, frozen=True):
    """All that a club keeps besides members and results. It is part of its stored format."""

    name: str
    key: bytes
    """The club's permanent private key, which signs each of its invites."""
    table: TableConfig
    """Its invite's keys, its doors, and its usual table."""


def comparable_name(name: str) -> str:
    """What the names of clubs are compared by."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def folder_for(name: str) -> Path:
    """Where a club of this name is made. No part of a name is ever read as a path."""
    compared = comparable_name(name)
    readable = re.findall("[a-z0-9]+", compared)
    return data_folder("clubs") / "-".join([*readable, sha256(compared.encode()).hexdigest()[:10]])


def other_tables(folder: Path) -> list[Path]:
    """The stores of a club's tables, but for that of the first."""
    return sorted(folder.glob("table-*.sqlite"))


def command_mark(folder: Path, command: str) -> Path:
    """The empty file that says which command opens a club. It outlasts damage to the ledger."""
    return folder / f"command-{command}"


def _read(path: Path) -> tuple[ClubLedger, ClubSettings]:
    ledger = ClubLedger.open(path)
    try:
        return ledger, decode_part(ledger.settings(), ClubSettings, path)
    except Problem:
        ledger.close()
        raise


class ClubStore:
    """A club, read from its folder. Only the process that has called `hold` may change it."""

    def __init__(self, folder: Path) -> None:
        """Raises a Problem if the club is damaged or too new, and leaves it as it is."""
        self.folder = folder
        self._lock = Lock(folder / LEDGER)
        try:
            self._ledger, self.settings = _read(folder / LEDGER)
        except Problem as problem:
            if problem.code == "store_damaged" or not os.path.lexists(folder / LEDGER):
                # It is the folder that has to make way: that holds the name, and the tables.
                raise BadInput("store_damaged", path=folder) from None
            raise

    def hold(self) -> None:
        """Take the club for this process, or raise a Problem."""
        try:
            if not self._lock.take():
                raise Problem("club_is_open", name=self.settings.name)
        except OSError as error:
            raise problem_for(error, self._ledger.path) from None

    @property
    def is_open(self) -> bool:
        """Whether another process holds the club."""
        return Lock(self._ledger.path).is_taken()

    def table_path(self, id: int) -> Path:
        """The store of any table but the first."""
        return self.folder / f"table-{id}.sqlite"

    def read_club(self, config: TableConfig | None = None) -> Club:
        """The members and their totals, under the saved invite or else that of `config`."""
        settings, config = self.settings, config or self.settings.table
        proof = prove_club(settings.key, settings.name, config.host_key)
        return Club(proof, self._ledger, config.earlier_invites)

    def remember(self, config: TableConfig) -> None:
        """Make this the club's invite, doors and usual table. Raises a Problem."""
        self._change(replace(self.settings, table=config))

    def rename(self, name: str) -> None:
        self._change(replace(self.settings, name=name))

    def _change(self, settings: ClubSettings) -> None:
        if settings != self.settings:
            with self._ledger.transaction():
                self._ledger.save_settings(pack(settings))
            self.settings = settings

    def close(self) -> None:
        self._ledger.close()
        self._lock.release()


@contextmanager
def founding(new: NewClub, config: TableConfig) -> Iterator[ClubStore]:
    """Make a club, to be filled within the block. It appears whole, or not at all."""
    folder = folder_for(new.name)
    draft = folder.with_name(f".{folder.name}")
    lock = Lock(draft)
    try:
        if not lock.take() or folder.exists():
            raise Problem("club_exists", name=new.name)
        shutil.rmtree(draft, ignore_errors=True)
        make_private(draft)
        with closing(ClubLedger.create(draft / LEDGER)) as ledger, ledger.transaction():
            ledger.save_settings(pack(ClubSettings(new.name, fresh_key(), config)))
        if new.command:
            command_mark(draft, new.command).touch(0o600)
        with closing(ClubStore(draft)) as store:
            yield store
        draft.rename(folder)
    except OSError as error:
        raise problem_for(error, folder) from None
    finally:
        lock.release()
