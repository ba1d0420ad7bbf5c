"""Keys mean the same whichever keyboard layout is switched on."""

from collections.abc import Callable
from typing import NamedTuple

from textual import events

_LATIN = str.maketrans("йцукенгшщзхъфывапролджэячсмитьбю", "qwertyuiop[]asdfghjkl;'zxcvbnm,.")
# The digits' row on AZERTY, without Shift.
_DIGITS = str.maketrans("&é\"'(-è_ç", "123456789")


class Key(NamedTuple):
    """Something that can be done now. With a label it is in the key bar, and can be clicked."""

    keys: str
    """Their names, with spaces between."""
    act: Callable[[], object]
    label: str = ""
    cap: str = ""
    """How the key bar shows it, if not by its first name."""
    urgent: bool = False


def name_of(event: events.Key) -> str:
    if event.is_printable and event.character and event.key != "space":
        return latin(event.character)
    return event.key


def latin(character: str) -> str:
    return character.lower().translate(_DIGITS).translate(_LATIN)
