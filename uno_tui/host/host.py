"""The host's side of the protocol: packets go in, and come out once all they tell of is saved."""

from collections.abc import Callable, Container
from hmac import compare_digest

from msgspec.structs import replace

from uno_protocol.handshake import HELLO, VERSION, check_seat, operator_key, prove_operator
from uno_protocol.limits import PACKET_BYTES
from uno_protocol.messages import (
    Ask,
    Beat,
    Bye,
    Fetch,
    FetchLine,
    Inquiry,
    Join,
    Leave,
    Part,
    Ping,
    Promise,
    Reveal,
    TableFound,
    ToGuest,
    ToHost,
    Update,
)
from uno_protocol.moves import Move
from uno_protocol.requests import MakeMove
from uno_protocol.sealing import channel_id, update_bytes
from uno_protocol.table import TableView
from uno_protocol.wire import Unreadable, pack
from uno_tui.host import arrivals, match, ownership, presence, requests, seating, stages, succession
from uno_tui.host.bot_turns import BotTurn, BotTurns
from uno_tui.host.connections import IN_PROCESS, GuestConnection, GuestConnections, Handshake
from uno_tui.host.deadlines import deadlines
from uno_tui.host.gathering import Gathering
from uno_tui.host.outbox import Outbox, OutgoingPacket
from uno_tui.host.saved_table import Member
from uno_tui.host.table import Peer, Table
from uno_tui.host.views import public_view, update_for

SAVE_AGAIN_S = 1.0
_LONGEST_UPDATE = PACKET_BYTES * 3 // 4
"""The rest of a packet is for the padding."""

Save = Callable[[Table], bool]
"""Commits the table to disk, and says whether that worked."""


