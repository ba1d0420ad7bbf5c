"""Writes that failed, as on a full disk. They are tried again until they work, and last at exit."""

import atexit
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress

from uno_protocol.problem import BadInput, Problem

RETRY_S = 2.0


class Backlog:
    """The latest failed write of each thing, oldest first.

    It has a thread for a timer, since some files are written where no event loop runs.
    """

    def __init__(self) -> None:
        self._writes: dict[Hashable, Callable[[], object]] = {}
        self._lock = threading.RLock()
        self._timer: threading.Timer | None = None

    def write(self, what: Hashable, write: Callable[[], object]) -> None:
        """Write now, after all that has been waiting. If that raises, it is also kept for later."""
        with self._lock:
            self._writes.pop(what, None)
            self.retry()
            self._attempt(what, write)

    def retry(self) -> None:
        with self._lock:
            waiting = dict(self._writes)
            self.clear()
            for what, write in waiting.items():
                with suppress(OSError, Problem):
                    self._attempt(what, write)

    def drop(self, what: Hashable) -> None:
        with self._lock:
            self._writes.pop(what, None)

    def clear(self) -> None:
        with self._lock:
            self._writes.clear()
            if self._timer:
                self._timer.cancel()
                self._timer = None

    def _attempt(self, what: Hashable, write: Callable[[], object]) -> None:
        try:
            write()
        except BadInput:
            raise  # A damaged file does not mend by waiting.
        except (OSError, Problem):
            self._writes[what] = write
            if self._timer is None:
                self._timer = threading.Timer(RETRY_S, self.retry)
                self._timer.daemon = True
                with suppress(RuntimeError):  # No thread starts once the interpreter is exiting.
                    self._timer.start()
            raise


backlog = Backlog()
atexit.register(backlog.retry)
