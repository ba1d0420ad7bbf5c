"""Tables on relays. Every relay here is a mosquitto on loopback."""

import asyncio

import pytest
from msgspec.structs import replace

from tools.harness.mosquitto import open_folder, public
from tools.harness.processes import free_port
from tools.harness.proxies import SlowProxy
from tools.harness.running import ON_LOOPBACK, new_table, play, until
from uno_protocol.invite import read_invite
from uno_protocol.problem import BadInput, Problem
from uno_protocol.requests import Say
from uno_protocol.rules import Rules
from uno_tui.cli import tables
from uno_tui.cli.flags import parse
from uno_tui.client import connection
from uno_tui.net import dialling, streams
from uno_tui.runtime import relays
from uno_tui.runtime.hosting.table_config import latest_table
from uno_tui.runtime.playing.session import join_table
from uno_tui.storage.known_tables import join_targets
from uno_tui.storage.seats import JoinTarget
from uno_tui.storage.settings import Settings, load_settings, remember, settings_path
from uno_tui.text.problems import explain

ONE_ROUND = ["--once", "--players", 2, "--pace", 0, "--set", "scoring=none"]


def url(port):
    return f"mqtt://127.0.0.1:{port}"


def relayed(*ports, **options):
    return new_table(network=replace(ON_LOOPBACK, relays=tuple(map(url, ports))), **options)


@pytest.fixture
async def two(processes, running):
    """Two relays, each behind a proxy with which to kill or freeze it."""
    for port in (ports := [free_port(), free_port()]):
        processes.mosquitto(port)
    return [await running.enter_async_context(SlowProxy(port)) for port in ports]


async def playing_on(two, running):
    hosted = await running.host(
        relayed(*(each.port for each in two), starts_with=2, rules=Rules(target=1))
    )
    guests = [(await running.join(hosted, name)).guest for name in ("Ann", "Bob")]
    await until(lambda: not any(link.trouble for each in guests for link in each.links))
    await until(lambda: not any(link.trouble for link in hosted.network.relays))
    await play(guests, lambda: guests[0].table.step >= 3)
    return hosted, guests


@pytest.mark.parametrize("fate", ["killed", "frozen"])
async def test_a_match_moves_to_another_relay(two, running, fate, monkeypatch):
    monkeypatch.setattr(connection, "SILENCE_S", 1000 if fate == "killed" else 0)
    monkeypatch.setattr(connection, "PING_S", 2.2)
    _hosted, guests = await playing_on(two, running)
    route = guests[0].client.connection.route
    if fate == "killed":
        two[route].kill()
    two[route].frozen = True
    await play(guests, lambda: all(guest.verdict for guest in guests))
    assert [guest.client.connection.route for guest in guests] == [1 - route] * 2
    assert [guest.verdict.flaw for guest in guests] == [None, None]
    two[route].kill()


async def test_a_spare_that_comes_and_goes_makes_nobody_shake_hands_again(two, running):
    hosted, (ann, _) = await playing_on(two, running)
    channel, spare = ann.client.connection.channel, 1 - ann.client.connection.route
    two[spare].hang_up()
    await until(lambda: ann.links[spare].trouble)
    assert ann.waiting is None and not hosted.table.host.table.cut_off
    await until(lambda: not ann.links[spare].trouble)
    ann.ask(Say("still here"))
    await until(lambda: not ann.client.requests)
    assert ann.client.connection.channel is channel


async def test_a_table_is_cut_off_only_when_every_relay_is_down_and_says_so(two, running):
    hosted, _ = await playing_on(two, running)
    hosted.links.tell_news_to((news := []).append)
    two[1].kill()
    await until(lambda: news)
    assert not hosted.table.host.table.cut_off
    two[0].hang_up()
    await until(lambda: len(news) == 2 and hosted.table.host.table.cut_off)
    await until(lambda: len(news) == 3 and not hosted.table.host.table.cut_off)
    assert [each.code for each in news] == ["spare_down", "waiting_for_relay", "broker_back"]


