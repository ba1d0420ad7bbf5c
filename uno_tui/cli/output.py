"""Printing that never fails, so that a table outlives whoever was reading its output."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Full, Queue
from threading import Thread
from typing import TextIO

from uno_protocol.problem import Problem
from uno_tui.text.problems import explain

_BACKLOG_LINES = 10_000
_LAST_LINES_S = 3.0

_backlog: Queue[tuple[TextIO, str] | None] | None = None


def has_screen() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def say(text: str) -> None:
    """Print a line on standard output."""
    _write(text, sys.stdout)


def _write(text: str, stream: TextIO | None) -> None:
    if stream is None:
        return
    encoding = stream.encoding or "utf-8"
    line = f"{text}\n".encode(encoding, "replace").decode(encoding)
    if _backlog is not None:
        with suppress(Full):
            _backlog.put_nowait((stream, line))
        return
    try:
        print(line, end="", file=stream, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _write_directly(stream: TextIO, line: str) -> None:
    """Write past the stream's buffer, whose lock a blocked thread would still hold at exit."""
    if sys.platform == "win32" and stream.isatty():
        # A Windows console takes Unicode only through the stream, and bytes in its code page.
        print(line, end="", file=stream, flush=True)
        return
    data = line.encode(stream.encoding or "utf-8")
    while data:
        data = data[os.write(stream.fileno(), data) :]


@contextmanager
def never_waiting() -> Iterator[None]:
    """Print from a thread, so that a reader who has stopped reading cannot stop a table."""
    global _backlog
    backlog = _backlog = Queue(_BACKLOG_LINES)

    def print_all() -> None:
        while waiting := backlog.get():
            with suppress(OSError):
                _write_directly(*waiting)

    printer = Thread(target=print_all, daemon=True)
    printer.start()
    try:
        yield
    finally:
        _backlog = None
        with suppress(Full):
            backlog.put(None, timeout=_LAST_LINES_S)
            printer.join(_LAST_LINES_S)


def say_json(event: str, **fields: object) -> None:
    """Print one line of `--json`."""
    say(json.dumps({"event": event} | fields))


def complain(problem: Problem) -> None:
    """Print a problem's sentence on standard error, after its notes, such as a bot's traceback."""
    for note in getattr(problem, "__notes__", ()):
        _write(note, sys.stderr)
    _write(f"uno-tui: {explain(problem)}", sys.stderr)
