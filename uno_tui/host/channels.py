"""The host's end of every channel under one invite, from the hello on.

The host may listen on several brokers. Each is a route, known here by its number.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from uno_protocol.club import ClubProof
from uno_protocol.handshake import HELLO, WELCOME, Greetings, Hello, answer, check_seat
from uno_protocol.invite import code_of
from uno_protocol.keys import Entropy, public_key
from uno_protocol.limits import MAX_PRESENT, PACKET_BYTES
from uno_protocol.messages import Farewell, Join, ToHost
from uno_protocol.sealing import Channel, channel_id
from uno_protocol.wire import Unreadable
from uno_tui.host.flow_control import UpdateWindow
from uno_tui.host.token_bucket import TokenBucket

IN_PROCESS = 0
"""The route of guests in the host's own process, which need no broker."""
HANDSHAKES = 192
CLUB_HANDSHAKES = 4 * MAX_PRESENT
"""After a restart everyone comes at once, and each may say hello again before the answer."""
REMEMBERED_HELLOS = 20_000


@dataclass(eq=False)
class Handshake:
    """A hello that has been answered, and whose guest has not joined yet."""

    hello: Hello
    welcome: bytes
    channel: Channel
    number: int
    """Counts handshakes, so that a late one never replaces a newer one."""
    key: bytes = b""
    """The seat's public key, once a join has proved it."""
    welcomed_at: dict[int, float] = field(default_factory=dict)
    """When the welcome was first sent on each route."""
    bucket: TokenBucket = field(default_factory=lambda: TokenBucket(burst=60, per_s=20))
    """The limit on the guest's messages."""


@dataclass(eq=False)
class GuestConnection:
    """The channel of one member of a table or a hall. It stays on the route of its join."""

    handshake: Handshake
    route: int
    table: int
    """The id of the table that it belongs to."""
    member: int
    window: UpdateWindow
    revision: int = -1
    """The state of the table that the last update showed."""
    rounds: int = 0
    """How many of the match's round records the guest holds."""
    farewell: Farewell | None = None
    """Why the club has taken the guest from this table. They are told once that is saved."""
    fetches: dict[type, ToHost] = field(default_factory=dict)
    """The latest of each kind that came while something was unsaved, and waits for its answer."""

    @property
    def channel(self) -> Channel:
        return self.handshake.channel

    def take_fetches(self) -> list[ToHost]:
        fetches, self.fetches = self.fetches, {}
        return list(fetches.values())


class Heard(NamedTuple):
    """A message, and on which channel and route it came."""

    sender: Handshake | GuestConnection
    route: int
    message: ToHost


class Channels:
    """All channels of one invite. The tables of a club and its hall share them.

    On an open broker anyone can record hellos and play them back. A hello that the host has seen
    before therefore draws on a small budget of its own, and never on that of fresh ones.
    """

    def __init__(self, host_key: bytes, entropy: Entropy, club: ClubProof | None) -> None:
        self.dropped = 0
        """How many packets could not be read, or came too fast."""
        self._host_key, self._entropy, self._club = host_key, entropy, club
        self._greetings = Greetings(code_of(public_key(host_key)), entropy)
        self._most_waiting = most = CLUB_HANDSHAKES if club else HANDSHAKES
        self._fresh_hellos = TokenBucket(burst=most // 2, per_s=100 if club else 20)
        self._repeated_hellos = TokenBucket(burst=8, per_s=2)
        self._seen: dict[tuple[bytes, int], None] = {}
        """The keys of recent hellos, with the route of each, oldest first."""
        self._handshakes = 0
        self._waiting: dict[Hello, Handshake] = {}
        self._by_channel: dict[bytes, Handshake | GuestConnection] = {}

    def read(self, packet: bytes, route: int, now: float) -> Handshake | Heard | None:
        """A hello's handshake, whose welcome is to be sent, or a message. None if it is dropped."""
        try:
            if not 0 < len(packet) <= PACKET_BYTES:
                raise Unreadable
            if packet[0] == HELLO:
                return self._greet(packet, route, now)
            return self._open(packet, route)
        except Unreadable:
            self.dropped += 1
            return None

    def connect(
        self, handshake: Handshake, route: int, table: int, member: int, now: float
    ) -> GuestConnection:
        del self._waiting[handshake.hello]
        window = UpdateWindow(now - handshake.welcomed_at.get(route, now))
        connection = GuestConnection(handshake, route, table, member, window)
        self._by_channel[handshake.channel.id] = connection
        return connection

    def is_waiting(self, handshake: Handshake) -> bool:
        return self._waiting.get(handshake.hello) is handshake

    def forget(self, connection: GuestConnection) -> None:
        del self._by_channel[connection.channel.id]

    def _open(self, packet: bytes, route: int) -> Heard:
        if (sender := self._by_channel.get(channel_id(packet))) is None:
            raise Unreadable
        message = sender.channel.open(packet, ToHost)
        handshake = sender if isinstance(sender, Handshake) else sender.handshake
        if isinstance(message, Join) and not handshake.key:
            check_seat(handshake.channel, message)
            handshake.key = message.key
        return Heard(sender, route, message)

    def _greet(self, packet: bytes, route: int, now: float) -> Handshake:
        """A repeated hello gets the same welcome."""
        hello: Hello = self._greetings.open(packet, Hello)
        budget = self._fresh_hellos if self._is_fresh(hello, route) else self._repeated_hellos
        if not budget.take(now):
            raise Unreadable
        handshake = self._waiting.get(hello) or self._begin(hello)
        handshake.welcomed_at.setdefault(route, now)
        return handshake

    def _is_fresh(self, hello: Hello, route: int) -> bool:
        sighting = hello.ephemeral[:8], route
        if sighting in self._seen:
            return False
        if len(self._seen) >= REMEMBERED_HELLOS:
            del self._seen[next(iter(self._seen))]
        self._seen[sighting] = None
        return True

    def _begin(self, hello: Hello) -> Handshake:
        welcome, channel = answer(hello, self._host_key, self._entropy)
        if len(self._waiting) >= self._most_waiting:
            oldest = self._waiting.pop(next(iter(self._waiting)))
            del self._by_channel[oldest.channel.id]
        self._handshakes += 1
        sealed = self._greetings.seal(WELCOME, replace(welcome, club=self._club))
        handshake = Handshake(hello, sealed, channel, self._handshakes)
        self._waiting[hello] = self._by_channel[channel.id] = handshake
        return handshake
