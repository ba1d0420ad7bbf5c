"""Granting or refusing what members ask about a tournament, in the hall."""

from random import Random

from msgspec.structs import replace

from uno_protocol.requests import (
    BeginTournament,
    CancelTournament,
    OpenTournament,
    Refusal,
    SignUp,
    TournamentRequest,
)
from uno_protocol.table import Notice
from uno_protocol.tournament import MAX_ENTRANTS, Terms
from uno_tui.club.hall.state import Hall
from uno_tui.club.members import ClubMember
from uno_tui.club.tournament import progress
from uno_tui.club.tournament.seating import SMALLEST_TABLE
from uno_tui.club.tournament.state import Entrant, Tournament


class Authority:
    """Who may open and run a tournament, which depends on who is here."""

    def __init__(self, hall: Hall) -> None:
        self._tournament, self._members = hall.saved.tournament, hall.club.members
        self._is_planned = hall.tournament_plan is not None
        self._here = hall.members_here()
        self._has_operator = any(each.is_operator and each.kind == "person" for each in self._here)

    def refusal_to_open(self, member: ClubMember) -> Refusal | None:
        if self._is_planned or (self._tournament and not self._tournament.is_over):
            return "tournament_is_on"
        return None if member.is_operator or not self._has_operator else "not_operator"

    def may_run(self, member: ClubMember) -> bool:
        """With neither its organiser nor an operator here, anyone may end the wait for a start."""
        tournament = self._tournament
        if tournament is None or tournament.is_over:
            return False
        if member.is_operator or tournament.organiser is None:
            return member.is_operator
        organiser = self._members.with_id(tournament.organiser)
        is_led = self._has_operator or organiser in self._here
        return member is organiser or not (is_led or tournament.heats)


def grant(hall: Hall, member: ClubMember, request: TournamentRequest) -> Refusal | None:
    """A refused request changes nothing."""
    tournament = hall.saved.tournament
    if isinstance(request, OpenTournament):
        return Authority(hall).refusal_to_open(member) or _open(hall, member, request.terms)
    if tournament is None or tournament.is_over:
        return "no_tournament"
    match request:
        case SignUp(wanted):
            return _sign_up(hall, tournament, member, wanted)
        case _ if not Authority(hall).may_run(member):
            return "not_organiser"
        case BeginTournament() if not tournament.heats and tournament.active:
            begin(hall, tournament)
        case CancelTournament():
            hall.saved.tournament = None
            hall.note(Notice("tournament_cancelled", member.name))
        case _:
            return "not_now"
    return None


def entrant_of(hall: Hall, member: ClubMember) -> Entrant | None:
    """Of two who have been joined into one member, it is the one who signed up first."""
    tournament, members = hall.saved.tournament, hall.club.members
    entered = (each for each in tournament.entrants if not each.level) if tournament else ()
    return next((each for each in entered if members.with_id(each.id) is member), None)


def entrants_here(hall: Hall, tournament: Tournament) -> set[int]:
    """The ids of those who are connected, in the hall or at any table."""
    here, members = hall.members_here(), hall.club.members
    entered = (each for each in tournament.active if not each.level)
    return {each.id for each in entered if members.with_id(each.id) in here}


def new_tournament(hall: Hall, terms: Terms) -> Tournament:
    """Open the sign-up."""
    first = hall.tables.first.table
    tournament = Tournament(int.from_bytes(first.entropy(6)), int(first.calendar()), terms)
    hall.saved.tournament = tournament
    hall.touch()
    return tournament


def lost_bots(hall: Hall, tournament: Tournament) -> list[Entrant]:
    """Guests' bots who signed up and are gone. Unlike a person, none is waited for at the start."""
    here, members = entrants_here(hall, tournament), hall.club.members
    absent = (each for each in tournament.active if not (each.level or each.id in here))
    return [each for each in absent if members.with_id(each.id).kind == "guest_bot"]


def begin(hall: Hall, tournament: Tournament) -> None:
    for entrant in lost_bots(hall, tournament):
        progress.withdraw(tournament, entrant)
    next_heat(hall, tournament)


def next_heat(hall: Hall, tournament: Tournament) -> None:
    dice = Random(hall.tables.first.table.entropy(16))
    progress.draw_heat(tournament, entrants_here(hall, tournament), dice)
    hall.touch()


def _open(hall: Hall, member: ClubMember, terms: Terms) -> Refusal | None:
    if clash := terms.rules.clash(SMALLEST_TABLE):
        return clash
    tournament = new_tournament(hall, replace(terms, rules=replace(terms.rules, forfeit=False)))
    tournament.organiser = member.id
    tournament.entrants.append(Entrant(member.id, member.name))
    hall.note(Notice("tournament_opened", member.name))
    return None


def _sign_up(
    hall: Hall, tournament: Tournament, member: ClubMember, wanted: bool
) -> Refusal | None:
    entrant = entrant_of(hall, member)
    if wanted == (entrant is not None and not entrant.withdrawn):
        return None
    if entrant and not wanted:
        progress.withdraw(tournament, entrant)
    elif not progress.takes(tournament, entrant):
        is_full = entrant is None and len(tournament.entrants) >= MAX_ENTRANTS
        return "tournament_full" if is_full else "too_late_to_enter"
    elif entrant:
        entrant.withdrawn = False
    else:
        tournament.entrants.append(Entrant(member.id, member.name))
    hall.touch()
    return None
