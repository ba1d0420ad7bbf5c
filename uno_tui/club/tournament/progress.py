"""How a tournament goes on: entering, withdrawing, and drawing the next heat."""

from collections.abc import Container
from itertools import chain, count
from random import Random

from msgspec.structs import replace

from uno_protocol.rules import PRESETS, Rules
from uno_protocol.table import Level, Preset
from uno_protocol.text import name_key
from uno_protocol.tournament import MAX_ENTRANTS
from uno_tui.club.tournament.seating import SMALLEST_TABLE, USUAL_TABLE, seat
from uno_tui.club.tournament.standings import standings
from uno_tui.club.tournament.state import Entrant, Fixture, Tournament
from uno_tui.host.seating import BOT_NAMES


def short_rules(preset: Preset, rules: Rules) -> Rules:
    """No partners, no dare to wait for, and a low target unless another was chosen."""
    is_usual = rules.target == PRESETS[preset].target and rules.scoring != "none"
    target = rules.target * 2 // 5 if is_usual else rules.target
    return replace(rules, target=target, teams=False, forfeit=False)


def takes(tournament: Tournament, entrant: Entrant | None) -> bool:
    """Whether there is still a match for one who has withdrawn, or with None for a newcomer."""
    if tournament.is_over:
        return False
    if entrant:
        return not tournament.has_final
    return len(tournament.heats) < tournament.matches and len(tournament.entrants) < MAX_ENTRANTS


def withdraw(tournament: Tournament, entrant: Entrant) -> None:
    """One who has not played leaves no trace."""
    entrant.withdrawn = True
    if not tournament.has_been_seated(entrant):
        tournament.entrants.remove(entrant)


def add_bot(tournament: Tournament, level: Level) -> None:
    taken = {name_key(each.name) for each in tournament.entrants}
    names = chain(BOT_NAMES, (f"Robot {number}" for number in count(1)))
    name = next(each for each in names if name_key(each) not in taken)
    id = min([0, *(each.id for each in tournament.entrants)]) - 1
    tournament.entrants.append(Entrant(id, name, level))


def draw_heat(tournament: Tournament, here: Container[int], dice: Random) -> None:
    """Seat the next heat, once the last is finished. `here` has the entrants who are connected.

    A drop-out keeps a seat in each heat, which a bot plays, but gives way in the final.
    """
    is_final = len(tournament.heats) == tournament.matches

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
