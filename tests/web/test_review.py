"""The review of the match just played, on a phone."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tools.harness.scenes import play_round
from tools.harness.web import Pages, WebTable, chromium, layout_faults

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(tmp_path_factory):
    async with chromium(tmp_path_factory.mktemp("browser")) as started:
        yield started


async def test_a_page_sees_its_review_come_and_returns_to_the_result(browser):
    async with Pages(browser) as pages:
        staged = WebTable(pages.sit, seats=3, set={"scoring": "none"})
        async with staged.running() as table:
            page = table.page
            await play_round(table)
            await page.get_by_role("button", name="review", exact=True).tap()
            await expect(page.get_by_role("progressbar", name="Looking at")).to_be_visible()
            await expect(page.locator(".balance li")).to_have_count(3, timeout=120_000)
            await expect(page.locator(".balance [data-own] .name")).to_have_text(table.names[0])
            assert await layout_faults(page) == []
            await page.go_back()
            await expect(page.get_by_role("button", name="rematch", exact=True)).to_be_visible()
