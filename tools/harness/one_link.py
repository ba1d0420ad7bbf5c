"""A table on a local mosquitto, and static pages at it: in a real browser, or written in Python."""

import asyncio
import json
import os
import zlib
from base64 import b64encode
from contextlib import AsyncExitStack, asynccontextmanager

from msgspec.structs import replace

from tools.harness import mosquitto
from tools.harness.processes import free_port, is_listening, wait_for
from tools.harness.running import ON_LOOPBACK
from tools.harness.terminal import PATIENCE_S
from uno_protocol import topics
from uno_protocol.invite import read_invite, table_of
from uno_protocol.keys import public_key, sign
from uno_protocol.link import is_for_browsers
from uno_protocol.page_channel import PAGE_WELCOME, PageHandshake, seat_statement
from uno_protocol.page_stream import PageStream
from uno_protocol.wire import Unreadable
from uno_tui.net.broker import Broker
from uno_tui.net.mqtt import MqttLink
from uno_tui.runtime.timer import WakeTimer
from uno_tui.web.single_file import static_page


class Relay:
    """broker_config/local.conf with a WebSocket listener, which also serves the static page."""

    def __init__(self, processes, folder, more=""):
        self.port, self.ws_port = free_port(), free_port()
        (folder / "index.html").write_text(static_page(), "utf-8")
        self.page_file = (folder / "index.html").as_uri()
        self.page_url = f"http://127.0.0.1:{self.ws_port}/"
        self._processes = processes
        self._config = mosquitto.shipped("local.conf", self.port) + more
        self._config += mosquitto.shipped("behind-caddy.conf", self.ws_port)
        self._config += f"http_dir {folder}\n"
        self.start()

    def start(self):
        self.process = mosquitto.start(self._processes, self.port, self._config)
        wait_for(lambda: is_listening(self.ws_port), "the WebSocket listener")

    @property
    def urls(self):
        return f"mqtt://127.0.0.1:{self.port}", f"ws://127.0.0.1:{self.ws_port}/mqtt"

    @property
    def network(self):
        return replace(ON_LOOPBACK, relays=self.urls, page_url=self.page_url)


PLAYER = """() => setInterval(() => {
  const offered = [".inline-choice button", ".held[data-fits]", ".actions [data-urgent]:enabled"];
  const game = '.game[data-stage="play"][data-needed]:not([data-offline]) ';
  offered.map((each) => document.querySelector(game + each)).find(Boolean)?.click();
}, 150)"""
"""Taps the first thing that a page holds out on its turn, until its timer is cleared."""


@asynccontextmanager
async def play_by_taps(*pages):
    timers = [await page.evaluate(PLAYER) for page in pages]
    yield
    for page, timer in zip(pages, timers, strict=True):
        await page.evaluate("(timer) => clearInterval(timer)", timer)


def claim_of(seat_key, channel, follows=False, **hello):
    """A page's first message."""
    proof = public_key(seat_key), sign(seat_key, seat_statement(channel))
    key, signature = (b64encode(each).decode() for each in proof)
    return {"key": key, "signature": signature, "hello": {"token": ""} | hello, "follows": follows}


def inflated(message):
    return json.loads(zlib.decompress(message, wbits=-zlib.MAX_WBITS))


class RelayedPage(AsyncExitStack):
    """What a static page says and hears on one channel, with no browser."""

    def __init__(self, link, seat_key=None, address=None):
        super().__init__()
        invite = read_invite(link)
        self.code, self.seat_key, self.inbox = (
            invite.code,
            seat_key or os.urandom(32),
            os.urandom(8),
        )
        self.address = link.partition("#")[0]
        self.broker = MqttLink(Broker(address or next(filter(is_for_browsers, invite.brokers))))
        self.stream, self.packets, self.heard = None, [], []
        self.display, self.log, self.end, self.heirs, self.moved_to = {}, [], None, [], None
        self._changed, self._timer = asyncio.Event(), WakeTimer(self._flush)
        self._loop = asyncio.get_running_loop()

    async def shake_hands(self):
        topic = topics.to_guest(table_of(self.code), self.inbox)
        await self.broker.open(topic, self._arrive, lambda: None)
        self.push_async_callback(self.broker.close)
        self.callback(self._timer.cancel)
        self._handshake, self._began = PageHandshake(self.code, self.inbox, os.urandom), self.now
        self.publish(self._handshake.packet)
        await self.until(lambda: self.stream)
        return self

    async def open(self, **claim):
        await self.shake_hands()
        self.send(**claim_of(self.seat_key, self.stream.channel, address=self.address, **claim))
        await self.until(lambda: self.display or self.end)
        return self

    async def sit(self, name, option="submit", **claim):
        await self.open(**claim)
        if await self.until(lambda: self.display.get("question") or self.is_inside) is not True:
            self.answer(option, name)
        await self.until(lambda: self.is_inside)
        return self

    @property
    def now(self):
        return self._loop.time()

    @property
    def is_inside(self):
        return self.display.get("stage", "connecting") != "connecting"

    def publish(self, packet):
        self.broker.send(topics.to_host(table_of(self.code)), packet)

    def send(self, **message):
        self.stream.send(json.dumps(message).encode())
        self._flush()

    def intend(self, kind, **fields):
        self.send(**{"is": kind}, **fields)

    def answer(self, option, value=""):
        self.intend("answer", question=self.display["question"]["id"], option=option, value=value)

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE_S):
            while not (value := condition()):
                self._changed.clear()
                await self._changed.wait()
        return value

    def _flush(self):
        for packet in self.stream.flush(self.now):
            self.publish(packet)
        self._timer.wake_by(self.stream.wake_at())

    def _arrive(self, packet):
        self.packets.append(packet)
        try:
            if packet[0] == PAGE_WELCOME and not self.stream:
                self.welcome, channel = self._handshake.accept(packet)
                self.stream = PageStream(channel, self.now - self._began, self.now, 2**20)
            elif self.stream:
                for message in self.stream.receive(packet, self.now):
                    self._take(inflated(message))
                self._flush()
        except Unreadable:
            return
        self._changed.set()

    def _take(self, message):
        self.heard.append(message)
        match message:
            case {"is": "end"}:
                self.end = message
            case {"is": "heirs"}:
                self.heirs = message["codes"]
            case {"is": "moved"}:
                self.moved_to = message["code"]
            case {"is": "frame"}:
                self.display |= message["changes"]
                self.log = ([] if message["afresh"] else self.log) + message["log"]
