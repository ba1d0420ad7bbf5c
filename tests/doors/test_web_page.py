"""The page in a real browser, played by taps and keys. One browser serves all these tests."""

import re
from functools import partial
from random import Random

import pytest
import pytest_asyncio
from msgspec.structs import replace
from playwright.async_api import expect

from tools.harness.caddy import caddy
from tools.harness.processes import free_port
from tools.harness.running import play, until
from tools.harness.seated import NAMES
from tools.harness.web import DESKTOP, PHONE, WITH_WEB, Pages, WebTable, chromium, layout_faults
from uno_protocol.decks import DECKS
from uno_protocol.requests import Remove, Say, ToLobby
from uno_tui.club.tokens import Tokens
from uno_tui.controller.context import Context
from uno_tui.doors.http import connection

pytestmark = pytest.mark.asyncio(loop_scope="module")

SEED = b"40"
"""It gives the page a seat whose match has three short rounds."""
OTHERS = ["Y1 Y2 Y4", "G1 G2 G4"]
on_both_devices = pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(tmp_path_factory):
    async with chromium(tmp_path_factory.mktemp("browser")) as started:
        yield started


@pytest_asyncio.fixture(loop_scope="module")
async def pages(browser, monkeypatch):
    """A test taps faster than a person, and means every tap."""
    monkeypatch.setattr(Context, "hold_keys", lambda *_args: None)
    async with Pages(browser) as opened:
        yield opened


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def option(page, label):
    return page.locator("dialog .option", has_text=label)


async def press(target):
    """With a finger where there is a touch screen."""
    await (target.tap() if target.page.viewport_size == PHONE["viewport"] else target.click())


async def made(table, *steps):
    await until(lambda: len(table.steps) >= len(steps))
    assert list(table.steps) == list(steps)
    await table.settle()


async def tap_what_is_offered(table):
    """Make one move, by the first things that the page holds out once it is up to date."""
    page = table.page
    display = table.inside[0]._binding.display()
    last_move = [entry.id for entry in display.log if entry.kind == "move"][-1]
    await page.locator(f'.moves [data-key="{last_move}"]').wait_for(state="attached")
    await page.locator(f'[data-stage="{display.stage}"]').wait_for()
    if await (uno := page.locator('[data-key="uno"][data-urgent]')).count():
        await press(uno)
    if await (card := page.locator(".held[data-fits]").first).count():
        is_wild = await card.locator('[data-colour="W"]').count()
        await press(card)
        if is_wild:
            await press(page.locator(".inline-choice button").first)
    else:
        await press(
            page.locator(
                '.inline-choice button, .actions [data-urgent]:not([data-key="uno"])'
            ).first
        )


@on_both_devices
async def test_a_whole_match_by_taps(pages, device, monkeypatch):
    monkeypatch.setattr(Tokens, "fresh", lambda tokens, _entropy: tokens.of_public_key(SEED))
    rules = {"target": 40, "hand_size": 2}
    async with WebTable(partial(pages.sit, device=device), seats=2, set=rules).running(
        dealt=False
    ) as table:
        page, saved, own = table.page, table.table.saved, table.guests[0]

        def progress():
            return own.table.decision, own.table.me.ready, own.table.stage

        def is_awaited():
            seen = own.table
            if seen.stage == "scores":
                return not seen.me.ready
            return seen.stage == "over" or (seen.stage == "play" and seen.view.my_turn)

        await press(button(page, "start"))
        await play(table.guests[1:], is_awaited)
        while saved.stage != "over":
            before = progress()
            await tap_what_is_offered(table)
            await until(lambda before=before: progress() != before)
            await play(table.guests[1:], is_awaited)
        winner = table.names[table.view.result.winners[0]]
        await expect(page.locator(".step[data-winner] .name")).to_have_text(winner)
        await expect(page.locator(".graph polyline")).to_have_count(2)
        await expect(button(page, "rematch")).to_be_visible()
        assert await layout_faults(page) == []


async def test_a_wild_a_call_of_uno_and_a_dare(pages):
    async with WebTable(
        pages.sit, ["W G5", "G1 Y2 Y4"], set={"forfeit": True, "target": 1}
    ).running() as table:
        page = table.page
        await expect(page).to_have_title("Your turn - UNO")
        await button(page, "UNO").tap()
        await expect(button(page, "UNO")).to_have_attribute("aria-pressed", "true")
        await button(page, "Wild").tap()
        await button(page, "green").tap()
        await made(table, "0 play W G uno")
        await expect(page).to_have_title("UNO")
        await expect(page.locator(".game")).to_have_attribute("data-colour", "G")
        await expect(page.locator(".banner")).to_have_text("Di calls UNO!")
        await table.move("1 play G1")
        await expect(page.get_by_role("log")).to_contain_text("Chloé plays")
        await button(page, "green 5").tap()
        await button(page, "pick a dare").tap()
        await option(page, "Type one of your own").tap()
        await page.locator("dialog input").fill("Sing.")
        await button(page, "OK").tap()
        await expect(page.locator(".remarks")).to_contain_text("A dare for Chloé: Sing.")


