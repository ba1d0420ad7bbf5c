"""The page as a phone meets it: hasty fingers, Back, a screen reader, and a link that drops."""

import re
from functools import partial

import pytest
from aiohttp.web import BaseRequest
from playwright.async_api import expect

from tools.harness.running import until
from tools.harness.web import PHONE, WebTable
from uno_protocol.requests import Say

pytestmark = pytest.mark.asyncio(loop_scope="module")

# The page's clock stands still unless the test moves it, and each tap is dated by it.
_OWN_CLOCK = """
window.now = 0;
performance.now = () => now;
Object.defineProperty(UIEvent.prototype, "timeStamp", { get: () => now });
window.sent = [];
const { send } = WebSocket.prototype;
WebSocket.prototype.send = function (data) { sent.push(JSON.parse(data)); send.call(this, data) };
"""
# The page hears of a scroll with the next frame.
_SCROLL_TO = """(target) => {
  target.scrollIntoView({ block: "nearest", behavior: "instant" });
  return new Promise(requestAnimationFrame);
}"""
_NAME_IN_FOCUS = "document.activeElement.ariaLabel ?? document.activeElement.firstChild.textContent"


def running(script):
    return lambda page: page.add_init_script(script)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def option(page, label):
    return page.locator("dialog .option", has_text=label)


class Finger:
    """Taps at a point, as a person does, and not at whatever has become of an element."""

    def __init__(self, page):
        self.page = page

    @staticmethod
    def sitting(pages):
        return partial(pages.sit, before=running(_OWN_CLOCK), means_every_tap=False)

    async def wait(self, milliseconds):
        await self.page.evaluate(f"now += {milliseconds}")

    async def aim(self, target):
        await target.wait_for()
        await target.evaluate(_SCROLL_TO)
        box = await target.bounding_box()
        self._point = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    async def tap(self):
        """Returns the intents that the page has sent for it."""
        await self.page.evaluate("sent.length = 0")
        await self.page.touchscreen.tap(*self._point)
        return await self.page.evaluate("sent")

    async def choose(self, target):
        await self.aim(target)
        await self.wait(300)
        return await self.tap()


async def test_no_second_tap_lands_on_what_the_first_one_put_there(pages):
    async with WebTable(Finger.sitting(pages), ["W B1 B2", "Y1 Y2"]).running() as table:
        page, finger = table.page, Finger(table.page)
        # The menu's backdrop comes under the finger.
        assert await finger.choose(button(page, "menu"))
        await expect(page.get_by_role("dialog")).to_be_visible()
        await finger.wait(299)
        assert await finger.tap() == []
        # An option opens another question, and closing one uncovers what was under it.
        assert await finger.choose(option(page, "Settings"))
        await expect(page.locator(".field").first).to_be_visible()
        assert await finger.tap() == [] and not await page.locator("select:focus:open").count()
        assert await finger.choose(button(page, "close"))
        await expect(option(page, "Settings")).to_be_visible()
        assert await finger.tap() == []
        assert await finger.choose(button(page, "close"))
        await expect(page.get_by_role("dialog")).to_be_hidden()
        assert await finger.tap() == []

        # The colour wheel lies over the pile.
        await finger.choose(button(page, "Wild"))
        await page.locator(".inline-choice").wait_for()
        await finger.choose(button(page, "cancel"))
        await expect(page.locator(".inline-choice")).to_be_hidden()
        await finger.aim(page.locator(".pile"))
        assert await finger.tap() == []
        await finger.wait(300)
        assert await finger.tap() == [{"is": "do", "action": "draw"}]


async def test_a_late_tap_on_catch_draws_nothing_and_what_stays_can_be_tapped_at_once(pages):
    hands = ["R1 B2 B4", "R8 R9"]
    async with WebTable(Finger.sitting(pages), hands, turn=1).running() as table:
        page, finger = table.page, Finger(table.page)
        await table.move("1 play R8")
        await finger.aim(page.locator('[data-key="catch"][data-urgent]'))
        draw_was_at = await button(page, "draw").bounding_box()
        await finger.wait(1000)
        await table.move("1 uno")
        await expect(page.locator('[data-key="catch"][data-urgent]')).to_be_hidden()
        assert {"is": "do", "action": "draw"} not in await finger.tap()
        assert await button(page, "draw").bounding_box() == draw_was_at
        await table.ask(1, Say("phew"))
        await page.locator(".bubble").wait_for()
        await finger.aim(button(page, "red 1"))
        assert [each["code"] for each in await finger.tap()] == ["R1"]


async def test_a_second_enter_does_not_choose_what_the_first_one_brought_up(pages):
    async with WebTable(Finger.sitting(pages), seats=2).running(dealt=False) as table:
        page, finger = table.page, Finger(table.page)
        await finger.choose(button(page, "add a bot"))
        await expect(option(page, "Plays soundly")).to_be_focused()
        await page.keyboard.press("Enter")
        assert [each["is"] for each in await page.evaluate("sent")] == ["do"]
        await finger.wait(300)
        await page.keyboard.press("Enter")
        await expect(page.locator(".person")).to_have_count(3)


