"""One match from one seed, whose hosts hand over, die and split, and six things that must hold."""

from collections import Counter
from contextlib import contextmanager
from random import Random
from unittest.mock import patch

from msgspec import msgpack
from msgspec.structs import replace

from tests.faults.audit import nonces_watched, require, updates_watched
from tests.faults.computers import RELAY, Computer
from tests.faults.network import Clock, Network, Path
from tests.faults.world import short_rules
from uno_protocol.deal import HOST, Promises, RoundRecord, promise, seed_of
from uno_protocol.invite import Invite, code_of, read_invite
from uno_protocol.keys import public_key
from uno_protocol.messages import Part
from uno_protocol.notation import write_step
from uno_protocol.record import MatchRecord
from uno_protocol.requests import HandOver
from uno_protocol.succession import SignedRounds
from uno_protocol.succession_keys import sign_rounds, signer_of, standby_key
from uno_protocol.wire import pack
from uno_tui.bots.easy import easy
from uno_tui.client.client import Identity, RoundRevealed
from uno_tui.engine import apply, deal, view_of
from uno_tui.host.gathering import PATIENCE_S
from uno_tui.host.outbox import Outbox
from uno_tui.host.policies import WITH_SCREEN
from uno_tui.host.saved_table import SavedTable, TableOptions
from uno_tui.replay.checking import check_deal, check_match

MISHAPS = 3
LONGEST_MATCH_S = 3 * 3600


class TakeoverAudit:
    """The truth is what reached some host's disk."""

    def __init__(self, world):
        self.world = world
        self.hosts, self.steps, self.seat_keys = {}, {}, {}
        self.dealt, self.real_rounds = set(), set()
        self.given_up = set()
        """The rounds of tables that stood down for a rival, and keep them as a replay."""
        self.live_secrets = {}
        """The host's secret of each table's unfinished round."""

    def opened(self, running):
        computer = self.hosts.setdefault(running.invite.code, running.computer)
        require(computer is running.computer, "a table had two hosts")

    def saved(self, running):
        table, saved = running.host.table, running.host.table.saved
        if saved.stage == "lobby":
            return
        round = table.match.round
        if len(table.records) < round.number:
            self.dealt.add(round.host_secret)
        if table.state:
            # A deal is played at one table at a time, so its moves can only ever grow.
            known = self.steps.get(round.host_secret, [])
            require(round.steps[: len(known)] == known or saved.retirement, "a table had two hosts")
            self.steps[round.host_secret] = max(known, list(round.steps), key=len)
        for seat, member in enumerate(saved.seats):
            require(
                self.seat_keys.setdefault(seat, member.key) == member.key, "a seat changed its key"
            )
        if table.state and table.state.result and round.host_secret in self.dealt:
            self.real_rounds.add(table.records[-1])
        require(set(table.records) <= self.real_rounds, "a forged record was adopted")
        if saved.retirement and not saved.retirement.heir:
            self.given_up.add((running.invite.code, tuple(table.records)))
        is_live = len(table.records) < round.number
        self.live_secrets[running] = round.host_secret if is_live else None

    def sent(self, outbox, handshake, message):
        for running, secret in self.live_secrets.items():
            if (
                running.host._outbox is outbox
                and secret
                and (isinstance(message, Part) or secret in pack(message))
            ):
                _, (stored, _) = running.computer.stores[running.invite.code]
                retirement = msgpack.decode(stored, type=SavedTable).retirement
                require(
                    retirement and retirement.heir == handshake.key, "a live round's secrets leaked"
                )

    def gathered(self, gathering, table):
        if gathering.started_at is None:
            self.world.harm["handed over"] += 1
            return
        self.world.harm["taken over"] += 1
        self.world.harm["rounds gathered"] += any(
            each.download is None for each in gathering.arrivals.values()
        )
        for key, arrival in gathering.arrivals.items():
            computer = next(
                each for each in self.world.computers if public_key(each.identity.seat_key) == key
            )
            fell_silent = table.now >= arrival.progress_at + PATIENCE_S
            if self._holds_only_its_own_word(computer, gathering):
                self.world.harm["held rounds that it had given up"] += 1
            elif not (computer.forges or fell_silent):
                require(len(table.records) >= arrival.join.rounds, "a finished round was lost")

    def _holds_only_its_own_word(self, computer, gathering):
        """Whether it lost a split as a host unknown to this heir, as a forger could claim."""
        if computer.copy is None or gathering.line.match is None:
            return False
        own = code_of(public_key(standby_key(computer.identity.seat_key)))
        finished, known = computer.copy.finished, map(read_invite, gathering.line.tables)
        rounds = [pack(each) for each in finished.rounds]
        return (
            bool(rounds)
            and any(code == own and [*its[: len(rounds)]] == rounds for code, its in self.given_up)
            and signer_of(finished.signature, gathering.line.match.id, rounds) == own
            and all(invite.code != own for invite in known)
        )

    def heard(self, computer, events):
        for event in events:
            if isinstance(event, RoundRevealed):
                flaw = check_deal(*event).flaw
                require(not flaw, f"a false alarm: {flaw}")