async def test_a_table_opens_on_one_relay_and_not_on_none(two, running):
    dead = free_port()
    hosted = await running.host(relayed(dead, two[0].port))
    assert [each.port for each in hosted.invite.brokers] == [dead, two[0].port]
    assert (await running.join(hosted, "Ann")).broker.port == two[0].port
    with pytest.raises(Problem) as refusal:
        await running.host(relayed(dead))
    assert f"relay 127.0.0.1:{dead} cannot be used" in explain(refusal.value)
    assert "--relay URL" in explain(refusal.value)


async def test_a_resumed_table_keeps_its_relays_even_while_they_are_down(two, running):
    hosted, guests = await playing_on(two, running)
    await hosted.close("broken_off")
    resumed = await running.host(tables.table_to_resume(parse(["--resume"])))
    assert resumed.invite == hosted.invite
    for guest in guests:
        guest.client.connection.route_changed(guest.client.connection.route, False, 0)
    step = guests[0].table.step
    await play(guests, lambda: guests[0].table.step > step)
    await resumed.close("broken_off")
    for relay in two:
        relay.kill()
    assert (await running.host(latest_table())).invite == hosted.invite


async def test_a_local_table_becomes_a_relayed_one_and_loses_nobody(two, running):
    hosted = await running.host(new_table(starts_with=2))
    ann, local = (await running.join(hosted, "Ann")).guest, hosted.invite
    channel = ann.client.connection.channel
    with pytest.raises(Problem, match="relay_down"):
        await hosted.add_relays([url(free_port())])
    assert (hosted.invite, hosted.config.network.relays) == (local, ())
    await hosted.add_relays([url(two[0].port)])
    assert (hosted.invite.code, hosted.invite.address.port) == (local.code, two[0].port)
    bob = (await running.join(hosted, "Bob")).guest
    await play([ann, bob], lambda: ann.verdict and bob.verdict)
    assert ann.client.connection.channel is channel
    await hosted.close("broken_off")
    assert latest_table().config.network.relays == (url(two[0].port),)


async def test_a_relay_that_is_down_does_not_hold_up_those_who_do_not_need_it(two, running):
    hosted = await running.host(relayed(two[0].port))
    ((target, _),) = join_targets()
    session = await join_table(target, "Ann")
    running.push_async_callback(session.end)
    assert session.broker.port == hosted.network.embedded.port
    two[0].kill()
    await until(lambda: hosted.network.relay_trouble)
    session.guest.ask(Say("still here"))
    await until(lambda: not session.guest.client.requests)
    assert not hosted.table.host.table.cut_off


async def test_a_returning_guest_waits_for_a_broker_that_is_unavailable(running):
    hosted = await running.host(new_table())
    await (await running.join(hosted, "Ann")).end("broken_off")

    async def unavailable(reader, writer):
        await reader.read(1024)
        writer.write(b"\x20\2\0\3")
        writer.close()

    async with await asyncio.start_server(unavailable, "127.0.0.1", 0) as server:
        target = JoinTarget(str(hosted.invite), url(server.sockets[0].getsockname()[1]))
        session = await join_table(target, "Ann")
        assert (session.guest.waiting, session.obstacle) == ("broker", None)
        await session.end()
        with pytest.raises(Problem, match="broker_unavailable"):
            await join_table(target, "Newcomer")


def test_two_friends_finish_a_match_with_the_invite_and_a_clubs_password(processes):
    with open_folder() as folder:
        club = public(processes, folder, websockets=True)
        flags = ["--relay", club.url, "--relay", club.websocket.address.url]
        host = processes.host(*flags, "--ca-file", club.broker.ca_file, *ONE_ROUND, env=club.env)
        invite = host.next("open")["invite"]
        first, second = read_invite(invite).brokers
        assert first.user == second.user == "uno" and first.pin == second.pin is not None
        assert club.broker.password not in invite
        status, said = processes.bot(invite, "Eve").ending()
        assert status == 1 and "UNO_TUI_BROKER_PASSWORD" in said
        ana = processes.bot(invite, "Ana", env=club.env)
        boris = processes.bot(invite, "Boris", "--broker", second.url, env=club.env)
        assert len({tuple(each.next("match")["winners"]) for each in (host, ana, boris)}) == 1
        assert [each.ending() for each in (host, ana, boris)] == [(0, "")] * 3


