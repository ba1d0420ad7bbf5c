"""The part of the app that screens and flows rely on: the player, their settings and their keys."""

import time
from collections.abc import Coroutine, Sequence
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.filter import LineFilter, NoColor

from uno_protocol.problem import Problem
from uno_tui.controller.profile import OWN_FILES, Medium, Profile
from uno_tui.flows.plan import DoorPlan, Plan
from uno_tui.storage.settings import Settings
from uno_tui.text.language import speak
from uno_tui.ui.keyboard import KeyQueue
from uno_tui.ui.palettes import PALETTES, theme_for_terminal
from uno_tui.ui.terminal import AsciiOnly, SimpleEmoji, TerminalApp, terminal_name

_LOOKING_AWAY_S = 10.0


class PlayerApp(TerminalApp):
    TITLE = "uno-tui"
    # The palette can write files, which a guest of the SSH door must not.
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (72, "-medium"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (20, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "interrupt", show=False, priority=True)
    ]

    def __init__(self, plan: Plan | DoorPlan, settings: Settings) -> None:
        super().__init__()
        self.plan = plan
        files = OWN_FILES if isinstance(plan, Plan) else None
        self.profile = Profile(settings, Medium.TERMINAL, files, terminal_name())
        self.warning = plan.warning if isinstance(plan, Plan) else None
        """Shown on the home screen, and once at a table."""
        self.failure: Problem | None = None
        self.last_words = ""
        """For the terminal, once the screen is gone."""
        self.clock = time.monotonic
        self.keys = KeyQueue(self, super().on_event)
        self._pressed_at = self.clock()
        self._applied: Settings | None = None
        self._line_filters: list[LineFilter] = []
        self.apply_settings()

    def on_mount(self) -> None:
        self.run_worker(self.keys.run())

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self._pressed_at = self.clock()
            self.keys.waiting.put_nowait(event)
        else:
            await super().on_event(event)

    def run_flow(self, flow: Coroutine[Any, Any, object]) -> None:
        """Run something that goes through screens. Keys typed ahead wait for the first of them."""

        async def run() -> None:
            try:
                await flow
            finally:
                self.keys.open.set()

        self.keys.open.clear()
        self.run_worker(run())

    def push_screen(self, *arguments: Any, **options: Any) -> Any:
        self.keys.open.set()
        return super().push_screen(*arguments, **options)

    async def action_interrupt(self) -> None:
        """Copy the selection if there is one, and else leave the screen."""
        if selected := self.screen.get_selected_text():
            self.copy_to_clipboard(selected)
            self.screen.clear_selection()
        else:
            await self.run_action("leave", self.screen)

    def apply_settings(self) -> None:
        """Take on the profile's language, theme and characters, if they have changed."""
        if (settings := self.profile.settings) == self._applied:
            return
        first, self._applied = self._applied is None, settings
        speak(settings.language)
        theme = settings.theme
        if theme == "auto":
            theme = theme_for_terminal(self.no_color, self.console.color_system)
        self._line_filters = [SimpleEmoji()]
        self._line_filters += [AsciiOnly()] if settings.ascii else []
        self._line_filters += [NoColor()] if theme == "plain" else []
        self.register_theme(PALETTES[theme].theme)
        if first:
            # Set like any other reactive, it would have the stylesheet read a second time.
            self.set_reactive(PlayerApp.theme, theme)
            self.stylesheet.set_variables(self.get_css_variables())
            return
        self.theme = theme
        for screen in self.screen_stack:
            for widget in screen.walk_children(with_self=True):
                widget.notify_style_update()
                widget.refresh(layout=True)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Our filters alone: Textual's would turn the palettes' short colours into true colour."""
        return self._line_filters

    def call_for_attention(self) -> None:
        """Ring if the player looks away. Not all terminals report focus, so idle keys count too."""
        if not self.app_focus or self.clock() - self._pressed_at > _LOOKING_AWAY_S:
            self.bell()
