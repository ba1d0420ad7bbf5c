"""Nothing on the page is cut off or covered: on any screen, in any language, on any phone.

With UNO_TUI_PICTURES set to a folder, each screen is also saved there in Russian, to be looked at.
"""

import os
from pathlib import Path

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.web.screens import screens_at_a_table, screens_at_the_door
from tools.harness.web import DESKTOP, LAYOUT_FAULTS, PHONE, Pages, WebTable
from uno_tui.languages import LANGUAGES

pytestmark = pytest.mark.asyncio(loop_scope="module")

SIZES = {
    "small": (360, 640),
    "tall": (390, 844),
    "on-its-side": (844, 390),
    "small-on-its-side": (640, 360),
    "desktop": (1280, 800),
}
GOLD = "rgb(255, 205, 56)"

# The page's socket is the test's to speak through. A hidden page draws at once, and paints nothing.
# It gives signs of life as a door does, or the page would hang up while it waits for its test.
_WITHOUT_A_DOOR = """
window.WebSocket = class { constructor() { window.socket = this } send() {} close() {} };
const data = JSON.stringify({ is: "frame", changes: {}, log: [], effects: [] });
setInterval(() => window.socket?.onmessage?.({ data }), 1000);
Object.defineProperty(document, "hidden", { value: true });
"""
_SHOW = f"""async (screens) => {{
  const layoutFaults = ({LAYOUT_FAULTS}
  );
  return screens.map(([name, language, message, inView, openedBy]) => {{
    document.querySelector(".talk[data-open] header button")?.click();
    document.querySelector('.game:has(> .reactions) [data-key="react"]')?.click();
    if (!socket.onmessage) document.querySelector(".entrance button").click();
    socket.onmessage({{ data: message }});
    const opener = openedBy && document.querySelector(openedBy);
    if (opener?.offsetWidth) opener.click();
    return layoutFaults(inView).map((fault) => `${{name}} (${{language}}): ${{fault}}`);
  }}).flat();
}}"""
_RESTYLE = """(rules) => {
  document.adoptedStyleSheets = [new CSSStyleSheet()];
  document.adoptedStyleSheets[0].replaceSync(rules);
}"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def showroom(browser, tmp_path_factory):
    """A page for fingers, one for a mouse and keys, and all that they are to show."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            patch.setenv(name, str(home))
        screens = await screens_at_a_table()
        table = WebTable(None, seats=1)
        await table.host()
        async with Pages(browser) as pages:
            pages.push_async_callback(table.stop)
            screens += await screens_at_the_door(table.link)

            async def opened(device):
                page = await pages.open(
                    table.link, device, lambda page: page.add_init_script(_WITHOUT_A_DOOR)
                )
                await page.wait_for_function("() => window.socket")
                return page

            yield await opened(PHONE), await opened(DESKTOP), screens


async def faults_of(page, screens, size):
    await page.set_viewport_size(dict(zip(("width", "height"), SIZES[size], strict=True)))
    return await page.evaluate(_SHOW, [list(each) for each in screens])


@pytest.mark.parametrize("size", SIZES)
async def test_nothing_is_cut_off_or_covered(showroom, size):
    phone, desktop, screens = showroom
    page = desktop if size == "desktop" else phone
    assert {each.language for each in screens} == set(LANGUAGES)
    faults = await faults_of(page, screens, size)
    if folder := os.environ.get("UNO_TUI_PICTURES"):
        for screen in screens:
            if screen.language == "ru":
                await faults_of(page, [screen], size)
                await page.screenshot(path=Path(folder, size, f"{screen.name}.png"))
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


@pytest.mark.parametrize(
    ("name", "harm", "found"),
    [
        ("five buttons", ".title { white-space: nowrap; overflow: hidden }", "cut off: title"),
        ("five buttons", ".bottom .button { font-size: 20px }", "spills: button"),
        ("five buttons", ".bottom { translate: 0 -50px }", "covered by hand: button"),
        ("five buttons", ".round { min-width: 30px }", "small: round"),
        ("Flip for 4", ".count { position: absolute; bottom: -20px }", "covered by count: name"),
        ("bubble at seat 2", ".bubble { top: 170px; left: 100px }", "overlaps bubble: pile"),
        ("29 cards", ".hand { max-height: 100px }", "out of view: held"),
        ("result with a dare", ".result { height: 500px }", "out of view: remarks"),
        ("editor", "select { max-width: 90px }", "cut off: field"),
        ("menu", ".option { width: 80px }", "word broken: option"),
    ],
)
async def test_the_measure_finds_each_kind_of_fault(showroom, name, harm, found):
    page, _desktop, screens = showroom
    screen = next(each for each in screens if (each.name, each.language) == (name, "ru"))
    await page.evaluate(_RESTYLE, harm.replace(";", " !important;").replace(" }", " !important }"))
    try:
        faults = await faults_of(page, [screen], "small")
    finally:
        await page.evaluate(_RESTYLE, "")
    assert any(found in each for each in faults), faults


@pytest.mark.parametrize("size", ["small", "on-its-side", "desktop"])
async def test_draw_is_in_one_place_whatever_else_is_on_offer(showroom, size):
    phone, desktop, screens = showroom
    page, places = desktop if size == "desktop" else phone, []
    for screen in screens:
        if screen.language == "fr" and screen.name in ("five buttons", "colour wheel", "picking"):
            await faults_of(page, [screen], size)
            places.append(await page.locator('.bottom [data-key="draw"]').bounding_box())
    assert places == places[:1] * 3


async def test_play_stands_out_and_a_knock_out_is_no_good_news(showroom):
    page, _desktop, screens = showroom
    by_name = {each.name: each for each in screens if each.language == "en"}
    await faults_of(page, [by_name["picking"]], "tall")
    await expect(page.locator('[data-key="play"]')).to_have_css("background-color", GOLD)
    await faults_of(page, [by_name["knocked out"]], "tall")
    await expect(page.locator('.left-over [data-role="bad"]')).to_have_text("knocked out")
