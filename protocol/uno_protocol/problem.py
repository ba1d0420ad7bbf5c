"""Failures that a person can act on. They are codes with fields: only the UI has a language."""

from collections.abc import Iterable


class Problem(Exception):
    """Something around the program went wrong: the network, the disk, the other side."""

    def __init__(self, code: str, /, **fields: object) -> None:
        super().__init__(code)
        self.code = code
        self.fields = fields


class BadInput(Problem):
    """What was typed, or a file that was named, is at fault."""


def nearest(word: str, choices: Iterable[str]) -> str:
    """The choice that a slip of the finger most likely stands for."""
    from difflib import get_close_matches

    return get_close_matches(word, list(choices), n=1, cutoff=0)[0]
