"""A table with a web door, and pages at it: in a real browser, or as bare WebSockets."""

import asyncio
import json
import os
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from msgspec.structs import replace
from playwright.async_api import async_playwright, expect
from websockets.asyncio.client import connect

from tools.harness.programs import need
from tools.harness.running import ON_LOOPBACK
from tools.harness.seated import PILE, StagedTable
from tools.harness.terminal import PATIENCE_S
from uno_protocol.page_channel import PAGE_VERSION
from uno_tui.doors.http.door import open_web_door
from uno_tui.runtime.hosting.place import open_place
from uno_tui.runtime.hosting.table_config import read_table
from uno_tui.runtime.playing.session import Session

WITH_WEB = replace(ON_LOOPBACK, web=True, web_port=0)
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]

LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text().strip().removesuffix(";")
_AFTER_DUE_THOUGHT = 'Object.defineProperty(UIEvent.prototype, "timeStamp", { value: Infinity })'

expect.set_options(timeout=1000 * PATIENCE_S)


async def with_web_door(hosted):
    hosted.web = await open_web_door(hosted)


@asynccontextmanager
async def chromium(home):
    """Without the browser's windows and profiles, which nearly double the cost of a page."""
    env = {"HOME": str(home), "PATH": os.environ["PATH"]}
    program = need("chromium-headless-shell")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=_QUIET, env=env)
        yield browser
        await browser.close()


class Pages(AsyncExitStack):
    """Opens pages, each on a device of its own. An error in a script fails the test."""

    def __init__(self, browser):
        super().__init__()
        self.browser, self.errors = browser, []
        self.callback(self._check)

    async def open(self, link, device=PHONE, before=None, means_every_tap=True, **more):
        """`before` is given the page before it loads. A test taps faster than a person can see,
        so unless it says otherwise, each tap is dated long after all that has been drawn."""
        options = {"reduced_motion": "reduce", "locale": "en-GB"} | device | more
        context = await self.browser.new_context(**options)
        self.push_async_callback(context.close)
        context.set_default_timeout(1000 * PATIENCE_S)
        page = await context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._note_violation)
        if means_every_tap:
            await page.add_init_script(_AFTER_DUE_THOUGHT)
        if before:
            await before(page)
        await page.goto(link)
        return page

    async def sit(self, link, name, device=PHONE, **more):
        page = await self.open(link, device, **more)
        await page.locator(".question input").fill(name)
        await page.keyboard.press("Enter")
        await page.locator(".game").wait_for()
        return page

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def _check(self):
        assert self.errors == []


async def layout_faults(page):
    """What is cut off or covered, and what is too small for a thumb."""
    return await page.evaluate(LAYOUT_FAULTS, [])


class WebTable(StagedTable):
    """Seat 0, the owner's, is played by `enter(link, name)`, whose result becomes `page`."""

    def __init__(self, enter, hands=None, network=WITH_WEB, **more):
        super().__init__(hands, network=network, **({"draw": PILE} if hands else {}) | more)
        self.to_open = self.to_open._replace(
            config=replace(self.to_open.config, door_key=b"d" * 32)
        )
        self._enter = enter

    @property
    def link(self):
        return self.hosted.web.link

    @property
    def inside(self):
        return list(self.hosted.web._admission.inside)

    async def host(self):
        self.hosted = await open_place(self.to_open, with_web_door)

    async def sit_down(self):
        await self.host()
        self.page = await self._enter(self.link, self.names[0])
        return Session(self.inside[0]._binding.session.guest, hosted=self.hosted)

    async def stop(self, for_good=False):
        await self.send_guests_home()
        await self.hosted.close("for_good" if for_good else "broken_off")

    async def resume(self):
        self.to_open = read_table(self.hosted.store.path)
        await self.host()
        self.table = self.hosted.table.host.table

    @asynccontextmanager
    async def running(self, dealt=True):
        try:
            await (self.deal() if dealt else self.gather())
            yield self
        finally:
            await self.stop()


class BarePage:
    """What a page says and hears, with no browser."""

    def __init__(self, socket):
        self.socket, self.heard = socket, []
        self.display, self.log, self.token, self.end = {}, [], None, None

    @classmethod
    async def open(cls, link, origin=None, **hello):
        address, _, token = link.partition("#")
        socket = await connect(f"ws{address[4:]}socket", origin=origin, proxy=None)
        page = cls(socket)
        await page.send(**{"token": token, "version": PAGE_VERSION} | hello)
        return page

    @classmethod
    async def sit(cls, link, name, option="submit", **hello):
        page = await cls.open(link, **hello)
        await page.until(lambda: page.display.get("question"))
        await page.answer(option, name)
        await page.until(lambda: page.display["stage"] != "connecting")
        return page

    async def send(self, **message):
        await self.socket.send(json.dumps(message))

    async def answer(self, option, value=""):
        question = self.display["question"]["id"]
        await self.send(**{"is": "answer"}, question=question, option=option, value=value)

    async def until(self, condition):
        """Take in messages until the condition holds, and return its value."""
        async with asyncio.timeout(PATIENCE_S):
            while not (value := condition()):
                self._take(await self.socket.recv())
        return value

    async def ending(self):
        end = await self.until(lambda: self.end)
        return end["text"], end["comes_back"]

    def _take(self, text):
        self.heard.append(text)
        match message := json.loads(text):
            case {"is": "seat"}:
                self.token = message["token"]
            case {"is": "end"}:
                self.end = message
            case {"is": "frame"}:
                self.display |= message["changes"]
                self.log = ([] if message["afresh"] else self.log) + message["log"]
