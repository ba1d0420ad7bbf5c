"""The keys and signatures of a takeover."""

from collections.abc import Sequence
from hashlib import sha256

from uno_protocol.invite import code_of
from uno_protocol.keys import derive, public_key, sign, verify


def standby_key(seat_key: bytes) -> bytes:
    """The host key of the table that the holder of a seat would open."""
    return derive(seat_key, b"uno standby")


def sign_rounds(host_key: bytes, match: bytes, packed: Sequence[bytes]) -> bytes:
    """The host's public key, and its signature of these first rounds of a match."""
    return public_key(host_key) + sign(host_key, _rounds_digest(match, packed))


def signer_of(signature: bytes, match: bytes, packed: Sequence[bytes]) -> str:
    """The code of the table whose host signed these rounds. Raises Unreadable if none did."""
    verify(signature[:32], signature[32:], _rounds_digest(match, packed))
    return code_of(signature[:32])


def _rounds_digest(match: bytes, packed: Sequence[bytes]) -> bytes:
    return b"uno rounds" + match + sha256(b"".join(packed)).digest()
