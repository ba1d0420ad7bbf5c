"""Pages that have said hello and have not yet proved a key. Nothing runs for them so far."""

from dataclasses import dataclass, field

from uno_protocol.club import ClubProof
from uno_protocol.handshake import Hello
from uno_protocol.invite import code_of
from uno_protocol.keys import Entropy, public_key
from uno_protocol.page_channel import (
    PAGE_VERSION,
    PAGE_WELCOME,
    PageChannel,
    PageGreetings,
    answer_page,
)
from uno_protocol.page_stream import PageStream
from uno_protocol.sealing import channel_id
from uno_protocol.wire import Unreadable
from uno_tui.doors.relay.messages import MESSAGE_BYTES, Claim, read_claim
from uno_tui.host.token_bucket import TokenBucket

MOST_WAITING = 192
REMEMBERED_HELLOS = 20_000


@dataclass(eq=False)
class Handshake:
    hello: Hello
    welcome: bytes
    channel: PageChannel
    welcomed_at: float
    routes: set[int] = field(default_factory=set)
    """Those on which it has been answered."""


class Handshakes:
    """A stranger can only play hellos back, and a hello is answered once on each route."""

    def __init__(self, host_key: bytes, club: ClubProof | None, entropy: Entropy) -> None:
        self._host_key, self._club, self._entropy = host_key, club, entropy
        self._greetings = PageGreetings(code_of(public_key(host_key)), entropy)
        self._allowance = TokenBucket(burst=MOST_WAITING // 2, per_s=20)
        self._seen: dict[bytes, bytes] = {}
        """The channel's id for the key of each recent hello, oldest first."""
        self._waiting: dict[bytes, Handshake] = {}
        """By the channel's id, oldest first."""

    def greet(self, packet: bytes, route: int, now: float) -> Handshake:
        """The handshake whose welcome is to be sent on this route. Raises Unreadable."""
        hello = self._greetings.open(packet, Hello)
        if (id := self._seen.get(hello.ephemeral)) is None:
            id = self._begin(hello, now)
        if (handshake := self._waiting.get(id)) is None or route in handshake.routes:
            raise Unreadable
        handshake.routes.add(route)
        return handshake

    def complete(self, packet: bytes, now: float) -> tuple[Hello, PageStream, Claim]:
        """Take the first packet of a channel, which must prove a key. Raises Unreadable."""
        handshake = self._waiting.get(channel_id(packet))
        if handshake is None or handshake.hello.version != PAGE_VERSION:
            raise Unreadable
        stream = PageStream(handshake.channel, now - handshake.welcomed_at, now, MESSAGE_BYTES)
        claim = read_claim(b"".join(stream.receive(packet, now)), stream.channel)
        self._forget_up_to(handshake)
        return handshake.hello, stream, claim

    def _begin(self, hello: Hello, now: float) -> bytes:
        if not self._allowance.take(now):
            raise Unreadable
        welcome, channel = answer_page(hello, self._host_key, self._club, self._entropy)
        sealed = self._greetings.seal(PAGE_WELCOME, welcome)
        self._seen[hello.ephemeral] = channel.id
        self._waiting[channel.id] = Handshake(hello, sealed, channel, now)
        if len(self._seen) > REMEMBERED_HELLOS:
            del self._seen[next(iter(self._seen))]
        if len(self._waiting) > MOST_WAITING:
            del self._waiting[next(iter(self._waiting))]
        return channel.id

    def _forget_up_to(self, last: Handshake) -> None:
        """With the same page's earlier ones, so that a late claim never replaces a newer."""
        for id, each in list(self._waiting.items()):
            if each.hello.inbox == last.hello.inbox:
                del self._waiting[id]
            if each is last:
                return
