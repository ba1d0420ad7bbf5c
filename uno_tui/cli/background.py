"""The process of a table whose host has let the others play on.

Its one argument is the store. The login that the host typed, if any, comes on its standard input.
"""

import logging
import sys
from pathlib import Path

from msgspec import json

from uno_tui.cli.doors import open_doors
from uno_tui.cli.event_loop import run_async
from uno_tui.cli.headless import host
from uno_tui.cli.output import never_waiting
from uno_tui.host.policies import UNATTENDED
from uno_tui.runtime.hosting.table_config import read_table
from uno_tui.runtime.joining import Login
from uno_tui.storage.diagnostic_log import start_logging


def main(store: Path, login: Login | None) -> int:
    start_logging()
    try:
        to_open = read_table(store)._replace(headless=UNATTENDED)
        with never_waiting():
            run_async(host(to_open, open_doors, as_json=True, ends_when_empty=True, login=login))
    except Exception:
        logging.getLogger("uno_tui.cli.background").exception("The table stopped")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), json.decode(sys.stdin.buffer.read(), type=Login | None)))
