"""A host's side of a takeover: how it comes to have a match, and when it gives that up.

`host/states.py` has the states. A plain `Host` only serves and stalls; the others are entered here.
"""

from msgspec.structs import replace

from uno_protocol.invite import Invite, code_of
from uno_protocol.keys import public_key
from uno_protocol.messages import (
    Beat,
    Bye,
    FetchPart,
    FetchRoster,
    Inquiry,
    Join,
    Moved,
    Ping,
    TableFound,
    ToHost,
)
from uno_protocol.requests import AnswerOffer, HandOver, Refusal, Request
from uno_protocol.table import TableView
from uno_protocol.transfer import part_of
from uno_tui.host import seating, stages
from uno_tui.host.channels import IN_PROCESS, Channels, GuestConnection, Handshake
from uno_tui.host.host import Host, Save
from uno_tui.host.outbox import OutgoingPacket
from uno_tui.host.saved_table import Member, Retirement
from uno_tui.host.states import HostEvent, HostState
from uno_tui.host.table import Table
from uno_tui.takeover import rivals
from uno_tui.takeover.dealt import DealtNotes
from uno_tui.takeover.gathering import Arrival, Gathering
from uno_tui.takeover.handover import Offers, packed_for_heir
from uno_tui.takeover.referrals import Referrals, warrant_for
from uno_tui.takeover.roster import checked_standby, roster_update
from uno_tui.takeover.search import Search

LINGER_S = 3.0
"""How long a retired table goes on pointing the way, once its heir has all that it needs."""
WAIT_FOR_HEIR_S = 45.0


