"""The guest's side of the protocol: packets and the time go in; packets and events come out."""

from collections import deque
from typing import NamedTuple

from uno_protocol.club import ClubProof, check_club
from uno_protocol.hall import HALL, HallView
from uno_protocol.handshake import Welcome, prove_operator
from uno_protocol.keys import Entropy
from uno_protocol.limits import PING_S
from uno_protocol.messages import (
    Ask,
    Beat,
    Bye,
    ClubPart,
    FetchPart,
    HallUpdate,
    Join,
    Leave,
    Moved,
    Part,
    Ping,
    Receipt,
    RecordPage,
    RosterUpdate,
    ToHost,
    Update,
)
from uno_protocol.personal import prove_personal
from uno_protocol.problem import Problem, ProblemCode
from uno_protocol.record import MatchRecord
from uno_protocol.requests import OpenTable, Refusal, Request
from uno_protocol.sealing import Channel
from uno_protocol.table import Entry, TableView
from uno_protocol.takeover import Standby
from uno_protocol.wire import Unreadable
from uno_tui.client.audits import Audits, RoundRevealed
from uno_tui.client.club_downloads import ClubAnswered, ClubDownloads
from uno_tui.client.connection import HostConnection
from uno_tui.client.deal_audit import DealAudit
from uno_tui.client.identity import Identity
from uno_tui.client.repeats import Repeats
from uno_tui.client.shown_results import ShownResults
from uno_tui.client.validation import validated, validated_hall

WAITING_REQUESTS = 16


class Destination(NamedTuple):
    """Where in a club a guest is on the way to."""

    table: int | None
    """A table's id, HALL, or None for the quickest way into a game."""
    watch: bool
    on_purpose: bool
    since: float


class NewEntry(NamedTuple):
    """An entry of the log, with the names that its seats had."""

    entry: Entry
    names: tuple[str, ...]


class RequestAnswered(NamedTuple):
    """A request was granted, or refused for this reason."""

    request: Request
    refusal: Refusal | None


ClientEvent = NewEntry | RequestAnswered | RoundRevealed | ClubAnswered | Problem
"""A problem ends nothing. It is, say, why a table has sent this guest to the hall."""
TakeoverMessage = RosterUpdate | Moved | Part | FetchPart | Receipt


