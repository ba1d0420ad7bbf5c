"""All of a table that is saved. These structs are the store's format: see docs/files.md."""

from typing import Any

from msgspec import Struct, field

from uno_protocol.record import MatchRecord, Player
from uno_protocol.requests import Refusal
from uno_protocol.rules import Rules
from uno_protocol.table import Dare, Entry, Kind, Level, MatchTag, Preset, Stage, Timing
from uno_protocol.takeover import Roster, Standby, Warrant
from uno_tui.host.policies import Policies

FIRST_TABLE = 1


class TableOptions(Struct, frozen=True):
    """What the host's flags fixed when the table was opened."""

    preset: Preset
    rules: Rules
    policies: Policies
    pace_s: float
    bots: int = 0
    level: Level = "normal"
    starts_with: int | None = None
    turn_s: float | None = None
    patient: bool = False
    """The scores and the dare wait for every person who is here, however long they take."""


class Member(Struct, eq=False, omit_defaults=True):
    """A player, bot or spectator who has a place at the table."""

    id: int
    name: str
    kind: Kind
    key: bytes = b""
    """The public key that the place belongs to. A bot of the host's has none."""
    level: Level | None = None
    arrived_at: int = 0
    """The length of the log on arrival. What was said before is not for this member."""
    wants_seat: bool = True
    stand_in: bool = False
    gone: bool = False
    """Left or was removed during a match: the seat is freed when the match ends."""
    ready: bool = False
    answered: int = 0
    refusal: Refusal | None = None
    operator: bool = False
    """Plays from the host's own account, and so cannot be removed."""
    score: tuple[int, int, int] = (0, 0, 0)
    """Tonight's matches, matches won and rounds won."""
    standby: Standby | None = None
    """Set for one who follows the match if it moves to another host."""
    next_standby: Standby | None = None


class KeyedStanding(Struct, eq=False, array_like=True):
    """One line of the leaderboard that release 2.0 kept at a table. A club carries it over."""

    key: bytes
    name: str
    score: tuple[int, int, int]


class Round(Struct):
    """The round in progress: its randomness, and the steps from which its position follows."""

    number: int
    scores_before: tuple[int, ...]
    host_secret: bytes
    promises: list[bytes | None]
    secrets: list[bytes | None]
    steps: list[str] = []


class Match(Struct):
    """The match in progress, or the last one."""

    tag: MatchTag
    preset: Preset
    rules: Rules
    players: tuple[Player, ...]
    round: Round
    dare: Dare | None = None
    last_round: bool = False
    rounds_carried_over: int = 0
    """So many rounds were played under release 2.0, and are in the totals that it left."""
    rounds_held: int = 0
    """So many rounds are known to have reached a guest who could go on with the match."""
    hinted: bool = False
    club_codes: tuple[str, ...] = ()
    """Those of the invites under which its club has hosted it."""
    source: str = ""
    """At an heir's table, the code of the table on whose word it took the match so far."""


class DealtMatch(Struct, frozen=True, tag="dealt"):
    """A club's match that has not ended here. An ending from elsewhere is held against it."""

    tag: MatchTag
    preset: Preset
    rules: Rules
    players: tuple[Player, ...]
    keys: tuple[bytes, ...]
    levels: tuple[Level | None, ...]
    standbys: tuple[str, ...]
    """By seat, the code of the table that it would open."""
    rounds: int
    digest: bytes
    """Of so many first rounds."""
    rounds_carried_over: int
    hinted: bool = False
    club_codes: tuple[str, ...] = ()


class FinishedMatch(Struct, frozen=True, tag="finished"):
    """A match that was played to its end here, with who held each seat then."""

    record: MatchRecord
    keys: tuple[bytes, ...]
    levels: tuple[Level | None, ...]
    rounds_carried_over: int = 0


class Retirement(Struct, frozen=True):
    """The end of a table whose match goes on at another."""

    moved_to: str = field(name="successor")
    """That table's invite."""
    heir: bytes
    """The seat's key that may fetch the live round, if this is a handover."""


class TournamentMatch(Struct):
    """Which match of which tournament a table is for, and how long it has lasted."""

    id: int
    heat: int
    fixture: int
    matches: int
    """How many heats come before the final."""
    limit_s: int
    played_s: float = 0.0
    """Up to the last step. Pauses and outages are left out."""


class SavedTable(Struct):
    """All of a table that changes and is saved. It is written whole at every change."""

    preset: Preset
    rules: Rules
    stage: Stage = "lobby"
    seats: list[Member] = []
    spectators: list[Member] = []
    owner: int | None = None
    appointed: int | None = None
    """Whom an owner last chose to own the table."""
    absent_owners: list[int] = []
    """Those who owned the table until they were away, and get it back. The earliest is first."""
    closed: bool = False
    last_id: int = 0
    removed: list[bytes] = []
    dropped: list[Member] = []
    """Those who have had a place, with their tally. They may come back to a closed table."""
    match: Match | None = None
    """It stays until the next one starts, so that latecomers can fetch its rounds."""
    decision: int = 0
    log: list[Entry] = []
    logged: int = 0
    forgotten: int = 0
    """Entries up to this number have left the log."""
    timing: Timing | None = None
    """What the owner has set in place of the flags."""
    played_at: int = 0
    """When the last round ended, in seconds since 1970."""
    leaderboard: list[KeyedStanding] = []
    earlier_tables: list[str] = []
    """The invites that the match had before this one, of which there were `takeovers`."""
    takeovers: int = 0
    place: int = 0
    """This host's place in the roster, when it took over."""
    lineage: int = 0
    warrants: list[Warrant] = []
    """By these, this table answers at the earlier invites."""
    retirement: Retirement | None = None
    id: int = 0
    """0 unless the table is a club's."""
    number: int = FIRST_TABLE
    opened_by: int | None = None
    """The club's member who opened it."""
    opened_with: int = 0
    """The number of the request in the hall by which they did, if they made one."""
    tournament: TournamentMatch | None = None
    hints_allowed: bool = False


def settings_of(table: SavedTable | Roster) -> dict[str, Any]:
    """What the owner has set. The view shows it and the roster carries it, under the same names."""
    return {name: getattr(table, name) for name in ("preset", "rules", "closed", "hints_allowed")}
