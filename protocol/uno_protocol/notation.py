"""Moves as text, for the referee, replays and the store: `0 play W+4 G uno`."""

import re

from uno_protocol.cards import Card, Cards, Colour
from uno_protocol.moves import (
    CallUno,
    Catch,
    Challenge,
    Draw,
    Move,
    NameColour,
    Pass,
    Play,
    Step,
    Timeout,
)


class Malformed(ValueError):
    """The text is no move at all. Whether a move is legal is the engine's question."""


_BARE: dict[str, Move] = {
    "draw": Draw(),
    "pass": Pass(),
    "challenge": Challenge(),
    "uno": CallUno(),
    "catch": Catch(),
}
_STEP = re.compile(r"([0-9]{1,2}) (.+)")
_PLAY = re.compile(r"play (.+?)(?: ([RYGBPTOV]))?(?: swap ([0-9]{1,2}))?( uno)?")
_COLOUR = re.compile(r"colour ([RYGBPTOV])")


def read_cards(text: str) -> Cards:
    """Cards separated by spaces. Raises Malformed."""
    try:
        return tuple(map(Card, text.split()))
    except ValueError as error:
        raise Malformed(error) from None


def read_step(text: str) -> Step:
    """A seat's number and its move, or `timeout`. Raises Malformed."""
    text = " ".join(text.split())
    if text == "timeout":
        return Timeout()
    if step := _STEP.fullmatch(text):
        return int(step[1]), _read_move(step[2])
    raise Malformed(text)


def _read_move(text: str) -> Move:
    if text in _BARE:
        return _BARE[text]
    if named := _COLOUR.fullmatch(text):
        return NameColour(Colour(named[1]))
    if play := _PLAY.fullmatch(text):
        cards, colour, swap, uno = play.groups()
        return Play(
            read_cards(cards),
            Colour(colour) if colour else None,
            int(swap) if swap else None,
            bool(uno),
        )
    raise Malformed(text)


def write_step(step: Step) -> str:
    if isinstance(step, Timeout):
        return "timeout"
    seat, move = step
    return f"{seat} {write_move(move)}"


def write_move(move: Move) -> str:
    words = [str(move.__struct_config__.tag)]
    if isinstance(move, Play):
        words += move.cards
        words += [move.colour] if move.colour else []
        words += ["swap", str(move.swap)] if move.swap is not None else []
        words += ["uno"] if move.uno else []
    elif isinstance(move, NameColour):
        words.append(move.colour)
    return " ".join(words)
