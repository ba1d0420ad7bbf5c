"""Running what the flags ask for. All that was typed is checked before a screen opens."""

import gc
import sys
from argparse import Namespace
from collections.abc import Awaitable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from uno_protocol.invite import read_invite
from uno_protocol.problem import BadInput, Problem
from uno_tui.cli import tables
from uno_tui.cli.output import complain, never_waiting, say
from uno_tui.records.seats import Way
from uno_tui.records.settings import Settings, remember

if TYPE_CHECKING:
    from uno_tui.runtime.hosting import Door, Hosting


def run(flags: Namespace, settings: Settings, fault: Problem | None) -> None:
    kept = way = record = None
    if flags.mode == "host":
        kept = tables.table_to_host(flags)
    elif flags.mode == "resume":
        kept = tables.table_to_resume(flags)
    elif isinstance(flags.join, str):
        way = Way(str(read_invite(flags.join)), flags.broker, tables.ca_file_of(flags))
    elif flags.mode == "replay":
        from uno_tui.cli.reports import replay_to_show

        record = replay_to_show(Path(flags.replay) if flags.replay is not True else None)

    headless = kept is not None and kept.setup.terms.mode != "screen"
    if not (headless or flags.bot or flags.mode in ("verify", "stats", "simulate")):
        _show(flags, settings, fault, kept=kept, way=way, record=record)
        return
    if fault:
        complain(fault)
    if kept:
        from uno_tui.cli.headless import host

        with never_waiting():
            _run_async(host(kept, open_door, bool(flags.json)))
    elif flags.mode == "join":
        from uno_tui.cli.headless import join_as_bot

        with never_waiting():
            _run_async(join_as_bot(flags, way))
    else:
        from uno_tui.cli import reports

        report = {"verify": reports.verify, "stats": reports.stats, "simulate": reports.simulate}
        report[flags.mode](flags, settings)


def _show(flags: Namespace, settings: Settings, fault: Problem | None, **start: Any) -> None:
    if flags.json:
        raise BadInput("flag_needs", flag="--json", other="--headless, --bot")
    terms, place = tables.terms_of(flags), tables.place_of(flags)
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise Problem("no_terminal")
    # Imports make objects that last, and looking among them for garbage only delays the screen.
    gc.disable()
    from uno_tui.ui.app import UnoApp
    from uno_tui.ui.plan import Plan

    chosen = {"name": flags.name, "language": flags.lang, "ascii": flags.ascii}
    changes = {
        key: value for key, value in chosen.items() if value not in (None, getattr(settings, key))
    }
    plan = Plan(
        flags.mode,
        terms,
        place,
        own_rules=bool(flags.rules or flags.set),
        named=flags.name is not None,
        watch=bool(flags.watch),
        open_door=open_door,
        warning=fault or (remember(**changes) if changes else None),
        **start,
    )
    app = UnoApp(plan, replace(settings, **changes))
    gc.freeze()
    gc.enable()
    _run_async(app.play())
    if app.last_words:
        say(app.last_words)


def _run_async(work: Any) -> None:
    import asyncio

    # aiomqtt watches sockets in a way that Windows' default loop does not offer.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(work)


def open_door(hosting: "Hosting") -> Awaitable["Door"]:
    from uno_tui.ssh.door import open_door

    return open_door(hosting)
