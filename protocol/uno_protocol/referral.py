"""How an heir answers at an earlier invite of its match: with its host's warrant, and the way on.

A referral is no welcome. It makes no channel and proves no club, and only sends a guest to the
table that the host named beforehand, on the brokers that the guest's own invite has.
"""

from msgspec import Struct
from msgspec.structs import replace

from uno_protocol.deal import Bytes32
from uno_protocol.handshake import Greetings
from uno_protocol.invite import code_of
from uno_protocol.keys import public_key, sign, verify
from uno_protocol.takeover import Warrant
from uno_protocol.wire import Unreadable, pack

REFERRAL = 7
WARRANT_S = 12 * 3600


class Referral(Struct, frozen=True):
    """An heir's answer to a hello. Its signature is good for that guest alone."""

    warrant: Warrant
    key: Bytes32
    signature: bytes


def issue_warrant(host_key: bytes, heir: str, name: str, match: bytes, time: float) -> Warrant:
    warrant = Warrant(public_key(host_key), heir, name, match, int(time) + WARRANT_S, b"")
    return replace(warrant, signature=sign(host_key, _statement(warrant)))


def check_warrant(warrant: Warrant, code: str) -> None:
    """Raise Unreadable unless the host of this invite signed it."""
    if code_of(warrant.host) != code:
        raise Unreadable
    verify(warrant.host, warrant.signature, _statement(warrant))


def refer(warrant: Warrant, heirs_key: bytes, inbox: bytes) -> Referral:
    return Referral(warrant, public_key(heirs_key), sign(heirs_key, b"uno referral" + inbox))


def read_referral(packet: bytes, greetings: Greetings, code: str, inbox: bytes) -> Warrant:
    """The warrant of an heir who has just answered this guest. Raises Unreadable."""
    referral: Referral = greetings.open(packet, Referral)
    check_warrant(referral.warrant, code)
    if code_of(referral.key) != referral.warrant.heir:
        raise Unreadable
    verify(referral.key, referral.signature, b"uno referral" + inbox)
    return referral.warrant


def _statement(warrant: Warrant) -> bytes:
    return b"uno heir" + pack((warrant.heir, warrant.name, warrant.match, warrant.expires))
