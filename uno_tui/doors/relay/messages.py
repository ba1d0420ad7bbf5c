"""What a page and the relay door say, beyond the messages of every page, and in what form."""

import zlib

from msgspec import DecodeError, Struct, json

from uno_protocol.deal import Bytes32
from uno_protocol.keys import verify
from uno_protocol.page_channel import PageChannel, seat_statement
from uno_protocol.page_stream import LARGE_ROOM
from uno_protocol.wire import Unreadable
from uno_tui.web.messages import Frame, Hello, ToPage

MESSAGE_BYTES = 8 * 1024
"""The limit on one from a page."""


class Claim(Struct, frozen=True):
    """A page's first message on a channel: its own key, the proof of that, and its hello."""

    key: Bytes32
    signature: bytes
    hello: Hello
    follows: bool = False
    """It has come with a match from another host, where it had the hello's name."""


def read_claim(message: bytes, channel: PageChannel) -> Claim:
    """Raises Unreadable unless the page has signed this channel with the key that it claims."""
    try:
        claim = json.decode(message, type=Claim)
    except (DecodeError, UnicodeError, RecursionError):
        raise Unreadable from None
    verify(claim.key, claim.signature, seat_statement(channel))
    return claim


class _ToRelayedPage(Struct, frozen=True, tag_field="is"):
    pass


class Words(_ToRelayedPage, frozen=True, tag="words"):
    """The page's labels. The static page has only those that it needs before a host answers."""

    language: str
    words: dict[str, str]


class Heirs(_ToRelayedPage, frozen=True, tag="heirs"):
    """The codes at which to look for the match if this host falls silent, on the same relays."""

    codes: tuple[str, ...]


class MovedTo(_ToRelayedPage, frozen=True, tag="moved"):
    """The code of the table at which the match goes on."""

    code: str


ToRelayedPage = ToPage | Words | Heirs | MovedTo


def deflated(value: object) -> bytes:
    return zlib.compress(json.encode(value), wbits=-zlib.MAX_WBITS)


def least_bytes(message: ToRelayedPage) -> int:
    """The length that a message is to seem to have, which must not depend on a hand."""
    if not isinstance(message, Frame):
        return 1
    if message.afresh:
        return LARGE_ROOM + len(deflated(message.log))
    only_the_clock = message.changes.keys() <= {"countdown"}
    return 1 if only_the_clock and not (message.log or message.effects) else LARGE_ROOM
