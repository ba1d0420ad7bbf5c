"""A dialog for each kind of question. It only reports answers: its presenter closes it."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.geometry import Size
from textual.widget import Widget

from uno_tui.controller.keys import key_name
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
)
from uno_tui.text.language import N_, _
from uno_tui.text.layout import wrap, wrap_paragraphs
from uno_tui.text.lines import Line
from uno_tui.text.qr import qr_lines
from uno_tui.ui.dialogs.base import Dialog
from uno_tui.ui.dialogs.figures import choice_rows, figure_rows
from uno_tui.ui.keyboard import typed
from uno_tui.ui.widgets.bars import Hint, key_hint
from uno_tui.ui.widgets.menu import Menu, Row
from uno_tui.ui.widgets.text import Text
from uno_tui.ui.widgets.text_box import TextBox

Kind = TypeVar("Kind", bound=Question)
Send = Callable[[Answer | Back], None]
Chat = Callable[[events.Key | events.Paste], None]

_BOX_ROWS = 5
_CELLS_ROUND_A_CODE = 9
"""Its own border, and the box's with its padding and its scrollbar."""


def _lines(text: str, role: str) -> list[Line]:
    return [[(line, role)] for line in text.splitlines()]


class QuestionDialog(Dialog[None], Generic[Kind]):
    def __init__(self, question: Kind, send: Send, body: Widget) -> None:
        super().__init__(body=body)
        self.question, self._send = question, send
        self.chat: Chat | None = None

    def on_mount(self) -> None:
        self.fill()

    def show(self, question: Kind) -> None:
        """Follow a change in the same question."""
        old, self.question = self.question, question
        if question != old and self.is_mounted:
            self.fill()

    def fill(self) -> None:
        self.set_words(self.question.title, self.question.text)
        self.remarks.show_lines(*self.remark_lines())
        self.show_keys()

    def remark_lines(self) -> list[Line]:
        return _lines(self.question.error, "bad") + _lines(self.question.notice, "good")

    def hints(self) -> list[Hint]:
        return super().hints() + [
            key_hint(key_name(each.key), each.label, partial(self.answer, each.id), each.primary)
            for each in self.question.buttons
        ]

    def answer(self, option: str, value: str = "") -> None:
        self._send(Answer(self.question.id, option, value))

    def on_paste(self, event: events.Paste) -> None:
        if self.chat:
            self.chat(event)

    def on_key(self, event: events.Key) -> None:
        if self.chat and typed(event):
            event.stop()
            self.chat(event)
        for button in self.question.buttons:
            if button.key == event.key:
                event.stop()
                self.answer(button.id)

    def action_leave(self) -> None:
        self._send(Back(self.question.id))


class ChoiceDialog(QuestionDialog[Choice]):
    def __init__(self, question: Choice, send: Send) -> None:
        self._menu = Menu()
        super().__init__(question, send, self._menu)
        self._ids: list[str] = []

    def fill(self) -> None:
        """Show the options. They may come and go, so the highlight follows its option."""
        super().fill()
        if self.question.progress or self.question.balance:
            self.set_lead(partial(choice_rows, self.question))
        options, menu = self.question.options, self._menu
        was_on = self._ids[menu.highlighted or 0] if self._ids else None
        self._ids = [option.id for option in options]
        menu.show(len(options), lambda index: _row(options[index]))
        found = was_on is not None and was_on in self._ids
        menu.highlighted = self._ids.index(str(was_on)) if found else self.question.highlighted

    def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        if event.option_index < len(self._ids):
            self.answer(self._ids[event.option_index])


def _row(option: Option) -> Row:
    return Row(option.label, option.hint, option.key)


