"""The handshake that turns an invite into a channel: signed Diffie-Hellman, in two greetings.

Both are encrypted under a key from the invite's code. They keep their shape in every version, so
that any two versions can tell which of them is older.
"""

from hashlib import sha256
from typing import Annotated, Any, NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from msgspec import Meta, Struct
from msgspec.structs import replace

from uno_protocol.club import ClubProof, check_club
from uno_protocol.deal import Bytes32
from uno_protocol.invite import code_of
from uno_protocol.keys import Entropy, derive, public_key, sign, verify
from uno_protocol.messages import Bring, Inquiry, Join
from uno_protocol.problem import Problem
from uno_protocol.sealing import Channel
from uno_protocol.wire import Unreadable, pack, unpack

VERSION = 2
"""The one version of the wire that this program speaks."""

HELLO, WELCOME = 1, 2

_Version = Annotated[int, Meta(ge=0, le=255)]


class Hello(Struct, frozen=True):
    """The guest's greeting."""

    version: _Version
    inbox: Annotated[bytes, Meta(min_length=8, max_length=8)]
    ephemeral: Bytes32


class Welcome(Struct, frozen=True, omit_defaults=True):
    """The host's answer to a hello, signed with the key that the invite's code names."""

    version: _Version
    key: Bytes32
    ephemeral: Bytes32
    signature: bytes
    club: ClubProof | None = None


class Greetings:
    """The cipher of hellos and welcomes, which only holders of the invite can read."""

    def __init__(self, code: str, entropy: Entropy) -> None:
        self._cipher = ChaCha20Poly1305(derive(code.encode(), b"uno greeting"))
        self._entropy = entropy

    def seal(self, kind: int, greeting: Struct) -> bytes:
        head, nonce = bytes([kind]), self._entropy(12)
        return head + nonce + self._cipher.encrypt(nonce, pack(greeting), head)

    def open(self, packet: bytes, kind: type[Struct]) -> Any:
        try:
            return unpack(self._cipher.decrypt(packet[1:13], packet[13:], packet[:1]), kind)
        except (InvalidTag, ValueError):
            raise Unreadable from None


class ChannelKeys(NamedTuple):
    """What a handshake leaves one side with."""

    id: bytes
    transcript: bytes
    sending: bytes
    receiving: bytes


class KeyExchange:
    """One side's part in one exchange. Its `label` keeps a terminal's apart from a page's."""

    def __init__(self, label: bytes, version: int, entropy: Entropy) -> None:
        self._label, self._version = label, version
        self._ephemeral = X25519PrivateKey.from_private_bytes(entropy(32))
        self._offered = self._ephemeral.public_key().public_bytes_raw()

    def hello(self, inbox: bytes) -> Hello:
        return Hello(self._version, inbox, self._offered)

    def answer(self, hello: Hello, host_key: bytes) -> tuple[Welcome, ChannelKeys]:
        """A guest of another version learns from the welcome who is older."""
        unsigned = Welcome(self._version, public_key(host_key), self._offered, b"")
        transcript = self._transcript(hello, unsigned)
        id, to_host, to_guest = self._keys(hello.ephemeral, transcript)
        welcome = replace(unsigned, signature=sign(host_key, self._label + b" host" + transcript))
        return welcome, ChannelKeys(id, transcript, sending=to_guest, receiving=to_host)

    def accept(self, hello: Hello, welcome: Welcome, code: str) -> ChannelKeys:
        """Raises Unreadable unless this is the invite's host, answering this very hello."""
        if code_of(welcome.key) != code:
            raise Unreadable
        transcript = self._transcript(hello, welcome)
        verify(welcome.key, welcome.signature, self._label + b" host" + transcript)
        id, to_host, to_guest = self._keys(welcome.ephemeral, transcript)
        return ChannelKeys(id, transcript, sending=to_host, receiving=to_guest)

    def _transcript(self, hello: Hello, welcome: Welcome) -> bytes:
        versions = bytes([hello.version, welcome.version])
        said = versions + hello.inbox + hello.ephemeral + welcome.key + welcome.ephemeral
        return sha256(self._label + b" handshake" + said).digest()

    def _keys(self, other: bytes, transcript: bytes) -> tuple[bytes, bytes, bytes]:
        try:
            shared = self._ephemeral.exchange(X25519PublicKey.from_public_bytes(other))
        except ValueError:
            raise Unreadable from None
        keys = derive(shared, self._label + b" channel" + transcript, 72)
        return keys[:8], keys[8:40], keys[40:]


class GuestHandshake:
    """The guest's half of one handshake."""

    def __init__(self, code: str, inbox: bytes, entropy: Entropy) -> None:
        self._code, self._greetings = code, Greetings(code, entropy)
        self._exchange = KeyExchange(b"uno", VERSION, entropy)
        self._hello = self._exchange.hello(inbox)
        self.packet = self._greetings.seal(HELLO, self._hello)
        self.welcome: Welcome | None = None
        """Once it has been accepted."""

    def accept(self, packet: bytes) -> Channel:
        """Make the channel that a welcome offers. Raises Unreadable if it answers another hello.

        Accept one welcome only: a second would make two channels with the same keys.
        """
        welcome: Welcome = self._greetings.open(packet, Welcome)
        keys = self._exchange.accept(self._hello, welcome, self._code)
        if welcome.version != VERSION:
            raise Problem("host_is_newer" if welcome.version > VERSION else "host_is_older")
        if welcome.club:
            check_club(welcome.club, welcome.key)
        self.welcome = welcome
        return Channel(*keys)


def answer(hello: Hello, host_key: bytes, entropy: Entropy) -> tuple[Welcome, Channel]:
    """The host's half of a handshake."""
    welcome, keys = KeyExchange(b"uno", VERSION, entropy).answer(hello, host_key)
    return welcome, Channel(*keys, host=welcome.key)


def prove_seat(channel: Channel, seat_key: bytes) -> bytes:
    """Sign this channel with a seat's key. The proof is worthless on any other channel."""
    return sign(seat_key, b"uno seat" + channel.transcript)


def vouch_for_seat(channel: Channel, key: bytes, host_key: bytes) -> bytes:
    """The host's own word that a page has proved this public key at its relay door."""
    return sign(host_key, b"uno vouch" + channel.transcript + key)


def check_seat(channel: Channel, join: Join | Bring | Inquiry) -> None:
    """Raise Unreadable unless the join carries the proof of its key."""
    if isinstance(join, Join) and join.vouched:
        verify(channel.host, join.signature, b"uno vouch" + channel.transcript + join.key)
    else:
        verify(join.key, join.signature, b"uno seat" + channel.transcript)


def operator_key(host_key: bytes) -> bytes:
    """The secret that only the host's own account can read, and that lets it own the table."""
    return derive(host_key, b"uno operator")


def prove_operator(channel: Channel, key: bytes) -> bytes:
    return derive(key, b"uno operator" + channel.transcript, 16)
