"""The invite: `uno://HOST:PORT/CODE`. The code is a fingerprint of the host's public key."""

import re
from hashlib import sha256
from typing import NamedTuple

from uno_protocol.address import Address, read_host_port
from uno_protocol.problem import BadInput
from uno_protocol.text import plain

DEFAULT_PORT = 8660

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_DIGITS = 19  # of five bits each, and then the check character
_LOOK_ALIKES = str.maketrans("OILОАВСЕНКМРТХ", "0110ABCEHKMPTX", "-_‐‑‒–—−")
_INVITE = re.compile(r"uno(s?)://([^/]*)/?([\w\-‐‑‒–—− ]*)", re.IGNORECASE)
_LONGEST_PASTE = 2000


class Invite(NamedTuple):
    address: Address
    code: str

    def __str__(self) -> str:
        host, port, tls = self.address
        # Brackets would need quoting in a shell; the port is always there, so none are needed.
        groups = "-".join(self.code[start : start + 5] for start in range(0, len(self.code), 5))
        return f"uno{'s' if tls else ''}://{host}:{port}/{groups}"

    def __repr__(self) -> str:
        """The code is a secret: keep it out of logs and tracebacks."""
        return f"Invite({self.address})"

    @property
    def table(self) -> str:
        return table_of(self.code)


def table_of(code: str) -> str:
    """The table's name in topics and file names. It does not give the code away."""
    return sha256(b"uno table" + code.encode()).hexdigest()[:16]


def code_of(host_key: bytes) -> str:
    number = int.from_bytes(sha256(b"uno invite" + host_key).digest())
    digits = "".join(_ALPHABET[number >> (251 - 5 * place) & 31] for place in range(_DIGITS))
    return digits + _check_character(digits)


def _check_character(digits: str) -> str:
    """A polynomial over GF(32): it catches any one wrong character, and any two that swapped."""
    check = 0
    for digit in digits:
        check = (check ^ _ALPHABET.index(digit)) << 1
        if check & 32:
            check ^= 0b100101
    return _ALPHABET[check]


def read_invite(pasted: str) -> Invite:
    """Find the invite in whatever was pasted: a whole command, quotes, a line that wrapped."""
    found = _INVITE.search(plain(pasted[:_LONGEST_PASTE]))
    if not found:
        raise BadInput("not_an_invite")
    code = ""
    for word in found[3].upper().translate(_LOOK_ALIKES).split():
        if len(code) <= _DIGITS:
            code += word
    if len(code) <= _DIGITS:
        raise BadInput("invite_cut")
    if not set(code) <= set(_ALPHABET) or code[_DIGITS:] != _check_character(code[:_DIGITS]):
        raise BadInput("invite_mistyped")
    place = found[2].replace(" ", "")
    if place.count(":") > 1 and not place.startswith("["):
        place = "[{}]:{}".format(*place.rsplit(":", 1))
    host, port = read_host_port(place)
    return Invite(Address(host, port or DEFAULT_PORT, tls=bool(found[1])), code)
