"""Every use of Textual's private parts.

Textual is pinned to one version because of this file. Each use says why there is no public way.
"""

from collections.abc import Iterable
from typing import Any

from rich.cells import cached_cell_len, set_cell_size
from rich.color import ColorSystem
from rich.console import Console, RenderableType
from rich.segment import Segment
from textual import events
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual._compositor import ChopsUpdate
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.keys import Keys
from textual.message import Message
from textual.screen import Screen
from textual.strip import Strip


class AppWithInternals(App[None], inherit_bindings=False):
    """A Textual app that can write to its terminal, sends less to it, and tells why it crashed."""

    @property
    def crash(self) -> BaseException | None:
        """The exception that ended the app. Textual only prints it, with every variable."""
        return getattr(self._exception, "error", self._exception)

    def _write(self, escape_sequence: str) -> None:
        """Write to the terminal. Textual has no public way to, so this uses its driver."""
        if self._driver and not self.is_headless:
            self._driver.write(escape_sequence)

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        """Overrides the one method through which frames leave, to trim them."""
        if isinstance(renderable, ChopsUpdate):
            renderable = TrimmedUpdate(renderable.chops, renderable.spans, renderable.chop_ends)
        super()._display(screen, renderable)


class SequenceNames:
    """Textual's names for keys and mouse buttons, which it keeps only in its own parser."""

    def __init__(self) -> None:
        self._parser = XTermParser()

    def is_key(self, sequence: str) -> bool:
        return sequence in ANSI_SEQUENCES_KEYS

    def keys(self, sequence: str) -> list[events.Key]:
        """The key presses that one character or one escape sequence stands for."""
        keys = self._parser._sequence_to_key_events(sequence)
        return [key for key in keys if key.key != Keys.Ignore]

    def mouse(self, report: str) -> list[Message]:
        """The event that a mouse report in the SGR encoding stands for, if any."""
        event = self._parser.parse_mouse_code(report)
        return [event] if event else []


class TrimmedUpdate(ChopsUpdate):
    """A partial update that writes only the cells that changed.

    Textual writes a changed line from the left edge of its widget, which for the table is the edge
    of the screen. It offers no setting for that.
    """

    def render_segments(self, console: Console) -> str:
        colours = console._color_system or ColorSystem.TRUECOLOR
        written = []
        for y, left, right in self.spans:
            for end, (x, strip) in zip(self.chop_ends[y], self.chops[y].items(), strict=False):
                start, stop = max(x, left), min(end, right)
                if strip is not None and start < stop:
                    is_whole = (start, stop) == (x, end)
                    at, segments = (0, strip) if is_whole else _between(strip, start - x, stop - x)
                    written.append(f"\x1b[{y + 1};{x + at + 1}H")
                    written += [
                        Strip.render_style(style, text, colours) if style else text
                        for text, style, _control in segments
                    ]
        return "".join(written)


def _between(strip: Strip, start: int, stop: int) -> tuple[int, Iterable[Segment]]:
    """Where a part of a strip begins, and its segments. It grows to hold wide characters whole."""
    x, segments = 0, []
    for segment in strip:
        end = x + cached_cell_len(segment.text)
        if end > start:
            if end > stop:
                segment = segment.split_cells(stop - x + _is_inside(segment, stop - x))[0]
            if x < start:
                start -= _is_inside(segment, start - x)
                segment = segment.split_cells(start - x)[1]
            segments.append(segment)
        if end >= stop:
            break
        x = end
    return start, segments


def _is_inside(segment: Segment, cut: int) -> bool:
    """Whether a cut goes through a wide character, of which Rich would make two spaces."""
    text = segment.text
    return cached_cell_len(text) != len(text) and not text.startswith(set_cell_size(text, cut))
