"""What this account's tables say of themselves, read from their stores while they run or not."""

from contextlib import suppress
from typing import NamedTuple

from uno_protocol.problem import Problem
from uno_protocol.table import Stage
from uno_tui.host.saved_table import SavedTable
from uno_tui.replay.totals import HostedPlayer
from uno_tui.runtime.hosting.club_store import other_tables
from uno_tui.runtime.hosting.clubs import own_clubs
from uno_tui.runtime.hosting.table_config import read_table
from uno_tui.storage.known_tables import open_tables


class TableStatus(NamedTuple):
    invite: str
    stage: Stage
    people: list[str]
    """The names of all who have a place, but for the host's own bots."""
    club: str | None


def statuses() -> list[TableStatus]:
    """The tables that this account has open for guests. A club with none has an empty lobby."""
    found = []
    names = {store.folder: store.settings.name for store in own_clubs()}
    for store, target in open_tables():
        club = names.get(store.parent)
        tables = []
        for path in [store, *(other_tables(store.parent) if club else ())]:
            with suppress(Problem):
                tables.append(read_table(path).saved)
        tables.sort(key=lambda saved: saved.number)
        in_use = [each for each in tables if each.stage != "lobby" or _people(each)]
        found += [
            TableStatus(target.invite, each.stage, _people(each), club)
            for each in in_use or tables[:1]
        ]
    return found


def _people(saved: SavedTable) -> list[str]:
    return [each.name for each in saved.seats + saved.spectators if each.key and not each.gone]


def hosted_leaderboard() -> list[HostedPlayer]:
    """The standings of each of this account's clubs."""
    rows = []
    for store in own_clubs():
        club = store.settings.name
        with suppress(Problem):
            rows += [
                HostedPlayer(each.name, matches, wins, rounds, club, rating.shown, rating.is_guess)
                for each, (matches, wins, rounds, rating) in store.read_club().standings()
            ]
    return rows
