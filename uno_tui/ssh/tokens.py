"""The door's credentials. All follow from the table's door key, so they outlast a restart."""

import os
from base64 import b32decode, b32encode
from hmac import compare_digest
from typing import NamedTuple

from uno_protocol.keys import derive

_BYTES = 10


class Stay(NamedTuple):
    """One guest's claim to a place, whether or not they have sat down yet."""

    seat_key: bytes
    token: str
    """The personal token, which leads to this seat from any machine."""

    def __repr__(self) -> str:
        return "Stay()"


class Tokens:
    def __init__(self, door_key: bytes) -> None:
        self._key = door_key
        self.table = _spelled(derive(door_key, b"uno door token", _BYTES))
        """The token that the host passes on."""

    def opens_table(self, token: str) -> bool:
        return _same(token, self.table)

    def of_ssh_key(self, public: bytes) -> Stay:
        return self._stay(derive(self._key, b"uno door ssh key" + public, _BYTES))

    def fresh(self) -> Stay:
        return self._stay(os.urandom(_BYTES))

    def of_personal(self, token: str) -> Stay | None:
        try:
            stay = self._stay(b32decode(token, casefold=True)[:_BYTES])
        except ValueError:
            return None
        return stay if _same(token, stay.token) else None

    def _stay(self, number: bytes) -> Stay:
        """A personal token is the guest's number and a proof that this door gave it out."""
        proof = derive(self._key, b"uno door proof" + number, _BYTES)
        return Stay(derive(self._key, b"uno door seat" + number), _spelled(number + proof))


def _spelled(data: bytes) -> str:
    """Letters and digits only: neither a shell nor ssh reads anything into them."""
    return b32encode(data).decode().lower()


def _same(typed: str, token: str) -> bool:
    return compare_digest(typed.lower().encode(), token.encode())
