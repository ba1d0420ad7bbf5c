"""Sending each message that the host has yet to act on, again and again until it has."""

from typing import NamedTuple

from uno_protocol.messages import Reveal, ToHost
from uno_tui.client.connection import HostConnection


class _Attempt(NamedTuple):
    at: float
    is_repeat: bool


class Repeats:
    """The last sending of each such message on one channel."""

    def __init__(self, connection: HostConnection) -> None:
        self._connection = connection
        self._attempts: dict[ToHost, _Attempt] = {}

    def send(self, owed: list[ToHost], now: float) -> None:
        """Send what is new in `owed`, and repeat what has gone unanswered for too long."""
        round_trip, before, self._attempts = self._connection.round_trip, self._attempts, {}
        timeout_s = round_trip.timeout_s
        for message in owed:
            attempt = before.pop(message, None)
            if attempt is None or now >= attempt.at + timeout_s:
                self._connection.send(message)
                attempt = _Attempt(now, is_repeat=attempt is not None)
                if attempt.is_repeat and round_trip.timeout_s == timeout_s:
                    round_trip.back_off()
            self._attempts[message] = attempt
        for message, attempt in before.items():
            # A secret stays owed until the last seat has sent its own, so it measures nothing.
            if not (attempt.is_repeat or isinstance(message, Reveal)):
                round_trip.measure(now - attempt.at)

    def due_at(self) -> list[float]:
        timeout_s = self._connection.round_trip.timeout_s
        return [attempt.at + timeout_s for attempt in self._attempts.values()]
