"""Results over several matches: tonight's tally, a club's leaderboard, the recap."""

from collections.abc import Sequence

from uno_protocol.table import Standing, TableView
from uno_tui.dialogs.questions import Standings
from uno_tui.text.language import _, listed


def standings_of(table: TableView) -> tuple[Standings, ...]:
    """Those that have something to tell at this stage."""
    is_only_round = table.round == 1 and all(each.matches <= 1 for each in table.tally)
    repeats_the_ranking = table.stage == "over" and is_only_round
    lists = {} if repeats_the_ranking else {_("Tonight"): table.tally}
    if table.stage == "lobby":
        lists[_("All time")] = table.leaderboard
    columns = _("Wins"), _("Rounds")
    return tuple(
        Standings(title, columns, tuple(map(_row, lines)))
        for title, lines in lists.items()
        if any(each.matches for each in lines)
    )


def _row(standing: Standing) -> tuple[str, ...]:
    return standing.name, f"{standing.wins}/{standing.matches}", str(standing.rounds_won)


def recap(tally: Sequence[Standing]) -> str:
    """The evening in a sentence, if a match was played to its end."""
    wins = listed(f"{each.name} {each.wins}" for each in tally if each.matches)
    return _("Matches won tonight: {wins}.", wins=wins) if wins else ""
