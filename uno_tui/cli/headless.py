"""Hosting and playing with no screen."""

import asyncio
import os
import shutil
import signal
import sys
from argparse import Namespace
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from uno_protocol.problem import BadInput, Problem, ProblemCode
from uno_protocol.record import MatchRecord
from uno_protocol.table import Notice
from uno_tui.bots import Bot
from uno_tui.bots.pacing import DEFAULT_PACE_S
from uno_tui.cli import headless_output, tables
from uno_tui.cli.doors import open_doors as open_heirs_doors
from uno_tui.cli.login_prompt import logging_in
from uno_tui.cli.output import complain
from uno_tui.replay.checking import Verdict
from uno_tui.runtime.hosting.place import OpenDoors, open_place
from uno_tui.runtime.hosting.results import PlaceReporter
from uno_tui.runtime.hosting.table_config import TableToOpen
from uno_tui.runtime.joining import Login
from uno_tui.runtime.playing.guest import Guest
from uno_tui.runtime.playing.guest_bot import GuestBot
from uno_tui.runtime.playing.guest_events import GuestEvent, Waiting
from uno_tui.runtime.playing.session import join_table
from uno_tui.runtime.program_bot import open_bot
from uno_tui.runtime.relays import is_shipped
from uno_tui.storage.history import save_match
from uno_tui.storage.known_tables import join_targets
from uno_tui.storage.seats import JoinTarget

QUIET_WAIT_S = 15.0
LONGEST_WAIT_S = 120.0
_BOTS_NAME = "Bot"


async def host(
    to_open: TableToOpen,
    open_doors: OpenDoors,
    as_json: bool,
    ends_when_empty: bool = False,
    login: Login | None = None,
) -> None:
    """Run a table until it is stopped, its one match is over, or with a flag all have gone."""

    def report(record: MatchRecord, table: int) -> None:
        headless_output.report_round(record, len(record.rounds), as_json, table=table)
        if record.winners:
            report_match(record, table)

    def report_match(record: MatchRecord, table: int) -> None:
        try:
            path = str(save_match(record, None, warn=complain))
        except Problem as problem:
            complain(problem)
            path = None
        headless_output.report_match(record, as_json, record=path, table=table)

    def tell(notice: Notice, table: int) -> None:
        if not as_json:
            headless_output.report_notice(notice, table)

    hosted = await logging_in(partial(open_place, to_open, open_doors), login)
    once = to_open.options.policies.rematch == "never"
    try:
        _stop_on_signals()
        headless_output.report_open(hosted, as_json)
        with suppress(asyncio.CancelledError):
            hosted.links.tell_news_to(complain)
            reporter = PlaceReporter(hosted, report, complain, tell)
            moved = partial(headless_output.report_move, as_json=as_json)
            reporter.tell_of_takeovers(moved, report_match)
            reporter.tell_of_tournaments(
                partial(headless_output.report_tournament, as_json=as_json)
            )
            await (reporter.follow_until_empty() if ends_when_empty else reporter.follow(once))
    finally:
        for_good = (once or ends_when_empty) and not hosted.table.host.table.in_match
        await _to_the_end(hosted.close("for_good" if for_good else "for_now"))
        if to_open.is_passing and to_open.club_folder and not hosted.others_are_playing:
            shutil.rmtree(to_open.club_folder, ignore_errors=True)


async def join_as_bot(flags: Namespace, target: JoinTarget | None) -> None:
    """Let a bot play one match in a guest's seat, or a whole tournament."""
    if len(flags.bot) > 1:
        raise BadInput("option_twice", option="--bot")
    if flags.watch:
        raise BadInput("flags_clash", flag="--watch", other="--bot")
    sys.path.append(os.getcwd())
    _stop_on_signals()  # From the start: a signal reaches no program, so we must end it.
    try:
        with open_bot(flags.bot[0]) as bot:
            await _play_as(bot, flags, target or _only_target(flags))
    except asyncio.CancelledError:
        raise Problem("interrupted") from None


