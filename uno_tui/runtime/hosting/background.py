"""Leaving a table to a process of its own, which has no screen and outlives the terminal."""

import asyncio
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from msgspec import json

from uno_protocol.problem import Problem
from uno_tui.runtime.joining import Login

_ENTRY = "uno_tui.cli.background"
_OWN_CONSOLE = 0x08000000
"""CREATE_NO_WINDOW. Windows has no sessions, and ends all who share a console when it closes."""


async def host_in_background(store: Path, login: Login | None) -> None:
    """Reopen a closed table in a new process. Returns once it is open, or raises a Problem."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", _ENTRY, str(store)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=_OWN_CONSOLE if sys.platform == "win32" else 0,
    )
    assert process.stdin is not None and process.stdout is not None
    with suppress(OSError), process.stdin as told:
        told.write(json.encode(login))
    with process.stdout as output:
        # Its first line says that the table is open.
        if not await asyncio.to_thread(output.readline):
            raise Problem("not_in_background")