class Client:
    """One guest's state machine. Call `flush` after anything else, and again at `wake_at`."""

    def __init__(self, code: str, identity: Identity, entropy: Entropy, now: float) -> None:
        self.identity = identity
        self.connection = HostConnection(code, entropy, now)
        self.table: TableView | None = None
        self.hall: HallView | None = None
        """A guest has either a table or the hall. On the way, it is still the one that is left."""
        self.destination: Destination | None = None
        self.stays = 0
        """Goes up each time that this guest comes from one place in a club to another."""
        self.updated_at = now
        self.club: ClubProof | None = None
        """The club that the host has proved its invite to belong to."""
        self.own_club = b""
        """The key of the club in which this guest's key is a member. No other is believed."""
        self.was_referred = False
        self.downloads = ClubDownloads()
        self.waits_to_join = False
        """Shake hands, but claim no place yet: who this guest is may depend on the club."""
        self.joined = False
        """An update has come over the present channel."""
        self.stalled = False
        self.host_paused = False
        """The host's last word was that it stops on purpose."""
        self.farewell: Problem | None = None
        self.dropped = 0
        self.requests: deque[Request] = deque()
        """Not answered yet. Only the first is on its way, so they count in order and once."""
        self.standby: Standby | None = None
        """Set, with the next four, by a GuestTakeover. Without one, a guest stays behind."""
        self.rounds_held = 0
        self.finished_matches: tuple[bytes, ...] = ()
        self.also_owed: list[ToHost] = []
        self.defers_joining = False
        self._is_at_first_table = True
        self._audits, self._results = Audits(identity.seat_key), ShownResults()
        self._takeover_messages: list[TakeoverMessage] = []
        self._entropy = entropy
        self._has_moved = False
        self._number = 0
        """The first request's number, from the time that it is first sent."""
        self._joining: Join | None = None
        self._answered = 0
        self._seq = 0
        self._heard = 0
        self._ping_at = now
        self._ack_is_due = False
        self._repeats = Repeats(self.connection)
        self._events: list[ClientEvent] = []

    @property
    def audit(self) -> DealAudit | None:
        return self._audits.latest

    def ask(self, request: Request) -> None:
        """Queue a request. Its answer comes as a RequestAnswered."""
        if len(self.requests) < WAITING_REQUESTS:
            self.requests.append(request)
        else:
            self._events.append(RequestAnswered(request, "not_now"))

    def leave(self, to_bot: bool = False) -> None:
        self.connection.send(Leave(to_bot))

    @property
    def is_moving(self) -> bool:
        return self.destination is not None

    def go_to(self, table: int | None, now: float, watch: bool = False) -> None:
        """In a club: go to the table with this id, to the HALL, or with None the quickest way.

        Any seat is given up, and a bot plays it.
        """
        self._set_out(Destination(table, watch, True, now))

    def _set_out(self, destination: Destination) -> None:
        self.destination = destination
        self._join_anew(None)
        self.connection.start_again(destination.since)

    def _join_anew(self, join: Join | None) -> None:
        self.joined, self._joining, self._repeats = False, join, Repeats(self.connection)

    def take_events(self) -> list[ClientEvent]:
        events, self._events = self._events, []
        return events

    def take_takeover_messages(self) -> list[TakeoverMessage]:
        messages, self._takeover_messages = self._takeover_messages, []
        return messages

    def move_to(self, code: str, now: float) -> None:
        """Go on at another table of the same match. All that is known of the match is kept."""
        self.connection = HostConnection(code, self._entropy, now)
        self._join_anew(None)
        self.stalled, self.host_paused, self._has_moved = False, False, True
        self.own_club = self.club.key if self.club else self.own_club
        self.club, self._is_at_first_table = None, False

    def receive(self, packet: bytes, now: float, route: int = 0) -> None:
        try:
            match self.connection.receive(packet, now, route):
                case Channel() as channel:
                    self._seq = 0
                    self.club = self._believed(self._welcome.club, self._is_at_first_table)
                    self._join_anew(self._join(channel))
                case Update() as update:
                    self._take(update, now)
                case HallUpdate() as update if self.identity.sees_hall or self.identity.bot:
                    self._take_hall(update, now)
                case Bye(why, hall=True) if self.identity.sees_hall:
                    self._events += [] if why == "called_away" else [Problem(why)]
                    self._set_out(Destination(HALL, False, False, now))
                case Beat(stalled, pausing):
                    self.stalled, self.host_paused = stalled, pausing
                case RecordPage() as page:
                    self._take_page(page, now)
                case ClubPart() as part if answered := self.downloads.take(part):
                    self._events.append(answered)
                case Moved() if self.standby is None:
                    self.farewell = Problem("table_moved")
                case Moved() | RosterUpdate() | Part() | FetchPart() | Receipt() as message if (
                    self.standby
                ):
                    self._takeover_messages.append(message)
                case Bye(why, club):
                    if club:
                        check_club(club, self._welcome.key)
                        self.club = self._believed(club, not self.was_referred)
                    ended: ProblemCode = "club_closed" if club else "table_ended"
                    self.farewell = Problem(
                        ended if why == "called_away" or why == "table_ended" else why
                    )
        except Unreadable:
            self.dropped += 1
        except Problem as problem:
            self.farewell = problem

    def flush(self, now: float) -> list[bytes]:
        """Return the packets to send now."""
        if self.farewell:
            return []
        is_up = self.connection.is_up(now)
        self._ping(now, is_up)
        self._repeats.send(self._owed() if is_up else [], now)
        return self.connection.flush(now)

    def wake_at(self) -> float:
        """When `flush` has something to do, if no packet comes first."""
        return min(self._ping_at, self.connection.wake_at(), *self._repeats.due_at())

    def _ping(self, now: float, is_up: bool) -> None:
        if now < self._ping_at and not self._ack_is_due:
            return
        if self.joined and is_up:
            rounds = len(self.audit.record.rounds) if self.audit else 0
            self.connection.send(Ping(self._seq, self._heard, rounds, self._ack_is_due))
        self._ping_at, self._ack_is_due = now + PING_S, False

    @property
    def _welcome(self) -> Welcome:
        assert self.connection.welcome is not None
        return self.connection.welcome

    def _believed(self, club: ClubProof | None, may_be_new: bool) -> ClubProof | None:
        """An heir could found a club of any name, and must not pass for that of the invite."""
        is_believed = club and (club.key == self.own_club if self.own_club else may_be_new)
        return club if is_believed else None

    def _owed(self) -> list[ToHost]:
        if self.waits_to_join:
            return []
        if not self.joined and self.defers_joining:
            return self.also_owed
        if not self.joined:
            return [self._joining, *self.also_owed] if self._joining else []
        owed: list[ToHost | None] = [*self.also_owed, self.downloads.wanted]
        if self.requests:
            self._number = self._number or self._answered + 1
            owed.append(Ask(self._number, self.requests[0]))
        if self.audit and self.table and self.audit.record.tag == self.table.match:
            owed += self.audit.part_in_the_deal(self.table), self.audit.wanted_page(self.table)
        return [message for message in owed if message]

    def _join(self, channel: Channel) -> Join:
        _, name, bot, watch, operator_key, *_ = self.identity
        table, heard = None, self._heard
        if self.table:
            # A host that has freed this guest's place gives another, as it was last.
            name, watch = self.table.me.name, not self.table.me.wants_seat
            if self.identity.sees_hall or self.table.stage != "lobby":
                table = self.table.id or None
        elif self.hall:
            table = HALL
        if self.destination:
            table, watch, heard = self.destination.table, self.destination.watch, 0
        proof = prove_operator(channel, operator_key) if operator_key else b""
        token = self.identity.personal_token if self.club else ""
        is_first = not (self.table or self.hall)
        return Join(
            *self.identity.proof(channel),
            name,
            heard,
            bot,
            watch,
            proof,
            self.standby,
            self.rounds_held,
            self.finished_matches,
            hall=self.identity.sees_hall,
            table=table,
            enters=bot,
            moves=self.destination is not None and self.destination.on_purpose,
            personal=prove_personal(token, channel.transcript) if token and is_first else None,
            vouched=self.identity.vouched is not None,
        )

    def _take(self, update: Update, now: float) -> None:
        table, entries = validated(update)
        if table.heat:
            self._enter_tournament()
        ids = {table.id, self.table.id if self.table else 0}
        if self.hall or self.destination or len(ids - {0}) > 1:
            self._arrive(table)
        if self.table and self.table.lineage != table.lineage:
            self._start_again(table)
        audit = self._audits.follow(table)
        self._has_moved = False
        if self.table and self.table.you != table.you and self._number:
            # The host has forgotten this guest, and with it whether the request counted.
            self._settle("stale")
        self.table = table
        entries = self._take_news(update, entries, table.names, now)
        if audit:
            audit.see(table, entries)
            if update.page:
                self._take_page(update.page, now)
            self._tell_of_a_lost_result(table, audit.record)

    def _take_hall(self, update: HallUpdate, now: float) -> None:
        hall, entries = validated_hall(update)
        self._enter_tournament()
        if self.table:
            self._arrive(None)
        self.hall, self.destination = hall, None
        self._take_news(update, entries, (), now)
        if hall.called_to:
            self._set_out(Destination(hall.called_to, False, False, now))

    def _enter_tournament(self) -> None:
        """A bot comes to see the hall only by way of one, and goes back there between matches."""
        if self.identity.bot:
            self.identity = self.identity._replace(sees_hall=True)

    def _take_news(
        self, update: Update | HallUpdate, entries: list[Entry], names: tuple[str, ...], now: float
    ) -> list[Entry]:
        """Take the answer and the log of an update. Returns the entries that are new."""
        self.updated_at, self._seq = now, update.seq
        self.joined, self.stalled, self.host_paused = True, False, False
        self._ack_is_due = True

        self._answered = update.answered
        if self._number and update.answered >= self._number:
            self._settle(update.refusal)

        if update.after > max(self._heard, update.oldest):
            entries, self._ping_at = [], now
        else:
            entries = [entry for entry in entries if entry.number > self._heard]
            self._heard = max(self._heard, update.upto)
        self._events += (NewEntry(entry, names) for entry in entries)
        return entries

    def _arrive(self, table: TableView | None) -> None:
        """Another place has its own log and its own answers. What was asked of the last is void."""
        asked = self.requests[0] if self._number and self.hall else None
        if table and isinstance(asked, OpenTable) and asked.rules == table.rules:
            self._settle(None)
        self.requests.clear()
        self._audits.leave_table(self.destination is not None and self.destination.on_purpose)
        self.table = self.hall = self.destination = None
        self._number = self._heard = 0
        self.stays += 1

    def _take_page(self, page: RecordPage, now: float) -> None:
        if self.table and (revealed := self._audits.take_page(self.table, page)):
            self._ping_at = now
            if not self._audits.was_checked(revealed):
                self._events.append(revealed)
            self._tell_of_a_lost_result(self.table, revealed.record)

    def _tell_of_a_lost_result(self, table: TableView, record: MatchRecord) -> None:
        if round := self._results.first_lost(table, record):
            self._events.append(Problem("result_lost", round=round))

    def _start_again(self, table: TableView) -> None:
        """A new host has rebuilt the match. Its log, its rounds and its answers are its own."""
        if self._number:
            self._settle("stale")
        self._heard = 0
        self._audits.start_again(table, self._has_moved)

    def _settle(self, refusal: Refusal | None) -> None:
        self._events.append(RequestAnswered(self.requests.popleft(), refusal))
        self._number = 0
