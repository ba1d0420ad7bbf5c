"""A door's credentials. All are derived from the table's door key, so they outlast a restart.

The table's token is the one that the host passes on, and lets anyone ask for a place. A personal
token leads back to one guest's place. When a club replaces its invite, the table's token changes.
A personal one still says who someone is, but admits only together with that.
"""

import re
import unicodedata
from base64 import b32encode
from collections import Counter
from hmac import compare_digest
from typing import NamedTuple
from urllib.parse import unquote

from uno_protocol.keys import Entropy, derive, public_key
from uno_protocol.personal import NUMBER_BYTES, number_of

_BYTES = NUMBER_BYTES
_LONGEST_TEXT = 1024
_MOST_LETTERS = 96
"""Anyone can have a text searched, and each stretch of it costs a proof."""


class SeatClaim(NamedTuple):
    """One guest's identity at the table, whether or not they have sat down yet."""

    seat_key: bytes
    """The private key with which their client joins."""
    token: str
    """Their personal token."""
    own_key: bytes = b""
    """The public key of a page that holds its own. The client then joins with the host's word."""

    @property
    def key(self) -> bytes:
        """The public key to which their place belongs."""
        return self.own_key or public_key(self.seat_key)

    def __repr__(self) -> str:
        return "SeatClaim(...)"


class Tokens:
    """Makes and checks one table's tokens. It stores none."""

    def __init__(
        self, door_key: bytes, earlier_invites: int = 0, voided: Counter[bytes] | None = None
    ) -> None:
        """`voided` is that of a club's `Members`."""
        self._key, self._voided = door_key, voided
        marks = [b"", *(b" %d" % number for number in range(1, earlier_invites + 1))]
        tokens = [_encode(derive(door_key, b"uno door token" + mark, _BYTES)) for mark in marks]
        self.table = tokens.pop()
        """The table's token."""
        self.replaced = tokens
        """Those that it had before, the oldest first. They open nothing."""

    def opens_table(self, text: str) -> bool:
        """Whether the table's token is in this text."""
        return any(compare_digest(each, self.table) for each in _candidates(text, len(self.table)))

    def admits(self, text: str) -> bool:
        """Whether the holder of a personal token may come in by this text."""
        return not self.replaced or self.opens_table(text)

    def at_doors(self, claim: SeatClaim) -> str:
        """What stands in a guest's own link or ssh command."""
        return claim.token + self.table if self.replaced else claim.token

    def fresh(self, entropy: Entropy) -> SeatClaim:
        """A new claim, for a guest who cannot be told from any other."""
        return self.of_number(entropy(_BYTES))

    def of_public_key(self, public: bytes) -> SeatClaim:
        """The claim of a guest who has proved that they hold this key."""
        return self.of_number(derive(self._key, b"uno door ssh key" + public, _BYTES))

    def of_personal(self, text: str) -> SeatClaim | None:
        """The claim behind a personal token in this text, if this table gave one out."""
        for token in _candidates(text, 2 * len(self.table)):
            claim = self.of_number(number_of(token))
            if compare_digest(token, claim.token):
                return claim
        return None

    def is_void(self, claim: SeatClaim) -> bool:
        """Whether a claim's token has been replaced since it was checked."""
        return bool(claim.token) and self.of_personal(claim.token) is None

    def of_number(self, number: bytes) -> SeatClaim:
        """A personal token is the guest's number and a proof that this table gave it out."""
        seat_key, mark = derive(self._key, b"uno door seat" + number), b""
        if voided := self._voided:  # A number leads to a key that begins with it, or to its own.
            times = voided[number] + voided[public_key(seat_key)[:_BYTES]]
            mark = b" %d" % times if times else b""
        proof = derive(self._key, b"uno door proof" + number + mark, _BYTES)
        return SeatClaim(seat_key, _encode(number + proof))


def _encode(data: bytes) -> str:
    """Letters and digits only, which mean nothing to a shell, to ssh or in a URL."""
    return b32encode(data).decode().lower()


def _candidates(text: str, length: int) -> list[str]:
    """Every stretch that could be a token, whatever a chat has put round it or inside it."""
    typed = unicodedata.normalize("NFKC", unquote(text[:_LONGEST_TEXT])).lower()
    letters = re.sub("[^a-z2-7]", "", typed)[:_MOST_LETTERS]
    return [letters[start : start + length] for start in range(len(letters) - length + 1)]
