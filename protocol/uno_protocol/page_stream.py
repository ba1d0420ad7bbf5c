"""Messages that arrive once and in order, over a page's channel, whose packets may not.

A message goes in numbered pieces. Every packet says how many the other side's have been heard
without a gap, and the first that is missing is sent again.
`uno_tui/web/relay/stream.js` is the page's.
"""

from collections import deque
from dataclasses import dataclass
from struct import Struct

from uno_protocol.limits import PING_S
from uno_protocol.page_channel import PageChannel
from uno_protocol.round_trip import RoundTrip
from uno_protocol.wire import Unreadable

_HEAD = Struct(">II?H")  # heard; this piece's number, or 0; whether more follow; its length
SMALL_ROOM, LARGE_ROOM = 256 - _HEAD.size, 3968 - _HEAD.size
"""The two sizes to which a piece is padded. A large one holds any hand, on any table."""

_IN_FLIGHT = 8
_MOST_EARLY = 32
"""How far beyond a gap a piece may be, and still be kept."""
_THIN_S = 0.5
"""If a piece takes this much longer than the handshake did, only one is sent at a time."""
_ACKNOWLEDGE_S = 0.05
"""Long enough for the answer to a tap to carry its acknowledgement."""


@dataclass
class _Piece:
    data: bytes
    more: bool
    room: int
    sent_at: float = 0.0
    sendings: int = 0


class PageStream:
    """One side of a stream. Call `flush` after anything else, and again at `wake_at`."""

    def __init__(self, channel: PageChannel, handshake_s: float, now: float, longest: int) -> None:
        """`longest` is the limit on a message from the other side, in bytes."""
        self.channel, self.heard_at = channel, now
        self._handshake_s, self._longest = handshake_s, longest
        # Nothing is known yet of how long a large piece takes.
        self._round_trip = RoundTrip(handshake_s + _THIN_S)
        self._window = _IN_FLIGHT
        self._unacknowledged: deque[_Piece] = deque()
        self._in_flight = self._acknowledged = self._heard = 0
        self._early: dict[int, tuple[bytes, bool]] = {}
        self._arriving = b""
        self._resend_at = now
        self._speak_at = now + PING_S

    @property
    def has_room(self) -> bool:
        """Whether another message would leave at once."""
        return len(self._unacknowledged) < self._window

    @property
    def is_drained(self) -> bool:
        return not self._unacknowledged

    def send(self, message: bytes, padded_to: int = 1) -> None:
        """Queue a message, which is to look no shorter than `padded_to` bytes."""
        size = max(len(message), padded_to)
        room = SMALL_ROOM if size <= SMALL_ROOM else LARGE_ROOM
        self._unacknowledged += (
            _Piece(message[start : start + room], start + room < size, room)
            for start in range(0, size, room)
        )

    def receive(self, packet: bytes, now: float) -> list[bytes]:
        """Return the messages that this packet completes. Raises Unreadable."""
        plain = self.channel.open(packet)
        if len(plain) < _HEAD.size:
            raise Unreadable
        heard, number, more, length = _HEAD.unpack_from(plain)
        if len(self._arriving) + len(plain) > self._longest:
            raise Unreadable
        self.heard_at = now
        self._take_acknowledgement(heard, now)
        if number:
            self._speak_at = min(self._speak_at, now + _ACKNOWLEDGE_S)
        if self._heard < number <= self._heard + _MOST_EARLY:
            self._early[number] = plain[_HEAD.size : _HEAD.size + length], more
        messages = []
        while piece := self._early.pop(self._heard + 1, None):
            data, more = piece
            self._heard, self._arriving = self._heard + 1, self._arriving + data
            if not more:
                messages.append(self._arriving)
                self._arriving = b""
        return messages

    def flush(self, now: float) -> list[bytes]:
        """Return the packets to send now."""
        if self._in_flight and now >= self._resend_at:
            self._round_trip.back_off()
            self._in_flight, self._window = 0, 1
        if not self._in_flight:
            self._resend_at = now + self._round_trip.timeout_s
        packets = []
        while self._in_flight < min(self._window, len(self._unacknowledged)):
            piece = self._unacknowledged[self._in_flight]
            piece.sent_at, piece.sendings = now, piece.sendings + 1
            self._in_flight += 1
            packets.append(self._seal(self._acknowledged + self._in_flight, piece, now))
        if now >= self._speak_at:
            packets.append(self._seal(0, _Piece(b"", False, 0), now))
        return packets

    def wake_at(self) -> float:
        return min(self._speak_at, self._resend_at) if self._in_flight else self._speak_at

    def _seal(self, number: int, piece: _Piece, now: float) -> bytes:
        self._speak_at = now + PING_S
        head = _HEAD.pack(self._heard, number, piece.more, len(piece.data))
        return self.channel.seal(head + piece.data.ljust(piece.room, b"\0"))

    def _take_acknowledgement(self, heard: int, now: float) -> None:
        count = heard - self._acknowledged
        if not 0 < count <= len(self._unacknowledged):
            return
        pieces = [self._unacknowledged.popleft() for _piece in range(count)]
        self._acknowledged, self._in_flight = heard, max(0, self._in_flight - count)
        if all(piece.sendings == 1 for piece in pieces):
            took_s = now - pieces[-1].sent_at
            self._round_trip.measure(took_s)
            self._window = 1 if took_s > self._handshake_s + _THIN_S else _IN_FLIGHT
        self._resend_at = now + self._round_trip.timeout_s
