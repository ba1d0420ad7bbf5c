"""Points for places, and the order of the entrants that follows from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple, get_args

from uno_protocol.tournament import MOST_POINTS, TieBreak
from uno_tui.club.tournament.state import Entrant, Fixture, Tournament


def points_for(places: Sequence[int]) -> list[int]:
    """By the share of the table that each did better than, with a tie as half.

    So the first gets the most and the last none, and the mean is the same at any size of table.
    """
    rivals = len(places) - 1
    halves = (2 * sum(other > own for other in places) + places.count(own) - 1 for own in places)
    return [MOST_POINTS * each // (2 * rivals) for each in halves]


@dataclass
class Score:
    """What an entrant's matches add up to. The final gives a place, and no points."""

    entrant: Entrant
    points: int = 0
    matches: int = 0
    wins: int = 0
    opponents: list[int] = field(default_factory=list)
    opponents_points: Fraction = Fraction()
    """The mean."""
    final_place: int | None = None


class Ranked(NamedTuple):
    score: Score
    tie_break: TieBreak | None
    """What puts this entrant ahead of the next, if the two would otherwise be level."""


def standings(tournament: Tournament) -> list[Ranked]:
    """The best first: by the final, then by points, then by each tie-break in turn."""
    scores = sorted(_scores(tournament), key=_merit)
    return [Ranked(one, _tie_break(one, below)) for one, below in zip_longest(scores, scores[1:])]


def _scores(tournament: Tournament) -> list[Score]:
    scores = {each.id: Score(each) for each in tournament.entrants}
    for heat in tournament.heats[: tournament.terms.matches]:
        for id, place, points, fixture in _results(heat):
            score = scores[id]
            score.points += points
            score.matches += 1
            score.wins += place == 0
            score.opponents += (each for each in fixture.entrants if each != id)
    for id, place, *_ in _results(tournament.heats[-1] if tournament.has_final else []):
        scores[id].matches += 1
        scores[id].final_place = place
    for score in scores.values():
        total = sum(scores[each].points for each in score.opponents)
        score.opponents_points = Fraction(total, len(score.opponents) or 1)
    return list(scores.values())


def _results(heat: list[Fixture]) -> Iterator[tuple[int, int, int, Fixture]]:
    for fixture in heat:
        if places := fixture.places:
            for id, place, points in zip(fixture.entrants, places, points_for(places), strict=True):
                yield id, place, points, fixture


def _merit(score: Score) -> tuple[tuple[bool, int], int, int, Fraction]:
    """The less the better. The sort is stable, so the earlier sign-up decides the rest."""
    final = score.final_place is None, score.final_place or 0
    return final, -score.points, -score.wins, -score.opponents_points


def _tie_break(one: Score, below: Score | None) -> TieBreak | None:
    if below is None or not one.matches or _merit(one)[:2] != _merit(below)[:2]:
        return None
    differs = [own != other for own, other in zip(_merit(one)[2:], _merit(below)[2:], strict=True)]
    rule: TieBreak = get_args(TieBreak)[[*differs, True].index(True)]
    return rule
