"""The host's side of the protocol: packets go in, and come out once all they tell of is saved."""

from collections.abc import Callable, Container
from hmac import compare_digest

from msgspec.structs import replace

from uno_protocol.handshake import VERSION, operator_key, prove_operator
from uno_protocol.limits import PACKET_BYTES
from uno_protocol.messages import (
    Ask,
    Beat,
    Bye,
    Farewell,
    Fetch,
    FetchClub,
    FetchRoster,
    Join,
    Leave,
    Ping,
    Promise,
    Reveal,
    ToGuest,
    ToHost,
    Update,
)
from uno_protocol.moves import Move
from uno_protocol.requests import MakeMove, Refusal, Request
from uno_protocol.sealing import update_bytes
from uno_protocol.table import TableView
from uno_protocol.transfer import club_part_of
from uno_protocol.wire import pack
from uno_tui.host import arrivals, match, ownership, presence, requests, seating
from uno_tui.host.bot_turns import BotTurn, BotTurns
from uno_tui.host.channels import IN_PROCESS, Channels, GuestConnection, Handshake, Heard
from uno_tui.host.connections import GuestConnections
from uno_tui.host.deadlines import deadlines
from uno_tui.host.outbox import Outbox, OutgoingPacket
from uno_tui.host.saved_table import Member
from uno_tui.host.states import TRANSITIONS, UNSAVED, HostEvent, HostState
from uno_tui.host.table import Peer, Table
from uno_tui.host.views import public_view, update_for

SAVE_AGAIN_S = 1.0
_LONGEST_UPDATE = PACKET_BYTES * 3 // 4
"""The rest of a packet is for the padding."""

Save = Callable[[Table], bool | None]
"""Commits the table to disk, and says whether that worked. With None, `save_ended` will say."""


