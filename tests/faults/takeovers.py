"""One match from one seed, whose hosts hand over, die and split, and what must hold throughout."""

from collections import Counter
from functools import partial
from math import inf
from random import Random

from msgspec.structs import replace

from tests.faults.audit import nonces_watched, require, updates_watched
from tests.faults.computers import RELAY, Computer, RunningTable
from tests.faults.network import Clock, Network, Path
from tests.faults.takeover_audit import TakeoverAudit, replies_watched
from tests.faults.world import short_rules
from uno_protocol.deal import HOST, Promises, RoundRecord, promise, seed_of
from uno_protocol.invite import Invite, code_of
from uno_protocol.keys import public_key
from uno_protocol.notation import write_step
from uno_protocol.record import MatchRecord
from uno_protocol.requests import HandOver
from uno_protocol.takeover import SignedRounds
from uno_protocol.takeover_keys import sign_rounds
from uno_protocol.wire import pack
from uno_tui.bots.easy import easy
from uno_tui.client.identity import Identity
from uno_tui.engine import apply, deal, view_of
from uno_tui.host.policies import WITH_SCREEN
from uno_tui.host.saved_table import TableOptions
from uno_tui.replay.checking import check_match

MISHAPS = 3
LONGEST_MATCH_S = 3 * 3600


