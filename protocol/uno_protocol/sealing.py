"""A sealed channel between the host and one guest."""

from struct import Struct
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from uno_protocol.decks import DeckName
from uno_protocol.unknown import without_the_unknown
from uno_protocol.wire import Unreadable, pack, unpack

SEALED = 3
SMALL_BYTES = 256

_HEADER = Struct(">B8sQ")  # SEALED, the channel's id, the counter
_TAG_BYTES = 16
_ROOM_FOR_CARDS: dict[DeckName, int] = {
    "classic": 2784,
    "swap_hands": 2912,
    "shuffle_hands": 2912,
    "flip": 3040,
    "no_mercy": 3680,
}


def update_bytes(people: int, deck: DeckName = "classic") -> int:
    """The size that updates are padded to: room for the longest view and one move's events.

    The broker can count the people anyway, so a length tells it nothing more than the deck.
    """
    return _ROOM_FOR_CARDS[deck] + 216 * people


def packet_bytes(block: int) -> int:
    """The length of a sealed packet whose message fits in one block."""
    return _HEADER.size + block + _TAG_BYTES


def channel_id(packet: bytes) -> bytes:
    return packet[1:9]


class Channel:
    """One side's end of an encrypted channel, in which each direction counts its packets.

    Its keys are fresh and never stored, so a counter from 1 never repeats a nonce.
    """

    def __init__(
        self, id: bytes, transcript: bytes, sending: bytes, receiving: bytes, host: bytes = b""
    ) -> None:
        """At the host's end, `host` is its public key."""
        self.id, self.host = id, host
        self.transcript = transcript
        self._sending = ChaCha20Poly1305(sending)
        self._receiving = ChaCha20Poly1305(receiving)
        self._sent = 0
        self._received = 0

    def seal(self, message: object, block: int = SMALL_BYTES) -> bytes:
        """Encrypt a message, padded to a multiple of `block` bytes."""
        body = pack(message)
        padded = len(body).to_bytes(2) + body + bytes(-(len(body) + 2) % block)
        self._sent += 1
        header = _HEADER.pack(SEALED, self.id, self._sent)
        return header + self._sending.encrypt(self._sent.to_bytes(12), padded, header)

    def open(self, packet: bytes, kind: Any) -> Any:
        """Decrypt a message. One that is repeated or late is Unreadable, like a forged one."""
        header, sealed = packet[: _HEADER.size], packet[_HEADER.size :]
        if not sealed or (counter := _HEADER.unpack(header)[2]) <= self._received:
            raise Unreadable
        try:
            padded = self._receiving.decrypt(counter.to_bytes(12), sealed, header)
        except InvalidTag:
            raise Unreadable from None
        self._received = counter
        body = padded[2 : 2 + int.from_bytes(padded[:2])]
        return unpack(body, kind, repair=without_the_unknown)
