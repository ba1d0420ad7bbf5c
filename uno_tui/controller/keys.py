"""Keys: their names, and the same letters on every keyboard layout."""

from uno_tui.text.language import _

_LATIN = str.maketrans("йцукенгшщзхъфывапролджэячсмитьбю", "qwertyuiop[]asdfghjkl;'zxcvbnm,.")


def latin(key: str) -> str:
    """What the same key gives on a QWERTY layout. The name of a key stays as it is."""
    return key.lower().translate(_LATIN) if len(key) == 1 else key


def key_name(key: str) -> str:
    """A key as the player would name it."""
    words = {"enter": _("enter"), "escape": _("esc"), "space": _("space")}
    signs = {"up": "↑", "f1": "F1", "f8": "F8", "f9": "F9"}
    return (words | signs).get(key, key.replace("ctrl+", "^"))
