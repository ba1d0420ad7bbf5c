"""Where one MQTT packet ends: a first byte, a length of one to four bytes, and the body."""

from uno_tui.net.streams import Reader


class ProtocolViolation(Exception):
    """The other side has sent what MQTT, or our use of it, does not allow."""


async def read_header(reader: Reader) -> tuple[int, int]:
    """Read a packet's first byte and its length, so that it can be refused before it is read."""
    first, digit = await reader.readexactly(2)
    size, shift = digit & 127, 7
    while digit & 128:
        if shift > 21:
            raise ProtocolViolation
        (digit,) = await reader.readexactly(1)
        size, shift = size | (digit & 127) << shift, shift + 7
    return first, size


def framed(first: int, body: bytes) -> bytes:
    """A whole packet, from its first byte and its body."""
    head, size = [first], len(body)
    while size > 127:
        head.append(size & 127 | 128)
        size >>= 7
    return bytes([*head, size]) + body


def topic_of(body: bytes) -> str:
    """The topic or filter with which a packet's body begins. Empty if it is malformed."""
    size = int.from_bytes(body[:2])
    try:
        return body[2 : 2 + size].decode() if len(body) >= 2 + size else ""
    except UnicodeError:
        return ""


def is_publishable(topic: str) -> bool:
    return bool(topic) and "#" not in topic and "+" not in topic
