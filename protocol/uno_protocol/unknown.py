"""Reading a message that holds something from a later version, without losing the rest of it."""

from typing import Any, get_args

from uno_protocol.events import Event
from uno_protocol.requests import UnknownRequest
from uno_protocol.table import Notice, NoticeCode, Said

_ENTRY_TAGS = [kind.__struct_config__.tag for kind in (*get_args(Event), Said, Notice)]


def without_the_unknown(message: Any) -> Any:
    """A decoded message that did not fit its type, without the part that may be from the future.

    An update loses its unknown log entries. A request becomes one that is always refused, since
    the guest would otherwise repeat it for ever, and send nothing else.
    """
    match message:
        case {"is": "update" | "hall", "log": list(log)}:
            return message | {"log": [entry for entry in log if not _is_unknown(entry)]}
        case {"is": "ask", "request": {"is": str()}}:
            return message | {"request": {"is": UnknownRequest.__struct_config__.tag}}
    return message


def _is_unknown(entry: Any) -> bool:
    match entry:
        case [_, {"is": "notice", "news": str(news)}, *_]:
            return news not in get_args(NoticeCode)
        case [_, {"is": str(tag)}, *_]:
            return tag not in _ENTRY_TAGS
    return False
