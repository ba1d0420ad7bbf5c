"""A club's side of the protocol: it answers hellos, and passes each channel to a table or the hall.

A person is in one place at a time. Going to another takes a new channel, so that nothing which was
meant for the old place can count in the new one.
"""

from functools import partial
from math import inf

from msgspec.structs import replace

from uno_protocol.hall import HALL
from uno_protocol.handshake import VERSION
from uno_protocol.keys import Entropy
from uno_protocol.messages import Beat, Bring, Bye, Farewell, Inquiry, Join, Receipt
from uno_protocol.table import Standing
from uno_tui.club.club import Club
from uno_tui.club.hall import arrivals
from uno_tui.club.hall.host import HallHost, SaveHall
from uno_tui.club.hall.occupancy import is_empty
from uno_tui.club.hall.state import Hall, SavedHall
from uno_tui.club.hall.tables import OpenTables, Runner
from uno_tui.club.members import ClubMember
from uno_tui.club.tournament.director import Director
from uno_tui.host.channels import Channels, GuestConnection, Handshake, Heard
from uno_tui.host.outbox import Outbox, OutgoingPacket
from uno_tui.takeover.host import MovableHost

TIDY_S = 1.0
_MOST_BRINGING = 64


class ClubHost:
    """A club's state machine. Call `flush` after anything else, and again at `wake_at`.

    Its tables are flushed by the `Runner`. Give it the stored ones with `tables.add`.
    """

    def __init__(
        self,
        club: Club,
        host_key: bytes,
        saved: SavedHall,
        runner: Runner,
        entropy: Entropy,
        now: float,
    ) -> None:
        self.channels = Channels(host_key, entropy, club.proof)
        self.tables = OpenTables(host_key, self.channels, runner)
        self.hall = Hall(club, self.tables, saved, now)
        self._runner, self._outbox = runner, Outbox()
        self._bringing: set[Handshake] = set()
        """Those whose `bring` has gone to the runner, and is not answered yet."""
        self.hall_host = HallHost(self.hall, self.channels, self._outbox)
        self.director = Director(self.hall)
        self._directed: tuple[int, int, int] | None = None
        """How the hall and its tables were when the director last acted."""
        self._latest: dict[int, int] = {}
        """The number of each member's latest handshake. A join on an older one is late."""
        self._tidy_at = now
        self._tidied: tuple[int, int] | None = None
        """The revisions of the hall and of the members, when they were last acted on."""

    @property
    def is_one_table(self) -> bool:
        """Whether table 1 is all that is going on."""
        hall = self.hall
        return len(self.tables.by_id) == 1 and not (hall.visitors or hall.saved.tournament)

    def receive(self, packet: bytes, now: float, route: int) -> None:
        self.hall.now = now
        match heard := self.channels.read(packet, route, now):
            case Handshake():
                self._outbox.welcome(heard, route)
            case Heard(sender, _, Bring() as bring):
                self._take_home(sender, route, bring)
            case Heard(GuestConnection() as connection, _, message) if connection.table == HALL:
                self.hall_host.hear(connection, message)
            case Heard(GuestConnection(table=id)):
                self._pass_on(self.tables.by_id[id], heard)
            case Heard(Handshake() as handshake):
                self._hear_newcomer(handshake, heard)

    def note(self, host: MovableHost) -> bool:
        """Take in that a table may have changed. Returns whether that calls for a `flush`."""
        changes, table = self.tables.changes, host.table
        if host.is_saved:
            self.hall_host.answer_opener(table.saved)
        for key in self.tables.note(host):
            self.hall_host.call(key, table.saved.id)
        return self.tables.changes != changes or self._has_orders

    def flush(self, save: SaveHall, now: float) -> list[OutgoingPacket]:
        """Do what has fallen due, save, and only then return the packets to send."""
        self.hall.now = now
        while self.hall.club.for_the_hall:
            self.hall.note(self.hall.club.for_the_hall.pop(0))
        self.hall_host.save(save)
        if self._has_orders:
            self._carry_out_orders()
        if now >= self._tidy_at:
            self._tidy_at = now + TIDY_S
            self.hall_host.drop_those_gone()
            self._close_empty_tables()
            self._directed = None
        state = self.hall.revision, len(self.hall.visitors), self.tables.changes
        if self.hall_host.is_saved and state != self._directed:
            self._directed = state
            self.director.act()
            self.hall_host.save(save)
        self.hall_host.tell_those_due()
        return self._outbox.take()

    def wake_at(self) -> float | None:
        at = min(self.hall_host.wake_at(), inf if self.is_one_table else self._tidy_at)
        return None if at == inf else at

    def end(self) -> list[OutgoingPacket]:
        """Return the packets that tell those in the hall that the club is closing."""
        self.hall_host.broadcast(Bye("table_ended", self.hall.club.proof))
        return self._outbox.take()

    def pause(self) -> list[OutgoingPacket]:
        self.hall_host.broadcast(Beat(pausing=True))
        return self._outbox.take()

    def _pass_on(self, host: MovableHost, heard: Heard) -> None:
        self.tables.run(host, partial(host.hear, heard))

    def _take_home(self, sender: Handshake | GuestConnection, route: int, bring: Bring) -> None:
        """Its bringer may be at any table, in the hall, or not yet anywhere."""
        handshake = sender if isinstance(sender, Handshake) else sender.handshake
        if handshake in self._bringing or len(self._bringing) >= _MOST_BRINGING:
            return  # It is sent again until it is answered.
        if not handshake.bucket.take(self.hall.now):
            self.channels.dropped += 1
            return
        self._bringing.add(handshake)
        club = self.hall.club
        self._runner.work(
            partial(club.homecoming.hear, handshake.channel, bring),
            partial(self._answer_bringer, handshake, route, club.leaderboard()),
        )

    def _answer_bringer(
        self,
        handshake: Handshake,
        route: int,
        leaderboard: tuple[Standing, ...],
        receipt: Receipt | None,
    ) -> None:
        self._bringing.remove(handshake)
        if receipt is None:
            self.channels.dropped += 1
            return
        self._outbox.reply(handshake, route, receipt)
        if self.hall.club.leaderboard() != leaderboard:
            self.hall.touch()
            for host in self.tables:
                host.table.touch()
                self.tables.run(host, lambda now: None)

    def _hear_newcomer(self, handshake: Handshake, heard: Heard) -> None:
        message = heard.message
        if isinstance(message, Inquiry):
            for host in self.tables:
                if (match := host.table.saved.match) and match.tag.id == message.match:
                    self._pass_on(host, heard)
        elif why := self._check_device(handshake, heard):
            if handshake.bucket.take(self.hall.now):
                self._outbox.reply(handshake, heard.route, Bye(why))
        elif not self.tables.has_hall:
            self._pass_on(self.tables.first, heard)
        elif (
            isinstance(message, Join)
            and message.key == handshake.key
            and handshake.hello.version >= VERSION
            and handshake.bucket.take(self.hall.now)
        ):
            self._join(handshake, heard.route, message)
        elif handshake.key and (own := self.tables.holding(handshake.key)):
            self._pass_on(own[0], heard)  # An heir, perhaps, of a table that has retired.
        else:
            self.channels.dropped += 1

    def _check_device(self, handshake: Handshake, heard: Heard) -> Farewell | None:
        if not isinstance(join := heard.message, Join) or join.key != handshake.key:
            return None
        is_host = self.tables.first.is_operator(handshake, heard.route, join)
        return arrivals.check_device(self.hall, join, handshake.channel.transcript, is_host)

    def _join(self, handshake: Handshake, route: int, join: Join) -> None:
        is_host = self.tables.first.is_operator(handshake, route, join)
        member = arrivals.enrol(self.hall, join, is_host)
        if member == "removed" and self.hall.club.members.is_unsaved(join.key):
            self.hall.touch()
            return  # The join is repeated, and is answered once the removal is saved.
        if not isinstance(member, ClubMember):
            self._outbox.reply(handshake, route, Bye(member))
            return
        if handshake.number < self._latest.get(member.id, 0):
            return
        self._latest[member.id] = handshake.number
        place = arrivals.destination(self.hall, member, join)
        if isinstance(place, Bye):
            self._outbox.reply(handshake, route, place)
            return
        self._leave_other_places(member, handshake, place)
        # What a guest has heard of one log says nothing of another.
        id = place.table.saved.id if place else HALL
        heard = join.heard if join.table in (id, None) else 0
        if place is None:
            self.hall_host.admit(handshake, route, member.id, heard)
        else:
            join = replace(join, heard=heard, operator=join.operator if is_host else b"")
            self._pass_on(place, Heard(handshake, route, join))

    def _leave_other_places(
        self, member: ClubMember, handshake: Handshake, place: MovableHost | None
    ) -> None:
        if visitor := self.hall.visitors.get(member.id):
            is_same = visitor.connection.handshake.hello.inbox == handshake.hello.inbox
            self.hall_host.let_go(visitor, None if is_same else Bye("replaced"))
        for host in self.tables.holding(handshake.key):
            if host is not place:
                self.tables.release(host, handshake.key)

    def _close_empty_tables(self) -> None:
        """Table 1 is only rid of a match, and only once there is a hall to see that from.

        Until the hall is saved, a table may be all that remembers the request that opened it.
        """
        if not self.hall_host.is_saved:
            return
        for host in self.tables:
            stays = host is self.tables.first and (self.is_one_table or not host.table.paused)
            if (
                host.is_saved
                and not (stays or host.table.saved.retirement)
                and is_empty(host.table)
            ):
                self.tables.close(host, self.hall.now)

    @property
    def _has_orders(self) -> bool:
        """Whether an operator may have closed a table or changed several, and that is saved."""
        revisions = self.hall.revision, self.hall.club.members.revision
        return self.hall_host.is_saved and revisions != self._tidied

    def _carry_out_orders(self) -> None:
        hall, tables = self.hall, self.tables
        members_changed = not self._tidied or self._tidied[1] != hall.club.members.revision
        self._tidied = hall.revision, hall.club.members.revision
        for id in hall.saved.closed:
            if host := tables.by_id.get(id):
                tables.close(host, hall.now)
        if members_changed:
            self.hall_host.drop_those_gone()
            for host in tables:
                tables.run(host, lambda now: None)
