"""Fetching a club's answers, one part at a time, so that they never crowd out the game."""

from typing import NamedTuple

from msgspec import DecodeError, msgpack

from uno_protocol.club_queries import ClubAnswer, ClubQuery
from uno_protocol.messages import ClubPart, FetchClub
from uno_protocol.transfer import Download
from uno_protocol.wire import Unreadable

_read_answer = msgpack.Decoder(ClubAnswer).decode


class ClubAnswered(NamedTuple):
    """A query was answered. Its names are as the host sent them, and not yet fit to be shown."""

    query: ClubQuery
    answer: ClubAnswer


class ClubDownloads:
    """The queries that await an answer. Send `wanted` again and again, and `take` what comes."""

    def __init__(self) -> None:
        self.queries: list[ClubQuery] = []
        self._download, self._checksum = Download(), 0

    def ask(self, query: ClubQuery) -> None:
        """A query takes the place of an earlier one of its kind, and goes first."""
        self.queries = [query, *(each for each in self.queries if type(each) is not type(query))]
        self._download = Download()

    @property
    def wanted(self) -> FetchClub | None:
        return FetchClub(self.queries[0], self._download.wanted.offset) if self.queries else None

    def take(self, message: ClubPart) -> ClubAnswered | None:
        """Add a part. Raises Unreadable for one that is not the next."""
        query, checksum, part = message.query, message.checksum, message.part
        if FetchClub(query, part.offset) != self.wanted:
            raise Unreadable
        if part.offset and checksum != self._checksum:
            self._download = Download()  # The answer has changed since its first part.
            return None
        self._checksum = checksum
        if (whole := self._download.take(part)) is None:
            return None
        self.queries, self._download = self.queries[1:], Download()
        try:
            return ClubAnswered(query, _read_answer(whole))
        except (DecodeError, UnicodeError, RecursionError):
            return ClubAnswered(query, None)
