"""A lunch break at a club, from one seed: people come and go between its hall and its tables.

Each table and the hall have a disk of their own, on which a save takes its time and may fail.
"""

from collections import Counter
from math import inf
from random import Random

from msgspec import msgpack
from msgspec.structs import replace

from tests.faults.audit import nonces_watched, require, require_own, updates_watched
from tests.faults.network import Clock, Network, Path, WakeTimer
from tests.faults.parties import HOST, wish
from tools.harness.table import CLUB_KEY, ledger_in_memory
from uno_protocol.club import prove_club
from uno_protocol.hall import HALL
from uno_protocol.handshake import operator_key
from uno_protocol.invite import code_of
from uno_protocol.keys import public_key
from uno_protocol.requests import CloseTable, OpenTable, ReadmitMember, RemoveMember, Say
from uno_protocol.rules import Rules
from uno_protocol.table import Said
from uno_protocol.wire import pack
from uno_tui.bots.easy import easy
from uno_tui.client.audits import RoundRevealed
from uno_tui.client.client import Client, NewEntry, RequestAnswered
from uno_tui.client.identity import Identity
from uno_tui.club.club import Club
from uno_tui.club.hall.club_host import TIDY_S, ClubHost
from uno_tui.club.hall.state import SavedHall
from uno_tui.host.opening import open_table
from uno_tui.host.policies import UNATTENDED
from uno_tui.host.saved_table import FIRST_TABLE, TableOptions
from uno_tui.replay.checking import check_deal

RULES = Rules(hand_size=2, target=1)
EVENTS = 40
LONGEST_S = 3600


class Disks:
    """What has reached any disk, which is the truth that all else is held against."""

    def __init__(self):
        self.ledger = ledger_in_memory()
        self.hall = pack(SavedHall())
        self.tables = {}
        """By number: the options, the store's contents and the finished matches."""
        self.full = set()
        self.logs = {HALL: {}}
        """By the id of each place that was ever saved, its entries by number."""
        self.hands = {}
        self.lines = {}
        """The place and number of each line of chat."""
        self.opened = {}
        """The table that each request to open one has made. Its rules' target tells which."""
        self.finished = set()
        self.steps = {}
        self.once_removed = set()
        """The keys of all whose removal from the club was ever saved."""

    def removed_members(self):
        return [each for each in self.ledger.members() if each.removed]

    def take_log(self, place, log):
        for entry in log:
            self.logs.setdefault(place, {})[entry.number] = entry
            if isinstance(entry.what, Said):
                first = self.lines.setdefault(entry.what.text, (place, entry.number))
                require(first == (place, entry.number), "a request counted twice")

    def writer_of(self, table):
        """Returns what puts the table, as it is now, on its disk."""
        saved, options = table.saved, table.options
        id, number, log, finished = saved.id, saved.number, list(saved.log), dict(table.finished)
        contents, state = (pack(saved), list(table.records)), table.state
        round = state and (table.match.tag.id, table.match.round.number)
        steps = state and list(table.match.round.steps)

        def write():
            self.tables[number] = options, contents, finished
            self.logs.setdefault(id, {})
            self.take_log(id, log)
            self.finished |= finished.keys()
            if options.rules != RULES:
                first = self.opened.setdefault(options.rules.target, id)
                require(first == id, "a request counted twice")
            if state:
                before = self.steps.get(round, [])
                require(steps[: len(before)] == before, "a saved move was lost")
                self.steps[round], self.hands[id, *round, len(steps)] = steps, state.hands

        return write


