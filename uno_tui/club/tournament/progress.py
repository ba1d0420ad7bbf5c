"""How a tournament goes on: entering, withdrawing, and drawing the next heat."""

from collections.abc import Container
from random import Random

from uno_protocol.table import Level
from uno_protocol.tournament import MAX_ENTRANTS, Terms
from uno_tui.club.tournament.seating import SMALLEST_TABLE, USUAL_TABLE, seat
from uno_tui.club.tournament.standings import standings
from uno_tui.club.tournament.state import Entrant, Fixture, Plan, Tournament
from uno_tui.host.seating import bot_name


def takes(tournament: Tournament, entrant: Entrant | None) -> bool:
    """Whether there is still a match for one who has withdrawn, or with None for a newcomer."""
    if tournament.is_over:
        return False
    if entrant:
        return not tournament.has_final
    return (
        len(tournament.heats) < tournament.terms.matches and len(tournament.entrants) < MAX_ENTRANTS
    )


def withdraw(tournament: Tournament, entrant: Entrant) -> None:
    """One who has not played leaves no trace."""
    entrant.withdrawn = True
    if not tournament.has_been_seated(entrant):
        tournament.entrants.remove(entrant)


def add_bot(tournament: Tournament, level: Level) -> None:
    name = bot_name(each.name for each in tournament.entrants)
    id = min([0, *(each.id for each in tournament.entrants)]) - 1
    tournament.entrants.append(Entrant(id, name, level))


def fit_to_plan(tournament: Tournament, terms: Terms, plan: Plan) -> bool:
    """Change a sign-up to what the flags say now. Returns whether that was anything new."""
    bots = [each for each in tournament.entrants if each.level]
    wanted = terms, plan.players, [plan.level] * plan.bots
    if (tournament.terms, tournament.starts_with, [each.level for each in bots]) == wanted:
        return False
    tournament.terms, tournament.starts_with = terms, plan.players
    tournament.entrants = [each for each in tournament.entrants if not each.level]
    for _ in range(plan.bots):
        add_bot(tournament, plan.level)
    return True


def draw_heat(tournament: Tournament, here: Container[int], dice: Random) -> None:
    """Seat the next heat, once the last is finished. `here` has the entrants who are connected.

    A drop-out keeps a seat in each heat, which a bot plays, but gives way in the final.
    """
    is_final = len(tournament.heats) == tournament.terms.matches

    def may_play(entrant: Entrant) -> bool:
        gives_way = is_final and entrant.dropped_out and entrant.id not in here
        return not (entrant.withdrawn or gives_way)

    while sum(map(may_play, tournament.entrants)) < SMALLEST_TABLE:
        add_bot(tournament, "normal")
    ranked = [row.score.entrant.id for row in standings(tournament) if may_play(row.score.entrant)]
    if is_final:
        ranked = ranked[: USUAL_TABLE if len(ranked) >= 2 * USUAL_TABLE else SMALLEST_TABLE]
    elif not tournament.heats:
        dice.shuffle(ranked)
    earlier = (each.entrants for heat in tournament.heats for each in heat)
    tournament.heats.append([Fixture(table) for table in seat(ranked, earlier, dice)])
