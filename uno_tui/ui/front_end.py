"""The app as the flows see it: each of their requests is a screen that they wait for."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from uno_protocol.problem import Problem
from uno_tui.controller.effects import Leave
from uno_tui.controller.live import LiveController
from uno_tui.dialogs.stack import Dialogs
from uno_tui.flows import home
from uno_tui.flows.past_game import PastGame, PickedGame
from uno_tui.flows.plan import Plan
from uno_tui.flows.port import Flow
from uno_tui.replay.totals import Statistics
from uno_tui.ui.dialogs.base import Dialog
from uno_tui.ui.dialogs.past_games import PastGamesDialog, StatisticsDialog
from uno_tui.ui.dialogs.presenter import converse
from uno_tui.ui.player_app import PlayerApp
from uno_tui.ui.screens.home import HomeScreen
from uno_tui.ui.screens.table import TableScreen

T = TypeVar("T")

_QUICK_S = 0.15
"""Work that is done within this shows no dialog."""


class TextualFrontEnd:
    """A `FrontEnd` on the app's screens."""

    def __init__(self, app: PlayerApp) -> None:
        self._app, self.profile = app, app.profile
        self.parting_words = ""

    async def begin(self) -> None:
        """Do what the command line asked. Unless that is to go home, the app ends with it."""
        app = self._app
        try:
            if await home.begin(self, app.plan):
                await app.push_screen(HomeScreen(app))
                return
        except Problem as problem:
            app.failure = problem
        finally:
            app.last_words = self.parting_words
        app.exit()

    async def from_home(self, screen: HomeScreen, flow: Flow) -> None:
        app, self.parting_words = self._app, self._app.last_words
        assert isinstance(app.plan, Plan)
        await home.from_home(self, app.plan, flow)
        app.last_words = self.parting_words
        screen.look_around()

    async def ask(self, dialogs: Dialogs) -> None:
        await converse(self._app, dialogs)

    async def wait(self, text: str, work: Awaitable[T]) -> T | None:
        task = asyncio.ensure_future(work)
        await asyncio.wait([task], timeout=_QUICK_S)
        if not task.done():
            dialog: Dialog[None] = Dialog("UNO", text)
            await self._app.push_screen(dialog, lambda result: task.cancel())
            await asyncio.wait([task])
            self._app.keys.open.clear()
            if dialog.is_active:
                dialog.dismiss()
        return None if task.cancelled() else task.result()

    async def sit(self, controller: LiveController) -> Leave:
        leave = await self._app.push_screen_wait(TableScreen(self._app, controller))
        self._app.set_window_title("UNO")
        return leave

    async def pick_match(self, past: list[PastGame], highlighted: int) -> PickedGame | None:
        return await self._app.push_screen_wait(PastGamesDialog(past, highlighted))

    async def show_statistics(self, statistics: Statistics) -> None:
        await self._app.push_screen_wait(StatisticsDialog(statistics, self.profile.settings.name))
