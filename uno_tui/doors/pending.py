"""Connections that have reached a door and are not playing, bounded in number and in time."""

import asyncio
from collections import Counter
from enum import Enum, auto
from typing import NamedTuple, Protocol

MAX_PENDING = 48
"""At each step of their `Progress`."""
PENDING_S = 120.0
"""Time enough to compare a fingerprint and type a key's passphrase."""


class Progress(Enum):
    """How far a connection has come."""

    CONNECTED = auto()
    HANDSHAKING = auto()
    """It speaks the door's protocol."""
    TOKEN_SHOWN = auto()


class Connection(Protocol):
    def abort(self) -> None:
        """Close at once, with nothing more sent."""


class _Pending(NamedTuple):
    address: str
    progress: Progress
    timer: asyncio.TimerHandle


class PendingConnections:
    """The connections that have not logged in, and those that have but ask for no game.

    A newcomer is never refused, so that a crowd locks nobody out: when a step is full, the
    address with the most connections in it loses its oldest. Each step has its own limit, because
    behind a tunnel or a proxy everyone shares one address, and idle connections must not push out
    a friend who is reading a fingerprint.
    """

    def __init__(self, more: int = 0) -> None:
        """A club has room for `more` at each step: a whole office may come at once."""
        self._more = more
        self._pending: dict[Connection, _Pending] = {}

    def add(
        self, connection: Connection, address: str, progress: Progress = Progress.CONNECTED
    ) -> None:
        """Start a connection's time limit."""
        self.discard(connection)
        timer = asyncio.get_running_loop().call_later(PENDING_S, self._drop, connection)
        self._enter(connection, _Pending(address, progress, timer))

    def advance(self, connection: Connection, progress: Progress) -> None:
        """Move a connection to another step, if it is pending. Its time limit runs on."""
        if pending := self._pending.pop(connection, None):
            self._enter(connection, pending._replace(progress=progress))

    def discard(self, connection: Connection) -> None:
        """Stop watching a connection, which has closed or has begun to play."""
        if pending := self._pending.pop(connection, None):
            pending.timer.cancel()

    def drop_all(self) -> None:
        for connection in list(self._pending):
            self._drop(connection)

    def _enter(self, connection: Connection, pending: _Pending) -> None:
        self._pending[connection] = pending
        addresses = {
            each: other.address
            for each, other in self._pending.items()
            if other.progress is pending.progress
        }
        if len(addresses) > MAX_PENDING + self._more:
            counts = Counter(addresses.values())
            self._drop(max(addresses, key=lambda each: counts[addresses[each]]))

    def _drop(self, connection: Connection) -> None:
        self.discard(connection)
        connection.abort()
