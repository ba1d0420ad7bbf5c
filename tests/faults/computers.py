"""A player's computer, which may be a guest, a host or both. A crash keeps only its disk."""

from typing import NamedTuple

from tests.faults.network import Path, WakeTimer
from tests.faults.parties import wish
from uno_protocol.address import Address
from uno_protocol.handshake import operator_key
from uno_protocol.invite import Invite, code_of
from uno_protocol.keys import public_key
from uno_protocol.wire import pack
from uno_tui.bots.easy import easy
from uno_tui.client.client import Client
from uno_tui.host.opening import open_table
from uno_tui.host.states import HostState
from uno_tui.takeover.guest import (
    CloseStandby,
    GuestTakeover,
    MoveTo,
    OpenStandby,
    SaveCopy,
    SaveEnds,
)
from uno_tui.takeover.host import MovableHost

RELAY = Address("relay.example", 1883)


class Store(NamedTuple):
    host_key: bytes
    contents: tuple


class Ear(NamedTuple):
    """What the network delivers to."""

    computer: object
    hear: object

    @property
    def path(self):
        return self.computer.path

    def receive(self, relay, packet):
        self.hear(packet)


class RunningTable:
    """A host, with its timer and its bots."""

    def __init__(self, computer, host_key, contents, gathering=None):
        world = self.world = computer.world
        self.computer, self.key = computer, host_key
        self.invite = Invite(RELAY, code_of(public_key(host_key)))
        entropy, now = world.dice.randbytes, world.clock.now
        table = open_table(world.options, contents, entropy, lambda: 0, now, self.make_club())
        table.invite, table.brokers_last = self.invite, True
        self.host = self.make_host(table, gathering)
        if world.network.down:
            self.host.set_cut_off(True, world.clock.now)
        self._gathering = gathering
        self.is_open = True
        self._timer = WakeTimer(world.clock, self.pump)
        computer.listen(self.invite.code, lambda packet: self.receive(packet, route=1))
        computer.listen(self.host.search.inbox, self._hear_search)
        world.audit.opened(self)

    def make_club(self):
        return None

    def make_host(self, table, gathering):
        return MovableHost(table, self.key, gathering, seat_key=self.computer.identity.seat_key)

    def send(self, outgoing):
        computer = self.computer
        for inbox, packet, route in outgoing:
            if route:
                computer.send(inbox, packet)
            elif (client := computer.client) and client.connection.inbox == inbox:
                self.world.clock.after(0, computer.hear_host, client, packet)

    def receive(self, packet, route):
        if self.is_open:
            self.host.receive(packet, self.world.clock.now, route)
            self.pump()

    def close(self, for_good=False):
        self.is_open = False
        self.computer.tables.remove(self)
        self.computer.stop_listening(self.invite.code, self.host.search.inbox)
        if for_good:
            del self.computer.stores[self.invite.code]

    def pump(self):
        world, host, computer = self.world, self.host, self.computer
        if not self.is_open:
            return
        now = world.clock.now
        self.send(host.flush(self._save, now))
        for invite, packet in host.take_inquiries():
            computer.send(invite.code, packet)
        if self._gathering and host.state is not HostState.GATHERING:
            world.audit.gathered(self._gathering, host.table)
            self._gathering = None
        if host.is_done:
            self.close(for_good=True)
            return
        self._timer.wake_by(host.wake_at())
        if host.state is HostState.SERVING and (at := host.bots.due_at()) is not None:
            if at > now:
                self._timer.wake_by(at)
                return
            turn = host.bots.due()
            host.bot_moved(turn, easy(turn.view, turn.events, world.dice), now)
            self.pump()

    def _hear_search(self, packet):
        self.host.search.receive(packet, self.world.clock.now)
        self.pump()

    def _save(self, table):
        if self.computer.disk_full:
            self.world.harm["save failed"] += 1
            return False
        contents = pack(table.saved), list(table.records)
        self.computer.stores[self.invite.code] = Store(self.key, contents)
        self.world.audit.saved(self)
        return True


