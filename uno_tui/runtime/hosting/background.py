"""Leaving a table to a process of its own, which has no screen and outlives the terminal."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

from uno_protocol.problem import Problem
from uno_tui.net.broker import PASSWORD_VARIABLE

_ENTRY = "uno_tui.cli.background"
_OWN_CONSOLE = 0x08000000
"""CREATE_NO_WINDOW. Windows has no sessions, and ends all who share a console when it closes."""


async def host_in_background(store: Path, password: str | None) -> None:
    """Reopen a closed table in a new process. Returns once it is open, or raises a Problem."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", _ENTRY, str(store)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | ({PASSWORD_VARIABLE: password} if password else {}),
        start_new_session=True,
        creationflags=_OWN_CONSOLE if sys.platform == "win32" else 0,
    )
    assert process.stdout is not None
    with process.stdout as output:
        # Its first line says that the table is open.
        if not await asyncio.to_thread(output.readline):
            raise Problem("not_in_background")
