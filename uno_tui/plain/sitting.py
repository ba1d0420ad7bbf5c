"""When a line is taken at a table: at once as a rule, and later for the lines of a script."""

import asyncio
from collections.abc import Hashable

from uno_tui.controller.display import Display
from uno_tui.controller.effects import Leave
from uno_tui.controller.live import LiveController
from uno_tui.dialogs.questions import is_in_progress
from uno_tui.plain import offers
from uno_tui.plain.console import Console
from uno_tui.plain.conversation import Conversation
from uno_tui.plain.line_input import Typed
from uno_tui.text.plain import Word, read_word

ANSWER_S = 3.0
"""How long the next line waits for the host's answer to the last."""
STILL_S = 8.0
"""How long the rest of an ended script waits at a table where nothing happens."""


class Sitting:
    """Runs a conversation until the player leaves, or the input ends."""

    def __init__(self, controller: LiveController, console: Console) -> None:
        self._controller, self._console = controller, console
        self._conversation = Conversation(controller, console)
        self._clock = asyncio.get_running_loop().time
        self._state: Hashable = None
        self._changed_at = self._clock()

    async def run(self) -> Leave:
        console, conversation = self._console, self._conversation
        self._controller.start(console.lines.changed.set)
        while True:
            conversation.catch_up()
            if conversation.leave:
                return conversation.leave
            if conversation.display.halt == "ended":
                # The result has been said, and there is no screen to stay and look at.
                return Leave()
            if (state := _state_of(conversation)) != self._state:
                self._state, self._changed_at = state, self._clock()
            still_s, typed = self._clock() - self._changed_at, console.lines.peek()
            if _is_busy(conversation.display) and still_s < ANSWER_S:
                await console.pause(ANSWER_S - still_s)
                continue
            conversation.offer()
            is_working = is_in_progress(conversation.display.question)
            has_more = is_working or conversation.display.chat_is_held_up
            is_done = console.lines.has_ended and not has_more
            if typed is None and is_done:
                return self._leave()
            if typed is None:
                await console.pause()
            elif not _waits(typed) or self._is_due(typed):
                await self._take(typed)
            elif not console.lines.has_ended or typed.is_endless or is_working:
                await console.pause()
            elif still_s < STILL_S:
                await console.pause(STILL_S - still_s)
            else:
                console.lines.close()

    def _is_due(self, typed: Typed) -> bool:
        display = self._conversation.display
        if display.stage == "over":
            return True
        if self._state not in typed.answered:
            return offers.is_asking(display)
        # In a lobby the same answer may do once someone has come. Elsewhere it has failed.
        return not display.awaits_answer and (display.needs_player or display.question is not None)

    async def _take(self, typed: Typed) -> None:
        """A run is dropped where it leads nowhere, and it never begins a second match."""
        conversation, display = self._conversation, self._conversation.display
        is_over = display.stage == "over" and not display.needs_player
        if typed.is_run and (is_over or self._state in typed.answered):
            await self._console.lines.skip_run()
            return
        typed.answered.add(self._state)
        conversation.hear(self._console.lines.take())
        self._changed_at = self._clock()
        if typed.is_run and typed.count and not conversation.has_moved:
            await self._console.lines.skip_run()
        await self._console.rest()

    def _leave(self) -> Leave:
        """Keep the seat or the table, wherever there is something to come back to."""
        display = self._conversation.display
        return Leave() if display.stage == "over" or display.is_local else Leave("for_now")


def _waits(typed: Typed) -> bool:
    """Whether a line is held until the player is next asked something."""
    return typed.is_run or read_word(typed.text) is Word.WAIT


def _state_of(conversation: Conversation) -> Hashable:
    """What differs whenever the player is asked something else."""
    display, question = conversation.display, conversation.display.question
    return (
        display.stage,
        display.stay,
        display.title,
        display.log[-1].id if display.log else 0,
        display.lobby and (display.lobby.people, display.lobby.awaits_start),
        question and (question.title, question.text),
        conversation.narrowed,
    )


def _is_busy(display: Display) -> bool:
    """Whether a request, a deal or the check of a deal is about to be done."""
    if display.stage == "connecting" or display.halt in ("outage", "pause"):
        return False
    awaits_check = display.scores is not None and display.scores.awaits_check
    return display.awaits_answer or display.halt == "dealing" or awaits_check
