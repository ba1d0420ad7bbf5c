"""The hall's side of the protocol. As at a table, nothing is told until it is saved.

Changes are gathered, and then told in a round: a few visitors at a time, so that a full hall holds
up no table's move. Only the answer to a visitor's own request goes out at once.
"""

from collections import deque
from collections.abc import Callable
from math import inf

from uno_protocol.hall import HALL, TABLES_A_PAGE
from uno_protocol.limits import SILENCE_S
from uno_protocol.messages import (
    Ask,
    Beat,
    Bye,
    FetchClub,
    HallUpdate,
    Join,
    Leave,
    Ping,
    ToGuest,
    ToHost,
)
from uno_protocol.transfer import club_part_of
from uno_tui.club.hall import requests
from uno_tui.club.hall.occupancy import holds_a_place
from uno_tui.club.hall.state import Hall, SavedHall, Visitor
from uno_tui.club.hall.views import HallContents, contents_of, view_for
from uno_tui.host.channels import Channels, GuestConnection, Handshake
from uno_tui.host.host import SAVE_AGAIN_S
from uno_tui.host.outbox import Outbox
from uno_tui.host.saved_table import SavedTable

GATHER_S, CROWDED_GATHER_S, CHAT_GATHER_S = 1.0, 4.0, 0.2
"""The least time between rounds. A hall is crowded if its tables do not fit on one page."""
_BATCH, _BETWEEN_BATCHES_S = 8, 0.01
_BLOCK_BYTES = 512

SaveHall = Callable[[SavedHall], bool | None]
"""Commits the club's members and then the hall, as a table's `Save` does its table."""


