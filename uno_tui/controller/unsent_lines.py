"""The player's lines of chat, from the moment they are typed until the host has taken them."""

from collections import deque

from uno_protocol.limits import LINE_CHARACTERS
from uno_protocol.requests import Say
from uno_tui.controller.context import Context
from uno_tui.controller.effects import ReturnLine
from uno_tui.text.language import N_, _
from uno_tui.text.lines import Line, sentence

MOST_WAITING = 20
RETRY_S = 1.0


class UnsentLines:
    """A queue that sends a line at a time, so that one which came too soon is not overtaken."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._lines: deque[str] = deque()
        self._retry_at = 0.0
        self._stay = 0
        self.is_held_up = False

    def add(self, text: str) -> None:
        if len(text) > LINE_CHARACTERS:
            self._give_back(text, "line_too_long")
        elif len(self._lines) >= MOST_WAITING:
            self._give_back(text, "chat_too_fast")
        elif text.strip():
            self._lines.append(text.encode(errors="ignore").decode())
            self.send_next()

    def send_next(self) -> None:
        context, situation = self._context, self._context.situation
        if situation.stay != self._stay:
            self._stay = situation.stay
            self._withhold()
        is_busy = any(isinstance(each, Say) for each in (*situation.pending, *context.requests))
        self.is_held_up &= bool(self._lines) or is_busy
        is_heard = (situation.table or situation.hall) and not situation.is_moving
        if self._lines and is_heard and context.now >= self._retry_at and not is_busy:
            context.ask(Say(self._lines.popleft()))

    def refused(self, text: str, refusal: str) -> None:
        if refusal == "chat_too_fast":
            self._lines.appendleft(text)
            self._retry_at, self.is_held_up = self._context.now + RETRY_S, True
        else:
            self._give_back(text, refusal)

    def note(self) -> Line:
        """What to say while lines wait for their time."""
        waiting = N_("Five lines in ten seconds is the limit; yours will follow.")
        return sentence(waiting, "dim") if self.is_held_up else []

    def wake_at(self) -> float | None:
        return self._retry_at if self._lines and self._retry_at > self._context.now else None

    def _withhold(self) -> None:
        """What was typed for one place in a club is never said in another."""
        if self._lines:
            self._context.refuse_with(_("You left before your last words were sent."))
            self._context.effects.append(ReturnLine(" ".join(self._lines)))
            self._lines.clear()

    def _give_back(self, text: str, refusal: str) -> None:
        self._context.refuse(refusal)
        self._context.effects.append(ReturnLine(text))
