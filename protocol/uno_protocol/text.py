"""Players' text. It is cleaned where it enters: at the host, and again at every guest."""

import re
import unicodedata
from collections.abc import Container
from functools import lru_cache
from itertools import count

from uno_protocol.limits import LINE_CHARACTERS, NAME_BYTES, NAME_CELLS
from uno_protocol.problem import BadInput

_ESCAPE_SEQUENCE = re.compile(
    r"""(?:\x1b\[|\x9b) [0-?]* [ -/]* [@-~]       # a colour, a movement of the cursor
      | \x1b\]8; [^\x07\x1b]* (?:\x07|\x1b\\)     # a link
      | \x1b [()] [0-~]                           # a character set
    """,
    re.VERBOSE,
)
_BLANKS = re.compile("[\u115f\u1160\u2800\u3164\uffa0\U0001d159]")
"""Letters and symbols by their category, which are drawn as empty space."""
_MODIFIERS = re.compile(
    "[\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0100-\U000e01ef]"
)
"""Marks with no shape, and skin tones. Outside an emoji they only hide."""
_PICTURE = (
    "[©®‼⁉™ℹ↔-↪⌚-⏺Ⓜ▪-➿⤴⤵⬅-⭕〰〽㊗㊙\U0001f000-\U0001f3fa\U0001f400-\U0001faff]"
    "[\ufe0f\U0001f3fb-\U0001f3ff]?"
)
EMOJI = re.compile(
    "([0-9#*]\ufe0f\u20e3"  # a keycap
    "|🏴\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"  # a flag within Britain
    f"|{_PICTURE}(?:\u200d{_PICTURE}){{0,3}})"
)
"""One emoji, with the unseen characters that give it its colour or join its parts."""
_CONTROLS = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
_MARKS = frozenset({"Mn", "Me"})
_MARKS_ON_A_LETTER = 2
_NON_JOINER, _JOINER = "\u200c", "\u200d"
JOINERS = _NON_JOINER + _JOINER
_VIRAMA = 9
"""The combining class of the sign that binds two consonants in the scripts of India."""
_LOOKALIKES = str.maketrans(
    "авекмнорстухіјѕαβεζηικμνορτυχ", "abekmhopctyxijsabezhikmnoptyx", JOINERS
)
"""Cyrillic and Greek letters that look like a Latin one, as capitals or as small letters."""


def plain(text: str) -> str:
    """One line, without anything that a terminal would act on or that cannot be seen."""
    pieces = EMOJI.split(" ".join(_BLANKS.sub(" ", _ESCAPE_SEQUENCE.sub("", text)).split()))
    pieces[::2] = map(_visible, pieces[::2])
    return " ".join("".join(pieces).split())


def _visible(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    kept: list[str] = []
    marks, joiner = 0, None
    for character in _MODIFIERS.sub("", text):
        category = unicodedata.category(character)
        if character in JOINERS:
            joiner = character
        elif category not in _CONTROLS:
            marks = marks + 1 if category in _MARKS else 0
            if marks <= _MARKS_ON_A_LETTER:
                if joiner and kept and _has_effect(joiner, kept[-1], character):
                    kept.append(joiner)
                kept.append(character)
            joiner = None
    return "".join(kept)


def _has_effect(joiner: str, before: str, after: str) -> bool:
    """Whether a joiner changes how two letters are drawn. Anywhere else it only hides."""
    in_persian = joiner == _NON_JOINER and _is_arabic(before) and _is_arabic(after)
    is_bound = unicodedata.combining(before) == _VIRAMA
    return unicodedata.category(after) == "Lo" and (in_persian or is_bound)


def simplified(emoji: str) -> str:
    """An emoji in a form on whose width terminals agree: no tone, no keycap, nothing to widen it.

    Joined emoji are as wide as the first, which is right only if that one is wide.
    """
    parts = [part[0] for part in emoji.split(_JOINER)]
    return (_JOINER if _is_wide(parts[0]) else "").join(parts)


def _is_arabic(character: str) -> bool:
    return "\u0600" <= character <= "\u06ff"


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in ("W", "F")


def cells(text: str) -> int:
    """How many columns of a terminal a plain text takes. What is joined on takes none."""
    return sum(
        2 if _is_wide(character) or in_colour else 1
        for joiner, character, in_colour in re.findall(f"({_JOINER}?)(.)(\ufe0f?)", text)
        if not (joiner or _MODIFIERS.match(character))
        and unicodedata.category(character) not in _MARKS | _CONTROLS
    )


def plain_line(text: str) -> str:
    """Plain text, cut to the length of a line of chat."""
    return plain(text[:LINE_CHARACTERS])


@lru_cache(maxsize=64)
def plain_name(text: str, suffix: str = "") -> str:
    """Plain text, cut so that it and the suffix together are no longer than a name."""
    name = plain(text[:NAME_BYTES])
    while not _fits(name + suffix):
        name = name[:-1]
    return plain(name) + suffix


def _fits(name: str) -> bool:
    """Measured as on an old terminal, which draws joined emoji side by side."""
    return len(name.encode()) <= NAME_BYTES and cells(name.replace(_JOINER, "")) <= NAME_CELLS


def checked_name(typed: str) -> str:
    """A typed name as plain text. Raises BadInput if it is invisible or too long."""
    name = plain(typed)
    if not _fits(name):
        raise BadInput("name_too_long", limit=NAME_CELLS)
    if not cells(name):
        raise BadInput("name_empty")
    return name


def name_key(name: str) -> str:
    """What names are compared by: two with the same key could be taken for one another."""
    bare = _visible(plain_name(name))
    return unicodedata.normalize("NFKD", bare).casefold().translate(_LOOKALIKES)


def untaken_name(wanted: str, taken: Container[str]) -> str:
    """The name, with a number if that is needed for its key not to be among those `taken`."""
    names = (plain_name(wanted, f" {number}" if number > 1 else "") for number in count(1))
    return next(name for name in names if name_key(name) not in taken)
