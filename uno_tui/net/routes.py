"""Several links that listen to one topic. The host and the client know them by number."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from uno_protocol.problem import Problem, ProblemCode
from uno_tui.net.link import Link

_TELLING: tuple[ProblemCode, ...] = ("login_refused", "proxy_forbids_port")


class Routes:
    """The links of one host or guest, each of which comes and goes by itself."""

    def __init__(
        self, topic: str, deliver: Callable[[int, bytes], None], changed: Callable[[int], None]
    ) -> None:
        self.links: list[Link] = []
        self._topic, self._deliver, self._changed = topic, deliver, changed
        self._is_muted = False
        self._opening: set[asyncio.Task[None]] = set()

    @property
    def all_were_tried(self) -> bool:
        return all(task.done() for task in self._opening)

    def start(self, links: Sequence[Link]) -> list[asyncio.Task[None]]:
        """Begin to open more links, and return the first try of each."""
        opening = []
        for route, link in enumerate(links, len(self.links)):
            opened = link.open(
                self._topic, partial(self._arrive, route), partial(self._report, route)
            )
            opening.append(asyncio.create_task(opened))
        self.links += links
        self._opening.update(opening)
        return opening

    async def add(self, links: Sequence[Link]) -> None:
        """Open more links. Returns as soon as one of them is up, or when all have failed once."""
        for first_try in asyncio.as_completed(self.start(links)):
            await first_try
            if trouble_of(links) is None:
                return

    async def wait_for_the_rest(self, seconds: float) -> None:
        """Give the links that are on their first try some more time."""
        await asyncio.wait(self._opening, timeout=seconds)

    def mute(self) -> None:
        """Pass nothing on any more."""
        self._is_muted = True

    def _arrive(self, route: int, packet: bytes) -> None:
        if not self._is_muted:
            self._deliver(route, packet)

    def _report(self, route: int) -> None:
        if not self._is_muted:
            self._changed(route)

    async def close(self, first: int = 0) -> None:
        """Close and forget the links from a given route on."""
        await asyncio.sleep(0)  # A link that has only just been started must see its close.
        closing, self.links[first:] = self.links[first:], []
        await asyncio.gather(*(link.close() for link in closing))


def trouble_of(links: Sequence[Link]) -> Problem | None:
    """None while any link is up. Otherwise the trouble that says most, or the first."""
    troubles = [link.trouble for link in links if link.trouble]
    if not troubles or len(troubles) < len(links):
        return None
    return next((each for code in _TELLING for each in troubles if each.code == code), troubles[0])
