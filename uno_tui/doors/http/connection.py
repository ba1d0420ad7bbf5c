"""One TCP connection to the web door, with its limits."""

import asyncio
from http import HTTPStatus
from typing import Any

from websockets.asyncio.server import ServerConnection

from uno_tui.doors.pending import PendingConnections
from uno_tui.host.token_bucket import TokenBucket
from uno_tui.web.messages import End, Frame, Seat, encode

MESSAGE_BYTES = 8 * 1024
BURST_KIB, KIB_PER_S = 256, 64
SEND_S = 15.0
"""A page that takes nothing in for this long is cut off."""


class PageConnection(ServerConnection):
    """A request for a file, or a page's WebSocket. It is pending until its guest is let in."""

    def __init__(self, pending: PendingConnections, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._pending = pending
        self._input = TokenBucket(BURST_KIB, KIB_PER_S)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        address, *_port = self.remote_address or [""]
        self._pending.add(self, address)

    def connection_lost(self, exc: Exception | None) -> None:
        self._pending.discard(self)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """Count all input here, since headers and pings never become messages."""
        now = self.loop.time()
        if all(self._input.take(now) for _kib in range(0, len(data), 1024)):
            super().data_received(data)
        else:
            self.abort()

    async def handshake(self, *args: Any, **kwargs: Any) -> None:
        """Wait until a file has gone out: websockets would abort with its end still unsent."""
        await super().handshake(*args, **kwargs)
        if self.response and self.response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            await self.wait_closed()

    def abort(self) -> None:
        self.transport.abort()

    async def tell(self, message: Seat | Frame | End) -> None:
        """Send a message. Raises ConnectionClosed if the page has gone."""
        stalled = self.loop.call_later(SEND_S, self.abort)
        try:
            await self.send(encode(message), text=True)
        finally:
            stalled.cancel()
