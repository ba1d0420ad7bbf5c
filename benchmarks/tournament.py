"""`python -m benchmarks.tournament`: whether skill wins a tournament, and how fast it seats."""

from random import Random
from time import thread_time

from benchmarks.report import Row, show
from uno_protocol.rules import Rules
from uno_protocol.table import Level
from uno_protocol.tournament import MAX_ENTRANTS, Terms, short_rules
from uno_tui.bots.levels import LEVELS
from uno_tui.bots.match import play_match
from uno_tui.club.tournament.progress import add_bot, draw_heat
from uno_tui.club.tournament.standings import standings
from uno_tui.club.tournament.state import Tournament
from uno_tui.runtime.simulation import interval

SEED, TOURNAMENTS = 2026, 300
ENTRANTS, MATCHES = 16, 3
RULES = short_rules("classic", Rules())
TARGET_SEATING_MS = 250


def _tournament(levels: list[Level], matches: int) -> Tournament:
    tournament = Tournament(1, 0, Terms("classic", RULES, matches))
    for level in levels:
        add_bot(tournament, level)
    return tournament


def winner(number: int) -> Level | None:
    """Play one tournament. The hard bot signs up last, so the last tie-break is against it."""
    dice, easy = Random(f"{SEED} {number}"), list[Level](["easy"] * (ENTRANTS - 1))
    tournament = _tournament([*easy, "hard"], MATCHES)
    while not tournament.has_final:
        draw_heat(tournament, (), dice)
        for fixture in tournament.unfinished:
            levels = [tournament.entrant(id).level or "easy" for id in fixture.entrants]
            bots = [(level, LEVELS[level]) for level in levels]
            fixture.places = play_match(RULES, bots, dice.getrandbits(32), 0).places
    return standings(tournament)[0].score.entrant.level


def strength() -> Row:
    wins = sum(winner(number) == "hard" for number in range(TOURNAMENTS))
    low, high = interval(wins, TOURNAMENTS)
    return Row(
        f"tournaments won by one hard bot among {ENTRANTS - 1} easy",
        f"surely > {1 / ENTRANTS:.1%}",
        f"{1 / ENTRANTS:.1%} if even",
        f"{wins / TOURNAMENTS:.1%} ({low:.1%} to {high:.1%}) of {TOURNAMENTS}",
        low > 1 / ENTRANTS,
    )


def seating() -> Row:
    """Every table of the club waits meanwhile."""
    dice, tournament, times_ms = Random(SEED), _tournament(["easy"] * MAX_ENTRANTS, 10), []
    while not tournament.has_final:
        start = thread_time()
        draw_heat(tournament, (), dice)
        times_ms.append((thread_time() - start) * 1000)
        for fixture in tournament.unfinished:
            fixture.places = list(range(len(fixture.entrants)))
    return Row(
        f"seating {MAX_ENTRANTS} entrants, the slowest of ten heats",
        f"<= {TARGET_SEATING_MS} ms",
        f"{times_ms[0]:.0f} ms for the first",
        f"{max(times_ms):.0f} ms",
        max(times_ms) <= TARGET_SEATING_MS,
    )


if __name__ == "__main__":
    show([strength(), seating()])
