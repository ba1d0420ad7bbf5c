"""Following a table that has no screen, round by round."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from msgspec import msgpack

from uno_protocol.deal import RoundRecord
from uno_protocol.problem import Problem
from uno_protocol.record import MatchRecord
from uno_protocol.table import Notice
from uno_tui.host.match import dare_pickers
from uno_tui.runtime.hosting.hosted_table import HostedTable

RESULT_S = 5.0
ALL_LEFT_S, ALL_SILENT_S = 10.0, 120.0


class ResultReporter:
    """Reports each finished round of a hosted table, and what holds the table up."""

    def __init__(
        self,
        hosted: HostedTable,
        report: Callable[[MatchRecord], None],
        warn: Callable[[Problem], None],
        tell: Callable[[Notice], None] = lambda notice: None,
    ) -> None:
        """`report` gets the match so far, each time that a round of it is over and saved."""
        self._hosted, self._report, self._warn = hosted, report, warn
        self._host, self._table = hosted.host, hosted.host.table
        self._changed = asyncio.Event()
        self._was_stalled = False
        self._tell, self._told = tell, self._table.saved.logged
        self._follow_the_match()
        # A table that stopped on its last move has its result still to report.
        self._read(len(self._packed) - (self._table.saved.stage == "over"), lambda record: None)

    async def follow(self, once: bool) -> None:
        """Until the table closes, or with `once` until the guests could get the result."""
        self._start()
        table = self._table
        await self._until(
            lambda: (
                not self._hosted.is_running
                or (
                    once
                    and table.saved.stage == "over"
                    and not (dare_pickers(table) or self._host.stalled)
                )
            )
        )
        if not self._hosted.is_running:
            return
        # The last update, the round's record and the word that it has come are a round trip each.
        wait_s = RESULT_S + 4 * max(map(table.round_trip_s, table.members), default=0)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._until(self._host.everyone_has_the_result), wait_s)

    async def follow_until_empty(self) -> None:
        """Until everyone has gone. Those who only fell silent are waited for longer."""
        table = self._table
        self._start()
        while True:
            await self._until(lambda: not table.heard_at)
            expected = any(each.key and not each.gone for each in table.members)
            try:
                async with asyncio.timeout(ALL_SILENT_S if expected else ALL_LEFT_S):
                    await self._until(lambda: bool(table.heard_at))
            except TimeoutError:
                return

    def _start(self) -> None:
        self._hosted.listen(self._look)
        self._look()

    def _tell_notices(self) -> None:
        saved = self._table.saved
        if saved.logged > self._told:
            for entry in saved.log[self._told - saved.logged :]:
                if entry.number > self._told and isinstance(entry.what, Notice):
                    self._tell(entry.what)
            self._told = saved.logged

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            if self._hosted.fault:
                raise self._hosted.fault
            self._changed.clear()
            await self._changed.wait()

    def _follow_the_match(self) -> None:
        match = self._match = self._table.saved.match
        self._packed = self._table.records
        self._record = match and MatchRecord(match.tag, match.preset, match.rules, match.players)

    def _read(self, upto: int, report: Callable[[MatchRecord], None]) -> None:
        while self._match and self._record and len(self._record.rounds) < upto:
            packed = self._packed[len(self._record.rounds)]
            self._record.rounds.append(msgpack.decode(packed, type=RoundRecord))
            self._record.players = self._match.players
            report(self._record)

    def _look(self) -> None:
        if self._host.stalled and not self._was_stalled:
            self._warn(Problem("disk_full"))
        self._was_stalled = self._host.stalled
        if not (self._host.stalled or self._hosted.fault):
            self._tell_notices()
            # Bots can end one match and begin the next between two looks.
            self._read(len(self._packed), self._report)
            if self._packed is not self._table.records:
                self._follow_the_match()
        self._changed.set()
