import pytest_asyncio

from tools.harness.web import Pages, chromium
from uno_tui.controller.context import Context


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(tmp_path_factory):
    async with chromium(tmp_path_factory.mktemp("browser")) as started:
        yield started


@pytest_asyncio.fixture(loop_scope="module")
async def pages(browser, monkeypatch):
    """The controller holds nothing back, so whatever is held back is held by the page."""
    monkeypatch.setattr(Context, "hold_keys", lambda *_args: None)
    async with Pages(browser) as opened:
        yield opened
