"""Shuffles that follow from a seed alone, on any Python. protocol/README.md specifies them."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from struct import pack, unpack

from uno_protocol.cards import Cards

_WORD = 2**32


def shuffled(cards: Cards, seed: bytes, number: int) -> Cards:
    """The round's shuffle of that number, by Fisher and Yates."""
    pile = list(cards)
    words = _words(seed, number)
    for last in range(len(pile) - 1, 0, -1):
        choices = last + 1
        # Words beyond the last whole multiple would favour the low places.
        while (word := next(words)) >= _WORD - _WORD % choices:
            pass
        other = word % choices
        pile[last], pile[other] = pile[other], pile[last]
    return tuple(pile)


def _words(seed: bytes, number: int) -> Iterator[int]:
    for block in count():
        yield from unpack(">8I", sha256(seed + pack(">II", number, block)).digest())
