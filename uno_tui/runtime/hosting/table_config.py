"""How a hosted table was set up, and finding saved tables again."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field, msgpack
from msgspec.structs import asdict, replace

from uno_protocol.invite import code_of, table_of
from uno_protocol.keys import public_key
from uno_protocol.problem import Problem
from uno_protocol.table import under_way
from uno_tui.club.tournament.state import Plan
from uno_tui.host.policies import ONE_MATCH, UNATTENDED, WITH_SCREEN, Policies
from uno_tui.host.saved_table import SavedTable, TableOptions
from uno_tui.storage.folders import data_folder, table_files
from uno_tui.storage.locks import Lock
from uno_tui.storage.store import StoreContents, decode_part, read_store

_A_DAY_S = 24 * 3600


class NetworkOptions(Struct, frozen=True, omit_defaults=True):
    """Where a table can be reached. A port of None is the default, or any if that is taken."""

    bind: str | None = None
    port: int | None = None
    advertise: str | None = None
    broker: str | None = None
    ca_file: str | None = None
    ssh: bool = False
    ssh_port: int | None = None
    relays: tuple[str, ...] = ()
    pins: tuple[str | None, ...] = ()
    """One for each relay that an heir has from an invite. Those that the player named have none."""
    web: bool = False
    web_port: int | None = None
    web_url: str | None = None
    page_url: str | None = None


def fresh_key() -> bytes:
    return os.urandom(32)


class TableConfig(Struct, frozen=True):
    """A table's options, its keys and its ways in. It is part of the store's format."""

    options: TableOptions = field(name="terms")
    network: NetworkOptions | None = field(name="place")
    """None for a game against bots, which opens no port."""
    watch: bool = False
    invite_host: str | None = None
    host_key: bytes = field(default_factory=fresh_key)
    seat_key: bytes = field(default_factory=fresh_key)
    """The seat of the host's own screen."""
    door_key: bytes = field(default_factory=fresh_key)
    earlier_invites: int = 0
    """How often a club has replaced its invite. The doors' tokens change with it."""

    @property
    def code(self) -> str:
        """The code of the invite."""
        return code_of(public_key(self.host_key))

    def with_options(self, **changes: object) -> "TableConfig":
        return replace(self, options=replace(self.options, **changes))


class NewClub(NamedTuple):
    """A club that is yet to be made."""

    name: str
    command: str = ""
    """The digest of the command that is to open it again, if that gives no name."""


class TableToOpen(NamedTuple):
    """A table to open. It is new if nothing of it was saved."""

    config: TableConfig
    path: Path | None = None
    contents: StoreContents | None = None
    headless: Policies | None = None
    """How to run a table that had a screen. Its store keeps its own policies."""
    new_club: NewClub | None = None
    tournament_plan: Plan | None = None
    is_passing: bool = False
    """Its club was made for one tournament, and is deleted with that."""

    @property
    def club_folder(self) -> Path | None:
        folder = self.store_path.parent
        return folder if folder.parent == data_folder("clubs") else None

    @property
    def options(self) -> TableOptions:
        options = self.config.options
        if self.headless is None:
            return options
        return replace(options, policies=self.headless, starts_with=None)

    @property
    def store_path(self) -> Path:
        return self.path or data_folder("tables") / f"{table_of(self.config.code)}.sqlite"

    @property
    def saved(self) -> SavedTable:
        assert self.contents is not None
        return msgpack.decode(self.contents.table, type=SavedTable)


def read_table(path: Path) -> TableToOpen:
    """Read a saved table, and leave its file as it is. Raises a Problem."""
    contents = read_store(path)
    decode_part(contents.table, SavedTable, path, _without_displaced)
    config = decode_part(contents.config, TableConfig, path, _mode_into_policies)
    return TableToOpen(config, path, contents)


def _without_displaced(table: object) -> None:
    """Migrate version 2, whose matches had a field that nothing reads."""
    match table:
        case {"match": dict(stored)}:
            stored.pop("displaced", None)


def _mode_into_policies(config: object) -> None:
    """Migrate versions 1 and 2, which stored the name of a mode."""
    policies = {"screen": WITH_SCREEN, "once": ONE_MATCH, "standing": UNATTENDED}
    match config:
        case {"terms": {"mode": str(mode)} as options} if mode in policies:
            options["policies"] = asdict(policies[options.pop("mode")])


def unfinished_tables() -> list[Path]:
    """Those that no process has open, the latest first."""
    stores = table_files(".sqlite")
    return [path for path in stores if not Lock(path).is_taken()]


def latest_table(*with_policies: Policies) -> TableToOpen:
    for to_open in map(read_table, unfinished_tables()):
        if not with_policies or to_open.options.policies in with_policies:
            return to_open
    some_open = len(table_files(".sqlite")) > len(unfinished_tables())
    raise Problem("table_is_open" if some_open else "nothing_to_resume")


def interrupted_table() -> TableToOpen | None:
    """The latest table of a screen here today whose guests are waiting for it to return."""
    for path in unfinished_tables():
        with suppress(Problem, OSError):
            to_open = read_table(path)
            saved = to_open.saved
            recent = saved.match and time.time() - saved.match.tag.started < _A_DAY_S
            in_match = recent and under_way(saved.stage)
            has_guests = any(each.key and not each.operator for each in saved.seats)
            in_lobby = has_guests and time.time() - path.stat().st_mtime < _A_DAY_S
            with_guests = to_open.config.network and to_open.options.policies.host_at_screen
            if with_guests and not to_open.club_folder and (in_match or in_lobby):
                return to_open
    return None
