"""One player's session at one table, from sitting down to leaving."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from uno_protocol.address import Address
from uno_protocol.handshake import operator_key
from uno_protocol.invite import Invite, read_invite
from uno_protocol.problem import Problem, ProblemCode
from uno_protocol.table import under_way
from uno_protocol.text import plain
from uno_tui.client.identity import Identity
from uno_tui.runtime.ending import Ending
from uno_tui.runtime.hosting.table_config import TableToOpen, fresh_key, read_table
from uno_tui.runtime.joining import Credentials, Login, brokers_at
from uno_tui.runtime.playing.guest import Guest
from uno_tui.runtime.playing.takeover import RunningTakeover, Whereabouts, table_taken_over
from uno_tui.storage.folders import data_folder
from uno_tui.storage.known_tables import operator_key_for
from uno_tui.storage.locks import Lock
from uno_tui.storage.seats import (
    BorrowedSeat,
    HeldSeat,
    JoinTarget,
    Membership,
    new_seat,
    take_membership,
    take_seat,
)

if TYPE_CHECKING:
    from uno_tui.runtime.hosting.place import OpenDoors, Place

_WORTH_WAITING_OUT: tuple[ProblemCode, ...] = (
    "nobody_there",
    "unknown_host",
    "no_such_table",
    "broker_lost",
    "not_a_broker",
    "not_a_websocket",
    "broker_unavailable",
    "no_proxy_there",
    "proxy_refused",
    "proxy_forbids_port",
    "still_connecting",
)
_SEAT_IS_KEPT: tuple[ProblemCode, ...] = (
    "host_is_newer",
    "host_is_older",
    "crashed",
    "table_moved",
)


@dataclass
class Session:
    """A guest, with the table that it hosts or the seat file that it holds."""

    guest: Guest
    invite: Invite | None = None
    hosted: "Place | None" = None
    seat: HeldSeat | None = None
    warnings: list[Problem] = field(default_factory=list)
    brokers: Sequence[Address] = ()
    """The address of each of the guest's links, if this player dialled them."""
    takeover: RunningTakeover | None = None
    """None for a door's guest and at a table of bots, where a match cannot move."""
    on_moved: Callable[[], None] = lambda: None
    _ending: asyncio.Task[None] | None = None

    @property
    def is_local(self) -> bool:
        """Whether this is a game against bots, which nobody else can reach."""
        return self.hosted is not None and self.hosted.network is None

    @property
    def in_match(self) -> bool:
        """Whether there may be cards to come back to."""
        table = self.guest.table
        is_early = self.seat is not None and self.seat.file.club and not self.seat.returning
        playing = under_way(table.stage) if table else not (self.guest.hall or is_early)
        return playing and not self.turned_away

    @property
    def obstacle(self) -> Problem | None:
        """Trouble with the link that waiting will not mend, such as a refused login."""
        trouble = self.guest.trouble
        return trouble if trouble and trouble.code not in _WORTH_WAITING_OUT else None

    @property
    def turned_away(self) -> bool:
        """Whether the place is lost. It is not to a crash, or while an upgrade is awaited."""
        farewell = self.guest.client.farewell
        return farewell is not None and farewell.code not in _SEAT_IS_KEPT

    @property
    def broker(self) -> Address | None:
        """The broker or relay through which this player is connected."""
        if self.brokers and not self.guest.waiting:
            return self.brokers[self.guest.client.connection.route]
        return None

    async def add_relays(self, urls: Sequence[str]) -> None:
        """Open this player's table to friends anywhere. Raises a Problem if no relay answers."""
        assert self.hosted is not None
        await self.hosted.add_relays(urls)
        self.invite = self.hosted.invite

    def note_name(self) -> None:
        """Keep the seat's file under the name that the table has for this player."""
        if self.seat and self.guest.table:
            self.seat.rename(self.guest.table.me.name)

    def follow(self, takeover: RunningTakeover) -> None:
        """From now on, go wherever the match goes."""
        self.takeover, takeover.on_moved = takeover, self._moved

    def _moved(self, whereabouts: Whereabouts) -> None:
        assert self.takeover is not None
        self.invite, self.hosted, self.brokers = whereabouts
        self.seat = self.takeover.seat
        self.on_moved()

    def note_membership(self) -> None:
        """File the seat's key under the club that the host has proved, so that it stays."""
        client, seat = self.guest.client, self.seat
        if client.club and seat:
            name = plain(client.club.name)
            seat.file.club = Membership(
                client.club.key, name, seat.file.target, client.identity.bot
            )
            seat.save()

    async def begin(self) -> None:
        """Join the table. If that fails, nothing is left open."""
        try:
            await self.guest.open()
        except BaseException:
            await self.end("broken_off")
            raise

    def is_for_good(self, ending: Ending | None) -> bool:
        return ending == "for_good" or (ending is None and not self.in_match)

    async def end(self, ending: Ending | None = None) -> None:
        """Leave: unless told otherwise, for now in a match, and else for good.

        Once begun it goes on to the end, and a second call only waits for that.
        """
        if self._ending is None:
            ending = "for_good" if self.is_for_good(ending) else ending or "for_now"
            self._ending = asyncio.create_task(self._end(ending))
        await asyncio.shield(self._ending)

    async def _end(self, ending: Ending) -> None:
        was_in, for_good = self.guest.table or self.guest.hall, ending == "for_good"
        gives_up = for_good and self.in_match
        if ending == "others_play_on":
            self._keep_a_seat_at_own_table()
            await self.guest.close(say_goodbye=True, to_bot=True)
        else:
            # A host's own screen says nothing: its table speaks for it.
            say_goodbye = ending != "broken_off" and self.hosted is None
            await self.guest.close(say_goodbye, to_bot=gives_up)
        if self.takeover:
            await self.takeover.close()
        if self.hosted:
            await self.hosted.close(ending)
        if self.seat is None:
            return
        self.note_membership()
        may_return = was_in and not (gives_up or self.turned_away or self.guest.client.identity.bot)
        farewell = self.guest.client.farewell
        # The owner lets a key back, and not a name.
        if (for_good and may_return) or (farewell and farewell.code == "removed"):
            self.seat.leave()
        else:
            self.seat.release(for_good)

    def _keep_a_seat_at_own_table(self) -> None:
        """Write the seat file by which `--join` returns to a table in the background."""
        assert self.hosted is not None and self.hosted.own_target is not None
        key, name, *_ = self.guest.client.identity
        seat, self.seat = self.seat or new_seat(self.hosted.own_target, name, key), None
        if self.hosted.store.path.parent == data_folder("tables"):  # A club is waited for.
            seat.file.own_table = self.hosted.own_target.table
        seat.save()
        seat.release(for_good=False)


