"""A club's open tables: opening and closing them, and finding the one for a guest.

Table 1 is always there. It has the club's own policies, and its rules are the usual ones. While
nobody is at it, it is not listed.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Literal, NamedTuple, Protocol, TypeVar

from msgspec.structs import replace

from uno_protocol.hall import Listing
from uno_protocol.limits import MAX_TABLES, TABLES_A_MEMBER
from uno_protocol.messages import Farewell
from uno_tui.club.hall.occupancy import (
    has_room,
    holds_a_place,
    is_empty,
    listing_of,
    occupants,
    place_of,
)
from uno_tui.host import seating
from uno_tui.host.channels import Channels
from uno_tui.host.opening import open_table
from uno_tui.host.policies import policies_beside
from uno_tui.host.saved_table import FIRST_TABLE, TableOptions
from uno_tui.host.table import Table
from uno_tui.takeover.host import MovableHost

TURN_S = 30.0
"""The turn clock of a table that a member opens, unless the club has one of its own."""

_Outcome = TypeVar("_Outcome")


class Runner(Protocol):
    """What keeps a club's tables going. Each has its own store, and fails by itself."""

    def start(self, host: MovableHost) -> None:
        """From now on flush this host, and call `OpenTables.note` whenever it may have changed."""

    def run(self, host: MovableHost, happen: Callable[[float], None]) -> None:
        """Let something happen to a table at this time, and flush it. Never raises."""

    def stop(self, host: MovableHost) -> None:
        """Send what `host.dissolve` returns, and delete the table's store."""

    def work(self, slow: Callable[[], _Outcome], then: Callable[[_Outcome], None]) -> None:
        """Do slow things in turn, holding up no table. Pass on each outcome, and flush the club."""


class Shown(NamedTuple):
    """What the hall may tell of a table: how it was when it was last saved."""

    revision: int
    listing: Listing | None
    """None while it is empty."""
    occupants: dict[bytes, bool]
    """By key, whether they are connected."""


class OpenTables:
    def __init__(self, host_key: bytes, channels: Channels, runner: Runner) -> None:
        self.by_id: dict[int, MovableHost] = {}
        self.shown: dict[int, Shown] = {}
        self.changes = 0
        """Goes up whenever `shown` tells something new."""
        self.most = MAX_TABLES
        self.run = runner.run
        self._host_key, self._channels, self._runner = host_key, channels, runner

    def __iter__(self) -> Iterator[MovableHost]:
        """Tables may close meanwhile."""
        return (each for each in list(self.by_id.values()) if each.table.saved.id in self.by_id)

    @property
    def has_hall(self) -> bool:
        """A club that may have only one table is just that table."""
        return max(self.most, len(self.by_id)) > 1

    def all(self) -> list[Table]:
        return [host.table for host in self.by_id.values()]

    def add(self, table: Table) -> MovableHost:
        """Serve a new or stored table, under the next free number. Table 1 comes first."""
        saved = table.saved
        while not saved.id or saved.id in self.by_id:
            saved.id = int.from_bytes(table.entropy(4))
        taken = {host.table.saved.number for host in self}
        saved.number = next(each for each in count(saved.number) if each not in taken)
        host = self.by_id[saved.id] = MovableHost(table, self._host_key, channels=self._channels)
        if saved.number == FIRST_TABLE:
            self.first = host
        table.has_hall, table.club_tables = self.has_hall, self.all
        self._runner.start(host)
        return host

    def usual_options(self) -> TableOptions:
        """Those of a new table."""
        usual = self.first.table.options
        return replace(
            usual, policies=policies_beside(usual.policies), turn_s=usual.turn_s or TURN_S
        )

    def refusal_to_open(self, member: int) -> Literal["too_many_tables", "too_many_own"] | None:
        if len(self.by_id) >= self.most:
            return "too_many_tables"
        own = sum(host.table.saved.opened_by == member for host in self)
        return "too_many_own" if own >= TABLES_A_MEMBER else None

    def has_opened(self, member: int, number: int) -> bool:
        """Whether this request of a member's has made a table, saved or not."""
        saved = (table.saved for table in self.all())
        return any((each.opened_by, each.opened_with) == (member, number) for each in saved)

    def new_table(self, options: TableOptions, opened_by: int | None, now: float) -> Table:
        """Seat somebody at it, and then `add` it."""
        first = self.first.table
        table = open_table(options, None, first.entropy, first.calendar, now, first.club)
        table.saved.opened_by = opened_by
        table.invite, table.brokers_last = first.invite, first.brokers_last
        table.max_spectators, table.least_pace_s = first.max_spectators, first.least_pace_s
        return table

    def close(self, host: MovableHost, now: float) -> None:
        """End a table, and send its guests to the hall. Table 1 begins again as an empty lobby."""
        old = host.table
        del self.by_id[old.saved.id]
        self.shown.pop(old.saved.id, None)
        self.changes += 1
        self._runner.stop(host)
        if host is self.first:
            table = self.new_table(old.options, None, now)
            table.finished = dict(old.finished)
            self.add(table)

    def note(self, host: MovableHost) -> list[bytes]:
        """Take in what a table has saved. Returns the keys that have a place there since."""
        table = host.table
        before = self.shown.get(table.saved.id, Shown(-1, None, {}))
        is_news = host.is_saved and before.revision != table.revision
        if not (is_news and table.saved.id in self.by_id):
            return []
        people = {each.key: table.is_here(each) for each in occupants(table)}
        shown = Shown(table.revision, None if is_empty(table) else listing_of(table), people)
        self.shown[table.saved.id] = shown
        self.changes += shown[1:] != before[1:]
        return [key for key in people if key not in before.occupants]

    def holding(self, key: bytes) -> list[MovableHost]:
        """The tables at which a person has a place that they have not left."""
        return [host for host in self if holds_a_place(host.table, key)]

    def keeping_a_seat(self, key: bytes) -> MovableHost | None:
        """A table whose match this person has left, and could go on with."""
        left = (each for each in self if each.table.in_match and place_of(each.table, key))
        return next((host for host in left if seating.admits(host.table, key)), None)

    def in_use(self) -> list[MovableHost]:
        return [host for host in self if not is_empty(host.table)]

    def with_room(self, key: bytes) -> MovableHost | None:
        """The table with room for this person at which the most people are waiting."""
        roomy = (
            host
            for host in self
            if has_room(host.table) and seating.admits(host.table, key) and not host.stalled
        )
        return _busiest(host for host in roomy if host is self.first or occupants(host.table))

    def to_watch(self, key: bytes) -> MovableHost:
        return _busiest(host for host in self if seating.admits(host.table, key)) or self.first

    def release(self, host: MovableHost, key: bytes, why: Farewell | None = None) -> None:
        """Take a person from a table. With `why` they are told, and go to the hall."""
        self.run(host, lambda now: host.release(key, why, now))


def _busiest(hosts: Iterable[MovableHost]) -> MovableHost | None:
    return max(
        hosts, key=lambda host: (len(host.table.heard_at), -host.table.saved.number), default=None
    )
