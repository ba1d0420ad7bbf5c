"""What this account's tables say of themselves, read from their stores while they run or not."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from uno_protocol.problem import Problem
from uno_protocol.table import Stage, Standing
from uno_tui.host.saved_table import KeyedStanding, SavedTable
from uno_tui.host.tally import ranked
from uno_tui.runtime.hosting.table_config import read_table
from uno_tui.storage.folders import data_folder, files_in
from uno_tui.storage.seats import open_tables


class TableStatus(NamedTuple):
    invite: str
    stage: Stage
    people: list[str]
    """The names of all who have a place, but for the host's own bots."""


def statuses() -> list[TableStatus]:
    """The tables that this account has open for guests."""
    found = []
    for store, target in open_tables():
        for saved in _readable([store]):
            people = [
                each.name for each in saved.seats + saved.spectators if each.key and not each.gone
            ]
            found.append(TableStatus(target.invite, saved.stage, people))
    return found


def hosted_leaderboard() -> tuple[Standing, ...]:
    """The players of this account's standing tables, best first, each key once for each table."""
    stores = files_in(data_folder("tables"), ".sqlite")
    entries: list[KeyedStanding] = [
        each for saved in _readable(stores) for each in saved.leaderboard
    ]
    return ranked(Standing(each.name, *each.score) for each in entries)


def _readable(stores: list[Path]) -> Iterator[SavedTable]:
    for store in stores:
        with suppress(Problem):
            yield read_table(store).saved
