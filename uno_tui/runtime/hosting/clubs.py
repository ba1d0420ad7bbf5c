"""This account's clubs: finding one, and making one of a table that has a past."""

import os
import shlex
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from uno_protocol.club import ClubProof
from uno_protocol.problem import Problem
from uno_tui.club.club import Club
from uno_tui.host.table import Table
from uno_tui.runtime.hosting.club_store import (
    LEDGER,
    TABLE,
    ClubStore,
    command_mark,
    comparable_name,
    folder_for,
    founding,
)
from uno_tui.runtime.hosting.table_config import NewClub, TableConfig, TableToOpen, read_table
from uno_tui.runtime.hosting.table_store import TableStore
from uno_tui.storage.folders import club_folders, data_folder, files_in
from uno_tui.storage.locks import Lock

_STANDING = "standing-"


def own_clubs() -> Iterator[ClubStore]:
    """Each club that can be read, the last used first. It is closed when the next is read."""
    migrate_standing_tables()
    yield from _readable_clubs()


def migrate_standing_tables() -> None:
    """Make a club of each that release 1.0 or 2.0 left, unless it is in use or unreadable."""
    for path in files_in(data_folder("tables"), ".sqlite"):
        if path.name.startswith(_STANDING):
            with suppress(Problem):
                _migrate(path)


def club_names() -> list[str]:
    return [store.settings.name for store in own_clubs()]


def check_unused(name: str) -> None:
    """Raise a Problem if a club has this name, even one that cannot be read."""
    if _is_taken(name, club_names()):
        raise Problem("club_exists", name=name)


def club_named(name: str, if_new: TableConfig) -> TableToOpen:
    """The club of this name as it was left, or a new one. Raises a Problem if it is unreadable."""
    same = [
        store.folder
        for store in own_clubs()
        if comparable_name(store.settings.name) == comparable_name(name)
    ]
    if os.path.exists(folder := folder_for(name)) or same:
        return club_in(folder if os.path.exists(folder) else same[0])
    return TableToOpen(if_new, folder / TABLE, new_club=NewClub(name))


def club_of_command(command: str, if_new: TableConfig) -> TableToOpen:
    """The club that a command of this digest opened before, or a new one."""
    if os.path.exists(standing := _standing_table(command)):
        _migrate(standing)
    if folders := [each for each in club_folders() if os.path.exists(command_mark(each, command))]:
        return club_in(folders[0])
    name = _unused_name(club_names())
    return TableToOpen(if_new, folder_for(name) / TABLE, new_club=NewClub(name, command))


def club_in(folder: Path) -> TableToOpen:
    """A club's usual table, with whatever was going on at it. Raises a Problem."""
    with closing(ClubStore(folder)) as store:
        if store.is_open:
            raise Problem("club_is_open", name=store.settings.name)
        path = folder / TABLE
        contents = read_table(path).contents if os.path.exists(path) else None
        return TableToOpen(store.settings.table, path, contents)


def take_club(to_open: TableToOpen) -> tuple[TableToOpen, ClubStore | None]:
    """Hold the club that a table belongs to, if it does, and make it first if it is new."""
    if new := to_open.new_club:
        try:
            with founding(new, to_open.config):
                pass
        except Problem as problem:
            if not new.command:
                raise
            if problem.code == "club_exists":  # Another command has just taken the name.
                return take_club(club_of_command(new.command, to_open.config))
            # Nothing can be written. If that changes, the table becomes a club when it reopens.
            return TableToOpen(to_open.config, _standing_table(new.command)), None
    if (folder := to_open.club_folder) is None:
        return to_open, None
    store = ClubStore(folder)
    try:
        store.hold()
    except Problem:
        store.close()
        raise
    return to_open, store


def news_of(new: NewClub) -> list[Problem]:
    """What a host is told of a new club, so that a mistyped name or flag does not pass unseen."""
    others = [flag_for(name) for name in club_names() if name != new.name]
    news = [Problem("new_club", name=new.name, flag=flag_for(new.name))]
    return [*news, Problem("other_clubs", flags=", ".join(others))] if others else news


def club_of_evening(table: Table, config: TableConfig, name: str) -> ClubProof:
    """Make a club of a table that is about to end, with its invite, people and results."""
    check_unused(name)
    with founding(NewClub(name), _as_played(config, table)) as store:
        _take_in(club := store.read_club(), table)
    return club.proof


def flag_for(name: str) -> str:
    return f"--club={shlex.quote(name)}" if name[0] == "-" else f"--club {shlex.quote(name)}"


def _standing_table(command: str) -> Path:
    return data_folder("tables") / f"{_STANDING}{command}.sqlite"


def _take_in(club: Club, table: Table) -> None:
    """Make members of all whom a table knows, and give the club its results and its old totals."""
    saved = table.saved
    for member in table.members + saved.dropped:
        if member.key:
            club.members.enrol(member.key, member.name, member.kind)
    for row in saved.leaderboard:
        club.members.enrol(row.key, row.name).carried_over = row.score
    for key in saved.removed:
        club.set_removed(key, True)
    club.save()
    for packed in table.finished.values():
        club.take(packed)


def _readable_clubs() -> Iterator[ClubStore]:
    for folder in club_folders():
        try:
            store = ClubStore(folder)
        except Problem:
            continue
        with closing(store):
            yield store


def _is_taken(name: str, known: list[str]) -> bool:
    return comparable_name(name) in map(comparable_name, known) or os.path.exists(folder_for(name))


def _unused_name(known: list[str]) -> str:
    names = (f"club-{number}" for number in count(1))
    return next(name for name in names if not _is_taken(name, known))


def _migrate(path: Path) -> None:
    """Make a club of a standing table of release 1.0 or 2.0. Raises a Problem.

    The old store goes only once the club is whole. After a kill in between, it is just deleted.
    """
    if Lock(path).is_taken():
        raise Problem("table_is_open")
    old = TableStore(read_table(path))
    is_migrated = False
    try:
        table = old.load(time.monotonic())
        known = {each.settings.name: each.settings.table.door_key for each in _readable_clubs()}
        if old.config.door_key not in known.values():
            new = NewClub(_unused_name([*known]), path.stem.removeprefix(_STANDING))
            _found_on(table, old.config, new)
        is_migrated = True
    finally:
        old.close(for_good=is_migrated)


def _as_played(config: TableConfig, table: Table) -> TableConfig:
    """With the rules and the timing that a table had come to as the usual ones."""
    saved, timing = table.saved, table.timing
    return config.with_options(
        preset=saved.preset, rules=saved.rules, pace_s=timing.pace_s, turn_s=timing.turn_s
    )


def _found_on(table: Table, config: TableConfig, new: NewClub) -> None:
    """Make a club that goes on with a table just as it is."""
    saved, config = table.saved, _as_played(config, table)
    with founding(new, config) as store:
        _take_in(store.read_club(), table)
        saved.leaderboard, saved.timing, table.finished = [], None, {}
        if saved.match and table.in_match:
            saved.match.rounds_carried_over = len(table.records)
        moved = TableStore(TableToOpen(config, store.folder / TABLE))
        is_saved = moved.save(table).result()
        moved.close(for_good=False)
        if not is_saved:
            raise Problem("no_room_on_disk", path=store.folder / LEDGER)
