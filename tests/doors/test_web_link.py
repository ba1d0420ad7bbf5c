"""The web door's link in the host's lobby: as text, as a QR code, and with its warning."""

import re

import pytest
import segno
from msgspec.structs import replace

from tools.harness.running import ON_LOOPBACK
from tools.harness.stage import Stage, click_on, see, shown
from tools.harness.web import WITH_WEB
from uno_protocol.address import Address
from uno_protocol.invite import Invite
from uno_protocol.requests import Say, ToLobby
from uno_tui.cli.doors import open_doors
from uno_tui.text.qr import qr_code, qr_lines
from uno_tui.text.reach import link_limit
from uno_tui.text.web import http_warning


def lobby(size, network=WITH_WEB, **more):
    return Stage(seats=1, network=network, open_doors=open_doors, **more).running(size, dealt=False)


def modules_on(screen):
    """Read a code back from the screen's half blocks, beginning at its upper finder patterns."""
    rows = screen.split("\n")
    top, found = next(
        (y, found) for y, row in enumerate(rows) if (found := re.search("█▀{5}█.+█▀{5}█", row))
    )
    halves = [
        [int(cell in dark) for cell in row[found.start() : found.end()]]
        for row in rows[top:]
        for dark in ("▀█", "▄█")
    ]
    return halves[: len(found[0])]


def modules_of(link):
    return [list(row) for row in segno.make_qr(link, error="l").matrix]


async def test_a_wide_lobby_shows_the_link_its_code_and_that_it_is_not_encrypted():
    async with lobby((120, 32), replace(WITH_WEB, web_url="http://games.example/")) as stage:
        link = stage.hosted.web.link
        for text in (link, "Not encrypted", "█▀▀▀▀▀█"):
            await see(stage.app, text)
        assert modules_on(shown(stage.app)) == modules_of(link)


async def test_at_80_by_24_a_button_shows_the_whole_code_and_another_copies_the_link():
    async with lobby((80, 24)) as stage:
        link = stage.hosted.web.link
        await see(stage.app, "QR code")
        assert "█▀" not in shown(stage.app)
        await click_on(stage.pilot, "copy link")
        await click_on(stage.pilot, "QR code")
        await see(stage.app, "█▀▀▀▀▀█")
        assert modules_on(shown(stage.app)) == modules_of(link)
        assert stage.app.clipboard == link


async def test_a_long_links_code_is_shown_whole_or_not_at_all():
    network = replace(WITH_WEB, web_url=f"https://games.example/{'x' * 70}/")
    async with lobby((80, 23), network) as stage:
        await see(stage.app, "QR code")
        await click_on(stage.pilot, "QR code")
        await see(stage.app, "Make the window larger")
        assert "█▀" not in shown(stage.app)
        await stage.pilot.resize_terminal(80, 24)
        await see(stage.app, "█▀▀▀▀▀█")
        await stage.pilot.pause()
        assert modules_on(shown(stage.app)) == modules_of(stage.hosted.web.link)


async def test_no_code_is_offered_in_ascii():
    async with lobby((120, 32), ascii=True) as stage:
        await see(stage.app, stage.hosted.web.link)
        assert "QR" not in shown(stage.app) and "###" not in shown(stage.app)


def test_a_link_that_is_too_long_has_no_code():
    assert qr_lines(qr_code("https://games.example/" + "x" * 4000)) == []


@pytest.mark.parametrize(
    ("link", "warns"),
    [
        ("http://a/#b", True),
        ("http://192.168.1.20:8661/#b", True),
        ("https://a/#b", False),
        ("http://127.0.0.1:8661/#b", False),
        ("http://[::1]:8661/#b", False),
        ("http://localhost/#b", False),
    ],
)
def test_only_plain_http_that_leaves_the_machine_is_warned_of(link, warns):
    assert bool(http_warning(link)) is warns


def test_the_host_of_a_public_server_is_told_why_its_plain_link_will_not_open():
    invite = Invite(Address("games.example", 8660), "")
    assert "https" in link_limit("http://games.example:8661/#b", invite)
    assert link_limit("https://games.example/#b", invite) == ""


async def test_at_80_by_24_three_invitations_leave_room_for_the_tally_and_the_chat():
    doors = replace(WITH_WEB, ssh=True, ssh_port=0, web_url="http://games.example/")
    hands, one_round = ["R1", "G1", "G2", "G4"], {"scoring": "none"}
    stage = Stage(hands, set=one_round, network=doors, open_doors=open_doors)
    async with stage.running((80, 24)):
        await stage.move("0 play R1")
        await stage.ask(0, ToLobby())
        for seat in range(3):
            await stage.ask(seat, Say(f"line {seat}"))
        for text in ("uno-tui --join", "ssh -p", "games.example", "Ana       0/1", "Di: line 0"):
            await see(stage.app, text)
        await click_on(stage.pilot, "copy link")
        await see(stage.app, "Not encrypted")


async def test_at_40_by_15_the_players_are_in_sight():
    stage = Stage(seats=4, network=WITH_WEB, open_doors=open_doors)
    async with stage.running((40, 15), dealt=False):
        for name in stage.names:
            await see(stage.app, f"{stage.names.index(name) + 1} {name}")


async def test_one_key_lets_a_phone_in_and_shows_its_code():
    async with lobby((80, 24), ON_LOOPBACK) as stage:
        await see(stage.app, "F9 invite a phone")
        assert stage.hosted.web is None
        await stage.press("f9")
        await see(stage.app, "█▀▀▀▀▀█")
        assert modules_on(shown(stage.app)) == modules_of(stage.hosted.web.link)
        await stage.press("escape")
        await see(stage.app, "F9 QR code")


async def test_a_code_that_fills_the_screen_has_nothing_of_the_lobby_round_it():
    async with lobby(
        (80, 24), replace(WITH_WEB, web_url=f"https://a.example/{'x' * 60}/")
    ) as stage:
        await see(stage.app, "QR code")
        await stage.press("f9")
        await see(stage.app, "█▀▀▀▀▀█")
        await stage.pilot.pause()
        assert not set("│╭╰") & set(shown(stage.app))
