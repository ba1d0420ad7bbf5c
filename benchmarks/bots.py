"""`python -m benchmarks.bots`: the bots' strength and speed, beside the targets."""

from collections.abc import Sequence
from random import Random
from statistics import fmean, quantiles
from time import perf_counter

from msgspec.structs import replace

from benchmarks.report import Row, show
from uno_protocol.rules import PRESETS, Rules
from uno_tui.bots import Event, Move, View
from uno_tui.bots.levels import LEVELS
from uno_tui.bots.match import play_match
from uno_tui.runtime.simulation import interval, simulate

SEED = 2026
"""Never tune on this one."""
YARDSTICK = replace(PRESETS["classic"], wild_four="no_colour")
TARGET_RATES = {1: 0.82, 3: 0.36}
"""By the number of easy opponents."""
TARGET_MEAN_MS, TARGET_P99_MS = 10, 50
MATCHES, TIMED_MATCHES = 2500, 50
MATCHES_PER_MATCH = {"russian": 8, "french": 1}
"""A Russian match is a single round and mostly luck, so it takes more to tell two bots apart."""


def win_rate(rules: Rules, bots: list[str], matches: int) -> tuple[float, float, str]:
    """For the first bot: its rate, the low end of the interval, and both in words."""
    wins = simulate(rules, bots, matches, SEED).match_wins[0]
    low, high = interval(wins, matches)
    return wins / matches, low, f"{wins / matches:.1%} ({low:.1%} to {high:.1%}) of {matches}"


def decisions_ms(opponents: int, matches: int) -> list[float]:
    times_ms = []

    def timed(view: View, events: Sequence[Event], dice: Random) -> Move | None:
        start = perf_counter()
        move = LEVELS["hard"](view, events, dice)
        times_ms.append((perf_counter() - start) * 1000)
        return move

    for number in range(matches):
        play_match(
            YARDSTICK, [("hard", timed), *[("easy", LEVELS["easy"])] * opponents], SEED, number
        )
    return times_ms


def measure() -> list[Row]:
    rows = []
    for opponents, target in TARGET_RATES.items():
        rate, _, words = win_rate(YARDSTICK, ["hard", *["easy"] * opponents], MATCHES)
        what, even = f"hard against {opponents} easy", f"{1 / (opponents + 1):.0%} if even"
        rows.append(Row(what, f">= {target:.0%}", even, words, rate >= target))
        times_ms = decisions_ms(opponents, TIMED_MATCHES)
        for name, time_ms, target_ms in (
            ("mean", fmean(times_ms), TARGET_MEAN_MS),
            ("p99", quantiles(times_ms, n=100)[-1], TARGET_P99_MS),
        ):
            what, words = f"  a decision, {name}", f"{time_ms:.2f} ms of {len(times_ms)}"
            rows.append(Row(what, f"<= {target_ms} ms", "", words, time_ms <= target_ms))
    for preset, factor in MATCHES_PER_MATCH.items():
        for bots in ["normal", "easy"], ["hard", "normal"]:
            _, low, words = win_rate(PRESETS[preset], bots, MATCHES * factor)
            what = f"{preset}: {' against '.join(bots)}"
            rows.append(Row(what, "surely > 50%", "50% if even", words, low > 0.5))
    return rows


if __name__ == "__main__":
    show(measure())
