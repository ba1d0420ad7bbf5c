"""A controller with a clock and a timer, which is all that a front end holds."""

import asyncio
import time
from collections.abc import Callable, Iterable

from uno_protocol.problem import Problem
from uno_protocol.record import MatchRecord
from uno_tui.coach.review import Subject
from uno_tui.controller.controller import Controller
from uno_tui.controller.display import Display
from uno_tui.controller.effects import Effect
from uno_tui.controller.intents import Intent
from uno_tui.controller.profile import Profile
from uno_tui.controller.situation import Situation
from uno_tui.runtime.playing.guest_events import GuestEvent
from uno_tui.runtime.reviewing import News, RunningReview

_TIMER_SLACK_S = 0.01


class LiveController:
    """A front end's whole view of the game. A `Binding` is one that is joined to a table.

    After `start`, the front end draws `display()` and carries out `take_effects()` whenever it
    is told of a change, and passes intents to `send`, until there is a `Leave` effect.
    """

    def __init__(self, profile: Profile, clock: Callable[[], float] = time.monotonic) -> None:
        self.profile, self.clock = profile, clock
        self._controller = Controller(profile)
        self._on_change: Callable[[], object] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._running_review: RunningReview | None = None

    def start(self, on_change: Callable[[], object], warnings: Iterable[Problem] = ()) -> None:
        """Begin to report changes.

        `on_change` may run in the network's task, where an error would be lost, so it should only
        schedule the drawing.
        """
        self._on_change = on_change
        self._update(warnings)

    def replay(self, record: MatchRecord) -> None:
        self._controller.looking_back.replay(record)

    def review(self, record: MatchRecord) -> None:
        self._controller.looking_back.review(record)

    def display(self) -> Display:
        display = self._controller.display(now := self.clock())
        self._stop_timer()
        if self._on_change and (wake_at := self._controller.wake_at()) is not None:
            delay = wake_at - now + _TIMER_SLACK_S
            self._timer = asyncio.get_running_loop().call_later(delay, self._update, ())
        return display

    def take_effects(self) -> list[Effect]:
        return self._controller.take_effects()

    def send(self, intent: Intent) -> None:
        self._controller.handle(intent, self.clock())
        self._pass_requests_on()
        self._update(())

    def stop(self) -> None:
        """Tell the front end of no more changes."""
        self._on_change = None
        self._stop_timer()
        self._run_review(None)

    async def break_off(self) -> None:
        """The front end has gone, though the player did not leave."""
        self.stop()

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _update(self, events: Iterable[GuestEvent]) -> None:
        now = self.clock()
        self._controller.update(self._situation(now), events, now)
        self._pass_requests_on()
        if self._on_change:
            self._run_review(self._controller.looking_back.wanted_review())
            self._on_change()

    def _run_review(self, wanted: Subject | None) -> None:
        running = self._running_review
        if wanted != (running and running.subject):
            if running:
                running.stop()
            self._running_review = RunningReview(wanted, self._hear_of_review) if wanted else None

    def _hear_of_review(self, news: News) -> None:
        self._controller.looking_back.hear_of_review(news)
        self._update(())

    def _situation(self, now: float) -> Situation:
        return Situation()

    def _pass_requests_on(self) -> None:
        """With no table there is nobody to ask."""
