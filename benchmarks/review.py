"""`python -m benchmarks.review`: whether the review is right. Nothing here depends on timing."""

from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise, product
from math import sqrt
from random import Random
from statistics import fmean, stdev
from time import process_time
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks.report import Row, show
from tools.harness.chance import random_bot, random_match
from uno_protocol.record import MatchRecord
from uno_protocol.rules import PRESETS
from uno_tui.bots.levels import LEVELS
from uno_tui.coach.luck import luck
from uno_tui.coach.mistakes import Comparison, Mistake
from uno_tui.coach.review import Review, Subject, choices_in, review_round
from uno_tui.replay.checking import positions
from uno_tui.runtime.simulation import interval

SEED = 2026
"""Never tune on this one, or on those that follow it."""
BOTS = {"random": random_bot} | LEVELS
RULES = ("classic", "party", "flip", "no-mercy")
LEVELS_IN_ORDER = ("random", "easy", "hard")
MOST_DEALS = 40
"""Each is played under all those rules by all those levels, until there are mistakes to recheck."""
RECHECKED, TIMES_MORE, LEAST_GUESSES = 100, 5, 600
LUCK_TABLES = [("classic", 2), ("classic", 4), ("party", 4), ("flip", 2), ("no-mercy", 2)]
LUCK_ROUNDS = 600


class Reviewed(NamedTuple):
    level: str
    subject: Subject
    review: Review
    seconds: float


def one_round(rules: str, bots: list[str], number: int) -> MatchRecord:
    """The rules keep their scoring, for which `hard` plays, and any score ends the match."""
    names, short = [f"Seat {seat}" for seat in range(len(bots))], replace(PRESETS[rules], target=1)
    return random_match(SEED + number, names, short, bots=[BOTS[each] for each in bots])


def reviewed(job: tuple[int, str, str]) -> Reviewed:
    number, rules, level = job
    subject, start = Subject(one_round(rules, [level, "normal"], number), 1, 0), process_time()
    return Reviewed(level, subject, review_round(subject), process_time() - start)


def loses_again(flagged: tuple[Subject, Mistake]) -> bool:
    subject, mistake = flagged
    choice = next(each for each in choices_in(subject) if each.step == mistake.step)
    again = Comparison(choice, Random(f"other seeds {mistake.step}"))
    for _ in range(max(LEAST_GUESSES, TIMES_MORE * mistake.guesses)):
        again.play()
    return again.only_advised_won > again.only_played_won


def order(rounds: list[Reviewed]) -> Row:
    rates, counts = [], []
    for level in LEVELS_IN_ORDER:
        reviews = [each.review for each in rounds if each.level == level]
        found, choices = sum(len(r.mistakes) for r in reviews), sum(r.choices for r in reviews)
        rates.append(found / choices)
        counts.append(f"{found / choices:.1%} ({found}/{choices})")
    in_order = all(worse > better for worse, better in pairwise(rates))
    return Row("mistakes per choice", " > ".join(LEVELS_IN_ORDER), "", ", ".join(counts), in_order)


def recheck(rounds: list[Reviewed], pool: ProcessPoolExecutor) -> Row:
    flagged = [(each.subject, mistake) for each in rounds for mistake in each.review.mistakes]
    lost = [*pool.map(loses_again, flagged[:RECHECKED])]
    met = len(lost) == RECHECKED and fmean(lost) >= 0.8
    what = f"mistakes that lose again on {TIMES_MORE}x the guesses"
    return Row(what, f">= 80 of {RECHECKED}", "half if even", f"{sum(lost)} of {len(lost)}", met)


def cost(rounds: list[Reviewed]) -> Row:
    seconds = [each.seconds for each in rounds if each.level == "easy"]
    result = f"{fmean(seconds):.1f} s, at most {max(seconds):.1f} s"
    return Row("processor time for a round of easy", "about 3 s", "", result, fmean(seconds) < 4)


def luck_rows(table: tuple[str, int]) -> list[Row]:
    """Among equal bots. The interval of the mean is that of each round's mean over the seats."""
    rules, seats = table
    means, luckiest_won = [], 0
    for number in range(LUCK_ROUNDS):
        played = [*positions(one_round(rules, ["normal"] * seats, number), 1)]
        by_seat, (end, _events) = luck(played), played[-1]
        means.append(fmean(by_seat))
        luckiest_won += by_seat[end.round_winner] == max(by_seat)
    low, high = interval(luckiest_won, LUCK_ROUNDS)
    won = f"{luckiest_won / LUCK_ROUNDS:.1%} ({low:.1%} to {high:.1%})"
    mean, error, even = fmean(means), stdev(means) / sqrt(LUCK_ROUNDS), 1 / seats
    where, found = f"{rules}, {seats} seats", f"{mean:+.2f} cards (error {error:.2f})"
    return [
        Row(f"{where}: the luckiest wins", "surely more", f"{even:.0%} if even", won, low > even),
        Row(f"{where}: mean luck", "0, within 3 errors", "", found, abs(mean) <= 3 * error),
    ]


def measure() -> list[Row]:
    with ProcessPoolExecutor() as pool:
        rounds: list[Reviewed] = []
        for number in range(MOST_DEALS):
            rounds += pool.map(reviewed, product([number], RULES, LEVELS_IN_ORDER))
            if sum(len(each.review.mistakes) for each in rounds) >= RECHECKED:
                break
        lucks = [row for rows in pool.map(luck_rows, LUCK_TABLES) for row in rows]
        return [order(rounds), recheck(rounds, pool), *lucks, cost(rounds)]


if __name__ == "__main__":
    show(measure())
