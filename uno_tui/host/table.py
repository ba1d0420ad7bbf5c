"""A live table: what is saved, and what is rebuilt or starts afresh when it is reopened."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from uno_protocol.events import Event
from uno_protocol.invite import Invite
from uno_protocol.keys import Entropy
from uno_protocol.limits import MAX_SPECTATORS
from uno_protocol.requests import MakeMove
from uno_protocol.table import Entry, Notice, NoticeCode, Said, Timing, under_way
from uno_tui.engine import State
from uno_tui.host.chat import SaidAt
from uno_tui.host.flow_control import UpdateWindow
from uno_tui.host.home_club import HomeClub
from uno_tui.host.policies import ONE_MATCH, Policies
from uno_tui.host.saved_table import Match, Member, SavedTable, TableOptions
from uno_tui.host.token_bucket import TokenBucket

LOG_ENTRIES = 240


class Peer(NamedTuple):
    """What the table needs to know of a member's connection."""

    in_process: bool
    window: UpdateWindow


class HeldMove(NamedTuple):
    """A move that waits until players on slower links have had the same chance."""

    at: float
    number: int
    request: MakeMove


class Table:
    """The state that the host's functions work on. `now` is set by whoever calls them."""

    def __init__(
        self,
        options: TableOptions,
        saved: SavedTable,
        records: list[bytes],
        entropy: Entropy,
        calendar: Callable[[], float],
        now: float,
        club: HomeClub | None = None,
    ) -> None:
        self.options = options
        self.saved = saved
        self.records = records
        """The packed record of each finished round of the match."""
        self.finished: dict[bytes, bytes] = {}
        """Each packed FinishedMatch or DealtMatch. It is saved here until a club has it."""
        self.club = club
        """None unless the table is a club's."""
        self.has_hall = False
        """Its club may have other tables, and a guest who is sent away from this one can stay."""
        self.club_tables: Callable[[], Sequence[Table]] = lambda: [self]
        """All that its club has open."""
        self.entropy = entropy
        self.calendar = calendar
        self.now = now

        self.state: State | None = None
        self.events: list[Event] = []
        """All of this round's, secrets included."""
        self.revision = 0
        """Goes up with every change. Whatever is newer than the disk is told to nobody."""
        self.cut_off = False
        self.plays_on = False
        """A tournament is waiting for this match, so it does not wait for its own players."""
        self.max_spectators = MAX_SPECTATORS
        self.least_pace_s = 0.0
        self.invite: Invite | None = None
        self.brokers_last = False
        """The invite's brokers are not this process's own, so an heir can use them too."""

        self.heard_at: dict[int, float] = {}
        """The members who are here, and their last sign of life."""
        self.peers: dict[int, Peer] = {}
        self.held_moves: dict[int, HeldMove] = {}
        self.away_since: dict[int, float] = {}
        self.asked_at: dict[int, float] = {}
        self.said_at: SaidAt = {}
        self.gestures: dict[int, TokenBucket] = {}
        """The limit on each member's reactions and nudges."""
        self.empty_since = now
        self.waiting_since = now
        """When the present decision, or stage, began."""
        self.stepped_at = now
        self.timed_at = now
        """Up to when a tournament's match has been timed."""
        self.restart_clocks()

    @property
    def policies(self) -> Policies:
        return ONE_MATCH if self.saved.tournament else self.options.policies

    @property
    def members(self) -> list[Member]:
        return self.saved.seats + self.saved.spectators

    @property
    def match(self) -> Match:
        assert self.saved.match is not None
        return self.saved.match

    @property
    def in_match(self) -> bool:
        return under_way(self.saved.stage)

    @property
    def is_assembling(self) -> bool:
        """Whether a tournament's players are being called here, for their first deal."""
        return bool(self.saved.tournament) and self.saved.stage == "promise" and not self.records

    @property
    def empty(self) -> bool:
        """Whether nobody with a seat is connected."""
        return not any(member.id in self.heard_at for member in self.saved.seats)

    @property
    def paused(self) -> bool:
        """Whether the match waits for its players: bots do not finish it behind their backs."""
        if self.plays_on or not (self.in_match and self.empty):
            return False
        return any(each.key and each.key not in self.saved.removed for each in self.saved.seats)

    @property
    def has_hints(self) -> bool:
        """They are on against the host's bots alone, and else if allowed. A tournament has none."""
        is_alone = sum(each.kind != "bot" for each in self.saved.seats) == 1
        return (is_alone or self.saved.hints_allowed) and not self.saved.tournament

    @property
    def timing(self) -> Timing:
        chosen = self.saved.timing or self.options
        return Timing(max(chosen.pace_s, self.least_pace_s), chosen.turn_s)

    @property
    def slowest_round_trip_s(self) -> float:
        """The longest round trip among the players who could enter a race."""
        racing = (each for each in self.saved.seats if self.is_here(each) and not each.stand_in)
        return max(map(self.round_trip_s, racing), default=0.0)

    def round_trip_s(self, member: Member) -> float:
        peer = self.peers.get(member.id)
        return peer.window.round_trip_s if peer else 0.0

    def member(self, id: int | None) -> Member | None:
        return next((member for member in self.members if member.id == id), None)

    def keys_of(self, key: bytes) -> Sequence[bytes]:
        """The keys of all the devices of the person who has this one."""
        return self.club.keys_of(key) if self.club else [key]

    def seat_of(self, member: Member) -> int | None:
        return self.saved.seats.index(member) if member in self.saved.seats else None

    def is_here(self, member: Member) -> bool:
        return member.id in self.heard_at

    def is_away(self, member: Member) -> bool:
        return member.kind != "bot" and member.id not in self.heard_at

    def touch(self) -> None:
        """Mark the table as changed, so that it is saved and everyone is told."""
        self.revision += 1

    def start_waiting(self) -> None:
        self.waiting_since = self.stepped_at = self.now
        self.touch()

    def restart_clocks(self) -> None:
        """Start every wait afresh, so that nobody is charged for a pause or an outage."""
        self.away_since = {member.id: self.now for member in self.members if self.is_away(member)}
        self.timed_at = self.empty_since = self.now
        self.start_waiting()

    def note(self, what: Event | Said | Notice, round: int = 0, step: int = 0) -> None:
        """Add an entry to the log."""
        saved = self.saved
        saved.logged += 1
        saved.log.append(Entry(saved.logged, what, round, step))
        if len(saved.log) > LOG_ENTRIES:
            saved.forgotten = saved.log.pop(0).number
        self.touch()

    def announce(self, news: NoticeCode, member: Member) -> None:
        self.note(Notice(news, member.name))


Action = Callable[[Table], None]


class Deadline(NamedTuple):
    """Something that the host does by itself at a given time."""

    at: float
    act: Action
    """It must end the condition that set the deadline."""
    grace_s: float = 0.0
    """The part of the wait that allows for the network, and that no countdown shows."""
