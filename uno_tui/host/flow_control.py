"""Sending a guest no more updates than its link can carry.

Every update holds the whole view, so one that has to wait is not queued: the next one that goes
out takes its place. A thin link then shows fewer positions, and never falls behind.
"""

from collections import deque
from typing import NamedTuple

from uno_protocol.round_trip import RoundTrip
from uno_protocol.transfer import PART_BYTES

MAX_WINDOW = 8
_QUEUE_S = 0.5
"""How long the updates in flight may keep a newer one waiting on the link."""
_UNMEASURED_S = 1.5
"""What an update is taken to need on top of a small packet, until one has been timed."""
_TRUSTED_S = 1.0
"""The most that a handshake alone counts for in a race: one lost packet would lengthen it."""
_REMEMBERED = 64


class _InFlight(NamedTuple):
    seq: int
    sent_at: float
    upto: int


class UpdateWindow:
    """The updates that are on their way to one guest, and whether another may follow them."""

    def __init__(self, handshake_s: float) -> None:
        self.seq = 0
        """The number of the last update."""
        self.log_sent = 0
        """The number of the last log entry that an update covered."""
        self._empty_link_s = handshake_s
        self._round_trip = RoundTrip(handshake_s + _UNMEASURED_S)
        self._is_timed = False
        self._in_flight: deque[_InFlight] = deque(maxlen=_REMEMBERED)
        self._size = 1
        self._progress_at = 0.0
        self._rewound_at = 0
        """Updates up to this one are known to have a gap in the log before them."""
        self._resend = False

    @property
    def round_trip_s(self) -> float:
        """From sending an update to hearing that it arrived, as far as that has been measured."""
        return self._round_trip.seconds if self._is_timed else min(self._empty_link_s, _TRUSTED_S)

    @property
    def expected_round_trip_s(self) -> float:
        """The same, but allowing for a thin link as long as it might be one."""
        return self._round_trip.seconds

    @property
    def spare_bytes(self) -> int:
        """How much longer than usual an update may be, without blocking this link."""
        return self._size * PART_BYTES

    def is_in_flight(self, seq: int) -> bool:
        return bool(self._in_flight) and self._in_flight[0].seq <= seq

    def wants(self, is_news: bool) -> bool:
        """Whether to send an update now."""
        return self._resend or (is_news and len(self._in_flight) < self._size)

    def sent(self, upto: int, now: float) -> None:
        if not self._in_flight:
            self._progress_at = now
        self.seq, self.log_sent, self._resend = self.seq + 1, upto, False
        self._in_flight.append(_InFlight(self.seq, now, upto))

    def acknowledge(self, seq: int, heard: int, is_prompt: bool, now: float) -> None:
        """The guest has update `seq`, and the log up to `heard`. A prompt word times the link."""
        arrived = None
        while self.is_in_flight(seq):
            arrived, self._progress_at = self._in_flight.popleft(), now
        if arrived and is_prompt:
            self._measure(now - arrived.sent_at)
        if arrived and heard < arrived.upto and seq > self._rewound_at:
            self._rewind(heard)
        elif self._in_flight and not arrived:
            self.resend_if_lost(heard, now)

    def resend_if_lost(self, heard: int | None, now: float) -> None:
        """The guest is missing an update. Send another, unless that one may still arrive."""
        if self._in_flight:
            if now < self._progress_at + self._round_trip.timeout_s:
                return
            self._round_trip.back_off()
            self._progress_at = now
        self._rewind(self.log_sent if heard is None else heard)

    def _rewind(self, heard: int) -> None:
        if heard < self.log_sent:
            self.log_sent, self._rewound_at = heard, self.seq
        self._resend = True

    def _measure(self, seconds: float) -> None:
        if self._is_timed:
            self._round_trip.measure(seconds)
        else:
            self._round_trip, self._is_timed = RoundTrip(seconds), True
        self._empty_link_s = min(self._empty_link_s, seconds)
        transfer_s = max(seconds - self._empty_link_s, _QUEUE_S / MAX_WINDOW)
        self._size = min(1 + int(_QUEUE_S / transfer_s), MAX_WINDOW)
