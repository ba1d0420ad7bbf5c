"""Ratings in words."""

from uno_tui.text.language import _


def rating_text(shown: int, is_guess: bool) -> str:
    """A rating as it is written everywhere. One that is still a guess has a question mark."""
    return f"{shown}?" if is_guess else str(shown)


def guess_note() -> str:
    """What that question mark means, for wherever one is shown."""
    return _("? Still a guess: more matches will tell.")


def rating_aloud(shown: int, is_guess: bool) -> str:
    """The same for plain mode, since a voice would make nothing of the question mark."""
    return _("about {rating}", rating=shown) if is_guess else str(shown)
