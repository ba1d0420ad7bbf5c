"""What travels inside a sealed packet. protocol/README.md says when each is sent."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from uno_protocol.club import ClubProof
from uno_protocol.club_queries import ClubQuery
from uno_protocol.deal import Bytes32
from uno_protocol.hall import HallView
from uno_protocol.personal import PersonalProof
from uno_protocol.requests import Refusal, Request
from uno_protocol.table import Entry, TableId, TableView
from uno_protocol.takeover import FINISHED_MATCHES, Rank, Roster, Standby, Warrant
from uno_protocol.view import View

Count = Annotated[int, Meta(ge=0, lt=2**53)]


class _Message(Struct, frozen=True, omit_defaults=True, tag_field="is", gc=False):
    pass


class Join(_Message, frozen=True, tag="join"):
    """The first message on a channel: it claims the place that belongs to `key`, or a new one."""

    key: Bytes32
    signature: bytes
    name: str
    heard: Count
    bot: bool = False
    watch: bool = False
    operator: bytes = b""
    """The proof that this guest plays from the host's own account."""
    standby: Standby | None = None
    rounds: Count = 0
    """How many signed rounds of the match this guest could give to a new host."""
    finished: Annotated[tuple[bytes, ...], Meta(max_length=FINISHED_MATCHES)] = ()
    """The ids of matches whose end this guest has seen, and which a table may still be playing."""
    hall: bool = False
    """This guest can be shown a club's hall."""
    table: TableId | None = None
    """The id of one of a club's tables, or HALL. With None, the club chooses."""
    moves: bool = False
    """The guest gives up their place at any other table. Otherwise such a place comes first."""
    vouched: bool = False
    """The signature is the host's own, for a page whose client runs in the host's process."""
    personal: PersonalProof | None = None
    """Adds `key` to the member whose personal token this proves."""
    enters: bool = False
    """This bot would rather be in the hall, to enter a tournament, if there is one for it."""


class Ping(_Message, frozen=True, tag="ping"):
    """A guest's sign of life, which says how much has arrived so that the host can mend losses."""

    seq: Count
    """The last update that arrived."""
    heard: Count
    """How far the log has arrived without a gap."""
    rounds: Count
    """How many of this match's round records have arrived."""
    ack: bool = False
    """It only acknowledges an update, and wants no beat in return."""


class Ask(_Message, frozen=True, tag="ask"):
    """A request under its number. It is repeated until it is answered, and counts once."""

    number: Count
    request: Request


class Promise(_Message, frozen=True, tag="promise"):
    """A seat's commitment to the secret that it will add to the next shuffle."""

    host: Bytes32
    """The host's promise, which names the deal."""
    promise: Bytes32


class Reveal(_Message, frozen=True, tag="reveal"):
    """The secret behind a seat's promise."""

    secret: Bytes32


class Fetch(_Message, frozen=True, tag="fetch"):
    """A request for the next page of a finished round's record."""

    round: Count
    offset: Count


class Leave(_Message, frozen=True, tag="leave"):
    """The guest goes on purpose. In a match, the seat is kept."""

    to_bot: bool = False
    """A bot is to play the seat at once."""


class FetchRoster(_Message, frozen=True, tag="fetch_line"):
    """A request for the roster that an update has named."""

    number: Count
    next_standby: Standby | None = None
    """This guest's standby from the next match on."""


class FetchPart(_Message, frozen=True, tag="fetch_part"):
    """A request for more of a transfer: an heir's for the old table, a new host's for rounds."""

    offset: Count


class Part(_Message, frozen=True, tag="part"):
    """The answer to a FetchPart."""

    offset: Count
    total: Count
    data: bytes

    @property
    def is_last(self) -> bool:
        return self.offset + len(self.data) >= self.total


class FetchClub(_Message, frozen=True, tag="fetch_club"):
    """A request for more of a club's answer to a query."""

    query: ClubQuery
    offset: Count


class ClubPart(_Message, frozen=True, tag="club_part"):
    """The answer to a FetchClub. The host keeps nothing between two parts."""

    query: ClubQuery
    checksum: Count
    """Of the whole answer, so that parts of two different ones are never put together."""
    part: Part


