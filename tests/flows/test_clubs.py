"""Clubs at home, keeping an evening as one, leaving one, and its doors. Most is in plain mode."""

import asyncio
import os
import socket
from contextlib import asynccontextmanager
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from tests.plain.listener import Ear
from tools.harness.clubs import QUICK, account, arrive, asked_for, open_club, standings
from tools.harness.running import ON_LOOPBACK, Running, new_table, play, until
from tools.harness.stage import click_on, new_app, press, see, session_of, shown
from tools.harness.web import BarePage
from uno_protocol.requests import Start
from uno_tui.cli.doors import open_doors
from uno_tui.controller import binding
from uno_tui.flows import connect, home
from uno_tui.flows.plan import Plan
from uno_tui.host.policies import WITH_SCREEN
from uno_tui.plain.front_end import PlainFrontEnd
from uno_tui.runtime.hosting.club_store import LEDGER, folder_for
from uno_tui.runtime.hosting.clubs import club_names, own_clubs
from uno_tui.storage.seats import memberships

PLAIN_TABLE = new_table(policies=WITH_SCREEN)


class Host:
    """Di in plain mode, from home or from `to_open`."""

    def __init__(self, to_open):
        self.ear, self.sessions, self._read = Ear(name="Di"), [], 0
        plan = Plan(
            "home", PLAIN_TABLE.config.options, ON_LOOPBACK, open_doors=open_doors, to_open=to_open
        )
        self.task = asyncio.create_task(PlainFrontEnd(self.ear).play(plan))

    @property
    def place(self):
        return self.sessions[-1].hosted

    async def hears(self, text):
        """All that was said since the last call, once this text is in it."""

        def news():
            if self.task.done():
                self.task.result()
            said = "\n".join(self.ear.said[self._read :])
            return text in said and said

        try:
            said = await until(news)
        except TimeoutError:
            pytest.fail(f"no {text!r} in {self.ear.said[self._read :]}")
        self._read = len(self.ear.said)
        return said

    async def says(self, line, then):
        self.ear.type(line)
        return await self.hears(then)

    async def plays_with(self, guest):
        own = self.sessions[-1].guest
        own.ask(Start())
        await play([own, guest.guest], lambda: own.table.stage == "over")


@pytest.fixture
def hosting(monkeypatch):
    @asynccontextmanager
    async def hosting(to_open=None):
        host = Host(to_open)

        def noting(session, *more):
            host.sessions.append(session)
            return binding.Binding(session, *more)

        monkeypatch.setattr(connect, "Binding", noting)
        async with Running() as running:
            try:
                yield host, running
            finally:
                host.task.cancel()
                await asyncio.wait([host.task])

    return hosting


async def make_clubs(*names):
    for name in names:
        async with Running() as running:
            await open_club(running, name=name)


def at_home():
    return [each.label for each in home.choices()]


async def test_an_evening_is_kept_with_its_invite_people_and_results(hosting):
    await make_clubs("Taken")
    async with hosting(new_table(policies=WITH_SCREEN)) as (host, running):
        await host.hears("uno-tui --join")
        code, bob = host.place.code, await arrive(running, host.place, "Bob")
        await host.plays_with(bob)
        await host.says("/q", "Leave the table?")
        await host.says("End the table for everyone", "Keep this evening as a club?")
        await host.says("taken", "You have a club called taken already")
        await host.says("Les amis", "To open the club again: uno-tui --host --club 'Les amis'")
        assert (await until(lambda: bob.guest.client.farewell)).code == "club_closed"
        with account("Bob"):
            await bob.end()
            assert at_home()[0] == "Go to Les amis"
    async with hosting() as (host, _running):
        await host.says("Open Les amis", "Your rating: about")
        assert (host.place.code, standings(host.place.club)) == (code, {"Di": 1, "Bob": 1})
        assert len(host.place.club.members.present) == 2


