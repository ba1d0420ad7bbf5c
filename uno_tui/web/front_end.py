"""A page as the flows see it: questions and a table, sent as frames and answered with intents."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from typing import Any, Protocol, TypeVar

from uno_protocol.problem import Problem
from uno_tui.controller.binding import Binding
from uno_tui.controller.display import Display
from uno_tui.controller.effects import Effect, Leave
from uno_tui.controller.intents import Intent, read_intent
from uno_tui.controller.profile import Medium, Profile
from uno_tui.dialogs.answers import Answer
from uno_tui.dialogs.stack import Dialogs
from uno_tui.flows.arrival import arrive
from uno_tui.flows.plan import DoorPlan
from uno_tui.host.token_bucket import TokenBucket
from uno_tui.text.language import using
from uno_tui.web.messages import Frames, Hello, ToPage, end_message

T = TypeVar("T")

BURST_INTENTS, INTENTS_PER_S = 100, 40
"""A key that is held down repeats about thirty times a second."""
BEAT_S = 3.0
"""The longest silence. A script cannot see pings, so only frames tell it that the link is up."""


class PageLink(Protocol):
    """The way to one page, on which messages arrive once and in order."""

    async def send(self, message: ToPage) -> None:
        """Raises ConnectionError if the page has gone."""

    def messages(self) -> AsyncIterator[bytes | str]:
        """What the page sends, until it goes."""


class PageFrontEnd:
    """One page's stay at a table. Its client and its controller run here, in the host's process.

    Nothing is kept for a page that has gone. The host keeps the seat, as for any guest.
    """

    def __init__(self, link: PageLink, hello: Hello, name: str | None) -> None:
        """`name` is the one that the table knows. Without it, the guest is asked."""
        self.page = hello.page
        self.profile = Profile(hello.settings(name), Medium.PAGE)
        self.parting_words = ""
        self._link = link
        self._frames = Frames()
        self._dialogs = Dialogs()
        self._binding: Binding | None = None
        self._changed = asyncio.Event()
        self._dismissal: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    async def play(self, plan: DoorPlan) -> None:
        """Serve the page until its stay ends, and tell it why."""
        with using(self.profile.locale):
            tasks = asyncio.create_task(arrive(self, plan)), asyncio.create_task(self._read())
            try:
                ends: list[asyncio.Future[Any]] = [*tasks, self._dismissal]
                await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                outcomes = await asyncio.gather(*tasks, return_exceptions=True)
            failure = next((each for each in outcomes if isinstance(each, Exception)), None)
            recap = self._binding.recap() if self._binding else ""
            await self._link.send(end_message(self._why_ended(failure), recap))

    def dismiss(self, why: str) -> None:
        """End the stay with no goodbye to the host, so that the seat is kept."""
        if not self._dismissal.done():
            self._dismissal.set_result(why)

    async def ask(self, dialogs: Dialogs) -> None:
        self._dialogs = dialogs
        while question := dialogs.question():
            await self._show(Display(question=question), [])

    async def wait(self, text: str, work: Awaitable[T]) -> T:
        """The page says by itself that it is connecting."""
        return await work

    async def sit(self, binding: Binding) -> Leave:
        self._binding = binding
        binding.start(self._changed.set)
        while True:
            effects = binding.take_effects()
            if leave := next((each for each in effects if isinstance(each, Leave)), None):
                return leave
            await self._show(binding.display(), effects)

    def _why_ended(self, failure: Exception | None) -> str:
        """The code of the most telling reason. A failure that is no Problem is raised again."""
        if isinstance(failure, Problem):
            return failure.code
        if failure:
            raise failure
        if self._binding and (farewell := self._binding.farewell):
            return farewell.code
        return self._dismissal.result() if self._dismissal.done() else "left"

    async def _read(self) -> None:
        allowance = TokenBucket(BURST_INTENTS, INTENTS_PER_S)
        async for message in self._link.messages():
            if not allowance.take(asyncio.get_running_loop().time()):
                self.dismiss("too_fast")
            elif not self._dismissal.done() and (intent := read_intent(message)):
                self._handle(intent)

    def _handle(self, intent: Intent) -> None:
        if self._binding:
            self._binding.send(intent)
        elif isinstance(intent, Answer):
            self._dialogs.handle(intent)
            self._changed.set()

    async def _show(self, display: Display, effects: list[Effect]) -> None:
        """Send a frame, and wait until the next is due. A slow page skips those in between."""
        self._changed.clear()
        await self._link.send(self._frames.next(display, effects, self.profile.locale.language))
        beat = asyncio.get_running_loop().call_later(BEAT_S, self._changed.set)
        await self._changed.wait()
        beat.cancel()