async def host_table(
    to_open: TableToOpen, name: str, open_doors: "OpenDoors | None", login: Login | None
) -> Session:
    """Open a table and sit down at it, as a guest like any other on a link in memory."""
    identity = Identity(to_open.config.seat_key, name, watch=to_open.config.watch, sees_hall=True)
    return await _host(to_open, identity, open_doors, login)


async def _host(
    to_open: TableToOpen,
    identity: Identity,
    open_doors: "OpenDoors | None",
    login: Login | None,
    seat: HeldSeat | None = None,
    heir: bool = False,
) -> Session:
    from uno_tui.runtime.hosting.place import open_place  # Only a host pays for the host's code.

    hosted = await open_place(to_open, open_doors, login)
    if hosted.club and (target := hosted.own_target):
        # The host is the same member at the screen as when joining their club by `--join`.
        seat = take_membership(hosted.club.proof.key, target, identity.name, any_name=False)
        seat = seat or new_seat(target, identity.name, identity.seat_key)
        identity = identity._replace(seat_key=seat.file.key)
    identity = identity._replace(operator_key=operator_key(hosted.config.host_key))
    guest = Guest(hosted.code, identity, hosted.links.guest_link())
    session = Session(guest, hosted.invite, hosted, seat, warnings=hosted.store.warnings)
    if hosted.invite and hosted.network:
        bind = hosted.network.options.bind
        session.follow(
            RunningTakeover(
                guest,
                hosted.invite,
                hosted.network.credentials,
                seat=seat,
                hosted=hosted,
                bind=bind,
                unasked=heir,
                open_doors=open_doors,
            )
        )
    await session.begin()
    session.note_membership()
    hosted.links.tell_news_to(guest.report)
    return session


def _refuse_own_table_that_is_gone(seat: HeldSeat) -> None:
    """Raise rather than wait for a table that its host left to play on, and that has stopped."""
    table = seat.file.target.table
    store = data_folder("tables") / f"{table}.sqlite"
    if seat.file.own_table == table and not Lock(store).is_taken():
        has_ended = not store.exists()
        seat.release(for_good=has_ended)
        raise Problem("table_ended" if has_ended else "own_table_stopped")


