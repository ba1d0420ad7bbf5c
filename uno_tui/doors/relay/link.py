"""One page's stream through a relay, running, as a `PageLink`."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from uno_protocol.limits import SILENCE_S
from uno_protocol.page_stream import PageStream
from uno_tui.doors.relay.messages import ToRelayedPage, Words, deflated, least_bytes
from uno_tui.runtime.timer import WakeTimer
from uno_tui.web.messages import Frame
from uno_tui.web.site import words_in

LAST_WORD_S = 1.0
"""How long a page that is sent away has to acknowledge that."""


class RelayLink:
    """It ends when the page falls silent, unless it is the host that has lost the relay."""

    def __init__(
        self, stream: PageStream, publish: Callable[[bytes], None], is_cut_off: Callable[[], bool]
    ) -> None:
        self._stream, self._publish, self._is_cut_off = stream, publish, is_cut_off
        self._loop = asyncio.get_running_loop()
        self._timer = WakeTimer(self._pump)
        self._arrived: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._changed = asyncio.Event()
        self._has_ended = False
        self._language = ""
        self._pump()

    def receive(self, packet: bytes) -> None:
        """Raises Unreadable."""
        for message in self._stream.receive(packet, self._loop.time()):
            self._arrived.put_nowait(message)
        self._pump()

    def tell(self, message: ToRelayedPage) -> None:
        """Send without waiting."""
        self._stream.send(deflated(message), least_bytes(message))
        self._pump()

    async def send(self, message: ToRelayedPage) -> None:
        """After a frame, wait until another could leave: a slow page then skips some."""
        if self._has_ended:
            raise ConnectionResetError
        if not isinstance(message, Frame):
            self.tell(message)
        elif message.changes or message.log or message.effects:  # The stream has its own beat.
            if message.language != self._language:
                self._language = message.language
                self.tell(Words(message.language, words_in(message.language)))
            self.tell(message)
            await self._until(lambda: self._stream.has_room)

    async def messages(self) -> AsyncIterator[bytes]:
        while (message := await self._arrived.get()) is not None:
            yield message

    async def close(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(LAST_WORD_S):
                await self._until(lambda: self._stream.is_drained)
        self._end()

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not (self._has_ended or condition()):
            self._changed.clear()
            await self._changed.wait()

    def _pump(self) -> None:
        stream, now = self._stream, self._loop.time()
        if self._is_cut_off():
            stream.heard_at = now
        if now >= stream.heard_at + SILENCE_S:
            self._end()
        if not self._has_ended:
            for packet in stream.flush(now):
                self._publish(packet)
            self._timer.wake_by(stream.wake_at())
            self._changed.set()

    def _end(self) -> None:
        self._has_ended = True
        self._timer.cancel()
        self._arrived.put_nowait(None)
        self._changed.set()
