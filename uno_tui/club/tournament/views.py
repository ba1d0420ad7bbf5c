"""Building what members see of a tournament: the hall's brief, and the whole standings."""

from typing import Literal

from uno_protocol.club_queries import Scoreboard
from uno_protocol.hall import HALL
from uno_protocol.tournament import LEADERS, Brief, EntrantRow
from uno_tui.club.hall.state import Hall
from uno_tui.club.members import ClubMember
from uno_tui.club.tournament.progress import takes
from uno_tui.club.tournament.requests import Authority, entrant_of
from uno_tui.club.tournament.standings import standings
from uno_tui.club.tournament.state import Tournament
from uno_tui.club.tournament.tables import fixture_at


def scoreboard_of(tournament: Tournament) -> Scoreboard:
    rows = (
        EntrantRow(
            place,
            None if score.entrant.level else score.entrant.id,
            score.entrant.name,
            score.points,
            score.matches,
            score.wins,
            score.final_place is not None,
            tie_break,
        )
        for place, (score, tie_break) in enumerate(standings(tournament), 1)
    )
    return Scoreboard(
        tournament.id, tournament.opened, tournament.terms, tournament.is_over, tuple(rows)
    )


class Briefing:
    """The hall's tournament as it is now. It is made once for everyone in the hall."""

    def __init__(self, hall: Hall) -> None:
        self.authority = Authority(hall)
        self._hall, self._tournament = hall, hall.saved.tournament
        self._rows = scoreboard_of(self._tournament).rows if self._tournament else ()
        self._table_of = {
            entrant: id
            for id, host in hall.tables.by_id.items()
            if (fixture := fixture_at(host.table, self._tournament))
            if fixture.places is None and id in hall.tables.shown
            for entrant in fixture.entrants
        }
        unfinished = self._tournament.unfinished if self._tournament else ()
        self._unseated = {id for each in unfinished for id in each.entrants} - self._table_of.keys()
        """Their table is not saved yet, so to them the match is still to come."""

    def brief_for(self, member: ClubMember) -> Brief | None:
        if (tournament := self._tournament) is None:
            return None
        entrant = entrant_of(self._hall, member)
        is_entered = entrant is not None and not entrant.withdrawn
        awaits_table = entrant is not None and entrant.id in self._unseated
        return Brief(
            tournament.id,
            tournament.terms,
            "break" if awaits_table else _stage_of(tournament),
            len(tournament.heats) - awaits_table,
            len(tournament.active),
            self._rows[:LEADERS],
            playing=len(tournament.unfinished),
            starts_with=tournament.starts_with,
            you=next((each for each in self._rows if entrant and each.member == entrant.id), None),
            is_entered=is_entered,
            your_table=self._table_of.get(entrant.id, HALL) if entrant else HALL,
            may_enter=not is_entered and takes(tournament, entrant),
            may_run=self.authority.may_run(member),
        )


def _stage_of(tournament: Tournament) -> Literal["sign_up", "play", "break", "over"]:
    if tournament.is_over:
        return "over"
    return "play" if tournament.unfinished else "break" if tournament.heats else "sign_up"