class ClubProcess:
    """The `Runner` of the club's tables. A kill leaves only the disks."""

    def __init__(self, world):
        self.world, self.path, self.host = world, Path(), None
        self._timer = WakeTimer(world.clock, self.pump)

    def boot(self):
        world, disks, now = self.world, self.world.disks, self.world.clock.now
        self.club = Club(prove_club(CLUB_KEY, "Office", world.host_key), disks.ledger)
        saved, entropy = msgpack.decode(disks.hall, type=SavedHall), world.dice.randbytes
        self.host = ClubHost(self.club, world.host_key, saved, self, entropy, now)
        self._timers = {}
        stores = {FIRST_TABLE: (world.options, None, {})} | disks.tables
        for _, (options, contents, finished) in sorted(stores.items()):
            table = open_table(options, contents, entropy, lambda: 0, now, self.club)
            table.finished = dict(finished)
            self.host.tables.add(table)
        world.network.listeners[HOST] = self
        self.pump()

    def kill(self):
        if self.host:
            self.world.harm["host killed"] += 1
            self.host, self._timers = None, {}
            del self.world.network.listeners[HOST]
            self.world.clock.after(self.world.a_while(), self.boot)

    def receive(self, relay, packet):
        self.host.receive(packet, self.world.clock.now, relay + 1)
        self.pump()

    def pump(self):
        if self.host:
            self._send(self.host.flush(self._save_hall, self.world.clock.now))
            self._timer.wake_by(self.host.wake_at())

    def start(self, host):
        self._timers[host] = WakeTimer(self.world.clock, lambda: self.run(host, lambda now: None))
        self._timers[host].wake_by(self.world.clock.now)

    def stop(self, host):
        del self._timers[host]
        self.world.harm["table closed"] += 1
        self._send(host.dissolve())
        self.club.take_results(host.table, self._unrecorded(host.table.saved.number))
        self.world.disks.tables.pop(host.table.saved.number, None)

    def work(self, slow, then):
        then(slow())

    def run(self, host, happen):
        if host not in self._timers:
            return
        world, now = self.world, self.world.clock.now
        happen(now)
        self._note(host)
        self._send(host.flush(lambda table: self._save(host), now))
        self._timers[host].wake_by(host.wake_at())
        if host.is_saved and (turn := host.bots.due()):
            move = easy(turn.view, turn.events, world.dice)
            self.run(host, lambda now: host.bot_moved(turn, move, now))
        elif host.is_saved:
            self._timers[host].wake_by(host.bots.due_at())

    def _note(self, host):
        if self.host.note(host):
            self._timer.wake_by(self.world.clock.now)

    def _unrecorded(self, number):
        return self.world.disks.tables.get(number, (None, None, {}))[2]

    def _send(self, outgoing):
        for inbox, packet, route in outgoing:
            self.world.network.send(route - 1, self.path, inbox, packet)

    def _save(self, host):
        number, write = host.table.saved.number, self.world.disks.writer_of(host.table)

        def ended(worked):
            if worked:
                self.club.take_results(host.table, self._unrecorded(number))
            self.run(host, lambda now: host.save_ended(worked, now))

        self._in_its_time(number, write, ended, is_wanted=lambda: host in self._timers)

    def _save_hall(self, saved):
        disks, host, packed, log = self.world.disks, self.host, pack(saved), list(saved.log)

        def write():
            disks.hall = packed
            disks.take_log(HALL, log)

        def ended(worked):
            host.hall_host.save_ended(worked)
            self.pump()

        self._in_its_time(HALL, write, ended, is_wanted=lambda: self.host is host)

    def _in_its_time(self, disk, write, ended, is_wanted):
        """A kill can come before the write, or between it and the word that it has worked."""
        world = self.world

        def reach_the_disk():
            if is_wanted():
                if worked := disk not in world.disks.full:
                    self.club.save()
                    write()
                    for member in world.disks.removed_members():
                        world.disks.once_removed.update(member.keys)
                world.harm["save failed"] += not worked
                world.clock.after(took_s, lambda: is_wanted() and ended(worked))

        took_s = world.dice.choices([0.002, 0.05, 1.5], [90, 9, 1])[0]
        world.harm["slow save"] += took_s > 1
        world.clock.after(took_s, reach_the_disk)


