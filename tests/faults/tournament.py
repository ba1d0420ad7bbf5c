"""A tournament from one seed, on the hall's faulty disks and links, with kills all the way."""

from msgspec import msgpack
from msgspec.structs import replace

from tests.faults.audit import nonces_watched, require, updates_watched
from tests.faults.hall import RULES, HallWorld
from uno_protocol.hall import HALL
from uno_protocol.requests import BeginTournament, OpenTournament, SignUp
from uno_protocol.tournament import Terms
from uno_tui.club.hall.state import SavedHall

LONGEST_S = 4 * 3600
MISHAP_CHANCES = 120


class TournamentWorld(HallWorld):
    """The first member is the operator. The others enter late, wander, withdraw or are removed."""

    def play(self):
        self.terms = Terms("classic", RULES, self.dice.randint(1, 2), self.dice.choice([5, 600]))
        # No match is played but the tournament's.
        self.seats, self.options = None, replace(self.options, starts_with=None)
        self._shown_places = {}
        for party in (self.club, *self.members):
            party.boot()
        give_up, chances = self.clock.now + LONGEST_S, MISHAP_CHANCES
        while not (tournament := self._saved()) or not tournament.is_over:
            require(self.clock.now < give_up, "the tournament never ended")
            self._wait(self.dice.expovariate(1))
            for member in self.members:
                self._act(member, is_restless=chances > 0)
            self._wait(self.dice.uniform(0, 0.1))
            if (chances := chances - 1) > 0:
                self._mishap()
        while not self._everyone_is_back_in_the_hall():
            require(self.clock.now < give_up, "the club never came to rest")
            self._wait(1)
        self._conclude(self._saved() or tournament)

    def _saved(self):
        tournament = msgpack.decode(self.disks.hall, type=SavedHall).tournament
        for number, heat in enumerate(tournament.heats if tournament else ()):
            for fixture in (each for each in heat if each.places):
                first = self._shown_places.setdefault((number, *fixture.entrants), fixture.places)
                require(first == fixture.places, "a saved result changed")
        return tournament

    def _act(self, member, is_restless):
        client, dice, now = member.client, self.dice, self.clock.now
        if member.place is None or client.requests:
            return
        brief = client.hall and client.hall.tournament
        whim = dice.random() if is_restless else 1
        if client.table:
            if not client.table.heat or client.table.stage == "over" or whim < 0.02:
                client.go_to(HALL, now)
        elif brief is None:
            if client.hall.may_organise and member is self.members[0]:
                client.ask(OpenTournament(self.terms))
        elif brief.your_table:
            client.go_to(brief.your_table, now)
        elif brief.may_enter and dice.random() < 0.5:
            client.ask(SignUp(True))
        elif brief.stage == "sign_up" and brief.may_run and dice.random() < 0.3:
            client.ask(BeginTournament())
        elif whim < 0.03:
            client.ask(SignUp(False))
        elif whim > 0.9 and is_restless and client.hall.you.operator:
            member.remove_or_readmit()
        elif whim < 0.2 and client.hall.tables:
            client.go_to(dice.choice(client.hall.tables).id, now, watch=True)
        member.pump()

    def _conclude(self, tournament):
        ledger = self.disks.ledger
        (board,) = ledger.recent_tournaments(2)
        played = [
            sorted(
                (tournament.entrant(id).name, place)
                for id, place in zip(fixture.entrants, fixture.places, strict=True)
            )
            for heat in tournament.heats
            for fixture in heat
        ]
        counted = [
            sorted((each.name, each.place) for each in result.placings)
            for result in ledger.results()
        ]
        require(sorted(played) == sorted(counted), "a match did not count once")
        require(len(tournament.heats) == self.terms.matches + 1, "a heat was lost or repeated")
        require(sum(row.matches for row in board.rows) == sum(map(len, played)), "wrong standings")
        for member in self.members:
            brief = member.client.hall.tournament
            require(brief.leaders == board.rows[:3], "someone was shown another result")
        self.harm["matches"] += len(played)


def simulate_tournament(seed):
    """Raises Broken, or returns the world as it came to rest."""
    with nonces_watched(), updates_watched():
        world = TournamentWorld(seed)
        world.play()
    return world
