"""The table as one person may know it: who is here, the rules, and how far the match is."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from uno_protocol.deal import Promises
from uno_protocol.events import Event, Seat
from uno_protocol.limits import DARES, MAX_SEATS, MAX_SPECTATORS, Natural
from uno_protocol.rules import Rules
from uno_protocol.view import View

Kind = Literal["person", "bot", "guest_bot"]
"""A `bot` runs in the host. A `guest_bot` has a connection of its own, like a person."""
Level = Literal["easy", "normal", "hard"]
Stage = Literal["lobby", "promise", "reveal", "play", "scores", "over"]
"""In `promise` and `reveal` the randomness of the next deal is collected."""
Preset = Literal["classic", "french", "french-lowest", "russian", "party", "flip", "no-mercy"]
TableId = Annotated[int, Meta(ge=0, lt=2**32)]
"""Tells a club's tables apart for good. Their numbers are used again."""
TournamentId = Annotated[int, Meta(ge=0, lt=2**48)]


def under_way(stage: Stage) -> bool:
    """Whether a match has begun and is not over."""
    return stage not in ("lobby", "over")


class Person(Struct, frozen=True, omit_defaults=True, gc=False):
    """A player, bot or spectator, as everyone at the table sees them."""

    id: int
    name: str
    kind: Kind = "person"
    level: Level | None = None
    away: bool = False
    stand_in: bool = False
    """A bot plays this seat for now."""
    ready: bool = False
    wants_seat: bool = False
    """Spectators who do are seated in the order in which they are listed."""
    version: int | None = None
    """The wire's version. An owner on release 2.0 gives no seat to a person without it."""
    gone: bool = False
    """Left or was removed during this match. The seat is freed when it ends."""


class MatchTag(Struct, frozen=True, gc=False):
    """What identifies a match, and is fixed when it starts."""

    id: Annotated[bytes, Meta(min_length=16, max_length=16)]
    started: Annotated[int, Meta(ge=0, lt=2**35)]
    """Seconds since 1970."""
    first_dealer: Seat

    def dealer(self, round: int, seats: int) -> int:
        return (self.first_dealer + round - 1) % seats


Dare = Annotated[int, Meta(ge=0, lt=DARES)] | str
"""The number of one on the list, or the winner's own words."""


class Timing(Struct, frozen=True, gc=False):
    """How fast a table plays."""

    pace_s: Annotated[float, Meta(ge=0, le=3600)]
    """How long a bot waits before a move."""
    turn_s: Annotated[float, Meta(gt=0, le=86_400)] | None
    """How long a player has before a move is made for them."""


class Standing(Struct, frozen=True, array_like=True, gc=False):
    """One player's line in a tally or a leaderboard."""

    name: str
    matches: Natural
    wins: Natural
    rounds_won: Natural


class Heat(Struct, frozen=True, array_like=True, gc=False):
    """Which of a tournament's matches a table plays. The one after `matches` is the final."""

    tournament: TournamentId
    number: Natural
    matches: Natural
    minutes_left: Natural
    """Until the round in play is the last."""


class TableView(Struct, frozen=True, omit_defaults=True, gc=False):
    """The table as the person `you` may know it. Every update carries a whole one."""

    you: int
    owner: int | None
    seats: Annotated[tuple[Person, ...], Meta(max_length=MAX_SEATS)]
    spectators: Annotated[tuple[Person, ...], Meta(max_length=MAX_SPECTATORS)]
    preset: Preset
    rules: Rules
    stage: Stage
    closed: bool = False
    starts_with: int | None = None
    """The number of seats at which the match starts by itself."""
    match: MatchTag | None = None
    round: int = 0
    rounds_played: int = 0
    step: int = 0
    """How many steps of this round lie behind the view."""
    decision: int = 0
    """What a move must name. Calls and catches leave it as it is."""
    view: View | None = None
    promises: Promises | None = None
    dare: Dare | None = None
    wait_ms: int | None = None
    """How long until the host stops waiting for a move, a dare or the next deal."""
    paused: bool = False
    """None of the match's players is connected."""
    cut_off: bool = False
    """The host has lost its broker, as only the host's own screen can be told."""
    version: int | None = None
    """The wire's version. A guest on release 2.0 acknowledges no update without it."""
    timing: Timing | None = None
    last_round: bool = False
    """The match ends with this round, or between rounds with the next, whatever the scores."""
    hosts: tuple[int, ...] = ()
    """The people who play from the host's own account. They could see every hand."""
    tally: tuple[Standing, ...] = ()
    """Tonight's results, best first. It is sent while no cards are in play, as is the next."""
    leaderboard: tuple[Standing, ...] = ()
    """All of a club's results."""
    roster: Annotated[int, Meta(ge=0, lt=2**32)] = field(default=0, name="line")
    """The number of the roster, or 0 for none. It is fetched when this changes."""
    lineage: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    """It changes when a new host rebuilds the match: the log and the live round start again."""
    heir: int | None = None
    """The person to whom the host is offering the table."""
    removed: Annotated[tuple[Person, ...], Meta(max_length=MAX_SEATS)] = ()
    """The latest of those who were removed, and whom the owner can let back."""
    last_match: bool = False
    """The table ends with its first match."""
    id: TableId = 0
    number: Annotated[int, Meta(ge=0, lt=2**16)] = 0
    """Like the id, it is 0 unless the table's club has a hall."""
    heat: Heat | None = None
    """Set at a tournament's table."""
    hints_allowed: bool = False
    """The owner allows hints among people."""
    hints: bool = False
    """A player may take one."""
    hinted: bool = False
    """One has been taken in this match, which is therefore not rated."""

    @property
    def seat(self) -> int | None:
        return next((seat for seat, each in enumerate(self.seats) if each.id == self.you), None)

    @property
    def me(self) -> Person:
        return next(each for each in self.seats + self.spectators if each.id == self.you)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.seats)


class Said(Struct, frozen=True, tag_field="is", tag="said", gc=False):
    """A line of chat."""

    name: str
    text: str


Reaction = Literal["laughs", "gasps", "applauds", "groans", "ponders", "approves"]

NoticeCode = Literal[
    Reaction,
    "joined",
    "watching",
    "left",
    "away",
    "back",
    "stand_in",
    "took_back",
    "removed",
    "owner",
    "late",
    "asks_for_seat",
    "given_seat",
    "moves_lost",
    "nudged",
    "last_round",
    "playing_on",
    "match_stopped",
    "offered_table",
    "declined_table",
    "heir_unreachable",
    "now_hosts",
    "finished_elsewhere",
    "too_old",
    "let_back",
    "renamed",
    "table_closed",
    "table_opened",
    "members_joined",
    "removed_from_club",
    "link_replaced",
    "operator",
    "no_operator",
    "tournament_opened",
    "tournament_cancelled",
    "tournament_failed",
    "tournament_abandoned",
    "tournament_won",
    "time_is_up",
    "hints_allowed",
    "hints_stopped",
    "took_hint",
]


class Notice(Struct, frozen=True, tag_field="is", tag="notice", omit_defaults=True, gc=False):
    """Something that happened at the table and is no part of the game, such as an arrival."""

    news: NoticeCode
    name: str
    was: str = ""
    """The earlier name of one who is renamed, or joined into another member."""


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """A line of the table's log. An event of the game says which step of which round made it."""

    number: int
    what: Event | Said | Notice
    round: int = 0
    step: int = 0
