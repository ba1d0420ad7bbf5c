"""The match just played, watched again on a phone."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tools.harness.chance import random_match
from tools.harness.scenes import play_round
from tools.harness.web import Pages, WebTable, chromium
from uno_protocol.requests import Say, Start, ToLobby
from uno_tui.storage.history import save_match

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(tmp_path_factory):
    async with chromium(tmp_path_factory.mktemp("browser")) as started:
        yield started


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def test_a_page_replays_its_own_match_keeps_its_seat_and_misses_no_deal(browser):
    save_match(random_match(1, names=("Private", "Past", "Game")), 0)
    async with Pages(browser) as pages:
        staged = WebTable(pages.sit, seats=3, set={"scoring": "none"})
        async with staged.running(dealt=False) as table:
            page, offer = table.page, button(table.page, "watch the replay")
            timeline, hands = page.get_by_role("progressbar"), page.locator(".open-hands li")
            await expect(page.locator(".person")).to_have_count(3)
            await expect(offer).to_have_count(0)
            await table.ask(0, Start())
            await expect(page.locator(".hand")).to_be_visible()
            await play_round(table)

            await offer.tap()
            await expect(hands.locator(".name")).to_have_text(table.names)
            await button(page, "next move").tap()
            await expect(timeline).to_have_attribute("aria-valuenow", "1")
            await button(page, "run").tap()
            await expect(timeline).not_to_have_attribute("aria-valuenow", "1")
            await button(page, "pause").tap()
            await button(page, "view").tap()
            await expect(hands).to_have_count(1)
            await table.ask(1, Say("see the end"))
            await expect(page.locator(".last-said")).to_contain_text("see the end")
            await timeline.locator("i").last.tap()
            await expect(timeline).to_have_attribute("aria-valuenow", str(len(table.steps)))
            await expect(page.locator(".replay .result")).to_be_visible()

            await page.go_back()
            await expect(button(page, "rematch")).to_be_visible()
            await table.ask(0, ToLobby())
            await expect(page.locator(".lobby")).to_be_visible()
            await offer.tap()
            await expect(hands).to_have_count(3)
            await table.ask(0, Start())
            await expect(page.locator(".held").first).to_be_visible()
            await expect(timeline).to_have_count(0)
