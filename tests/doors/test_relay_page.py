"""The static page in a real browser, with a local mosquitto between it and its host."""

import asyncio
import os
import re
from functools import partial
from random import Random

import pytest
import pytest_asyncio
from msgspec.structs import replace
from playwright.async_api import expect

from tools.harness import mosquitto
from tools.harness.caddy import caddy
from tools.harness.one_link import Relay, play_by_taps
from tools.harness.processes import Processes, free_port
from tools.harness.running import Running, new_table, play, until
from tools.harness.web import Pages, chromium, layout_faults
from uno_protocol import page_channel
from uno_protocol.invite import personal_token_in, read_invite, with_personal_token
from uno_protocol.requests import HandOver, Say, Start
from uno_protocol.rules import Rules
from uno_protocol.table import Said
from uno_tui.cli import main
from uno_tui.cli.doors import open_doors
from uno_tui.controller.context import Context
from uno_tui.doors.relay import handshakes
from uno_tui.host.policies import UNATTENDED, WITH_SCREEN
from uno_tui.runtime.doctor import page_trouble
from uno_tui.runtime.hosting.clubs import club_named
from uno_tui.runtime.hosting.place import open_place
from uno_tui.runtime.hosting.table_config import fresh_key, read_table
from uno_tui.runtime.playing.session import host_table, join_table
from uno_tui.storage.seats import JoinTarget
from uno_tui.takeover import guest as guests_side
from uno_tui.takeover import host as hosts_side

pytestmark = pytest.mark.asyncio(loop_scope="module")

