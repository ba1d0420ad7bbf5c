"""A page and its host from one seed: frames and intents on relays that cannot be trusted."""

import json
from collections import Counter
from contextlib import suppress
from itertools import count
from random import Random

from tests.faults.audit import require
from tests.faults.network import Clock, Network, Path, WakeTimer
from tools.harness.one_link import claim_of, inflated
from uno_protocol.invite import code_of
from uno_protocol.keys import public_key
from uno_protocol.limits import SILENCE_S
from uno_protocol.page_channel import PAGE_HELLO, PAGE_WELCOME, PageHandshake
from uno_protocol.page_stream import PageStream
from uno_protocol.sealing import channel_id
from uno_protocol.wire import Unreadable
from uno_tui.controller.display import Display, LogEntry
from uno_tui.doors.relay.handshakes import Handshakes
from uno_tui.doors.relay.messages import deflated, least_bytes
from uno_tui.web.messages import Frames

MISHAPS = 8
CALM_S = 120
_HELLO_S = 2.0


class Party:
    """One end, with at most one stream."""

    def __init__(self, world, path):
        self.world, self.path, self.stream, self.relay = world, path, None, 0
        self._timer = WakeTimer(world.clock, self.pump)

    @property
    def now(self):
        return self.world.clock.now

    def publish(self, packet, relay):
        self.world.network.send(relay, self.path, self.peer, packet)

    def receive(self, relay, packet):
        with suppress(Unreadable):
            self.take(relay, packet)
        self.pump()

    def pump(self):
        if self.stream and self.now >= self.stream.heard_at + SILENCE_S:
            self.stream = None
        self.act()
        if self.stream:
            for packet in self.stream.flush(self.now):
                self.publish(packet, self.relay)
        self._timer.wake_by(self.stream.wake_at() if self.stream else self.now + _HELLO_S)


class Door(Party):
    """The real handshakes, frames and stream. Its display lists the taps that have counted."""

    peer = "page"

    def __init__(self, world):
        super().__init__(world, Path())
        self.taps, self.log, self.titles = [], [], {""}
        self.restart()

    def restart(self):
        self._handshakes = Handshakes(self.world.host_key, None, self.world.dice.randbytes)
        self.stream = None

    @property
    def display(self):
        return Display(title=" ".join(map(str, self.taps[-3:])), log=tuple(self.log))

    def tell(self, text):
        self.log.append(LogEntry(len(self.log) + 1, "chat", [(text, "text")]))
        self.pump()

    def take(self, relay, packet):
        if self.stream and channel_id(packet) == self.stream.channel.id:
            for message in self.stream.receive(packet, self.now):
                self._count(json.loads(message)["tap"])
        elif packet[0] == PAGE_HELLO:
            self.publish(self._handshakes.greet(packet, relay, self.now).welcome, relay)
        else:
            _hello, self.stream, _claim = self._handshakes.complete(packet, self.now)
            self.relay, self._frames, self._shown = relay, Frames(), None

    def act(self):
        if self.stream and self.stream.has_room and self._shown != self.display:
            self._shown = self.display
            frame = self._frames.next(self._shown, [], "en")
            self.stream.send(deflated(frame), least_bytes(frame))

    def _count(self, tap):
        require(tap not in self.taps, "a tap counted twice")
        require(tap > max(self.taps, default=-1), "a tap overtook another")
        self.taps.append(tap)
        self.titles.add(self.display.title)


class Page(Party):
    peer = "door"

    def __init__(self, world, path):
        super().__init__(world, path)
        self._key, self._inbox = world.dice.randbytes(32), world.dice.randbytes(8)
        self._numbers, self._handshakes, self._hello_at = count(), [], 0.0
        self.title, self.log, self.taps_on_this_stream = None, [], []

    def tap(self):
        if self.stream:
            self.taps_on_this_stream.append(tap := next(self._numbers))
            self.stream.send(json.dumps({"tap": tap}).encode())
            self.pump()

    def take(self, relay, packet):
        if packet[0] == PAGE_WELCOME:
            for handshake, sent_at in list(self._handshakes):
                with suppress(Unreadable):
                    self._claim(handshake.accept(packet)[1], relay, self.now - sent_at)
        elif self.stream:
            for message in self.stream.receive(packet, self.now):
                self._draw(inflated(message))

    def act(self):
        if self.stream is None and self.now >= self._hello_at:
            self._hello_at = self.now + _HELLO_S
            handshake = PageHandshake(self.world.code, self._inbox, self.world.dice.randbytes)
            self._handshakes = [*self._handshakes[-4:], (handshake, self.now)]
            for relay in range(len(self.world.network.relays)):
                self.publish(handshake.packet, relay)

    def _claim(self, channel, relay, handshake_s):
        self.stream, self.relay = PageStream(channel, handshake_s, self.now, 2**20), relay
        self._handshakes, self.taps_on_this_stream = [], []
        self.stream.send(json.dumps(claim_of(self._key, channel)).encode())
        self.world.harm["stream begun"] += 1

    def _draw(self, frame):
        self.title = frame["changes"].get("title", self.title)
        self.log = ([] if frame["afresh"] else self.log) + [each["id"] for each in frame["log"]]
        require(self.log == list(range(1, len(self.log) + 1)), "a frame was skipped or drawn twice")
        require(self.title in self.world.door.titles, "the page showed what never was")


class PageWorld:
    def __init__(self, seed):
        dice = self.dice = Random(seed)
        self.harm, self.clock = Counter(), Clock()
        self.network = Network(self.clock, dice, self.harm)
        self.host_key = dice.randbytes(32)
        self.code = code_of(public_key(self.host_key))
        self.door = Door(self)
        self.page = Page(self, dice.choice([Path(), Path(0.15), Path(0.6), Path(0.05, 4000)]))
        self.network.listeners |= {"door": self.door, "page": self.page}

    def run(self):
        dice, clock = self.dice, self.clock
        self.page.pump()
        for _mishap in range(MISHAPS):
            for _event in range(dice.randint(3, 12)):
                clock.after(dice.uniform(0, 15), self.page.tap)
                line = dice.randbytes(dice.choice([10, 10, 10, 3000])).hex()
                clock.after(dice.uniform(0, 15), self.door.tell, line)
            clock.after(dice.uniform(0, 15), self._mishap)
            self._run_for(15)
        self.network.loss = self.network.delays = 0
        self._run_for(CALM_S)
        self.page.tap()
        self._run_for(CALM_S / 4)
        door, page = self.door, self.page
        is_level = (page.title, len(page.log)) == (door.display.title, len(door.log))
        require(is_level, "the page never caught up")
        taps = page.taps_on_this_stream
        require(bool(taps) and set(taps) <= set(door.taps), "a tap was lost on a live stream")
        return self

    def _mishap(self):
        relays = self.network.relays
        kind = self.dice.choice(["host restarted", "page reloaded", "relay frozen", "none"])
        self.harm[kind] += 1
        if kind == "host restarted":
            self.door.restart()
        elif kind == "page reloaded":
            self.page.stream = None
        elif kind == "relay frozen":
            relays[relay := self.dice.randrange(len(relays))] = "frozen"
            self.clock.after(self.dice.uniform(1, 12), relays.__setitem__, relay, "up")

    def _run_for(self, seconds):
        done = []
        self.clock.after(seconds, done.append, True)
        while not done:
            self.clock.tick()


def simulate_page(seed):
    return PageWorld(seed).run()
