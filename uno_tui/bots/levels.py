"""The bots that come with the game, and finding anyone else's by name."""

from collections.abc import Sequence
from importlib import import_module
from itertools import dropwhile
from random import Random
from traceback import TracebackException

from msgspec import ValidationError, convert, to_builtins

from uno_protocol.events import Event
from uno_protocol.moves import Foul, Move, Play
from uno_protocol.problem import BadInput, Problem, nearest
from uno_protocol.view import View
from uno_tui.bots import Bot
from uno_tui.bots.easy import easy
from uno_tui.bots.hard import hard
from uno_tui.bots.normal import normal

LEVELS: dict[str, Bot] = {"easy": easy, "normal": normal, "hard": hard}

THINKING_LIMIT_S = 60.0
"""How long someone's own bot may take over one move before it counts as hung."""


def find_bot(name: str) -> Bot:
    """The bot that a name stands for: a level, or `module:function`."""
    if name in LEVELS:
        return LEVELS[name]
    module, _, function = name.partition(":")
    if not (module and function):
        raise BadInput("unknown_bot", bot=name, nearest=nearest(name, LEVELS))
    try:
        bot = getattr(import_module(module), function)
    except (Exception, SystemExit) as error:
        problem = BadInput("bot_not_loaded", bot=name, detail=_describe(error))
        raise _with_traceback(problem, error) from error
    return _guarded(name, bot)


def too_slow(name: str) -> Problem:
    """The problem for a bot that has thought about one move for longer than the limit."""
    return Problem("bot_hung", bot=name, seconds=round(THINKING_LIMIT_S))


def _guarded(name: str, bot: Bot) -> Bot:
    """Wrap someone's own bot, so that whatever it raises or returns is a Problem that names it."""

    def guarded(view: View, events: Sequence[Event], dice: Random) -> Move | None:
        try:
            answer = bot(view, tuple(events), dice)
        except BaseException as error:
            problem = Problem("bot_raised", bot=name, detail=_describe(error))
            raise _with_traceback(problem, error) from error
        if answer is None and not view.my_turn:
            return None
        if (move := _as_move(answer)) is None:
            raise Problem("bot_gave_no_move", bot=name, answer=_describe(answer))
        if foul := _out_of_range(move, view):
            raise Problem("bot_illegal", bot=name, move=_describe(move), refusal=foul)
        return move

    return guarded


def _with_traceback(problem: Problem, error: BaseException) -> Problem:
    """Note where the bot's own code raised. A note, unlike a cause, crosses between processes."""
    trace = TracebackException.from_exception(error)
    # The first frame is ours, and those of an import come next.
    trace.stack[:] = dropwhile(lambda frame: "importlib" in frame.filename, trace.stack[1:])
    if trace.stack:
        problem.add_note("".join(trace.format()).rstrip())
    return problem


def _as_move(answer: object) -> Move | None:
    """The answer as a move, with plain strings and lists turned into cards, or None."""
    try:
        move: Move = convert(to_builtins(answer), Move)
    except (ValidationError, TypeError, ValueError, RecursionError):
        return None
    return move


def _out_of_range(move: Move, view: View) -> Foul | None:
    """What is wrong with a move that might not fit in a packet. The engine judges all others."""
    if isinstance(move, Play):
        if len(move.cards) > len(view.hand):
            return "not_held"
        if move.swap not in (None, *range(len(view.counts))):
            return "swap_missing" if view.rules.seven_zero else "swap_not_wanted"
    return None


def _describe(thing: object) -> str:
    """The repr of what a bot gave, or its type if that fails, as it does for a huge number."""
    try:
        return repr(thing)
    except Exception:
        return type(thing).__name__
