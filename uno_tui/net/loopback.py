"""An open stream to a broker, offered on a local port to a client that insists on dialling."""

import asyncio
import re
import socket
from contextlib import suppress

from uno_protocol.limits import PACKET_BYTES
from uno_tui.net.dialling import NO_DELAY
from uno_tui.net.framing import ProtocolViolation, framed, is_publishable, read_header, topic_of
from uno_tui.net.streams import Stream

_LONGEST_PACKET = PACKET_BYTES + 1024
_CONNACK, _PUBLISH, _RETAINED = 0x20, 0x30, 0x31
_ANSWER = re.compile(rb"\x20..|\x90..[\x00\x01\x02\x80]|\xd0", re.DOTALL)
"""The first byte and the body of an answer to a login, to one subscription, or to a ping."""
_HUNG_UP = (OSError, EOFError, ProtocolViolation)


class Loopback:
    """Any account can dial the port, so it serves one caller: whose first packet has `secret`.

    A Unix socket would need no secret, but Windows has none for Python.
    """

    def __init__(self, stream: Stream, secret: bytes) -> None:
        self.hung_up = asyncio.get_running_loop().create_future()
        """Done once the client has gone, as it does on reading to the end of the stream."""
        self.broker_has_answered = False
        self._stream, self._secret = stream, secret
        self._listening = socket.create_server(("127.0.0.1", 0))
        self.address: tuple[str, int] = self._listening.getsockname()
        self._stop_listening = self._listening.close
        self._tasks: list[asyncio.Task[None]] = []

    async def open(self) -> None:
        server = await asyncio.start_server(self._accept, sock=self._listening, start_serving=False)
        self._stop_listening = server.close
        await server.start_serving()

    def close(self) -> None:
        self._stop_listening()
        for task in self._tasks:
            task.cancel()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._tasks.append(task := asyncio.create_task(self._serve(reader, writer)))
        task.add_done_callback(lambda _: writer.transport.abort())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(*_HUNG_UP):
            first, size = await read_header(reader)
            body = await reader.readexactly(size) if size <= _LONGEST_PACKET else b""
            if self._secret and self._secret in body:
                self._secret = b""  # It is spent: the broker is about to learn it.
                self._stop_listening()
                writer.get_extra_info("socket").setsockopt(*NO_DELAY)
                self._tasks.append(asyncio.create_task(self._from_broker(writer)))
                await self._to_broker(framed(first, body), reader)

    async def _to_broker(self, data: bytes, client: asyncio.StreamReader) -> None:
        try:
            while data:
                if not self._stream.is_closing:
                    self._stream.writer.write(data)
                data = await client.read(_LONGEST_PACKET)
        finally:
            self.hung_up.set_result(None)

    async def _from_broker(self, client: asyncio.StreamWriter) -> None:
        broker = self._stream.reader
        with suppress(*_HUNG_UP):
            while True:
                first, size = await read_header(broker)
                if size > _LONGEST_PACKET:
                    # Hanging up would let any stranger on the broker throw us off it.
                    for start in range(0, size, PACKET_BYTES):
                        await broker.readexactly(min(PACKET_BYTES, size - start))
                elif _is_expected(first, body := await broker.readexactly(size)):
                    client.write(framed(first, body))
                    self.broker_has_answered |= first == _CONNACK
                    await client.drain()
        self._stream.abort()
        with suppress(OSError):
            client.write_eof()


def _is_expected(first: int, body: bytes) -> bool:
    """Whether a client at QoS 0 has a use for a packet. aiomqtt spins on a malformed one."""
    if first in (_PUBLISH, _RETAINED):
        return is_publishable(topic_of(body))
    return _ANSWER.fullmatch(bytes([first]) + body) is not None
