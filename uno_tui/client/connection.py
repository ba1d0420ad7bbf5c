"""The guest's connection to the host: one sealed channel, replaced whenever it falls silent."""

from collections import deque

from uno_protocol.handshake import HELLO, WELCOME, Greetings, GuestHandshake, Welcome
from uno_protocol.keys import Entropy
from uno_protocol.limits import PACKET_BYTES, PING_S, SILENCE_S
from uno_protocol.messages import ToGuest, ToHost
from uno_protocol.referral import REFERRAL, read_referral
from uno_protocol.round_trip import RoundTrip
from uno_protocol.sealing import Channel, channel_id
from uno_protocol.takeover import Warrant
from uno_protocol.wire import Unreadable

FIRST_HELLO_S, LONGEST_HELLO_S = 0.4, 3.0
_OPEN_HANDSHAKES = 5
"""Enough for the welcome to the oldest to be seven seconds on its way."""


class HostConnection:
    """The channel to the host, and the handshakes that make a new one.

    A guest may have several routes to the host, one for each broker, which are known here by
    number. Hellos go out on all of them, and a channel stays on the route of its welcome.
    """

    def __init__(self, code: str, entropy: Entropy, now: float, inbox: bytes | None = None) -> None:
        self.inbox = inbox or entropy(8)
        self.channel: Channel | None = None
        self.welcome: Welcome | None = None
        """That of the present channel."""
        self.referrals: dict[str, Warrant] = {}
        """The warrant of each heir who has answered in the host's place, by its code."""
        self.route = 0
        self.round_trip = RoundTrip()
        self._code, self._entropy = code, entropy
        self._handshakes: deque[tuple[GuestHandshake, float]] = deque(maxlen=_OPEN_HANDSHAKES)
        """Each with the time at which its hello was sent."""
        self._packets: list[bytes] = []
        self._heard_at = self._silent_at = self._hello_at = now
        self._pause_s = FIRST_HELLO_S

    def is_up(self, now: float) -> bool:
        return now < self._silent_at

    def silent_for(self, now: float) -> float:
        """How long nothing has come from the host, or since this connection was made."""
        return now - self._heard_at

    def route_changed(self, route: int, is_up: bool, now: float) -> None:
        """Shake hands at once if the channel's route went down, or a route came up in need."""
        if (route == self.route) if self.is_up(now) else is_up:
            self._expire_at(now)

    def start_again(self, now: float) -> None:
        """Give up the channel, and shake hands for another."""
        self.channel, self._packets = None, []
        self._handshakes.clear()
        self._expire_at(now)

    def takes(self, route: int, packet: bytes) -> bool:
        """Whether a packet from `flush` is to be sent on this route."""
        return route == self.route or packet[0] == HELLO

    def receive(self, packet: bytes, now: float, route: int) -> ToGuest | Channel | None:
        """Return a message, or the new channel that a welcome made. Raises Unreadable."""
        if not 0 < len(packet) <= PACKET_BYTES:
            raise Unreadable
        if packet[0] == REFERRAL:  # It is no sign of life from the host.
            greetings = Greetings(self._code, self._entropy)
            warrant = read_referral(packet, greetings, self._code, self.inbox)
            self.referrals[warrant.heir] = warrant
            return None
        received: ToGuest | Channel
        if packet[0] == WELCOME:
            received = self.channel = self._accept(packet, now)
            self.route = route
        elif self.channel and channel_id(packet) == self.channel.id:
            received = self.channel.open(packet, ToGuest)
        else:
            raise Unreadable
        self._heard_at = now
        self._expire_at(now + max(SILENCE_S, PING_S + 2 * self.round_trip.seconds))
        return received

    def send(self, message: ToHost) -> None:
        if self.channel:
            self._packets.append(self.channel.seal(message))

    def flush(self, now: float) -> list[bytes]:
        """Return the packets to send, with a hello if one is due.

        Every hello is a new one. The host can then tell it from a stranger's recording, and each
        side knows which sending an answer belongs to, and so the round trip.
        """
        if now >= self._hello_at:
            handshake = GuestHandshake(self._code, self.inbox, self._entropy)
            self._handshakes.append((handshake, now))
            self._packets.append(handshake.packet)
            self._hello_at = now + self._pause_s
            self._pause_s = min(2 * self._pause_s, LONGEST_HELLO_S)
        packets, self._packets = self._packets, []
        return packets

    def wake_at(self) -> float:
        return self._hello_at

    def _expire_at(self, at: float) -> None:
        self._silent_at = self._hello_at = at
        self._pause_s = FIRST_HELLO_S

    def _accept(self, welcome: bytes, now: float) -> Channel:
        for handshake, sent_at in self._handshakes:
            try:
                channel = handshake.accept(welcome)
            except Unreadable:
                continue
            self._handshakes.clear()
            self.welcome = handshake.welcome
            self.round_trip = RoundTrip(now - sent_at)
            return channel
        raise Unreadable
