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

from uno_protocol.invite import Invite, read_invite
from uno_protocol.keys import Entropy, public_key
from uno_protocol.limits import SILENCE_S
from uno_protocol.messages import FetchPart, FetchRoster, Moved, Part, Receipt, RosterUpdate, ToHost
from uno_protocol.problem import BadInput, Problem
from uno_protocol.referral import check_warrant
from uno_protocol.requests import AnswerOffer
from uno_protocol.takeover import (
    EARLIER_TABLES,
    FINISHED_MATCHES,
    MatchCopy,
    MatchEnd,
    Roster,
    RosterSeat,
    SignedRounds,
    Warrant,
)
from uno_protocol.transfer import Download, part_of
from uno_protocol.wire import Unreadable, pack
from uno_tui.client.client import Client, TakeoverMessage
from uno_tui.takeover.gathering import Gathering
from uno_tui.takeover.match_ends import MatchEnds
from uno_tui.takeover.roster import validated_roster
from uno_tui.takeover.search import Search
from uno_tui.takeover.standbys import Standbys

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


class OpenStandby(NamedTuple):
    """Open a table under the standby key, and then call `opened` or `failed`."""

    invite: Invite | None
    """None if the roster knows no way for the others to reach this machine."""
    gathering: Gathering
    host_key: bytes


class CloseStandby(NamedTuple):
    """Close the table that was standing by."""


class SaveCopy(NamedTuple):
    """Keep this on disk, in place of the last."""

    copy: MatchCopy
    finished: tuple[bytes, ...]
    """The matches that ended under a later host. Their first may yet return, and not know it."""


class SaveEnds(NamedTuple):
    """Keep these on disk for the club, in place of the last."""

    ends: tuple[MatchEnd, ...]


