"""The first three of a tournament, on their steps."""

from collections.abc import Sequence

from uno_protocol.text import cells
from uno_tui.text.layout import cut
from uno_tui.text.lines import Line, text_of
from uno_tui.ui.table.canvas import aligned

_PLACES = 3
_LEFT_TO_RIGHT = (2, 1, 3)
_COLOURS = {1: "Y", 2: "B", 3: "R"}
_WIDEST_STEP = 20


def podium(names: Sequence[str], width: int) -> list[Line]:
    """Of the first three names. Each stands a row below the one before."""
    wide = min(_WIDEST_STEP, width // _PLACES)
    margin = (" " * ((width - wide * _PLACES) // 2), "text")
    steps = [_step(place, names[place - 1], wide) for place in _LEFT_TO_RIGHT]
    return [[margin, *left, *middle, *right] for left, middle, right in zip(*steps, strict=True)]


def _step(place: int, name: str, wide: int) -> list[Line]:
    colour = _COLOURS[place]
    if place == 1 and cells(name) + 4 < wide:
        name = f"★ {name} ★"
    label = aligned(text_of(cut([(name, "text")], wide - 1)), wide)
    block, before = f"edge.{colour}", (wide - 3) // 2
    number = [
        ("█" * before, block),
        (f" {place} ", f"card.{colour}"),
        ("█" * (wide - 3 - before), block),
    ]
    above: list[Line] = [[(" " * wide, "text")]] * (place - 1)
    below: list[Line] = [[("█" * wide, block)]] * (_PLACES - place)
    return [*above, [(label, "accent" if place == 1 else "strong")], number, *below]
