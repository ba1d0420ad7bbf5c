"""The diagnostic log: a small private file that a player can attach to a bug report.

No invite, token, key, password, hand or chat may be in it. So it takes only our own loggers,
and of an exception only the type and the places that it came through: its message and its
variables could hold anything.
"""

import logging
import os
import sys
import threading
import traceback
from asyncio import AbstractEventLoop
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from uno_protocol.problem import Problem
from uno_tui import __version__
from uno_tui.storage.folders import data_folder, make_private

FILE_BYTES = 256 * 1024
_OLDER_FILES = 1
_RELEASE = f"{__version__}/py{sys.version_info.major}.{sys.version_info.minor}/{sys.platform}"
_FORMAT = f"%(asctime)s {_RELEASE} %(process)d %(levelname)s %(name)s: %(message)s"

_log = logging.getLogger(__name__)


def log_path() -> Path:
    return data_folder() / "uno-tui.log"


def start_logging(debug: bool = False) -> None:
    """Log warnings and errors, or with `debug` everything, and every exception that is uncaught."""
    handler = _PrivateFile(
        log_path(), maxBytes=FILE_BYTES, backupCount=_OLDER_FILES, encoding="utf-8", delay=True
    )
    handler.setFormatter(SafeFormatter(_FORMAT))
    ours = logging.getLogger("uno_tui")
    ours.handlers, ours.propagate = [handler], False
    ours.setLevel(logging.DEBUG if debug else logging.WARNING)
    # Libraries would otherwise print their complaints over the screen.
    logging.lastResort = logging.NullHandler()
    threading.excepthook = lambda hook: _log.error("A thread failed", exc_info=hook.exc_value)
    sys.unraisablehook = lambda hook: _log.error("A finaliser failed", exc_info=hook.exc_value)


def log_loop_exception(loop: AbstractEventLoop, context: dict[str, Any]) -> None:
    """An event loop's exception handler, for tasks and callbacks that nobody awaits."""
    # asyncio goes on to quote the callback's arguments.
    message = context["message"].partition("(")[0].partition("<")[0]
    _log.error("%s", message, exc_info=context.get("exception"))


class SafeFormatter(logging.Formatter):
    """Writes a traceback without the exception's message, source lines or home folder."""

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have left its own version there.
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        lines: list[str] = []
        error, seen = ei[1], set()
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            lines.append(f"  {'from ' if lines else ''}{_describe(error)}")
            for frame, number in traceback.walk_tb(error.__traceback__):
                module = frame.f_globals.get("__name__")
                lines.append(f"    {module}:{number} in {frame.f_code.co_qualname}")
            members = error.exceptions if isinstance(error, BaseExceptionGroup) else [None]
            error = members[0] or error.__cause__ or error.__context__
        return "\n".join(lines)


def _describe(error: BaseException) -> str:
    name = type(error).__qualname__
    if isinstance(error, Problem):
        return f"{name}: {error.code}"
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return f"{name}: errno {error.errno}"
    return f"{name}: {code}" if (code := getattr(error, "sqlite_errorname", "")) else name


class _PrivateFile(RotatingFileHandler):
    """The log's file, which is made when there is something to log, for its owner's eyes alone."""

    def _open(self) -> Any:
        make_private(Path(self.baseFilename).parent)
        os.close(os.open(self.baseFilename, os.O_CREAT | os.O_WRONLY, 0o600))
        return super()._open()

    def handleError(self, record: logging.LogRecord) -> None:
        """Ignore a failure to write, which would else be printed over the screen."""
