"""The embedded broker: amqtt, behind a socket of our own so that every cost has a bound."""

import asyncio
import logging
import secrets
import socket
from contextlib import suppress

from amqtt.broker import Broker

from uno_tui.net.broker_guard import BrokerGuard, PacketBudget

CONNECTIONS = 128
CONNECTIONS_AN_ADDRESS = 64

# amqtt warns of every stranger's bad manners, which would print over the screen.
for _name in ("amqtt", "transitions"):
    logging.getLogger(_name).addHandler(logging.NullHandler())
    logging.getLogger(_name).propagate = False


class EmbeddedBroker:
    """An MQTT broker with no login, in the host's own process."""

    def __init__(self, listening: socket.socket, more: int = 0) -> None:
        """It takes `more` connections than one table needs, and all may share an address."""
        self._more = more
        self.port: int = listening.getsockname()[1]
        self.host_prefix = secrets.token_hex(8)
        """A client whose id starts like this is the host, and is never held back."""
        self.connections: dict[BrokerGuard, asyncio.Task[None]] = {}
        self._listening = listening
        self._budget = PacketBudget()
        self._server: asyncio.Server | None = None
        self._broker = Broker(
            {
                "listeners": {"default": {"type": "external", "bind": "none"}},
                "plugins": {
                    "amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}
                },
            }
        )

    async def start(self) -> None:
        await self._broker.start()
        self._server = await asyncio.start_server(self._accept, sock=self._listening)

    async def stop(self, patience_s: float = 0) -> None:
        """Cut every connection and then stop amqtt, which can hang on one that is open.

        Clients first have `patience_s` to read what was sent to them and hang up by themselves.
        """
        if self._server is None:
            self._listening.close()
            return
        self._server.close()
        if self.connections and patience_s:
            await asyncio.wait(self.connections.values(), timeout=patience_s)
        for guard in self.connections:
            guard.abort()
        if self.connections:
            await asyncio.wait(self.connections.values(), timeout=1)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._broker.shutdown(), 1)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        guard = BrokerGuard(reader, writer, self._budget, self.host_prefix)
        if self._make_room(guard):
            self.connections[guard] = asyncio.create_task(self._serve(guard))
        else:
            guard.abort()

    def _make_room(self, newcomer: BrokerGuard) -> bool:
        """Whether there is room, once a connection that has not even logged in has given way."""
        open_now = [each for each in self.connections if not each.aborted]
        rivals = [each for each in open_now if each.peer[0] == newcomer.peer[0]]
        if len(rivals) < CONNECTIONS_AN_ADDRESS + self._more:
            if len(open_now) < CONNECTIONS + self._more:
                return True
            rivals = open_now
        silent = next((each for each in rivals if not each.greeted), None)
        if silent:
            silent.abort()
        return silent is not None

    async def _serve(self, guard: BrokerGuard) -> None:
        try:
            # Whatever junk makes amqtt raise ends that one connection and nothing else.
            with suppress(Exception):
                await self._broker.external_connected(guard, guard, "default")
        finally:
            guard.abort()
            del self.connections[guard]
