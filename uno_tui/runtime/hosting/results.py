"""Following a place that has no screen, round by round."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from weakref import WeakSet

from msgspec import msgpack

from uno_protocol.club_queries import Scoreboard
from uno_protocol.deal import RoundRecord
from uno_protocol.problem import Problem
from uno_protocol.record import MatchRecord
from uno_protocol.table import Notice
from uno_tui.club.hall.occupancy import occupants
from uno_tui.host.match import dare_pickers
from uno_tui.host.saved_table import FIRST_TABLE
from uno_tui.host.states import HostState
from uno_tui.runtime.hosting.hosted_table import HostedTable
from uno_tui.runtime.hosting.place import Place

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
        self._has_warned = False
        self._tell, self._told = tell, self._table.saved.logged
        self._follow_the_match()
        # A table that stopped on its last move has its result still to report.
        self._read(len(self._packed) - (self._table.saved.stage == "over"), lambda record: None)

        hosted.listen(self._look)
        self._look()

    @property
    def has_result(self) -> bool:
        """Whether the table's match is over, with its dare, and all of that is saved."""
        return (
            self._table.saved.stage == "over"
            and self._host.is_saved
            and not dare_pickers(self._table)
        )

    async def let_guests_have_the_result(self) -> None:
        table = self._table
        # The last update, the round's record and the word that it has come are a round trip each.
        wait_s = RESULT_S + 4 * max(map(table.round_trip_s, table.members), default=0)
        with suppress(TimeoutError):
            async with asyncio.timeout(wait_s):
                while self._hosted.is_running and not self._host.everyone_has_the_result():
                    self._changed.clear()
                    await self._changed.wait()

    def _tell_notices(self) -> None:
        saved = self._table.saved
        if saved.logged > self._told:
            for entry in saved.log[self._told - saved.logged :]:
                if entry.number > self._told and isinstance(entry.what, Notice):
                    self._tell(entry.what)
            self._told = saved.logged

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
        if self._host.last_save_failed and not self._has_warned:
            self._warn(Problem("disk_full"))
        self._has_warned = self._host.last_save_failed
        if self._host.is_saved and not self._hosted.fault:
            self._tell_notices()
            # Bots can end one match and begin the next between two looks.
            self._read(len(self._packed), self._report)
            if self._packed is not self._table.records:
                self._follow_the_match()
        self._changed.set()


class PlaceReporter:
    """Reports on every table of a place, and says when the place has done what it is for."""

    def __init__(
        self,
        place: Place,
        report: Callable[[MatchRecord, int], None],
        warn: Callable[[Problem], None],
        tell: Callable[[Notice, int], None] = lambda notice, table: None,
    ) -> None:
        """`report` and `tell` also get the table's number."""
        self._place, self._report, self._warn, self._tell = place, report, warn, tell
        self._reporters: dict[HostedTable, ResultReporter] = {}
        self._has_had_result = False
        place.for_each_table(self._add)

    def tell_of_takeovers(
        self, moved: Callable[[str], None], came_home: Callable[[MatchRecord, int], None]
    ) -> None:
        """Report the invite at which a match goes on, and a match that has ended elsewhere."""
        place = self._place
        retired: WeakSet[HostedTable] = WeakSet()
        ended: dict[bytes, MatchRecord] = {}

        def look_at(hosted: HostedTable) -> None:
            retirement = hosted.host.table.saved.retirement
            if not (retirement and hosted.host.state is HostState.RETIRED):
                retired.discard(hosted)
            elif hosted not in retired:
                retired.add(hosted)
                moved(retirement.moved_to)
                look_for_endings()

        def follow(hosted: HostedTable) -> None:
            hosted.listen(partial(look_at, hosted))
            look_at(hosted)

        def look_for_endings() -> None:
            """This runs for every packet, so it must not go through all tables for nothing."""
            if not ended:
                return
            for table in (each.host.table for each in place.tables):
                if table.saved.stage == "over":
                    ended.pop(table.match.tag.id, None)  # The club's own ending wins.
            tables = (each.host.table for each in place.tables if each not in retired)
            for match in ended.keys() - {each.match.tag.id for each in tables if each.in_match}:
                came_home(ended.pop(match), FIRST_TABLE)

        if place.club:
            place.club.homecoming.on_counted = lambda record: ended.update({record.tag.id: record})
        place.for_each_table(follow)
        place.listen(look_for_endings)

    def tell_of_tournaments(self, report: Callable[[Scoreboard], None]) -> None:
        """Report the result of each, once it is saved."""
        club, reported = self._place.club, None

        def look() -> None:
            nonlocal reported
            board = club.scoreboard if club else None
            if board and board.is_over and board.id != reported:
                reported, self._has_had_result = board.id, True
                report(board)

        self._place.listen(look)
        look()

    async def follow(self, once: bool) -> None:
        """Until the place closes, or with `once` until a match is over and no other is played."""
        await self._place.until(lambda: once and self._is_played_out())
        ended = (each for each in self._reporters.values() if each.has_result)
        await asyncio.gather(*(each.let_guests_have_the_result() for each in ended))

    async def follow_until_empty(self) -> None:
        """Until everyone has gone. Those who only fell silent are waited for longer."""
        place = self._place
        with suppress(TimeoutError):
            while not place.is_closing:
                await place.until(lambda: not place.present)
                expected = any(occupants(each.host.table) for each in place.tables)
                async with asyncio.timeout(ALL_SILENT_S if expected else ALL_LEFT_S):
                    await place.until(lambda: place.present)

    def _add(self, hosted: HostedTable) -> None:
        number = hosted.host.table.saved.number

        def report(record: MatchRecord) -> None:
            self._has_had_result |= bool(record.winners)
            self._report(record, number)

        self._reporters = {old: each for old, each in self._reporters.items() if old.is_running}
        self._reporters[hosted] = ResultReporter(
            hosted, report, self._warn, lambda notice: self._tell(notice, number)
        )

    def _is_played_out(self) -> bool:
        def is_busy(hosted: HostedTable) -> bool:
            table = hosted.host.table
            if table.saved.stage == "over":
                return not self._reporters[hosted].has_result
            return table.in_match and not table.paused

        club = self._place.hosted_club
        if club and not (club.host.director.is_done and club.host.hall_host.is_saved):
            return False
        return self._has_had_result and not any(map(is_busy, self._place.tables))
