"""Opening a table, new or from what was saved."""

from collections.abc import Callable

from msgspec import msgpack

from uno_protocol.keys import Entropy
from uno_protocol.table import Notice
from uno_tui.host import match, stages, tally
from uno_tui.host.home_club import HomeClub
from uno_tui.host.saved_table import SavedTable, TableOptions
from uno_tui.host.table import Table

MORE_THAN_WAS_LOST = 1_000_000
"""By so much a store that has lost saves skips ahead, past any number that a guest knows."""


def open_table(
    options: TableOptions,
    stored: tuple[bytes, list[bytes]] | None,
    entropy: Entropy,
    calendar: Callable[[], float],
    now: float,
    club: HomeClub | None = None,
) -> Table:
    """Make a new table, or rebuild one from its packed state and the records of its rounds."""
    if stored is None:
        new = SavedTable(options.preset, options.rules)
        table = Table(options, new, [], entropy, calendar, now, club)
        stages.start_afresh(table)
        return table
    saved = msgpack.decode(stored[0], type=SavedTable)
    table = Table(options, saved, stored[1], entropy, calendar, now, club)
    if club and saved.stage == "lobby":
        saved.preset, saved.rules = options.preset, options.rules
    if saved.stage in ("play", "scores", "over"):
        match.rebuild_position(table)
    if club and _shows_an_old_result(table):
        stages.to_lobby(table)
    nobody_is_seated = not any(each.key for each in table.members)
    if table.policies.rematch == "by_itself" and saved.stage == "lobby" and nobody_is_seated:
        stages.start_afresh(table)
    return table


def _shows_an_old_result(table: Table) -> bool:
    """Whether it stopped at a match's result on an earlier evening, with nothing left to do."""
    is_over = table.saved.stage == "over" and not table.saved.retirement
    return is_over and table.policies.rematch != "never" and not tally.is_tonight(table)


def recover_from_loss(table: Table) -> None:
    """Go on from a store that has lost its last saves, of which the guests have seen some.

    They have seen cards that are now back in the pile, so an unfinished round is dealt again.
    """
    table.saved.logged += MORE_THAN_WAS_LOST
    table.saved.decision += MORE_THAN_WAS_LOST
    match table.saved.stage:
        case "promise" | "reveal" | "play":
            stages.deal_again(table)
        # Guests may have seen what came after these, and never go back.
        case "scores":
            stages.next_round(table)
        case "over" if table.policies.rematch != "never":
            stages.to_lobby(table)
    table.note(Notice("moves_lost", ""))
