"""The guard between one connection and amqtt, which by itself limits nothing.

It lets through whole MQTT 3.1.1 packets of bounded size, at a bounded rate, and takes out what
would make the broker remember things: wills, retained messages, lasting sessions, QoS, and
unsubscribing, after which amqtt keeps the filter for ever.
"""

import asyncio
import secrets
import time
from contextlib import suppress

from amqtt.adapters import ReaderAdapter, WriterAdapter

from uno_protocol.limits import PACKET_BYTES
from uno_tui.net.dialling import NO_DELAY
from uno_tui.net.framing import ProtocolViolation, framed, is_publishable, read_header, topic_of

GREETING_S = 5.0
IDLE_S = 30.0
UNREAD_BYTES = 512 * 1024
SUBSCRIPTIONS = 8
TOPIC_BYTES = 128

_CONNECT, _PUBLISH, _SUBSCRIBE, _PING, _DISCONNECT = 0x10, 0x30, 0x82, 0xC0, 0xE0
_RETAIN, _QOS_1, _REPEATED = 0x01, 0x02, 0x08


class PacketBudget:
    """A limit on all guests' packets together, since the broker shares the table's process.

    They queue for it, so a flood delays a player by one packet for each flooder.
    """

    PACKETS_A_SECOND = 1500
    BURST_S = 1.0

    def __init__(self) -> None:
        self._free_at = 0.0
        self._queue = asyncio.Lock()

    def spend(self, packets: float) -> None:
        earliest = time.monotonic() - self.BURST_S
        self._free_at = max(self._free_at, earliest) + packets / self.PACKETS_A_SECOND

    async def wait_turn(self, size: int) -> None:
        async with self._queue:
            if (wait_s := self._free_at - time.monotonic()) > 0:
                await asyncio.sleep(wait_s)
            self.spend(1 + size / 8192)


class BrokerGuard(ReaderAdapter, WriterAdapter):
    """One client's connection, as the reader and the writer that amqtt is given."""

    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        budget: PacketBudget,
        host_prefix: str,
    ) -> None:
        self.peer: tuple[str, int] = (writer.get_extra_info("peername") or ("", 0))[:2]
        self.greeted = self.aborted = False
        self._reader, self._transport = reader, writer.transport
        self._writer = writer  # A writer that is collected closes its connection.
        self._budget = budget
        self._host_prefix = host_prefix.encode()
        self._is_host = False
        self._subscriptions = 0
        self._packet = b""
        with suppress(OSError):
            writer.get_extra_info("socket").setsockopt(*NO_DELAY)

    def abort(self) -> None:
        self.aborted = True
        self._transport.abort()

    async def read(self, n: int = -1) -> bytes:
        if n and not self._packet:
            try:
                async with asyncio.timeout(IDLE_S if self.greeted else GREETING_S):
                    first, body = await self._read_packet()
                if not self._is_host:
                    await self._budget.wait_turn(len(body))
                self._packet = framed(*self._sanitised(first, body))
            except (ProtocolViolation, OSError, EOFError):
                self.abort()
        if n > len(self._packet):
            self.abort()
            # amqtt misses an end that comes as it starts to read, and keeps the session for ever.
            await asyncio.sleep(0)
            raise asyncio.IncompleteReadError(b"", n)
        part, self._packet = self._packet[:n], self._packet[n:]
        return part

    async def _read_packet(self) -> tuple[int, bytes]:
        first, size = await read_header(self._reader)
        if self.aborted or (first == _CONNECT) == self.greeted or size > PACKET_BYTES:
            raise ProtocolViolation
        return first, await self._reader.readexactly(size)

    def _sanitised(self, first: int, body: bytes) -> tuple[int, bytes]:
        """Rewrite a packet so that amqtt reads all of it: any rest would pass unchecked."""
        if first == _CONNECT:
            return first, self._plain_connect(body)
        if first == _SUBSCRIBE:
            return first, self._plain_subscription(body)
        if first & ~(_RETAIN | _QOS_1 | _REPEATED) == _PUBLISH:
            topic = _topic(body, followed_by=2 if first & _QOS_1 else 0)
            # amqtt hangs up on these without ever ending the session.
            if topic.startswith("$") or not is_publishable(topic):
                raise ProtocolViolation
            return first & ~(_RETAIN | _REPEATED), body
        if first in (_PING, _DISCONNECT) and not body:
            return first, body
        raise ProtocolViolation

    def _plain_connect(self, body: bytes) -> bytes:
        """A clean session under an id of our choosing, since amqtt mishandles a repeated one."""
        if not body.startswith(b"\0\x04MQTT") or len(body) < 12:
            raise ProtocolViolation
        self.greeted, self._is_host = True, body[12:].startswith(self._host_prefix)
        clean_session, no_keepalive = b"\x02", b"\0\0"
        return body[:7] + clean_session + no_keepalive + b"\0\x10" + secrets.token_hex(8).encode()

    def _plain_subscription(self, body: bytes) -> bytes:
        plain, rest = body[:2], body[2:]
        while True:
            end = 2 + len(_topic(rest, followed_by=1).encode())
            self._subscriptions += 1
            if self._subscriptions > SUBSCRIPTIONS:
                raise ProtocolViolation
            plain, rest = plain + rest[:end] + b"\0", rest[end + 1 :]
            if not rest:
                return plain

    def write(self, data: bytes) -> None:
        if self.aborted or self._transport.is_closing():
            return
        self._transport.write(data)
        if not self._is_host:
            self._budget.spend(0.25)
            if self._transport.get_write_buffer_size() > UNREAD_BYTES:
                self.abort()

    async def drain(self) -> None:
        """Never wait for a reader: one that is stuck is shed in `write`."""

    def feed_eof(self) -> None:
        self.abort()

    async def close(self) -> None:
        self.abort()

    def get_peer_info(self) -> tuple[str, int]:
        return self.peer

    def get_ssl_info(self) -> None:
        return None


def _topic(data: bytes, followed_by: int) -> str:
    """The topic or filter at the start. It is short, since each is matched against all others."""
    topic = topic_of(data)
    if not 0 < len(topic.encode()) <= min(TOPIC_BYTES, len(data) - 2 - followed_by):
        raise ProtocolViolation
    return topic
