"""`python -m benchmarks.bots`: the bots' strength and speed, beside the targets."""

from collections.abc import Sequence
from random import Random
from statistics import fmean, quantiles
from time import thread_time
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks.report import Row, show
from uno_protocol.rules import PRESETS
from uno_tui.bots import Event, Move, Play, View
from uno_tui.bots.levels import LEVELS
from uno_tui.bots.match import play_match
from uno_tui.runtime.simulation import interval, simulate

SEED = 2026
"""Never tune on this one."""
RULES = PRESETS | {"no bluffs": replace(PRESETS["classic"], wild_four="no_colour")}
TARGET_MEAN_MS, TARGET_P99_MS = 10, 50
TIMED = [("classic", 2), ("classic", 4), ("party", 2), ("flip", 2), ("no-mercy", 2)]
TIMED_MATCHES = 20
GREEDY = "benchmarks.bots:greedy"


def greedy(view: View, events: Sequence[Event], dice: Random) -> Move | None:
    """The example of docs/bots.md. The hard level is never trained against it."""
    if not view.my_turn:
        return None
    moves = view.legal_moves()
    plays = [move for move in moves if isinstance(move, Play)]
    return max(plays, key=lambda move: sum(card.points for card in move.cards), default=moves[0])


class Contest(NamedTuple):
    """Matches in which the first bot should win a share, or else surely more than an even one."""

    rules: str
    bots: list[str]
    matches: int
    target: float | None = None


CONTESTS = [
    Contest("classic", ["hard", "easy"], 2000),
    Contest("party", ["hard", "easy"], 600, 0.97),
    Contest("flip", ["hard", "easy"], 500, 0.85),
    Contest("no-mercy", ["hard", "easy"], 500, 0.65),
    Contest("classic", ["hard", "normal", "normal", "normal"], 2500),
    Contest("classic", ["hard", GREEDY], 400),
    Contest("no bluffs", ["hard", "easy"], 400, 0.82),
    Contest("no bluffs", ["hard", "easy", "easy", "easy"], 500, 0.36),
    Contest("french", ["hard", "normal"], 400),
    # A Russian match is a single round and mostly luck, so it takes more to tell two bots apart.
    Contest("russian", ["hard", "normal"], 5000),
    Contest("flip", ["hard", "normal"], 200),
    Contest("no-mercy", ["hard", "normal"], 200),
    Contest("french", ["normal", "easy"], 500),
    Contest("russian", ["normal", "easy"], 5000),
    Contest("flip", ["normal", "easy"], 500),
    Contest("no-mercy", ["normal", "easy"], 500),
]


def strength(contest: Contest) -> Row:
    """The first bot's share of the matches, with its 95% interval."""
    rules, bots, matches, target = contest
    wins = simulate(RULES[rules], bots, matches, SEED).match_wins[0]
    (low, high), even = interval(wins, matches), 1 / len(bots)
    return Row(
        f"{rules}: {bots[0]} against {len(bots) - 1} {bots[1].rpartition(':')[2]}",
        f">= {target:.0%}" if target else f"surely > {even:.0%}",
        f"{even:.0%} if even",
        f"{wins / matches:.1%} ({low:.1%} to {high:.1%}) of {matches}",
        wins / matches >= target if target else low > even,
    )


def speed(rules: str, seats: int) -> Row:
    """The processor time of the hard level's decisions, against easy."""
    times_ms = []

    def timed(view: View, events: Sequence[Event], dice: Random) -> Move | None:
        start = thread_time()
        move = LEVELS["hard"](view, events, dice)
        times_ms.append((thread_time() - start) * 1000)
        return move

    bots = [("hard", timed), *[("easy", LEVELS["easy"])] * (seats - 1)]
    for number in range(TIMED_MATCHES):
        play_match(RULES[rules], bots, SEED, number)
    mean_ms, p99_ms = fmean(times_ms), quantiles(times_ms, n=100)[-1]
    return Row(
        f"{rules}, {seats} seats: a decision, mean and p99",
        f"<= {TARGET_MEAN_MS} and {TARGET_P99_MS} ms",
        "",
        f"{mean_ms:.2f} and {p99_ms:.1f} ms of {len(times_ms)}",
        mean_ms <= TARGET_MEAN_MS and p99_ms <= TARGET_P99_MS,
    )


def measure() -> list[Row]:
    return [*map(strength, CONTESTS), *(speed(*table) for table in TIMED)]


if __name__ == "__main__":
    show(measure())
