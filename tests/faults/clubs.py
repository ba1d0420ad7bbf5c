"""A club's match through all that befalls a host, and the next evening: it counts exactly once."""

from collections import defaultdict
from contextlib import contextmanager
from functools import partial

from msgspec.structs import replace

from tests.faults.audit import require
from tests.faults.computers import RELAY, RunningTable, Store
from tests.faults.takeovers import TakeoverWorld, forged_round, simulate_takeovers
from tools.harness.table import CLUB_KEY, ledger_in_memory, replay_in
from uno_protocol.club import prove_club
from uno_protocol.invite import Invite, code_of
from uno_protocol.keys import public_key
from uno_protocol.problem import Problem
from uno_protocol.takeover import MatchEnd, SignedRounds
from uno_protocol.takeover_keys import attest, sign_rounds
from uno_protocol.wire import pack
from uno_tui.club.club import Club
from uno_tui.club.hall.club_host import ClubHost
from uno_tui.club.hall.state import SavedHall
from uno_tui.club.ratings import NEWCOMER

A_WEEK_S = 7 * 24 * 3600


class RunningClub(RunningTable):
    """A club with one table, at its host's screen. It is the `Runner` of that table."""

    def make_club(self):
        return Club(prove_club(CLUB_KEY, "Friday", self.key), self.world.ledger)

    def make_host(self, table, gathering):
        world = self.world
        table.finished = dict(world.for_the_club)
        self.front = ClubHost(
            table.club, self.key, SavedHall(), self, world.dice.randbytes, world.clock.now
        )
        self.front.tables.most = 1
        return self.front.tables.add(table)

    def start(self, host):
        pass

    def run(self, host, happen):
        happen(self.world.clock.now)

    def work(self, slow, then):
        """It takes a while, and the club may die before it, or before its outcome is told."""

        def soon(happen):
            self.world.clock.after(self.world.dice.uniform(0, 0.5), self._step, happen)

        soon(lambda: soon(partial(then, slow())))

    def receive(self, packet, route):
        self._step(lambda: self.front.receive(packet, self.world.clock.now, route))

    def _step(self, happen):
        if self.is_open:
            happen()
            self.send(self.front.flush(lambda saved: True, self.world.clock.now))
            self.pump()

    def _save(self, table):
        world = self.world
        try:
            table.club.save()
        except Problem:
            return False
        if not super()._save(table):
            return False
        world.for_the_club = dict(table.finished)
        world.club_saved(table)
        try:
            table.club.take_results(table)
        except Problem:
            world.harm["the ledger was full"] += 1
        return True


