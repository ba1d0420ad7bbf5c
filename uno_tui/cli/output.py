"""Printing. A table outlives whoever was reading its output."""

import json
import os
import sys
from typing import TextIO

from uno_protocol.problem import Problem


def say(text: str) -> None:
    _write(text, sys.stdout)


def _write(text: str, stream: TextIO | None) -> None:
    if stream is None:
        return
    encoding = stream.encoding or "utf-8"
    try:
        print(text.encode(encoding, "replace").decode(encoding), file=stream, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say_json(event: str, **fields: object) -> None:
    say(json.dumps({"event": event} | fields))


def complain(problem: Problem) -> None:
    from uno_tui.ui.words.problems import explain

    _write(f"uno-tui: {explain(problem)}", sys.stderr)