class MovableHost(Host):
    """A host whose match can move to another table, or has come from one."""

    def __init__(
        self,
        table: Table,
        host_key: bytes,
        gathering: Gathering | None = None,
        channels: Channels | None = None,
        seat_key: bytes | None = None,
    ) -> None:
        """With a `gathering`, this is an heir's table, which opens once it has the match.

        `seat_key` is that of the host's own player.
        """
        super().__init__(table, host_key, channels)
        if gathering:
            self.state = HostState.GATHERING
        elif table.saved.retirement:
            self.state = HostState.RETIRING
        self.search = Search(table.entropy, seat_key)
        self.referrals = Referrals(table, host_key)
        self._gathering, self._dealt = gathering, DealtNotes(table, code_of(public_key(host_key)))
        self._offers, self._witnesses = Offers(table), rivals.Witnesses(table)
        self._unanswered: dict[bytes, Handshake] = {}
        """Those in this process who came while the table stood still. They search for no other."""
        self._wanting_rosters: set[Member] = set()
        self._rivals = rivals.Rivals()
        self._rivals_at = -1
        """The revision of the table from which they were listed."""
        self._inquiries: list[tuple[Invite, bytes]] = []
        self._done_at: float | None = None

    def flush(self, save: Save, now: float) -> list[OutgoingPacket]:
        self.table.now = now
        if self._gathering:
            self._gather(self._gathering)
        if self.state is HostState.SERVING and not self.is_saving:
            self._offers.let_lapse()
            self._look_for_the_next_host()
        outgoing = super().flush(save, now)
        if self.state is not HostState.SERVING:
            self.search.look_at([], now)
        elif self.search.invites:
            self._inquiries = self.search.flush(now, rivals.rank_of(self.table))
        return outgoing

    def take_inquiries(self) -> list[tuple[Invite, bytes]]:
        """The packets for other tables that the last `flush` has made."""
        inquiries, self._inquiries = self._inquiries, []
        return inquiries

    def wake_at(self) -> float | None:
        if self.is_saving:
            return None
        if self._gathering:
            return self._gathering.wake_at(self.table.now)
        if self.state is HostState.RETIRED and not self.is_done:
            return self._done_at
        times = [super().wake_at(), self.search.wake_at()]
        if self.state is HostState.SERVING and self._offers.open:
            times.append(self._offers.open.lapses_at)
        return min((at for at in times if at is not None), default=None)

    @property
    def is_standing_by(self) -> bool:
        """Whether this is an heir's table, and the match is still with its old host."""
        return self._gathering is not None and self._gathering.started_at is None

    @property
    def is_done(self) -> bool:
        """Whether the table has retired and shown the way for long enough, and may be closed."""
        is_due = self._done_at is not None and self.table.now >= self._done_at
        return self.state is HostState.RETIRED and is_due

    def reopen(self) -> None:
        """In place of closing: a table that lasts becomes an empty lobby again."""
        table = self.table
        self._on(HostEvent.REOPENED)
        self._connections.forget_everyone()
        table.saved.retirement = None
        for member in list(table.saved.spectators):
            seating.free_place(table, member)
        stages.start_afresh(table)

    def _gather(self, gathering: Gathering) -> None:
        """Go on gathering, or open the table and seat those who have been waiting."""
        gathering.ask_for_rounds(self._outbox, self.table.now)
        if not gathering.is_done(self.table.now):
            return
        self._gathering = None
        self._on(HostEvent.GATHERED)
        gathering.finish(self.table)
        # Those who say that the match is over come last, so that they are weighed against the rest.
        for arrival in sorted(gathering.arrivals.values(), key=self._says_it_is_over):
            if self.channels.is_waiting(arrival.handshake):
                self._join(arrival.handshake, arrival.route, arrival.join)

    def _says_it_is_over(self, arrival: Arrival) -> bool:
        return self.table.in_match and self.table.match.tag.id in arrival.join.finished

    def _look_for_the_next_host(self) -> None:
        table, offer = self.table, self._offers.open
        if offer and offer.accepted:
            self.search.look_at([offer.invite], table.now)
            if self.search.is_reachable(offer.invite):
                self._retire(offer.invite, offer.heir.key)
            return
        if table.saved.match is None:
            self._rivals = self._witnesses.dropped
        elif self._rivals_at != table.revision:
            self._rivals_at, self._rivals = table.revision, rivals.possible_rivals(table)
        self.search.match = self._rivals.match
        self.search.look_at(self._rivals.invites, table.now)
        while self.search.found:
            invite, answer = self.search.found.popitem()
            if rivals.gives_way_to(table, answer, self._rivals.people):
                self._retire(invite, heir=b"")
                return

    def _retire(self, moved_to: Invite, heir: bytes) -> None:
        self._on(HostEvent.GAVE_WAY)
        self._offers.withdraw()
        self.table.saved.retirement = Retirement(str(moved_to), heir)
        self.table.touch()

    def _save(self, save: Save) -> None:
        self._dealt.note()
        super()._save(save)

    def _end_save(self, worked: bool) -> None:
        was_retiring = self.state is HostState.RETIRING
        super()._end_save(worked)
        retirement = self.table.saved.retirement
        if was_retiring and retirement and self.state is HostState.RETIRED:
            self._done_at = self.table.now + (WAIT_FOR_HEIR_S if retirement.heir else LINGER_S)
            for each in self._connections.by_member.values():
                self._point_the_way(each.handshake, each.route, None)
            for handshake in self._unanswered.values():
                self._point_the_way(handshake, IN_PROCESS, None)

    def _hear(self, sender: Handshake | GuestConnection, route: int, message: ToHost) -> None:
        if self.stalled and route == IN_PROCESS and isinstance(sender, Handshake):
            self._unanswered[sender.key] = sender
        if self.state is HostState.RETIRED:
            handshake = sender if isinstance(sender, Handshake) else sender.handshake
            self._point_the_way(handshake, route, message)
        elif self.state is not HostState.RETIRING:
            super()._hear(sender, route, message)

    def _point_the_way(self, handshake: Handshake, route: int, message: ToHost | None) -> None:
        """All that a retired table says: the live round to its heir, and the way to the rest."""
        table, retirement = self.table, self.table.saved.retirement
        assert retirement is not None and self._done_at is not None
        if not (handshake.key and seating.admits(table, handshake.key)):
            return
        if isinstance(message, FetchPart) and handshake.key == retirement.heir:
            part = part_of(packed_for_heir(table), message)
            self._outbox.reply(handshake, route, part)
            if part.is_last:
                self._done_at = min(self._done_at, table.now + LINGER_S)
        elif handshake.bucket.take(table.now):
            self._outbox.reply(handshake, route, Moved(retirement.moved_to))

    def _hear_newcomer(self, handshake: Handshake, route: int, message: ToHost) -> None:
        if isinstance(message, Inquiry):
            self._answer_inquiry(handshake, route, message)
        elif self._gathering:
            self._gathering.hear(handshake, route, message, self._outbox, self.table.now)
        else:
            super()._hear_newcomer(handshake, route, message)

    def _answer_inquiry(self, handshake: Handshake, route: int, inquiry: Inquiry) -> None:
        """An heir who is gathering answers guests, but no rival. One standing by answers nobody."""
        table, gathering = self.table, self._gathering
        is_open = not gathering or (gathering.started_at is not None and not inquiry.rank)
        if not (is_open and rivals.has_match(table, inquiry.match)):
            return
        if self.state is HostState.SERVING:
            rivals.note_rival(table, handshake.channel, inquiry)
        rank = rivals.rank_of(table)
        come = self.state is HostState.SERVING and inquiry.rank is not None and rank > inquiry.rank
        if come:
            # Forget any such word to this table: both must not stand down.
            self.search.look_at([], table.now)
        playing = table.in_match and table.match.tag.id == inquiry.match
        self._outbox.reply(handshake, route, TableFound(rank, come, playing))

    def _join(self, handshake: Handshake, route: int, join: Join) -> None:
        if self._witnesses.must_wait(join):
            self._outbox.reply(handshake, route, Beat())
        elif self._witnesses.is_kept_out(join):
            self._outbox.reply(
                handshake, route, Bye("finished_elsewhere", hall=self.table.has_hall)
            )
        else:
            standby = checked_standby(self.table, join.key, join.standby)
            super()._join(handshake, route, replace(join, standby=standby))

    def _serve(self, connection: GuestConnection, member: Member, message: ToHost) -> None:
        if isinstance(message, Ping):
            self._dealt.guest_holds(member, message.rounds)
        if not isinstance(message, FetchRoster):
            super()._serve(connection, member, message)
            return
        self._wanting_rosters.add(member)
        if message.next_standby != member.standby:  # Or else its match has begun in the meantime.
            member.next_standby = checked_standby(self.table, member.key, message.next_standby)

    def _tell_everyone(self) -> None:
        """A roster waits for the disk as an update does, so a busy table still sends it at once."""
        super()._tell_everyone()
        wanting, self._wanting_rosters = self._wanting_rosters, set()
        if wanting and (update := roster_update(self.table)):
            for member in filter(wanting.__contains__, self.table.members):
                if connection := self._connections.by_member.get(member.id):
                    warrant = warrant_for(self.table, update.roster, member, self._host_key)
                    self._outbox.send(connection, replace(update, warrant=warrant))

    def _grant(self, member: Member, request: Request) -> Refusal | None:
        match request:
            case HandOver(person):
                return self._offers.make(member, person)
            case AnswerOffer(accepts):
                return self._offers.answer(member, accepts)
        return super()._grant(member, request)

    def _public_view(self) -> TableView:
        update, offer = roster_update(self.table), self._offers.open
        return replace(
            super()._public_view(),
            roster=update.number if update else 0,
            heir=offer.heir.id if offer else None,
        )