async def _play_as(bot: Bot, flags: Namespace, chosen: JoinTarget) -> None:
    session = await logging_in(
        lambda login: join_table(
            chosen,
            flags.name or _BOTS_NAME,
            login,
            bot=True,
            heir=bool(flags.heir),
            bind=flags.bind,
            open_doors=open_heirs_doors,
        )
    )
    guest = session.guest
    session.on_moved = lambda: headless_output.report_move(str(session.invite), flags.json)

    def tell(news: list[GuestEvent]) -> None:
        for item in news:
            if isinstance(item, Problem) and item.code != "not_revealed":
                complain(item)
            elif isinstance(item, Verdict) and guest.record:
                headless_output.report_round(guest.record, item.round, flags.json)
                if item.flaw:
                    complain(item.flaw)
                is_last = guest.record.winners and item.round == len(guest.record.rounds)
                if is_last and guest.table and guest.table.heat:
                    headless_output.report_match(guest.record, flags.json)

    try:
        tell(list(session.warnings))
        if session.broker and not flags.json:
            headless_output.report_broker(session.broker)
        pace_s = tables.pace_of(flags)
        if any(map(is_shipped, session.brokers)):
            pace_s = max(pace_s, DEFAULT_PACE_S)
        player = GuestBot(guest, flags.bot[0], bot, pace_s)
        await _until_either(player.play(tell), _watch_the_wait(guest))
        if player.entry.result:
            headless_output.report_tournament(player.entry.result, flags.json)
            return
        assert guest.record is not None
        headless_output.report_match(guest.record, flags.json)
        if session.hosted:
            await PlaceReporter(session.hosted, lambda record, table: None, complain).follow(
                once=True
            )
    finally:
        await _to_the_end(session.end())


def _only_target(flags: Namespace) -> JoinTarget:
    """The table that a bare `--join` means. With no screen to ask on, the name decides."""
    targets = join_targets()
    targets = [
        (target, name) for target, name in targets if name == (flags.name or _BOTS_NAME)
    ] or targets
    if len(targets) != 1:
        raise BadInput("which_table" if targets else "no_table_open")
    return targets[0][0].by(flags.broker, tables.ca_file_of(flags))


_WAITING: dict[Waiting, ProblemCode] = {
    "broker": "bot_waits_for_broker",
    "host": "bot_waits_for_host",
    "disk": "bot_waits_for_disk",
    "pause": "bot_waits_for_pause",
}


async def _watch_the_wait(guest: Guest) -> None:
    """Say what a bot is waiting for, and give up in the end: its table may be gone for good."""
    while True:
        await guest.until(lambda: guest.waiting)
        if await _comes_back(guest, QUIET_WAIT_S):
            continue
        complain(Problem(_WAITING[guest.waiting or "host"], seconds=round(LONGEST_WAIT_S)))
        if not await _comes_back(guest, LONGEST_WAIT_S):
            raise Problem("bot_gave_up")
        complain(Problem("table_back"))


async def _comes_back(guest: Guest, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await guest.until(lambda: not guest.waiting)
    return not guest.waiting


async def _until_either(*work: Coroutine[Any, Any, None]) -> None:
    """Run coroutines until the first of them ends, and end as it did."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        next(task for task in tasks if task.done()).result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _to_the_end(closing: Coroutine[Any, Any, None]) -> None:
    """Finish closing, even if a signal asks for it meanwhile."""
    task = asyncio.create_task(closing)
    while not task.done():
        with suppress(asyncio.CancelledError):
            await asyncio.wait([task])
    task.result()


def _stop_on_signals() -> None:
    """End in order on SIGTERM, and on SIGHUP unless `nohup` has it ignored."""
    task, loop = asyncio.current_task(), asyncio.get_running_loop()
    assert task is not None

    def stop(*_: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(task.cancel)

    signal.signal(signal.SIGTERM, stop)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signal.signal(signal.SIGHUP, stop)
