"""A link over MQTT. It sends at QoS 0 and reconnects by itself: the protocol mends any loss."""

import asyncio
import logging
import random
import secrets
import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context

import aiomqtt
from aiomqtt.exceptions import MqttConnectError

from uno_protocol.problem import Problem
from uno_tui.net.broker import Broker, reach, speaks_tls
from uno_tui.net.link import Deliver

KEEPALIVE_S = 10
_ANSWER_S = 2.5
_FIRST_RETRY_S, _LONGEST_RETRY_S = 0.25, 4.0
_WAITING_PACKETS = 512
_SOCKET_FULL_S = 0.005
_BAD_LOGIN = (134, 135)
_ECHO = b"\0"

logging.getLogger("mqtt").addHandler(logging.NullHandler())


class MqttLink:
    def __init__(self, broker: Broker, id_prefix: str = "uno") -> None:
        self.trouble: Problem | None = None
        self._broker = broker
        self._tls = broker.tls_context()
        self._id_prefix = id_prefix
        self._waiting: deque[tuple[str, bytes]] = deque(maxlen=_WAITING_PACKETS)
        self._to_send = asyncio.Event()
        self._tried, self._echoed = asyncio.Event(), asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    async def open(self, topic: str, deliver: Deliver, changed: Callable[[], None]) -> None:
        self._topic, self._deliver, self._changed = topic, deliver, changed
        # paho's reader is set up from a thread, and so lacks the caller's context variables.
        # Without them, a Textual timer that a packet starts cannot find its app.
        self._context = copy_context()
        self._task = asyncio.create_task(self._stay_connected())
        await self._tried.wait()

    def send(self, topic: str, packet: bytes) -> None:
        if self.trouble is None:
            self._waiting.append((topic, packet))
            self._to_send.set()

    async def close(self) -> None:
        if self._task is None:
            return
        if self._tried.is_set() and self.trouble is None:
            # Once this comes back, the broker has passed on all before it, and may stop too.
            self._echoed.clear()
            self.send(self._topic, _ECHO)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._echoed.wait(), 1)
        self._task.cancel()
        await asyncio.wait([self._task], timeout=1)

    async def _stay_connected(self) -> None:
        pause_s = _FIRST_RETRY_S
        task = asyncio.current_task()
        # aiomqtt can turn a cancellation into an error of its own.
        while task and not task.cancelling():
            try:
                await self._serve()
            except Exception as error:
                # Whatever paho makes of an odd login or packet, the link goes on trying.
                lost = Problem("broker_lost", address=self._broker.address)
                problem = error if isinstance(error, Problem) else lost
                if self.trouble is None:
                    pause_s = _FIRST_RETRY_S
                self._waiting.clear()
                self._report(problem)
            # The jitter keeps the tables of one broker from all coming back at once.
            await asyncio.sleep(pause_s * random.uniform(0.7, 1))
            pause_s = min(2 * pause_s, _LONGEST_RETRY_S)

    def _report(self, trouble: Problem | None) -> None:
        self.trouble = trouble
        self._tried.set()
        asyncio.get_running_loop().call_soon(self._changed, context=self._context)

    async def _serve(self) -> None:
        """One connection, until it fails with a Problem."""
        address, connected = self._broker.address, False
        await reach(address, self._tls)
        try:
            async with self._client() as client:
                connected = True
                await self._pass_packets(client)
        except MqttConnectError as refusal:
            if refusal.rc not in _BAD_LOGIN:
                raise Problem("broker_refused", address=address) from None
            code = "login_refused" if self._broker.user else "login_needed"
            raise Problem(code, address=address, user=self._broker.user) from None
        except (aiomqtt.MqttError, OSError):
            if connected:
                raise Problem("broker_lost", address=address) from None
            wants_tls = not address.tls and await speaks_tls(address)
            raise Problem("tls_needed" if wants_tls else "not_a_broker", address=address) from None

    def _client(self) -> aiomqtt.Client:
        arrive = self._arrive

        class NoQueue(asyncio.Queue[aiomqtt.Message]):
            """aiomqtt would queue a flood without end. This way TCP holds the sender back."""

            def put_nowait(self, message: aiomqtt.Message) -> None:
                arrive(message.payload)

        broker = self._broker
        return aiomqtt.Client(
            broker.address.host,
            broker.address.port,
            username=broker.user,
            password=broker.password,
            identifier=self._id_prefix + secrets.token_hex(10),
            tls_context=self._tls,
            keepalive=KEEPALIVE_S,
            timeout=_ANSWER_S,
            queue_type=NoQueue,
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        )

    def _arrive(self, packet: bytes) -> None:
        if packet == _ECHO:
            self._echoed.set()
        else:
            asyncio.get_running_loop().call_soon(self._deliver, packet, context=self._context)

    async def _listen(self, client: aiomqtt.Client) -> None:
        """A broker's ACL denies in silence, so see that a packet to ourselves comes back."""
        self._echoed.clear()
        await client.subscribe(self._topic)
        await client.publish(self._topic, _ECHO)
        try:
            await asyncio.wait_for(self._echoed.wait(), _ANSWER_S)
        except TimeoutError:
            raise Problem("topics_denied", address=self._broker.address) from None

    async def _pass_packets(self, client: aiomqtt.Client) -> None:
        async def until_disconnected() -> None:
            await anext(client.messages)

        async def listen_and_publish() -> None:
            await self._listen(client)
            self._report(None)
            await self._publish(client)

        # Watched from the start, or a broker that hangs up would look like an ACL that denies.
        tasks = [asyncio.create_task(each()) for each in (until_disconnected, listen_and_publish)]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _publish(self, client: aiomqtt.Client) -> None:
        """Straight to the socket: aiomqtt spends four turns of the event loop on each packet."""
        paho = client._client
        # With nobody to tell that it wants to write, paho writes at once.
        paho.on_socket_register_write = None
        while True:
            while self._waiting:
                paho.publish(*self._waiting.popleft())
                while paho.want_write():
                    await asyncio.sleep(_SOCKET_FULL_S)
                    paho.loop_write()
            self._to_send.clear()
            await self._to_send.wait()
