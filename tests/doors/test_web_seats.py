"""Seats as a phone shows them: a new name, a removal that is undone, and a full table."""

import pytest
from playwright.async_api import expect

from tests.doors.test_web_page import browser, button, option, pages  # noqa: F401
from tools.harness.web import WebTable
from uno_protocol.requests import WantSeat

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def choose(page, *labels):
    await button(page, "menu").tap()
    for label in labels:
        await option(page, label).tap()


async def test_a_mistyped_name_is_changed_for_good(pages):  # noqa: F811
    async with WebTable(pages.sit, seats=2).running(dealt=False) as table:
        page = await pages.sit(table.link, "Eev")
        await choose(page, "Change your name")
        await page.get_by_role("textbox", name="Your name").fill("Eve")
        await page.keyboard.press("Enter")
        for each in (page, table.page):
            await expect(each.locator(".person .name").last).to_have_text("Eve")
        await page.reload()
        await expect(page.locator(".person .name")).to_have_text(["Di", "Chloé", "Eve"])


async def test_one_who_was_removed_by_mistake_is_let_back_to_the_closed_table(pages):  # noqa: F811
    async with WebTable(pages.sit, seats=2).running(dealt=False) as table:
        eve = await pages.sit(table.link, "Eve")
        await choose(table.page, "Players", "Remove Eve", "Remove Eve")
        await expect(eve.locator(".sentence")).to_contain_text("ask them to let you come back")
        await expect(table.page.locator(".lobby")).to_contain_text("closed to newcomers")
        await expect(table.page.locator(".lobby")).not_to_contain_text(table.link)
        await choose(table.page, "Players", "Let Eve come back")
        await table.settle()
        await button(eve, "Go to the table").tap()
        await expect(eve.locator(".person .name")).to_have_text(["Di", "Chloé", "Eve"])


async def test_one_who_finds_the_table_full_is_told_and_then_seated(pages):  # noqa: F811
    async with WebTable(pages.sit, seats=10).running(dealt=False) as table:
        kim = await pages.sit(table.link, "Kim")
        await expect(kim.locator(".prompt")).to_contain_text("number 1 in the queue")
        await table.ask(1, WantSeat(False))
        await expect(kim.locator(".person[data-watching] .name")).to_have_text("Chloé")
