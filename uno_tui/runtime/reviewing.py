"""Running reviews where they slow no table: in a process of the lowest priority, one at a time.

A page's controller runs in the host's process, so a thread would not do. Each round has a process
of its own, so that all who want a review take turns.
"""

import asyncio
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from msgspec import DecodeError, json

from uno_tui.coach.review import Review, Subject

if sys.platform != "win32":
    import fcntl

News = float | Review | None
"""The share that is done, or the review, or None if its process has failed."""

_COMMAND = (sys.executable, "-P", "-m", "uno_tui.runtime.reviewer")
_LOWEST_PRIORITY = 19
_RETRY_S = 0.1
_QUEUE = ThreadPoolExecutor(max_workers=1, thread_name_prefix="review")
_shared_lock: IO[bytes] | None = None


def take_turns_with_forks() -> None:
    """Let the processes that are forked from this one run one review at a time between them."""
    global _shared_lock
    _shared_lock = TemporaryFile()  # noqa: SIM115


class RunningReview:
    """The review of one round, from its place in the queue on. `tell` is called in the loop."""

    def __init__(self, subject: Subject, tell: Callable[[News], object]) -> None:
        self.subject, self._tell = subject, tell
        self._loop = asyncio.get_running_loop()
        self._stopped = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        self._queued = _QUEUE.submit(self._run, json.encode(subject))

    def stop(self) -> None:
        """End its process, and tell of nothing more."""
        self._stopped.set()
        self._queued.cancel()
        if self._process:
            self._process.kill()

    def _run(self, subject: bytes) -> None:
        news: News = None
        try:
            with _turn(self._stopped), _start() as process:
                self._process = process
                assert process.stdin and process.stdout
                with process.stdin:
                    process.stdin.write(b"" if self._stopped.is_set() else subject)
                for line in process.stdout:
                    news = json.decode(line, type=float | Review)
                    self._loop.call_soon_threadsafe(self._pass_on, news)
        except (OSError, DecodeError) as error:
            logging.getLogger(__name__).debug("A review stopped: %r", error)
        if not isinstance(news, Review):
            self._loop.call_soon_threadsafe(self._pass_on, None)

    def _pass_on(self, news: News) -> None:
        if not self._stopped.is_set():
            self._tell(news)


def _start() -> subprocess.Popen[bytes]:
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    if sys.platform == "win32":
        idle = subprocess.IDLE_PRIORITY_CLASS
        return subprocess.Popen(
            _COMMAND, stdin=pipe, stdout=pipe, stderr=nowhere, creationflags=idle
        )
    process = subprocess.Popen(_COMMAND, stdin=pipe, stdout=pipe, stderr=nowhere)
    os.setpriority(os.PRIO_PROCESS, process.pid, _LOWEST_PRIORITY)
    return process


@contextmanager
def _turn(stopped: threading.Event) -> Iterator[None]:
    """Wait until no other fork runs a review. A lock on a file is freed even by a kill."""
    if _shared_lock is None or sys.platform == "win32":
        yield
        return
    # The pause comes first, so that one who has just had a turn does not always get the next.
    while not stopped.wait(_RETRY_S):
        try:
            fcntl.lockf(_shared_lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            continue
        try:
            yield
        finally:
            fcntl.lockf(_shared_lock, fcntl.LOCK_UN)
        return
    raise InterruptedError
