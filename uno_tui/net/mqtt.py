"""A link over MQTT. It sends at QoS 0 and reconnects by itself: the protocol mends any loss."""

import asyncio
import contextvars
import logging
import random
import secrets
import time
from collections.abc import Callable
from contextlib import aclosing, suppress

from aiomqtt import MqttCodeError, MqttError

from uno_protocol.limits import PACKET_BYTES
from uno_protocol.problem import Problem, ProblemCode
from uno_tui.net import streams
from uno_tui.net.broker import Broker
from uno_tui.net.link import Deliver
from uno_tui.net.mqtt_client import MqttClient

_FIRST_RETRY_S, _LONGEST_RETRY_S = 0.25, 4.0
_ECHO_S = 2.0
_MARK_BYTES = 9
"""The smallest packet to ourselves: a zero, and what tells this link from others."""
_SLOWEST_BYTES_A_SECOND = 1000
_UNAVAILABLE, _BAD_LOGIN = 136, (134, 135)

_log = logging.getLogger(__name__)


class MqttLink:
    """A Link through one broker."""

    def __init__(self, broker: Broker, id_prefix: str = "uno", needed_bytes: int = 0) -> None:
        """With `needed_bytes`, a broker that does not pass a packet of that size is refused."""
        self.address = broker.address
        """Once connected over TLS, it has the pin of the key that was trusted."""
        self.trouble: Problem | None = Problem("still_connecting", address=broker.address)
        self.round_trip_s = 0.0
        self.broker, self._id_prefix, self._needed_bytes = broker, id_prefix, needed_bytes
        self._tls = broker.tls_context() if broker.address.tls else None
        self._client: MqttClient | None = None
        self._echoes: dict[int, asyncio.Event] = {}
        """The packets to ourselves that are awaited, by their size."""
        self._mark = b"\0" + secrets.token_bytes(_MARK_BYTES - 1)
        """Two links may lead to one broker, and each then hears what the other sends itself."""
        self._tried = asyncio.Event()
        self._was_up = False
        self._task: asyncio.Task[None] | None = None

    async def open(self, topic: str, deliver: Deliver, changed: Callable[[], None]) -> None:
        self._topic, self._deliver, self._changed = topic, deliver, changed
        # aiomqtt reads in the context of the thread that dialled, which knows of no screen.
        self._context = contextvars.copy_context()
        self._echo_topic = topic.replace("+", "echo")
        self._task = asyncio.create_task(self._stay_connected())
        await self._tried.wait()

    def send(self, topic: str, packet: bytes) -> None:
        if self._client and self.trouble is None:
            self._client.publish(topic, packet)

    async def close(self) -> None:
        if self._task is None or self._task.done():
            return
        if (client := self._client) and self.trouble is None:
            # Once this comes back, the broker has passed on all before it, and may stop too.
            await self._echo(client, 1 + 2 * self.round_trip_s)
        self._task.cancel()
        self._tried.set()
        await asyncio.wait([self._task])

    async def _stay_connected(self) -> None:
        pause_s = _FIRST_RETRY_S
        while True:
            try:
                await self._serve()
            except Problem as problem:
                trouble = problem
            except Exception:
                # Whatever aiomqtt makes of an odd login or packet, the link goes on trying.
                _log.exception("The link to %s failed", self.address)
                trouble = Problem("broker_lost", address=self.address)
            if self.trouble is None:
                pause_s = _FIRST_RETRY_S
            if trouble.code == "not_a_broker" and not self._was_up:
                trouble = await self._try_the_other_scheme() or trouble
            self._report(trouble)
            # The jitter keeps the tables of one broker from all coming back at once.
            await asyncio.sleep(pause_s * random.uniform(0.7, 1))
            pause_s = min(2 * pause_s, _LONGEST_RETRY_S)

    def _report(self, trouble: Problem | None) -> None:
        if trouble is None:
            _log.info("Connected to %s, %.0f ms away", self.address, 1000 * self.round_trip_s)
        elif self.trouble is None or self.trouble.code != trouble.code:
            _log.warning("No link to %s: %s", self.address, trouble.code)
        self.trouble, self._was_up = trouble, self._was_up or trouble is None
        self._tried.set()
        asyncio.get_running_loop().call_soon(self._changed)

    async def _serve(self) -> None:
        """Keep one connection until it fails, with a Problem."""
        stream = await streams.open_trusted(self.broker.address, self._tls)
        login = self.address.user, self.broker.password
        client = self._client = MqttClient(stream, self._new_id(), self._arrive, *login)
        async with aclosing(client):
            await self._log_in(client, streams.ANSWER_S + 2 * stream.opening_s)
            self.address = self.address._replace(pin=stream.pin)
            await self._pass_packets(client)

    def _new_id(self) -> str:
        return self._id_prefix + secrets.token_hex(10)

    async def _log_in(self, client: MqttClient, wait_s: float) -> None:
        address, began = self.address, time.monotonic()
        try:
            async with asyncio.timeout(wait_s):
                await client.wait_until_accepted()
        except MqttCodeError as refusal:
            code: ProblemCode = "broker_refused"
            if refusal.rc in _BAD_LOGIN:
                code = "login_refused" if address.user else "login_needed"
            elif refusal.rc == _UNAVAILABLE:
                code = "broker_unavailable"
            raise Problem(code, address=address, user=address.user) from None
        except (MqttError, TimeoutError):
            raise Problem("not_a_broker", address=address) from None
        self.round_trip_s = time.monotonic() - began

    async def _pass_packets(self, client: MqttClient) -> None:
        listening = asyncio.create_task(self._listen(client))
        try:
            await asyncio.gather(client.connection, listening)
        except (MqttError, TimeoutError):
            code: ProblemCode = "packet_refused" if len(self._echoes) > 1 else "broker_lost"
            raise Problem(code, address=self.address, needed=PACKET_BYTES) from None
        finally:
            listening.cancel()

    async def _listen(self, client: MqttClient) -> None:
        """Subscribe, and check the way back: an ACL or a size limit drops packets in silence."""
        # A broker may stall just after its first answer. Asking again waits that out.
        if not (await self._hears_itself(client) or await self._hears_itself(client)):
            raise Problem("topics_denied", address=self.address)
        if self._needed_bytes and not self._was_up:
            limit = await self._largest_packet(client, self._needed_bytes)
            if limit < self._needed_bytes:
                raise Problem("size_limit", address=self.address, limit=limit, needed=PACKET_BYTES)
        self._report(None)

    async def _hears_itself(self, client: MqttClient) -> bool:
        async with asyncio.timeout(2 * streams.ANSWER_S + 4 * self.round_trip_s):
            await client.subscribe(self._topic)
        return await self._echo(client, _ECHO_S + 4 * self.round_trip_s)

    async def _largest_packet(self, client: MqttClient, most: int) -> int:
        """Find by bisection how large a packet the broker passes, up to `most` bytes."""
        passes, fails, size = _MARK_BYTES, most + 1, most
        while size > passes:
            if await self._passes(client, size):
                passes = size
            else:
                fails = size
            size = (passes + fails) // 2
        return passes

    async def _passes(self, client: MqttClient, size: int) -> bool:
        """A broker keeps the order of a topic, so a small packet marks the end of the wait."""
        arrived = self._echoes[size] = asyncio.Event()
        try:
            client.publish(self._echo_topic, self._mark.ljust(size, b"\0"))
            wait_s = streams.ANSWER_S + 4 * self.round_trip_s + 2 * size / _SLOWEST_BYTES_A_SECOND
            if not await self._echo(client, wait_s):
                raise Problem("broker_lost", address=self.address)
        finally:
            del self._echoes[size]
        return arrived.is_set()

    async def _echo(self, client: MqttClient, wait_s: float) -> bool:
        """Send the mark to our own topic, and return whether it came back in time."""
        arrived = self._echoes[_MARK_BYTES] = asyncio.Event()
        client.publish(self._echo_topic, self._mark)
        with suppress(TimeoutError):
            async with asyncio.timeout(wait_s):
                await arrived.wait()
        return arrived.is_set()

    def _arrive(self, packet: bytes) -> None:
        if not packet.startswith(b"\0"):
            asyncio.get_running_loop().call_soon(self._deliver, packet, context=self._context)
        elif packet.startswith(self._mark) and (awaited := self._echoes.get(len(packet))):
            awaited.set()

    async def _try_the_other_scheme(self) -> Problem | None:
        """Advise TLS, or none, only if a broker really answers that way. No login is sent."""
        address = self.address
        with suppress(Problem, TimeoutError, MqttError):
            async with asyncio.timeout(streams.ANSWER_S):
                stream = await streams.open_unverified(address._replace(tls=not address.tls))
                async with aclosing(MqttClient(stream, self._new_id(), self._arrive)) as client:
                    with suppress(MqttCodeError):
                        await client.wait_until_accepted()
            other = address._replace(tls=not address.tls).scheme
            return Problem(
                "tls_not_spoken" if address.tls else "tls_needed", address=address, scheme=other
            )
        return None
