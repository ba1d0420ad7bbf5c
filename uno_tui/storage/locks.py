"""Which process has a table or a seat: a lock that ends with the process, however it ends."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from uno_tui.storage.folders import make_private


class Lock:
    """An exclusive lock on a file, held on a `.lock` beside it that goes when it is released."""

    def __init__(self, guarded: Path) -> None:
        self._path = guarded.with_suffix(".lock")
        self._lock = FileLock(self._path, mode=0o600, thread_local=False)

    def take(self, wait_s: float = 1.0) -> bool:
        """Take the lock if it is free. It waits, since `is_taken` holds it for an instant."""
        make_private(self._path.parent)
        try:
            self._lock.acquire(timeout=wait_s, poll_interval=0.005)
        except Timeout:
            return False
        return True

    def is_taken(self) -> bool:
        with suppress(OSError):
            if self._path.exists() and not self.take(wait_s=0):
                return True
        self.release()
        return False

    def release(self) -> None:
        if self._lock.is_locked:
            # Deleted while it is still held. Windows refuses that, and there filelock deletes it.
            with suppress(OSError):
                self._path.unlink()
            self._lock.release(force=True)
