"""A guest's side of a takeover: going with the match to its next host, or becoming that host.

              +------- the table moved, or another was found -------+
              v                                                     |
+---------> guest --------------------------------------------------+
|             | accept()
|             v
+-failed-- opening --opened, old host silent------------------+
|             | opened, on an offer                           |
|             v                                               v
+-lapsed-- standing by --got the table, or old host silent--> hosting
|                                                             |
+------------------- our own table retired -------------------+
"""

from enum import Enum, auto
from math import inf
from typing import Literal, NamedTuple

from msgspec.structs import replace

from uno_protocol.invite import Invite, code_of, read_invite
from uno_protocol.keys import Entropy, public_key
from uno_protocol.limits import SILENCE_S
from uno_protocol.messages import FetchPart, FetchRoster, Moved, Part, RosterUpdate, ToHost
from uno_protocol.problem import BadInput
from uno_protocol.requests import AnswerOffer
from uno_protocol.takeover import (
    FINISHED_MATCHES,
    MatchCopy,
    Roster,
    RosterSeat,
    SignedRounds,
    Standby,
)
from uno_protocol.takeover_keys import standby_key
from uno_protocol.transfer import Download, part_of
from uno_protocol.wire import Unreadable, pack
from uno_tui.client.client import Client
from uno_tui.takeover.gathering import Gathering
from uno_tui.takeover.roster import validated_roster
from uno_tui.takeover.search import Search

ORPHANED_AFTER_S = 30.0
_NEXT_HEIR_S = 6.0
"""Heirs who accept unasked do so this far apart, so that there is usually only one."""
_OLD_HOST_GONE_S = 12.0
_TRY_AGAIN_S = 10.0

Chance = Literal["offered", "orphaned"]
"""Why this guest could take the table now: the host has asked, or has been silent too long."""


class State(Enum):
    GUEST = auto()
    OPENING = auto()
    STANDING_BY = auto()
    HOSTING = auto()


class MoveTo(NamedTuple):
    """Connect the client to this table."""

    invite: Invite
    is_own: bool


class OpenTable(NamedTuple):
    """Open a table under the standby key, and then call `opened` or `failed`."""

    invite: Invite | None
    """None if the roster knows no way for the others to reach this machine."""
    gathering: Gathering


class CloseTable(NamedTuple):
    """Close the table that was standing by."""


class SaveCopy(NamedTuple):
    """Keep this on disk, in place of the last."""

    copy: MatchCopy
    finished: tuple[bytes, ...]
    """The matches that ended under a later host. Their first may yet return, and not know it."""


Command = MoveTo | OpenTable | CloseTable | SaveCopy


