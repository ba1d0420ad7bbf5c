"""Opening and closing a table's SSH door."""

import asyncio
import logging
import socket
import sys
from contextlib import suppress

import asyncssh

from uno_protocol.personal import ssh_command
from uno_protocol.problem import BadInput
from uno_tui.club.tokens import SeatClaim
from uno_tui.doors.admission import Admission
from uno_tui.doors.ssh.auth import Authenticator
from uno_tui.doors.ssh.connection import LimitedConnection
from uno_tui.doors.ssh.fork_server import ForkServer
from uno_tui.doors.ssh.host_keys import host_keys
from uno_tui.doors.ssh.session import SshSession
from uno_tui.doors.ssh.ticket import Ticket
from uno_tui.net.addresses import listen
from uno_tui.runtime.hosting.place import Place

DEFAULT_PORT = 2222
_HANG_UP_S = 3.0

# It logs user names, which here are the tokens.
logging.getLogger("asyncssh").disabled = True


class SshDoor:
    """The SSH server of one table."""

    def __init__(self, place: Place, port: int, keys: list[asyncssh.SSHKey]) -> None:
        self._place, self._keys = place, keys
        self.admission = Admission[SshSession](place)
        self.fork_server = ForkServer()
        assert place.network is not None
        self.host_name = place.network.own_host
        self.port = port
        self.command = self.command_for(self.admission.tokens.table)
        """The ssh command that the host passes on."""
        self.fingerprint = keys[0].get_fingerprint()

    async def serve(self, listening: socket.socket) -> None:
        options = asyncssh.SSHServerConnectionOptions(
            server_factory=lambda: Authenticator(self),
            server_host_keys=self._keys,
            server_version="uno",
            # Dropbear guesses this one, and it and asyncssh agree on the guess only if it is first.
            kex_algs="^curve25519-sha256",
            encoding=None,
            line_editor=False,
            agent_forwarding=False,
            x11_forwarding=False,
            gss_host=None,
            compression_algs=["none"],
            login_timeout=0,  # PendingConnections keeps the time.
        )
        self._server = await asyncio.get_running_loop().create_server(
            lambda: LimitedConnection(options, self.admission.pending), sock=listening
        )
        with suppress(OSError):  # It is tried again for each guest, who is told if it fails.
            self.fork_server.start()

    async def close(self) -> None:
        """Stop listening, and return once every guest has been told and has their terminal back."""
        self._server.close()
        sessions = list(self.admission.inside)
        self.admission.close()
        await asyncio.gather(*(session.ending for session in sessions if session.ending))
        self.fork_server.stop()
        # ssh hangs up by itself once it has shown the last output. Cut off, it drops that output.
        with suppress(TimeoutError):
            async with asyncio.timeout(_HANG_UP_S):
                for session in sessions:
                    await session.connection.wait_closed()
        self.admission.pending.drop_all()

    def command_for(self, token: str) -> str:
        return ssh_command(token, self.host_name, self.port)

    def ticket_for(self, claim: SeatClaim) -> Ticket:
        network = self._place.network
        assert network is not None
        name = self.admission.name_of(claim)
        way_back = self.command_for(self.admission.tokens.at_doors(claim))
        return Ticket(self._place.code, network.broker, claim.seat_key, name, way_back)


async def open_door(place: Place) -> SshDoor:
    """Listen where the table's network options say."""
    if sys.platform == "win32":
        raise BadInput("no_door_here")
    network, keys = place.config.network, host_keys()
    assert network is not None
    port = DEFAULT_PORT if network.ssh_port is None else network.ssh_port
    listening = listen(network.bind, port, or_any=network.ssh_port is None, flag="--ssh")
    door = SshDoor(place, listening.getsockname()[1], keys)
    await door.serve(listening)
    return door