class HallHost:
    """The hall's state machine. The club's host has it `save` and then `tell_those_due`."""

    def __init__(self, hall: Hall, channels: Channels, outbox: Outbox) -> None:
        self.hall = hall
        self.stalled = False
        self._channels, self._outbox = channels, outbox
        self._saved_revision = hall.revision
        self._saving: int | None = None
        self._save_at = hall.now
        self._arrivals = 0
        """Goes up whenever someone comes or goes."""
        self._contents: tuple[object, HallContents] | None = None
        self._urgent: dict[Visitor, None] = {}
        self._round: deque[Visitor] = deque()
        self._round_at = self._batch_at = -inf
        self._told = self._state

    @property
    def is_saved(self) -> bool:
        return self._saved_revision == self.hall.revision

    def admit(self, handshake: Handshake, route: int, member: int, heard: int) -> None:
        hall = self.hall
        connection = self._channels.connect(handshake, route, HALL, member, hall.now)
        connection.window.log_sent = heard
        hall.visitors[member] = visitor = Visitor(connection, hall.now)
        self._urgent[visitor] = None
        self._arrivals += 1
        if hall.club.members.is_unsaved(handshake.key):
            hall.touch()

    def let_go(self, visitor: Visitor, farewell: Bye | None = None) -> None:
        if farewell:
            self._outbox.send(visitor.connection, farewell)
        self._channels.forget(visitor.connection)
        del self.hall.visitors[visitor.connection.member]
        self._arrivals += 1

    def answer_opener(self, table: SavedTable) -> None:
        """Grant the request that opened a table, which has now been saved."""
        hall = self.hall
        if table.opened_by and table.opened_with > hall.last_answer(table.opened_by)[0]:
            hall.answer(table.opened_by, table.opened_with, None)
            hall.touch()

    def call(self, key: bytes, table: int) -> None:
        """A table has saved a place for this key. If its holder is in the hall, tell them."""
        hall = self.hall
        member = hall.club.members.with_key(key)
        if visitor := member and hall.visitors.get(member.id):
            visitor.called_to = table
            self._urgent[visitor] = None

    def hear(self, connection: GuestConnection, message: ToHost) -> None:
        hall, window = self.hall, connection.window
        if not connection.handshake.bucket.take(hall.now):
            self._channels.dropped += 1
            return
        visitor = hall.visitors[connection.member]
        visitor.heard_at = hall.now
        match message:
            case Leave():
                self.let_go(visitor)
            case _ if self.stalled:
                self._outbox.send(connection, Beat(stalled=True))
            case Ask(number, request) if number > hall.last_answer(connection.member)[0]:
                requests.take(hall, visitor, number, request)
            case Ask():
                window.resend_if_lost(None, hall.now)
            case FetchClub():
                connection.fetches[FetchClub] = message
            case Join(heard=heard):
                window.resend_if_lost(heard, hall.now)
            case Ping(seq, heard, _, ack):
                window.acknowledge(seq, heard, ack, hall.now)
                if not ack and not (self.is_saved and window.wants(is_news=False)):
                    self._outbox.send(connection, Beat())
        if visitor.shown is None or connection.fetches or window.wants(is_news=False):
            self._urgent[visitor] = None

    def broadcast(self, message: ToGuest) -> None:
        for visitor in self.hall.visitors.values():
            self._outbox.send(visitor.connection, message)

    def drop_those_gone(self) -> None:
        """Those who are silent or removed. One who is no longer that member comes in again."""
        hall = self.hall
        for visitor in list(hall.visitors.values()):
            key = visitor.connection.handshake.key
            member = hall.club.members.with_key(key)
            if hall.now >= visitor.heard_at + SILENCE_S:
                self.let_go(visitor)
            elif hall.club.is_removed(key) and not hall.club.members.is_unsaved(key):
                self.let_go(visitor, Bye("removed"))
            elif member is None or member.id != visitor.connection.member:
                self.let_go(visitor, Bye("called_away", hall=True))

    def save(self, save: SaveHall) -> None:
        hall = self.hall
        if not self.is_saved and self._saving is None and hall.now >= self._save_at:
            self._saving = hall.revision
            if (worked := save(hall.saved)) is not None:
                self.save_ended(worked)

    def save_ended(self, worked: bool) -> None:
        assert self._saving is not None
        if worked:
            self._saved_revision = self._saving
        else:
            self._save_at = self.hall.now + SAVE_AGAIN_S
        self._saving, self.stalled = None, not worked

    def wake_at(self) -> float:
        if not self.is_saved:
            return self._save_at if self._saving is None else inf
        return self._batch_at if self._round else self._next_round_at()

    @property
    def _state(self) -> tuple[int, ...]:
        """It differs whenever there may be something new to show."""
        hall = self.hall
        members, tables = hall.club.members, hall.tables
        return hall.saved.logged, hall.revision, tables.changes, members.revision, self._arrivals

    def _next_round_at(self) -> float:
        hall = self.hall
        if self._state == self._told or not hall.visitors:
            return inf
        if hall.saved.logged != self._told[0]:
            return self._round_at + CHAT_GATHER_S
        is_crowded = len(hall.tables.by_id) > TABLES_A_PAGE
        return self._round_at + (CROWDED_GATHER_S if is_crowded else GATHER_S)

    def tell_those_due(self) -> None:
        if not self.is_saved:
            return
        now, due, self._urgent = self.hall.now, self._urgent, {}
        if not self._round and now >= self._next_round_at():
            self._round.extend(self.hall.visitors.values())
            self._round_at, self._told = now, self._state
        if self._round and now >= self._batch_at:
            self._batch_at = now + _BETWEEN_BATCHES_S
            for _ in range(min(_BATCH, len(self._round))):
                due[self._round.popleft()] = None
        for visitor in due:
            if self.hall.visitors.get(visitor.connection.member) is visitor:
                self._tell(visitor)
                self._answer_fetches(visitor.connection)

    def _answer_fetches(self, connection: GuestConnection) -> None:
        club = self.hall.club
        for fetch in connection.take_fetches():
            if isinstance(fetch, FetchClub) and not club.is_writing:
                answer = club.answer(connection.handshake.key, fetch.query)
                self._outbox.send(connection, club_part_of(answer, fetch))

    def _tell(self, visitor: Visitor) -> None:
        hall, connection, window = self.hall, visitor.connection, visitor.connection.window
        if self._contents is None or self._contents[0] != self._state:
            self._contents = self._state, contents_of(hall)
        member = hall.club.members.with_id(connection.member)
        view = view_for(self._contents[1], member, visitor.pages, self._call_for(visitor))
        is_news = view != visitor.shown or window.log_sent < hall.saved.logged
        if not window.wants(is_news):
            # If the link is full, its next acknowledgement brings this visitor up again.
            visitor.shown = None if is_news else view
            return
        log, upto = hall.saved.log, hall.saved.logged
        oldest = log[0].number - 1 if log else upto
        after = min(max(window.log_sent, oldest), upto)
        entries = tuple(each for each in log if each.number > after)
        answer = hall.last_answer(connection.member)
        update = HallUpdate(window.seq + 1, view, entries, after, upto, oldest, *answer)
        window.sent(upto, hall.now)
        visitor.shown = view
        self._outbox.send(connection, update, _BLOCK_BYTES)

    def _call_for(self, visitor: Visitor) -> int:
        """A place may have been given up again, or its table closed, before the call was heard."""
        host = self.hall.tables.by_id.get(visitor.called_to)
        stands = host and holds_a_place(host.table, visitor.connection.handshake.key)
        return visitor.called_to if stands else HALL
