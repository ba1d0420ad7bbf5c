"""The hint, the order of the hand, the second tap and the buzz, on a phone."""

from functools import partial

import pytest
from playwright.async_api import expect

from tests.web.test_phone import button, option, running
from tools.harness.running import until
from tools.harness.web import WebTable, layout_faults
from uno_protocol.requests import AllowHints

pytestmark = pytest.mark.asyncio(loop_scope="module")

_BUZZES = """
window.buzzes = 0;
navigator.vibrate = () => buzzes++;
window.idle = 0;
const now = performance.now.bind(performance);
performance.now = () => now() + idle;
"""


async def test_the_bulb_lifts_a_card_and_says_why(pages):
    async with WebTable(pages.sit, ["R1 B1 B2 W", "Y1 Y2 Y4"]).running() as table:
        page = table.page
        await table.ask(0, AllowHints(True))
        await button(page, "hint").tap()
        await expect(page.locator(".note")).to_contain_text("It leaves you with fewer cards.")
        assert await layout_faults(page) == []
        await page.locator(".held[aria-pressed]").tap()
        await until(lambda: table.steps == ["0 play R1"])


async def test_the_browser_remembers_the_order_and_the_second_tap(pages):
    async with WebTable(pages.sit, ["R9 G3 B1 W", "Y1 Y2 Y4"]).running() as table:
        page = table.page
        await button(page, "menu").tap()
        await option(page, "Settings").tap()
        await page.get_by_label("Sort the hand").select_option(label="by number")
        await page.get_by_label("Tap twice to play a card").select_option(label="yes")
        await page.wait_for_function(
            """() => JSON.stringify(localStorage).match(/confirm..:true/)"""
        )
        await page.reload()
        await expect(page.locator(".held").first).to_have_attribute("aria-label", "blue 1")
        await button(page, "red 9").tap()
        await expect(button(page, "red 9")).to_have_attribute("aria-pressed", "true")
        assert table.steps == []
        await button(page, "red 9").tap()
        await until(lambda: table.steps == ["0 play R9"])


async def test_a_phone_buzzes_on_a_turn_only_if_it_has_been_left_alone(pages):
    sit = partial(pages.sit, before=running(_BUZZES))
    async with WebTable(sit, ["R1 R2 R4 R5", "R6 R7 R8 R9"]).running() as table:
        page = table.page
        for own, other, following, buzzes in ((1, 6, 2, 0), (2, 7, 4, 1)):
            await button(page, f"red {own}").tap()
            await expect(button(page, f"red {own}")).to_have_count(0)
            await page.evaluate(f"idle = {buzzes * 11_000}")
            await table.move(f"1 play R{other}")
            await button(page, f"red {following}").and_(page.locator("[data-fits]")).wait_for()
            assert await page.evaluate("buzzes") == buzzes
