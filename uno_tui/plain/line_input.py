"""Lines of input, read ahead so that waiting for one never stops the table."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby

RUN_LINES = 20
"""So many equal lines at once are no person's typing."""
_ENDLESS_LINES = 1_000_000
_LINE_BYTES = 4096
_CHUNK_BYTES = 65536
_MOST_WAITING = 1000
_REFILL_S = 0.05


@dataclass
class Typed:
    """A line that waits its turn, or a run of equal lines, such as `yes 1` writes.

    A run means "give this answer whenever I am asked", so it is used up one line a question.
    """

    text: str
    count: int = 1
    is_run: bool = False
    answered: set[Hashable] = field(default_factory=set)
    """What a run has answered. If the same is asked again, the run leads nowhere."""

    @property
    def is_endless(self) -> bool:
        return self.count >= _ENDLESS_LINES // 2


class LineInput:
    """The queue of lines. `changed` is set when one arrives, and when the input ends."""

    def __init__(self, encoding: str = "utf-8") -> None:
        self.changed = asyncio.Event()
        self.has_ended = False
        """No more will come, though some may still wait."""
        self.is_closed = False
        self._encoding = encoding
        self._waiting: deque[Typed] = deque()
        self._unfinished = b""
        self._may_read = threading.Event()

    def read_from(self, read: Callable[[int], bytes | None]) -> None:
        """Feed the queue from a blocking read. Only a thread can wait on every kind of stdin."""
        loop = asyncio.get_running_loop()

        def pump() -> None:
            while True:
                try:
                    data = read(_CHUNK_BYTES) or b""
                except OSError:
                    data = b""
                self._may_read.clear()
                with suppress(RuntimeError):  # The loop has closed.
                    loop.call_soon_threadsafe(self.feed, data)
                self._may_read.wait()

        threading.Thread(target=pump, daemon=True).start()

    def feed(self, data: bytes) -> None:
        """Take the next bytes. None at all mean that the input has ended."""
        if self.is_closed:
            return
        *lines, unfinished = (self._unfinished + data).split(b"\n")
        self._unfinished = unfinished[:_LINE_BYTES]
        if not data:
            lines += [unfinished] if unfinished else []
            self.has_ended = True
        for line, equal in groupby(lines):
            text = line[:_LINE_BYTES].decode(self._encoding, "replace")
            self._add(text.removeprefix("\ufeff").removesuffix("\r"), len([*equal]))
        self._read_on()
        self.changed.set()

    def _add(self, text: str, count: int) -> None:
        last = self._waiting[-1] if self._waiting else None
        if last and last.is_run and last.text == text:
            last.count += count
            self.has_ended |= last.count >= _ENDLESS_LINES
        elif count >= RUN_LINES:
            self._waiting.append(Typed(text, count, is_run=True))
        else:
            self._waiting.extend(Typed(text) for _line in range(count))

    def _read_on(self) -> None:
        if not self.has_ended and len(self._waiting) < _MOST_WAITING:
            self._may_read.set()

    def peek(self) -> Typed | None:
        return self._waiting[0] if self._waiting else None

    def take(self) -> str:
        typed = self._waiting[0]
        typed.count -= 1
        if not typed.count:
            self._drop()
        return typed.text

    async def skip_run(self) -> None:
        """Drop the run that is next, with as much of it as is still on its way."""
        run, count = self._waiting[0], 0
        while run.count > count:
            count = run.count
            await asyncio.sleep(_REFILL_S)
        if not self.is_closed:
            self._drop()

    def close(self) -> None:
        """End the input now, with all that waits."""
        self._waiting.clear()
        self.has_ended = self.is_closed = True
        self.changed.set()

    def _drop(self) -> None:
        was_full = len(self._waiting) == _MOST_WAITING
        self._waiting.popleft()
        if was_full:
            self._read_on()
