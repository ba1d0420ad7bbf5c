"""What a member can ask a club to show, and its answers. None of it depends on a table."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from uno_protocol import tournament
from uno_protocol.limits import MAX_SEATS, Natural
from uno_protocol.personal import TOKEN_PATTERN
from uno_protocol.table import Kind, Preset, TournamentId

MOST_ROWS = 100
"""Of any one list in an overview."""

Role = Literal["member", "operator", "host"]
"""A `host` has played from the host's own account. They are an operator whom nobody can unmake."""

_Points = Annotated[int, Meta(gt=-(10**6), lt=10**6)]


class _Tagged(Struct, frozen=True, tag_field="is"):
    pass


class OverviewQuery(_Tagged, frozen=True, tag="overview"):
    """Asks for the standings, the asker's own record, and the latest matches."""


class RatingQuery(_Tagged, frozen=True, tag="rating"):
    """Asks for the asker's rating, and for what this match did to it."""

    match: bytes = b""


class ReplayQuery(_Tagged, frozen=True, tag="replay"):
    match: bytes


class MembersQuery(_Tagged, frozen=True, tag="members"):
    """Asks for all the members. Only an operator is told."""


class PersonalQuery(_Tagged, frozen=True, tag="personal"):
    """Asks for what the asker's personal link and commands are made of."""


class TournamentQuery(_Tagged, frozen=True, tag="tournament"):
    """Asks for the standings of a tournament that is on, or was played to its end."""

    id: TournamentId


ClubQuery = (
    TournamentQuery | PersonalQuery | OverviewQuery | RatingQuery | ReplayQuery | MembersQuery
)


class ShownRating(Struct, frozen=True, array_like=True):
    points: _Points
    is_guess: bool


class ClubStanding(Struct, frozen=True, array_like=True):
    place: Natural
    name: str
    rating: ShownRating
    matches: Natural
    wins: Natural
    is_you: bool


class HeadToHead(Struct, frozen=True, array_like=True):
    """In how many matches the asker met this rival, and finished ahead of them, and behind."""

    name: str
    matches: Natural
    ahead: Natural
    behind: Natural


class PastMatch(Struct, frozen=True, array_like=True):
    match: bytes
    started: Annotated[int, Meta(ge=0, lt=2**35)]
    preset: Preset
    winners: Annotated[tuple[str, ...], Meta(max_length=MAX_SEATS)]
    others: Annotated[tuple[str, ...], Meta(max_length=MAX_SEATS)]
    """The best first."""
    rated: bool = True


class Scoreboard(_Tagged, frozen=True, tag="tournament", omit_defaults=True):
    """A tournament's standings. A club stores the last."""

    id: TournamentId
    opened: Annotated[int, Meta(ge=0, lt=2**35)]
    terms: tournament.Terms
    is_over: bool
    rows: Annotated[tuple[tournament.EntrantRow, ...], Meta(max_length=tournament.MOST_ROWS)]
    """The best first."""
    own_row: Natural | None = None


class PastTournament(Struct, frozen=True, array_like=True):
    id: TournamentId
    opened: Annotated[int, Meta(ge=0, lt=2**35)]
    winner: str
    entrants: Natural


class Overview(_Tagged, frozen=True, tag="overview"):
    standings: Annotated[tuple[ClubStanding, ...], Meta(max_length=MOST_ROWS)]
    """The best, and the asker wherever they stand."""
    rivals: Annotated[tuple[HeadToHead, ...], Meta(max_length=MOST_ROWS)]
    ratings: Annotated[tuple[_Points, ...], Meta(max_length=MOST_ROWS)]
    """The course of the asker's rating, the oldest first."""
    matches: Annotated[tuple[PastMatch, ...], Meta(max_length=MOST_ROWS)]
    """The latest first."""
    is_operator: bool
    tournaments: Annotated[tuple[PastTournament, ...], Meta(max_length=MOST_ROWS)] = ()
    """The latest first."""


class OwnRating(_Tagged, frozen=True, tag="rating"):
    rating: ShownRating
    change: _Points | None
    """None unless the match that was named is the last that the asker was rated for."""


class ReplayText(_Tagged, frozen=True, tag="replay"):
    text: str


class MemberRow(Struct, frozen=True, array_like=True):
    id: Natural
    name: str
    kind: Kind
    role: Role
    removed: bool
    matches: Natural
    is_you: bool


class MemberList(_Tagged, frozen=True, tag="members"):
    members: tuple[MemberRow, ...]


class PersonalWays(_Tagged, frozen=True, tag="personal"):
    """A way that the club lacks is empty. People paste these into a shell, so each has a shape."""

    token: Annotated[str, Meta(pattern=rf"\A({TOKEN_PATTERN})?\Z")] = ""
    at_doors: Annotated[str, Meta(pattern=r"\A[a-z2-7]*\Z")] = ""
    """The token, with whatever else a door asks for."""
    invite: Annotated[str, Meta(pattern=r"\A(uno[\w.:%/+=-]+)?\Z")] = ""
    ssh_host: Annotated[str, Meta(pattern=r"\A[\w.:%-]*\Z")] = ""
    ssh_port: Natural = 0
    web: Annotated[str, Meta(pattern=r"\A(https?://.+)?\Z")] = ""
    """The web door's address."""
    page: Annotated[str, Meta(pattern=r"\A((https?|file)://.+)?\Z")] = ""
    """That of the static page, which takes the invite."""


ClubAnswer = Scoreboard | PersonalWays | Overview | OwnRating | ReplayText | MemberList | None
"""None if there is nothing to show to this asker."""