class ClubWorld(TakeoverWorld):
    def __init__(self, seed):
        super().__init__(seed)
        self.host = self.computers[0]
        self.club_keys = [self.host.stores[self.host.invite.code].host_key]
        self.for_the_club = {}
        """What the table's store holds for the club. It outlasts the table until it is taken."""
        self.ledger, self.ledger_is_full = ledger_in_memory(), False
        self.ledger.transaction = self._failing(self.ledger.transaction)
        self.match, self.held_rounds, self.own_ending = None, [], None
        self._endings, self._ends = [], []
        """The finished matches that honest guests have seen, and what each meant to bring home."""

    def table_type(self, host_key):
        return RunningClub if host_key in self.club_keys else RunningTable

    def club_saved(self, table):
        if table.saved.stage == "lobby":
            return
        self.match = table.match.tag.id
        self.held_rounds = table.records[: table.match.rounds_held]
        if table.saved.stage == "over":
            self.own_ending = list(table.records)

    def _failing(self, transaction):
        @contextmanager
        def failing():
            with transaction():
                yield
                if self.ledger_is_full or self.host.disk_full:
                    raise Problem("disk_full")
            self._check_the_ledger()

        return failing

    def play(self):
        if self.dice.random() < 0.3:
            self.clock.after(self.dice.uniform(0, 30), self._fill_the_ledger)
        super().play()
        while True:
            self._run_until(lambda: len(self._tables()) == 1, "a retired table stayed open")
            honest = [each for each in self._alive() if not each.forges]
            self._ends += [(computer, end) for computer in honest for end in computer.ends]
            self._endings += [
                each.copy.finished for each in honest if each.copy and each.copy.is_over
            ]
            self._next_evening()
            self._run_until(
                lambda: self._all_is_home() or self._has_moved(), "a match never came home"
            )
            if not self._has_moved():
                break
            self._run_until(self._has_ended_elsewhere, "more or less than one host was left")
        self._conclude()

    def _return_after_the_end(self, host):
        """Every host of a club returns, in `_next_evening`."""

    def _tables(self):
        return [table for computer in self.computers for table in computer.tables]

    def _run_for(self, seconds):
        until = self.clock.now + seconds
        self.clock.at(until, lambda: None)
        self._run_until(lambda: self.clock.now >= until, "time stood still", seconds + 1)

    def _fill_the_ledger(self):
        self.ledger_is_full = True
        self._later(self.dice.choice([5, 60]), lambda: setattr(self, "ledger_is_full", False))

    def _next_evening(self):
        """Everyone goes home, and comes back a week later, perhaps by a new invite."""
        dice, host = self.dice, self.host
        stored = host.stores.get(code_of(public_key(self.club_keys[0])))
        for computer in self.computers:
            if computer.forges and computer.machine:
                self.forge_an_ending(computer)
        for computer in self.computers:
            computer.leave()
            computer.is_dead = True
        self._run_for(A_WEEK_S)
        if dice.random() < 0.3:
            self.harm["new invite"] += 1
            self.club_keys.append(dice.randbytes(32))
        invite = Invite(RELAY, code_of(public_key(self.club_keys[-1])))
        host.stores = {invite.code: Store(self.club_keys[-1], stored and stored.contents)}
        self.options = replace(self.options, starts_with=None)
        for computer in self.computers:
            computer.invite, computer.is_dead, computer.forges = invite, False, False
            self.clock.after(0 if computer is host else dice.uniform(0, 20), computer.start)
        for mishap in (self._fill_the_ledger, lambda: self._crash(dice.choice(self.computers))):
            if dice.random() < 0.5:
                self._later(20, mishap)

    def _has_moved(self):
        """Whether the club's table has been taken over once more."""
        return any(each.host.table.saved.takeovers for each in self._hosts())

    def _has_ended_elsewhere(self):
        """A player who was not back in time to get the roster cannot follow, and waits at home."""
        if self.clock.now < self._healed_at or len(hosts := self._hosts()) != 1:
            return False
        table = hosts[0].host.table
        return not table.in_match and all(
            each.invite == hosts[0].invite and each.copy and each.copy.is_over
            for each in self.computers
            if each is self.host or each.copy
        )

    def forge_an_ending(self, computer):
        """Have a guest claim to have seen the match end otherwise, from its first round on."""
        copy, place = computer.machine.copy, computer.machine.place
        if not (place and copy.roster.match):
            return
        copy = replace(copy, finished=SignedRounds(copy.finished.rounds[: len(self.held_rounds)]))
        while round := forged_round(copy, self.dice):
            copy = replace(copy, finished=SignedRounds((*copy.finished.rounds, round)))
        rounds, signer, source = copy.finished.rounds, computer, self.club_keys[-1]
        heirs = [each for each in self.computers if each.machine and each.machine.place]
        if (heir := self.dice.choice(heirs)) is not computer:
            # As an honest heir signs, who has taken the forged rounds over from their forger.
            self.harm["had an heir sign a forgery"] += 1
            signer, source = heir, computer.machine.standbys.host_key(place)
        key = signer.machine.standbys.host_key(signer.machine.place)
        packed, code = [pack(each) for each in rounds], code_of(public_key(source))
        words = sign_rounds(key, self.match, packed), attest(key, self.match, packed, code)
        computer.ends = (MatchEnd(self.match, SignedRounds(rounds, *words), 0),)
        self.harm["forged an ending"] += 1

    def _all_is_home(self):
        if self.clock.now < self._healed_at or not (running := self.host.own_table):
            return False
        table = running.host.table
        if table.finished and running.host.is_saved:
            table.touch()  # As the next move or line of chat would.
            running.pump()
        return not (table.in_match or table.finished) and all(
            each.client and each.client.joined and not each.ends for each in self.computers
        )

    def _counted(self):
        record = replay_in(self.ledger, self.match) if self.match else None
        return record and [pack(each) for each in record.rounds]

    def _check_the_ledger(self):
        totals, rounds = self.ledger.totals().values(), self._counted()
        require(all(each.matches <= 1 for each in totals), "a match counted twice")
        ratings = (self.ledger.ratings_of(member, 2) for member in self.ledger.totals())
        require(all(len(each) <= 1 for each in ratings), "a match was rated twice")
        if any(each.rating != NEWCOMER for each in totals):
            require(rounds and set(rounds) <= self.audit.real_rounds, "a forgery moved a rating")

    def _is_confirmed(self):
        """Whether two agree: guests who took part in every deal, or one and the first heir."""
        held, heirs, witnesses = self.held_rounds, self.audit.heirs, defaultdict(set)
        for computer, end in self._ends:
            rounds = tuple(pack(each) for each in end.signed.rounds)
            if end.missed > len(held) or list(rounds[: len(held)]) != held:
                continue
            witnesses[rounds].add(computer)
            signer = code_of(end.signed.signature[:32])
            is_first = heirs[0] == signer and signer not in heirs[1:]
            if is_first and signer in self.ledger.dealt(self.match).standbys:
                witnesses[rounds].add(self.audit.hosts[signer])
        return any(len(each) > 1 for each in witnesses.values())

    def _conclude(self):
        rounds, held = self._counted(), self.held_rounds
        endings = [[pack(each) for each in ending.rounds] for ending in self._endings]
        if self.own_ending:
            require(rounds == self.own_ending, "the club's own ending did not win")
            require(self.ledger.is_rated(self.match), "the club's own ending was not rated")
        elif any(each[: len(held)] == held for each in endings):
            require(rounds, "a finished match did not count")
            is_rated = self.ledger.is_rated(self.match)
            require(is_rated or not self._is_confirmed(), "a confirmed match was not rated")
            self.harm["came home" if is_rated else "came home unrated"] += 1
        else:
            self.harm["ended without a round of the club's"] += bool(endings)
        totals = self.ledger.totals().values()
        counts = [each.matches for each in totals if each.matches]
        require(
            counts == [1] * len(self.computers) * bool(rounds), "a player's match was not counted"
        )


def simulate_club(seed, prepare=lambda world: None):
    """Raises Broken, or returns the world as the second evening left it."""
    return simulate_takeovers(seed, prepare, ClubWorld)
