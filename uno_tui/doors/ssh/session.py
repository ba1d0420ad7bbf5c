"""One guest's SSH session, which joins their channel to a process that runs the game."""

import asyncio
import logging
import signal
from collections.abc import Mapping
from contextlib import suppress
from typing import Protocol

from asyncssh import SSHServerChannel, SSHServerConnection, SSHServerSession
from msgspec.structs import replace

from uno_tui.club.tokens import SeatClaim
from uno_tui.doors.admission import Admission, Dismissal
from uno_tui.doors.pending import Progress
from uno_tui.doors.ssh.connection import address_of
from uno_tui.doors.ssh.fork_server import ForkServer
from uno_tui.doors.ssh.guest_process import GuestProcess, environment
from uno_tui.doors.ssh.ticket import EXPLAINED, Ticket
from uno_tui.text import door as sentences
from uno_tui.text.language import Locale, _, language_of, using

logger = logging.getLogger(__name__)

LEAVING_S = 5.0
"""How long a dismissed process has to end by itself."""
KEEPALIVE_S, KEEPALIVES_MISSED = 5.0, 3
# Mouse, focus and paste reports off; wrapping, the cursor, the main screen and the title back.
_RESTORE_TERMINAL = b"\x1b[?1000;1002;1004;1006;2004l\x1b[?7;25h\x1b[0m\x1b[?1049l\x1b[23;2t"


class SessionsDoor(Protocol):
    """What a login and its session need of their door."""

    admission: "Admission[SshSession]"
    fork_server: ForkServer

    def command_for(self, token: str) -> str: ...

    def ticket_for(self, claim: SeatClaim) -> Ticket: ...


class SshSession(SSHServerSession[bytes]):
    """The game, and nothing else. The base class refuses subsystems, such as SFTP."""

    def __init__(
        self,
        door: SessionsDoor,
        claim: SeatClaim,
        connection: SSHServerConnection,
        to_complete: str = "",
    ) -> None:
        """`to_complete` is for one whose token no longer admits: their command, but for a gap."""
        self._to_complete = to_complete
        self.connection = connection
        self.ending: asyncio.Task[None] | None = None
        """Waits for the process to end, and then closes the channel."""
        self._door, self._admission, self._claim = door, door.admission, claim
        self._environment: dict[str, str] = {}
        self._plain = False
        self._process: GuestProcess | None = None
        self._kill_timer: asyncio.TimerHandle | None = None

    def connection_made(self, chan: SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def pty_requested(
        self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Mapping[int, int]
    ) -> bool:
        return True

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        """One word chooses plain mode. No command is ever run."""
        self._plain = command == "plain"
        return self._plain

    def session_started(self) -> None:
        terminal = self._channel.get_terminal_type()
        sent = {**self._channel.get_environment_bytes(), b"TERM": (terminal or "").encode()}
        self._environment = environment(sent)
        self._plain = self._plain or terminal == "dumb" or sent.get(b"ACCESSIBLE") == b"1"
        if self._to_complete:
            self._refuse(sentences.OLD_COMMAND, self._to_complete)
        elif refusal := self._admission.refusal(self._claim):
            self._refuse(sentences.REFUSALS[refusal])
        elif terminal is None and not self._plain:
            self._refuse(sentences.NO_TERMINAL)
        else:
            self._start_game(None if terminal is None else self._channel.get_terminal_size()[:2])

    def dismiss(self, why: Dismissal) -> None:
        """Ask the process to end. Asked twice, it is killed, so logins cannot pile processes up."""
        if self._process and self._kill_timer:
            self._process.kill()
        elif self._process:
            self._process.dismiss(why)
            self._kill_timer = asyncio.get_running_loop().call_later(LEAVING_S, self._process.kill)

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self._process:
            self._process.send_keys(data)

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._process:
            self._process.resize(width, height)

    def pause_writing(self) -> None:
        if self._process:
            self._process.pause_output()

    def resume_writing(self) -> None:
        if self._process:
            self._process.resume_output()

    def eof_received(self) -> bool:
        """Plain mode plays what was typed ahead. Otherwise, with no keyboard there is no game."""
        if self._process and self._plain:
            self._process.end_input()
        else:
            self.connection_lost(None)
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        if self._process:
            self._process.kill()

    def _start_game(self, size: tuple[int, int] | None) -> None:
        ticket = replace(
            self._door.ticket_for(self._claim), plain=self._plain, environment=self._environment
        )
        try:
            self._process = GuestProcess(self._door.fork_server, ticket, size, self._write)
        except OSError:
            logger.exception("A process for an SSH guest could not be started")
            self._refuse(sentences.REFUSALS["door_full"])
            return
        # A table may start the moment that a guest sits down, so this cannot wait for the lobby.
        self._say(sentences.IF_CUT_OFF, ticket.way_back)
        self._admission.pending.discard(self.connection)
        self._admission.enter(self, self._claim)
        # No sooner: plink answers nothing while it waits for Return after the login.
        self.connection.set_keepalive(KEEPALIVE_S, KEEPALIVES_MISSED)
        self.ending = asyncio.create_task(self._end_with(self._process, ticket.way_back))

    async def _end_with(self, process: GuestProcess, way_back: str) -> None:
        status = await process.exit_status()
        self._process = None
        if self._kill_timer:
            self._kill_timer.cancel()
        self._admission.leave(self)
        if status not in (0, EXPLAINED):
            # Killed is how a game ends whose link is lost.
            level = logging.INFO if status == -signal.SIGKILL else logging.WARNING
            logger.log(level, "The process of an SSH guest ended with status %d", status)
            if not self._plain:
                self._write(_RESTORE_TERMINAL)
            self._say(sentences.STOPPED)
        may_be_let_back = self._admission.refusal(self._claim) == "removed"
        if may_be_let_back or (status != EXPLAINED and self._admission.has_place(self._claim)):
            self._say(sentences.TO_COME_BACK, way_back)
        self._channel.exit(0 if status == 0 else 1)
        if not self.connection.is_closed():
            address = address_of(self.connection)
            self._admission.pending.add(self.connection, address, Progress.TOKEN_SHOWN)

    def _write(self, output: bytes) -> None:
        with suppress(BrokenPipeError):
            self._channel.write(output)

    def _say(self, sentence: str, *more_lines: str) -> None:
        self._write(self._lines(sentence, *more_lines))

    def _refuse(self, sentence: str, *more_lines: str) -> None:
        self._channel.write_stderr(self._lines(sentence, *more_lines))
        self._channel.exit(1)

    def _lines(self, sentence: str, *more_lines: str) -> bytes:
        """A sentence in the guest's language, and further lines as they are."""
        ending = "\n" if self._channel.get_terminal_type() is None else "\r\n"
        with using(Locale(language_of(self._environment))):
            lines = (_(sentence), *more_lines)
        return "".join(line + ending for line in lines).encode()
