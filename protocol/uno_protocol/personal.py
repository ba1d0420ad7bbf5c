"""A personal token, and the proof with which a new device becomes the member whose token it is."""

from base64 import b32decode
from typing import Annotated

from msgspec import Meta, Struct

from uno_protocol.keys import derive

NUMBER_BYTES = 10
"""A token is a number that says whose it is and a secret of the same length, in base 32."""
TOKEN_PATTERN = "[a-z2-7]{32}"


class PersonalProof(Struct, frozen=True):
    """Shows that a guest has a token, and does not give it away. It holds on one channel only."""

    number: Annotated[bytes, Meta(min_length=NUMBER_BYTES, max_length=NUMBER_BYTES)]
    proof: bytes


def number_of(token: str) -> bytes:
    return b32decode(token, casefold=True)[:NUMBER_BYTES]


def prove_personal(token: str, transcript: bytes) -> PersonalProof:
    return PersonalProof(number_of(token), derive(token.encode(), b"uno personal" + transcript, 16))


def ssh_command(token: str, host: str, port: int) -> str:
    return f"ssh -p {port} {token}@{host}"
