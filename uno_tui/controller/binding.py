"""A controller joined to a running session."""

import asyncio
import time
from collections.abc import Callable, Iterable

from uno_protocol.club_queries import ClubQuery
from uno_protocol.invite import DEFAULT_PORT
from uno_protocol.link import link_of
from uno_protocol.problem import Problem
from uno_protocol.text import plain
from uno_tui.controller.effects import Effect, Leave
from uno_tui.controller.live import LiveController
from uno_tui.controller.local_requests import AcceptTable, AddRelays, GoTo, SetDoor
from uno_tui.controller.profile import Profile
from uno_tui.controller.situation import Door, Hosting, Situation, TakeoverFacts
from uno_tui.runtime.hosting.clubs import flag_for
from uno_tui.runtime.playing.guest_events import GuestEvent
from uno_tui.runtime.playing.rating_alone import RatingAlone
from uno_tui.runtime.playing.session import Session
from uno_tui.runtime.relays import any_is_shipped
from uno_tui.takeover.guest import State
from uno_tui.text.language import _, using


class Binding(LiveController):
    """A player's stay at a table. Whoever seated them answers a `Leave` effect with `close`."""

    def __init__(
        self,
        session: Session,
        profile: Profile,
        door: Door | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__(profile, clock)
        self.session, self._door = session, door
        self.parting_words = ""
        """Set by `close`: the recap of the evening, and the way back if there is one."""
        self._dialling: asyncio.Task[None] | None = None
        self._rating_alone = RatingAlone(lambda: self._update(()))
        self._switching: asyncio.Task[None] | None = None

    def start(self, on_change: Callable[[], object], warnings: Iterable[Problem] = ()) -> None:
        """Begin to follow the table."""
        session, table = self.session, self.session.guest.table
        if session.hosted:
            session.hosted.listen(self._watch_host)
        session.guest.listen(self._update)
        warnings = [*session.warnings, *warnings]
        seat_is_empty = table and table.seat is None and any(each.away for each in table.seats)
        if seat_is_empty and self._door and self._door.kind == "ssh":
            warnings.append(Problem("seat_needs_command"))
        super().start(on_change, warnings)

    def take_effects(self) -> list[Effect]:
        effects = super().take_effects()
        return [Leave("broken_off")] if self._fault else effects

    def _pass_requests_on(self) -> None:
        for request in self._controller.take_requests():
            match request:
                case AddRelays(urls):
                    self._dialling = self._dialling or asyncio.create_task(self._add_relays(urls))
                case SetDoor() if not self._switching:
                    self._switching = asyncio.create_task(self._set_door(request))
                case SetDoor():
                    pass
                case GoTo(table, watch):
                    self.session.guest.go_to(table, watch)
                case AcceptTable(relays):
                    assert self.session.takeover is not None
                    self.session.takeover.accept(relays)
                case _ if isinstance(request, ClubQuery):
                    self.session.guest.query(request)
                case _:
                    self.session.guest.ask(request)

    async def _add_relays(self, urls: tuple[str, ...]) -> None:
        problems = []
        try:
            await self.session.add_relays(urls)
        except Problem as problem:
            problems.append(problem)
        finally:
            self._dialling = None
        self._update(problems)

    async def _set_door(self, request: SetDoor) -> None:
        assert self.session.hosted is not None
        problems = []
        try:
            await self.session.hosted.set_door(*request)
        except Problem as problem:
            problems.append(problem)
        finally:
            self._switching = None
        self._update(problems)

    @property
    def farewell(self) -> Problem | None:
        """Why the host has sent the player away, if it has."""
        return self.session.guest.client.farewell

    def recap(self) -> str:
        """The evening in a sentence, if a match was played to its end."""
        return self._controller.recap()

    def stop(self) -> None:
        """Stop following the table, and leave the session as it is."""
        super().stop()
        self._rating_alone.stop()
        if self._dialling:
            self._dialling.cancel()

    async def break_off(self) -> None:
        self.stop()
        await self.session.end("broken_off")

    async def close(self, leave: Leave) -> None:
        """End the session. Raises the Problem that ended the player's stay, if one did."""
        self.stop()
        if self._switching:
            await self._switching
        session = self.session
        table, farewell = session.guest.table, self.farewell
        with using(self.profile.locale):
            parting = self._controller.recap(), self._way_back(leave)
        self.parting_words = "\n".join(filter(None, parting))
        try:
            await session.end(leave.ending)
        except Problem:
            self.parting_words = ""
            raise
        if self._fault:
            raise self._fault
        if farewell and not (table and table.stage == "over"):
            raise farewell

    @property
    def _fault(self) -> Exception | None:
        """The bug that has stopped the table which this player hosts."""
        return self.session.hosted.fault if self.session.hosted else None

    def _way_back(self, leave: Leave) -> str:
        session = self.session
        if leave.ending == "others_play_on":
            return _("The table goes on. To return to it: {command}", command="uno-tui --join")
        if session.hosted and (club := session.hosted.table.host.club):
            command = f"uno-tui --host {flag_for(club.name)}"
            return _("To open the club again: {command}", command=command)
        if leave.ending == "for_good" or not session.in_match:
            return ""
        command = "uno-tui --resume" if session.hosted else "uno-tui --join"
        command = self._door.way_back if self._door else command
        return _("To go on with this match: {command}", command=command)

    def _watch_host(self) -> None:
        if self._fault:
            self._update(())

    def _update(self, events: Iterable[GuestEvent]) -> None:
        self.session.note_name()
        if not self._door:
            self._rating_alone.follow(self.session.guest)
        super()._update(events)

    def _situation(self, now: float) -> Situation:
        session, guest = self.session, self.session.guest
        seconds_left = guest.seconds_left()
        return Situation(
            table=guest.table,
            hall=guest.hall,
            stay=guest.client.stays,
            is_moving=guest.client.is_moving,
            waiting=guest.waiting,
            farewell=guest.client.farewell,
            obstacle=session.obstacle,
            deadline=now + seconds_left if seconds_left else None,
            pending=tuple(guest.client.requests),
            record=guest.record,
            verdict=guest.verdict,
            in_match=session.in_match,
            has_saved_seat=session.seat is not None,
            invite=session.invite,
            link=self._link(),
            broker=session.broker,
            hosting=self._hosting(),
            door=self._door,
            takeover=self._takeover(),
            club=plain(guest.client.club.name) if guest.client.club else None,
            rating_alone=self._rating_alone.rating,
            awaits_club=bool(guest.client.downloads.queries) and not guest.client.farewell,
        )

    def _link(self) -> str:
        """A host's own, or else one to the page by which this player was invited."""
        hosted, seat = self.session.hosted, self.session.seat
        page_url = seat.file.target.page_url if seat else ""
        return (hosted and hosted.link) or link_of(page_url, self.session.invite)

    def _takeover(self) -> TakeoverFacts:
        if (takeover := self.session.takeover) is None:
            return TakeoverFacts()
        machine, guest = takeover.machine, self.session.guest
        is_gathering = machine.state is State.HOSTING and guest.waiting == "host"
        is_taking_over = machine.state in (State.OPENING, State.STANDING_BY) or is_gathering
        return TakeoverFacts(
            machine.roster, machine.place, machine.chance, is_taking_over, machine.host_is_gone
        )

    def _hosting(self) -> Hosting | None:
        if (hosted := self.session.hosted) is None:
            return None
        embedded, door = hosted.network and hosted.network.embedded, hosted.ssh
        relayed = hosted.config.network and hosted.config.network.relays
        return Hosting(
            is_local=self.session.is_local,
            port=embedded.port if embedded else DEFAULT_PORT,
            relays="dialling" if self._dialling else "in use" if relayed else "none",
            ssh_command=door.command if door else "",
            ssh_fingerprint=door.fingerprint if door else "",
            ssh_host=door.host_name if door else "",
            web_link=hosted.web.link if hosted.web else "",
            has_doors=hosted.open_doors is not None,
            needs_screen=hosted.club is not None and any_is_shipped(relayed or ()),
            others_elsewhere=hosted.has_hall and hosted.present > self._present_here(),
        )

    def _present_here(self) -> int:
        """How many are connected at this player's table. In the hall, only the player counts."""
        table = self.session.guest.table
        people = table.seats + table.spectators if table else ()
        return max(1, sum(each.kind != "bot" and not each.away for each in people))
