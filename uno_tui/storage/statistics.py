"""Adding up the matches in the history."""

from collections.abc import Iterable
from typing import get_args

from uno_protocol.table import Level
from uno_tui.replay.totals import (
    Friend,
    HostedPlayer,
    Statistics,
    Totals,
    WinCount,
    scores_by_round,
)
from uno_tui.storage.history import MatchSummary
from uno_tui.storage.own_rating import own_rating


def statistics(newest_first: list[MatchSummary], hosted: Iterable[HostedPlayer] = ()) -> Statistics:
    """Add up the finished matches that a person of this account played.

    `hosted` has the standings of the account's own clubs, which are passed on as it is.
    """
    stats = Statistics(hosted=list(hosted), rating=own_rating(newest_first))
    scored = None
    for past in reversed(newest_first):
        if past.seat is None or not past.places:
            continue
        friends = [
            (player.name, place)
            for seat, (player, place) in enumerate(zip(past.players, past.places, strict=True))
            if player.kind == "person" and seat != past.seat
        ]
        _add(stats.with_friends if friends else stats.against_bots, past)
        _count(stats.by_rules, past.preset, past)
        if past.level and not friends:
            _count(stats.by_level, past.level, past)
        for name, place in friends:
            friend = stats.friends.setdefault(name, Friend())
            friend.matches += 1
            if past.places[past.seat] < place:
                friend.ahead += 1
            elif past.places[past.seat] > place:
                friend.behind += 1
        scored = past if any(past.scores[-1]) else scored
    stats.friends = dict(sorted(stats.friends.items(), key=lambda each: -each[1].matches))
    stats.by_rules = dict(sorted(stats.by_rules.items(), key=lambda each: -each[1].matches))
    stats.by_level = {
        level: stats.by_level[level] for level in get_args(Level) if level in stats.by_level
    }
    if scored:
        stats.last_match = scores_by_round((each.name for each in scored.players), scored.scores)
    return stats


def _count(counts: dict[str, WinCount], key: str, past: MatchSummary) -> None:
    count = counts.setdefault(key, WinCount())
    count.matches += 1
    if past.seat in past.winners:
        count.matches_won += 1


def _add(totals: Totals, past: MatchSummary) -> None:
    won = past.seat in past.winners
    totals.matches += 1
    totals.matches_won += int(won)
    totals.rounds += len(past.scores)
    totals.rounds_won += past.rounds_won
    totals.missed_unos += past.missed_unos
    totals.streak = totals.streak + 1 if won else 0
    totals.best_streak = max(totals.best_streak, totals.streak)
