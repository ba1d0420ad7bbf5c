"""The app's dealings with the terminal itself: its driver, title, bell and character set."""

import asyncio
import io
import os
import re
import sys

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment
from textual.color import Color
from textual.driver import Driver
from textual.filter import LineFilter

from uno_protocol.text import EMOJI, simplified
from uno_tui.text.ascii import TO_ASCII
from uno_tui.ui.notifications import notification
from uno_tui.ui.textual_internals import AppWithInternals


def terminal_name() -> str:
    """What the terminal program calls itself. iTerm2 says so in a variable that SSH passes on."""
    return os.environ.get("TERM_PROGRAM") or os.environ.get("LC_TERMINAL", "")


class TerminalApp(AppWithInternals, inherit_bindings=False):
    """A Textual app with our own driver, a window title, a bell and notifications."""

    def __init__(self) -> None:
        # Rich would believe these over the terminal itself.
        for variable in ("COLUMNS", "LINES"):
            os.environ.pop(variable, None)
        super().__init__()
        self._window_title = ""
        # Textual's traceback shows variables, which hold invites, keys and passwords.
        self.error_console = Console(file=io.StringIO())

    def get_driver_class(self) -> type[Driver]:
        # Each imports modules that the other system lacks.
        if sys.platform == "win32":
            from uno_tui.ui.windows_driver import TerminalDriver
        else:
            from uno_tui.ui.terminal_driver import TerminalDriver
        return TerminalDriver

    def on_mount(self) -> None:
        # From Python 3.12 Textual starts all tasks eagerly, and then asyncssh never ends a login.
        asyncio.get_running_loop().set_task_factory(None)
        self.set_window_title("UNO")

    def set_window_title(self, title: str) -> None:
        if title != self._window_title:
            self._window_title = title
            self._write(f"\x1b]2;{title}\x07")

    def bell(self) -> None:
        self._write("\a")

    def notify_desktop(self, text: str) -> None:
        """Only for a player whose terminal has said that it lost the focus."""
        if not self.app_focus:
            self._write(notification(text, os.environ))


class AsciiOnly(LineFilter):
    """Replaces every sign that the game draws with by its stand-in from ASCII."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text.translate(TO_ASCII), style) for text, style, _ in segments]


class SimpleEmoji(LineFilter):
    """Draws each emoji in a form that all terminals measure alike, in the cells laid out for it."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(EMOJI.sub(_in_its_cells, text), style) for text, style, _ in segments]


def _in_its_cells(emoji: re.Match[str]) -> str:
    """An emoji's parts side by side, or else its last, which says the most: a flag's rainbow."""
    simple, cells = simplified(emoji[0]), cell_len(emoji[0])
    return set_cell_size(simple if cell_len(simple) <= cells else simple[-1], cells)