SHORT = Rules(hand_size=3, scoring="none")
# The page's clock runs four times as fast, so that its waits for a silent host are short.
_HURRY = "{ const now = Date.now, start = now(); Date.now = () => start + 4 * (now() - start) }"
_IN_A_BOX_OF_THE_SAME_LABEL = """() => {
  const box = document.body.appendChild(document.createElement("input"));
  box.ariaLabel = document.querySelector("input[type=password]").ariaLabel;
  dispatchEvent(new Event("resize"));
  box.remove();
  return box.value;
}"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(tmp_path_factory):
    async with chromium(tmp_path_factory.mktemp("browser")) as started:
        yield started


@pytest.fixture(scope="module")
def relay(tmp_path_factory):
    with Processes(tmp_path_factory.mktemp("relay")) as started, mosquitto.open_folder() as folder:
        yield Relay(started, folder)


class Evening(Running):
    def __init__(self, pages, relay):
        super().__init__()
        self.pages, self.relay = pages, relay

    def table(self, rules=SHORT, **network):
        return new_table(rules, replace(self.relay.network, **network), WITH_SCREEN)

    async def open(self, to_open=None):
        place = await open_place(to_open or self.table(), open_doors)
        self.push_async_callback(place.close, "broken_off")
        return place

    async def open_club(self, name, new_invite=False):
        club = club_named(name, if_new=new_table(SHORT, self.relay.network, UNATTENDED).config)
        if new_invite:
            club = club._replace(config=replace(club.config, host_key=fresh_key()))
        return await self.open(club)

    async def host_as(self, name, to_open=None):
        session = await host_table(to_open or self.table(), name, open_doors, None)
        self.push_async_callback(session.end, "broken_off")
        return session

    async def join_by(self, link, name, **how):
        target = JoinTarget(str(read_invite(link)))
        session = await join_table(target, name, open_doors=open_doors, **how)
        self.push_async_callback(session.end, "broken_off")
        return session


@pytest_asyncio.fixture(loop_scope="module")
async def evening(browser, relay, monkeypatch):
    monkeypatch.setattr(Context, "hold_keys", lambda *_args: None)
    monkeypatch.setattr(hosts_side, "LINGER_S", 0.5)
    async with Pages(browser) as pages, Evening(pages, relay) as opened:
        yield opened


def in_a_hurry(page):
    return page.add_init_script(_HURRY)


def people_at(place):
    return [(each.id, each.name) for each in place.table.host.table.members]


def lines_at(place):
    log = place.table.host.table.saved.log
    return [entry.what.text for entry in log if isinstance(entry.what, Said)]


async def say(page, text):
    await page.locator(".game:not([data-offline])").wait_for()
    await page.keyboard.type(text[0])
    await page.locator("#chat").fill(text)
    await page.keyboard.press("Enter")


async def is_heard(page, place, text):
    await say(page, text)
    await until(lambda: text in lines_at(place))


async def test_a_terminal_and_two_pages_play_from_one_link_and_the_table_is_handed_on(evening):
    ann = await evening.host_as("Ann", evening.table(Rules(hand_size=7, scoring="none")))
    link = ann.hosted.link
    bob = await evening.join_by(link, "Bob", heir=True)
    as_a_file = link.replace(evening.relay.page_url, evening.relay.page_file)
    pages = [await evening.pages.sit(link, "Cyd"), await evening.pages.sit(as_a_file, "Di")]
    for page in pages:
        await expect(page.locator(".invitation code").first).to_have_text(link)
    assert await layout_faults(pages[0]) == []
    people, guests = people_at(ann.hosted), [ann.guest, bob.guest]

    ann.guest.ask(Start())
    async with play_by_taps(*pages):
        await play(guests, lambda: bob.guest.table.step >= 4)
    assert ann.takeover.machine.roster.stay_behind == ()
    ann.guest.ask(HandOver(bob.guest.table.you))
    await until(lambda: bob.hosted and bob.hosted.present == 4)
    async with play_by_taps(*pages):
        await play(guests, lambda: bob.guest.table.stage == "over")

    assert people_at(bob.hosted) == people
    assert not any(each.stand_in for each in bob.guest.table.seats)
    winner = bob.guest.table.names[bob.guest.table.view.result.winners[0]]
    for page in pages:
        await expect(page.locator('.game[data-stage="over"]')).to_contain_text(winner)
    await pages[0].reload()
    await is_heard(pages[0], bob.hosted, "still here")
    assert people_at(bob.hosted) == people


async def test_a_page_finds_the_heir_of_a_host_who_has_died(evening, monkeypatch):
    ann = await evening.host_as("Ann")
    bob = await evening.join_by(ann.hosted.link, "Bob", heir=True)
    page = await evening.pages.sit(ann.hosted.link, "Cyd")
    ann.guest.ask(Start())
    await page.locator(".held").first.wait_for()
    await until(lambda: (roster := bob.takeover.machine.roster) and roster.match)
    await is_heard(page, ann.hosted, "dealt")
    people = people_at(ann.hosted)

    monkeypatch.setattr(ann.hosted.links, "send", lambda _outgoing: None)
    await ann.end("broken_off")
    for name in ("ORPHANED_AFTER_S", "SILENCE_S", "_OLD_HOST_GONE_S"):
        monkeypatch.setattr(guests_side, name, 0.3)
    monkeypatch.setattr("uno_tui.takeover.gathering.GATHER_S", 0.3)
    await page.reload()
    await until(lambda: bob.hosted)
    await is_heard(page, bob.hosted, "found you")
    assert people_at(bob.hosted) == people
    await expect(page.locator(".held")).to_have_count(3)


async def test_a_late_friend_is_told_who_hosts_now_and_gets_there_by_the_old_link(
    evening, monkeypatch, capsys
):
    ann = await evening.host_as("Ann")
    link = ann.hosted.link
    bob = await evening.join_by(link, "Борис Николаевич", heir=True)
    await until(lambda: (copy := bob.takeover.machine.copy) and copy.warrants)
    ann.guest.ask(HandOver(bob.guest.table.you))
    await until(lambda: bob.hosted and bob.hosted.present == 2)

    page = await evening.pages.open(link, before=in_a_hurry)
    await expect(page.locator(".sentence")).to_contain_text("Борис Николаевич hosts now")
    assert not bob.hosted.links.pages.has_guests
    await page.get_by_role("button", name="Go to the table").tap()
    await page.locator(".question input").fill("Cyd")
    await page.keyboard.press("Enter")
    await is_heard(page, bob.hosted, "sorry, I am late")

    monkeypatch.setattr("uno_tui.runtime.doctor.welcome_wait_s", lambda _links: 2)
    assert await asyncio.to_thread(main, ["--doctor", link]) == 0
    assert re.search("Борис Николаевич hosts now.*ok +Browsers", capsys.readouterr().out, re.S)


async def test_the_hall_works_on_it(evening):
    club = await evening.open_club("Lunch")
    guests = [(await evening.join_by(club.link, name)).guest for name in ("Ann", "Bob")]
    guests[0].ask(Start())
    await until(lambda: club.table.host.table.in_match)
    page = await evening.pages.sit(club.link, "Cyd")
    await expect(page.locator('.game[data-stage="hall"]')).to_contain_text("Bob")
    await page.keyboard.press("Enter")
    await expect(page.locator(".person .name").first).to_have_text("Cyd")
    await page.reload()
    await expect(page.locator(".person .name").first).to_have_text("Cyd")
    assert len(club.tables) == 2


async def test_the_clubs_own_server_serves_the_page_and_asks_for_its_password(
    evening, processes, tmp_path, monkeypatch
):
    inner, port = free_port(), free_port()
    assert main(["--page", str(tmp_path / "site")]) == 0
    recipe = (mosquitto.SHIPPED / "Caddyfile").read_text().replace("/srv/uno", f"{tmp_path}/site")
    with mosquitto.open_folder() as secrets:
        behind = mosquitto.shipped("behind-caddy.conf", inner)
        password = mosquitto.public(processes, secrets, more=behind).broker.password
        monkeypatch.setenv("UNO_TUI_BROKER_PASSWORD", password)
        await evening.enter_async_context(caddy(tmp_path, port, inner, recipe=recipe))
        network = {
            "relays": (f"wss://uno@localhost:{port}/mqtt",),
            "page_url": f"https://localhost:{port}/",
            "ca_file": str(tmp_path / "caddy/pki/authorities/local/root.crt"),
        }
        place = await evening.open(evening.table(**network))
        page = await evening.pages.open(place.link, ignore_https_errors=True)
        question = page.locator(".question")
        await expect(question).to_contain_text(f"Password of uno at localhost:{port}")
        await page.locator("input[type=password]").fill("half typed")
        assert await page.evaluate(_IN_A_BOX_OF_THE_SAME_LABEL) == ""
        for typed, then in ("wrong", "That login was refused."), (password, "Your name"):
            await page.locator("input[type=password]").fill(typed)
            await page.keyboard.press("Enter")
            await expect(question).to_contain_text(then)
        await page.locator(".question input").fill("Ann")
        await page.keyboard.press("Enter")
        await is_heard(page, place, "in at last")
        kept = await page.evaluate("JSON.stringify([localStorage, sessionStorage, history.state])")
        assert "Ann" in kept and password not in kept

        trouble = await page_trouble(place.network.relays[0].broker, place.code)
        assert trouble.code == "not_public"
        await page.reload()
        await expect(question).to_contain_text("Password of uno")


_WAKE_TEN_MINUTES_LATER = """() => {
  const now = Date.now, close = WebSocket.prototype.close;
  let slept = 0, isAsleep = true;
  // Until the page has noticed, a packet that was on its way is from before the sleep too.
  Date.now = () => now() + (slept += isAsleep ? 600_000 : 0);
  WebSocket.prototype.close = function () { isAsleep = false; close.call(this); };
}"""


async def test_a_seat_is_kept_through_a_reload_a_locked_phone_and_a_restart(evening):
    place = await evening.open()
    page = await evening.pages.sit(place.link, "Ann")
    people = people_at(place)
    await page.reload()
    await is_heard(page, place, "reloaded")

    before = set(place.links.pages._links)
    await page.evaluate(_WAKE_TEN_MINUTES_LATER)
    await until(lambda: place.links.pages._links.keys() - before)
    await is_heard(page, place, "woken")

    await place.close("for_now")
    await expect(page.locator(".prompt")).to_contain_text("The host has stopped the table.")
    place = await evening.open(read_table(place.store.path))
    await is_heard(page, place, "reopened")
    assert people_at(place) == people


async def test_a_dead_relay_is_named_and_costs_no_seat(evening, processes):
    with mosquitto.open_folder() as folder:
        evening.relay = relay = Relay(processes, folder)
        place = await evening.open()
        page = await evening.pages.sit(place.link, "Ann")
        people = people_at(place)
        relay.process.kill()
        await expect(page.locator(".prompt")).to_contain_text(
            f"The relay 127.0.0.1:{relay.ws_port} does not answer"
        )
        await until(lambda: place.table.host.table.cut_off)
        relay.process.wait()
        relay.start()
        await is_heard(page, place, "back")
        assert people_at(place) == people


async def test_a_member_stays_under_a_new_invite_and_is_a_stranger_to_another_club(evening):
    fridays = await evening.open_club("Fridays")
    page = await evening.pages.sit(fridays.link, "Ann")
    (ann,) = fridays.club.members.present
    await fridays.close("for_now")

    office = await evening.open_club("Office")
    await page.goto(office.link)
    await expect(page.locator(".question input")).to_have_value("")
    await page.locator(".question input").fill("Ms Lee")
    await page.keyboard.press("Enter")
    await is_heard(page, office, "hello")
    assert office.club.members.present[0].keys != ann.keys

    fridays = await evening.open_club("Fridays", new_invite=True)
    await page.goto(fridays.link)
    await expect(page.locator(".person .name")).to_have_text(["Ann"])
    await is_heard(page, fridays, "next week")
    assert [(each.name, each.keys) for each in fridays.club.members.present] == [("Ann", ann.keys)]


async def test_a_personal_link_is_the_way_back_and_costs_a_borrowed_phone_nothing(evening):
    club = await evening.open_club("Fridays")
    phone = await evening.pages.sit(club.link, "Ann")
    own_link = await phone.locator(".invitation[data-private] code").text_content()
    await phone.context.close()

    erased = await evening.pages.open(own_link)
    await is_heard(erased, club, "it is me")
    assert erased.url == club.link
    await erased.goto("about:blank")
    await erased.goto(club.link)
    await is_heard(erased, club, "by the usual link")

    borrowed = await evening.pages.sit(club.link, "Bob")
    await borrowed.goto(own_link)
    await expect(erased.locator(".sentence")).to_contain_text("another tab or device")
    await borrowed.goto("about:blank")
    await borrowed.goto(club.link)
    await expect(borrowed.locator(".person", has_text="you")).to_contain_text("Bob")
    members = club.club.members.present
    assert [(each.name, len(each.keys)) for each in members] == [("Ann", 3), ("Bob", 1)]
    assert club.club.devices.ways_of(members[0]).page == evening.relay.page_url

    await borrowed.goto(re.sub("me=.{16}", "me=" + "a" * 16, own_link))
    await expect(borrowed.locator(".sentence")).to_contain_text("This link opens no table here")

    await club.close("for_now")
    club = await evening.open_club("Fridays", new_invite=True)
    later = await evening.pages.open(with_personal_token(club.link, personal_token_in(own_link)))
    await expect(later.locator(".person", has_text="you")).to_contain_text("Ann")


async def test_a_second_tab_takes_the_seat_and_the_first_can_take_it_back(evening):
    place = await evening.open()
    first = await evening.pages.sit(place.link, "Ann")
    second = await first.context.new_page()
    await second.goto(place.link)
    await expect(first.locator(".sentence")).to_contain_text("another tab or device")
    await first.get_by_role("button", name="Go to the table").tap()
    await expect(second.locator(".sentence")).to_contain_text("another tab or device")
    await is_heard(first, place, "mine")
    assert len(people_at(place)) == 1


async def test_no_line_is_lost_or_said_twice_on_a_relay_that_loses_repeats_and_delays(
    evening, monkeypatch
):
    ann = await evening.host_as("Ann")
    door, dice, loop = ann.hosted.links.pages, Random(3), asyncio.get_running_loop()
    page = await evening.pages.sit(ann.hosted.link, "Bob")
    (link,) = door._links.values()

    def unreliably(deliver, *packet):
        for _copy in range(dice.choice([0, 1, 1, 2, 2])):
            loop.call_later(dice.choice([0, 0, 0, 0.2]), deliver, *packet)

    monkeypatch.setattr(door, "receive", partial(unreliably, door.receive))
    monkeypatch.setattr(link, "_publish", partial(unreliably, link._publish))
    lines = [f"line {number}" for number in range(4)]
    for line in lines:
        await say(page, line)
        ann.guest.ask(Say(line.upper()))
    await until(lambda: len(lines_at(ann.hosted)) >= 8)
    assert [each for each in lines_at(ann.hosted) if each.islower()] == lines
    await expect(page.locator(".talk").get_by_text(re.compile("line [0-3]", re.I))).to_have_count(8)
    assert door.dropped > 0


async def test_the_link_works_however_a_chat_leaves_it(evening):
    link, page = (await evening.open()).link, await evening.pages.open("about:blank")
    for mangled in (
        link + ").",
        link.replace("+", "%2B"),
        link.replace("+", "%20"),
        link.replace("/#", "/?utm_source=chat#").lower(),
    ):
        await page.goto("about:blank")
        await page.goto(mangled)
        await expect(page.locator(".question h2")).to_have_text("Your name")


async def test_a_cut_link_is_said_to_be_so_and_can_be_pasted_whole(evening):
    place = await evening.open()
    page = await evening.pages.open(place.link[:-9], locale="fr-FR")
    await expect(page.locator(".question [role=alert]")).to_contain_text("lien")
    assert await layout_faults(page) == []
    await page.locator(".question input").fill(f"Viens ! {place.link} (20 h)")
    await page.keyboard.press("Enter")
    await expect(page.locator(".question h2")).to_have_text("Votre nom")
    assert page.url == place.link


async def test_each_failure_on_the_way_has_its_sentence(evening):
    place = await evening.open()
    link, relay, nowhere = place.link, evening.relay, free_port()
    await place.close("for_good")
    no_curves = "crypto.subtle.generateKey = () => Promise.reject(new Error('NotSupported'))"
    page = await evening.pages.open(relay.page_url, before=in_a_hurry)
    await expect(page.locator(".question")).to_contain_text("Paste the link that the host sent")
    for failing, sentence in [
        (link.partition("+")[0], "The link names no relay that a browser can use."),
        (link.replace("ws://127.0.0.1", "ws://192.0.2.1"), "The link names no relay that"),
        (link.replace(f"{relay.ws_port}+", f"{nowhere}+"), f"relay 127.0.0.1:{nowhere} does not"),
        (link, "The relay answers, but the host is away."),
    ]:
        await page.goto(failing)
        await expect(page.locator(".sentence")).to_contain_text(sentence)
    await page.add_init_script(no_curves)
    await page.reload()
    await expect(page.locator(".sentence")).to_contain_text("This browser is too old")


async def test_the_page_does_not_work_in_a_frame(evening, tmp_path):
    place = await evening.open()
    (tmp_path / "outer.html").write_text(f'<iframe src="{place.link}"></iframe>')
    page = await evening.pages.open((tmp_path / "outer.html").as_uri())
    await expect(page.frame_locator("iframe").locator(".sentence")).to_contain_text("inside")
    assert not place.links.pages._handshakes._seen


@pytest.mark.parametrize(
    ("version", "sentence"),
    [(2, r"Whoever publishes http://127\.0\.0\.1:\d+/ must"), (0, "ask the host to upgrade")],
)
async def test_another_version_says_who_must_act(evening, monkeypatch, version, sentence):
    monkeypatch.setattr(page_channel, "PAGE_VERSION", version)
    page = await evening.pages.open((await evening.open()).link)
    await expect(page.locator(".sentence")).to_contain_text(re.compile(sentence))


async def test_a_host_with_another_key_than_the_links_is_refused(evening, monkeypatch):
    def as_another(hello, _key, club, entropy):
        return page_channel.answer_page(hello, os.urandom(32), club, entropy)

    monkeypatch.setattr(handshakes, "answer_page", as_another)
    place = await evening.open()
    page = await evening.pages.open(place.link, before=in_a_hurry)
    await expect(page.locator(".sentence")).to_contain_text("the host is away")
    door = place.links.pages
    assert door._handshakes._waiting and not door.has_guests
    assert await page.evaluate("localStorage.length") == 0


async def test_a_browser_that_stores_nothing_keeps_its_seat_in_the_tab(evening):
    refuses = "Object.defineProperty(window, 'localStorage', { get() { throw new Error('no') } })"
    place = await evening.open()
    page = await evening.pages.sit(
        place.link, "Ann", before=lambda page: page.add_init_script(refuses)
    )
    await page.reload()
    await is_heard(page, place, "again")
    assert len(people_at(place)) == 1