class TakeoverWorld:
    def __init__(self, seed):
        dice = self.dice = Random(f"takeover {seed}")
        self.harm, self.clock = Counter(), Clock()
        self.network = Network(self.clock, dice, self.harm)
        self.audit = TakeoverAudit(self)
        people, bots = dice.choice([(2, 0), (3, 0), (3, 0), (4, 0), (2, 1), (3, 1)])
        self.seats = people + bots
        rules = replace(short_rules(dice, self.seats), hand_size=1, target=dice.choice([10, 40]))
        self.options = TableOptions(
            "classic", rules, WITH_SCREEN, 0.3, bots, starts_with=self.seats
        )
        host_key = dice.randbytes(32)
        invite = Invite(RELAY, code_of(public_key(host_key)))
        self.computers = [
            Computer(
                self, Identity(dice.randbytes(32), f"Guest {n}"), invite, None if n else host_key
            )
            for n in range(people)
        ]
        for computer in self.computers:
            computer.path = Path(delay_s=dice.choice([0, 0, 0, 0.3]))
        self.computers[-1].forges = people > 2 and dice.random() < 0.3
        self.mishaps, self._healed_at = MISHAPS, 0
        self.relay_down_until = 0
        self.network.relays = ["up"]

    def table_type(self, host_key):
        return RunningTable

    def play(self):
        for computer in self.computers:
            computer.start()
        self.clock.after(self.dice.uniform(1, 8), self.mishap)
        self._run_until(self._is_settled, "more or less than one host was left")
        (table,) = self._hosts()
        if table.host.table.saved.match is None:
            return  # Those who had finished it came to a table that had not.
        for computer in self._alive():
            record = computer.client.audit.record
            require(
                [pack(each) for each in record.rounds] == table.host.table.records,
                "the records differ",
            )
            check_match(record)
        for computer in self.computers:
            if computer.is_dead and str(computer.invite) in table.host.table.saved.earlier_tables:
                self._return_after_the_end(computer)

    def _run_until(self, condition, promise, seconds=None):
        give_up = self.clock.now + (seconds or LONGEST_MATCH_S)
        while not condition():
            require(self.clock.now < give_up, promise)
            self.clock.tick()

    def _return_after_the_end(self, host):
        """Everyone goes home. The first host starts again, and they come by its old invite."""
        self._run_until(
            lambda: all(len(each.copy.roster.tables) > 1 for each in self._alive()),
            "no roster came",
        )
        self.harm["host returned after the end"] += 1
        for computer in self._alive():
            computer.leave()
            computer.invite, computer.forges = host.invite, False
        host.is_dead = False
        for computer in self.computers:
            self.clock.after(0 if computer is host else self.dice.uniform(0, 20), computer.start)
        self._run_until(
            lambda: all(each.client and each.client.joined for each in self.computers),
            "a player was kept out for good",
        )

    def forge(self, computer):
        """Have a guest who has lost its host claim one more round than there was."""
        copy = computer.machine.copy
        if (
            computer.client.joined
            or not copy
            or not (copy.roster.match and computer.machine.place)
            or copy.finished.signature == computer.forges
        ):
            return
        if forged := forged_round(copy, self.dice):
            self.harm["forged"] += 1
            rounds = (*copy.finished.rounds, forged)
            signature = sign_rounds(
                computer.machine.standbys.host_key(computer.machine.place),
                copy.roster.match.id,
                [pack(each) for each in rounds],
            )
            computer.forges = signature
            computer.machine.copy = replace(copy, finished=SignedRounds(rounds, signature))
            computer.client.rounds_held = len(rounds)

    def _alive(self):
        return [each for each in self.computers if not each.is_dead]

    def _hosts(self):
        tables = (table for computer in self.computers for table in computer.tables)
        return [each for each in tables if not each.host.table.saved.retirement]

    def _is_settled(self):
        if self.mishaps or self.clock.now < self._healed_at or len(hosts := self._hosts()) != 1:
            return False
        table = hosts[0].host.table
        return not table.in_match and all(
            (client := each.client)
            and client.joined
            and each.invite == hosts[0].invite
            and client.table.stage == table.saved.stage
            and (table.saved.match is None or len(client.audit.record.rounds) == len(table.records))
            for each in self._alive()
        )

    def mishap(self):
        dice, hosts = self.dice, self._hosts()
        if not all(each.copy and each.copy.roster.match for each in self.computers):
            # A guest who has never had the match's roster can only be sent the new invite by hand.
            self.clock.after(1, self.mishap)
            return
        host = dice.choice(hosts).computer if hosts else None
        match dice.randrange(11):
            case 0 | 1 if host and host.client.joined:
                heirs = [
                    each
                    for each in self._alive()
                    if each is not host and each.client and each.client.table
                ]
                if heirs and not (heir := dice.choice(heirs)).forges:
                    host.client.ask(HandOver(heir.client.table.you))
                    host.pump()
                    if dice.random() < 0.4:
                        self.clock.after(
                            dice.uniform(0, 1.5), self._crash, dice.choice([host, heir])
                        )
            case 2 | 3 if host:
                playing = host.own_table and host.own_table.host.table.in_match
                honest_left = [
                    each for each in self._alive() if each is not host and not each.forges
                ]
                if (
                    playing
                    and len(self._alive()) == len(self.computers)
                    and honest_left
                    and dice.random() < 0.4
                ):
                    self.harm["host died"] += 1
                    host.is_dead = True
                self._crash(host)
            case 4 | 5:
                self._split()
            case 6:
                self._crash(dice.choice(self._alive()))
            case 7 if not self.network.down:
                self.stop_the_relay(dice.choice([10, 45, 90]))
            case 8 | 9 if host:
                self.after_the_next_result(host, self._crash)
            case 10:
                self.fill_disk(dice.choice(self._alive()), dice.choice([5, 60, 120]))
        self.mishaps -= 1
        if self.mishaps:
            self.clock.after(dice.expovariate(1 / 12), self.mishap)

    def stop_the_relay(self, at_most_s):
        def set_relay(state):
            self.network.relays[0] = state
            self.relay_down_until = inf if self.network.down else self.clock.now
            for computer in self.computers:
                computer.relay_changed(is_up=state == "up")

        self.harm["relay down"] += 1
        set_relay("killed")
        self._later(at_most_s, partial(set_relay, "up"))

    def fill_disk(self, computer, at_most_s):
        computer.disk_full = True
        self._later(at_most_s, partial(setattr, computer, "disk_full", False))

    def after_the_next_result(self, host, strike):
        """Strike a host as the result of its round has just left it."""
        if (running := host.own_table) is None:
            return
        table = running.host.table
        rounds = len(table.records)

        def watch():
            if len(table.records) > rounds and running.is_open:
                self.harm["result in flight"] += 1
                strike(host)
            elif running.is_open and table.in_match:
                self._healed_at = max(self._healed_at, self.clock.now + 1)
                self.clock.after(0.1, watch)

        watch()

    def _crash(self, computer):
        self.harm["crashed"] += 1
        computer.crash()
        self._later(self.dice.choice([3, 60, 80]), computer.start)

    def _split(self):
        """Into two or three parts, so that there may be two heirs at once."""
        self.harm["split"] += 1
        for computer in self.computers:
            computer.side = self.dice.randrange(self.dice.choice([2, 3]))
        self._later(self.dice.choice([20, 70, 90]), self._heal)

    def _heal(self):
        self.harm["rival hosts"] += len(self._hosts()) > 1
        self.harm["two heirs"] += (
            sum(each.host.table.saved.takeovers > 0 for each in self._hosts()) > 1
        )
        for computer in self.computers:
            computer.side = 0

    def _later(self, at_most_s, act):
        at = self.clock.now + self.dice.uniform(at_most_s / 2, at_most_s)
        self._healed_at = max(self._healed_at, at + 1)
        self.clock.at(at, act)


def forged_round(copy, dice):
    """A next round that the engine accepts, and that no host ever dealt."""
    roster, rounds = copy.roster, copy.finished.rounds
    if rounds and rounds[-1].winners:
        return None
    number, seats, secret = len(rounds) + 1, len(roster.seats), dice.randbytes(32)
    record = MatchRecord(roster.match, roster.preset, roster.rules, roster.players, list(rounds))
    nobody = (None,) * seats
    state, _ = deal(
        roster.rules,
        record.scores_before(number),
        roster.match.dealer(number, seats),
        seed_of(secret, nobody),
    )
    steps = []
    while not state.result:
        step = state.turn, easy(view_of(state, state.turn), [], dice)
        steps.append(write_step(step))
        state, _ = apply(state, step)
    promises = Promises(promise(roster.match.id, number, HOST, secret), nobody)
    return RoundRecord(
        promises, secret, nobody, "\n".join(steps), state.scores, state.result.winners
    )


def simulate_takeovers(seed, prepare=lambda world: None, world_type=TakeoverWorld):
    """Raises Broken, or returns the world as the match left it."""
    prepare(world := world_type(seed))
    with nonces_watched(), updates_watched(), replies_watched(world.audit):
        world.play()
    return world
