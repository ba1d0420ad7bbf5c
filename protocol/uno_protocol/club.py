"""How a host proves that its invite belongs to a club, whose key outlasts every invite."""

from typing import Annotated

from msgspec import Meta, Struct

from uno_protocol.deal import Bytes32
from uno_protocol.keys import public_key, sign, verify
from uno_protocol.problem import BadInput
from uno_protocol.text import cells, plain

CLUB_NAME_CELLS = 32
_CLUB_NAME_CHARACTERS = 64


class ClubProof(Struct, frozen=True):
    """A club's key and name, bound to one host key.

    Each key signs the other, since any holder of the invite could rewrite the welcome around it.
    """

    key: Bytes32
    name: Annotated[str, Meta(max_length=_CLUB_NAME_CHARACTERS)]
    by_club: bytes
    by_host: bytes


def prove_club(club_key: bytes, name: str, host_key: bytes) -> ClubProof:
    club, host = public_key(club_key), public_key(host_key)
    statement = _statement(club, name, host)
    return ClubProof(club, name, sign(club_key, statement), sign(host_key, statement))


def check_club(proof: ClubProof, host: bytes) -> None:
    """Raise Unreadable unless the club and the host with this public key vouch for each other."""
    statement = _statement(proof.key, proof.name, host)
    verify(proof.key, proof.by_club, statement)
    verify(host, proof.by_host, statement)


def _statement(club: bytes, name: str, host: bytes) -> bytes:
    return b"uno club" + club + host + name.encode()


def checked_club_name(typed: str) -> str:
    """A typed name as plain text. Raises BadInput if it is invisible or too long."""
    name = plain(typed)
    if not cells(name):
        raise BadInput("name_empty")
    if cells(name) > CLUB_NAME_CELLS or len(name) > _CLUB_NAME_CHARACTERS:
        raise BadInput("name_too_long", limit=CLUB_NAME_CELLS)
    return name
