"""Plain mode at a staged table, with a list for its output."""

import asyncio
from contextlib import asynccontextmanager

from tools.harness.running import until
from tools.harness.seated import PILE, StagedTable
from uno_tui.controller.binding import Binding
from uno_tui.controller.profile import OWN_FILES, Medium, Profile
from uno_tui.plain.console import Console
from uno_tui.plain.line_input import LineInput
from uno_tui.plain.sitting import Sitting
from uno_tui.runtime.playing.session import host_table
from uno_tui.storage.settings import Settings
from uno_tui.text.language import using


class Ear(Console):
    """A console that keeps what is said, and knows when plain mode has nothing left to do."""

    def __init__(self, **settings):
        profile = Profile(Settings(**{"language": "en"} | settings), Medium.LINES, OWN_FILES)
        self.said, self._is_paused = [], False
        super().__init__(profile, LineInput(), self.said.append)

    async def pause(self, at_most_s=None):
        self._is_paused = True
        await super().pause(at_most_s)
        self._is_paused = False

    async def heard(self, task):
        """What has been said since the last call."""
        await until(lambda: task.done() or (self._is_paused and not self.lines.changed.is_set()))
        if task.done():
            task.result()
        said, self.said[:] = [*self.said], []
        return said

    def type(self, *lines):
        self.lines.feed("".join(f"{line}\n" for line in lines).encode())


class Listener(StagedTable):
    async def sit_down(self):
        self.ear = Ear(name=self.names[0], **self.more)
        session = await host_table(self.to_open, self.names[0], None, None)
        with using(self.ear.profile.locale):
            sitting = Sitting(Binding(session, self.ear.profile), self.ear)
            self.sitting = asyncio.create_task(sitting.run())
        return session

    async def heard(self):
        said = await self.ear.heard(self.sitting)
        await self.settle()
        return said + await self.ear.heard(self.sitting)

    async def type(self, *lines):
        """Returns the answer to these lines alone."""
        await self.heard()
        self.ear.type(*lines)
        return await self.heard()

    async def after(self, *steps):
        await self.heard()
        await self.move(*steps)
        return await self.heard()

    @asynccontextmanager
    async def running(self, dealt=True):
        await (self.deal() if dealt else self.gather())
        try:
            yield self
        finally:
            self.sitting.cancel()
            await self.send_guests_home()
            await self.session.end()


def listening(hand, others=("Y1 Y2 Y4", "G1 G2 G4"), dealt=True, **more):
    """Di, Chloé and Boris, and a red 3 on the discards."""
    return Listener([hand, *others], **{"draw": PILE} | more).running(dealt)