class MemberProcess:
    def __init__(self, world, identity):
        self.world, self.identity, self.path, self.client = world, identity, Path(), None
        self._timer = WakeTimer(world.clock, self.pump)
        self._thinking = False

    def boot(self):
        world = self.world
        self.client = Client(world.code, self.identity, world.dice.randbytes, world.clock.now)
        self._heard = None, 0
        world.network.listeners[self.client.connection.inbox] = self
        self.pump()

    def kill(self):
        if self.client:
            self.world.harm["guest turned away" if self.client.farewell else "guest killed"] += 1
            del self.world.network.listeners[self.client.connection.inbox]
            self.client = None
            self.world.clock.after(self.world.a_while(), self.boot)

    @property
    def place(self):
        """The id of the table at which this member has settled, HALL, or None."""
        client = self.client
        if client and client.joined and not client.is_moving:
            return client.table.id if client.table else HALL
        return None

    def act_on_a_whim(self):
        if self.place is None:
            return
        client, world, dice = self.client, self.world, self.world.dice
        world.whims += 1
        client.ask(Say(f"line {world.whims}"))
        listing = client.hall and client.hall.tables and dice.choice(client.hall.tables)
        match dice.randrange(5):
            case 0 | 1 if client.table:
                client.go_to(HALL, world.clock.now)
            case 0 if listing:
                client.go_to(listing.id, world.clock.now, watch=dice.random() < 0.3)
            case 1 if client.hall:
                client.go_to(None, world.clock.now)
            case 2 if client.hall:
                client.ask(OpenTable("classic", replace(RULES, target=1 + world.whims)))
            case 3 if listing and client.hall.you.operator:
                client.ask(CloseTable(listing.id))
            case 3 | 4 if self.identity.operator_key:
                self.remove_or_readmit()
        self.pump()

    def remove_or_readmit(self):
        """As the operator, in the hall or at a table."""
        dice, disks = self.world.dice, self.world.disks
        others = [each for each in disks.ledger.members() if each.role != "host"]
        if (removed := disks.removed_members()) and dice.random() < 0.7:
            self.readmit(dice.choice(removed).id)
        elif others:
            self.client.ask(RemoveMember(dice.choice(others).id))

    def readmit(self, member):
        self.world.shut_out.pop(member, None)
        self.client.ask(ReadmitMember(member))

    def receive(self, relay, packet):
        self.client.receive(packet, self.world.clock.now, relay)
        self._check_what_is_shown()
        self.pump()

    def pump(self):
        if not (client := self.client):
            return
        world = self.world
        if client.farewell:
            key = public_key(self.identity.seat_key)
            is_removed = client.farewell.code == "removed" and key in world.disks.once_removed
            require(is_removed, f"turned away: {client.farewell!r}")
            self.kill()
            return
        for packet in client.flush(world.clock.now):
            for relay in range(len(world.network.relays)):
                if client.connection.takes(relay, packet):
                    world.network.send(relay, self.path, HOST, packet)
        self._timer.wake_by(client.wake_at())
        if self.place and not (self._thinking or client.requests):
            self._thinking = True
            world.clock.after(world.dice.uniform(0, 0.5), self._play)

    def _play(self):
        self._thinking, client = False, self.client
        if self.place and not client.requests and (wanted := wish(self.world, client.table)):
            client.ask(wanted)
            self.pump()

    def _check_what_is_shown(self):
        client, disks = self.client, self.world.disks
        table, place = client.table, client.table.id if client.table else HALL
        for listing in client.hall.tables if client.hall else ():
            require(listing.id in disks.logs, "sent before it was saved")
        if table and table.view:
            hands = disks.hands.get((place, table.match.id, table.round, table.step))
            require(hands is not None, "sent before it was saved")
            own = () if table.seat is None else hands[table.seat]
            require(table.view.hand == own, "a hand leaked")
        for news in client.take_events():
            match news:
                case NewEntry(entry):
                    # The log of another place, or one that is unsaved, would differ.
                    require(
                        disks.logs[place].get(entry.number) == entry, "sent before it was saved"
                    )
                    require_own(table and table.seat, entry.what)
                    stay, heard = self._heard
                    require(stay != client.stays or entry.number > heard, "a line was heard twice")
                    self._heard = client.stays, entry.number
                case RequestAnswered(Say(text), None):
                    require(text in disks.lines, "sent before it was saved")
                case RequestAnswered(OpenTable(_, rules), None):
                    require(rules.target in disks.opened, "sent before it was saved")
                    self.world.harm["table opened"] += 1
                case RequestAnswered(CloseTable(id), None):
                    self.world.closed.add(id)
                    self.world.harm["table closed by the operator"] += 1
                case RequestAnswered(RemoveMember(id), None):
                    removed = [each.id for each in disks.removed_members()]
                    require(id in removed, "sent before it was saved")
                    if ReadmitMember(id) not in client.requests:
                        self.world.shut_out[id] = self.world.clock.now + TIDY_S
                    self.world.harm["member removed"] += 1
                case RoundRevealed():
                    require(not check_deal(*news).flaw, "a false alarm")


