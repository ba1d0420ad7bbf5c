"""The lines that say what to do now, and under them the buttons of an inline choice."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Center, Vertical

from uno_tui.controller.display import Display
from uno_tui.dialogs.answers import Answer
from uno_tui.dialogs.questions import Choice, inline
from uno_tui.text.layout import centred, wrap
from uno_tui.text.lines import NO_BREAK, Line
from uno_tui.ui.widgets.bars import WIDE_ENOUGH_FOR_WORDS, Hint, KeyBar
from uno_tui.ui.widgets.messages import Intended
from uno_tui.ui.widgets.text import Text


def with_margins(line: Line) -> Line:
    """Give a margin to the stretches that have a background, and stars to a victory."""
    frames = {"chosen": " {} ", "victory": " ★ {} ★ "}
    return [
        (frames[role].format(text), "chosen") if role in frames else (text, role)
        for text, role in line
    ]


def clock_of(display: Display) -> Line:
    clock = display.countdown
    if clock is None:
        return []
    return [(f"  {clock.label.replace(' ', NO_BREAK)}", "bad" if clock.urgent else "dim")]


class Prompt(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self._text, self._buttons = Text(), KeyBar()
        self._choice = Center(self._buttons)
        self._choice.display = False
        self._shown: object = None

    def compose(self) -> ComposeResult:
        yield self._text
        yield self._choice

    def show(self, display: Display) -> None:
        """Show the answer to a key, or else what stops the game, or else the stage's words."""
        words = display.alert, display.prompt, display.feedback, display.note
        old, self._shown = self._shown, (*words, display.question, display.countdown, self.app.size)
        if self._shown == old:
            return
        first, second = display.alert or display.prompt, display.feedback or display.note
        if question := None if display.alert else inline(display.question):
            first, second = [(question.title, "accent")], display.feedback
            self._buttons.fit_to_hints(self._hints(question))
        else:
            self._buttons.show_hints(())
        self._choice.display = asking = question is not None
        self.set_class(asking, "-asking")
        first = first + clock_of(display)

        def rows(width: int) -> list[Line]:
            height = max(1, self._text.size.height)
            above, below = wrap(first, width - 2), wrap(with_margins(second), width - 2)
            crowded_out = display.feedback and len(above) + len(below) > height
            shown = below if crowded_out else above + below if second else above
            return [centred(row, width) for row in shown[:height]]

        self._text.show(rows)

    def _hints(self, question: Choice) -> list[Hint]:
        hints = []
        for place, option in enumerate(question.options):
            roomy = self.app.size.width >= WIDE_ENOUGH_FOR_WORDS
            name = f"{place + 1} {option.label if roomy else option.key}"
            left, right = ("▶", "◀") if place == question.highlighted else (" ", " ")
            line = [(left, "accent"), (f" {name} ", option.role or "turn"), (right, "accent")]
            answer = Intended(Answer(question.id, option.id))
            hints.append(Hint(line, partial(self.post_message, answer)))
        return hints
