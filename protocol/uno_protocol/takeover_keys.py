"""The keys and signatures of a takeover."""

from collections.abc import Sequence
from hashlib import sha256

from uno_protocol.invite import code_of
from uno_protocol.keys import derive, public_key, sign, verify
from uno_protocol.takeover import SignedRounds
from uno_protocol.wire import Unreadable, pack


def standby_key(seat_key: bytes, salt: bytes = b"") -> bytes:
    """The host key of the table that the holder of a seat would open. Each match has its salt."""
    return derive(seat_key, b"uno standby" + salt)


def sign_rounds(host_key: bytes, match: bytes, packed: Sequence[bytes]) -> bytes:
    """The host's public key, and its signature of these first rounds of a match."""
    return public_key(host_key) + sign(host_key, _statement(match, packed))


def signer_of(signature: bytes, match: bytes, packed: Sequence[bytes]) -> str:
    """The code of the table whose host signed these rounds. Raises Unreadable if none did."""
    verify(signature[:32], signature[32:], _statement(match, packed))
    return code_of(signature[:32])


def attest(host_key: bytes, match: bytes, packed: Sequence[bytes], source: str) -> bytes:
    """An heir's word that it hosted these rounds, but for those that it had from table `source`."""
    return sign(host_key, _attested(match, packed, source))


def is_attested(signed: SignedRounds, match: bytes, source: str) -> bool:
    """Whether the heir who signed these rounds took the match over from the table `source`."""
    statement = _attested(match, [pack(each) for each in signed.rounds], source)
    try:
        verify(signed.signature[:32], signed.attestation, statement)
    except Unreadable:
        return False
    return True


def digest_of(packed: Sequence[bytes]) -> bytes:
    return sha256(b"".join(packed)).digest()


def _statement(match: bytes, packed: Sequence[bytes]) -> bytes:
    return b"uno rounds" + match + digest_of(packed)


def _attested(match: bytes, packed: Sequence[bytes], source: str) -> bytes:
    return b"uno took over" + match + digest_of(packed) + source.encode()