@pytest.mark.parametrize("has_result", [True, False])
async def test_one_who_wants_no_club_is_asked_once_and_only_after_a_result(hosting, has_result):
    async with hosting(new_table(policies=WITH_SCREEN)) as (host, running):
        await host.hears("uno-tui --join")
        bob = await arrive(running, host.place, "Bob")
        if has_result:
            await host.plays_with(bob)
        await host.says("/q", "Leave the table?")
        host.ear.type("End the table for everyone")
        if has_result:
            await host.hears("Keep this evening as a club?")
            host.ear.type("")
        await until(host.task.done)
        assert (await until(lambda: bob.guest.client.farewell)).code == "table_ended"
        assert club_names() == []


async def test_a_game_against_bots_is_not_offered_as_a_club(hosting):
    async with hosting(new_table(policies=WITH_SCREEN, bots=1)) as (host, _running):
        await host.hears("uno-tui --join")
        own = host.sessions[0].guest
        own.ask(Start())
        await play([own], lambda: own.table.stage == "over")
        host.ear.type("/q")
        await until(host.task.done)
        assert not any("club" in line for line in host.ear.said)


async def test_home_stays_short_and_lists_each_club_once(hosting):
    usual = at_home()
    await make_clubs("One", "Two", "Three")
    async with hosting() as (host, _running):
        await host.says("Clubs", "Make a new club")
        await host.says("Open One", "uno-tui --join")
        assert host.place.config.options.policies == WITH_SCREEN
        await host.says("/q", "To open the club again: uno-tui --host --club One")
        assert [each.club.name for each in memberships()] == ["One"]
        listed = await host.says("Clubs", "Rename a club")
        assert [listed.count(name) for name in ("One", "Two", "Three")] == [1, 1, 1]
    assert at_home()[0] == "Open One"
    assert len(at_home()) == len(usual) + 2


async def test_a_club_that_is_open_elsewhere_is_joined_from_home(hosting):
    async with Running() as running:
        place = await open_club(running)
        async with hosting() as (host, _running):
            await host.says("Go to Friday", "The club: Friday.")
            assert place.club.members.with_name("Di").role == "host"


async def test_a_member_goes_to_their_club_from_home_as_who_they_were(hosting):
    async with Running() as running:
        place = await open_club(running)
        with account("Bob"):
            await (await running.join(place, "Bobby")).end()
            async with hosting() as (host, _running):
                await host.says("Go to Friday", "The club: Friday.")
        assert [each.name for each in place.club.members.present] == ["Bobby"]


@pytest.mark.parametrize("gives_up", [False, True])
async def test_a_member_who_comes_before_the_host_waits_and_has_no_seat_to_lose(hosting, gives_up):
    hosts_data = os.environ["XDG_DATA_HOME"]
    async with Running() as running:
        place = await open_club(running)
        await (await arrive(running, place, "Bob")).end()
        await place.close("for_now")
        with account("Bob"):
            async with hosting() as (bob, _running):
                await bob.says("Go to Friday", "Trying again")
                if gives_up:
                    assert "match" not in await bob.says("/q", "Go to Friday")
                    return
                with patch.dict(os.environ, XDG_DATA_HOME=hosts_data):
                    place = await open_club(running)
                await bob.hears("The club: Friday.")
        assert [each.name for each in place.club.members.present] == ["Bob"]


async def test_a_club_is_made_and_renamed_from_home(hosting):
    await make_clubs("Friday")
    async with hosting() as (host, _running):
        await host.says("Clubs", "Make a new club")
        await host.says("Make a new club", "What is the club called?")
        await host.says("FRIDAY", "You have a club called FRIDAY already")
        await host.says("club-1", "Where are your friends?")
        await host.says("On this network", "uno-tui --join")
        code = host.place.code
        await host.says("/q", "Play against bots")
        await host.says("Clubs", "Rename a club")
        await host.says("Rename a club", "club-1")
        await host.says("club-1", "need the new name")
        await host.says("friday", "You have a club called friday already")
        await host.says("../Пятница", "Open ../Пятница")
    assert sorted(club_names()) == ["../Пятница", "Friday"]
    assert asked_for("--club", "../пятница").config.code == code
    assert asked_for("--club", "club-1").new_club


