"""The bots that come with the game, and finding anyone else's by name."""

from collections.abc import Sequence
from importlib import import_module
from random import Random

from msgspec import ValidationError, convert, to_builtins

from uno_protocol.events import Event
from uno_protocol.moves import Move
from uno_protocol.problem import BadInput, Problem, nearest
from uno_protocol.view import View
from uno_tui.bots import Bot
from uno_tui.bots.easy import easy
from uno_tui.bots.hard import hard
from uno_tui.bots.normal import normal

LEVELS: dict[str, Bot] = {"easy": easy, "normal": normal, "hard": hard}


def find_bot(name: str) -> Bot:
    """A level, or `module:function`."""
    if name in LEVELS:
        return LEVELS[name]
    module, _, function = name.partition(":")
    if not (module and function):
        raise BadInput("unknown_bot", bot=name, nearest=nearest(name, LEVELS))
    try:
        bot = getattr(import_module(module), function)
    except (Exception, SystemExit) as error:
        raise BadInput("bot_not_loaded", bot=name, detail=repr(error)) from error
    return _guarded(name, bot)


def _guarded(name: str, bot: Bot) -> Bot:
    """Someone else's code may raise or return anything: say whose fault that is."""

    def guarded(view: View, events: Sequence[Event], dice: Random) -> Move | None:
        try:
            answer = bot(view, tuple(events), dice)
        except (Exception, SystemExit) as error:
            raise Problem("bot_raised", bot=name, detail=repr(error)) from error
        if answer is None and not view.my_turn:
            return None
        try:
            # The round trip turns plain strings and lists into cards, and refuses all else.
            move: Move = convert(to_builtins(answer), Move)
        except (ValidationError, TypeError):
            raise Problem("bot_illegal", bot=name, move=repr(answer)) from None
        return move

    return guarded
