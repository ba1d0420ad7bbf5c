"""A real club's hall on a phone."""

import pytest
from playwright.async_api import expect

from tools.harness.clubs import arrive, asked_for
from tools.harness.running import Running, until
from tools.harness.web import Pages, with_web_door
from uno_protocol.requests import Say, Start
from uno_tui.runtime.hosting.place import open_place

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_page_watches_from_the_hall_comes_back_and_opens_a_table(browser):
    flags = "--headless", "--club", "Lunch", "--web", 0
    async with Running() as running, Pages(browser) as pages:
        place = await open_place(asked_for(*flags), with_web_door)
        running.push_async_callback(place.close, "broken_off")
        ann, _bob = [(await arrive(running, place, name)).guest for name in ("Ann", "Bob")]
        ann.ask(Say("only for this table"))
        ann.ask(Start())
        await until(lambda: ann.table.stage == "play")

        page = await pages.sit(place.web.link, "Cyd")
        await page.locator(".listed", has_text="Ann").tap()
        await page.get_by_role("button", name="Watch", exact=True).tap()
        await expect(page.locator(".seat")).to_have_count(2)
        await page.get_by_role("button", name="to the hall").tap()
        await expect(page.locator(".present li")).to_have_count(3)
        await expect(page.locator(".talk li")).to_have_count(0)

        await page.keyboard.press("ArrowDown")
        await expect(page.locator(".listed[data-cursor]")).to_contain_text("Table 1")
        await page.locator(".free-place").tap()
        await page.locator(".option", has_text="Flip").tap()
        await expect(page.locator(".title")).to_contain_text("Table 2 · Flip")
        await page.reload()
        await expect(page.locator(".title")).to_contain_text("Table 2 · Flip")
