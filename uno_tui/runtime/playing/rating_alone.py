"""A player's new rating, after a match against bots alone."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from uno_protocol.club_queries import OwnRating, ShownRating
from uno_protocol.problem import Problem
from uno_protocol.record import MatchRecord
from uno_tui.runtime.playing.guest import Guest
from uno_tui.storage.history import past_matches, replay_path
from uno_tui.storage.own_rating import is_rated, own_rating


class RatingAlone:
    """Works the rating out in a thread, since that reads the whole history."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self.rating: OwnRating | None = None
        self._on_change = on_change
        self._record: MatchRecord | None = None
        self._working: asyncio.Task[None] | None = None

    def follow(self, guest: Guest) -> None:
        """Begin once the guest has saved a finished match, and forget it when the next starts."""
        record, table = guest.record, guest.table
        if not (record and record.winners and table and table.match == record.tag):
            record = None
        if record is not self._record:
            self.stop()
            self._record, self.rating = record, None
            if record and sum(each.kind != "bot" for each in record.players) == 1:
                self._working = asyncio.create_task(self._work_out(record))

    def stop(self) -> None:
        if self._working:
            self._working.cancel()

    async def _work_out(self, record: MatchRecord) -> None:
        # Saving the match has already told the player of a history that cannot be used.
        with suppress(Problem):
            self.rating = await asyncio.to_thread(_rating_after, record)
            self._on_change()


def _rating_after(record: MatchRecord) -> OwnRating | None:
    past = past_matches()
    is_latest = past and past[0].path == replay_path(record)
    if not (is_latest and is_rated(past[0]) and (own := own_rating(past))):
        return None
    return OwnRating(ShownRating(own.rating, own.is_guess), own.rating - own.course[-2])
