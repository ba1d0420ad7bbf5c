"""Keeping the open dialog in step with the open question, at a table and away from one."""

import asyncio
from collections.abc import Callable
from typing import Any

from uno_tui.controller.context import REACTION_S
from uno_tui.controller.display import Display
from uno_tui.dialogs.answers import Answer, Back
from uno_tui.dialogs.questions import Choice, Form, Question, Reading, TextEntry, modal
from uno_tui.dialogs.stack import Dialogs
from uno_tui.ui.dialogs import questions
from uno_tui.ui.player_app import PlayerApp

_DIALOGS: dict[type, Callable[[Any, questions.Send], questions.QuestionDialog[Any]]] = {
    Choice: questions.ChoiceDialog,
    Form: questions.FormDialog,
    TextEntry: questions.TextDialog,
    Reading: questions.ReadingDialog,
}


class Presenter:
    """Shows one question at a time as a modal screen. An inline one is left to the prompt.

    At a table, `chat` takes what is typed at a question that has no text box.
    """

    def __init__(
        self, app: PlayerApp, send: questions.Send, chat: questions.Chat | None = None
    ) -> None:
        self._app, self._send, self._chat = app, send, chat
        self._dialog: questions.QuestionDialog[Any] | None = None
        self._answerable_at = 0.0

    def _send_if_meant(self, intent: Answer | Back) -> None:
        if isinstance(intent, Back) or self._app.clock() >= self._answerable_at:
            self._send(intent)

    def _open(self, question: Question) -> questions.QuestionDialog[Any]:
        """At a table, keys and clicks are often on their way when a list appears."""
        if self._chat is None or isinstance(question, TextEntry):
            dialog = _DIALOGS[type(question)](question, self._send)
        else:
            dialog = _DIALOGS[type(question)](question, self._send_if_meant)
            dialog.chat, self._answerable_at = self._chat, self._app.clock() + REACTION_S
        self._app.push_screen(dialog)
        return dialog

    def show(self, question: Question | None, behind: Display | None = None) -> None:
        question = modal(question)
        if self._dialog and question and self._dialog.question.id == question.id:
            if _rows_of(question) != _rows_of(self._dialog.question):
                self._answerable_at = self._app.clock() + REACTION_S
            self._dialog.show(question)
        else:
            if self._dialog:
                self._app.pop_screen()
            self._dialog = self._open(question) if question else None
        if self._dialog and behind:
            self._dialog.repeat_prompt(behind)


def _rows_of(question: Question) -> list[str]:
    """When these change, another row has come under the mouse, and perhaps under the cursor."""
    return [each.id for each in question.options] if isinstance(question, Choice) else []


async def converse(app: PlayerApp, dialogs: Dialogs) -> None:
    """From a flow: show the open question, and any that it leads to, until none is open."""
    done = asyncio.Event()

    def send(intent: Answer | Back) -> None:
        dialogs.handle(intent)
        app.apply_settings()
        presenter.show(question := dialogs.question())
        if question is None and not done.is_set():
            app.keys.open.clear()
            done.set()

    presenter = Presenter(app, send)
    presenter.show(dialogs.question())
    await done.wait()
