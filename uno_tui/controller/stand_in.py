"""Taking the seat back from a bot that stands in for the player."""

from uno_protocol.requests import TakeBack
from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId
from uno_tui.controller.intents import Do, Intent, Press
from uno_tui.controller.situation import Situation
from uno_tui.text.language import _

_NOT_TAKING_OVER = (Do(ActionId.LEAVE), Do(ActionId.TALK), Press("q"))


def take_back_on(context: Context, intent: Intent) -> None:
    """Whatever is aimed at the table shows that the player is back."""
    if _has_stand_in(context.situation) and intent not in _NOT_TAKING_OVER:
        context.ask(TakeBack())
        context.hold_keys()


def commands(context: Context) -> list[Command]:
    """The button. Any intent takes the seat back, so this one has nothing more to do."""
    button = Command(ActionId.TAKE_OVER, "o enter", lambda: None, _("take over"), urgent=True)
    return [button] if _has_stand_in(context.situation) else []


def _has_stand_in(situation: Situation) -> bool:
    return bool(situation.table and situation.table.me.stand_in and not situation.waiting)
