"""What every link does, and the link within one process."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from uno_protocol.problem import Problem

Deliver = Callable[[bytes], None]


class Link(Protocol):
    """It listens to one topic and sends to any. It may lose packets, but it never blocks."""

    trouble: Problem | None
    """Why it is down. It keeps trying."""

    async def open(self, topic: str, deliver: Deliver, changed: Callable[[], None]) -> None:
        """Returns after the first try. `changed` is called whenever it comes up or goes down."""

    def send(self, topic: str, packet: bytes) -> None: ...

    async def close(self) -> None: ...


class MemoryLink:
    """Links that share `listeners` reach each other, and no port is opened."""

    def __init__(self, listeners: dict[str, Deliver]) -> None:
        self.trouble: Problem | None = None
        self.listeners = listeners
        self._topic = ""

    async def open(self, topic: str, deliver: Deliver, changed: Callable[[], None]) -> None:
        self._topic = topic
        self.listeners[topic] = deliver

    def send(self, topic: str, packet: bytes) -> None:
        if deliver := self.listeners.get(topic):
            asyncio.get_running_loop().call_soon(deliver, packet)

    async def close(self) -> None:
        self.listeners.pop(self._topic, None)
