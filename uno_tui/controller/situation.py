"""What the controller is told about the table, and about the player's connection to it."""

from typing import Literal, NamedTuple

from uno_protocol.address import Address
from uno_protocol.club_queries import OwnRating
from uno_protocol.hall import HallView
from uno_protocol.invite import Invite
from uno_protocol.problem import Problem
from uno_protocol.record import MatchRecord
from uno_protocol.requests import Request
from uno_protocol.table import TableView
from uno_protocol.takeover import Roster, RosterSeat
from uno_tui.replay.checking import Verdict
from uno_tui.runtime.playing.guest_events import Waiting
from uno_tui.takeover.guest import Chance


class Door(NamedTuple):
    """The door by which a guest came in. Their game runs on the host's machine."""

    kind: Literal["ssh", "web"]
    way_back: str
    """The command or the link that returns to this seat, if there is one."""
    web_link: str = ""
    """The table's link, as a guest of the web door reaches it."""


class Hosting(NamedTuple):
    """What only the player whose process runs the table knows."""

    is_local: bool
    """A game against bots, which nobody else can reach."""
    port: int
    relays: Literal["none", "dialling", "in use"] = "none"
    ssh_command: str = ""
    ssh_fingerprint: str = ""
    ssh_host: str = ""
    web_link: str = ""
    has_doors: bool = False
    """They can be opened and closed."""
    needs_screen: bool = False
    """It may not go on without this player: it is a club on the shipped relay."""
    others_elsewhere: bool = False
    """Someone is in the club's hall, or at a table other than this player's."""


class TakeoverFacts(NamedTuple):
    """Who could host in the host's place, and how near this player is to doing so."""

    roster: Roster | None = None
    place: RosterSeat | None = None
    """This player's seat in the roster, if they could host."""
    chance: Chance | None = None
    is_taking_over: bool = False
    host_is_gone: bool = False


class Situation(NamedTuple):
    table: TableView | None = None
    hall: HallView | None = None
    """It is set in place of the table while the player is in a club's hall."""
    stay: int = 0
    """How often the player has come from one place in a club to another."""
    is_moving: bool = False
    """The player is on the way to another place. The table or the hall is the one being left."""
    waiting: Waiting | None = None
    farewell: Problem | None = None
    """Why the host has sent the player away."""
    obstacle: Problem | None = None
    """Trouble with the link that waiting will not mend."""
    deadline: float | None = None
    """When the host stops waiting, on the controller's clock."""
    pending: tuple[Request, ...] = ()
    """The requests that are not answered yet."""
    record: MatchRecord | None = None
    verdict: Verdict | None = None
    in_match: bool = False
    """Whether there may be cards to come back to."""
    has_saved_seat: bool = False
    invite: Invite | None = None
    link: str = ""
    """The one link, for the static page and for terminals. It takes the invite's place."""
    broker: Address | None = None
    """The broker or relay through which this player is connected, if they dialled one."""
    hosting: Hosting | None = None
    door: Door | None = None
    takeover: TakeoverFacts = TakeoverFacts()
    club: str | None = None
    """The name of the club that the host has proved."""
    rating_alone: OwnRating | None = None
    """What the match that has just ended, against bots alone, did to this player's rating."""
    awaits_club: bool = False
    """A query to it is not answered yet."""

    @property
    def has_hall(self) -> bool:
        """Whether the player is at a table from which they can go to a hall."""
        return self.table is not None and self.table.number > 0

    @property
    def knows_hall(self) -> bool:
        """Whether they came by way of it. One who just sat down at a club's table has not."""
        return self.table is not None and self.table.number > (0 if self.stay else 1)

    @property
    def awaits_answer(self) -> bool:
        return bool(self.pending) or self.is_moving or self.awaits_club

    @property
    def is_local(self) -> bool:
        return self.hosting is not None and self.hosting.is_local
