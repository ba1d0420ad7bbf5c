"""The real runtime in the test's own event loop, and bare MQTT to meddle with it."""

import asyncio
from contextlib import AsyncExitStack, suppress
from random import Random

from tools.harness.table import ONE_ROUND
from tools.harness.terminal import PATIENCE_S
from uno_protocol.requests import MakeMove, Ready
from uno_tui.bots.easy import easy
from uno_tui.host.policies import ONE_MATCH
from uno_tui.host.saved_table import TableOptions
from uno_tui.runtime.hosting.place import open_place
from uno_tui.runtime.hosting.table_config import NetworkOptions, TableConfig, TableToOpen
from uno_tui.runtime.playing.session import join_table
from uno_tui.storage.seats import JoinTarget

ON_LOOPBACK = NetworkOptions(bind="127.0.0.1", port=0)


async def until(condition):
    """Returns the condition's first true value. The limit only keeps a failure from hanging."""
    pause_s = 0.002
    async with asyncio.timeout(PATIENCE_S):
        while not (value := condition()):
            await asyncio.sleep(pause_s)
            # Asking often in a long wait takes the processor from what is waited for.
            pause_s = min(1.05 * pause_s, 0.02)
    return value


def new_table(rules=ONE_ROUND, network=ON_LOOPBACK, policies=ONE_MATCH, **options):
    return TableToOpen(
        TableConfig(TableOptions("classic", rules, policies, pace_s=0, **options), network)
    )


class Running(AsyncExitStack):
    """Whatever is opened through it is closed with it."""

    async def host(self, to_open):
        hosted = await open_place(to_open)
        self.push_async_callback(hosted.close, "broken_off")
        return hosted

    async def join(self, hosted, name, **kind):
        session = await join_table(JoinTarget(str(hosted.invite)), name, **kind)
        self.push_async_callback(session.end, "broken_off")
        return session

    async def connect(self, port, client_id=None, **greeting):
        """With no id it says nothing, and otherwise it is let in."""
        wire = Wire(*await asyncio.open_connection("127.0.0.1", port))
        self.callback(wire.writer.transport.abort)
        if client_id:
            wire.write(connect(client_id, **greeting))
            assert await wire.read() == (0x20, b"\0\0")
        return wire


async def play(guests, done):
    """The guests play as `easy`."""
    dice = Random(0)

    def act():
        for guest in guests:
            table = guest.table
            if table.view and table.seat is not None and not guest.client.requests:
                if table.view.my_turn:
                    guest.ask(MakeMove(table.decision, easy(table.view, [], dice)))
                elif table.stage == "scores" and not table.me.ready:
                    guest.ask(Ready(table.round))

    await until(lambda: done() or act())


def text(value):
    data = value.encode() if isinstance(value, str) else value
    return len(data).to_bytes(2) + data


def packet(first, body=b""):
    length, size = b"", len(body)
    while size > 127:
        size, digit = divmod(size, 128)
        length += bytes([digit + 128])
    return bytes([first]) + length + bytes([size]) + body


def connect(client_id, flags=0x02, rest=b""):
    return packet(0x10, text("MQTT") + bytes([4, flags, 0, 0]) + text(client_id) + rest)


def publish(topic, payload, first=0x30):
    return packet(first, text(topic) + payload)


def subscribe(*filters):
    return packet(0x82, b"\0\1" + b"".join(text(each) + b"\0" for each in filters))


class Wire:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.write = writer.write

    async def read(self):
        async with asyncio.timeout(PATIENCE_S):
            first, digit = await self.reader.readexactly(2)
            size, shift = digit & 127, 7
            while digit & 128:
                (digit,) = await self.reader.readexactly(1)
                size, shift = size + ((digit & 127) << shift), shift + 7
            return first, await self.reader.readexactly(size)

    async def listen(self, topic_filter):
        self.write(subscribe(topic_filter))
        assert (await self.read())[0] == 0x90
        return self

    async def message(self):
        first, body = await self.read()
        assert first >> 4 == 3
        end = 2 + int.from_bytes(body[:2])
        return body[2:end].decode(), body[end:]

    async def hung_up(self):
        """All that came before the broker hung up."""
        async with asyncio.timeout(PATIENCE_S):
            with suppress(ConnectionError):
                return await self.reader.read()
        return b""
