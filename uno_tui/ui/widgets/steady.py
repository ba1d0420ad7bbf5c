"""A click counts only for what has been under the mouse long enough to have been aimed at."""

from collections.abc import Callable
from math import inf
from typing import Generic, TypeVar

from uno_tui.controller.context import REACTION_S

Layout = TypeVar("Layout")


class RecentLayouts(Generic[Layout]):
    """The layouts that a widget has had in the time that it takes to react."""

    def __init__(self, empty: Layout) -> None:
        self._layouts = [(-inf, empty)]
        """Each with the time from which it was shown, oldest first."""

    def add(self, layout: Layout, now: float) -> None:
        self._forget(now)
        if layout != self._layouts[-1][1]:
            self._layouts.append((now, layout))

    def agree_on(self, look_up: Callable[[Layout], object], now: float) -> bool:
        """Whether the same thing is found in all of them."""
        self._forget(now)
        first, *later = (look_up(layout) for _since, layout in self._layouts)
        return all(each == first for each in later)

    def _forget(self, now: float) -> None:
        while self._layouts[1:] and self._layouts[1][0] <= now - REACTION_S:
            del self._layouts[0]
