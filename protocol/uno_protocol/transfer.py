"""Sending something that is too long for one packet. The receiver asks for one part at a time."""

from zlib import crc32

from uno_protocol.club_queries import ClubAnswer
from uno_protocol.messages import ClubPart, FetchClub, FetchPart, Part
from uno_protocol.wire import Unreadable, pack

PART_BYTES = 4000
"""No longer than a large update, so that a part does not block a thin link."""
_MOST_BYTES = 16 * 1024 * 1024


def part_of(data: bytes, fetch: FetchPart) -> Part:
    return Part(fetch.offset, len(data), data[fetch.offset : fetch.offset + PART_BYTES])


def club_part_of(answer: ClubAnswer, fetch: FetchClub) -> ClubPart:
    data = pack(answer)
    return ClubPart(fetch.query, crc32(data), part_of(data, FetchPart(fetch.offset)))


class Download:
    """The parts that have arrived so far."""

    def __init__(self) -> None:
        self._data = bytearray()

    @property
    def wanted(self) -> FetchPart:
        return FetchPart(len(self._data))

    def take(self, part: Part) -> bytes | None:
        """Add a part, and return the whole if it was the last. Raises Unreadable for a misfit."""
        if part.offset != len(self._data) or part.total > _MOST_BYTES or not part.data:
            raise Unreadable
        self._data += part.data
        return bytes(self._data) if part.is_last else None