class Host:
    """One table's state machine. Call `flush` after anything else, and again at `wake_at`."""

    def __init__(self, table: Table, host_key: bytes, gathering: Gathering | None = None) -> None:
        self.table = table
        self.gathering = gathering
        """Set while an heir's table has yet to open."""
        self.handed_over = False
        """The table has retired, and its heir has asked for the last part of it."""
        self.rivals_taken_in = 0
        self._host_key = host_key
        self.bots = BotTurns(table)
        self.dropped = 0
        self.stalled = False
        """The last save failed. Until one works, the table stands still."""
        self._connections = GuestConnections(host_key, table.entropy)
        self._operator_key = operator_key(host_key)
        self._saved_revision = -1
        self._save_at = table.now
        self._outbox = Outbox()
        """Answers that tell nothing unsaved. Updates are made in `flush` alone."""

    def receive(self, packet: bytes, now: float, route: int = IN_PROCESS) -> None:
        self.table.now = now
        try:
            if not 0 < len(packet) <= PACKET_BYTES:
                raise Unreadable
            if packet[0] == HELLO:
                self._outbox.welcome(self._connections.greet(packet, route, now), route)
                return
            sender = self._connections.find(channel_id(packet))
            message = sender.channel.open(packet, ToHost)
            handshake = sender if isinstance(sender, Handshake) else sender.handshake
            if isinstance(message, Join) and not handshake.key:
                check_seat(handshake.channel, message)
                handshake.key = message.key
            if self.table.saved.retirement:
                self._point_the_way(handshake, route, message)
            elif isinstance(sender, Handshake):
                self._hear_newcomer(sender, route, message)
            else:
                self._hear_member(sender, message)
        except Unreadable:
            self.dropped += 1

    def flush(self, save: Save, now: float) -> list[OutgoingPacket]:
        """Do what has fallen due, save, and only then return the packets to send."""
        table = self.table
        table.now = now
        if self.gathering and not self._is_gathered(self.gathering):
            return self._outbox.take()
        if not (self.stalled or table.saved.retirement):
            self._keep_deadlines()
        if self._saved_revision != table.revision and now >= self._save_at:
            self._save(save)
        if self._saved_revision == table.revision and not table.saved.retirement:
            self._tell_everyone()
        return self._outbox.take()

    def wake_at(self) -> float | None:
        """When `flush` has something to do, if no packet comes first."""
        if self.stalled:
            return self._save_at
        if self.gathering or self.table.saved.retirement:
            return self.gathering.wake_at(self.table.now) if self.gathering else None
        return min((deadline.at for deadline in deadlines(self.table)), default=None)

    def bot_moved(self, turn: BotTurn, move: Move | None, now: float) -> None:
        self.table.now = now
        if not (self.stalled or self.table.saved.retirement):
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
        if not self.table.saved.retirement:
            self._broadcast(Bye("table_ended"))
        return self._outbox.take()

    def reopen(self) -> list[OutgoingPacket]:
        """Make a standing table that has retired from its match into an empty lobby again."""
        outgoing, table = self.end(), self.table
        self._connections.forget_everyone()
        table.saved.retirement = None
        for member in list(table.saved.spectators):
            seating.free_place(table, member)
        stages.start_afresh(table)
        return outgoing

    def pause(self) -> list[OutgoingPacket]:
        """Return the packets that tell everyone that the host stops on purpose, for a while."""
        self._broadcast(Beat(pausing=True))
        return self._outbox.take()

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
        table, was_stalled = self.table, self.stalled
        if was_stalled:
            table.restart_clocks()
        self.stalled = not save(table)
        if not self.stalled:
            self._saved_revision = table.revision
            if table.saved.retirement:
                for each in self._connections.by_member.values():
                    self._point_the_way(each.handshake, each.route, None)
            return
        self._save_at = table.now + SAVE_AGAIN_S
        if not was_stalled:
            self._broadcast(Beat(stalled=True))

    def _tell_everyone(self) -> None:
        table, public = self.table, None
        for connection in list(self._connections.by_member.values()):
            member, window = table.member(connection.member), connection.window
            if connection.handshake.key in table.saved.removed:
                self._outbox.send(connection, Bye("removed"))
            if member is None or member.gone:
                self._connections.forget(connection)
                continue
            while table.is_here(member) and window.wants(
                is_news=connection.revision != table.revision
                or window.log_sent < table.saved.logged
            ):
                public = public or public_view(table)
                self._send_update(connection, member, public)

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

    def _hear_newcomer(self, handshake: Handshake, route: int, message: ToHost) -> None:
        if not handshake.bucket.take(self.table.now) or handshake.hello.version < VERSION:
            raise Unreadable
        if isinstance(message, Inquiry):
            self._answer_inquiry(handshake, route, message)
        elif self.gathering:
            self.gathering.hear(handshake, route, message, self._outbox, self.table.now)
        elif self.stalled:
            self._outbox.reply(handshake, route, Beat(stalled=True))
        elif isinstance(message, Join) and message.key == handshake.key:
            self._join(handshake, route, message)

    def _is_gathered(self, gathering: Gathering) -> bool:
        """Go on gathering, or open the table and seat those who have been waiting."""
        gathering.ask_for_rounds(self._outbox, self.table.now)
        if not gathering.is_done(self.table.now):
            return False
        self.gathering = None
        gathering.finish(self.table)
        for arrival in sorted(gathering.arrivals.values(), key=lambda each: each.join.finished):
            if self._connections.is_waiting(arrival.handshake):
                self._join(arrival.handshake, arrival.route, arrival.join)
        return True

    def _answer_inquiry(self, handshake: Handshake, route: int, inquiry: Inquiry) -> None:
        """An heir who is gathering answers guests, but no rival. One standing by answers nobody."""
        is_open = not self.gathering or (self.gathering.started_at is not None and not inquiry.rank)
        if is_open and succession.has_match(self.table, inquiry.match):
            rank = succession.rank_of(self.table)
            come = inquiry.rank is not None and rank > inquiry.rank and not self.stalled
            self.rivals_taken_in += come
            playing = self.table.in_match and self.table.match.tag.id == inquiry.match
            self._outbox.reply(handshake, route, TableFound(rank, come, playing))

    def _point_the_way(self, handshake: Handshake, route: int, message: ToHost | None) -> None:
        """Answer for a retired table, once its retirement is on the disk."""
        if self._saved_revision == self.table.revision and (
            answer := succession.answer_as_retired(self.table, handshake, message)
        ):
            self.handed_over |= isinstance(answer, Part) and answer.is_last
            self._outbox.reply(handshake, route, answer)

    def _join(self, handshake: Handshake, route: int, join: Join) -> None:
        table = self.table
        if succession.is_done_with_the_match(table, join):
            self._outbox.reply(handshake, route, Bye("finished_elsewhere"))
            return
        is_operator = self._is_operator(handshake, route, join)
        was_here = any(each.key == join.key and table.is_here(each) for each in table.members)
        admitted = arrivals.admit(table, join, is_operator)
        if not isinstance(admitted, Member):
            self._outbox.reply(handshake, route, Bye(admitted))
            return
        if old := self._connections.by_member.get(admitted.id):
            if old.handshake.number > handshake.number:
                return
            if old.handshake.hello.inbox != handshake.hello.inbox:
                self._outbox.send(old, Bye("replaced"))
            self._connections.forget(old)
        connection = self._connections.connect(handshake, route, admitted.id, table.now)
        connection.window.log_sent = join.heard
        peer = Peer(route == IN_PROCESS, connection.window)
        presence.connect(table, admitted, peer, succession.checked(table, admitted, join.standby))
        if is_operator and not (was_here and admitted.operator):
            presence.welcome_operator(table, admitted)

    def _is_operator(self, handshake: Handshake, route: int, join: Join) -> bool:
        """Whether this is a person of the host's account: at a table with a screen, that screen."""
        if (
            not join.operator
            or join.bot
            or (self.table.policies.host_at_screen and route != IN_PROCESS)
        ):
            return False
        return compare_digest(join.operator, prove_operator(handshake.channel, self._operator_key))

    def _hear_member(self, connection: GuestConnection, message: ToHost) -> None:
        table, member = self.table, self.table.member(connection.member)
        bucket = connection.handshake.bucket
        if not (self._is_earned(connection, member, message) or bucket.take(table.now)):
            raise Unreadable
        if self.stalled:
            if member and table.is_here(member):
                presence.sign_of_life(table, member)
            self._outbox.send(connection, Beat(stalled=True))
        elif member and not member.gone:
            presence.sign_of_life(table, member)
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
                requests.take(table, member, number, request)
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
                if not ack and not window.wants(is_news=False):
                    self._outbox.send(connection, Beat())
            case Join(heard=heard):
                window.resend_if_lost(heard, table.now)
            case Promise(host_promise, promised) if seat is not None:
                match.take_promise(table, seat, host_promise, promised)
            case Reveal(secret) if seat is not None:
                match.take_secret(table, seat, secret)
            case FetchLine() if self._saved_revision == table.revision:
                if line := succession.line_update(table):
                    self._outbox.send(connection, line)
            case Fetch():
                self._send_page(connection, message)
            case Leave(to_bot=True):
                presence.give_up_seat(table, member)
            case Leave():
                presence.leave(table, member)

    def _send_page(self, connection: GuestConnection, fetch: Fetch) -> None:
        if self._saved_revision == self.table.revision and (
            page := match.record_page(self.table, fetch, self._host_key)
        ):
            self._outbox.send(connection, page)
