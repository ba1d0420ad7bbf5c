"""Plain mode as the flows see it: questions, tables, replays, and the choices at home."""

import asyncio
from collections.abc import Awaitable
from contextlib import nullcontext
from functools import partial
from typing import TypeVar

from uno_tui.controller.effects import Leave
from uno_tui.controller.live import LiveController
from uno_tui.dialogs.answers import Back
from uno_tui.dialogs.questions import TextEntry
from uno_tui.dialogs.stack import Dialogs
from uno_tui.flows import home
from uno_tui.flows.past_game import PastGame, PickedGame
from uno_tui.flows.plan import DoorPlan, Plan
from uno_tui.flows.port import FrontEnd, Pick, choose
from uno_tui.plain.asking import Asker, only_informs
from uno_tui.plain.console import Console, EndOfInput, typing_hidden
from uno_tui.plain.sitting import Sitting
from uno_tui.plain.statistics import statistics_aloud
from uno_tui.replay.totals import Statistics
from uno_tui.text.language import _, using
from uno_tui.text.problems import explain

T = TypeVar("T")
_WORTH_SAYING_S = 0.5


class PlainFrontEnd:
    """A `FrontEnd` on a console."""

    def __init__(self, console: Console) -> None:
        self.profile, self._console = console.profile, console
        self.parting_words = ""
        self._is_introduced = False

    async def play(self, plan: Plan | DoorPlan) -> None:
        """Run until the player quits or the input ends. Raises the Problem that ended it."""
        with using(self.profile.locale):
            try:
                if isinstance(plan, Plan) and plan.warning:
                    self._console.say([explain(plan.warning)])
                if await home.begin(self, plan) and isinstance(plan, Plan):
                    await self._stay_at_home(plan)
            except EndOfInput:
                pass
            finally:
                # A door tells its guest the way back itself.
                if isinstance(plan, Plan):
                    self._say_parting_words()

    async def _stay_at_home(self, plan: Plan) -> None:
        lines = self._console.lines
        while True:
            picks = home.choices()
            picks.append(Pick(_("Help"), home.show_help))
            picks.append(Pick(_("Quit"), self._quit))
            if flow := await choose(self, "UNO", picks, required=True):
                await home.from_home(self, plan, flow)
            self._say_parting_words()
            if lines.has_ended and not lines.peek():
                return

    async def _quit(self, front: FrontEnd, plan: Plan) -> None:
        self._console.lines.close()

    def _say_parting_words(self) -> None:
        self._console.say(self.parting_words.splitlines())
        self.parting_words = ""

    async def ask(self, dialogs: Dialogs) -> None:
        asker, console = Asker(), self._console
        while question := dialogs.question():
            is_secret = isinstance(question, TextEntry) and question.secret
            with typing_hidden() if is_secret else nullcontext():
                console.say(asker.news(question))
                if only_informs(question):
                    dialogs.handle(Back(question.id))
                    continue
                typed = await console.answer_to((question.title, question.text))
            if isinstance(meaning := asker.read(question, typed), list):
                console.say(meaning)
            else:
                dialogs.handle(meaning)

    async def wait(self, text: str, work: Awaitable[T]) -> T | None:
        console, task = self._console, asyncio.ensure_future(work)
        task.add_done_callback(lambda _task: console.lines.changed.set())
        timer = asyncio.get_running_loop().call_later(_WORTH_SAYING_S, console.say, [text])
        try:
            while not (task.done() or console.lines.is_closed):
                await console.pause()
        finally:
            timer.cancel()
            task.cancel()
            await asyncio.wait([task])
        return None if task.cancelled() else task.result()

    async def sit(self, controller: LiveController) -> Leave:
        if not self._is_introduced:
            self._is_introduced = True
            self._console.say([_("Type ? for help.")])
        return await Sitting(controller, self._console).run()

    async def pick_match(self, past: list[PastGame], highlighted: int) -> PickedGame | None:
        picks = [
            Pick(f"{what} · {outcome}", place, names)
            for place, (what, outcome, names) in enumerate(map(PastGame.describe, past))
        ]
        text = "" if past else _("No match has been played here yet.")
        ask = partial(choose, self, _("Past games"), picks, text=text, highlighted=highlighted)
        while (place := await ask()) is not None:
            ways = [
                Pick(_("watch the replay"), PickedGame(place)),
                Pick(_("review"), PickedGame(place, for_review=True)),
            ]
            if picked := await choose(self, _("Past games"), ways):
                return picked
        return None

    async def show_statistics(self, statistics: Statistics) -> None:
        self._console.say(statistics_aloud(statistics))
