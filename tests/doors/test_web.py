"""The web door as a page meets it, with no browser: files, tokens, limits and secrecy."""

import asyncio
import gzip
import json
import re
import subprocess
import sys
from functools import partial
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from aiohttp.web import BaseRequest
from msgspec.structs import replace
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tools.harness.running import until
from tools.harness.terminal import PATIENCE_S
from tools.harness.web import WITH_WEB, BarePage, WebTable, with_web_door
from uno_protocol.page_channel import PAGE_VERSION
from uno_protocol.requests import Remove, Say, SetClosed
from uno_tui.controller.binding import Binding
from uno_tui.doors import admission, pages, pending
from uno_tui.doors.http import connection
from uno_tui.doors.http.addresses import crosses_the_internet, direct_address, is_own_origin
from uno_tui.languages import LANGUAGES
from uno_tui.runtime.hosting.place import open_place
from uno_tui.storage.settings import Settings
from uno_tui.text.problems import SENTENCES
from uno_tui.web import front_end, site
from uno_tui.web.messages import PADDED_TO, read_hello

HANDS = ["R1 B2 W", "Y1 Y2 Y4", "G1 G2 G4"]
WRONG_LINK = ("This link opens no table here; copy all of it, or ask for a new one.", "never")
REPLACED = ("Your seat is now being played from another tab or device.", "if_asked")

staged = partial(WebTable, BarePage.sit)


@pytest.fixture(autouse=True)
def failures(monkeypatch):
    """The bugs that the door has logged. A test that expects one takes it out."""
    logged = []
    monkeypatch.setattr(pages._logger, "exception", lambda _text: logged.append(sys.exception()))
    yield logged
    assert logged == []


@pytest.fixture
async def lobby():
    async with staged(seats=2).running(dealt=False) as table:
        yield table


async def fetch(table, path, **headers):
    """The status, headers and body of a GET."""

    def get():
        request = Request(table.link.partition("#")[0] + path, headers=headers)
        try:
            response = build_opener(ProxyHandler({})).open(request)
        except HTTPError as error:
            response = error
        with response:
            return response.status, response.headers, response.read()

    return await asyncio.to_thread(get)


def own_link(table, page):
    return f"{table.link.partition('#')[0]}#{page.token}"


def names(table):
    return [member.name for member in table.table.members]


async def test_the_link_has_the_doors_token_and_not_the_invites_code(lobby):
    assert re.fullmatch(rf"http://127\.0\.0\.1:{lobby.hosted.web.port}/#[a-z2-7]{{16}}", lobby.link)
    assert lobby.hosted.code.lower().replace("-", "") not in lobby.link
    assert lobby.hosted.code not in "".join(lobby.page.heard)


async def test_every_file_is_served_under_any_path_with_the_policy(lobby):
    for path in site.STATIC.iterdir():
        status, headers, body = await fetch(lobby, f"any/where/{path.name}?v=1")
        source = path.read_bytes()
        if path.suffix == ".css" and path.name != "page.css":
            assert status == 404
            status, headers, body = await fetch(lobby, "any/where/page.css")
        assert status == 200
        if path.name == "index.html":
            assert body.endswith(source.partition(b"<!-- failure -->")[2])
            assert re.findall(rb'"stylesheet" href="(.*?)"', body) == [b"page.css"]
        elif path.suffix == ".css":
            assert source in body
        else:
            assert body == source
        assert headers["Content-Security-Policy"].startswith("default-src 'none'; ")
        assert "unsafe" not in headers["Content-Security-Policy"]


async def test_a_file_is_compressed_and_is_not_sent_twice(lobby):
    _status, headers, body = await fetch(lobby, "", **{"Accept-Encoding": "br, gzip"})
    assert gzip.decompress(body) == site.files()["index.html"].content
    status, _headers, body = await fetch(lobby, "", **{"If-None-Match": headers["ETag"]})
    assert (status, body) == (304, b"")


@pytest.mark.parametrize(
    "path", ["nothing.js", "../door.py", "%2e%2e%2fdoor.py", "static", "socket", "%ff%00a"]
)
async def test_any_other_path_gets_a_sentence(lobby, path):
    status, headers, body = await fetch(lobby, path)
    assert (status, headers.get_content_type()) == (404, "text/plain")
    assert body.startswith(b"There is nothing at this address")


