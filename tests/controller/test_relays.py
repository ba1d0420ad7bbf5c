"""Opening a table to friends anywhere, on a relay of the test's own."""

import pytest
from msgspec.structs import replace

from tools.harness.mosquitto import shipped, start
from tools.harness.processes import free_port
from tools.harness.running import ON_LOOPBACK, until
from tools.harness.seated import Seated
from uno_protocol.invite import read_invite
from uno_tui.controller.binding import Binding
from uno_tui.controller.controller import Controller
from uno_tui.controller.display import ActionId
from uno_tui.controller.profile import Medium, Profile
from uno_tui.controller.situation import Hosting, Situation
from uno_tui.plain.narrator import Narrator
from uno_tui.runtime.playing.session import Session, join_table
from uno_tui.storage.seats import JoinTarget
from uno_tui.storage.settings import Settings, load_settings, settings_path
from uno_tui.text.lines import text_of


def hosting(**settings):
    return Seated(seats=2, network=ON_LOOPBACK, **settings).running(dealt=False)


@pytest.fixture
def dialled(monkeypatch):
    """The relays that a table would dial. None is."""
    urls = []

    async def add_relays(session, more):
        urls.extend(more)

    monkeypatch.setattr(Session, "add_relays", add_relays)
    return urls


async def test_no_relay_is_dialled_without_consent_which_is_asked_once(dialled):
    async with hosting(relays=("mqtt://127.0.0.1:9",)) as table:
        invite = table.display.lobby.invitations[0]
        assert "choose “invite anywhere”" in text_of(invite.reach)
        await table.do("anywhere")
        assert "127.0.0.1, which you named" in table.display.question.text
        await table.answer("cancel")
        assert table.binding._dialling is None and not load_settings()[0].agreed_relays
        await table.do("anywhere")
        await table.answer("use")
        await until(lambda: dialled == ["mqtt://127.0.0.1:9"])
        await table.do("anywhere")
        await until(lambda: len(dialled) == 2)
        assert load_settings()[0].agreed_relays == ("127.0.0.1",)


async def test_a_fault_in_the_settings_does_not_lead_to_the_shipped_relay(dialled):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text('relais = "mqtt://127.0.0.1:9"')
    async with hosting() as table:
        await table.do("anywhere")
        assert "relais" in table.said and table.display.question is None
        assert table.binding._dialling is None


async def test_a_relay_that_is_down_is_explained_and_can_be_tried_again():
    url = f"mqtt://127.0.0.1:{free_port()}"
    async with hosting(relays=(url,), agreed_relays=("127.0.0.1",)) as table:
        invite = table.session.invite
        await table.do("anywhere")
        await until(lambda: "cannot be used" in table.said)
        assert ActionId.ANYWHERE in table.offered and table.session.invite == invite


async def test_one_key_puts_the_table_on_a_relay_and_a_guest_is_told_which(processes):
    port = free_port()
    start(processes, port, shipped("local.conf", port))
    relay = f"mqtt://127.0.0.1:{port}"
    async with hosting(relays=(relay,), agreed_relays=("127.0.0.1",)) as table:
        await table.do("anywhere")
        address = relay.removeprefix("mqtt://")
        await until(lambda: address in table.display.lobby.invitations[0].text)
        assert ActionId.ANYWHERE not in table.offered
        session = await join_table(JoinTarget(str(table.session.invite)), "Ana")
        guest = Binding(session, Profile(Settings(language="en"), Medium.PAGE))
        guest.start(lambda: None)
        told = [text_of(entry.line) for entry in guest.display().log]
        assert told.count(f"You are connected through {address}.") == 1
        assert session.guest.table.names == ("Di", "Chloé", "Ana")
        await session.end()


ANYWHERE = "Friends anywhere can use this invite."
NETWORK = "This address works only on this network."
NEEDS_HTTPS = (
    "From the internet, plain HTTP opens only if --web-url asks for it. Give that an https address."
)
MACHINE = "This address works only on this machine."


@pytest.mark.parametrize(
    ("broker", "ssh_host", "web_host", "said"),
    [
        ("relay.example", "192.168.1.20", "192.168.1.20", [ANYWHERE, NETWORK, NETWORK]),
        ("relay.example", "uno.example", "[::1]", [ANYWHERE, "", MACHINE]),
        ("127.0.0.1", "127.0.0.1", "games.example", [MACHINE, "", NEEDS_HTTPS]),
    ],
)
async def test_each_way_in_tells_its_own_reach(broker, ssh_host, web_host, said):
    async with hosting() as table:
        code = str(table.session.invite).rpartition("/")[2]
        view = table.session.guest.table
    doors = Hosting(False, 0, "in use", "ssh", "key", ssh_host, f"http://{web_host}:8661/#token")
    invite = read_invite(f"uno://{broker}:1883/{code}")
    controller = Controller(Profile(Settings(language="en"), Medium.TERMINAL))
    controller.update(Situation(view, invite=invite, hosting=doors), [], 0)
    assert [text_of(each.reach) for each in controller.display(0).lobby.invitations] == said


@pytest.mark.parametrize("is_host", [True, False])
async def test_a_listener_hears_of_an_address_only_with_the_address(is_host):
    async with hosting() as table:
        await table.join("Eve")
        display = table.display if is_host else table.controller_for(table.guests[-1]).display()
        lobby = replace(display.lobby, invitations=table.display.lobby.invitations)
        heard = " ".join(Narrator().news(replace(display, lobby=lobby)))
    assert ("uno://" in heard, MACHINE in heard) == (is_host, is_host)
