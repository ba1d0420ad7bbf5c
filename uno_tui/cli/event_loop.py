"""The event loop on which every mode runs."""

import asyncio
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

from uno_tui.cli.windows_loop import windows_loop
from uno_tui.storage.diagnostic_log import log_loop_exception

T = TypeVar("T")


def run_async(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine, with the exceptions of tasks that nobody awaits going to the log."""
    with asyncio.Runner(loop_factory=windows_loop if sys.platform == "win32" else None) as runner:
        runner.get_loop().set_exception_handler(log_loop_exception)
        return runner.run(work)
