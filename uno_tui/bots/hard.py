"""The strongest bot."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from uno_protocol.events import Event
from uno_protocol.moves import Move, Play
from uno_protocol.view import View
from uno_tui.bots.normal import normal


def hard(view: View, events: Sequence[Event], dice: Random) -> Move | None:
    move = normal(view, events, dice)
    return replace(move, uno=True) if isinstance(move, Play) else move
