"""The invite: one word that says where a table is, admits a guest and proves the host.

    unos://first.example:8883/CODE+user=uno+pin=…+wss://second.example:443+path=/mqtt+end

The code is a fingerprint of the host's public key. What follows it is optional. A member's
personal command has their token in a last part, `+me=…`, which is no part of the `Invite`.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote, unquote

from uno_protocol.address import SCHEMES, Address, address_of, http_path, read_host_port
from uno_protocol.personal import TOKEN_PATTERN
from uno_protocol.problem import BadInput
from uno_protocol.text import plain

DEFAULT_PORT = 8660
MAX_BROKERS = 6

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_CODE_DIGITS = 19  # of five bits each, and then the check character
_PIN_DIGITS = 26
_LOOK_ALIKES = str.maketrans("OILОАВСЕНКМРТХ", "0110ABCEHKMPTX")
_LONGEST_PASTE = 8000
_MOST_ESCAPINGS = 3

_PREFIXES = {"mqtt": "uno", "mqtts": "unos", "ws": "unows", "wss": "unowss"}
_SCHEME_OF_PREFIX = {prefix: scheme for scheme, prefix in _PREFIXES.items()}
_SCHEME = re.compile(r"u ?n ?o ?(?:w ?s ?)?(?:s ?)?: ?/ ?/", re.IGNORECASE | re.ASCII)
_HEAD = re.compile(r"([^:]*)[: ]+/ ?/([^/]*)/?")
_GAPS = re.compile(r"[ _\-‐‒–—−]+")
_CODE = re.compile(r"[0-9A-Za-zА-яЁё _\-‐‒–—−]*")
_PART = re.compile(r"([a-z]{1,12})(=|://)([^+]*)", re.IGNORECASE)
_END = re.compile(r"\+ ?e ?n ?d(?![a-z]*(?:=|://))", re.IGNORECASE)
_PARTS_AFTER_SPACES = re.compile(r"(?: [a-z]{1,12}(?:=|://)[^ +]+)+ end\b", re.IGNORECASE)
"""What is left of the parts in a web address's query, where a + stands for a space."""
_QUOTING = re.compile(r"\\|(?<!\S)[>|│┃]+|%0[ADad]")
"""What Markdown puts before a dash, and mail, a terminal's box or a link between two lines."""


class Invite(NamedTuple):
    """A table's code, and the brokers on which its host listens."""

    address: Address
    code: str
    spares: tuple[Address, ...] = ()
    """More brokers. A guest dials them all, and plays on the one that answers first."""

    def __str__(self) -> str:
        first = self.address
        groups = "-".join(self.code[start : start + 5] for start in range(0, len(self.code), 5))
        # Brackets would need quoting in a shell; the port is always there, so none are needed.
        head = f"{_PREFIXES[first.scheme]}://{first.host}:{first.port}/{groups}"
        parts = list(_details(first))
        for spare in self.spares:
            parts += f"{spare.scheme}://{spare.host}:{spare.port}", *_details(spare)
        return "+".join([head, *parts, "end"]) if parts else head

    def __repr__(self) -> str:
        """The code is a secret: keep it out of logs and tracebacks."""
        return f"Invite({self.address})"

    @property
    def brokers(self) -> tuple[Address, ...]:
        return self.address, *self.spares

    @property
    def table(self) -> str:
        return table_of(self.code)


def _details(address: Address) -> Iterator[str]:
    path = None if address.path == "/" else address.path
    for key, value in (("path", path), ("user", address.user), ("pin", address.pin)):
        if value:
            yield f"{key}={quote(value, safe='/').replace('~', '%7E')}"


def table_of(code: str) -> str:
    """The table's name in topics and file names. It does not give the code away."""
    return sha256(b"uno table" + code.encode()).hexdigest()[:16]


def code_of(host_key: bytes) -> str:
    """The code of the table whose host has this public key."""
    digits = _digest(b"uno invite" + host_key, _CODE_DIGITS)
    return digits + _check_character(digits)


def pin_of(broker_key: bytes) -> str:
    """The pin of a broker's public key, given as a DER SubjectPublicKeyInfo."""
    return _digest(broker_key, _PIN_DIGITS)


def _digest(data: bytes, digits: int) -> str:
    number = int.from_bytes(sha256(data).digest())
    return "".join(_ALPHABET[number >> (251 - 5 * place) & 31] for place in range(digits))


def _check_character(digits: str) -> str:
    """A polynomial over GF(32): it catches any one wrong character, and any two that swapped."""
    check = 0
    for digit in digits:
        check = (check ^ _ALPHABET.index(digit)) << 1
        if check & 32:
            check ^= 0b100101
    return _ALPHABET[check]


