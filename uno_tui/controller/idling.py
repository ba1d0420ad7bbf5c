"""A player in turn who keeps the others waiting, and what they can do about it."""

from collections.abc import Iterator
from functools import partial

from uno_protocol.requests import HandToBot, Nudge
from uno_protocol.table import Person, TableView
from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId
from uno_tui.text.language import _

IDLE_S = 20.0
"""A person who has not decided by then is shown to be idle."""


class Idling:
    """The clock on the decision at hand."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.start_again()

    def start_again(self) -> None:
        self.begins_at = self._context.now + IDLE_S

    def is_idle(self, table: TableView) -> bool:
        """Whether another person is in turn and here, and has taken long."""
        player = _in_turn(table)
        is_here = player.kind == "person" and not (player.away or player.stand_in)
        is_slow = self._context.now >= self.begins_at and not self._context.situation.waiting
        return is_here and is_slow and player.id != table.you

    def commands(self, table: TableView) -> Iterator[Command]:
        context, player, is_idle = self._context, _in_turn(table), self.is_idle(table)
        if is_idle:
            nudge = partial(context.ask, Nudge(player.id))
            yield Command(ActionId.NUDGE, "n", nudge, _("nudge"), urgent=True)
        if table.you == table.owner and (is_idle or (player.away and not player.stand_in)):
            hand_over = context.if_meant(partial(context.ask, HandToBot(player.id)))
            yield Command(ActionId.HAND_TO_BOT, "b", hand_over, _("bot now"), urgent=True)


def _in_turn(table: TableView) -> Person:
    assert table.view is not None
    return table.seats[table.view.turn or 0]
