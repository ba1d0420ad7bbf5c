"""The app: it opens the first screen, and starts the flows that the home screen asks for."""

import logging
from typing import Any

from textual.screen import Screen

from uno_protocol.problem import Problem
from uno_tui.flows.plan import Plan
from uno_tui.ui.front_end import TextualFrontEnd
from uno_tui.ui.player_app import PlayerApp
from uno_tui.ui.screens.home import HomeScreen

logger = logging.getLogger(__name__)


class UnoApp(PlayerApp):
    """The full-screen game, from the plan of the command line to the player's leaving."""

    CSS_PATH = "app.tcss"

    async def play(self) -> None:
        """Run until the player leaves. Raises the Problem that ended it, if one did."""
        await self.run_async()
        if self.failure:
            raise self.failure
        if self.return_code:
            logger.error("The screen crashed", exc_info=self.crash)
            raise Problem("crashed")

    def get_default_screen(self) -> Screen[Any]:
        """Home at once if nothing comes before it, so that no blank screen is laid out first."""
        if isinstance(self.plan, Plan) and self.plan.mode == "home" and self.profile.settings.name:
            return HomeScreen(self)
        return super().get_default_screen()

    def on_mount(self) -> None:
        if isinstance(self.screen, HomeScreen):
            self.keys.open.set()
        else:
            self.run_flow(TextualFrontEnd(self).begin())

    def on_home_screen_chosen(self, message: HomeScreen.Chosen) -> None:
        self.run_flow(TextualFrontEnd(self).from_home(message.home, message.flow))
