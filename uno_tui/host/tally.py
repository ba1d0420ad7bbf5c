"""Tonight's tally: who has won what at this table."""

from collections.abc import Iterable

from uno_protocol.table import Standing
from uno_tui.host.table import Table

EVENING_S = 8 * 3600
"""After so long with no round played, the tally starts again."""
SHOWN = 12


def count_round(table: Table) -> None:
    """Add the round that has just ended, and the match if it ended too."""
    saved, state = table.saved, table.state
    assert state is not None and state.result is not None
    if not is_tonight(table):
        for member in table.members + saved.dropped:
            member.score = (0, 0, 0)
    saved.played_at = int(table.calendar())
    round_winners = state.rules.side(state.round_winner, len(saved.seats))
    for seat, member in enumerate(saved.seats):
        gain = bool(state.result.winners), seat in state.result.winners, seat in round_winners
        member.score = _plus(member.score, gain)


def tonight(table: Table) -> tuple[Standing, ...]:
    """Tonight's tally, best first. It keeps those who have left."""
    members = table.members + table.saved.dropped if is_tonight(table) else []
    return ranked(Standing(each.name, *each.score) for each in members)[:SHOWN]


def ranked(standings: Iterable[Standing]) -> tuple[Standing, ...]:
    """Those who have played: most wins first, then most rounds won, then fewest matches."""
    played = (each for each in standings if each.matches or each.rounds_won)
    return tuple(sorted(played, key=lambda each: (-each.wins, -each.rounds_won, each.matches)))


def is_tonight(table: Table) -> bool:
    return table.calendar() - table.saved.played_at < EVENING_S


def _plus(score: tuple[int, int, int], gain: tuple[int, int, int]) -> tuple[int, int, int]:
    return score[0] + gain[0], score[1] + gain[1], score[2] + gain[2]
