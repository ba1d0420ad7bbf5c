"""What a club needs of its store.

Members and results are facts. Totals, rivalries and the course of each rating follow from them.
They are stored too, so that nothing takes longer as the results grow, and can be counted again.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from uno_protocol.club_queries import Scoreboard
from uno_protocol.record import MatchRecord
from uno_tui.club.members import ClubMember
from uno_tui.club.ratings import NEWCOMER, Rating
from uno_tui.club.results import Result
from uno_tui.host.saved_table import DealtMatch


class Totals(NamedTuple):
    """What one member's results add up to."""

    matches: int = 0
    wins: int = 0
    rounds_won: int = 0
    rating: Rating = NEWCOMER


class Rivalry(NamedTuple):
    """In how many matches a member met this rival, and finished ahead of them, and behind."""

    rival: int
    matches: int
    ahead: int
    behind: int


class Testimony(NamedTuple):
    """What a member has brought home of a match that ended under another host."""

    match: bytes
    member: int
    digest: bytes = b""
    """Of its rounds. Empty if they were refused."""
    witnesses: tuple[int, ...] = ()
    """The heir, if it had the match straight from the club, and this member if they took part."""


class Ledger(Protocol):
    """Every method raises a Problem if the store fails."""

    def transaction(self) -> AbstractContextManager[None]:
        """All that is written within it reaches the disk together, or none of it."""

    def members(self) -> list[ClubMember]: ...

    def save_members(self, members: Iterable[ClubMember]) -> None: ...

    def add_result(self, result: Result, record: MatchRecord) -> None: ...

    def mark_rated(self, match: bytes) -> None:
        """Note that a result counts for the ratings, after all that have so far."""

    def is_rated(self, match: bytes) -> bool: ...

    def remove_result(self, match: bytes) -> None: ...

    def save_dealt(self, dealt: DealtMatch) -> None: ...

    def dealt(self, match: bytes) -> DealtMatch | None:
        """A match that has not ended at the club. A result that it has came from elsewhere."""

    def forget_dealt(self, match: bytes) -> None:
        """With its testimonies."""

    def add_testimony(self, testimony: Testimony) -> None: ...

    def testimonies(self, match: bytes) -> list[Testimony]: ...

    def testified(self) -> list[bytes]:
        """The matches that have testimonies."""

    def result(self, match: bytes) -> Result | None: ...

    def results(self, rated_only: bool = False) -> Iterator[Result]:
        """All, in the order in which they were added, or else were rated."""

    def recent_results(self, most: int) -> list[Result]:
        """The latest first."""

    def replay_text(self, match: bytes) -> str | None:
        """As in a replay's file."""

    def add_tournament(self, result: Scoreboard) -> None:
        """It takes the place of any with its id."""

    def tournament(self, id: int) -> Scoreboard | None: ...

    def recent_tournaments(self, most: int) -> list[Scoreboard]:
        """The latest first."""

    def totals(self) -> dict[int, Totals]: ...

    def save_totals(self, totals: Mapping[int, Totals]) -> None: ...

    def add_encounters(self, result: Result) -> None: ...

    def rivalries(self, member: int, most: int) -> list[Rivalry]:
        """The most frequent first."""

    def add_ratings(self, match: bytes, ratings: Mapping[int, Rating]) -> None: ...

    def last_rated_match(self, member: int) -> bytes | None: ...

    def ratings_of(self, member: int, most: int) -> list[Rating]:
        """A member's rating after each of their latest rated matches, the oldest first."""

    def forget_counts(self) -> None:
        """Delete all that follows from the facts."""