class FormDialog(QuestionDialog[Form]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", N_("change"), key_display="←→", priority=True),
        Binding("left", "step(-1)", show=False, priority=True),
        Binding("q", "leave", show=False),
    ]

    def __init__(self, question: Form, send: Send) -> None:
        self._menu = Menu()
        super().__init__(question, send, self._menu)
        self.set_class(any(field.hint for field in question.fields), "-explained")

    @property
    def _rows(self) -> tuple[Field | Option, ...]:
        """The main button follows the fields, so that the arrows and Enter are enough."""
        return *self.question.fields, *(each for each in self.question.buttons if each.primary)

    @property
    def _chosen(self) -> Field | Option:
        return self._rows[self._menu.highlighted or 0]

    def fill(self) -> None:
        menu, rows = self._menu, [*map(_form_row, self._rows)]
        highlighted = menu.highlighted if menu.option_count else self.question.highlighted
        menu.show(len(rows), rows.__getitem__)
        menu.highlighted = highlighted
        super().fill()

    def remark_lines(self) -> list[Line]:
        hint = self._chosen.hint
        return super().remark_lines() or ([[(hint, "text")]] if hint else [])

    def on_option_list_option_highlighted(self) -> None:
        self.remarks.show_lines(*self.remark_lines())

    def on_option_list_option_selected(self) -> None:
        self.answer(self._chosen.id)

    def action_step(self, way: int) -> None:
        field = self._chosen
        if isinstance(field, Field) and (value := field.next if way == 1 else field.previous):
            self.answer(field.id, value)


def _form_row(row: Field | Option) -> Row:
    if isinstance(row, Option):
        return Row(f"[ {row.label} ]")
    return Row(row.label + (" •" if row.changed else ""), "", row.shown, bool(row.next))


class TextDialog(QuestionDialog[TextEntry]):
    def __init__(self, question: TextEntry, send: Send) -> None:
        self._box = TextBox(question.value, question.secret)
        super().__init__(question, send, self._box)
        self._submitted = question.value

    def remark_lines(self) -> list[Line]:
        """What is wrong with the text, for as long as that text is unchanged."""
        error = self.question.error if self._box.value == self._submitted else ""
        return _lines(error, "bad") or _lines(self.question.notice, "dim")

    def hints(self) -> list[Hint]:
        return [key_hint(_("enter"), _("OK"), self.on_input_submitted), *super().hints()]

    def on_input_changed(self) -> None:
        self.remarks.show_lines(*self.remark_lines())

    def on_input_submitted(self) -> None:
        self._submitted = self._box.value
        self.answer(SUBMIT, self._submitted)
        self.on_input_changed()


class _ReadingPane(VerticalScroll):
    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """Textual would measure the text with the scrollbar's column, which it never gets."""
        return super().get_content_height(container, viewport, width - self.scrollbar_size_vertical)


class ReadingDialog(QuestionDialog[Reading]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter,q,question_mark", "leave", N_("close"))
    ]

    def __init__(self, question: Reading, send: Send) -> None:
        self._text = Text()
        self._pane = _ReadingPane(self._text)
        super().__init__(question, send, self._pane)

    def on_mount(self) -> None:
        self._pane.anchor(self.question.from_the_end)

    def fill(self) -> None:
        super().fill()
        self.on_resize()

    def on_resize(self) -> None:
        """A QR code that is cut cannot be scanned, so the box gives way to it."""
        lines, (width, height) = qr_lines(self.question.qr), self.app.size
        room = len(lines) < height and len(self.question.qr) + _CELLS_ROUND_A_CODE <= width
        self.set_class(bool(lines) and room and len(lines) + _BOX_ROWS > height, "-bare")
        self._text.show(partial(self._rows, self.question, room))

    def _rows(self, reading: Reading, has_room_for_qr: bool, width: int) -> list[Line]:
        above = qr_lines(reading.qr, width)
        if above and not has_room_for_qr:
            above = [*wrap([(_("Make the window larger to see the QR code."), "dim")], width), []]
        above += figure_rows(reading, width, self.app.size.height)
        return above + wrap_paragraphs(reading.paragraphs, width)
