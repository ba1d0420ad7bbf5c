"""This account's clubs as the home screen lists, opens and renames them."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from uno_protocol.club import checked_club_name
from uno_protocol.keys import public_key
from uno_protocol.problem import Problem
from uno_tui.host.policies import WITH_SCREEN
from uno_tui.runtime.hosting.club_store import ClubStore, comparable_name, folder_for
from uno_tui.runtime.hosting.clubs import check_unused, club_in, own_clubs
from uno_tui.runtime.hosting.table_config import TableToOpen
from uno_tui.storage.database import problem_for
from uno_tui.storage.folders import club_folders
from uno_tui.storage.known_tables import open_tables
from uno_tui.storage.seats import JoinTarget


class OwnClub(NamedTuple):
    name: str
    key: bytes
    """Its public key."""
    folder: Path
    open_at: JoinTarget | None
    """The way to it, if another process has it open."""


def listed_clubs() -> list[OwnClub]:
    """Those that can be read, the last used first."""
    ways = {store.parent: target for store, target in open_tables()}
    return [
        OwnClub(
            each.settings.name, public_key(each.settings.key), each.folder, ways.get(each.folder)
        )
        for each in own_clubs()
    ]


def stored_clubs() -> Iterator[tuple[Path, str | Problem]]:
    """Each club's folder, with its name or else why it cannot be read. Nothing is changed."""
    for folder in club_folders():
        try:
            with closing(ClubStore(folder)) as store:
                yield folder, store.settings.name
        except Problem as problem:
            yield folder, problem


def damaged_clubs() -> list[tuple[Path, Problem]]:
    return [(folder, found) for folder, found in stored_clubs() if isinstance(found, Problem)]


def at_the_screen(club: OwnClub) -> TableToOpen:
    """A club as it was left, even if that was with no screen. Raises a Problem."""
    to_open = club_in(club.folder)
    config = to_open.config.with_options(policies=WITH_SCREEN)
    return to_open._replace(config=replace(config, watch=False))


def rename_club(club: OwnClub, typed: str) -> None:
    """Raises a Problem. Its folder moves last, so a kill in between leaves it under both names."""
    name = checked_club_name(typed)
    is_another = comparable_name(name) != comparable_name(club.name)
    if is_another and folder_for(name) != club.folder:
        check_unused(name)
    with closing(ClubStore(club.folder)) as store:
        store.hold()
        store.rename(name)
    try:
        if is_another:
            club.folder.rename(folder_for(name))
    except OSError as error:
        raise problem_for(error, club.folder) from None
