"""`python -m benchmarks.bots [--matches N]`: the bots' strength and speed, beside the targets."""

import argparse
import sys
from collections.abc import Sequence
from random import Random
from statistics import fmean, quantiles
from time import perf_counter

from msgspec.structs import replace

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
TIMED_MATCHES = 50
MATCHES_PER_MATCH = {"russian": 8, "french": 1}
"""A Russian match is a single round and mostly luck, so it takes more to tell two bots apart."""


def report(what: str, result: str, target: str, met: bool) -> bool:
    print(f"{what:<34}{result:<36}{target:<18}{'met' if met else 'MISSED'}", flush=True)
    return met


def win_rate(
    rules: Rules, bots: list[str], matches: int, cores: int | None
) -> tuple[float, float, str]:
    """For the first bot: its rate, the low end of the interval, and both in words."""
    wins = simulate(rules, bots, matches, SEED, cores=cores).match_wins[0]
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=2500)
    parser.add_argument("--cores", type=int, help="default: all")
    asked = parser.parse_args()
    if asked.matches < 1:
        parser.error("--matches must be at least 1")

    met = []
    for opponents, target in TARGET_RATES.items():
        what, bots = f"hard against {opponents} easy", ["hard", *["easy"] * opponents]
        rate, _, words = win_rate(YARDSTICK, bots, asked.matches, asked.cores)
        met.append(report(what, words, f"at least {target:.0%}", rate >= target))
        times_ms = decisions_ms(opponents, min(asked.matches, TIMED_MATCHES))
        for name, time_ms, target_ms in (
            ("mean", fmean(times_ms), TARGET_MEAN_MS),
            ("p99", quantiles(times_ms, n=100)[-1], TARGET_P99_MS),
        ):
            what, words = f"  a decision, {name}", f"{time_ms:.2f} ms of {len(times_ms)}"
            met.append(report(what, words, f"at most {target_ms} ms", time_ms <= target_ms))
    for preset, factor in MATCHES_PER_MATCH.items():
        for bots in ["normal", "easy"], ["hard", "normal"]:
            _, low, words = win_rate(PRESETS[preset], bots, asked.matches * factor, asked.cores)
            met.append(
                report(f"{preset}: {' against '.join(bots)}", words, "surely over 50%", low > 0.5)
            )
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