async def test_a_refusal_the_pile_a_challenge_and_a_catch(pages):
    hands = ["B1 B2", "W+4 R8 R9"]
    async with WebTable(pages.sit, hands).running() as table:
        page = table.page
        await button(page, "blue 1").tap()
        await expect(page.locator('.note [data-role="bad"]')).to_be_visible()
        await page.get_by_role("button", name="Draw from the pile").tap()
        await made(table, "0 draw")
        await table.move("1 play W+4 G")
        await button(page, "challenge").tap()
        await expect(page.locator("dialog")).to_contain_text("Chloé bluffed")
        await button(page, "close").tap()
        await expect(page.locator('[data-seat="1"] .count')).to_have_text("6")
    async with WebTable(pages.sit, ["B1 B2", "R8 R9"], turn=1).running() as table:
        await table.move("1 play R8")
        await button(table.page, "catch").tap()
        await made(table, "1 play R8", "0 catch")


async def test_several_cards_go_down_together_and_a_seven_swaps_hands(pages):
    rules = {"many_numbers": True, "seven_zero": True}
    async with WebTable(pages.sit, ["R7 B7 B1 B2", *OTHERS], set=rules).running() as table:
        for name in ("red 7", "blue 7", "play"):
            await button(table.page, name).tap()
        await option(table.page, "Boris").tap()
        await expect(button(table.page, "green 4")).to_be_visible()
        assert table.view.top == "B7"


async def test_the_terminals_keys(pages):
    sit = partial(pages.sit, device=DESKTOP)
    async with WebTable(sit, ["R1 B2 B8 W", *OTHERS]).running() as table:
        page, keyboard = table.page, table.page.keyboard
        await page.locator(".hand").wait_for()
        await keyboard.press("F1")
        await expect(page.get_by_role("dialog")).to_contain_text("Get rid of your cards.")
        await keyboard.press("Escape")
        await expect(page.get_by_role("dialog")).to_be_hidden()
        for key in ("End", "Enter"):
            await keyboard.press(key)
        await page.locator(".inline-choice").wait_for()
        await keyboard.type("2\n")
        await made(table, "0 play W Y")


async def test_the_owner_sets_up_the_table(pages):
    async with WebTable(pages.sit, seats=2).running(dealt=False) as table:
        page, saved = table.page, table.table.saved
        await button(page, "add a bot").tap()
        await option(page, "Counts cards").tap()
        await expect(page.locator(".person")).to_have_count(3)
        await button(page, "rules").tap()
        await option(page, "House rules").tap()
        await page.locator('[data-key="jump_in"] select').select_option(label="yes")
        await page.locator('[data-key="target"]').get_by_label("less").tap()
        await expect(page.locator(".field[data-changed]")).to_have_count(2)
        assert await layout_faults(page) == []
        await button(page, "use these rules").tap()
        await until(lambda: saved.rules.jump_in)
        assert saved.rules.target == 450
        await expect(page.locator('[data-key="copy_link"] code')).to_have_text(table.link)
        await expect(page.get_by_role("img", name="The link as a QR code")).to_be_visible()
        await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        await page.locator('[data-key="copy_way_back"] button').tap()
        await expect(page.locator(".note")).to_have_text("Copied.")
        laptop = await pages.open(await page.evaluate("navigator.clipboard.readText()"), DESKTOP)
        await expect(button(laptop, "start")).to_be_visible()
        await expect(page.locator(".sentence")).to_contain_text("another tab or device")
        await button(page, "Go to the table").tap()
        await expect(button(page, "start")).to_be_visible()


@on_both_devices
async def test_thirty_cards_at_a_table_of_ten_can_each_be_tapped(pages, device):
    deck = list(DECKS["classic"].cards["light"])
    Random(3).shuffle(deck)
    hands = [" ".join(deck[:30]), *(" ".join(deck[30 + 5 * seat :][:5]) for seat in range(9))]
    sit = partial(pages.sit, device=device, locale="ru")
    names = [name.ljust(16, "ш") for name in NAMES]
    async with WebTable(sit, hands, names=names).running() as table:
        await expect(table.page.locator(".held")).to_have_count(30)
        await expect(table.page.get_by_role("group", name="Ваши карты")).to_be_visible()
        assert await layout_faults(table.page) == []


