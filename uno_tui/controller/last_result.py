"""Copying the result of the last match, beside its scores and in the lobby that follows."""

from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId
from uno_tui.controller.invitations import copy_command
from uno_tui.text.language import _, spoken
from uno_tui.text.share import result_lines


class LastResult:
    """The result as text. Wording it replays the whole match, so that is done once a language."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._texts: dict[tuple[bytes, str], str] = {}

    def commands(self, keys: str) -> list[Command]:
        record = self._context.situation.record
        if not (record and record.winners):
            return []
        if (wanted := (record.tag.id, spoken())) not in self._texts:
            self._texts[wanted] = "\n".join(result_lines(record))
        text, label = self._texts[wanted], _("copy the result")
        return [copy_command(self._context, ActionId.COPY_RESULT, keys, label, text)]