class Host:
    """One table's state machine. Call `flush` after anything else, and again at `wake_at`.

    Its match stays here. `takeover/host.py` extends it into one whose match can move.
    """

    def __init__(self, table: Table, host_key: bytes, channels: Channels | None = None) -> None:
        """One of a club's tables shares the club's `channels`, and is told what they `hear`."""
        self.table = table
        self.state = HostState.SERVING
        self._host_key = host_key
        self.bots = BotTurns(table)
        self.club = table.club.proof if table.club else None
        """That of the table's club, or of the one that it has just been made into."""
        self.channels = channels or Channels(host_key, table.entropy, self.club)
        self._connections = GuestConnections(self.channels, table)
        self._operator_key = operator_key(host_key)
        self._saved_revision = -1
        self._saving: int | None = None
        """The revision that is on its way to the disk."""
        self._save_at = table.now
        self.last_save_failed = False
        self._outbox = Outbox()
        """Answers that tell nothing unsaved. Updates are made in `flush` alone."""

    def receive(self, packet: bytes, now: float, route: int = IN_PROCESS) -> None:
        match heard := self.channels.read(packet, route, now):
            case Handshake():
                self._outbox.welcome(heard, route)
            case Heard():
                self.hear(heard, now)

    def hear(self, heard: Heard, now: float) -> None:
        self.table.now = now
        self._hear(*heard)

    def flush(self, save: Save, now: float) -> list[OutgoingPacket]:
        """Do what has fallen due, save, and only then return the packets to send."""
        table = self.table
        table.now = now
        if self.is_saving:
            return self._outbox.take()
        if self.state is HostState.SERVING:
            self._keep_deadlines()
        if self.state is not HostState.GATHERING and not self.is_saved and now >= self._save_at:
            self._save(save)
        if self.state is HostState.SERVING and self.is_saved:
            self._tell_everyone()
        return self._outbox.take()

    def save_ended(self, worked: bool, now: float) -> None:
        """Say how a save went that took its time. Meanwhile guests were heard, but told nothing."""
        self.table.now = now
        self._end_save(worked)
        if self.state is HostState.SERVING and self.is_saved:
            self._tell_everyone()

    @property
    def is_saved(self) -> bool:
        return self._saved_revision == self.table.revision

    @property
    def is_saving(self) -> bool:
        return self._saving is not None

    @property
    def dropped(self) -> int:
        return self.channels.dropped

    @property
    def stalled(self) -> bool:
        """Whether the host is waiting for its disk."""
        return self.state in UNSAVED

    def wake_at(self) -> float | None:
        """When `flush` has something to do, if no packet comes first."""
        if self.is_saving:
            return None
        if self.state is HostState.SERVING:
            return min((deadline.at for deadline in deadlines(self.table)), default=None)
        return self._save_at if self.stalled else None

    def bot_moved(self, turn: BotTurn, move: Move | None, now: float) -> None:
        self.table.now = now
        if self.state is HostState.SERVING:
            self.bots.answer(turn, move)

    def set_cut_off(self, cut_off: bool, now: float) -> None:
        """Say whether the host has lost its brokers. Meanwhile no guest is blamed for silence."""
        self.table.now, self.table.cut_off = now, cut_off
        self.table.restart_clocks()

    def everyone_is_on(self, routes: Container[int]) -> bool:
        """Whether every person at the table last joined on one of these routes."""
        return all(each and each.route in routes for each in self._peoples_connections())

    def everyone_has_the_result(self) -> bool:
        table = self.table
        return all(
            each and (each.rounds, each.revision) == (len(table.records), table.revision)
            for each in self._peoples_connections()
        )

    def end(self) -> list[OutgoingPacket]:
        """Return the packets that tell everyone that the table is gone for good."""
        if self.state not in (HostState.RETIRING, HostState.RETIRED):
            self._broadcast(Bye("table_ended", self.club))
        return self._outbox.take()

    def pause(self) -> list[OutgoingPacket]:
        """Return the packets that tell everyone that the host stops on purpose, for a while."""
        self._broadcast(Beat(pausing=True))
        return self._outbox.take()

    def dissolve(self) -> list[OutgoingPacket]:
        """Return the packets that tell everyone that this table is gone, but not its club."""
        if not self.table.saved.retirement:
            why: Farewell = "called_away" if self.table.saved.tournament else "table_ended"
            self._broadcast(Bye(why, self.club, hall=True))
        self._connections.forget_everyone()
        return self._outbox.take()

    def release(self, key: bytes, why: Farewell | None, now: float) -> None:
        """Take a person away for the club. A bot plays their seat, and they are told any `why`."""
        table = self.table
        table.now = now
        member = seating.known_as(table, key)
        if member and member in table.members and not table.saved.retirement:
            presence.give_up_seat(table, member)
            if connection := self._connections.by_member.get(member.id):
                connection.farewell = why

    def is_operator(self, handshake: Handshake, route: int, join: Join) -> bool:
        """Whether this is a person of the host's account: at a table with a screen, that screen."""
        if (
            not join.operator
            or join.bot
            or (self.table.policies.host_at_screen and route != IN_PROCESS)
        ):
            return False
        return compare_digest(join.operator, prove_operator(handshake.channel, self._operator_key))

    def _on(self, event: HostEvent) -> None:
        self.state = TRANSITIONS[self.state][event]

    def _peoples_connections(self) -> list[GuestConnection | None]:
        people = (each for each in self.table.members if each.key and not each.gone)
        return [self._connections.by_member.get(each.id) for each in people]

    def _keep_deadlines(self) -> None:
        table = self.table
        while True:
            seating.seat_the_waiting(table)
            ownership.settle_owner(table)
            due = min(deadlines(table), key=lambda deadline: deadline.at, default=None)
            if due is None or due.at > table.now:
                return
            due.act(table)

    def _save(self, save: Save) -> None:
        table = self.table
        if self.state is HostState.STALLED:
            table.restart_clocks()
        self._saving = table.revision
        if (worked := save(table)) is not None:
            self._end_save(worked)

    def _end_save(self, worked: bool) -> None:
        revision, self._saving = self._saving, None
        assert revision is not None
        self.last_save_failed = not worked
        if worked:
            self._saved_revision = revision
            self._on(HostEvent.SAVED)
            return
        if self.state is HostState.SERVING:
            self._broadcast(Beat(stalled=True))
        self._save_at = self.table.now + SAVE_AGAIN_S
        self._on(HostEvent.SAVE_FAILED)

    def _public_view(self) -> TableView:
        return public_view(self.table)

    def _tell_everyone(self) -> None:
        table, public = self.table, None
        for connection in list(self._connections.by_member.values()):
            member, window = table.member(connection.member), connection.window
            is_removed = connection.handshake.key in table.saved.removed
            if why := "removed" if is_removed else connection.farewell:
                self._outbox.send(connection, Bye(why, hall=table.has_hall))
            if member is None or member.gone:
                self._connections.forget(connection)
                continue
            while table.is_here(member) and window.wants(
                is_news=connection.revision != table.revision
                or window.log_sent < table.saved.logged
            ):
                public = public or self._public_view()
                self._send_update(connection, member, public)
            for fetch in connection.take_fetches():
                self._serve(connection, member, fetch)

    def _send_update(self, connection: GuestConnection, member: Member, public: TableView) -> None:
        table, window = self.table, connection.window
        update = update_for(table, public, member, window.seq + 1, window.log_sent)
        if table.state and table.state.result and connection.rounds < len(table.records):
            update = self._with_the_record(update, window.spare_bytes)
        window.sent(update.upto, table.now)
        connection.revision = table.revision
        people = len(table.members) + len(public.removed)
        self._outbox.send(connection, update, update_bytes(people, public.rules.deck))

    def _with_the_record(self, update: Update, spare_bytes: int) -> Update:
        """A result with its proof, which a guest would otherwise fetch a round trip later."""
        records = self.table.records
        room = min(spare_bytes, _LONGEST_UPDATE - len(pack(update)))
        if len(records[-1]) > room:
            return update
        page = match.record_page(self.table, Fetch(len(records), 0), self._host_key, room)
        return replace(update, page=page)

    def _broadcast(self, message: ToGuest) -> None:
        for connection in self._connections.by_member.values():
            self._outbox.send(connection, message)

    def _hear(self, sender: Handshake | GuestConnection, route: int, message: ToHost) -> None:
        if isinstance(sender, GuestConnection):
            self._hear_member(sender, message)
        elif sender.bucket.take(self.table.now) and sender.hello.version >= VERSION:
            self._hear_newcomer(sender, route, message)
        else:
            self.channels.dropped += 1

    def _hear_newcomer(self, handshake: Handshake, route: int, message: ToHost) -> None:
        if self.stalled:
            self._outbox.reply(handshake, route, Beat(stalled=True))
        elif isinstance(message, Join) and message.key == handshake.key:
            self._join(handshake, route, message)

    def _join(self, handshake: Handshake, route: int, join: Join) -> None:
        table = self.table
        is_operator = self.is_operator(handshake, route, join)
        was_here = any(each.key == join.key and table.is_here(each) for each in table.members)
        admitted = arrivals.admit(table, join, is_operator)
        if admitted == "removed" and not self.is_saved:
            return  # The join is repeated, and is answered once the removal is saved.
        if not isinstance(admitted, Member):
            self._outbox.reply(handshake, route, Bye(admitted, hall=table.has_hall))
            return
        if old := self._connections.by_member.get(admitted.id):
            if old.handshake.number > handshake.number:
                return
            if old.handshake.hello.inbox != handshake.hello.inbox:
                self._outbox.send(old, Bye("replaced"))
            self._connections.forget(old)
        connection = self._connections.connect(handshake, route, admitted.id)
        connection.window.log_sent = join.heard
        peer = Peer(route == IN_PROCESS, connection.window)
        presence.connect(table, admitted, peer, join.standby)
        if is_operator and not (was_here and admitted.operator):
            presence.welcome_operator(table, admitted)

    def _hear_member(self, connection: GuestConnection, message: ToHost) -> None:
        table, member = self.table, self.table.member(connection.member)
        bucket = connection.handshake.bucket
        if not (self._is_earned(connection, member, message) or bucket.take(table.now)):
            self.channels.dropped += 1
        elif self.stalled:
            if member and table.is_here(member):
                presence.sign_of_life(table, member)
            self._outbox.send(connection, Beat(stalled=True))
        elif member and not member.gone:
            presence.sign_of_life(table, member)
            if isinstance(message, Fetch | FetchClub | FetchRoster) and not self.is_saved:
                connection.fetches[type(message)] = message
            else:
                self._serve(connection, member, message)

    def _is_earned(
        self, connection: GuestConnection, member: Member | None, message: ToHost
    ) -> bool:
        """Whether a message is never throttled: a legal move, or an acknowledgement that is due."""
        if member is None or self.stalled:
            return False
        match message:
            case Ping(seq, ack=True):
                return connection.window.is_in_flight(seq)
            case Ask(number, MakeMove() as request):
                is_new = requests.is_new(self.table, member, number)
                return is_new and requests.judge_move(self.table, member, request) is None
        return False

    def _serve(self, connection: GuestConnection, member: Member, message: ToHost) -> None:
        table, window, seat = self.table, connection.window, self.table.seat_of(member)
        match message:
            case Ask(number, request) if requests.is_new(table, member, number):
                requests.take(table, member, number, request, self._grant)
                if number == member.answered:
                    connection.revision = -1
                    # Those who play fast are not flooding: each move earns its follow-ups.
                    if isinstance(request, MakeMove) and member.refusal is None:
                        connection.handshake.bucket.refill()
            case Ask(number) if number <= member.answered:
                window.resend_if_lost(None, table.now)
            case Ping(seq, heard, rounds, ack):
                connection.rounds = rounds
                window.acknowledge(seq, heard, ack, table.now)
                if not ack and (self.is_saving or not window.wants(is_news=False)):
                    self._outbox.send(connection, Beat())
            case Join(heard=heard):
                window.resend_if_lost(heard, table.now)
            case Promise(host_promise, promised) if seat is not None:
                match.take_promise(table, seat, host_promise, promised)
            case Reveal(secret) if seat is not None:
                match.take_secret(table, seat, secret)
            case Fetch() if page := match.record_page(table, message, self._host_key):
                self._outbox.send(connection, page)
            case FetchClub(query) if not (table.club and table.club.is_writing):
                answer = table.club.answer(member.key, query) if table.club else None
                self._outbox.send(connection, club_part_of(answer, message))
            case Leave(to_bot=True):
                presence.give_up_seat(table, member)
            case Leave():
                presence.leave(table, member)

    def _grant(self, member: Member, request: Request) -> Refusal | None:
        return requests.grant(self.table, member, request)
