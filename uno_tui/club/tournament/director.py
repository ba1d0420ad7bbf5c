"""All that a tournament does by itself: seating heats, opening their tables, and taking results.

The hall's store has the tournament, and each table's store has its match. A table is opened or
closed only for what the hall has saved, and a result is taken only once its table has saved it.
So after a crash at any moment, the same rules find what is left to do, and each match counts once.
"""

from collections import defaultdict
from functools import partial

from uno_protocol.table import Notice
from uno_protocol.tournament import Terms, short_rules
from uno_tui.club.hall.state import Hall
from uno_tui.club.tournament import progress, requests, tables
from uno_tui.club.tournament.state import Fixture, Plan, Tournament
from uno_tui.club.tournament.views import scoreboard_of
from uno_tui.host.seating import AFRESH_AFTER_S
from uno_tui.host.table import Table
from uno_tui.takeover.host import MovableHost

BREAK_S = 10.0
"""Between two heats, if there are people to read the standings."""
RESULT_S, PLANNED_RESULT_S = 600.0, 30.0
"""How long the hall shows a result. One that started by itself makes way sooner."""
MOST_FAULTS = 3
"""A match that loses its table so often has met a bug that a new deal does not avoid."""


class Director:
    """Call `act` when a change is saved, when the hall's visitors change, and once a second."""

    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._published = -1
        self._announced = hall.saved.tournament
        self._busy_at = self._attended_at = hall.now
        """When a match was last going on, and when an entrant was last here."""
        self._have_seen_result: set[int] = set()
        """The members who have been in the hall since it ended. A table does not show it."""
        self._tried: defaultdict[Fixture, list[Table]] = defaultdict(list)
        """The tables that each match of this heat has had. All but the last ended in a fault."""
        self.has_ended_one = False
        """Of those that started by themselves."""

    @property
    def is_done(self) -> bool:
        """Whether a club that is open for one game has no tournament to wait for."""
        hall, tournament = self._hall, self._hall.saved.tournament
        is_shown = tournament is None or (tournament.is_over and tournament.starts_with is None)
        return is_shown and (self.has_ended_one or hall.tournament_plan is None)

    def act(self) -> None:
        """Only while the hall is saved."""
        hall, tournament = self._hall, self._hall.saved.tournament
        self._publish(tournament)
        hosts = self._close_finished_tables(tournament)
        if not (tournament and tournament.unfinished):
            self._tried.clear()
        if tournament and tournament.is_over:
            self._show_result(tournament, bool(hosts))
        elif tournament:
            self._follow_the_members(tournament)
            if tournament.heats:
                self._play(tournament, hosts)
            elif tournament.organiser:
                self._end_if_abandoned(tournament, tournament.organiser)
        self._follow_the_plan(hall.tournament_plan)

    def _publish(self, tournament: Tournament | None) -> None:
        """Let those at the tables know too."""
        hall = self._hall
        if self._published != hall.revision:
            self._published = hall.revision
            hall.club.scoreboard = scoreboard_of(tournament) if tournament else None
        if tournament and tournament is not self._announced and tournament.organiser:
            self._announced, self._attended_at = tournament, hall.now
            notice = Notice(
                "tournament_opened", hall.club.members.with_id(tournament.organiser).name
            )
            for host in hall.tables.in_use():
                hall.tables.run(host, partial(_tell, host, notice))

    def _close_finished_tables(self, tournament: Tournament | None) -> dict[Fixture, MovableHost]:
        """Returns those that stay."""
        hall, hosts = self._hall, {}
        for host in hall.tables:
            fixture = tables.fixture_at(host.table, tournament)
            if fixture and not (fixture.places and tables.has_shown_result(host, hall.now)):
                hosts[fixture] = host
            elif host.table.saved.tournament:
                hall.tables.close(host, hall.now)
        return hosts

    def _play(self, tournament: Tournament, hosts: dict[Fixture, MovableHost]) -> None:
        hall, here = self._hall, requests.entrants_here(self._hall, tournament)
        if here or all(each.level for each in tournament.active):
            self._attended_at = hall.now
        # Bots do not play a tournament out behind everyone's backs, but nor does it stay for ever.
        plays_on = not 0 < hall.now - self._attended_at < AFRESH_AFTER_S
        if hosts or tournament.unfinished or not plays_on:
            self._busy_at = hall.now
        for fixture in tournament.unfinished:
            host, tried = hosts.get(fixture), self._tried[fixture]
            if host and not tried:  # It was open before a restart.
                tried.append(host.table)
            if host is None:
                if tried and tried[-1].saved.stage == "over":
                    # The club may have recorded it, so it must not be played again.
                    tables.take_result(tried[-1], tournament, fixture)
                    hall.touch()
                elif len(tried) < MOST_FAULTS:
                    tried.append(tables.open_for(hall, tournament, fixture, here))
                else:
                    self._give_up(tournament)
                    return
            elif host.table.saved.stage == "over" and host.is_saved:
                tables.take_result(host.table, tournament, fixture)
                hall.touch()
            elif host.table.plays_on != plays_on:
                hall.tables.run(host, partial(tables.let_play_on, host.table, plays_on))
        if tournament.has_final and not tournament.unfinished:
            self._finish(tournament)
        elif plays_on and not (hosts or tournament.unfinished):
            has_people = any(hall.club.members.with_id(id).kind == "person" for id in here)
            if hall.now >= self._busy_at + (BREAK_S if has_people else 0):
                requests.next_heat(hall, tournament)

    def _end_if_abandoned(self, tournament: Tournament, organiser: int) -> None:
        """A sign-up draws every newcomer to the hall, and holds bots there, who cannot start it."""
        hall = self._hall
        ids = {organiser, *requests.entrants_here(hall, tournament)}
        here = hall.members_here().intersection(map(hall.club.members.with_id, ids))
        if any(each.kind == "person" for each in here) or hall.tables.first.table.cut_off:
            self._attended_at = hall.now
        elif hall.now >= self._attended_at + AFRESH_AFTER_S:
            hall.saved.tournament = None
            hall.note(Notice("tournament_abandoned", ""))

    def _finish(self, tournament: Tournament) -> None:
        tournament.is_over, self._have_seen_result = True, set()
        result = scoreboard_of(tournament)
        self._hall.club.keep_tournament(result)
        self._hall.note(Notice("tournament_won", result.rows[0].name))

    def _give_up(self, tournament: Tournament) -> None:
        self.has_ended_one = tournament.starts_with is not None
        self._hall.saved.tournament = None
        self._hall.note(Notice("tournament_failed", ""))

    def _show_result(self, tournament: Tournament, has_table: bool) -> None:
        hall = self._hall
        if tournament.starts_with is None:
            is_shown = bool(hall.tournament_plan) or hall.now >= self._busy_at + RESULT_S
        else:
            self._have_seen_result |= hall.visitors.keys()
            entered = (each for each in tournament.active if not (each.level or each.dropped_out))
            awaited = {hall.club.members.with_id(each.id).id for each in entered}
            all_left = awaited <= self._have_seen_result and not hall.present
            is_shown = all_left or hall.now >= self._busy_at + PLANNED_RESULT_S
        if is_shown and not has_table:
            self.has_ended_one = tournament.starts_with is not None
            hall.saved.tournament = None
            hall.touch()

    def _follow_the_members(self, tournament: Tournament) -> None:
        """They may have been renamed, removed, or joined into another who has entered too."""
        hall, seen = self._hall, set()
        for entrant in [each for each in tournament.entrants if not each.level]:
            member = hall.club.members.with_id(entrant.id)
            if member.removed or member in seen:
                if not entrant.withdrawn:
                    progress.withdraw(tournament, entrant)
                    hall.touch()
            elif entrant.name != member.name:
                entrant.name = member.name
                hall.touch()
            seen.add(member)

    def _follow_the_plan(self, plan: Plan | None) -> None:
        """Keep a sign-up open as the host's flags ask, and begin once it has enough entrants."""
        hall, tournament = self._hall, self._hall.saved.tournament
        is_once = hall.tables.first.table.policies.rematch == "never"
        if tournament and (tournament.heats or tournament.organiser):
            return
        if plan is None or (is_once and self.has_ended_one):
            if tournament:
                hall.saved.tournament = None
                hall.touch()
            return
        usual = hall.tables.usual_options()
        terms = Terms(usual.preset, short_rules(usual.preset, usual.rules), plan.matches)
        tournament = tournament or requests.new_tournament(hall, terms)
        if progress.fit_to_plan(tournament, terms, plan):
            hall.touch()
        entered = len(tournament.active) - len(requests.lost_bots(hall, tournament))
        # Bots alone play one tournament, but not one after another.
        if entered >= plan.players and (is_once or requests.entrants_here(hall, tournament)):
            requests.begin(hall, tournament)


def _tell(host: MovableHost, notice: Notice, now: float) -> None:
    host.table.note(notice)