@contextmanager
def replies_watched(audit):
    reply = Outbox.reply

    def watched(outbox, handshake, route, message, *block):
        audit.sent(outbox, handshake, message)
        reply(outbox, handshake, route, message, *block)

    with patch.object(Outbox, "reply", watched):
        yield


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

    def play(self):
        for computer in self.computers:
            computer.start()
        self.clock.after(self.dice.uniform(1, 8), self.mishap)
        give_up = self.clock.now + LONGEST_MATCH_S
        while not self._is_settled():
            require(self.clock.now < give_up, "more or less than one host was left")
            self.clock.tick()
        (table,) = self._hosts()
        for computer in self._alive():
            record = computer.client.audit.record
            require(
                [pack(each) for each in record.rounds] == table.host.table.records,
                "the records differ",
            )
            check_match(record)

    def forge(self, computer):
        """Have a guest who has lost its host claim one more round than there was."""
        copy = computer.follower.copy
        if (
            computer.client.joined
            or not copy
            or not copy.line.match
            or copy.finished.signature == computer.forges
        ):
            return
        if forged := forged_round(copy, self.dice):
            self.harm["forged"] += 1
            rounds = (*copy.finished.rounds, forged)
            signature = sign_rounds(
                standby_key(computer.identity.seat_key),
                copy.line.match.id,
                [pack(each) for each in rounds],
            )
            computer.forges = signature
            computer.follower.copy = replace(copy, finished=SignedRounds(rounds, signature))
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
        return table.saved.stage == "over" and all(
            (client := each.client)
            and client.joined
            and each.invite == hosts[0].invite
            and client.table.stage == "over"
            and len(client.audit.record.rounds) == len(table.records)
            for each in self._alive()
        )

    def mishap(self):
        dice, hosts = self.dice, self._hosts()
        if not all(each.copy and each.copy.line.match for each in self.computers):
            # A guest who has never had the match's line can only be sent the new invite by hand.
            self.clock.after(1, self.mishap)
            return
        host = dice.choice(hosts).computer if hosts else None
        match dice.randrange(7):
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
        self.mishaps -= 1
        if self.mishaps:
            self.clock.after(dice.expovariate(1 / 12), self.mishap)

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
    line, rounds = copy.line, copy.finished.rounds
    if rounds and rounds[-1].winners:
        return None
    number, seats, secret = len(rounds) + 1, len(line.seats), dice.randbytes(32)
    record = MatchRecord(line.match, line.preset, line.rules, line.players, list(rounds))
    nobody = (None,) * seats
    state, _ = deal(
        line.rules,
        record.scores_before(number),
        line.match.dealer(number, seats),
        seed_of(secret, nobody),
    )
    steps = []
    while not state.result:
        step = state.turn, easy(view_of(state, state.turn), [], dice)
        steps.append(write_step(step))
        state, _ = apply(state, step)
    promises = Promises(promise(line.match.id, number, HOST, secret), nobody)
    return RoundRecord(
        promises, secret, nobody, "\n".join(steps), state.scores, state.result.winners
    )


def simulate_takeovers(seed, prepare=lambda world: None):
    """Raises Broken, or returns the world as the match left it."""
    prepare(world := TakeoverWorld(seed))
    with nonces_watched(), updates_watched(), replies_watched(world.audit):
        world.play()
    return world
