"""The checked deal: everyone promises randomness of their own before anyone reveals it."""

from collections.abc import Sequence
from hashlib import sha256
from struct import pack
from typing import Annotated

from msgspec import Meta, Struct

from uno_protocol.events import Event, Seat
from uno_protocol.view import View

Bytes32 = Annotated[bytes, Meta(min_length=32, max_length=32)]
HOST = 255
"""Stands for the host where a seat's number goes."""
AUTOMATIC = " "
"""Before a step, says that the host chose it: for its bot, as a stand-in, or by the turn clock.

It is no field, since a guest would drop one that it does not know, and so spoil the signature.
"""


class Promises(Struct, frozen=True):
    """The commitments to a deal's randomness: the host's, and that of each seat which gave one."""

    host: Bytes32
    seats: tuple[Bytes32 | None, ...]


class RoundRecord(Struct, frozen=True, omit_defaults=True):
    """All that the host reveals when a round is over."""

    promises: Promises
    host_secret: Bytes32
    secrets: tuple[Bytes32 | None, ...]
    steps: str
    """One a line, as the referee writes them. Some begin with `AUTOMATIC`."""
    scores: tuple[int, ...]
    winners: tuple[Seat, ...]
    early_winners: tuple[Seat, ...] = ()
    """The leaders, if the match was ended with this round before the target was reached."""
    hinted: bool = False
    """A hint was taken in this round or an earlier one."""


class Transcript(Struct):
    """What one guest was shown of one round, kept to compare with the host's record."""

    seat: int | None
    secret: bytes | None = None
    """The guest's own randomness, if it saw this deal being prepared."""
    host_promises: list[bytes] = []
    """More than one means that the deal was begun again."""
    final_promises: list[Promises] = []
    """Every list that was shown as the final one, before this guest revealed anything."""
    views: list[tuple[int, View]] = []
    events: dict[int, list[Event]] = {}
    after_abandoned_deal: bool = False
    """The match before this one was given up between its first promises and its first cards."""


def promise(match: bytes, round: int, seat: int, secret: bytes) -> bytes:
    """The hash that commits a seat to a secret. It covers the place, so it cannot be copied."""
    return sha256(b"uno promise" + match + pack(">IB", round, seat) + secret).digest()


def seed_of(host_secret: bytes, secrets: Sequence[bytes | None]) -> bytes:
    """The seed of a round's shuffles, from everyone's secrets."""
    parts = [b"\0" if secret is None else b"\1" + secret for secret in secrets]
    return sha256(b"uno seed" + host_secret + b"".join(parts)).digest()