def read_invite(pasted: str) -> Invite:
    """Find the invite in whatever was pasted: a command, a chat's message, a line that wrapped.

    A link may come twice, once cut short as its own label, so the fullest copy counts.
    """
    text = _unescaped(pasted[:_LONGEST_PASTE])
    starts = [found.start() for found in _SCHEME.finditer(text)]
    invites, faults = [], []
    for start, end in pairwise([*starts, len(text)]):
        try:
            invites.append(_read_one(text[start:end]))
        except BadInput as fault:
            faults.append(fault)
    if not invites:
        raise faults[0] if faults else BadInput("not_an_invite")
    copies = (each for each in invites if each.code == invites[0].code)
    return max(copies, key=lambda each: len(str(each)))


def with_personal_token(invite: str, token: str) -> str:
    return f"{invite.removesuffix('+end')}+me={token}+end"


def personal_token_in(pasted: str) -> str:
    """The token that came with an invite, if one did. Raises BadInput if it is damaged."""
    text = _GAPS.sub("", _unescaped(pasted[:_LONGEST_PASTE])).lower()
    if whole := re.search(rf"\+me=({TOKEN_PATTERN})\+", text):
        return whole[1]
    if "+me=" in text:
        raise BadInput("invite_damaged")
    return ""


def _unescaped(text: str) -> str:
    """Undo what pages, links and keyboards do to text, short of the invite's own escapes."""
    for _time in range(_MOST_ESCAPINGS + 1):
        text = plain(_QUOTING.sub(" ", unicodedata.normalize("NFKC", html.unescape(text))))
        text = _PARTS_AFTER_SPACES.sub(lambda found: found[0].replace(" ", "+"), text)
        if _SCHEME.search(text) and _END.search(text) and "=" in text:
            break
        text = unquote(text)
    return text


def _read_one(text: str) -> Invite:
    """Read a text that begins with an invite."""
    head = _HEAD.match(text)
    assert head is not None
    typed_code = _CODE.match(text, head.end())
    assert typed_code is not None
    code, words_follow = _read_code(typed_code[0])
    host, port = read_host_port(_bracketed(head[2].replace(" ", "")))
    scheme = _SCHEME_OF_PREFIX[head[1].replace(" ", "").lower()]
    first = address_of(scheme, host)._replace(port=port or DEFAULT_PORT)
    parts = [] if words_follow else _read_parts(text[typed_code.end() :])
    first, *spares = _read_brokers(first, parts)
    return Invite(first, code, tuple(spares))


def _read_code(typed: str) -> tuple[str, bool]:
    """The code, which dashes and a line break may have split, and whether other words follow it."""
    letters, words = "", _GAPS.sub(" ", typed).split()
    while words and len(letters) <= _CODE_DIGITS:
        letters += words.pop(0)
    if len(letters) <= _CODE_DIGITS:
        raise BadInput("invite_cut")
    code = letters[: _CODE_DIGITS + 1].upper().translate(_LOOK_ALIKES)
    is_sound = set(code) <= set(_ALPHABET) and code[-1] == _check_character(code[:-1])
    # One more Latin letter is a slip of the hand. A Cyrillic one begins the next word.
    if not is_sound or re.match("[0-9A-Za-z]", letters[len(code) :]):
        raise BadInput("invite_mistyped")
    return code, bool(words)


def _read_parts(tail: str) -> list[str]:
    """The parts after the code. `+end` tells a line that wrapped from one that was cut."""
    if whole_end := _END.search(tail):
        tail = tail[: whole_end.end()]  # What follows may hold a link, which is no part.
    tail = tail.replace(" ", "")
    if not (tail.startswith("+") and _PART.match(tail, 1)):
        return []
    if not (end := _END.search(tail)):
        raise BadInput("invite_cut")
    return tail[1 : end.start()].split("+")


def _read_brokers(first: Address, parts: list[str]) -> list[Address]:
    """A `KEY=VALUE` describes the broker before it. Keys and schemes of the future are skipped."""
    brokers: list[Address | None] = [first]
    for part in parts:
        if not (found := _PART.fullmatch(part)):
            raise BadInput("invite_damaged")
        key, sign, value = found[1].lower(), found[2], found[3]
        if sign == "://":
            brokers.append(address_of(key, _bracketed(value)) if key in SCHEMES else None)
        elif last := brokers[-1]:
            # Keys are written in lower case, so a key in capitals shows what befell its value.
            value = value.lower() if found[1].isupper() else value
            brokers[-1] = _described(last, key, unquote(value))
    return [broker for broker in brokers if broker][:MAX_BROKERS]


def _described(address: Address, key: str, value: str) -> Address:
    if not (value and value.isprintable()):
        raise BadInput("invite_damaged")
    match key:
        case "path" if address.path is not None:
            return address._replace(path=http_path(value))
        case "user":
            return address._replace(user=value)
        case "pin":
            pin = _GAPS.sub("", value).upper().translate(_LOOK_ALIKES)
            if len(pin) != _PIN_DIGITS or not set(pin) <= set(_ALPHABET):
                raise BadInput("invite_damaged")
            return address._replace(pin=pin)
    return address


def _bracketed(host_port: str) -> str:
    if host_port.count(":") > 1 and not host_port.startswith("["):
        return "[{}]:{}".format(*host_port.rsplit(":", 1))
    return host_port
