"""Open questions, and what their answers do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from msgspec.structs import replace

from uno_protocol.problem import Problem
from uno_tui.dialogs.answers import Answer, Back
from uno_tui.dialogs.questions import (
    SUBMIT,
    Choice,
    Field,
    Form,
    Option,
    Question,
    Reading,
    TextEntry,
    inline,
)
from uno_tui.text.language import _
from uno_tui.text.lines import Paragraph
from uno_tui.text.problems import explain

Handler = Callable[[str], object]
"""It is given the answer's value. It may raise a Problem, and the question then stays open."""


class Dialog(NamedTuple):
    """A question, with a handler for each of its options, fields and buttons."""

    question: Question
    handlers: Mapping[str, Handler] = {}
    stays_open: bool = False
    """An answer does not close it. Its buttons never do."""


class Item(NamedTuple):
    """An option of a choice, with what it does."""

    id: str
    label: str
    act: Callable[[], object]
    hint: str = ""
    role: str = ""
    key: str = ""
    copies: str = ""


def choice(title: str, items: Sequence[Item], stays_open: bool = False, **details: Any) -> Dialog:
    options = tuple(
        Option(each.id, each.label, each.hint, each.role, each.key, copies=each.copies)
        for each in items
    )
    handlers = {each.id: _ignoring_value(each.act) for each in items}
    return Dialog(Choice(title=title, options=options, **details), handlers, stays_open)


def _ignoring_value(act: Callable[[], object]) -> Handler:
    return lambda _value: act()


def form(
    title: str,
    fields: Sequence[Field],
    change: Callable[[str, str], object],
    done: str,
    apply: Callable[[], object],
    **details: Any,
) -> Dialog:
    """Fields with choices, and the button `done`. `change` gets a field's id and one of those."""

    def choose(field: Field, typed: str) -> None:
        if (value := typed or field.next) in (each.id for each in field.choices):
            change(field.id, value)

    button = Option("use", done, key="ctrl+u", primary=True)
    question = Form(title=title, fields=tuple(fields), buttons=(button,), **details)
    handlers: dict[str, Handler] = {each.id: partial(choose, each) for each in fields}
    return Dialog(question, handlers | {button.id: _ignoring_value(apply)}, stays_open=True)


def text_entry(title: str, text: str, accept: Handler, **details: Any) -> Dialog:
    return Dialog(TextEntry(title=title, text=text, **details), {SUBMIT: accept})


def reading(title: str, paragraphs: Iterable[Paragraph], from_the_end: bool = False) -> Dialog:
    return Dialog(Reading(title=title, paragraphs=tuple(paragraphs), from_the_end=from_the_end))


def report(problem: Problem) -> Dialog:
    return reading("UNO", [Paragraph([(explain(problem), "text")])])


@dataclass
class _Open:
    id: int
    build: Callable[[], Dialog]
    as_long_as: Callable[[], bool]
    inline: bool
    stands_alone: bool
    """No menu has led to it, and it leads to none of those that lie over it."""
    error: Problem | None = None
    last_answer: str | None = None


class Dialogs:
    """A stack of open questions, of which the top one is shown.

    Each is held as a function that builds it, so it follows the table and the language.
    """

    def __init__(self, on_close: Callable[[], object] = lambda: None) -> None:
        self._stack: list[_Open] = []
        self._ids = count(1)
        self._on_close = on_close

    def open(
        self,
        build: Callable[[], Dialog],
        as_long_as: Callable[[], bool] = lambda: True,
        unasked: bool = False,
    ) -> int:
        """Ask a question, and return its id. One inline or `unasked` goes under what is open."""
        is_inline = inline(build().question) is not None
        entry = _Open(next(self._ids), build, as_long_as, is_inline, is_inline or unasked)
        place = sum(each.stands_alone for each in self._stack) if unasked else len(self._stack)
        self._stack.insert(0 if is_inline else place, entry)
        return entry.id

    def is_showing(self, id: int | None) -> bool:
        return bool(self._stack) and self._stack[-1].id == id

    def question(self) -> Question | None:
        if not self._stack:
            return None
        top = self._stack[-1]
        question = replace(top.build().question, id=top.id)
        if top.error:
            question = replace(question, error=explain(top.error))
        if isinstance(question, Choice | Form):
            rows = question.options if isinstance(question, Choice) else question.fields
            ids = [row.id for row in rows]
            if top.last_answer in ids:
                question = replace(question, highlighted=ids.index(top.last_answer))
        return question

    def handle(self, intent: Answer | Back) -> None:
        """Apply an intent, unless it is for a question that is no longer the one shown."""
        if not self.is_showing(intent.question):
            return
        top = self._stack[-1]
        dialog = top.build()
        if isinstance(intent, Back):
            if not dialog.question.required:
                self.back()
        elif handler := dialog.handlers.get(intent.option):
            top.error, top.last_answer, top.stands_alone = None, intent.option, top.inline
            try:
                handler(intent.value)
            except Problem as problem:
                top.error = problem
                return
            is_button = any(button.id == intent.option for button in dialog.question.buttons)
            if self._stack[-1:] == [top] and not (dialog.stays_open or is_button):
                self.finish()

    def fail(self, problem: Problem) -> None:
        """Show a problem in the top question."""
        self._stack[-1].error = problem

    def highlight(self, question: int, option: str) -> None:
        for each in self._stack:
            if each.id == question:
                each.last_answer = option

    def back(self) -> None:
        if not self._stack.pop().inline:
            self._on_close()

    def finish(self) -> None:
        """Close the top question, and the menus that led to it."""
        self.back()
        while self._stack and not self._stack[-1].build().stays_open:
            if self._stack[-1].stands_alone:
                return
            self.back()

    def close_all(self) -> None:
        while self._stack:
            self.back()

    def cancel(self) -> Item:
        """The option that goes back."""
        return Item("cancel", _("Cancel"), self.back)

    def confirmed(self, item: Item, warning: str) -> Item:
        """The same option, but it warns and asks again first."""
        question = partial(choice, item.label, [self.cancel(), item], text=warning)
        return item._replace(act=partial(self.open, question))

    def close_outdated(self) -> None:
        """Close the questions that no longer mean anything, with those that they led to.

        A text that is being typed stays.
        """
        for place, entry in reversed([*enumerate(self._stack)]):
            if not entry.as_long_as():
                end = place + 1 if entry.stands_alone else None
                led_to = self._stack[place + 1 : end]
                self._stack[place:end] = [
                    each for each in led_to if isinstance(each.build().question, TextEntry)
                ]
                self._on_close()
