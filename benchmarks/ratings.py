"""`python -m benchmarks.ratings`: the ratings' numbers fitted anew, and how soon they tell."""

from collections import Counter
from collections.abc import Sequence
from math import exp, log, sqrt
from statistics import median

from scipy.optimize import minimize

from benchmarks.report import Row, show
from tools.harness.league import is_in_order, league, tables_of
from tools.outcomes import LENGTHS, Played, read_pool
from uno_tui.club.ratings import BOTS, LUCK_FADES, luck

CLUBS, SURE, MOST_MATCHES = 100, 90, 600
"""So many clubs are simulated, so many must have the right order, and within so many matches."""


def _surprise(pool: Counter[Played], strengths: dict[str, float], fades: float) -> float:
    """Minus the log-likelihood of the pool's places, by the Plackett-Luce model."""
    total = 0.0
    for played, times in pool.items():
        scale = luck(played.rounds, fades) * sqrt(len(played.bots))
        odds = [exp(strengths[name] / scale) for name in played.bots]
        seats = list(zip(odds, played.places, strict=True))
        for own, place in seats:
            left = sum(each for each, its_place in seats if its_place >= place)
            total -= times * log(own / left) / played.places.count(place)
    return total


def fitted() -> list[Row]:
    """The likeliest ratings of the bots, with `normal` held where it is, and fading of luck."""
    pool, names, normal = read_pool(), ("random", "easy", "hard"), BOTS["normal"].mu

    def strengths(guess: Sequence[float]) -> dict[str, float]:
        return {"normal": 0, **{name: 1000 * guess[at] for at, name in enumerate(names, 1)}}

    best = minimize(lambda guess: _surprise(pool, strengths(guess), guess[0]), [0.5, 0, 0, 0]).x
    fit = {name: normal + strength for name, strength in strengths(best).items()}
    rows = [
        Row(
            f"the rating of {level} (random: {fit['random']:.0f})",
            "within 10",
            f"{BOTS[level].shown} shipped",
            f"{fit[level]:.0f}",
            abs(fit[level] - BOTS[level].mu) <= 10,
        )
        for level in ("easy", "hard")
    ]
    is_near = abs(best[0] - LUCK_FADES) <= 0.02
    fading = Row("luck fades by", "within 0.02", f"{LUCK_FADES} shipped", f"{best[0]:.3f}", is_near)
    return [*rows, fading]


def ordering(length: str, seats: int) -> Row:
    """After how many matches each the four stand in the right order, in most clubs."""
    tables = tables_of(length, seats)
    clubs = zip(*(league(tables, seed) for seed in range(CLUBS)), strict=True)
    guessed_for, right, matches = [0] * CLUBS, 0, 0
    while right < SURE and matches < MOST_MATCHES:
        ratings, matches = next(clubs), matches + 1
        right = sum(map(is_in_order, ratings))
        for club, each in enumerate(ratings):
            guessed_for[club] += each["normal"].is_guess
    return Row(
        f"{length}, tables of {seats}: the right order",
        f"in {SURE} of {CLUBS} clubs",
        f"a guess for {median(guessed_for):.0f} matches",
        f"in {right} after {matches} matches each",
        right >= SURE,
    )


def measure() -> list[Row]:
    return [*fitted(), *(ordering(length, seats) for length in LENGTHS for seats in (2, 4))]


if __name__ == "__main__":
    show(measure())