class HallWorld:
    def __init__(self, seed):
        dice = self.dice = Random(seed)
        self.harm, self.clock, self.disks = Counter(), Clock(), Disks()
        self.audit = self.disks
        self.network = Network(self.clock, dice, self.harm)
        self.seats, self.whims = 2, 0
        self.closed = set()
        """The ids of the tables that the operator has been told are closed."""
        self.shut_out = {}
        """The same of removed members, each with the time by which the hall must have noticed."""
        self.options = TableOptions("classic", RULES, UNATTENDED, 0.3, starts_with=self.seats)
        self.host_key = dice.randbytes(32)
        self.code = code_of(public_key(self.host_key))
        self.club = ClubProcess(self)
        keys = [operator_key(self.host_key), *[b""] * dice.randint(3, 5)]
        self.members = [
            MemberProcess(
                self, Identity(dice.randbytes(32), f"M{n}", operator_key=key, sees_hall=True)
            )
            for n, key in enumerate(keys)
        ]

    def a_while(self):
        return self.dice.uniform(0, self.dice.choices([2, 12, 60], [30, 9, 1])[0])

    def play(self):
        for party in (self.club, *self.members):
            party.boot()
        for _ in range(EVENTS):
            self._wait(self.dice.expovariate(1))
            self.dice.choice([self.members[0], *self.members]).act_on_a_whim()
            self._wait(self.dice.uniform(0, 0.1))
            self._mishap()
        give_up = self.clock.now + LONGEST_S
        while not self._everyone_is_back_in_the_hall():
            require(self.clock.now < give_up, "the club never came to rest")
            self._wait(1)
        counted = [result.match for result in self.disks.ledger.results()]
        require(sorted(counted) == sorted(self.disks.finished), "a match did not count once")
        self.harm["matches"] += len(counted)

    def _wait(self, seconds):
        until = self.clock.now + seconds
        self.clock.at(until, lambda: None)
        while self.clock.now < until:
            self.clock.tick()
        if host := self.club.host:
            require(not self.closed & host.tables.by_id.keys(), "a closed table is open")
            for member in host.hall.members_here():
                gone_by = self.shut_out.get(member.id, inf)
                require(self.clock.now <= gone_by, "a removed member is in the club")

    def _readmit_everyone(self):
        operator = self.members[0]
        if operator.place == HALL and not operator.client.requests:
            for member in self.disks.removed_members():
                operator.readmit(member.id)
            operator.pump()

    def _mishap(self):
        match self.dice.randrange(16):
            case 0:
                self.club.kill()
            case 1:
                self.dice.choice(self.members).kill()
            case 2:
                self.disks.full.add(disk := self.dice.randrange(4))
                self.clock.after(self.a_while(), self.disks.full.discard, disk)

    def _everyone_is_back_in_the_hall(self):
        """And sees everyone else there, and no table. Those at a table now leave it."""
        self._readmit_everyone()
        for member in self.members:
            if member.place:
                member.client.go_to(HALL, self.clock.now)
                member.pump()
        host, count = self.club.host, len(self.members)
        views = [each.place == HALL and each.client.hall for each in self.members]
        return (
            host
            and len(host.tables.by_id) == 1
            and host.tables.first.is_saved
            and all(view and (view.table_count, view.people_count) == (0, count) for view in views)
            and not any(each.client.requests for each in self.members)
        )


def simulate_hall(seed):
    """Raises Broken, or returns the world as it came to rest."""
    with nonces_watched(), updates_watched():
        world = HallWorld(seed)
        world.play()
    return world
