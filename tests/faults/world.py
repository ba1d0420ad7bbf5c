"""One match from one seed, with a mishap every few seconds until it is over."""

import os
import pathlib
from collections import Counter
from random import Random
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from tests.faults.audit import Audit, nonces_watched, require, updates_watched
from tests.faults.network import Clock, Network, Path
from tests.faults.parties import GuestProcess, HostProcess
from uno_protocol.invite import code_of
from uno_protocol.keys import public_key
from uno_protocol.options import OPTIONS
from uno_protocol.rules import Rules
from uno_tui.client.identity import Identity
from uno_tui.host.host import Host
from uno_tui.host.policies import ONE_MATCH
from uno_tui.host.saved_table import TableOptions

RAM_DISK = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
MISHAPS = 12
LONGEST_QUEUE_S = 20
LONGEST_MATCH_S = 6 * 3600


def short_rules(dice, seats):
    """Any options that go together, with small hands and a low target."""
    deck = dice.choice(OPTIONS["deck"])
    # With nobody knocked out, a round of No Mercy can outlast the time that a match is given.
    options = OPTIONS | {"deck": [deck], "knock_out": [15] if deck == "no_mercy" else [0, 15]}
    while True:
        rules = Rules(**{option: dice.choice(values) for option, values in options.items()})
        if not rules.clash(seats):
            sizes = {"hand_size": dice.randint(1, 3), "uno_penalty": dice.randint(1, 3)}
            return replace(rules, target=dice.choice([1, 1, 25]), **sizes)


class World:
    def __init__(self, seed, path, host_type):
        dice = self.dice = Random(seed)
        self.path, self.host_type = path, host_type
        self.harm = Counter()
        self.clock = Clock()
        self.network = Network(self.clock, dice, self.harm)
        self.audit = Audit()
        people, bots = dice.choice([(2, 0), (2, 0), (2, 0), (1, 1), (2, 1), (3, 0), (2, 2), (3, 1)])
        self.seats = people + bots
        self.options = TableOptions(
            "classic",
            short_rules(dice, self.seats),
            ONE_MATCH,
            pace_s=dice.choice([0, 0.3]),
            bots=bots,
            starts_with=dice.choice([None, self.seats]),
            turn_s=dice.choice([None, None, 5]),
        )
        self.host_key = dice.randbytes(32)
        self.code = code_of(public_key(self.host_key))
        self.host = HostProcess(self)
        self.guests = [
            GuestProcess(self, Identity(dice.randbytes(32), f"Guest {n}", watch=n == people))
            for n in range(people + (dice.random() < 0.15))
        ]
        self.mishaps = MISHAPS
        for party in (self.host, *self.guests):
            self._choose_path(party)

    def _choose_path(self, party):
        match self.dice.randrange(8):
            case 0:
                self.harm["far link"] += 1
                party.path = Path(delay_s=self.dice.uniform(0.1, 0.8))
            case 1 if party is not self.host:
                self.harm["thin link"] += 1
                party.path = Path(bytes_per_s=self.dice.choice([2000, 4000, 20_000]))

    def a_while(self):
        """Mostly a moment, at times long enough to count as away, rarely for a stand-in."""
        return self.dice.uniform(0, self.dice.choices([2, 12, 90], [30, 9, 1])[0])

    def play(self):
        for party in (self.host, *self.guests):
            party.start()
        if self.mishaps:
            self.clock.after(self.dice.expovariate(1), self._mishap)
        give_up = self.clock.now + LONGEST_MATCH_S
        while not self._everyone_has_the_result():
            require(self.clock.now < give_up, "the match never ended")
            self.clock.tick()
        queue_s = max(guest.path.longest_queue_s for guest in self.guests)
        require(queue_s < LONGEST_QUEUE_S, "a thin link fell behind")
        self.audit.conclude(self.path, [guest.client for guest in self.guests])

    def _everyone_has_the_result(self):
        host = self.host.host
        if host is None or host.stalled or host.table.saved.stage != "over":
            return False
        saved = host.table.saved
        dare_due = saved.rules.forfeit and host.table.state.result.losers
        return not (dare_due and saved.match.dare is None) and all(
            (client := guest.client)
            and client.audit
            and client.audit.record.winners
            and client.table.dare == saved.match.dare
            and client.table.names == tuple(each.name for each in saved.seats)
            and not client.requests
            for guest in self.guests
        )

    def _mishap(self):
        dice, host, guest = self.dice, self.host, self.dice.choice(self.guests)
        relay = dice.randrange(len(self.network.relays))
        guest.chat()
        if dice.random() < 0.3:
            guest.meddle()
        match dice.randrange(8):
            case 0:
                host.crash()
            case 1 | 2:
                host.doomed = dice.choice(["before saving", "after saving", "while sending"])
            case 3 | 4:
                self.clock.after(dice.uniform(0, 0.1), guest.crash)
            case 5 | 7 if self.network.relays[relay] == "up":
                state = dice.choice(["killed", "killed", "frozen"])
                self.harm[f"relay {state}"] += 1
                self.set_relay(relay, state)
                # One of several may never come back.
                if relay == 0 or dice.random() < 0.5:
                    self.clock.after(self.a_while(), self.set_relay, relay, "up")
            case 6 if not host.disk_full:
                host.disk_full = True
                self.clock.after(self.a_while(), setattr, host, "disk_full", False)
        self.mishaps -= 1
        if self.mishaps:
            self.clock.after(dice.expovariate(1 / dice.choice([1, 8])), self._mishap)

    def set_relay(self, relay, state):
        network = self.network
        before, was_down, network.relays[relay] = network.relays[relay], network.down, state
        if network.down != was_down:
            self.host.set_cut_off(network.down)
        if "killed" in (before, state):
            for guest in self.guests:
                guest.relay_changed(relay, is_up=state == "up")


def simulate(seed, host_type=Host, prepare=lambda world: None):
    """Raises Broken, or returns the world as the match left it."""
    with TemporaryDirectory(dir=RAM_DISK) as folder, nonces_watched(), updates_watched():
        world = World(seed, pathlib.Path(folder) / "table.sqlite", host_type)
        prepare(world)
        try:
            world.play()
        finally:
            world.host.stop()
    return world
