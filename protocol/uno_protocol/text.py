"""Players' text. It is cleaned where it enters: at the host, and again at every guest."""

import unicodedata
from functools import lru_cache

from uno_protocol.limits import LINE_CHARACTERS, NAME_BYTES, NAME_CELLS
from uno_protocol.problem import BadInput

_ACTS = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
_MARKS = frozenset({"Mn", "Me"})
_MARKS_ON_A_LETTER = 2


def _changes_width(character: str) -> bool:
    """Terminals disagree on how wide variation selectors and skin tones make an emoji."""
    return "\ufe00" <= character <= "\ufe0f" or "\U0001f3fb" <= character <= "\U0001f3ff"


def plain(text: str) -> str:
    """One line without anything that a terminal would act on."""
    kept, marks = [], 0
    for character in " ".join(text.split()):
        category = unicodedata.category(character)
        if category in _ACTS or _changes_width(character):
            continue
        marks = marks + 1 if category in _MARKS else 0
        if marks <= _MARKS_ON_A_LETTER:
            kept.append(character)
    return " ".join("".join(kept).split())


def cells(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in _MARKS
    )


def plain_line(text: str) -> str:
    return plain(text[:LINE_CHARACTERS])


@lru_cache(maxsize=64)
def plain_name(text: str, suffix: str = "") -> str:
    """Cut to the size of a name."""
    name = plain(text[:NAME_BYTES])
    while cells(name + suffix) > NAME_CELLS or len((name + suffix).encode()) > NAME_BYTES:
        name = name[:-1]
    return name.rstrip() + suffix


def checked_name(typed: str) -> str:
    name = plain(typed)
    if not cells(name):
        raise BadInput("name_empty")
    if name != plain_name(name):
        raise BadInput("name_too_long", limit=NAME_CELLS)
    return name