class Computer:
    def __init__(self, world, identity, invite, host_key=None):
        self.world, self.identity, self.path = world, identity, Path()
        self.side = 0
        """Packets pass only between computers on the same side of a split."""
        self.is_dead = self.forges = self.disk_full = False
        self.invite, self.copy, self.finished, self.ends = invite, None, (), ()
        self.stores = {invite.code: Store(host_key, None)} if host_key else {}
        self.client = self.machine = None
        self.tables = []
        self._addresses = set()
        self._timer = WakeTimer(world.clock, self.pump)
        self._thinking = False

    @property
    def own_table(self):
        """The one that the client is at, if this computer hosts it."""
        return next((each for each in self.tables if each.invite.code == self.invite.code), None)

    def listen(self, address, hear):
        self._addresses.add(address)
        self.world.network.listeners[address] = Ear(self, hear)

    def stop_listening(self, *addresses):
        for address in addresses:
            self._addresses.discard(address)
            self.world.network.listeners.pop(address, None)

    def send(self, address, packet):
        network = self.world.network
        if (ear := network.listeners.get(address)) and ear.computer.side == self.side:
            network.send(0, self.path, address, packet)

    def start(self):
        """As `--resume` does if there is a table on the disk, and `--join` if not."""
        if self.client or self.is_dead:
            return
        world, identity = self.world, self.identity
        if self.stores:
            key, contents = list(self.stores.values())[-1]
            self.tables.append(world.table_type(key)(self, key, contents))
            self.invite, identity = (
                self.tables[0].invite,
                identity._replace(operator_key=operator_key(key)),
            )
        self.client = Client(self.invite.code, identity, world.dice.randbytes, world.clock.now)
        self.machine = GuestTakeover(
            self.client,
            self.invite,
            self.copy,
            world.dice.randbytes,
            address="",
            unasked=not self.forges,
            is_hosting=bool(self.tables),
            finished=self.finished,
            ends=self.ends,
        )
        self.listen(self.machine.search.inbox, self._hear_search)
        self._listen_to_host()
        self.pump()

    def crash(self):
        for table in list(self.tables):
            table.close()
        self.stop_listening(*self._addresses)
        self.client = self.machine = None

    def leave(self):
        """After a match: its tables end and its copy goes. The seat's file stays."""
        self.crash()
        self.stores, self.copy = {}, None

    def has_room(self):
        """The runtime's trial write, before it opens a standby table."""
        return not self.disk_full

    def relay_changed(self, is_up):
        now = self.world.clock.now
        for table in list(self.tables):
            table.host.set_cut_off(not is_up, now)
            table.pump()
        if self.client and not self.own_table:
            self.client.connection.route_changed(0, is_up, now)
        self.pump()

    def hear_host(self, client, packet):
        if client is self.client:
            client.receive(packet, self.world.clock.now)
            self.pump()

    def pump(self):
        if not (client := self.client):
            return
        world, machine, now = self.world, self.machine, self.world.clock.now
        if client.farewell and client.farewell.code == "finished_elsewhere":
            world.harm["kept out of a finished match"] += 1
            self.crash()
            world.clock.after(10, self.start)
            return
        assert client.farewell is None, f"turned away: {client.farewell}"
        for command in machine.step(now, is_online=not world.network.down):
            self._carry_out(command)
        if self.forges:
            world.forge(self)
        for invite, packet in machine.search.flush(now):
            self.send(invite.code, packet)
        for packet in client.flush(now):
            if table := self.own_table:
                world.clock.after(0, table.receive, packet, 0)
            else:
                self.send(self.invite.code, packet)
        self._timer.wake_by(client.wake_at())
        self._timer.wake_by(machine.search.wake_at())
        world.audit.heard(self, client.take_events())
        if not self._thinking and client.joined and not client.requests:
            self._thinking = True
            world.clock.after(world.dice.uniform(0, 3), self._act)

    def _carry_out(self, command):
        world = self.world
        match command:
            case SaveCopy(copy, finished):
                # A full disk is left out here: it would only matter together with a crash.
                self.copy, self.finished = copy, finished
            case SaveEnds(ends):
                self.ends = ends
            case OpenStandby(_, gathering, key):
                world.audit.accepted(self)
                world.clock.after(
                    world.dice.uniform(0, 0.5), self._open, self.machine, gathering, key
                )
            case CloseStandby():
                self.tables[-1].close()
            case MoveTo(invite, is_own):
                self.invite = invite
                self._listen_to_host()
                if is_own:
                    world.clock.after(0, self.own_table.pump)

    def _open(self, machine, gathering, key):
        if machine is not self.machine:
            return
        for retired in list(self.tables):
            retired.close(for_good=True)
        if not self.has_room():
            self.world.harm["an heir had no room"] += 1
            machine.failed(self.world.clock.now)
            self.pump()
            return
        self.tables.append(RunningTable(self, key, None, gathering))
        self.client.identity = self.client.identity._replace(operator_key=operator_key(key))
        machine.opened(self.tables[-1].invite)
        self.pump()

    def _listen_to_host(self):
        client, inbox = self.client, self.client.connection.inbox
        self.listen(
            inbox,
            lambda packet: client.connection.inbox == inbox and self.hear_host(client, packet),
        )

    def _hear_search(self, packet):
        self.machine.search.receive(packet, self.world.clock.now)
        self.pump()

    def _act(self):
        self._thinking = False
        client = self.client
        if (
            client
            and client.joined
            and not client.requests
            and client.table.stage != "lobby"
            and (wanted := wish(self.world, client.table))
        ):
            client.ask(wanted)
            self.pump()
