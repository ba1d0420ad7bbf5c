"""The limits on chat, which are the same at a table and in a hall."""

from collections import deque

from uno_protocol.limits import CHAT_LINES, CHAT_PERIOD_S, LINE_CHARACTERS
from uno_protocol.requests import Refusal
from uno_protocol.text import plain

SaidAt = dict[int, deque[float]]
"""When each member last spoke."""


def unfit(text: str) -> Refusal | None:
    if len(text) > LINE_CHARACTERS:
        return "line_too_long"
    return None if plain(text) else "empty_line"


def take_turn_to_speak(said_at: SaidAt, member: int, now: float) -> bool:
    recent = said_at.setdefault(member, deque(maxlen=CHAT_LINES))
    if len(recent) == CHAT_LINES and now - recent[0] < CHAT_PERIOD_S:
        return False
    recent.append(now)
    return True
