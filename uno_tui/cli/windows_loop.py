"""The event loop for Windows.

The usual one there cannot watch aiomqtt's socket, and stops listening for good if a connection
is reset before it is accepted (CPython's issue 93821). The selector loop needs two repairs.
"""

import asyncio
import select
import selectors
from typing import Any

_LONGEST_WAIT_S = 0.25


class _Selector(selectors.SelectSelector):
    def register(self, fileobj: Any, events: int, data: Any = None) -> selectors.SelectorKey:
        """Refuse a closed socket, which aiomqtt can ask for and which would end the whole loop."""
        select.select([fileobj], [], [], 0)
        return super().register(fileobj, events, data)

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        """Wake now and then, since Ctrl-C does not interrupt the wait."""
        return super().select(_LONGEST_WAIT_S if timeout is None else min(timeout, _LONGEST_WAIT_S))


def windows_loop() -> asyncio.AbstractEventLoop:
    return asyncio.SelectorEventLoop(_Selector())
