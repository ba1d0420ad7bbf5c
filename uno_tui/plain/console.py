"""What plain mode has in the place of a screen and a keyboard."""

import asyncio
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress

from uno_protocol.text import plain
from uno_tui.controller.profile import Profile
from uno_tui.plain.line_input import LineInput
from uno_tui.text.ascii import TO_ASCII

_BETWEEN_LINES_S = 0.002


class EndOfInput(Exception):
    """A line was wanted, and none will come."""


class Console:
    """Lines out and lines in. Nothing that a terminal would act on gets out, but for the bell."""

    def __init__(self, profile: Profile, lines: LineInput, write: Callable[[str], object]) -> None:
        self.profile, self.lines, self._write = profile, lines, write
        self.lines_said = 0
        self._bell = ""

    def say(self, sentences: Iterable[str]) -> None:
        for text in filter(None, map(plain, sentences)):
            shown = text.translate(TO_ASCII) if self.profile.settings.ascii else text
            self._write(self._bell + shown)
            self._bell = ""
            self.lines_said += 1

    def ring(self) -> None:
        """Sound the bell with the next line."""
        self._bell = "\a"

    async def pause(self, at_most_s: float | None = None) -> None:
        """Wait until `lines.changed` is set, by the input or by whoever else has news."""
        with suppress(TimeoutError):
            async with asyncio.timeout(at_most_s):
                await self.lines.changed.wait()
        self.lines.changed.clear()

    async def rest(self) -> None:
        """Wait a moment between two lines, so that the table runs however fast a pipe is filled."""
        await asyncio.sleep(_BETWEEN_LINES_S)

    async def answer_to(self, asked: Hashable) -> str:
        """Wait for the answer to a question. A run of lines answers each question only once."""
        while True:
            typed = self.lines.peek()
            if typed is None and self.lines.has_ended:
                raise EndOfInput
            if typed is None:
                await self.pause()
            elif asked in typed.answered:
                await self.lines.skip_run()
            else:
                typed.answered.add(asked)
                text = self.lines.take()
                await self.rest()
                return text


@contextmanager
def typing_hidden() -> Iterator[None]:
    """Keep a terminal from showing what is typed, as for a password."""
    if not (sys.stdin and sys.stdin.isatty()):
        yield
    elif sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel, mode, echo = ctypes.windll.kernel32, ctypes.c_ulong(), 0x4
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        kernel.GetConsoleMode(handle, ctypes.byref(mode))
        kernel.SetConsoleMode(handle, mode.value & ~echo)
        try:
            yield
        finally:
            kernel.SetConsoleMode(handle, mode.value)
    else:
        import termios

        before, hidden = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
        hidden[3] &= ~termios.ECHO
        termios.tcsetattr(sys.stdin, termios.TCSANOW, hidden)
        try:
            yield
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
