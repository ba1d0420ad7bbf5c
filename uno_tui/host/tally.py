"""Who has won what: tonight's tally at any table, and the leaderboard of a standing one."""

from collections.abc import Iterable

from uno_protocol.table import Standing
from uno_tui.host.saved_table import KeyedStanding, Member
from uno_tui.host.table import Table

EVENING_S = 8 * 3600
"""After so long with no round played, the tally starts again."""
SHOWN = 12
_ON_THE_LEADERBOARD = 100


def count_round(table: Table) -> None:
    """Add the round that has just ended, and the match if it ended too."""
    saved, state = table.saved, table.state
    assert state is not None and state.result is not None
    if not _is_tonight(table):
        for member in table.members + saved.dropped:
            member.score = (0, 0, 0)
    saved.played_at = int(table.calendar())
    round_winners = state.rules.side(state.round_winner, len(saved.seats))
    for seat, member in enumerate(saved.seats):
        gain = bool(state.result.winners), seat in state.result.winners, seat in round_winners
        member.score = _plus(member.score, gain)
        if member.key and table.policies.lasts:
            _add_to_leaderboard(table, member, gain)


def rename(table: Table, member: Member) -> None:
    for entry in table.saved.leaderboard:
        if entry.key == member.key:
            entry.name = member.name


def tonight(table: Table) -> tuple[Standing, ...]:
    """Tonight's tally, best first. It keeps those who have left."""
    members = table.members + table.saved.dropped if _is_tonight(table) else []
    return ranked(Standing(each.name, *each.score) for each in members)[:SHOWN]


def leaderboard(table: Table) -> tuple[Standing, ...]:
    return ranked(Standing(each.name, *each.score) for each in table.saved.leaderboard)[:SHOWN]


def ranked(standings: Iterable[Standing]) -> tuple[Standing, ...]:
    """Those who have played: most wins first, then most rounds won, then fewest matches."""
    played = (each for each in standings if each.matches or each.rounds_won)
    return tuple(sorted(played, key=lambda each: (-each.wins, -each.rounds_won, each.matches)))


def _is_tonight(table: Table) -> bool:
    return table.calendar() - table.saved.played_at < EVENING_S


def _add_to_leaderboard(table: Table, member: Member, gain: tuple[int, int, int]) -> None:
    board = table.saved.leaderboard
    if (entry := next((each for each in board if each.key == member.key), None)) is None:
        if len(board) >= _ON_THE_LEADERBOARD:
            board.remove(min(board, key=lambda each: (each.score[1], each.score)))
        board.append(entry := KeyedStanding(member.key, member.name, (0, 0, 0)))
    entry.name, entry.score = member.name, _plus(entry.score, gain)


def _plus(score: tuple[int, int, int], gain: tuple[int, int, int]) -> tuple[int, int, int]:
    return score[0] + gain[0], score[1] + gain[1], score[2] + gain[2]