def network_of(command):
    return tables.network_of(parse(command.split()))


def write_settings(text):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text(text)


def test_the_flag_goes_before_the_settings_and_those_before_the_shipped_relay():
    assert network_of("--host --relay").relays == relays.SHIPPED
    write_settings('relays = ["mqtt://a", "wss://b/c"]')
    assert network_of("--host --relay").relays == ("mqtt://a", "wss://b/c")
    assert network_of("--host --relay ws://x --relay ws://y").relays == ("ws://x", "ws://y")
    assert network_of("--host").relays == ()


@pytest.mark.parametrize(
    "text",
    [
        'relays = ["mqtt://a:1", "ws://[::1]:2/x"]  # ours',
        "Relays = mqtt://a:1, ws://[::1]:2/x",
        'relays = "mqtt://a:1 ws://[::1]:2/x"',
        "relays = [  # ours\n  'mqtt://a:1',  # near\n  “ws://[::1]:2/x”,\n]\nbell = false",
    ],
)
def test_relays_are_read_as_people_write_them_and_survive_a_change_of_settings(text):
    write_settings(text)
    assert remember(name="Ana", agreed_relays=("a",)) is None
    settings, fault = load_settings()
    assert (settings.relays, settings.agreed_relays) == (("mqtt://a:1", "ws://[::1]:2/x"), ("a",))
    assert fault is None and text in settings_path().read_text()


@pytest.mark.parametrize("text", ['relay = "mqtt://a"', 'relays = ["mqtt://a"', "relays = ftp://a"])
def test_a_slip_in_the_settings_never_leads_to_the_shipped_relay(text):
    write_settings(f"bell = true\n{text}")
    with pytest.raises(BadInput, match="in_file") as refusal:
        network_of("--host --relay")
    assert refusal.value.fields["line"] == 2


async def test_no_relay_is_dialled_without_the_flag(running, monkeypatch):
    dialled = []

    async def watched(address):
        dialled.append(address.port)
        assert address.host == "127.0.0.1"
        return await dialling.dial(address)

    monkeypatch.setattr(streams, "dial", watched)
    write_settings('relays = ["mqtt://127.0.0.1:1"]\nagreed_relays = ["127.0.0.1"]')
    flags = parse(["--host", "--headless", "--bind", "127.0.0.1", "--port", "0"])
    hosted = await running.host(tables.table_to_host(flags))
    await running.join(hosted, "Ann")
    await hosted.close("broken_off")
    await running.host(tables.table_to_resume(parse(["--resume"])))
    assert len(dialled) >= 3 and set(dialled) == {hosted.invite.address.port}


def test_consent_is_for_a_server_and_is_asked_once():
    own = ["mqtt://ours", "wss://ours/mqtt"]
    assert relays.needs_consent(own, Settings())
    agreed = Settings(agreed_relays=relays.with_consent(own, Settings()))
    assert not relays.needs_consent(own, agreed)
    assert relays.needs_consent(relays.SHIPPED, agreed)


async def test_the_shipped_relay_gets_no_headless_club_fast_bots_or_crowd(
    two, running, monkeypatch
):
    monkeypatch.setattr(relays, "SHIPPED", (url(two[0].port),))
    with pytest.raises(BadInput, match="club_on_shipped_relay"):
        tables.table_to_host(parse(["--host", "--headless", "--relay"]))
    hosted = await running.host(relayed(two[0].port))
    assert hosted.table.host.table.timing.pace_s > 0.5
    for number in range(relays.SHIPPED_SPECTATORS):
        await running.join(hosted, f"Eye {number}", watch=True)
    with pytest.raises(Problem, match="no_room_to_watch"):
        await running.join(hosted, "One more", watch=True)


async def test_a_commands_club_follows_flags_that_do_not_name_it(running):
    command = ["--host", "--headless", "--bind", "127.0.0.1", "--port", "0"]
    await (await running.host(tables.table_to_host(parse(command)))).close("broken_off")
    again = tables.table_to_host(parse([*command, "--web-url", "https://uno.example"]))
    assert again.contents and again.config.network.web_url == "https://uno.example/"
