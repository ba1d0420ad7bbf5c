"""Who a guest is, and how they prove it on a channel."""

from typing import NamedTuple

from uno_protocol.handshake import prove_seat, vouch_for_seat
from uno_protocol.keys import public_key
from uno_protocol.sealing import Channel


class Vouched(NamedTuple):
    """A public key whose holder has proved it to this host, and the host's private key."""

    key: bytes
    host_key: bytes


class Identity(NamedTuple):
    """Who a guest is. The place at a table belongs to the key, never to the name."""

    seat_key: bytes
    name: str
    bot: bool = False
    watch: bool = False
    operator_key: bytes = b""
    sees_hall: bool = False
    """Otherwise a club takes this guest the quickest way to a table."""
    vouched: Vouched | None = None
    """The place belongs to this key instead, and `seat_key` only gives the secrets for deals."""
    personal_token: str = ""
    """That of the member whom this key is to become."""

    def proof(self, channel: Channel) -> tuple[bytes, bytes]:
        """The public key that the place belongs to, and the signature that proves it here."""
        if self.vouched:
            return self.vouched.key, vouch_for_seat(channel, *self.vouched)
        return public_key(self.seat_key), prove_seat(channel, self.seat_key)
