"""Running what the flags ask for. All that was typed is checked before a screen opens."""

import os
from argparse import Namespace
from pathlib import Path

from uno_protocol.invite import read_invite
from uno_protocol.link import page_url_in
from uno_protocol.problem import Problem
from uno_tui.cli import tables
from uno_tui.cli.doors import open_doors
from uno_tui.cli.event_loop import run_async
from uno_tui.cli.output import complain, has_screen, never_waiting
from uno_tui.storage.seats import JoinTarget
from uno_tui.storage.settings import Settings


def run(flags: Namespace, settings: Settings, fault: Problem | None) -> None:
    if flags.mode == "doctor":
        from uno_tui.cli.doctor import doctor

        doctor(flags, fault)
        return
    if flags.mode == "status":
        from uno_tui.cli.status import status

        status(bool(flags.json))
        return
    if flags.mode == "page":
        from uno_tui.cli.page import write_page

        write_page(Path(flags.page))
        return
    to_open = target = record = None
    if flags.mode == "host":
        to_open = tables.table_to_host(flags)
    elif flags.mode == "resume":
        to_open = tables.table_to_resume(flags)
    elif isinstance(flags.join, str):
        invite, page_url = read_invite(flags.join), page_url_in(flags.join)
        target = JoinTarget(str(invite), flags.broker, tables.ca_file_of(flags), page_url)
    elif flags.mode in ("replay", "review"):
        from uno_tui.cli.reports import replay_to_show

        file = flags.replay or flags.review
        record = replay_to_show(None if file is True else Path(file), f"--{flags.mode}")
        if flags.review and (flags.json or not (has_screen() or _wants_plain(flags, settings))):
            from uno_tui.cli.reports import review

            if fault:
                complain(fault)
            review(record, bool(flags.json))
            return

    headless = to_open is not None and not to_open.options.policies.host_at_screen
    if not (headless or flags.bot or flags.mode in ("verify", "stats", "simulate")):
        if _wants_plain(flags, settings):
            from uno_tui.cli.plain import run as show
        else:
            from uno_tui.cli.screen import show

        show(flags, settings, fault, to_open=to_open, target=target, record=record)
        return
    if fault:
        complain(fault)
    if to_open:
        from uno_tui.cli.headless import host

        with never_waiting():
            run_async(host(to_open, open_doors, bool(flags.json)))
    elif flags.mode == "join":
        from uno_tui.cli.headless import join_as_bot

        with never_waiting():
            run_async(join_as_bot(flags, target))
    else:
        from uno_tui.cli import reports

        report = {"verify": reports.verify, "stats": reports.stats, "simulate": reports.simulate}
        report[flags.mode](flags, settings)


def _wants_plain(flags: Namespace, settings: Settings) -> bool:
    if flags.plain or flags.no_plain:
        return bool(flags.plain)
    return settings.plain or os.environ.get("ACCESSIBLE") == "1" or os.environ.get("TERM") == "dumb"
