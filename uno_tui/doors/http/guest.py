"""One page's stay at the table: from the question of a name until its connection ends."""

import asyncio
from contextlib import suppress
from typing import Literal, NamedTuple

from msgspec.structs import replace
from websockets.exceptions import ConnectionClosed

from uno_protocol.keys import public_key
from uno_protocol.problem import Problem
from uno_protocol.text import checked_name
from uno_tui.client.client import Identity
from uno_tui.controller.binding import Binding
from uno_tui.controller.display import Display
from uno_tui.controller.effects import Effect, Leave
from uno_tui.controller.intents import Intent, read_intent
from uno_tui.controller.profile import Medium, Profile
from uno_tui.controller.settings import name_dialog
from uno_tui.controller.situation import Door
from uno_tui.dialogs.answers import Answer
from uno_tui.dialogs.questions import Option
from uno_tui.dialogs.stack import Dialog, Dialogs
from uno_tui.doors.admission import Dismissal
from uno_tui.doors.http.connection import PageConnection
from uno_tui.doors.tokens import SeatClaim
from uno_tui.host.token_bucket import TokenBucket
from uno_tui.runtime.hosting.place import Place
from uno_tui.runtime.playing.guest import Guest
from uno_tui.runtime.playing.session import Session
from uno_tui.text.language import _, using
from uno_tui.text.web import ending
from uno_tui.web.messages import End, Frames, Hello, Return, Seat

BURST_INTENTS, INTENTS_PER_S = 100, 40
"""A key that is held down repeats about thirty times a second."""
BEAT_S = 3.0
"""The longest silence. A script cannot see pings, so only frames tell it that the link is up."""

_RETURNS: dict[str, Return] = {
    "door_closed": "by_itself",
    "removed": "never",
    "table_ended": "never",
    "table_moved": "never",
    "wrong_link": "never",
}


def end_message(code: str, recap: str = "") -> End:
    """The last message to a page, in the current language."""
    return End(ending(code), _RETURNS.get(code, "if_asked"), recap)


class _Wish(NamedTuple):
    """How a guest wants to join."""

    name: str
    watch: bool


class WebGuest:
    """A client and a controller in the host's process, for as long as one WebSocket lasts.

    Nothing is kept for a page that has gone. The host keeps the seat, as for any guest.
    """

    def __init__(
        self, place: Place, connection: PageConnection, hello: Hello, claim: SeatClaim
    ) -> None:
        self.page = hello.page
        self._place, self._connection, self._claim = place, connection, claim
        self._offered_name = hello.name
        self._profile = Profile(hello.settings(), Medium.PAGE)
        self._frames = Frames()
        self._dialogs = Dialogs()
        self._wish = self._former_wish()
        self._binding: Binding | None = None
        self._changed = asyncio.Event()
        self._why_ended: str | None = None

    def dismiss(self, why: Dismissal | Literal["too_fast", "left"]) -> None:
        self._why_ended = self._why_ended or why
        self._changed.set()

    async def run(self, door: Door) -> None:
        """Serve the page until the stay ends, and say why. Raises ConnectionClosed if it goes."""
        with using(self._profile.locale):
            reading = asyncio.create_task(self._read())
            reading.add_done_callback(lambda _task: self.dismiss("left"))
            try:
                await self._ask_name()
                if self._wish and not self._why_ended:
                    await self._play(self._wish, door)
            except Problem as farewell:
                self._why_ended = farewell.code
            finally:
                reading.cancel()
            with suppress(asyncio.CancelledError):
                await reading
            recap = self._binding.recap() if self._binding else ""
            await self._connection.tell(end_message(self._why_ended or "left", recap))

    def _former_wish(self) -> _Wish | None:
        known = self._place.who_is(public_key(self._claim.seat_key))
        return _Wish(known.name, known.watches) if known else None

    async def _read(self) -> None:
        allowance = TokenBucket(BURST_INTENTS, INTENTS_PER_S)
        with suppress(ConnectionClosed):
            async for message in self._connection:
                if not allowance.take(self._connection.loop.time()):
                    self.dismiss("too_fast")
                elif not self._why_ended and (intent := read_intent(message)):
                    self._handle(intent)

    def _handle(self, intent: Intent) -> None:
        if self._binding:
            self._binding.send(intent)
        elif isinstance(intent, Answer):
            self._dialogs.handle(intent)
            self._changed.set()

    async def _ask_name(self) -> None:
        self._dialogs.open(self._name_dialog)
        while not (self._wish or self._why_ended):
            await self._show(Display(question=self._dialogs.question()), [])

    def _name_dialog(self) -> Dialog:
        def join(name: str, watch: bool = False) -> None:
            self._wish = _Wish(name, watch)

        question, handlers, _stays_open = name_dialog(self._profile, self._offered_name, join)
        buttons = (Option("watch", _("only watch")), *question.buttons)
        return Dialog(
            replace(question, buttons=buttons, required=True),
            {**handlers, "watch": lambda typed: join(checked_name(typed), watch=True)},
        )

    async def _play(self, wish: _Wish, door: Door) -> None:
        # Told before the host hears of it: a seat whose token is lost could never be taken again.
        await self._connection.tell(Seat(self._claim.token, wish.name))
        session = await self._join(wish)
        binding = self._binding = Binding(session, self._profile, door)
        try:
            binding.start(self._changed.set)
            while not self._why_ended:
                effects = binding.take_effects()
                if leave := next((each for each in effects if isinstance(each, Leave)), None):
                    await binding.close(leave)
                    return
                await self._show(binding.display(), effects)
        finally:
            binding.stop()
            await session.end("broken_off")
        if farewell := session.guest.client.farewell:
            raise farewell

    async def _join(self, wish: _Wish) -> Session:
        """One who finds every seat taken watches."""
        identity = Identity(self._claim.seat_key, wish.name, watch=wish.watch)
        link = self._place.links.guest_link()
        session = Session(Guest(self._place.code, identity, link, keeps_records=False))
        try:
            await session.begin()
        except Problem as refusal:
            if refusal.code == "table_full":
                return await self._join(wish._replace(watch=True))
            if refusal.code == "no_such_table":
                # Over a link in memory, only a host that is stopping does not answer.
                raise Problem("door_closed", command="") from None
            raise
        return session

    async def _show(self, display: Display, effects: list[Effect]) -> None:
        """Send a frame, and wait until the next is due. A slow page skips those in between."""
        self._changed.clear()
        frame = self._frames.next(display, effects, self._profile.locale.language)
        await self._connection.tell(frame)
        beat = self._connection.loop.call_later(BEAT_S, self._changed.set)
        await self._changed.wait()
        beat.cancel()
