"""The keys of a choice in the prompt's place: the arrows or an option's number, and then Enter."""

from functools import partial

from uno_tui.controller.commands import Act, Command, cursor_key
from uno_tui.controller.display import ActionId
from uno_tui.dialogs.answers import Answer
from uno_tui.dialogs.questions import inline
from uno_tui.dialogs.stack import Dialogs
from uno_tui.text.language import _


def inline_commands(dialogs: Dialogs) -> list[Command]:
    question = inline(dialogs.question())
    if question is None:
        return []
    ids, place = [option.id for option in question.options], question.highlighted

    def to(place: int) -> Act:
        return partial(dialogs.highlight, question.id, ids[place % len(ids)])

    answer = partial(dialogs.handle, Answer(question.id, ids[place]))
    commands = [
        cursor_key("right tab down", to(place + 1), _("choose"), shown_as="←→"),
        cursor_key("left shift+tab up", to(place - 1)),
        Command(ActionId.CONFIRM, "enter", answer, _("this colour"), group="cursor"),
        *(cursor_key(str(each + 1), to(each), undo=to(place)) for each in range(len(ids))),
    ]
    if not question.required:
        commands.append(Command(ActionId.CANCEL, "escape", dialogs.back, _("cancel")))
    return commands
