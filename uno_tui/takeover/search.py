"""Asking at several invites at once whether a table is open there."""

from collections.abc import Sequence
from contextlib import suppress

from uno_protocol.handshake import prove_seat
from uno_protocol.invite import Invite
from uno_protocol.keys import Entropy, public_key
from uno_protocol.messages import Inquiry, TableFound
from uno_protocol.problem import Problem
from uno_protocol.sealing import Channel
from uno_protocol.takeover import Rank
from uno_protocol.wire import Unreadable
from uno_tui.client.connection import HostConnection

_ASK_AGAIN_S = 1.0


class Search:
    """One connection for each invite. They share an inbox, so one subscription serves a broker."""

    def __init__(self, entropy: Entropy, seat_key: bytes | None = None) -> None:
        """A host gives its own `seat_key`, so that a rival can tell whose table is asking."""
        self.inbox = entropy(8)
        self.match = b""
        """The id of the match that is looked for."""
        self.found: dict[Invite, TableFound] = {}
        """The answer of each table that has given one."""
        self._entropy, self._seat_key = entropy, seat_key
        self._connections: dict[Invite, HostConnection] = {}
        self._ask_at = 0.0

    @property
    def invites(self) -> list[Invite]:
        return list(self._connections)

    def look_at(self, invites: Sequence[Invite], now: float) -> None:
        """Search these invites from now on, and no others."""
        before = self._connections
        self._connections = {
            invite: before.get(invite)
            or HostConnection(invite.code, self._entropy, now, self.inbox)
            for invite in invites
        }
        self.found = {invite: each for invite, each in self.found.items() if invite in invites}

    def is_reachable(self, invite: Invite) -> bool:
        """Whether a handshake has succeeded there, even if no table has opened yet."""
        return invite in self._connections and self._connections[invite].channel is not None

    def link_came_up(self, now: float) -> None:
        for connection in self._connections.values():
            if not connection.is_up(now):
                connection.route_changed(0, True, now)

    def receive(self, packet: bytes, now: float) -> None:
        for invite, connection in self._connections.items():
            with suppress(Unreadable, Problem):
                if isinstance(message := connection.receive(packet, now, 0), TableFound):
                    self.found[invite] = message
                else:
                    self._ask_at = now
                return

    def flush(self, now: float, rank: Rank | None = None) -> list[tuple[Invite, bytes]]:
        """Return the packets to send, each on every broker of its invite. A host gives its rank."""
        if now >= self._ask_at:
            self._ask_at = now + _ASK_AGAIN_S
            for connection in self._connections.values():
                if connection.channel and connection.is_up(now):
                    connection.send(self._inquiry(connection.channel, rank))
        connections = self._connections.items()
        return [(invite, packet) for invite, each in connections for packet in each.flush(now)]

    def wake_at(self) -> float | None:
        hellos = [connection.wake_at() for connection in self._connections.values()]
        return min(self._ask_at, *hellos) if hellos else None

    def _inquiry(self, channel: Channel, rank: Rank | None) -> Inquiry:
        if (key := self._seat_key) is None:
            return Inquiry(self.match, rank)
        return Inquiry(self.match, rank, public_key(key), prove_seat(channel, key))
