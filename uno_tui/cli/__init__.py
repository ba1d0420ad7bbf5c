"""The `uno-tui` command. Each mode imports what it needs when it runs, to start fast."""

import io
import logging
import os
import re
import sys

from uno_protocol.problem import BadInput, Problem
from uno_tui import __version__
from uno_tui.cli import flags as flag_list
from uno_tui.cli.output import complain, say
from uno_tui.storage.diagnostic_log import log_path, start_logging
from uno_tui.storage.settings import load_settings
from uno_tui.text.language import speak

__all__: list[str] = []

_OUR_VARIABLES = r"UNO_TUI_\w+|HOME|LANG|LANGUAGE|LC_\w+|NO_COLOR|SSH_CONNECTION|TMUX|STY"


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    _unset_blank_variables()
    if sys.platform == "win32":
        _pipe_in_utf_8()
    settings, fault = load_settings()
    speak(flag_list.language_in(arguments) or settings.language)
    try:
        flags = flag_list.parse(arguments)
        start_logging(debug=bool(flags.debug))
        if flags.help:
            say(flag_list.usage())
        elif flags.version:
            say(f"uno-tui {__version__}")
        else:
            from uno_tui.cli.modes import run

            run(flags, settings, fault)
    except Problem as problem:
        complain(_crash() if problem.code == "crashed" else problem)
        return 2 if isinstance(problem, BadInput) else 1
    except KeyboardInterrupt:
        complain(Problem("interrupted"))
        return 1
    except Exception:
        logging.getLogger(__name__).exception("The game stopped")
        complain(_crash())
        return 1
    return 0


def _unset_blank_variables() -> None:
    """A script that passes on a variable which it lacks sets it to nothing, and means no more."""
    for name, value in list(os.environ.items()):
        if re.fullmatch(_OUR_VARIABLES, name) and not value.strip():
            del os.environ[name]


def _pipe_in_utf_8() -> None:
    """Windows gives a pipe or a file its code page, which lacks most names and languages."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def _crash() -> Problem:
    return Problem("crash_logged", path=log_path())