@pytest.mark.parametrize(
    ("locale", "hand"), [("es-MX", "Tu mano"), ("pt-BR", "Sua mão"), ("zh-CN", "你的手牌")]
)
async def test_the_page_is_in_the_browsers_language(pages, locale, hand):
    sit = partial(pages.sit, locale=locale)
    async with WebTable(sit, preset="flip", seats=4).running() as table:
        await expect(table.page.get_by_role("group", name=hand)).to_be_visible()


async def test_the_draw_pile_is_read_out_with_the_comma_of_chinese(pages):
    async with WebTable(partial(pages.sit, locale="zh-CN"), ["R1 B2", "Y1 Y2"]).running() as table:
        await expect(table.page.locator(".pile")).to_have_attribute("aria-label", re.compile("，"))


async def test_the_cards_of_a_penalty_fly_under_its_banner(pages):
    on_top = """async () => {
      const motion = await import(new URL("motion.js", document.querySelector("script[src]").src));
      motion.celebrate({ kind: "challenge", text: "Boris challenges" });
      motion.flyFromPile(1, 1);
      const [banner, card] = document.querySelectorAll("#overlay > *");
      const { x, y, width, height } = banner.getBoundingClientRect();
      Object.assign(card.style, { left: `${x + width / 2 - 9}px`, top: `${y + height / 2 - 9}px` });
      banner.parentNode.style.pointerEvents = "auto";
      return document.elementFromPoint(x + width / 2, y + height / 2) === banner;
    }"""
    sit = partial(pages.sit, reduced_motion="no-preference")
    async with WebTable(sit, ["R1 B2", "Y1 Y2"]).running() as table:
        await table.page.locator(".piles").wait_for()
        assert await table.page.evaluate(on_top)


async def test_players_text_stays_text(pages):
    name, line = "<img src=x>", "<b>bold</b> &amp; <script>alert(1)</script>"
    async with WebTable(pages.sit, ["R1 B2", "Y1 Y2"], names=["Di", name]).running() as table:
        page = table.page
        await expect(page.locator('[data-seat="1"] .name')).to_have_text(name)
        await table.ask(1, Say(line))
        await expect(page.locator(".bubble")).to_have_text(line)
        await page.locator(".last-said").tap()
        await expect(page.locator('.talk [data-kind="chat"]')).to_have_text(f"{name}: {line}")
        await page.locator("#chat").fill("x" * 201)
        await button(page, "send").tap()
        await expect(page.locator(".note")).to_contain_text("200")
        await expect(page.locator("#chat")).to_have_value("x" * 201)
        assert await page.locator("body img, body script").count() == 0


async def test_emoji_are_drawn_whole(pages):
    async with WebTable(pages.sit, seats=2, names=["Di", "🏳️‍🌈Zoé"]).running(dealt=False) as table:
        await table.ask(1, Say("❤️ 👍🏽 1️⃣"))
        await expect(table.page.locator(".last-said")).to_contain_text("❤️ 👍🏽 1️⃣")
        await expect(table.page.locator(".person .avatar")).to_have_text(["D", "🏳️‍🌈"])


async def test_settings_take_effect_and_outlast_a_reload(pages):
    async def count_notes(page):
        await page.add_init_script(
            "window.notes = 0; OscillatorNode.prototype.start = () => notes++;"
            "OscillatorNode.prototype.stop = () => {}"
        )

    sit = partial(pages.sit, before=count_notes, reduced_motion="no-preference")
    async with WebTable(sit, ["R1 R2 R4 R5", "R6 R7 R8 R9"], turn=1).running() as table:
        page = table.page
        await page.wait_for_function("() => document.getAnimations().length === 0")
        await page.evaluate("Element.prototype.animate = () => window.flew = {}")
        await table.move("1 play R6")
        await page.wait_for_function("() => notes === 2 && window.flew")
        await button(page, "menu").tap()
        await option(page, "Settings").tap()
        for label, value in (
            ("Bell on your turn", "no"),
            ("Colours", "dark"),
            ("Language", "Français"),
        ):
            await page.get_by_label(label).select_option(label=value)
        await button(page, "fermer").tap()
        await expect(page.locator("dialog h2")).to_have_text("Menu")
        await page.reload()
        await button(page, "1 rouge").tap()
        await until(lambda: len(table.steps) == 2)
        await table.move("1 play R7")
        await button(page, "2 rouge").and_(page.locator("[data-fits]")).wait_for()
        await expect(page.locator("html")).to_have_attribute("data-theme", "dark")
        assert await page.evaluate("notes") == 0


