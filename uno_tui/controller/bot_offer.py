"""Bots for one who came from the hall to play, and whom nobody joins."""

from uno_protocol.requests import AddBot, Start
from uno_protocol.table import TableView
from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId
from uno_tui.text.language import _

WAIT_S = 8.0
USUAL_SEATS = 4


class BotOffer:
    """The offer to fill a lobby that has been short of players for a while. It takes Enter."""

    def __init__(self, context: Context, table: TableView) -> None:
        self._context, self._table = context, table
        self._due_at = context.now + WAIT_S
        self.is_made = False

    def update(self, table: TableView) -> None:
        if len(table.seats) != len(self._table.seats):
            self._due_at = self._context.now + WAIT_S
        self._table = table
        self.is_made = self._is_wanted and self._context.now >= self._due_at

    def wake_at(self) -> float | None:
        return self._due_at if self._is_wanted and not self.is_made else None

    def commands(self) -> list[Command]:
        accept = self._context.if_meant(self._accept)
        command = Command(ActionId.PLAY_BOTS, "enter", accept, _("play with bots"), urgent=True)
        return [command] if self.is_made else []

    @property
    def _is_wanted(self) -> bool:
        table = self._table
        is_short = len(table.seats) < (table.starts_with or 2)
        is_own = table.you == table.owner and table.seat is not None
        return self._context.situation.knows_hall and is_own and is_short

    def _accept(self) -> None:
        context, table = self._context, self._table
        if context.situation.pending:
            return
        for _seat in range(len(table.seats), table.starts_with or USUAL_SEATS):
            context.ask(AddBot("normal"))
        if not table.starts_with:
            context.ask(Start())
