"""A click counts only for what has been under the mouse long enough to have been aimed at."""

from collections.abc import Callable
from math import inf
from typing import Generic, TypeVar

from textual.geometry import Offset, Region

from uno_tui.controller.context import REACTION_S
from uno_tui.controller.intents import Intent, Press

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


class RecentSpots(RecentLayouts[list[tuple[Region, Intent]]]):
    """The places on a canvas that can be clicked. Later ones lie over earlier ones."""

    def __init__(self) -> None:
        super().__init__([])

    def aimed_at(self, point: Offset, now: float) -> Intent | None:
        """What a click means, or None if that has only just changed."""

        def under_mouse(spots: list[tuple[Region, Intent]]) -> Intent:
            found = (intent for area, intent in spots[::-1] if area.contains_point(point))
            return next(found, Press(""))

        return under_mouse(self._layouts[-1][1]) if self.agree_on(under_mouse, now) else None
