"""A guest's process, on a pseudo-terminal of its own or, if the guest has none, on pipes."""

import asyncio
import os
import re
import socket
import struct
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress

import msgspec

from uno_tui.doors.admission import Dismissal
from uno_tui.doors.ssh.fork_server import ForkServer
from uno_tui.doors.ssh.guest_log import GuestLog
from uno_tui.doors.ssh.ticket import Ticket

if sys.platform != "win32":
    import fcntl
    import termios
    import tty

_FROM_THE_GUEST = (
    "TERM COLORTERM COLORFGBG NO_COLOR LC_TERMINAL LANG LANGUAGE LC_ALL LC_CTYPE LC_MESSAGES"
)
_HARMLESS = re.compile(rb"[\w.:;@+-]{1,64}")
_MOST_COLUMNS, _MOST_ROWS = 500, 200
_UNREAD_BYTES = 64 * 1024
_IUTF8 = 0x4000
"""On Linux and macOS alike. `termios` names it only from Python 3.13."""


def environment(sent: Mapping[bytes, bytes]) -> dict[str, str]:
    """Those of a guest's variables that tell of their terminal and their locale."""
    values = {name: sent.get(name.encode(), b"") for name in _FROM_THE_GUEST.split()}
    return {name: value.decode() for name, value in values.items() if _HARMLESS.fullmatch(value)}


class GuestProcess:
    """The game for one guest. All that it writes is passed to `show`.

    `size` is that of the guest's terminal, or None if they have none.
    """

    def __init__(
        self,
        server: ForkServer,
        ticket: Ticket,
        size: tuple[int, int] | None,
        show: Callable[[bytes], None],
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._show = show
        self._unread = bytearray()
        self._log = GuestLog()
        self._hung_up = asyncio.Event()
        self._has_terminal, self._input_ended = size is not None, False
        with ExitStack() as its_ends, ExitStack() as our_ends:

            def owned_by(ends: ExitStack, descriptor: int) -> int:
                ends.callback(os.close, descriptor)
                return descriptor

            def pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
                read_end, write_end = os.pipe()
                return owned_by(reader, read_end), owned_by(writer, write_end)

            ours, its = (end.detach() for end in socket.socketpair())
            self._control, its_control = owned_by(our_ends, ours), owned_by(its_ends, its)
            if size is None:
                stdin, self._input = pipe(its_ends, our_ends)
                self._output, stdout = pipe(our_ends, its_ends)
            else:
                ours, its = os.openpty()
                self._input = self._output = owned_by(our_ends, ours)
                stdin = stdout = owned_by(its_ends, its)
                _prepare_terminal(its, ticket.plain)
                self.resize(*size)
            self._process = server.fork(stdin, stdout, its_control)
            our_ends.pop_all()
        for descriptor in (self._input, self._output, self._control):
            os.set_blocking(descriptor, False)
        self._tell(msgspec.json.encode(ticket))
        self._loop.add_reader(self._control, self._read_log)
        self.resume_output()

    def dismiss(self, why: Dismissal) -> None:
        """Ask it to give the terminal back in order, and to say why in the guest's language."""
        self._tell(why.encode())

    def send_keys(self, keys: bytes) -> None:
        """Pass on what the guest typed. Keys that outrun the game by far are lost."""
        if not (self._hung_up.is_set() or self._input_ended):
            self._unread += keys[: _UNREAD_BYTES - len(self._unread)]
            self._loop.add_writer(self._input, self._write)

    def end_input(self) -> None:
        """Let the process read what was typed, and then the end of its input."""
        # On a terminal that is Ctrl+D: once to end an unfinished line, and once more.
        self.send_keys(b"\x04\x04" if self._has_terminal else b"")
        self._input_ended = True

    def resize(self, columns: int, rows: int) -> None:
        """Set the terminal's size, within limits, since a large screen costs the host memory."""
        if self._has_terminal and not self._hung_up.is_set():
            size = min(rows or 24, _MOST_ROWS), min(columns or 80, _MOST_COLUMNS)
            fcntl.ioctl(self._output, termios.TIOCSWINSZ, struct.pack("HHHH", *size, 0, 0))

    def pause_output(self) -> None:
        if not self._hung_up.is_set():
            self._loop.remove_reader(self._output)

    def resume_output(self) -> None:
        if not self._hung_up.is_set():
            self._loop.add_reader(self._output, self._read)

    def kill(self) -> None:
        """End it at once. Nothing is lost: it keeps no file, and the seat is the host's to keep."""
        self._process.kill()
        self._hang_up()

    async def exit_status(self) -> int:
        """Wait until it has ended and all that it wrote has been shown."""
        await self._hung_up.wait()
        return await self._process.reap()

    def _tell(self, line: bytes) -> None:
        if not self._hung_up.is_set():
            with suppress(OSError):
                os.write(self._control, line + b"\n")

    def _write(self) -> None:
        try:
            del self._unread[: os.write(self._input, self._unread)]
        except BlockingIOError:
            return
        except OSError:
            self._unread.clear()
        if not self._unread:
            self._loop.remove_writer(self._input)
            if self._input_ended and not self._has_terminal:
                os.close(self._input)
                self._input = self._output  # Which leaves only that one to close.

    def _read(self) -> None:
        if output := _read_some(self._output):
            self._show(output)
        elif output is not None:
            self._hang_up()

    def _read_log(self) -> None:
        if records := _read_some(self._control):
            self._log.feed(records)
        elif records is not None:
            self._loop.remove_reader(self._control)

    def _hang_up(self) -> None:
        if not self._hung_up.is_set():
            self._hung_up.set()
            self._read_log()
            self._loop.remove_reader(self._control)
            self._loop.remove_reader(self._output)
            self._loop.remove_writer(self._input)
            for descriptor in {self._input, self._output, self._control}:
                os.close(descriptor)


def _read_some(descriptor: int) -> bytes | None:
    """What has come, or None if nothing has yet. Empty at the end, which on a pty is an error."""
    try:
        return os.read(descriptor, 64 * 1024)
    except BlockingIOError:
        return None
    except OSError:
        return b""


def _prepare_terminal(terminal: int, for_lines: bool) -> None:
    settings = termios.tcgetattr(terminal)
    if for_lines:
        settings[tty.IFLAG] |= _IUTF8  # Backspace takes back a whole letter, not one byte.
    else:
        # Until the game takes the terminal over, no key is echoed, and none is a signal.
        settings[tty.IFLAG] &= ~termios.IXON
        settings[tty.LFLAG] &= ~(termios.ISIG | termios.ECHO | termios.ICANON)
    termios.tcsetattr(terminal, termios.TCSANOW, settings)
