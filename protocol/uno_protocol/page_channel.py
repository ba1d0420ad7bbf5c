"""The handshake and the sealed channel between a host and a page that comes through a relay.

They have the shape of a terminal's, in what a browser has built in: AES-GCM and JSON.
`uno_tui/web/relay/sealing.js` is the page's half.
"""

from typing import TypeVar

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from uno_protocol.club import ClubProof, check_club
from uno_protocol.handshake import Hello, KeyExchange, Welcome
from uno_protocol.keys import Entropy, derive
from uno_protocol.wire import Unreadable

PAGE_VERSION = 1
"""Of all that a page and a host say to each other, displays and intents included.

A published page outlives a release, so raise this when such a page could no longer draw a frame.
"""

PAGE_HELLO, PAGE_WELCOME, PAGE_SEALED = 4, 5, 6

_HEADER_BYTES = 17  # PAGE_SEALED, the channel's id, the counter
_LATEST = 64
"""A packet may be overtaken by fewer than so many."""

Greeting = TypeVar("Greeting", Hello, Welcome)


def is_from_a_page(packet: bytes) -> bool:
    return packet[:1] in (bytes([PAGE_HELLO]), bytes([PAGE_SEALED]))


class PageGreetings:
    """The cipher of a page's hellos and their welcomes. Only holders of the invite read them."""

    def __init__(self, code: str, entropy: Entropy) -> None:
        self._cipher = AESGCM(derive(code.encode(), b"uno page greeting"))
        self._entropy = entropy

    def seal(self, kind: int, greeting: Struct) -> bytes:
        head, nonce = bytes([kind]), self._entropy(12)
        return head + nonce + self._cipher.encrypt(nonce, json.encode(greeting), head)

    def open(self, packet: bytes, kind: type[Greeting]) -> Greeting:
        try:
            plain = self._cipher.decrypt(packet[1:13], packet[13:], packet[:1])
            return json.decode(plain, type=kind)
        except (InvalidTag, ValueError, DecodeError, RecursionError):
            raise Unreadable from None


class PageChannel:
    """One side's end of an encrypted channel, in which each direction counts its packets."""

    def __init__(self, id: bytes, transcript: bytes, sending: bytes, receiving: bytes) -> None:
        self.id, self.transcript = id, transcript
        self._sending, self._receiving = AESGCM(sending), AESGCM(receiving)
        self._sent = 0
        self._received = {0}
        """The counters among the latest that have come."""

    def seal(self, plain: bytes) -> bytes:
        self._sent += 1
        header = bytes([PAGE_SEALED]) + self.id + self._sent.to_bytes(8)
        return header + self._sending.encrypt(self._sent.to_bytes(12), plain, header)

    def open(self, packet: bytes) -> bytes:
        """A packet that is repeated or very late is Unreadable, like a forged one."""
        header, sealed = packet[:_HEADER_BYTES], packet[_HEADER_BYTES:]
        counter, too_late = int.from_bytes(header[9:]), max(self._received) - _LATEST
        if not sealed or counter in self._received or counter <= too_late:
            raise Unreadable
        try:
            plain = self._receiving.decrypt(counter.to_bytes(12), sealed, header)
        except InvalidTag:
            raise Unreadable from None
        self._received = {each for each in self._received if each > too_late} | {counter}
        return plain


class PageHandshake:
    """The page's half of one handshake, for a program that asks as a page would."""

    def __init__(self, code: str, inbox: bytes, entropy: Entropy) -> None:
        self._code, self._greetings = code, PageGreetings(code, entropy)
        self._exchange = KeyExchange(b"uno page", PAGE_VERSION, entropy)
        self._hello = self._exchange.hello(inbox)
        self.packet = self._greetings.seal(PAGE_HELLO, self._hello)

    def accept(self, packet: bytes) -> tuple[Welcome, PageChannel]:
        """Raises Unreadable unless this is the invite's host, answering this very hello."""
        welcome = self._greetings.open(packet, Welcome)
        keys = self._exchange.accept(self._hello, welcome, self._code)
        if welcome.club:
            check_club(welcome.club, welcome.key)
        return welcome, PageChannel(*keys)


def answer_page(
    hello: Hello, host_key: bytes, club: ClubProof | None, entropy: Entropy
) -> tuple[Welcome, PageChannel]:
    """The host's half of a handshake."""
    welcome, keys = KeyExchange(b"uno page", PAGE_VERSION, entropy).answer(hello, host_key)
    return replace(welcome, club=club), PageChannel(*keys)


def seat_statement(channel: PageChannel) -> bytes:
    """What a page signs with its own key. It names the host, so no other host can use it."""
    return b"uno page seat" + channel.transcript
