"""What all parts of the controller share."""

from uno_protocol.problem import Problem
from uno_tui.controller.commands import Act
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Bell, Copy, Effect
from uno_tui.controller.local_requests import AnyRequest
from uno_tui.controller.log import Log
from uno_tui.controller.profile import Medium, Profile
from uno_tui.controller.situation import Situation
from uno_tui.dialogs.stack import Dialogs
from uno_tui.text.help import copy_hint
from uno_tui.text.language import _
from uno_tui.text.lines import Line
from uno_tui.text.problems import explain
from uno_tui.text.refusals import refusal

REACTION_S = 0.3
"""A key that comes sooner than this after a change was meant for what was there before."""


class Context:
    """The state that outlasts a stage, and the outputs to which every stage adds."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.situation = Situation()
        self.now = 0.0
        self.log = Log()
        self.dialogs = Dialogs(on_close=self.hold_keys)
        self.feedback: Line = []
        self.requests: list[AnyRequest] = []
        self.effects: list[Effect] = []
        self.leaves_after_handover = False
        self.cursor: ActionId | None = None
        """The button to which the player has moved the cursor, or `PLAY` for the hand."""
        self._held_until = 0.0
        self._refusal: Line = []

    @property
    def has_keys(self) -> bool:
        """Only a terminal is sure to have them."""
        return self.profile.medium is Medium.TERMINAL

    @property
    def is_heard(self) -> bool:
        """Whether the display is told in lines, as to a listener."""
        return self.profile.medium is Medium.LINES

    def ask(self, request: AnyRequest) -> None:
        self.requests.append(request)

    def refuse(self, code: str) -> None:
        table = self.situation.table
        self.refuse_with(refusal(code, table.rules if table else None))

    def refuse_with(self, reason: str) -> None:
        self.feedback = self._refusal = [(reason, "bad")]

    def withdraw_refusal(self) -> None:
        if self.feedback is self._refusal:
            self.feedback = []

    def move_cursor(self, place: ActionId | None) -> None:
        self.cursor = place

    def warn(self, problem: Problem) -> None:
        """Tell of a problem that stops nothing, at once and in the log."""

        def words() -> Line:
            return [(explain(problem), "good" if problem.code == "broker_back" else "warning")]

        self.log.add("notice", words)
        self.feedback = words()

    def copy(self, text: str) -> None:
        self.effects.append(Copy(text))
        self.feedback = [(self.worded(copy_hint(self.profile.terminal), _("Copied.")), "good")]

    def ring(self, insistent: bool = False) -> None:
        if self.profile.settings.bell:
            self.effects.append(Bell(insistent))

    def animate(self, effect: Effect) -> None:
        if self.profile.settings.animations:
            self.effects.append(effect)

    def worded(self, with_keys: str, without: str) -> str:
        return with_keys if self.has_keys else without

    def hold_keys(self, seconds: float = REACTION_S) -> None:
        """Ignore, for a moment, whatever is wrapped in `if_meant`."""
        if not self.is_heard:
            self._held_until = max(self._held_until, self.now + seconds)

    def if_meant(self, act: Act) -> Act:
        """Wrap what cannot be taken back, so that it is not done while keys are held."""
        return lambda: act() if self.now >= self._held_until else None
