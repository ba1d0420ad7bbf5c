"""One MQTT connection: aiomqtt, on a stream that we opened ourselves.

Left to dial, it would try a name's addresses one by one, trust no pin, and buffer a packet of
any length. It cannot be given a socket, so it reaches the stream through a local port.
"""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from math import inf

from aiomqtt import Client, Message, MqttError

from uno_tui.net.dialling import NO_DELAY
from uno_tui.net.loopback import Loopback
from uno_tui.net.streams import Stream

KEEPALIVE_S = 10
_UNSENT_BYTES = 2 * 1024 * 1024


class MqttClient:
    """An MQTT 3.1.1 client at QoS 0. It connects at once, and fails with MqttError."""

    def __init__(
        self,
        stream: Stream,
        secret_id: str,
        on_message: Callable[[bytes], None],
        user: str | None = None,
        password: str | None = None,
    ) -> None:
        self._stream, self._loopback = stream, Loopback(stream, secret_id.encode())
        self._accepted = asyncio.get_running_loop().create_future()
        self._publishing: set[asyncio.Task[None]] = set()

        class Inbox(asyncio.Queue[Message]):
            """It keeps nothing, so a flood waits at the broker and not in our memory."""

            def put_nowait(self, message: Message) -> None:
                on_message(message.payload)

        self._client = Client(
            *self._loopback.address,
            identifier=secret_id,
            username=user,
            password=password,
            keepalive=KEEPALIVE_S,
            timeout=inf,
            queue_type=Inbox,
            socket_options=[NO_DELAY],
        )
        self._client.pending_calls_threshold = sys.maxsize  # It would warn of a large table.
        self.connection = asyncio.create_task(self._stay_connected())
        """It ends only by failing."""

    async def wait_until_accepted(self) -> None:
        """A refusal is an MqttCodeError."""
        verdict = (self._accepted, self.connection)
        # By itself aiomqtt would go on waiting for a broker that has hung up with no answer.
        await asyncio.wait((*verdict, self._loopback.hung_up), return_when=asyncio.FIRST_COMPLETED)
        if self._loopback.broker_has_answered:
            await asyncio.wait(verdict, return_when=asyncio.FIRST_COMPLETED)
        if not self._accepted.done():
            raise (self.connection.done() and self.connection.exception()) or MqttError()

    async def subscribe(self, topic: str) -> None:
        await self._client.subscribe(topic)

    def publish(self, topic: str, payload: bytes) -> None:
        """Send without waiting. If the broker has stopped reading, drop the message instead."""
        if self._stream.writer.transport.get_write_buffer_size() < _UNSENT_BYTES:
            # With a task each, the updates of one move leave in one write.
            self._publishing.add(task := asyncio.create_task(self._publish(topic, payload)))
            task.add_done_callback(self._publishing.discard)

    async def aclose(self) -> None:
        try:
            if not self._accepted.done():
                # Until then aiomqtt closes its socket only on reading the end of the stream.
                self._stream.abort()
                await asyncio.wait([self._loopback.hung_up], timeout=1)
            self.connection.cancel()
            await asyncio.gather(self.connection, return_exceptions=True)
        finally:
            self._stream.abort()
            self._loopback.close()
            for task in (self.connection, *self._publishing):
                task.cancel()

    async def _stay_connected(self) -> None:
        await self._loopback.open()
        async with self._client:
            self._accepted.set_result(None)
            await anext(self._client.messages)  # None comes this way, but a loss is raised here.

    async def _publish(self, topic: str, payload: bytes) -> None:
        if not self._stream.is_closing:
            with suppress(MqttError):
                await self._client.publish(topic, payload)
