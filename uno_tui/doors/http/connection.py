"""One TCP connection to the web door and the WebSocket on it, with their limits."""

import asyncio
from collections.abc import AsyncIterator
from typing import cast

from aiohttp import WSMsgType, web

from uno_tui.doors.pending import PendingConnections
from uno_tui.host.token_bucket import TokenBucket
from uno_tui.web.messages import ToPage, encode

MESSAGE_BYTES = 8 * 1024
BURST_KIB, KIB_PER_S = 256, 64
SEND_S = 15.0
"""A page that takes nothing in for this long is cut off."""
PING_S = 14.0
"""A page that is silent for this long is pinged, and has half as long to answer."""
HANG_UP_S = 1.0


class LimitedConnection(asyncio.Protocol):
    """Stands before aiohttp's protocol, which limits neither connections nor the rate of input.

    It is pending until its guest is let in.
    """

    def __init__(self, http: asyncio.Protocol, pending: PendingConnections) -> None:
        self._http, self._pending = http, pending
        self._input = TokenBucket(BURST_KIB, KIB_PER_S)
        self._transport: asyncio.Transport | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        address, *_port = transport.get_extra_info("peername") or [""]
        self._http.connection_made(transport)
        self._pending.add(self, address)

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None
        self._pending.discard(self)
        self._http.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """Count all input here, since headers and pings never become messages."""
        now = asyncio.get_running_loop().time()
        if all(self._input.take(now) for _kib in range(0, len(data), 1024)):
            self._http.data_received(data)
        else:
            self.abort()

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()

    def abort(self) -> None:
        if self._transport:
            self._transport.abort()

    def abort_in(self, seconds: float) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(seconds, self.abort)


class PageSocket:
    """A page's WebSocket, as a `PageLink`."""

    def __init__(self, connection: LimitedConnection) -> None:
        self.connection = connection
        self.response = web.WebSocketResponse(
            # Compressed, a message's length would depend on the cards in it.
            compress=False,
            max_msg_size=MESSAGE_BYTES,
            heartbeat=PING_S,
        )

    async def send(self, message: ToPage) -> None:
        stalled = self.connection.abort_in(SEND_S)
        try:
            await self.response.send_frame(encode(message), WSMsgType.TEXT)
        finally:
            stalled.cancel()

    async def messages(self) -> AsyncIterator[bytes | str]:
        async for message in self.response:
            if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                yield message.data

    async def close(self) -> None:
        self.connection.abort_in(HANG_UP_S)
        await self.response.close()
