"""Keys in the order typed, and the same on every keyboard layout."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

from uno_tui.controller.keys import latin


def typed(event: events.Key) -> str:
    """The character of a key, on whatever layout. Empty for the space bar and for other keys."""
    return (event.character or "").strip(" ") if event.is_printable else ""


class KeyQueue:
    """Hands Textual one key at a time, each when the last has had its whole effect.

    Textual picks the widget for a key as soon as it reads it. Of "hi" in one packet, "i" would
    go to the table, since the chat that "h" opens has no focus yet.
    """

    def __init__(self, app: App[Any], deliver: Callable[[events.Event], Awaitable[None]]) -> None:
        self.waiting: asyncio.Queue[events.Key | events.Paste] = asyncio.Queue()
        self.open = asyncio.Event()
        """Cleared while the screen that the next key is for has yet to appear."""
        self._app, self._deliver = app, deliver

    async def run(self) -> None:
        while True:
            event = await self.waiting.get()
            while not self.open.is_set():
                await self.open.wait()
                await self._settle()
            await self._deliver(self._on_qwerty(event))
            await self._settle()
            self.waiting.task_done()

    def _on_qwerty(self, event: events.Key | events.Paste) -> events.Event:
        """The same key on a QWERTY layout, unless it is being typed into a text box."""
        focused = self._app.focused
        if isinstance(event, events.Key) and event.character and event.is_printable:
            typing = focused and focused.check_consume_key(event.key, event.character)
            if not typing and (key := latin(event.character)) != event.character:
                return events.Key(key, event.character)
        return event

    async def _settle(self) -> None:
        """Wait until a key has bubbled up from the focus, and so has any message that it caused."""
        app, passes = self._app, 0
        while app.screen_stack and passes < (2 if app.focused else 1):
            target = app.focused or app.screen
            for node in target.ancestors_with_self:
                await _emptied(node)
            same = app.screen_stack and target is (app.focused or app.screen)
            passes = passes + 1 if same else 0


async def _emptied(node: MessagePump) -> None:
    """Wait until a node has handled the messages that it has now, or has closed."""
    handled = asyncio.Event()

    def on_closed(_task: object) -> None:
        handled.set()

    if node.call_later(handled.set):
        tasks = [] if isinstance(node, App) else [node.task]
        for task in tasks:
            task.add_done_callback(on_closed)
        await handled.wait()
        for task in tasks:
            task.remove_done_callback(on_closed)