async def test_that_sentence_is_in_the_browsers_language(lobby):
    body = (await fetch(lobby, "x", **{"Accept-Language": "de-CH, FR-fr;q=0.9, en;q=0.8"}))[2]
    assert "lien" in body.decode()


@pytest.mark.parametrize("path", ["%23abc", "uno/%2523abc.", "%EF%BC%83abc", "%23abc/x", "%20"])
async def test_a_link_whose_sign_was_escaped_gets_the_page(lobby, path):
    assert (await fetch(lobby, path))[::2] == (200, site.files()["index.html"].content)


@pytest.mark.parametrize(
    ("sent", "status", "has_page"),
    [
        ("HEAD / HTTP/1.1\r\nHost: a", 200, False),
        ("GET / HTTP/1.0", 200, True),
        ("GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 0", 200, True),
        ("GET http://a/ HTTP/1.1\r\nHost: a", 200, True),
        ("GET / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: h2c", 200, True),
        ("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 0", 405, False),
        ("OPTIONS * HTTP/1.1\r\nHost: a", 405, False),
        (
            "GET /socket HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket",
            404,
            False,
        ),
        ("GET / HTTP/1.1\r\nHost: a\r\nCookie: " + "a" * 20_000, 400, False),
        ("SSH-2.0-OpenSSH", 400, False),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_every_request_is_answered_and_its_connection_closed(lobby, sent, status, has_page):
    reader, writer = await asyncio.open_connection("127.0.0.1", lobby.hosted.web.port)
    writer.write(f"{sent}\r\n\r\n".encode())
    answer = await asyncio.wait_for(reader.read(), PATIENCE_S)
    writer.close()
    assert (int(answer.split()[1]), b"<!doctype html>" in answer) == (status, has_page)


def test_only_an_open_web_door_brings_the_http_library():
    modules = "uno_tui.cli.modes, uno_tui.cli.headless, uno_tui.web.front_end"
    script = f"import sys, {modules}; sys.exit('aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


async def test_the_page_has_every_word_that_it_uses_in_every_language(lobby):
    catalogues = json.loads((await fetch(lobby, "words.json"))[2])
    scripts = "".join(path.read_text("utf-8") for path in site.STATIC.glob("*.js"))
    used = set(re.findall(r"\bwords\.(\w+)", scripts)) - {"json"}
    for language in LANGUAGES:
        # A card's name is looked up by its label.
        assert {key for key in catalogues[language] if not key.startswith("card ")} == used
    assert catalogues["fr"]["hand"] == "Votre main"


@pytest.mark.parametrize("token", ["", "abc", "a" * 16, "a" * 32, "é" * 16, "a" * 300, None])
async def test_a_wrong_link_gets_a_sentence(lobby, token):
    assert await (await BarePage.open(lobby.link, token=token)).ending() == WRONG_LINK
    assert len(lobby.inside) == 1


@pytest.mark.parametrize("version", [0, PAGE_VERSION + 1])
async def test_a_tab_that_was_left_open_through_an_upgrade_is_told_to_reload(lobby, version):
    text, comes_back = await (await BarePage.open(lobby.link, version=version)).ending()
    assert "Reload this page" in text and comes_back == "never" and len(lobby.inside) == 1
    assert f"VERSION = {PAGE_VERSION};" in (site.STATIC / "version.js").read_text()


async def test_a_refusal_is_in_the_pages_language(lobby):
    page = await BarePage.open(lobby.link, token="", preferences={"language": "fr"})
    assert (await page.ending())[0].startswith("Ce lien n’ouvre aucune table")


def test_preferences_that_mean_nothing_are_ignored():
    sent = {"language": "../x", "theme": "light", "bell": 0, "name": "Eve", "animations": [], "": 1}
    hello = read_hello(json.dumps({"token": "", "preferences": sent}))
    assert hello.settings() == Settings(language="en", theme="light")


@pytest.mark.parametrize(
    ("origin", "is_own"),
    [
        ("http://10.0.0.2:8661", True),
        ("https://games.example", True),
        ("http://games.example", False),
        ("https://games.example:8443", False),
        ("https://games.example.org", False),
        ("http://10.0.0.2:8662", False),
        ("null", False),
        ("http://[", False),
    ],
)
def test_an_origin_is_the_host_asked_for_or_the_public_address(origin, is_own):
    headers = {"Host": "10.0.0.2:8661", "Origin": origin}
    assert is_own_origin(headers, "https://Games.example:443/uno/") is is_own


NEAR = "127.0.0.1 ::1 10.1.2.3 172.31.0.9 192.168.1.20 100.64.0.1 100.127.255.254 169.254.3.4 "
NEAR += "fd7a:115c:a1e0::1 fe80::1%eth0 ::ffff:192.168.1.20 ::ffff:127.0.0.1"
FAR = "203.0.113.7 198.51.100.1 172.32.0.1 100.128.0.1 100.63.255.255 192.169.0.1 2001:db8::1 "
FAR += "::ffff:203.0.113.7 2002:c0a8:114::1 2001::1 64:ff9b::a00:1 unknown"


@pytest.mark.parametrize("peer", [*NEAR.split(), *FAR.split()])
def test_plain_http_stays_within_private_networks_also_behind_a_proxy(peer):
    is_far = peer in FAR.split()
    assert crosses_the_internet(peer, {}) is is_far
    assert crosses_the_internet(peer, {"X-Forwarded-Proto": "https"}) is is_far
    proxied = {"X-Forwarded-For": f"10.0.0.1, {peer}", "X-Forwarded-Proto": "http"}
    assert crosses_the_internet("127.0.0.1", proxied) is is_far
    assert not crosses_the_internet("127.0.0.1", proxied | {"X-Forwarded-Proto": "https"})


@pytest.mark.parametrize(
    ("web_url", "is_served"),
    [(None, False), ("https://games.example/", False), ("http://games.example/", True)],
)
async def test_a_public_address_gets_a_sentence_unless_the_host_wrote_http(
    monkeypatch, web_url, is_served
):
    monkeypatch.setattr(BaseRequest, "remote", "203.0.113.7")
    to_open = staged(seats=2, network=replace(WITH_WEB, web_url=web_url)).to_open
    place = await open_place(to_open, with_web_door)
    link = f"http://127.0.0.1:{place.web.port}/#{place.web.link.partition('#')[2]}"
    try:
        status, _headers, body = await fetch(SimpleNamespace(link=link), "")
        if is_served:
            assert status == 200 and (await BarePage.sit(link, "Di")).token
        else:
            assert status == 403 and b"Ask the host for an https link" in body
            with pytest.raises(InvalidStatus, match="403"):
                await BarePage.open(link)
    finally:
        await place.close("for_good")


def test_an_ipv6_address_is_put_in_brackets():
    assert direct_address("::1", 8661) == "http://[::1]:8661/"


async def test_a_page_from_elsewhere_is_told_what_the_host_must_do(lobby):
    page = await BarePage.open(lobby.link, origin="https://games.example")
    assert "--web-url" in (await page.ending())[0]
    assert page.display == {}


async def test_a_bad_name_is_asked_for_again(lobby):
    page = await BarePage.open(lobby.link, name="Zoe")
    assert (await page.until(lambda: page.display.get("question")))["value"] == "Zoe"
    await page.answer("submit", "  ")
    error = await page.until(lambda: page.display["question"]["error"])
    assert (error, page.token) == ("A name needs at least one letter.", None)


async def test_a_name_claims_no_seat_and_a_personal_token_does(lobby):
    await BarePage.sit(lobby.link, "Di", seat="a" * 32)
    assert names(lobby) == ["Di", "Chloé", "Di 2"]
    again = await BarePage.open(own_link(lobby, lobby.page))
    people = (await again.until(lambda: again.display.get("lobby")))["people"]
    assert [each["name"] for each in people if "you" in each["notes"]] == ["Di"]
    assert await lobby.page.ending() == REPLACED


async def test_the_lobby_tells_the_link_for_friends_from_ones_own(lobby):
    shared, own = lobby.page.display["lobby"]["invitations"]
    assert (shared["caption"], shared["text"]) == ("Friends join with:", lobby.link)
    assert own["text"] == own_link(lobby, lobby.page) and not own["qr"]
    assert own["caption"].startswith("Only for you") and own["footnote"].startswith("Do not share")


async def test_a_page_that_reconnects_by_itself_replaces_only_itself(lobby):
    link = own_link(lobby, lobby.page)
    assert await (await BarePage.open(link, page="other", unasked=True)).ending() == REPLACED
    same = await BarePage.open(link, unasked=True)
    assert await same.until(lambda: same.display.get("stage")) == "lobby"


async def test_one_may_choose_to_watch_and_must_if_every_seat_is_taken():
    async with staged(seats=9).running(dealt=False) as table:
        await BarePage.sit(table.link, "Willing", option="watch")
        await BarePage.sit(table.link, "Tenth")
        await BarePage.sit(table.link, "Late")
        assert [each.name for each in table.table.saved.spectators] == ["Willing", "Late"]
        await table.ask(0, Remove(table.table.saved.seats[1].id))
        await until(lambda: [each.name for each in table.table.saved.spectators] == ["Willing"])
        assert table.table.saved.seats[-1].name == "Late"


async def test_a_closed_table_lets_in_only_those_who_have_a_place(lobby):
    naming = await BarePage.open(lobby.link)
    await naming.until(lambda: naming.display)
    await lobby.ask(0, SetClosed(True))
    await naming.answer("submit", "Slow")
    for page in (naming, await BarePage.open(lobby.link)):
        assert (await page.ending())[0].startswith("The table is closed to newcomers")
    back = await BarePage.open(lobby.link, seat=lobby.page.token)
    assert await back.until(lambda: back.display.get("stage")) == "lobby"


async def test_one_who_is_removed_is_told_so_each_time(lobby):
    page = await BarePage.sit(lobby.link, "Eve")
    await lobby.ask(0, Remove(lobby.table.members[-1].id))
    removed = (SENTENCES["removed"], "if_asked")
    assert await page.ending() == removed
    assert await (await BarePage.open(own_link(lobby, page))).ending() == removed


@pytest.mark.parametrize(
    ("for_good", "ending"),
    [
        (True, ("The host has ended this table.", "never")),
        (
            False,
            ("The host has stopped the table. This page comes back when it reopens.", "by_itself"),
        ),
    ],
)
async def test_a_page_is_told_whether_the_table_will_reopen(lobby, for_good, ending):
    await lobby.stop(for_good)
    assert await lobby.page.ending() == ending
    assert lobby.inside == []


async def test_a_page_that_goes_leaves_nothing_but_its_seat():
    async with staged(HANDS).running() as table:
        listeners = len(table.hosted.links.guest_link().listeners)
        table.page.socket.transport.abort()
        await until(lambda: not table.inside)
        assert len(table.hosted.links.guest_link().listeners) == listeners - 1
        assert not table.table.saved.seats[0].gone


async def test_nothing_of_another_hand_reaches_a_page_and_lengths_tell_nothing():
    async with staged(HANDS).running() as table:
        watcher = await BarePage.sit(table.link, "Eve")
        await table.move("0 play R1", "1 play Y1", "2 draw")
        await table.ask(1, Say("done"))
        for page, own in ((table.page, {"B2", "W"}), (watcher, set())):
            await page.until(lambda page=page: "done" in page.heard[-1])
            cards = set(re.findall(r'"code":"([^"]+)"', "".join(page.heard)))
            assert cards - {"R3", "R1", "Y1"} == own
            assert not re.search(r"\b(Y[247]|G[124])\b", "".join(page.heard))
            assert {len(each.encode()) % PADDED_TO for each in page.heard} == {0}
            assert page.socket.protocol.extensions == []


async def test_the_log_is_sent_once_and_again_in_a_new_language(lobby):
    page = lobby.page
    await lobby.ask(1, Say("hello"))
    await page.send(**{"is": "do"}, action="menu")
    await page.until(lambda: page.display["question"])
    await page.answer("settings")
    await page.until(lambda: page.display["question"]["is"] == "form")
    assert "".join(page.heard).count("hello") == 1
    before = [entry["id"] for entry in page.log]
    await page.answer("language", "ru")
    await page.until(lambda: page.display["preferences"]["language"] == "ru")
    assert [entry["id"] for entry in page.log] == before
    assert "sits down" not in json.dumps(page.log)


async def test_emoji_reach_a_page_whole(lobby):
    line = "❤️ 👍🏽 🏳️‍🌈 1️⃣"
    page = await BarePage.sit(lobby.link, "Zoé❤️👍🏽")
    await page.send(**{"is": "chat"}, text=line)
    await lobby.page.until(lambda: line in "".join(lobby.page.heard))
    assert "Zoé❤️👍🏽" in [each["name"] for each in lobby.page.display["lobby"]["people"]]


async def test_what_is_no_intent_is_dropped(lobby):
    for junk in ("", "[" * 3000, '{"is":"tap"}', '{"is":"do","action":"win"}', b"\xff\0"):
        await lobby.page.socket.send(junk)
    await lobby.page.send(**{"is": "chat"}, text="still here")
    await lobby.page.until(lambda: "still here" in json.dumps(lobby.page.log))


async def test_a_message_that_is_too_long_ends_the_connection(lobby):
    await lobby.page.send(**{"is": "chat"}, text="x" * connection.MESSAGE_BYTES)
    with pytest.raises(ConnectionClosed, match="message too big"):
        await lobby.page.ending()


async def test_too_many_intents_end_the_stay_with_a_sentence(lobby):
    for _ in range(2 * front_end.BURST_INTENTS):
        await lobby.page.send(**{"is": "press"}, key="left")
    assert (await lobby.page.ending())[0] == "This page sent more than the table accepts."


async def test_input_that_is_no_message_is_limited_too(lobby):
    with pytest.raises(ConnectionClosed):
        for _ in range(8 * 4 * connection.BURST_KIB):
            await lobby.page.socket.pong(bytes(125))
        await lobby.page.ending()
    await until(lambda: not lobby.inside)


async def test_a_page_that_takes_nothing_in_is_cut_off(lobby, monkeypatch):
    monkeypatch.setattr(connection, "SEND_S", 0.01)
    monkeypatch.setattr(front_end, "BEAT_S", 0)
    lobby.page.socket.transport.pause_reading()
    await lobby.ask(1, Say("hello"))
    await until(lambda: not lobby.inside)


async def test_a_page_that_answers_no_ping_is_let_go(lobby, monkeypatch):
    monkeypatch.setattr(connection, "PING_S", 0.5)
    page = await BarePage.sit(lobby.link, "Eve")
    page.socket.transport.pause_reading()
    await until(lambda: len(lobby.inside) == 1)


async def test_a_full_door_refuses_newcomers_but_not_one_who_has_a_seat(lobby, monkeypatch):
    monkeypatch.setattr(admission, "MAX_GUESTS", 1)
    assert (await (await BarePage.open(lobby.link)).ending())[0].startswith("There is no room")
    back = await BarePage.open(own_link(lobby, lobby.page))
    assert await back.until(lambda: back.display.get("stage")) == "lobby"


async def test_idle_connections_give_way_and_disturb_no_guest(lobby, monkeypatch):
    monkeypatch.setattr(pending, "MAX_PENDING", 2)
    idle = [await asyncio.open_connection("127.0.0.1", lobby.hosted.web.port) for _ in range(3)]
    assert await idle[0][0].read() == b""
    await BarePage.sit(lobby.link, "Eve")
    assert len(lobby.inside) == 2
    for _reader, writer in idle:
        writer.close()


async def test_one_who_gives_no_name_is_sent_away(lobby, monkeypatch):
    monkeypatch.setattr(admission, "NAMING_S", 0.01)
    page = await BarePage.open(lobby.link)
    assert await page.ending() == ("You did not sit down in time.", "if_asked")


async def test_a_quiet_table_still_sends_signs_of_life(lobby, monkeypatch):
    monkeypatch.setattr(front_end, "BEAT_S", 0.01)
    page = await BarePage.open(lobby.link)
    await page.until(lambda: len(page.heard) == 3)
    assert json.loads(page.heard[-1])["changes"] == {}


@pytest.mark.parametrize("part", ["send", "display"])
async def test_a_bug_in_one_guests_game_is_logged_and_stops_only_that(
    lobby, monkeypatch, failures, part
):
    with monkeypatch.context() as broken:
        broken.setattr(Binding, part, lambda *_args: 1 / 0)
        await lobby.page.send(**{"is": "press"}, key="left")
        assert await lobby.page.ending() == ("The game has stopped.", "if_asked")
    assert isinstance(failures.pop(), ZeroDivisionError)
    back = await BarePage.open(own_link(lobby, lobby.page))
    assert await back.until(lambda: back.display.get("stage")) == "lobby"


async def test_the_command_opens_the_door_and_a_resumed_table_keeps_its_link(processes):
    host = processes.host("--web", 0)
    link = host.next("open")["web"]
    page = await BarePage.sit(link, "Di")
    host.process.terminate()
    assert (await page.ending())[1] == "by_itself"
    host.process.wait()
    assert processes.uno("--resume", "--headless", "--json").next("open")["web"] == link
    back = await BarePage.open(link, seat=page.token)
    people = (await back.until(lambda: back.display.get("lobby")))["people"]
    assert [each["name"] for each in people] == ["Di"]