class GuestTakeover:
    """One guest's state machine for takeovers, beside its client.

    Call `step` after anything has happened to the client or to `search`, before the client's flush.
    """

    def __init__(
        self,
        client: Client,
        invite: Invite,
        copy: MatchCopy | None,
        entropy: Entropy,
        *,
        address: str | None,
        unasked: bool = False,
        is_hosting: bool = False,
        finished: tuple[bytes, ...] = (),
    ) -> None:
        """With an `address`, even an empty one, this guest can host; `unasked`, it always will."""
        self.state = State.HOSTING if is_hosting else State.GUEST
        self.invite, self.copy = invite, copy
        self.search = Search(entropy)
        self.chance: Chance | None = None
        self.host_is_gone = False
        """The host of a match has been silent for so long that an heir may take over."""
        self._finished, self._was_online = finished, True
        self._offline_at = -inf
        """When this guest last had no link to any of the table's brokers."""
        self._client, self._unasked = client, unasked
        self._key = public_key(client.identity.seat_key)
        self._own_code = code_of(public_key(standby_key(client.identity.seat_key)))
        self._roster_number = 0
        self._gathering: Gathering | None = None
        self._own_invite: Invite | None = None
        self._download: Download | None = None
        """Of the old table, from when its host says that the match has moved here."""
        self._not_before = 0.0
        self._commands: list[Command] = []
        client.standby = Standby() if address is None else Standby(self._own_code, address)

    @property
    def roster(self) -> Roster | None:
        return self.copy.roster if self.copy else None

    @property
    def place(self) -> RosterSeat | None:
        """This guest's seat in the roster, if it could host, and only as it offered to."""
        offered, seats = self._client.standby, self.roster.seats if self.roster else ()
        own = (each for each in seats if each.key == self._key and not each.removed)
        return next(
            (each for each in own if offered and offered.code and each.standby == offered), None
        )

    def accept(self) -> None:
        """Take the chance to host."""
        if self.chance and self.copy and (place := self.place):
            self.state, self.chance = State.OPENING, None
            self._gathering = Gathering(self._with_the_present_table(self.copy), self._key)
            self._commands.append(OpenTable(self.copy.roster.invite_of(place), self._gathering))

    def _with_the_present_table(self, copy: MatchCopy) -> MatchCopy:
        """The roster may be older than this guest's last move, whose host's rounds count too."""
        tables = copy.roster.tables
        if any(read_invite(each).code == self.invite.code for each in tables):
            return copy
        return replace(copy, roster=replace(copy.roster, tables=(*tables, str(self.invite))))

    def opened(self, invite: Invite) -> None:
        self.state, self._own_invite = State.STANDING_BY, invite
        if self._is_offered():
            self._client.ask(AnswerOffer(accepts=True))

    def failed(self, now: float) -> None:
        self.state, self._not_before = State.GUEST, now + _TRY_AGAIN_S
        if self._is_offered():
            self._client.ask(AnswerOffer(accepts=False))

    def step(self, now: float, is_online: bool = True) -> list[Command]:
        """Decide, and return what the runtime is to do. `is_online`: a link to a broker is up."""
        if not (is_online and self._was_online):
            self._offline_at = now
        self._was_online = is_online
        for message in self._client.take_takeover_messages():
            try:
                self._hear(message, now)
            except (Unreadable, BadInput):
                self._client.dropped += 1
        self._keep_copy()
        self.chance, self.host_is_gone = None, False
        match self.state:
            case State.GUEST if self._client.hall or self._client.is_moving:
                self.search.look_at([], now)  # Whoever has left a table does not follow it.
            case State.GUEST:
                self._watch_the_host(now)
            case State.STANDING_BY:
                self._stand_by(now)
        if self.state is not State.GUEST:
            self.search.look_at([], now)
        self._client.also_owed = self._owed()
        commands, self._commands = self._commands, []
        return commands

    def _hear(self, message: RosterUpdate | Moved | Part | FetchPart, now: float) -> None:
        finished = self.copy.finished if self.copy else SignedRounds()
        match message:
            case RosterUpdate() if (
                self._client.table and self._client.table.roster == message.number
            ):
                roster = validated_roster(message.roster)
                same_match = self.roster is not None and self.roster.match == roster.match
                self._roster_number = message.number
                self._save(MatchCopy(roster, finished if same_match else SignedRounds()))
            case Moved(invite) if read_invite(invite).code == self._own_code:
                if self.state is not State.HOSTING:
                    self._download = self._download or Download()
            case Moved(invite) if self.state is not State.OPENING:
                if self.state is State.STANDING_BY:
                    self._commands.append(CloseTable())
                self._move(read_invite(invite), now, State.GUEST)
            case Part() if self._download and self._gathering and self.state is State.STANDING_BY:
                if data := self._download.take(message):
                    self._take_the_table(data, now)
            case FetchPart() if not self._client.joined:
                self._client.connection.send(part_of(pack(finished), message))

    def _keep_copy(self) -> None:
        """Keep the rounds that the client has, unless they are only the first of those kept."""
        client, copy = self._client, self.copy
        if copy and (audit := client.audit) and audit.record.tag == copy.roster.match:
            rounds = audit.record.rounds
            if audit.signature != copy.finished.signature and (
                len(rounds) >= len(copy.finished.rounds)
                or tuple(rounds) != copy.finished.rounds[: len(rounds)]
            ):
                self._save(MatchCopy(copy.roster, SignedRounds(tuple(rounds), audit.signature)))
        client.rounds_held = len(self.copy.finished.rounds) if self.copy else 0
        client.finished_matches = self._finished_with(self.copy)

    def _save(self, copy: MatchCopy) -> None:
        self.copy = copy
        if len(copy.roster.tables) > 1:
            self._finished = self._finished_with(copy)
        self._commands.append(SaveCopy(copy, self._finished))

    def _finished_with(self, copy: MatchCopy | None) -> tuple[bytes, ...]:
        if (
            copy
            and copy.roster.match
            and copy.is_over
            and copy.roster.match.id not in self._finished
        ):
            return (*self._finished, copy.roster.match.id)[-FINISHED_MATCHES:]
        return self._finished

    def _host_silent_for(self, now: float) -> float:
        """A broker that outlives the host can fail by itself, so only time online counts there."""
        silent_s = self._client.connection.silent_for(now)
        return (
            min(silent_s, now - self._offline_at)
            if self.roster and self.roster.lasting
            else silent_s
        )

    def _watch_the_host(self, now: float) -> None:
        """Never leave a host that answers. Without one, look for its heir, or become that."""
        silent_s, roster = self._client.connection.silent_for(now), self.roster
        if silent_s >= SILENCE_S:
            self._download = None
        is_lost = roster and (
            silent_s >= SILENCE_S or (self._client.connection.channel is None and silent_s >= 1)
        )
        self.search.match = roster.match.id if roster and roster.match else b""
        known = (self.invite.code, self._own_code)
        self.search.look_at(
            [each for each in roster.invites if each.code not in known]
            if roster and is_lost
            else [],
            now,
        )
        is_over = self.copy is not None and self.copy.is_over
        found = {
            invite: answer.rank
            for invite, answer in self.search.found.items()
            if not (is_over and answer.playing)
        }
        if found:
            self._move(max(found, key=found.__getitem__), now, State.GUEST)
        elif roster:
            self._weigh_hosting(roster, now)

    def _weigh_hosting(self, roster: Roster, now: float) -> None:
        overdue_s = self._host_silent_for(now) - ORPHANED_AFTER_S
        self.host_is_gone = overdue_s >= 0 and roster.match is not None
        if (place := self.place) is None or now < self._not_before:
            return
        if self._download or self._is_offered():
            self.chance = "offered"
        elif self.host_is_gone:
            self.chance = "orphaned"
        ahead = sum(heir.id < place.id for heir in roster.heirs)
        if self._unasked and (self.chance == "offered" or overdue_s >= _NEXT_HEIR_S * ahead):
            self.accept()

    def _stand_by(self, now: float) -> None:
        assert self._gathering and self._own_invite
        if self._host_silent_for(now) >= _OLD_HOST_GONE_S:
            self._gathering.start(now)
            self._move(self._own_invite, now, State.HOSTING)
        elif self._client.joined and not (self._download or self._is_offered()):
            self.state = State.GUEST
            self._commands.append(CloseTable())

    def _take_the_table(self, data: bytes, now: float) -> None:
        assert self._gathering and self._own_invite
        try:
            self._gathering.inherit(data)
        except Unreadable:
            self._gathering.start(now)
        self._move(self._own_invite, now, State.HOSTING)

    def _move(self, invite: Invite, now: float, state: State) -> None:
        self.state, self.invite, self._download, self._roster_number = state, invite, None, 0
        self.search.look_at([], now)
        self._client.move_to(invite.code, now)
        self._commands.append(MoveTo(invite, is_own=state is State.HOSTING))

    def _owed(self) -> list[ToHost]:
        table = self._client.table
        if self._download:
            return [self._download.wanted] if self.state is State.STANDING_BY else []
        wants_roster = (
            self._client.joined and table and table.roster not in (0, self._roster_number)
        )
        return [FetchRoster(table.roster)] if table and wants_roster else []

    def _is_offered(self) -> bool:
        table = self._client.table
        return self._client.joined and table is not None and table.heir == table.you