async def test_a_damaged_club_is_listed_as_such_and_left_as_it_is(hosting):
    await make_clubs("Friday")
    (ledger := folder_for("Friday") / LEDGER).write_bytes(b"not a database" * 99)
    async with hosting() as (host, _running):
        await host.says("Clubs", "A club that cannot be opened. friday-")
        await host.says("1", "damaged")
    assert ledger.read_bytes() == b"not a database" * 99


@pytest.mark.parametrize(
    ("choice", "names"), [("Open Friday", ["Friday"]), ("Make a new club", ["Friday", "Fryday"])]
)
async def test_a_mistyped_name_makes_no_club_unasked(choice, names):
    await make_clubs("Friday")
    app = new_app("host", to_open=asked_for("--club", "Fryday"))
    async with app.run_test() as pilot:
        await see(app, "You have no club called Fryday.")
        assert club_names() == ["Friday"]
        await click_on(pilot, choice)
        await see(app, "Friends join with")
        assert session_of(app).hosted.club.proof.name == names[-1]
        await press(pilot, "do:leave")
    assert sorted(club_names()) == names


@pytest.mark.parametrize("on_shipped_relay", [False, True])
async def test_leaving_a_club_says_that_it_stays(hosting, monkeypatch, on_shipped_relay):
    monkeypatch.setattr(binding, "any_is_shipped", lambda _relays: on_shipped_relay)
    async with hosting(asked_for("--club", "Friday", "--web", 0, *QUICK)) as (host, _running):
        await host.hears("uno-tui --join")
        page = await BarePage.sit(host.place.web.link, "Cyd")
        await host.hears("Cyd")
        ways = await host.says("/q", "Close the club for now. The club stays")
        assert ("Let the others play on" in ways) != on_shipped_relay
        await host.says("Close the club for now", "uno-tui --host --club Friday")
        text, comes_back = await page.ending()
        assert "the same link works next time" in text and comes_back == "if_asked"


def remembered():
    return next(store.settings.table.network for store in own_clubs())


@pytest.mark.parametrize(
    ("door", "who", "way"), [("web", "browsers", "http://"), ("ssh", "SSH", "ssh -p")]
)
async def test_a_door_opens_and_closes_from_the_lobby_and_the_club_remembers(
    hosting, door, who, way
):
    await make_clubs("Friday")
    async with hosting(asked_for("--club", "Friday")) as (host, _running):
        await host.hears("uno-tui --join")
        await host.says("/f", "The club remembers this.")
        await host.says(f"Let {who} in", way)
        await until(lambda: getattr(remembered(), door))
        port = getattr(host.place, door).port
        await host.says("/q", "To open the club again")
    async with hosting() as (host, _running):
        await host.says("Open Friday", way)
        assert getattr(host.place, door).port == port
        await host.says("/f", "Other ways in")
        host.ear.type(f"Stop letting {who} in")
        await until(lambda: not getattr(remembered(), door))
        with pytest.raises(ConnectionRefusedError):
            await asyncio.open_connection("127.0.0.1", port)


async def test_a_door_that_cannot_open_says_why_and_the_table_goes_on():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        network = replace(ON_LOOPBACK, web_port=taken.getsockname()[1])
        to_open = new_table(network=network, policies=WITH_SCREEN)
        app = new_app("host", to_open=to_open, open_doors=open_doors)
        async with app.run_test() as pilot:
            await see(app, "Friends join with")
            await press(pilot, "do:elsewhere")
            await click_on(pilot, "Let browsers in")
            await see(app, str(network.web_port))
            assert "http://" not in shown(app)
            assert not session_of(app).hosted.config.network.web
            await press(pilot, "do:leave")
