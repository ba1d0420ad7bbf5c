"""The host's and the guests' processes. A crash keeps only the store, or the seat's key."""

from msgspec.structs import replace

from tests.faults.network import Path, WakeTimer
from uno_protocol.moves import Play
from uno_protocol.requests import (
    AllowHints,
    MakeMove,
    MakeOwner,
    PickDare,
    Ready,
    Rename,
    Say,
    Start,
    TakeBack,
    TakeHint,
)
from uno_protocol.wire import pack
from uno_tui.bots.easy import easy
from uno_tui.client.client import Client
from uno_tui.host.opening import open_table
from uno_tui.storage.store import Store, StoreContents, read_store

HOST = "host"


class Crash(Exception):
    pass


class HostProcess:
    def __init__(self, world):
        self.world = world
        self.path = Path()
        self.host = None
        self.doomed = None
        """Where it is to crash: "before saving", "after saving" or "while sending"."""
        self.disk_full = False
        self._timer = WakeTimer(world.clock, self.pump)

    def start(self):
        world = self.world
        self._store = Store(world.path)
        saved = read_store(world.path)[1:3] if world.path.exists() else None
        table = open_table(world.options, saved, world.dice.randbytes, lambda: 0, world.clock.now)
        self.host = world.host_type(table, world.host_key)
        if world.network.down:
            self.host.set_cut_off(True, world.clock.now)
        world.network.listeners[HOST] = self
        self.pump()

    def stop(self):
        if self.host:
            self.host = self.doomed = None
            del self.world.network.listeners[HOST]
            self._store.close()

    def crash(self, where="at rest"):
        if self.host:
            self.world.harm[f"host crashed {where}"] += 1
            self.stop()
            self.world.clock.after(self.world.a_while(), self.start)

    def set_cut_off(self, cut_off):
        if self.host:
            self.host.set_cut_off(cut_off, self.world.clock.now)
            self.pump()

    def pump(self):
        if not (host := self.host):
            return
        world = self.world
        try:
            for inbox, packet, route in host.flush(self._save, world.clock.now):
                world.network.send(route - 1, self.path, inbox, packet)
                self._survive("while sending")
        except Crash:
            self.crash(self.doomed)
            return
        self._timer.wake_by(host.wake_at())
        if not host.stalled and (at := host.bots.due_at()) is not None:
            if at > world.clock.now:
                self._timer.wake_by(at)
                return
            turn = host.bots.due()
            world.audit.bot_was_shown(host.table, turn)
            host.bot_moved(turn, easy(turn.view, turn.events, world.dice), world.clock.now)
            self.pump()

    def receive(self, relay, packet):
        # Route 0 is for the host's own screen.
        self.host.receive(packet, self.world.clock.now, relay + 1)
        self.pump()

    def _survive(self, point):
        if self.doomed == point:
            raise Crash

    def _save(self, table):
        self._survive("before saving")
        if self.disk_full:
            self.world.harm["save failed"] += 1
            return False
        assert self._store.save(StoreContents(b"setup", pack(table.saved), table.records))
        self.world.audit.saved(table)
        self._survive("after saving")
        return True


class GuestProcess:
    """A person who plays sensibly on the whole, chats, forgets UNO and enters every race."""

    def __init__(self, world, identity):
        self.world = world
        self.identity = identity
        self.path = Path()
        self.client = None
        self.lines = 0
        self._timer = WakeTimer(world.clock, self.pump)
        self._thinking = False

    def start(self):
        world = self.world
        self.client = Client(world.code, self.identity, world.dice.randbytes, world.clock.now)
        self.sight = world.audit.new_sight(self.client)
        world.network.listeners[self.client.connection.inbox] = self
        self.pump()

    def crash(self):
        if self.client:
            self.world.harm["guest crashed"] += 1
            del self.world.network.listeners[self.client.connection.inbox]
            self.client = None
            self.world.clock.after(self.world.a_while(), self.start)

    def relay_changed(self, relay, is_up):
        if self.client:
            self.client.connection.route_changed(relay, is_up, self.world.clock.now)
            self.pump()

    def chat(self):
        if self.client:
            self.lines += 1
            self.client.ask(Say(f"{self.identity.name} {self.lines}"))
            self.pump()

    def meddle(self):
        """Change names, perhaps to another's, pass the table on, or allow hints."""
        if (client := self.client) and (table := client.table):
            dice = self.world.dice
            other = dice.choice(table.seats + table.spectators)
            wishes = Rename(other.name), Rename("Max"), MakeOwner(other.id), AllowHints(True)
            client.ask(dice.choice(wishes))
            self.pump()

    def pump(self):
        if not (client := self.client):
            return
        world = self.world
        assert client.farewell is None, f"turned away: {client.farewell}"
        for packet in client.flush(world.clock.now):
            for relay in range(len(world.network.relays)):
                if client.connection.takes(relay, packet):
                    world.network.send(relay, self.path, HOST, packet)
        self._timer.wake_by(client.wake_at())
        self.sight.take(client.take_events())
        if not self._thinking and client.table and not client.requests:
            self._thinking = True
            world.clock.after(world.dice.uniform(0, 0.2), self._act)

    def receive(self, relay, packet):
        self.client.receive(packet, self.world.clock.now, relay)
        self.pump()

    def _act(self):
        self._thinking = False
        client = self.client
        if (
            client
            and client.table
            and not client.requests
            and (wanted := wish(self.world, client.table))
        ):
            client.ask(wanted)
            self.pump()


def wish(world, table):
    """What a player would ask of the table now, if anything."""
    view, dice = table.view, world.dice
    if table.stage == "lobby":
        full = len(table.seats) == world.seats
        return Start() if full and table.owner == table.you else None
    if view is None or table.seat is None:
        return None
    if table.me.stand_in:
        return TakeBack()
    if table.stage == "scores":
        return None if table.me.ready else Ready(table.round)
    if table.stage == "over":
        due = table.rules.forfeit and view.result.losers and table.dare is None
        return PickDare("sing") if due and table.seat in view.result.winners else None
    if table.hints and view.my_turn and not table.hinted:
        return TakeHint()
    if view.my_turn and dice.random() < 0.85:
        move = easy(view, [], dice)
    elif view.fits or view.actions:
        move = dice.choice(view.legal_moves())
    else:
        return None
    if isinstance(move, Play) and dice.random() < 0.2:
        move = replace(move, uno=False)
    return MakeMove(table.decision, move)