async def test_a_lost_network_a_locked_phone_and_a_restarted_host_come_back(pages, monkeypatch):
    monkeypatch.setattr(connection, "PING_S", None)  # The page must notice by itself.
    sit = partial(pages.sit, before=lambda page: page.clock.install())
    async with WebTable(sit, seats=2).running() as table:
        page = table.page
        await expect(page.locator(".held").first).to_be_visible()
        hand = await page.locator(".held").all_text_contents()

        async def is_back(instead_of):
            await until(lambda: table.inside and instead_of not in table.inside)
            await expect(page.locator(".game:not([data-offline]) .held")).to_have_text(hand)

        (guest,) = table.inside
        guest._link.connection.abort()
        await is_back(guest)

        # Nothing closes while a phone sleeps. It wakes to a link on which nothing has arrived.
        (guest,) = table.inside
        guest._link.connection._transport.pause_reading()
        await page.clock.fast_forward("01:00")
        await is_back(guest)

        (guest,) = table.inside
        await table.stop()
        await expect(page.locator(".prompt")).to_contain_text("The host has stopped the table.")
        await table.resume()
        await is_back(guest)
        assert [member.name for member in table.table.members] == ["Di", "Chloé"]


NO_STORAGE = {
    "storing": "",
    "full": "Storage.prototype.setItem = () => { throw new Error('full') }",
    "blocked": """for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get() { throw new Error("blocked") } })""",
}


async def own_link(page):
    return await page.locator("[data-private] code").text_content()


@pytest.mark.parametrize("storage", NO_STORAGE)
async def test_the_address_bar_shows_the_tables_link_and_a_reload_keeps_the_seat(pages, storage):
    more = {"before": lambda page: page.add_init_script(NO_STORAGE[storage] or ";")}
    async with WebTable(partial(pages.sit, **more), seats=2).running(dealt=False) as table:
        link = await own_link(table.page)

        async def has_the_seat(page):
            await expect(page.locator("[data-private] code")).to_have_text(link)
            assert page.url == table.link

        await has_the_seat(table.page)
        await table.page.reload()
        await has_the_seat(table.page)
        laptop = await pages.open(link, **more)
        await has_the_seat(laptop)
        await laptop.reload()
        await has_the_seat(laptop)
        await laptop.goto(table.link)
        await laptop.reload()
        await has_the_seat(laptop)


async def test_a_personal_token_leaves_the_address_bar_though_the_page_does_not_load(pages):
    async with WebTable(pages.sit, seats=2).running(dealt=False) as table:
        cut = lambda page: page.route("**/main.js", lambda route: route.abort())  # noqa: E731
        page = await pages.open(await own_link(table.page), before=cut)
        await expect(page).to_have_url(table.link.partition("#")[0])
        await page.unroute("**/main.js")
        await page.reload()
        await expect(page.locator(".person", has_text="Di")).to_contain_text("you")


async def test_a_link_as_a_chat_leaves_it_leads_to_the_same_seat(pages):
    async with WebTable(pages.sit, seats=2).running(dealt=False) as table:
        address, token = table.link.split("#")
        for rest in (
            *(f"#{token}{after}" for after in (".", "。等你", ")", "%20", "?fbclid=IwAR0x&b=%")),
            *(f"#{token.upper()}", f"#{token[:5]}%0A\u200b{token[5:]}", f"?fbclid=x#{token}"),
            *(f"%23{token}", f"%2523{token}/?utm_source=chat", f"\u200b#{token}"),
            f"#{token[:9]}…]({table.link})",
        ):
            await table.page.goto("about:blank")
            await table.page.goto(address + rest)
            await expect(table.page.locator(".person", has_text="Di")).to_contain_text("you")
            await expect(table.page.locator(".invitation code").first).to_have_text(table.link)
            assert table.page.url == table.link
        assert [member.name for member in table.table.members] == ["Di", "Chloé"]


async def test_a_personal_link_makes_a_browser_known_but_takes_no_seat_from_it(pages):
    async with WebTable(pages.sit, seats=2).running(dealt=False) as table:
        link = await own_link(table.page)
        laptop, borrowed = await pages.open(link + "."), await pages.sit(table.link, "Eve")
        await borrowed.goto(link)
        await expect(borrowed.locator(".person", has_text="Di")).to_contain_text("you")
        assert borrowed.url == table.link
        for page, name in ((laptop, "Di"), (borrowed, "Eve")):
            tab = await page.context.new_page()
            await tab.goto(table.link)
            await expect(tab.locator(".person", has_text=name)).to_contain_text("you")


