"""Opening and closing a table's SSH door."""

import asyncio
import logging
import sys
from contextlib import suppress

import asyncssh

from uno_protocol.problem import BadInput
from uno_tui.net.addresses import is_specific, listen, own_address
from uno_tui.runtime.hosting import Hosting
from uno_tui.ssh.guest_list import GuestList
from uno_tui.ssh.host_key import host_key
from uno_tui.ssh.porter import Porter
from uno_tui.ssh.wire import Wire

DEFAULT_PORT = 2222
_KEEPALIVE_S, _KEEPALIVES_MISSED = 5, 3
_LAST_WORDS_S = 3.0

# It logs user names, which here are the tokens.
logging.getLogger("asyncssh").disabled = True


class SshDoor:
    def __init__(self, server: asyncio.Server, guests: GuestList, fingerprint: str) -> None:
        self.command = guests.command(guests.tokens.table)
        self.fingerprint = fingerprint
        self.port: int = server.sockets[0].getsockname()[1]
        self._server, self._guests = server, guests

    async def close(self) -> None:
        self._server.close()
        self._guests.doorstep.clear()
        sessions = list(self._guests.inside)
        for session in sessions:
            session.dismiss("door_closed")
        if sessions:
            await asyncio.wait([session.playing for session in sessions if session.playing])
            # ssh hangs up by itself once it has shown the last words. Cut off, it drops them.
            with suppress(TimeoutError):
                async with asyncio.timeout(_LAST_WORDS_S):
                    for session in sessions:
                        await session.connection.wait_closed()
        self._guests.doorstep.clear()


async def open_door(hosting: Hosting) -> SshDoor:
    if sys.platform == "win32":
        raise BadInput("no_door_here")
    place, key, loop = hosting.setup.place, host_key(), asyncio.get_running_loop()
    assert place is not None
    port = DEFAULT_PORT if place.ssh_port is None else place.ssh_port
    listening = listen(place.bind, port, or_any=place.ssh_port is None, flag="--ssh")
    guests = GuestList(hosting, _door_host(hosting), listening.getsockname()[1])
    options = asyncssh.SSHServerConnectionOptions(
        server_factory=lambda: Porter(guests),
        server_host_keys=[key],
        server_version="uno",
        encoding=None,
        line_editor=False,
        agent_forwarding=False,
        x11_forwarding=False,
        gss_host=None,
        compression_algs=["none"],
        keepalive_interval=_KEEPALIVE_S,
        keepalive_count_max=_KEEPALIVES_MISSED,
    )
    server = await loop.create_server(lambda: Wire(loop, options), sock=listening)
    return SshDoor(server, guests, key.get_fingerprint())


def _door_host(hosting: Hosting) -> str:
    """The door is on this machine, even where the invite names a broker on another."""
    place, invite = hosting.setup.place, hosting.invite
    assert place is not None and invite is not None
    if place.advertise or not place.broker:
        return invite.address.host
    return place.bind if place.bind and is_specific(place.bind) else own_address()
