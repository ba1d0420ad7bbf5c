"""`--doctor`: what is wrong with this machine, or with the way to a table, a line each."""

import asyncio
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from tempfile import TemporaryFile

from uno_protocol.invite import Invite, read_invite
from uno_protocol.link import is_for_browsers, is_link
from uno_protocol.problem import Problem
from uno_tui.cli.event_loop import run_async
from uno_tui.cli.login_prompt import logging_in
from uno_tui.cli.output import say
from uno_tui.cli.tables import ca_file_of
from uno_tui.net.addresses import is_specific, own_address
from uno_tui.runtime.doctor import Examination, examine, page_trouble
from uno_tui.runtime.hosting.club_list import stored_clubs
from uno_tui.runtime.joining import LOGIN_PROBLEMS, Login, brokers_at
from uno_tui.storage.folders import data_folder, make_private
from uno_tui.storage.seats import JoinTarget
from uno_tui.storage.settings import locale_is_narrow
from uno_tui.text import doctor as lines


def doctor(flags: Namespace, settings_fault: Problem | None) -> None:
    """Print the findings. Raises a Problem at the end if any of them stands in the way."""
    invite = None if flags.doctor is True else read_invite(flags.doctor)
    wrong = _print(_this_machine(flags.bind, settings_fault))
    if invite:
        target = JoinTarget(str(invite), flags.broker, ca_file_of(flags))
        examinations = run_async(_examine_all(target))
        # One way to the table is enough.
        blocked = [_print(_way_to_the_table(each)) for each in examinations]
        wrong |= all(blocked)
        if is_link(flags.doctor):
            wrong |= _print(iter([lines.browsers(run_async(_for_a_page(examinations, invite)))]))
    if wrong:
        raise Problem("doctor_found_faults")


def _print(findings: Iterator[lines.Finding]) -> bool:
    """Return whether any was wrong."""
    wrong = False
    for finding in findings:
        say(str(finding))
        wrong |= finding.state == "wrong"
    return wrong


def _this_machine(bind: str | None, settings_fault: Problem | None) -> Iterator[lines.Finding]:
    kind = os.environ.get("TERM", "console" if sys.platform == "win32" else "")
    yield lines.terminal(kind, _terminal_size(), not locale_is_narrow())
    yield lines.data_folder(data_folder(), _why_not_writable())
    for folder, found in stored_clubs():
        yield lines.club(folder, found)
    if settings_fault:
        yield lines.settings(settings_fault)
    yield lines.own_address(bind if bind and is_specific(bind) else own_address())


def _terminal_size() -> tuple[int, int] | None:
    """From any of the three streams, since the findings may be on their way into a file."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        # On Windows only a console's output has a size.
        with suppress(OSError):
            if stream:
                columns, rows = os.get_terminal_size(stream.fileno())
                return columns, rows
    return None


def _why_not_writable() -> str | None:
    try:
        make_private(data_folder())
        with TemporaryFile(dir=data_folder(), buffering=0) as file:
            file.write(bytes(4096))
            os.fsync(file.fileno())
    except OSError as error:
        return error.strerror
    return None


async def _examine_all(target: JoinTarget) -> list[Examination]:
    found: list[Examination] = []

    async def examine_with(login: Login | None) -> None:
        code = read_invite(target.invite).code
        brokers = brokers_at(target.addresses, target.ca_file, login, from_invite=not target.broker)
        found[:] = await asyncio.gather(*(examine(broker, code) for broker in brokers))
        for each in found:
            if each.trouble and each.trouble.code in LOGIN_PROBLEMS:
                raise each.trouble

    try:
        await logging_in(examine_with)
    except Problem as problem:
        if problem.code not in LOGIN_PROBLEMS:
            raise
    return found


async def _for_a_page(examinations: list[Examination], invite: Invite) -> Problem | None:
    """What stands in a browser's way, unless one of the brokers that it dials leads to the host."""
    troubles = [
        each.trouble
        or await page_trouble(each.broker, each.warrant.heir if each.warrant else invite.code)
        for each in examinations
        if is_for_browsers(each.broker.address)
    ]
    return None if None in troubles else next(iter(troubles), Problem("no_websocket"))


def _way_to_the_table(found: Examination) -> Iterator[lines.Finding]:
    yield from lines.broker(found.broker.address, found.trouble, found.key_is_pinned)
    if found.broker_s is not None:
        yield lines.round_trip(found.broker_s, found.host_s)
        if found.warrant:
            yield lines.heir(found.warrant.name)
        yield lines.host(found.trouble)
