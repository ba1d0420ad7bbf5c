"""Ratings, by openskill."""

from collections.abc import Mapping
from typing import NamedTuple

from uno_protocol.table import Level
from uno_tui.club.results import Placing, Result

GUESS_SIGMA = 100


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
    "easy": Rating(1400, 1),
    "normal": Rating(1500, 1),
    "hard": Rating(1600, 1),
}


def rated(result: Result, before: Mapping[int, Rating]) -> dict[int, Rating]:
    """The rating of each member of a result after it. The host's bots keep theirs."""
    from openskill.models import BradleyTerryFull

    model = BradleyTerryFull(mu=NEWCOMER.mu, sigma=NEWCOMER.sigma, beta=200, tau=2)
    sides: dict[int, list[Placing]] = {}
    for placing in result.placings:
        if placing.member is not None or placing.level:
            sides.setdefault(placing.side, []).append(placing)
    if len(sides) < 2:
        return {member: before[member] for member in result.members}

    def rating_of(placing: Placing) -> Rating:
        return BOTS[placing.level] if placing.level else before[placing.member or 0]

    teams = [[model.rating(*rating_of(each)) for each in side] for side in sides.values()]
    after = model.rate(teams, ranks=[side[0].place for side in sides.values()])
    return {
        placing.member: Rating(rating.mu, rating.sigma)
        for side, team in zip(sides.values(), after, strict=True)
        for placing, rating in zip(side, team, strict=True)
        if placing.member is not None
    }