async def test_a_tap_outside_closes_a_menu_but_not_the_rules_editor(pages):
    async with WebTable(pages.sit, seats=2).running(dealt=False) as table:
        page = table.page
        await button(page, "rules").tap()
        await option(page, "House rules").wait_for()
        await page.touchscreen.tap(20, 20)
        await expect(page.get_by_role("dialog")).to_be_hidden()
        await button(page, "rules").tap()
        await option(page, "House rules").tap()
        await page.locator('[data-key="jump_in"] select').select_option(label="yes")
        await page.touchscreen.tap(20, 20)
        await button(page, "use these rules").tap()
        await until(lambda: table.table.saved.rules.jump_in)


_KEEP_SOCKET = """const { send } = WebSocket.prototype;
WebSocket.prototype.send = function (data) { send.call(window.socket = this, data) }"""


async def lose_the_link(page):
    await page.evaluate("() => { socket.close(); socket = null }")
    await page.wait_for_function("() => socket")


async def test_changes_to_the_rules_outlast_a_lost_link_but_not_going_back(pages):
    sit = partial(pages.sit, before=running(_KEEP_SOCKET))
    async with WebTable(sit, seats=2).running(dealt=False) as table:
        page = table.page
        jump_in = page.locator('[data-key="jump_in"]')
        await button(page, "rules").tap()
        await option(page, "House rules").tap()
        await jump_in.locator("select").select_option(label="yes")
        await expect(jump_in).to_have_attribute("data-changed", "")
        await lose_the_link(page)
        await page.locator(".game:not([data-offline])").wait_for()
        await button(page, "rules").tap()
        await option(page, "House rules").tap()
        await expect(jump_in).to_have_attribute("data-changed", "")

        await button(page, "close").tap()
        await option(page, "House rules").tap()
        await button(page, "use these rules").tap()
        await expect(page.get_by_role("dialog")).to_be_hidden()
        await table.settle()
        assert not table.table.saved.rules.jump_in


@pytest.mark.parametrize(("path", "peer"), [("typo#", "127.0.0.1"), ("%23", "203.0.113.7")])
async def test_a_page_that_only_refuses_leaves_no_token_in_the_address_bar(
    pages, monkeypatch, path, peer
):
    async with WebTable(pages.sit, seats=1).running(dealt=False) as table:
        monkeypatch.setattr(BaseRequest, "remote", peer)
        address = table.link.partition("#")[0]
        page = await pages.open(address + path + "a" * 32)
        await expect(page.locator("p")).to_contain_text("link")
        await expect(page).to_have_url(address + ("typo" if "typo" in path else ""))


async def test_a_half_typed_name_and_line_outlast_a_lost_link(pages):
    async with WebTable(pages.sit, seats=1).running(dealt=False) as table:
        page = await pages.open(table.link, before=running(_KEEP_SOCKET))
        await page.locator(".question input").press_sequentially("Marg")
        await lose_the_link(page)
        await expect(page.locator(".question input")).to_be_focused()
        await page.keyboard.type("ot\n")
        await expect(table.page.locator(".person .name").last).to_have_text("Margot")
        await page.locator(".last-said").tap()
        await page.keyboard.type("good eve")
        await lose_the_link(page)
        await expect(page.locator(".game:not([data-offline]) ~ .talk #chat")).to_have_value(
            "good eve"
        )


async def test_back_closes_what_is_open_one_by_one_and_only_then_leaves(pages):
    async with WebTable(pages.sit, ["R1 B2", "Y1 Y2"]).running() as table:
        page, back = table.page, partial(table.page.evaluate, "history.back()")
        await button(page, "menu").tap()
        await option(page, "Settings").tap()
        await page.locator(".field").first.wait_for()
        await back()
        await expect(page.locator("dialog h2")).to_have_text("Menu")
        await back()
        await expect(page.get_by_role("dialog")).to_be_hidden()
        await page.locator(".last-said").tap()
        await back()
        await expect(page.locator(".talk")).to_be_hidden()
        await button(page, "help").tap()
        await button(page, "close").tap()
        await expect(page.get_by_role("dialog")).to_be_hidden()
        await back()
        await page.wait_for_url("about:blank")


async def test_a_screen_reader_hears_cards_in_words_also_while_help_is_open(pages):
    async with WebTable(pages.sit, ["R1 B2", "R4 Y4 Y5", "Y4 G1 G2"], turn=1).running() as table:
        page = table.page
        await page.locator(".hand").wait_for()
        await table.move("1 play R4")
        await expect(page.locator("body > [role=log]")).to_contain_text("Chloé plays red 4")
        await expect(page.locator(".last-move").get_by_role("img")).to_have_accessible_name("red 4")
        await button(page, "help").tap()
        await expect(page.get_by_text("Tap the pile to draw.")).to_be_visible()
        await expect(page.get_by_role("heading", name="Keys")).to_be_hidden()
        await table.move("2 play Y4")
        await expect(page.locator("dialog [role=log]")).to_have_text("Boris plays yellow 4")
        await expect(page.locator("dialog .prompt [role=status]")).to_contain_text("Your turn")


