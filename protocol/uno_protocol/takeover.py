"""What guests need in order to go on with a match when its host is gone.

A takeover is a new table that continues the same match, under a new host key and invite. Each
guest who could host derives that key in advance, so everyone knows where to look for them.
"""

from functools import lru_cache
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, field

from uno_protocol.address import read_broker
from uno_protocol.deal import Bytes32, RoundRecord
from uno_protocol.invite import Invite, read_invite
from uno_protocol.limits import MAX_SEATS, Natural
from uno_protocol.record import Player
from uno_protocol.rules import Rules
from uno_protocol.table import Kind, Level, MatchTag, Preset, Timing

EARLIER_TABLES = 6
FINISHED_MATCHES = 8

_Code = Annotated[str, Meta(pattern=r"^([0-9A-Z]{20})?\Z")]
_Short = Annotated[str, Meta(max_length=120)]

_read = lru_cache(maxsize=32)(read_invite)


class Standby(Struct, frozen=True, omit_defaults=True):
    """A guest's word that it follows the match to a new host, and perhaps could be that host."""

    code: _Code = ""
    """The code of the table that it would open."""
    address: _Short = ""
    """Where its embedded broker would listen, if others could reach it there."""


class RosterSeat(Struct, frozen=True, omit_defaults=True):
    """One seat, as a new host would seat it again."""

    id: Natural
    name: str
    kind: Kind
    key: bytes = b""
    level: Level | None = None
    standby: Standby | None = None
    removed: bool = False
    score: tuple[Natural, Natural, Natural] = (0, 0, 0)
    hosts: bool = False
    """It is played from the host's own account, and so falls silent with the host."""


class Roster(Struct, frozen=True):
    """Who could host next and where, and all else of a table but its cards."""

    tables: Annotated[tuple[str, ...], Meta(min_length=1, max_length=EARLIER_TABLES + 1)]
    """The invites that the match has had. The present one is the last."""
    lasting: bool
    """The present invite's brokers do not end with the host, so an heir uses them too."""
    seats: Annotated[tuple[RosterSeat, ...], Meta(max_length=MAX_SEATS)]
    preset: Preset
    rules: Rules
    timing: Timing
    match: MatchTag | None
    players: tuple[Player, ...]
    closed: bool
    last_round: bool
    stay_behind: tuple[str, ...]
    """The names of those who cannot follow: guests of a door."""
    rounds: Natural | None = None
    """How many of the match's rounds the seats' scores count."""
    hints_allowed: bool = False
    hinted: bool = False
    is_over: bool = False

    @property
    def invite(self) -> Invite:
        return _read(self.tables[-1])

    @property
    def heirs(self) -> list[RosterSeat]:
        """The seats that could host, in the order in which they would."""
        present = self.invite.code
        willing = (seat for seat in self.seats if seat.standby and not seat.removed)
        return [seat for seat in willing if seat.standby and seat.standby.code not in ("", present)]

    def invite_of(self, heir: RosterSeat) -> Invite | None:
        """Where an heir's table would be. None if the others could not reach it."""
        assert heir.standby is not None
        if self.lasting:
            return self.invite._replace(code=heir.standby.code)
        address = heir.standby.address
        return Invite(read_broker(address), heir.standby.code) if address else None

    @property
    def invites(self) -> list[Invite]:
        """Every place at which the match may be found."""
        standby = filter(None, map(self.invite_of, self.heirs))
        return list({each.code: each for each in (*map(_read, self.tables), *standby)}.values())


class SignedRounds(Struct, frozen=True):
    """A match's finished rounds, and the signature by which a host vouched for them all."""

    rounds: tuple[RoundRecord, ...] = ()
    signature: bytes = b""
    attestation: bytes = b""
    """If that host is an heir: its word on which table it took the match over from."""


class MatchEnd(Struct, frozen=True):
    """A match as it ended under a later host, which a guest brings home to its club."""

    match: bytes
    signed: SignedRounds
    missed: Natural
    """The last round whose deal this guest had no part in, or found fault with. 0 if none."""


class Warrant(Struct, frozen=True):
    """A host's word, given beforehand, that an heir may answer at its invite while it is silent."""

    host: Bytes32
    heir: _Code
    """The code of the heir's table."""
    name: _Short
    match: Annotated[bytes, Meta(max_length=16)]
    """Empty in a lobby, for the match that is about to begin."""
    expires: Annotated[int, Meta(ge=0, lt=2**35)]
    """Seconds since 1970."""
    signature: Annotated[bytes, Meta(max_length=64)]


class MatchCopy(Struct, frozen=True):
    """All that a guest keeps on disk in order to take a match over, or to help whoever does."""

    roster: Roster = field(name="line")
    finished: SignedRounds = SignedRounds()
    salts: tuple[bytes, ...] = (b"",)
    """Those of this guest's standby keys. Release 2.0 had one key, with none."""
    warrants: tuple[Warrant, ...] = ()
    doubted: Natural = 0
    """The last round whose deal did not check out."""

    @property
    def is_over(self) -> bool:
        """Whether the last of the rounds ended the match."""
        return any(each.winners or each.early_winners for each in self.finished.rounds[-1:])


class Rank(NamedTuple):
    """How a host compares with a rival after a split. The greater goes on."""

    people: Natural
    started: int
    """When its match began, so that a rematch is not measured by its rounds against the last."""
    rounds: Natural
    takeovers: Natural
    """How many tables the match had before, so that an old host loses a tie with its heir."""
    minus_place: int
    code: _Code