async def test_a_wrong_link_a_removal_and_an_ended_table_each_get_a_sentence(pages):
    async with WebTable(pages.sit, seats=2).running(dealt=False) as table:
        other = await pages.open(table.link[:-1])
        await expect(other.get_by_role("status")).to_contain_text("This link opens no table")
        await other.goto(table.link)
        await other.get_by_role("textbox", name="Your name").fill("Eve")
        await button(other, "only watch").tap()
        await expect(table.page.locator(".person[data-watching]")).to_contain_text("Eve")
        await table.ask(0, Remove(table.table.saved.spectators[0].id))
        await expect(other.locator(".sentence")).to_contain_text("The owner has removed you")
        await table.stop(for_good=True)
        await expect(table.page.locator(".sentence")).to_have_text("The host has ended this table.")


async def test_the_manuals_recipe_for_caddy_with_tls_and_a_sub_path(pages, tmp_path):
    port, requested = free_port(), []
    address = f"https://localhost:{port}/uno/"

    async def watch(page):
        page.on("request", lambda request: requested.append(request.url))

    table = WebTable(None, seats=1, network=replace(WITH_WEB, web_url=address))
    await table.host()
    pages.push_async_callback(table.stop)
    assert re.fullmatch(rf"{address}#\w{{16}}", table.link)
    async with caddy(tmp_path, port, table.hosted.web.port):
        without_slash = table.link.replace("/uno/", "/uno")
        page = await pages.sit(without_slash, "Di", before=watch, ignore_https_errors=True)
        await expect(page.locator(".invitation code").last).to_contain_text(f"{address}#")
        await expect(page.locator(".lobby")).not_to_contain_text("Not encrypted")
    assert len(requested) > 5 and all(each.startswith(address[:-1]) for each in requested)


@pytest.mark.parametrize(("wish", "moves"), [("no-preference", True), ("reduce", False)])
async def test_nothing_moves_for_one_who_asks_for_reduced_motion(pages, wish, moves):
    watch = """
        window.moved = false;
        for (const event of ["animationstart", "transitionrun"]) {
            addEventListener(event, () => { moved = true });
        }
        Element.prototype.animate = () => { moved = true; return {} };
    """
    sit = partial(pages.sit, reduced_motion=wish, before=lambda page: page.add_init_script(watch))
    async with WebTable(sit, ["R1 R2", "R+2 R7"], turn=1).running() as table:
        await table.move("1 play R+2 uno")
        await expect(table.page.locator(".held")).to_have_count(4)
        assert await table.page.evaluate("moved") is moves


async def test_a_reaction_the_tally_the_result_to_share_and_the_recap(pages):
    async with WebTable(pages.sit, ["R1", "Y1 Y2"], set={"scoring": "none"}).running() as table:
        page = table.page
        await button(page, "react").tap()
        await button(page, "applaud").tap()
        await expect(page.locator('.bubble[data-key="0"]')).to_have_text("👏")
        await button(page, "red 1").tap()
        # As over plain HTTP, where a page has no clipboard of its own.
        await page.context.grant_permissions(["clipboard-read"])
        await page.evaluate("() => { navigator.clipboard.writeText = undefined }")
        await button(page, "copy the result").tap()
        await expect(page.locator(".note")).to_have_text("Copied.")
        assert "\nThe match goes to Di.\n" in await page.evaluate("navigator.clipboard.readText()")
        await expect(page.locator(".tally")).to_have_count(0)  # It would repeat the result.
        await table.ask(0, ToLobby())
        await expect(page.locator(".tally tbody tr").first).to_have_text("DDi1/11")
        await button(page, "menu").tap()
        await page.get_by_role("button", name="Leave").tap()
        await expect(page.locator(".entrance")).to_contain_text("You have left the table.")
        await expect(page.locator(".entrance")).to_contain_text("Matches won tonight: Di 1")


async def test_a_line_typed_without_opening_the_chat_goes_into_it(pages):
    async with WebTable(partial(pages.sit, device=DESKTOP), ["R1 B2", *OTHERS]).running() as table:
        page = table.page
        await page.locator(".hand").wait_for()
        await page.keyboard.type("goo")
        await expect(page.locator("#chat")).to_have_value("goo")
        await page.keyboard.type("d luck\n")
        await expect(page.locator(".bubble")).to_have_text("good luck")
        assert not table.steps
