"""The frame that all dialogs share: a title, a text, a body, and a bar of keys."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from uno_tui.controller.display import Display
from uno_tui.text.language import N_
from uno_tui.text.layout import centred, wrap
from uno_tui.text.lines import NO_BREAK, Line
from uno_tui.ui.widgets.bars import Hint, KeyBar, binding_hints
from uno_tui.ui.widgets.prompt import clock_of
from uno_tui.ui.widgets.text import Pane, Text

Result = TypeVar("Result")


class Dialog(ModalScreen[Result | None], inherit_bindings=False):
    """A box over the screen, as high as what it holds. The screen behind it stays alive."""

    CSS_PATH = "dialog.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "leave", N_("back")),
        Binding("pagedown", "page_text(1)", N_("read on"), key_display="pgdn", priority=True),
        Binding("pageup", "page_text(-1)", show=False, priority=True),
    ]

    def __init__(self, title: str = "", text: str = "", body: Widget | None = None) -> None:
        super().__init__()
        self.remarks, self.keys, self._words = Text("remarks"), KeyBar("keys"), Text()
        self.lead = Pane(self._words, id="lead")
        foot = VerticalGroup(self.remarks, self.keys, id="foot")
        # A box that holds only docked widgets would have no height.
        self.box = VerticalGroup(self.lead, body or Text(), foot, id="box")
        self._prompt = Text("prompt")
        self._prompt.display = False
        self.set_words(title, text)

    def compose(self) -> ComposeResult:
        yield self.box
        yield self._prompt

    def repeat_prompt(self, display: Display) -> None:
        """Show, under the box, the prompt and the clock that it may hide."""
        prompt = display.alert or display.prompt
        clock = [(" " + text[1:].replace(" ", NO_BREAK), role) for text, role in clock_of(display)]
        self._prompt.display = bool(display.board or display.alert or clock)
        self._prompt.show(
            lambda width: [centred(row, width) for row in wrap(prompt + clock, width)]
        )

    def set_words(self, title: str, text: str) -> None:
        self.box.border_title = Content(title)
        self._words.show_lines(*([(line, "text")] for line in text.split("\n")))
        self.lead.display = bool(text)

    def set_lead(self, rows: Callable[[int], list[Line]]) -> None:
        """Put rows that are made for the width in the text's place."""
        self._words.show(rows)
        self.lead.display = True

    def hints(self) -> list[Hint]:
        return binding_hints(self)

    def on_mount(self) -> None:
        self.watch(self.lead, "show_vertical_scrollbar", self.show_keys)

    def show_keys(self) -> None:
        self.keys.show_hints(self.hints())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "page_text" or self.lead.show_vertical_scrollbar

    def action_page_text(self, way: int) -> None:
        self.lead.scroll_relative(y=way * self.lead.size.height, animate=False)

    def action_leave(self) -> None:
        self.dismiss(None)
