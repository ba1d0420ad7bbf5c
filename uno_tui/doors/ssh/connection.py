"""An SSH connection with limits. By itself, asyncssh reads and buffers as much as it is sent."""

import asyncio
from collections.abc import Sequence
from typing import cast

from asyncssh import SSHServerConnection, SSHServerConnectionOptions

from uno_tui.doors.pending import PendingConnections, Progress

BURST_BYTES = 128 * 1024
BYTES_PER_S = 32 * 1024
"""Several times what a mouse in constant motion sends."""
_UNSENT_BYTES = 4 * 1024 * 1024
"""Twice OpenSSH's window, so a slow link alone never comes to this."""


class LimitedConnection(SSHServerConnection):
    """Reads no faster than the limit, and aborts if too much output is left unread."""

    def __init__(self, options: SSHServerConnectionOptions, pending: PendingConnections) -> None:
        super().__init__(asyncio.get_running_loop(), options)
        self._pending_connections = pending
        self._paid_until = 0.0
        """When all that has been read would have come, at the permitted rate."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._tcp = cast(asyncio.Transport, transport)
        self._tcp.set_write_buffer_limits(_UNSENT_BYTES)
        super().connection_made(transport)

    def choose_server_host_key(self, peer_host_key_algs: Sequence[bytes]) -> bool:
        """Called when the client begins a key exchange, the first sign that it speaks SSH."""
        if not self.get_server_host_key():
            self._pending_connections.advance(self, Progress.HANDSHAKING)
        return super().choose_server_host_key(peer_host_key_algs)

    def data_received(self, data: bytes, datatype: int | None = None) -> None:
        loop = asyncio.get_running_loop()
        self._paid_until = max(self._paid_until, loop.time()) + len(data) / BYTES_PER_S
        if (wait_s := self._paid_until - loop.time() - BURST_BYTES / BYTES_PER_S) > 0:
            self._tcp.pause_reading()
            loop.call_later(wait_s, self._tcp.resume_reading)
        super().data_received(data, datatype)

    def pause_writing(self) -> None:
        self.abort()


def address_of(connection: SSHServerConnection) -> str:
    """The client's IP address. Empty if the connection closed before it could be read."""
    peer = connection.get_extra_info("peername")
    return str(peer[0]) if peer else ""