@pytest.mark.parametrize("lost", ["main.js", "hand.js", "words.json", "page.css"])
async def test_a_failed_first_load_has_a_sentence_and_a_retry(pages, lost):
    table = WebTable(None, seats=1)
    await table.host()
    pages.push_async_callback(table.stop)

    async def lose(page):
        await page.route(f"**/{lost}", lambda route: route.abort())

    page = await pages.open(table.link, PHONE, lose, locale="fr-FR")
    await expect(page.locator(".unloaded p:visible")).to_have_text(re.compile("^La page ne s"))
    await page.unroute_all()
    await button(page, "Réessayer").tap()
    await expect(page.locator(".question input")).to_be_visible()


# As in Safari, the clipboard takes text only while a click is being handled.
_STRICT_CLIPBOARD = """
window.copied = [];
navigator.clipboard.writeText = async (text) => {
  if (window.event?.type !== "click" || window.refuses) throw new Error("NotAllowedError");
  copied.push(text);
};
document.execCommand = () => false;
window.prompt = (_sentence, text) => { window.shown = text };
"""


async def move_the_cursor(page):
    place = "[...document.querySelectorAll('button')].findIndex((b) => b.matches('[data-cursor]'))"
    before = await page.evaluate(place)
    await page.keyboard.press("ArrowRight")
    await page.wait_for_function(f"() => {place} !== {before}")


async def test_copying_is_done_inside_the_click_and_is_not_claimed_if_it_fails(pages):
    sit = partial(pages.sit, before=running(_STRICT_CLIPBOARD))
    async with WebTable(sit, ["R1", "Y1 Y2"], set={"scoring": "none"}).running() as table:
        page = table.page
        await button(page, "menu").tap()
        await option(page, "Copy the link").tap()
        await expect(page.locator(".note")).to_have_text("Copied.")
        await button(page, "red 1").tap()
        await button(page, "to the lobby").tap()
        await page.locator('.lobby ~ .bottom [data-key="copy_result"]').tap()
        await expect(page.locator(".note")).to_have_text("Copied.")
        link, result = await page.evaluate("copied")
        assert link == table.link and "The match goes to Di." in result
        assert await page.evaluate("window.shown") is None

        while not await page.locator("[data-cursor][data-copies]").count():
            await move_the_cursor(page)
        await page.keyboard.press("Enter")
        assert len(await page.evaluate("copied")) == 3

        await button(page, "help").tap()
        await button(page, "close").tap()
        await page.evaluate("window.refuses = true")
        await page.locator('[data-key="copy_link"] button').tap()
        assert await page.evaluate("window.shown") == table.link
        await table.ask(1, Say("hello"))
        await expect(page.locator(".last-said")).to_contain_text("hello")
        await expect(page.locator(".note")).to_be_empty()


async def test_the_screen_stays_on_during_a_match_and_only_then(pages):
    count_locks = """window.locks = 0;
        navigator.wakeLock.request = async () => (locks++, { release: () => locks-- })"""
    hide = """(value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    sit = partial(pages.sit, before=running(count_locks))
    async with WebTable(sit, ["R1", "Y1 Y2"], set={"scoring": "none"}).running() as table:
        page = table.page
        await page.locator(".hand").wait_for()
        for is_hidden, locks in ((False, 1), (True, 0), (False, 1)):
            await page.evaluate(hide, is_hidden)
            assert await page.evaluate("locks") == locks
        await table.move("0 play R1")
        await page.wait_for_function("() => locks === 0")


async def test_tab_goes_through_the_choices_at_the_wheel_and_while_picking(pages):
    hands, rules = ["R7 R9 B7 G2 W", "Y1 Y2"], {"many_numbers": True}
    async with WebTable(pages.sit, hands, set=rules).running() as table:
        page = table.page

        async def tabbed_to(count):
            names = []
            for _ in range(count):
                await page.keyboard.press("Tab")
                names.append(await page.evaluate(_NAME_IN_FOCUS))
            return names

        await button(page, "Wild").tap()
        await page.locator(".inline-choice").wait_for()
        assert await tabbed_to(5) == ["red", "yellow", "green", "blue", "cancel"]
        await button(page, "cancel").tap()
        await expect(page.locator(".inline-choice")).to_be_hidden()
        await button(page, "red 7").tap()
        await expect(button(page, "red 7")).to_have_attribute("aria-pressed", "true")
        await button(page, "red 7").focus()
        assert await tabbed_to(1) == ["blue 7"]


async def test_a_dialog_that_the_browser_cancels_late_breaks_nothing(pages):
    async with WebTable(pages.sit, ["R1 B2", "Y1 Y2"]).running() as table:
        await table.page.locator(".hand").wait_for()
        await table.page.locator("dialog").dispatch_event("cancel")
        await button(table.page, "red 1").tap()
        await until(lambda: table.steps)
        assert pages.errors == []
