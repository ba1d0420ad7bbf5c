"""A program on a pseudo-terminal, and what a person would see of it."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time
from contextlib import suppress
from functools import partial

import pyte

from tools.harness.programs import need
from uno_tui.controller.context import REACTION_S

PATIENCE_S = int(os.environ.get("UNO_TUI_PATIENCE_S", 90))
KEYS = {
    "enter": "\r",
    "esc": "\x1b",
    "tab": "\t",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "f1": "\x1bOP",
    "ctrl+c": "\x03",
    "ctrl+u": "\x15",
}

# pyte would print the tails of the kitty keyboard protocol's sequences.
_UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[[<>=][0-9;]*u")
_ON_IN_A_SHELL = {7, 25}
"""Wrapping, and the cursor."""


class _Screen(pyte.Screen):
    """Ignores a sequence whose parameters do not fit it, as a real terminal does.

    One that is cut off by a killed host is ended by the first letter of ssh's complaint.
    """

    def __init__(self, *size):
        super().__init__(*size)
        for name in set(pyte.Stream.csi.values()):
            setattr(self, name, partial(_if_it_fits, getattr(self, name)))


def _if_it_fits(handler, *parameters, **flags):
    with suppress(TypeError):
        handler(*parameters, **flags)


class Terminal:
    def __init__(self, command, size, env, cwd=None):
        self.master, slave = os.openpty()
        self.screen = _Screen(*size)
        self.output = b""
        self._text = ""
        self._stream = pyte.ByteStream(self.screen)
        self.resize(*size)
        self.process = subprocess.Popen(
            [need("setsid"), "--ctty", *command],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=env,
            cwd=cwd,
        )
        os.close(slave)

    def resize(self, width, height):
        self.screen.resize(height, width)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", height, width, 0, 0))

    def read(self, wait_s=0.0):
        """Take in all that has been written. Returns whether there was anything."""
        data = b""
        try:
            while select.select([self.master], [], [], 0 if data else wait_s)[0]:
                data += os.read(self.master, 65536)
        except OSError:
            time.sleep(wait_s)
        self.output += data
        self._stream.feed(_UNKNOWN_TO_PYTE.sub(b"", data))
        return bool(data)

    @property
    def text(self):
        self.read()
        if self.screen.dirty:  # Tests ask often, and pyte is slow to put its rows together.
            self.screen.dirty.clear()
            self._text = "\n".join(self.screen.display).replace("\u00a0", " ")
        return self._text

    def see(self, pattern):
        """Wait until a regular expression is on the screen, and return the match."""
        give_up = time.monotonic() + PATIENCE_S
        while not (found := re.search(pattern, self.text)):
            assert time.monotonic() < give_up, f"{pattern!r} never appeared on\n{self.text}"
            while not self.read(0.2) and time.monotonic() < give_up:
                assert self.process.poll() is None or self.read(), f"no {pattern!r} on\n{self.text}"
                if self.process.poll() is not None:
                    break
        return found

    def take_in(self, pattern):
        """See something for as long as a person needs to react: the game takes no answer sooner."""
        self.see(pattern)
        time.sleep(REACTION_S)

    def click_on(self, text):
        """The last place that shows it, since the buttons are at the foot."""
        self.take_in(re.escape(text))
        y, row = [each for each in enumerate(self.text.split("\n")) if text in each[1]][-1]
        self.click(row.index(text), y)

    def leave(self, *keys):
        """Answer the question of how to leave with these keys."""
        self.press("ctrl+c")
        self.take_in("Leave the table")
        self.press(*keys)

    def modes_changed(self):
        """The numbers of the private modes that are not as a shell expects them."""
        self.read()
        on = set(_ON_IN_A_SHELL)
        for numbers, action in re.findall(rb"\x1b\[\?([0-9;]+)([hl])", self.output):
            modes = set(map(int, numbers.split(b";")))
            on = on | modes if action == b"h" else on - modes
        return on ^ _ON_IN_A_SHELL

    def press(self, *keys):
        os.write(self.master, "".join(KEYS.get(key, key) for key in keys).encode())

    def click(self, x, y):
        self.press(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def exit_status(self):
        give_up = time.monotonic() + PATIENCE_S
        while self.process.poll() is None:
            assert time.monotonic() < give_up, f"still running:\n{self.text}"
            self.read(0.05)
        self.read()
        return self.process.returncode

    def hang_up(self):
        if self.master >= 0:
            os.close(self.master)
            self.master = -1

    def close(self):
        self.process.kill()
        self.process.wait()
        self.hang_up()