Command = MoveTo | OpenStandby | CloseStandby | SaveCopy | SaveEnds | Problem
"""A problem is for the player to be told."""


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
        ends: tuple[MatchEnd, ...] = (),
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
        self.standbys = Standbys(client.identity.seat_key, address, copy, entropy)
        self._ends = MatchEnds(client, ends)
        self._warrant: Warrant | None = None
        """The one by which this guest is on the way to an heir."""
        self._roster_number = 0
        self._gathering: Gathering | None = None
        self._own_invite: Invite | None = None
        self._download: Download | None = None
        """Of the old table, from when its host says that the match has moved here."""
        self._not_before = 0.0
        self._commands: list[Command] = []
        client.standby = self.standbys.present
        self._keep_the_end()

    @property
    def roster(self) -> Roster | None:
        return self.copy.roster if self.copy else None

    @property
    def place(self) -> RosterSeat | None:
        """This guest's seat in the roster, if it could host, and only as it offered to."""
        return self.standbys.seat_in(self.roster) if self.roster else None

    def accept(self) -> None:
        """Take the chance to host."""
        if self.chance and self.copy and (place := self.place):
            self.state, self.chance = State.OPENING, None
            self._gathering = Gathering(self._with_the_present_table(self.copy), self._key)
            invite, key = self.copy.roster.invite_of(place), self.standbys.host_key(place)
            self._commands.append(OpenStandby(invite, self._gathering, key))

    def follow_referral(self, now: float, time: float) -> Warrant | None:
        """Go to an heir who has answered at the invite. Call it once the host has failed to."""
        connection = self._client.connection
        holding = [each for each in connection.referrals.values() if time < each.expires]
        if connection.channel or not holding:
            return None
        self._warrant = max(holding, key=lambda each: each.expires)
        self._client.was_referred = True
        self._move(self.invite._replace(code=self._warrant.heir), now, State.GUEST)
        return self._warrant

    def doubt(self, match: bytes, round: int) -> None:
        """A round did not check out, so this guest will not vouch for it to the club."""
        copy = self.copy
        if copy and copy.roster.match and copy.roster.match.id == match and copy.doubted < round:
            self._save(replace(copy, doubted=round))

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
        self._check_the_referral()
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
        self._client.also_owed = [*self._owed(), *self._ends.owed(now)]
        commands, self._commands = self._commands, []
        return commands

    def _hear(self, message: TakeoverMessage, now: float) -> None:
        finished = self.copy.finished if self.copy else SignedRounds()
        match message:
            case RosterUpdate() if (
                self._client.table and self._client.table.roster == message.number
            ):
                self._take_roster(validated_roster(message.roster), message.warrant)
                self._roster_number = message.number
            case Receipt() if self._ends.hear(message, now):
                self._commands.append(SaveEnds(tuple(self._ends.kept.values())))
                if message.answer == "refused":
                    self._commands.append(Problem("end_refused"))
            case Moved(invite) if self.standbys.is_own(read_invite(invite).code):
                if self.state is not State.HOSTING:
                    self._download = self._download or Download()
            case Moved(invite) if self.state is not State.OPENING:
                if self.state is State.STANDING_BY:
                    self._commands.append(CloseStandby())
                self._move(read_invite(invite), now, State.GUEST)
            case Part() if self._download and self._gathering and self.state is State.STANDING_BY:
                if data := self._download.take(message):
                    self._take_the_table(data, now)
            case FetchPart() if not self._client.joined:
                self._client.connection.send(part_of(pack(finished), message))

    def _take_roster(self, roster: Roster, warrant: Warrant | None) -> None:
        """Each table of a match gives its own warrant, and those of the earlier ones stay good."""
        self.standbys.see(roster)
        self._client.standby = self.standbys.present
        copy = self.copy if self.copy and self.copy.roster.match == roster.match else None
        copy, seat = copy or MatchCopy(roster), self.standbys.seat_in(roster)
        warrants = {each.host: each for each in copy.warrants}
        if warrant:
            check_warrant(warrant, self.invite.code)
            warrants[warrant.host] = warrant
        code = seat.standby.code if seat and seat.standby else None
        own = tuple(each for each in warrants.values() if each.heir == code)
        salts = self.standbys.salts_for(roster)
        self._save(replace(copy, roster=roster, salts=salts, warrants=own[-EARLIER_TABLES:]))

    def _check_the_referral(self) -> None:
        """A warrant is for one match, and no licence to host others at the invite."""
        if (warrant := self._warrant) and (table := self._client.table):
            self._warrant = None
            if warrant.match and table.match and table.match.id != warrant.match:
                self._client.farewell = Problem("no_such_table")

    def _keep_the_end(self) -> bool:
        if is_news := self.copy is not None and self._ends.keep(self.copy):
            self._commands.append(SaveEnds(tuple(self._ends.kept.values())))
        return is_news

    def _keep_copy(self) -> None:
        """Keep the rounds that the client has, unless they are only the first of those kept."""
        client, copy = self._client, self.copy
        if copy and (audit := client.audit) and audit.record.tag == copy.roster.match:
            rounds = audit.record.rounds
            if audit.signature != copy.finished.signature and (
                len(rounds) >= len(copy.finished.rounds)
                or tuple(rounds) != copy.finished.rounds[: len(rounds)]
            ):
                finished = SignedRounds(tuple(rounds), audit.signature, audit.attestation)
                self._save(replace(copy, finished=finished))
        client.rounds_held = len(self.copy.finished.rounds) if self.copy else 0
        client.finished_matches = self._finished_with(self.copy)

    def _save(self, copy: MatchCopy) -> None:
        self.copy = copy
        # The roster that names a later table may not have come yet, but its signature has.
        if self._keep_the_end() or len(copy.roster.tables) > 1:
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
        invites = roster.invites if roster and is_lost else []
        others = (each for each in invites if each.code != self.invite.code)
        self.search.look_at([each for each in others if not self.standbys.is_own(each.code)], now)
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
        # Whoever lacks the end of a finished match has nothing to carry on, and waits for a host.
        lacks_the_end = roster.is_over and not (self.copy and self.copy.is_over)
        self.host_is_gone = overdue_s >= 0 and roster.match is not None and not lacks_the_end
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
            self._commands.append(CloseStandby())

    def _take_the_table(self, data: bytes, now: float) -> None:
        assert self._gathering and self._own_invite
        try:
            self._gathering.inherit(data, self.invite.code)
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
        if not (table and wants_roster):
            return []
        is_used = self.standbys.is_used or table.stage != "lobby"
        return [FetchRoster(table.roster, self.standbys.next if is_used else None)]

    def _is_offered(self) -> bool:
        table = self._client.table
        return self._client.joined and table is not None and table.heir == table.you