async def join_table(
    target: JoinTarget,
    name: str,
    login: Login | None = None,
    *,
    any_name: bool = False,
    bot: bool = False,
    watch: bool = False,
    sees_hall: bool = False,
    heir: bool = False,
    bind: str | None = None,
    seat: HeldSeat | None = None,
    open_doors: "OpenDoors | None" = None,
    personal_token: str = "",
) -> Session:
    """Sit down at a table. If it is not there, a newcomer is told; a player or a member waits.

    An `heir` takes the table over without being asked, and would then listen on `bind`. With a
    `personal_token`, this device becomes the member whose it is.
    Any guest who comes to host calls `open_doors`, so that pages can follow.
    """
    from uno_tui.net.mqtt import MqttLink

    invite = read_invite(target.invite)
    brokers = brokers_at(target.addresses, target.ca_file, login, from_invite=not target.broker)
    links = [MqttLink(broker) for broker in brokers]
    addresses = [broker.address for broker in brokers]
    is_chosen = seat is not None
    seat = seat or take_seat(target.at(addresses) if login else target, name, any_name)
    _refuse_own_table_that_is_gone(seat)
    identity = Identity(
        seat.file.key,
        seat.file.name,
        bot,
        watch,
        operator_key_for(target),
        sees_hall,
        personal_token=personal_token,
    )
    # A bare `--join` goes by the embedded broker, which is no way to the match's next table.
    detour = addresses[0] if target.broker and not identity.operator_key else None
    credentials = Credentials(tuple(brokers), target.ca_file, detour)
    own_store = table_taken_over(seat)

    async def host_again(store: Path) -> Session:
        """This player had taken the match over, and the others are waiting for that table."""
        try:
            return await _host(
                read_table(store), identity, open_doors, credentials.login, seat, heir
            )
        except BaseException:
            seat.release(for_good=False)
            raise

    if own_store and target.table == own_store.stem:
        return await host_again(own_store)
    guest = Guest(invite.code, identity, *links)
    session = Session(guest, invite, seat=seat, brokers=addresses)
    by_hosts_broker = not detour and addresses[0].port not in (each.port for each in invite.brokers)
    takeover = RunningTakeover(
        guest,
        invite,
        credentials,
        seat=seat,
        bind=bind,
        unasked=heir,
        by_hosts_broker=by_hosts_broker,
        open_doors=open_doors,
    )
    session.follow(takeover)
    # Saved before the host hears of it: a seat whose key is lost could never be taken again.
    if not seat.save():
        session.warnings.append(Problem("seat_not_saved"))
    again = partial(join_table, target, name, login, bot=bot, watch=watch, sees_hall=sees_hall)
    again = partial(
        again, heir=heir, bind=bind, open_doors=open_doors, personal_token=personal_token
    )
    try:
        try:
            is_stranger = seat.is_new and not is_chosen
            if is_stranger and (member := await _as_member(session, name, any_name and not bot)):
                return await again(seat=member)
            await guest.open()
        except Problem as silence:
            if silence.code != "no_such_table" or not (news := takeover.follow_referral()):
                raise
            session.warnings.append(news)
            await guest.open()
    except BaseException as failure:
        # Once the host has answered, it may have given this key a seat.
        may_be_seated = seat.returning or guest.client.connection.channel is not None
        code = failure.code if isinstance(failure, Problem) else None
        absent = code in _WORTH_WAITING_OUT
        if absent and own_store:
            await guest.close(say_goodbye=False)
            await takeover.close()
            return await host_again(own_store)
        is_expected = may_be_seated or seat.file.club is not None
        if absent and is_expected and (not bot or takeover.machine.copy):
            return session
        if code == "wrong_personal_token":
            guest.client.club = None  # No membership has begun.
        await session.end("broken_off" if may_be_seated and not session.turned_away else "for_good")
        if code == "another_member" and not isinstance(seat, BorrowedSeat):
            return await again(seat=BorrowedSeat(target, name, fresh_key()))
        raise
    session.note_name()
    session.note_membership()
    return session


async def _as_member(session: Session, name: str, any_name: bool) -> HeldSeat | None:
    """The seat that this player has in the club behind an invite that is new to them, if any.

    The session that asked has then ended, before the host heard of its key.
    """
    guest, seat = session.guest, session.seat
    assert seat is not None
    guest.client.waits_to_join = True
    await guest.reach_host()
    club = guest.client.club
    if member := club and take_membership(club.key, seat.file.target, name, any_name):
        guest.client.club = None
        await session.end("for_good")
    return member or None
