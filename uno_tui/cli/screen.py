"""Starting the Textual app on what the flags ask for."""

from argparse import Namespace
from typing import Any

from uno_protocol.problem import Problem
from uno_tui.cli.event_loop import run_async
from uno_tui.cli.output import has_screen, say
from uno_tui.cli.plan import plan_of
from uno_tui.storage.settings import Settings
from uno_tui.ui.app import UnoApp


def show(flags: Namespace, settings: Settings, fault: Problem | None, **start: Any) -> None:
    plan, settings = plan_of(flags, settings, fault, **start)
    if not has_screen():
        raise Problem("no_terminal")
    app = UnoApp(plan, settings)
    try:
        run_async(app.play())
    finally:
        for line in app.last_words.splitlines():
            say(line)
