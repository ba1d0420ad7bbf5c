"""The real app at a real table in one process, with a position of the test's choosing."""

from contextlib import asynccontextmanager
from itertools import count

from tools.harness.running import ON_LOOPBACK, until
from tools.harness.seated import StagedTable
from uno_protocol.rules import Rules
from uno_tui.controller.display import ActionId
from uno_tui.controller.intents import Do
from uno_tui.flows.plan import Plan
from uno_tui.host.policies import WITH_SCREEN
from uno_tui.host.saved_table import TableOptions
from uno_tui.storage.settings import Settings
from uno_tui.ui.app import UnoApp
from uno_tui.ui.screens.table import TableScreen


def new_app(
    mode="home",
    options=None,
    name="Di",
    language="en",
    theme="dark",
    ascii=False,
    animations=False,
    **plan,
):
    """Its clock jumps a second at every look, so no key comes too soon."""
    options = options or TableOptions("classic", Rules(), WITH_SCREEN, pace_s=0, level="easy")
    settings = Settings(name, language, theme=theme, ascii=ascii, animations=animations)
    app = UnoApp(Plan(mode, options, ON_LOOPBACK, **plan), settings)
    app.clock = count().__next__
    return app


def shown(app):
    """The text of the top screen. Of a dialog, only what is inside its box."""
    if not app.screen_stack:
        return ""
    strips = app.screen._compositor.render_strips()
    area = box.region if (box := getattr(app.screen, "box", None)) else app.screen.region
    rows = [
        " " * area.x + strip.crop(area.x, area.right).text if y in area.line_range else ""
        for y, strip in enumerate(strips)
    ]
    return "\n".join(rows).replace("\u00a0", " ")


async def see(app, text):
    try:
        await until(lambda: text in shown(app))
    except TimeoutError:
        raise AssertionError(f"{text!r} never appeared on\n{shown(app)}") from None


async def find(pilot, text, last=False):
    await see(pilot.app, text)
    await pilot.pause()
    rows = list(enumerate(shown(pilot.app).split("\n")))
    y, row = next((y, row) for y, row in (rows[::-1] if last else rows) if text in row)
    return row.index(text), y


async def click_on(pilot, text, last=False):
    await pilot.click(offset=await find(pilot, text, last))


async def press(pilot, *keys):
    """Besides keys, "do:rules" stands for the button with that id."""
    for key in keys:
        if key.startswith("do:"):
            pilot.app.screen.send(Do(ActionId(key.removeprefix("do:"))))
            await pilot.pause()
        else:
            await pilot.press(key)
            await pilot.app.keys.waiting.join()
    await pilot.pause()


def session_of(app):
    screens = (each for each in app.screen_stack if isinstance(each, TableScreen))
    return next((each.binding.session for each in screens), None)


class Stage(StagedTable):
    """The app hosts and has seat 0. The other seats are guests whom the test plays."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.app = new_app("host", name=self.names[0], to_open=self.to_open, **self.more)

    async def sit_down(self):
        app = self.app
        await until(lambda: isinstance(app.screen, TableScreen) and app.screen.shown.lobby)
        self.screen = app.screen
        return session_of(app)

    async def press(self, *keys):
        for key in keys:
            await press(self.pilot, key)
            await self.settle()
        await self.pilot.pause()

    @asynccontextmanager
    async def running(self, size=(80, 24), dealt=True):
        async with self.app.run_test(size=size) as self.pilot:
            await (self.deal() if dealt else self.gather())
            await self.pilot.pause()
            try:
                yield self
            finally:
                await self.send_guests_home()
