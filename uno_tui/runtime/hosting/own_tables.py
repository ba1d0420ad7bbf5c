"""What this account's tables say of themselves, read from their stores while they run or not."""

from contextlib import suppress
from typing import NamedTuple

from uno_protocol.problem import Problem
from uno_protocol.table import Stage
from uno_tui.replay.totals import HostedPlayer
from uno_tui.runtime.hosting.clubs import own_clubs
from uno_tui.runtime.hosting.table_config import read_table
from uno_tui.storage.seats import open_tables


class TableStatus(NamedTuple):
    invite: str
    stage: Stage
    people: list[str]
    """The names of all who have a place, but for the host's own bots."""
    club: str | None


def statuses() -> list[TableStatus]:
    """The tables that this account has open for guests."""
    found = []
    names = {store.folder: store.settings.name for store in own_clubs()}
    for store, target in open_tables():
        with suppress(Problem):
            saved = read_table(store).saved
            people = [
                each.name for each in saved.seats + saved.spectators if each.key and not each.gone
            ]
            found.append(TableStatus(target.invite, saved.stage, people, names.get(store.parent)))
    return found


def hosted_leaderboard() -> list[HostedPlayer]:
    """The standings of each of this account's clubs."""
    rows = []
    for store in own_clubs():
        with suppress(Problem):
            rows += [
                HostedPlayer(member.name, *totals[:3], store.settings.name, round(totals.rating.mu))
                for member, totals in store.read_club().standings()
            ]
    return rows
