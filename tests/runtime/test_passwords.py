"""A broker's password goes only to a broker that the player named."""

import asyncio
import signal

import psutil
import pytest
from msgspec.structs import replace

from tools.harness.mosquitto import open_folder, public
from tools.harness.processes import free_port
from tools.harness.proxies import SlowProxy
from tools.harness.running import ON_LOOPBACK, new_table, until
from uno_protocol.address import Address, read_broker
from uno_protocol.problem import BadInput
from uno_tui.cli import main
from uno_tui.runtime import relays
from uno_tui.runtime.hosting.place import open_place
from uno_tui.runtime.joining import Credentials, Login, brokers_at
from uno_tui.runtime.playing.session import join_table
from uno_tui.storage.seats import JoinTarget

CLUB = read_broker("mqtts://uno@club")._replace(pin="ours")


def at(url, pin=None):
    return read_broker(url)._replace(pin=pin)


def gets_it(addresses, typed=None, from_invite=True):
    return [bool(each.password) for each in brokers_at(addresses, None, typed, from_invite)]


@pytest.fixture
def password(monkeypatch):
    monkeypatch.setenv("UNO_TUI_BROKER_PASSWORD", "hunter2")


@pytest.mark.parametrize("named", ["typed", "club", "CLUB:8883", "elsewhere, club:8883"])
@pytest.mark.parametrize(
    ("added", "is_the_club"),
    [
        (at("wss://uno@club", "ours"), True),
        (at("wss://uno@club"), True),
        (at("wss://club", "ours"), False),
        (at("mqtts://x@other", "theirs"), False),
        (at("mqtts://uno@other", "ours"), False),
        (at("mqtts://uno@club.example"), False),
        (at("mqtts://uno@club:9999", "theirs"), False),
        (at("mqtts://uno@club", "theirs"), False),
        (at("mqtt://uno@club"), False),
        (at("ws://uno@club", "ours"), False),
        (at("mqtt://x@127.0.0.1"), False),
    ],
)
def test_what_is_added_to_a_good_invite(added, is_the_club, named, password, monkeypatch):
    typed = Login("uno", "typed", CLUB) if named == "typed" else None
    if not typed:
        monkeypatch.setenv("UNO_TUI_BROKER_HOST", named)
    assert gets_it([CLUB, added], typed) == [True, is_the_club]


@pytest.mark.parametrize(
    ("named", "url", "is_sent"),
    [
        ("", "mqtts://uno@club", False),
        ("", "mqtt://uno@127.0.0.1", False),
        ("club", "mqtt://uno@club", False),
        ("club:8883", "mqtts://uno@club:9999", False),
        ("127.0.0.1", "mqtt://uno@127.0.0.1", True),
        ("[::1]:1883", "mqtt://uno@[::1]", True),
    ],
)
def test_an_invites_only_broker(named, url, is_sent, password, monkeypatch):
    monkeypatch.setenv("UNO_TUI_BROKER_HOST", named)
    assert gets_it([at(url)]) == [is_sent]


def test_a_flag_names_a_broker_if_it_has_a_user_and_is_not_the_shipped_relay(password):
    urls = ["mqtt://open", "mqtt://uno@club", relays.SHIPPED[0].replace("//", "//uno@")]
    assert gets_it(list(map(at, urls)), from_invite=False) == [False, True, False]


def test_a_typed_login_serves_the_other_ports_that_a_host_names():
    first, *_ = ports = [at("mqtt://uno@lan"), at("ws://uno@lan"), at("mqtt://uno@other")]
    assert gets_it(ports, Login("uno", "typed", first), from_invite=False) == [True, True, False]


def test_a_slip_in_the_name_is_refused_and_not_repeated(password, monkeypatch):
    monkeypatch.setenv("UNO_TUI_BROKER_HOST", "mqtts://uno:hunter2@club")
    with pytest.raises(BadInput, match="bad_broker_host") as refusal:
        gets_it([CLUB])
    assert not refusal.value.fields


def test_a_search_for_the_matchs_next_table_adds_no_broker_and_no_key(password):
    known = Credentials(tuple(brokers_at([CLUB], None, None)), None)
    assert known.known_as(at("mqtts://uno@elsewhere")).password is None
    assert known.known_as(CLUB._replace(pin="theirs")).address.pin == "ours"


@pytest.fixture
def club(processes):
    with open_folder() as folder:
        yield public(processes, folder)


@pytest.fixture
async def other(processes):
    """A broker that lets anyone in, and shows all that it was sent."""
    processes.mosquitto(port := free_port())
    async with SlowProxy(port) as proxy:
        proxy.address = Address("127.0.0.1", proxy.port, user="mallory")
        yield proxy


def on_relays(club, *addresses, **network):
    urls = (club.url, *(each.url for each in addresses))
    network = replace(ON_LOOPBACK, relays=urls, ca_file=club.broker.ca_file, **network)
    return new_table(network=network)


def login_at(club):
    return Login("uno", club.broker.password, club.broker.address)


async def was_sent(other, club):
    await until(lambda: b"mallory" in other.seen)
    return club.broker.password.encode() in other.seen


@pytest.mark.parametrize("mode", ["join", "doctor"])
async def test_a_doctored_invite(club, other, running, monkeypatch, mode):
    for name, value in club.env.items():
        monkeypatch.setenv(name, value)
    invite = str((await running.host(on_relays(club))).invite._replace(spares=(other.address,)))
    if mode == "join":
        running.push_async_callback((await join_table(JoinTarget(invite), "Ann")).end, "for_good")
    else:
        monkeypatch.setattr("uno_tui.runtime.playing.guest.NO_TABLE_S", 0)  # None is at the other.
        await asyncio.to_thread(main, ["--doctor", invite, "--bind", "127.0.0.1"])
    assert not await was_sent(other, club)


async def test_an_heirs_relays_are_an_invites_too(club, other, running, monkeypatch):
    monkeypatch.setenv("UNO_TUI_BROKER_PASSWORD", club.broker.password)
    table = on_relays(club, other.address, pins=(None, None))
    place = await open_place(table, None, login_at(club))
    running.push_async_callback(place.close, "for_good")
    assert not await was_sent(other, club)


async def test_the_background_process_gets_a_typed_login_for_its_broker_alone(club, other, running):
    place = await open_place(on_relays(club, other.address), None, login_at(club))
    assert not await was_sent(other, club)
    other.seen.clear()
    await place.close("others_play_on")
    (child,) = [
        each for each in psutil.Process().children() if "uno_tui.cli.background" in each.cmdline()
    ]
    running.callback(child.send_signal, signal.SIGKILL)
    assert not await was_sent(other, club)
    assert club.broker.password not in child.environ().values()
    by_the_club = JoinTarget(str(place.invite._replace(spares=())))
    session = await join_table(
        by_the_club, "Ann", login_at(club)._replace(address=place.invite.address)
    )
    running.push_async_callback(session.end, "for_good")
    assert session.broker.port == club.broker.address.port