class Bring(_Message, frozen=True, tag="bring"):
    """A part of a packed MatchEnd, for a club. It needs no join, and so proves its key itself."""

    key: Bytes32
    signature: bytes
    match: bytes
    part: Part
    """The first has no data, and only asks whether the club wants it."""


class Inquiry(_Message, frozen=True, tag="inquiry"):
    """Asks, without joining, whether a match goes on at a table. A rival host gives its rank."""

    match: bytes
    rank: Rank | None = None
    key: bytes = b""
    """That of the rival's own seat, with its proof as in a join."""
    signature: bytes = b""


ToHost = (
    Join
    | Ping
    | Ask
    | Promise
    | Reveal
    | Fetch
    | Leave
    | FetchRoster
    | FetchPart
    | Part
    | Inquiry
    | Bring
    | FetchClub
)


class RecordPage(_Message, frozen=True, tag="page"):
    """A piece of a packed round record."""

    match: bytes
    round: Count
    offset: Count
    total: Count
    data: bytes
    signature: bytes = b""
    """On the last page: the host's, of the match's rounds up to this one."""
    attestation: bytes = b""
    """Beside it, from an heir: its word on which table it took the match over from."""


class Update(_Message, frozen=True, tag="update"):
    """All that one person may know of the table now, with their share of the log."""

    seq: Count
    table: TableView
    log: tuple[Entry, ...]
    """This person's share of the entries numbered above `after`, up to `upto`."""
    after: Count
    upto: Count
    oldest: Count
    """Entries up to this number are not to be had."""
    answered: Count
    """The number of this person's last request to be answered."""
    refusal: Refusal | None = None
    page: RecordPage | None = None
    """The whole record of the round whose result is shown, so that the result outlives the host."""
    watched: View | None = None
    """A spectator's view of a round of Flip: see `watching.py`."""


class HallUpdate(_Message, frozen=True, tag="hall"):
    """What an update is at a table, for a guest in a club's hall. Its log has only talk."""

    seq: Count
    hall: HallView
    log: tuple[Entry, ...]
    after: Count
    upto: Count
    oldest: Count
    answered: Count
    refusal: Refusal | None = None


class Beat(_Message, frozen=True, tag="beat"):
    """The answer to a ping when there is nothing to tell."""

    stalled: bool = False
    """The host cannot save, so nothing may happen."""
    pausing: bool = False
    """The host is about to stop on purpose, and means to come back."""


Farewell = Literal[
    "table_full",
    "no_room_to_watch",
    "table_closed",
    "match_under_way",
    "name_refused",
    "removed",
    "replaced",
    "table_ended",
    "club_full",
    "wrong_personal_token",
    "another_member",
    "club_crowded",
    "too_many_tables",
    "too_many_own",
    "table_gone",
    "called_away",
    "finished_elsewhere",
]


class Bye(_Message, frozen=True, tag="bye"):
    """The host's last message on a channel."""

    why: Farewell
    club: ClubProof | None = None
    """The club that outlasts a table which has ended. The table may only just have become one."""
    hall: bool = False
    """It is only for one table: a guest who can be shown the hall goes there."""


class RosterUpdate(_Message, frozen=True, tag="line"):
    """The answer to a FetchRoster."""

    number: Count
    roster: Roster = field(name="line")
    warrant: Warrant | None = None
    """For the guest who asked, if they are an heir."""


class Receipt(_Message, frozen=True, tag="receipt"):
    """The answer to a Bring."""

    match: bytes
    answer: Literal["more", "later", "settled", "refused"]
    offset: Count = 0
    """From where the club wants more."""


class Moved(_Message, frozen=True, tag="moved"):
    """A retired table's answer to everything: the match goes on at another."""

    invite: str


class TableFound(_Message, frozen=True, tag="found"):
    """The answer to an Inquiry."""

    rank: Rank
    come: bool = False
    """The rival who asked is the lesser, and is to stand down and join."""
    playing: bool = False
    """The match is still under way here, so this is no place for one who has finished it."""


ToGuest = (
    Update
    | HallUpdate
    | Beat
    | RecordPage
    | Bye
    | RosterUpdate
    | Moved
    | FetchPart
    | Part
    | TableFound
    | Receipt
    | ClubPart
)
