"""Between typed messages and msgpack."""

from typing import Any

import msgpack
import msgspec

from uno_protocol.limits import PACKET_BYTES

_LONGEST_LIST = 256
_MOST_KEYS = 64


class Unreadable(Exception):
    """The peer's fault, or a stranger's: drop the packet, count it, and carry on."""


pack = msgspec.msgpack.Encoder().encode


def unpack(data: bytes, kind: Any, longest_text: int = PACKET_BYTES) -> Any:
    """The limits keep a small packet from claiming room for huge lists."""
    try:
        plain = msgpack.unpackb(
            data,
            max_str_len=longest_text,
            max_bin_len=PACKET_BYTES,
            max_array_len=_LONGEST_LIST,
            max_map_len=_MOST_KEYS,
            max_ext_len=0,
        )
        return msgspec.convert(plain, kind, builtin_types=(bytes,))
    except (ValueError, TypeError, msgpack.UnpackException, msgspec.MsgspecError) as error:
        raise Unreadable from error
