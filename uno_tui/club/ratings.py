"""Ratings, by openskill's Plackett-Luce model. `python -m benchmarks.ratings` fits its numbers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from uno_protocol.table import Level
from uno_tui.club.results import Placing, Result

LUCK_OF_A_ROUND = 360
"""The model's beta for a match of one round. It only sets the scale."""
LUCK_FADES = 0.28
"""Luck shrinks by the number of rounds to this power."""
LONGEST_MATCH = 20
"""In rounds. One that is longer says no more, so that no single match settles a rating."""
DRIFT = 2
"""The model's tau: how much someone's strength may change from one match to the next."""
GUESS_SIGMA = 120


class Rating(NamedTuple):
    """A belief about someone's strength: its mean, and how unsure it is."""

    mu: float
    sigma: float

    @property
    def shown(self) -> int:
        return round(self.mu)

    @property
    def is_guess(self) -> bool:
        """Whether too few matches lie behind it to tell skill from luck."""
        return self.sigma > GUESS_SIGMA


NEWCOMER = Rating(1500, 200)
BOTS: dict[Level, Rating] = {
    "easy": Rating(1390, 0),
    "normal": Rating(1500, 0),
    "hard": Rating(1780, 0),
}


class Entrant(NamedTuple):
    """A seat in a match that is to be rated."""

    rating: Rating
    side: int
    place: int


def luck(rounds: int, fades: float = LUCK_FADES) -> float:
    """How far someone's showing in a match of this length strays from their strength."""
    return float(LUCK_OF_A_ROUND / min(max(rounds, 1), LONGEST_MATCH) ** fades)


def after_match(entrants: Sequence[Entrant], rounds: int) -> list[Rating]:
    """Each entrant's new rating. Partners are as strong as the mean of the two."""
    from openskill.models import PlackettLuce  # Slow to import, and not needed until a match ends.

    sides: dict[int, list[int]] = {}
    for seat, entrant in enumerate(entrants):
        sides.setdefault(entrant.side, []).append(seat)
    if len(sides) < 2:
        return [each.rating for each in entrants]
    # The usual gamma damps sigma's fall by sigma over beta: with so much luck, it would never fall.
    model = PlackettLuce(
        beta=luck(rounds) * len(entrants) / len(sides), tau=DRIFT, gamma=lambda *_: 1.0
    )
    teams = [[model.rating(*entrants[seat].rating) for seat in side] for side in sides.values()]
    teams = model.rate(teams, ranks=[entrants[side[0]].place for side in sides.values()])
    after = {
        seat: Rating(rating.mu, rating.sigma)
        for side, team in zip(sides.values(), teams, strict=True)
        for seat, rating in zip(side, team, strict=True)
    }
    return [after[seat] for seat in range(len(entrants))]


def rated(result: Result, before: Mapping[int, Rating]) -> dict[int, Rating]:
    """The rating of each member of a result after it. The host's bots keep theirs.

    A seat that is neither is left out, or counts as a newcomer if its partner needs it.
    """

    def rating_of(placing: Placing) -> Rating:
        if placing.member is not None:
            return before[placing.member]
        return BOTS[placing.level] if placing.level else NEWCOMER

    rounds = sum({each.side: each.rounds_won for each in result.placings}.values())
    known = {each.side for each in result.placings if each.member is not None or each.level}
    placings = [each for each in result.placings if each.side in known]
    entrants = [Entrant(rating_of(each), each.side, each.place) for each in placings]
    return {
        placing.member: rating
        for placing, rating in zip(placings, after_match(entrants, rounds), strict=True)
        if placing.member is not None
    }
