"""Getting through to a broker: slow names, silent addresses, WebSockets, proxies and pins."""

import asyncio
import errno
import socket
import ssl
import subprocess
import tracemalloc
from dataclasses import replace
from types import SimpleNamespace

import ifaddr
import pytest

from tools.harness.caddy import caddy
from tools.harness.links import at, sentence, tried
from tools.harness.mosquitto import public, shipped, start
from tools.harness.processes import free_port, is_listening
from tools.harness.proxies import HttpProxy, SlowProxy
from tools.harness.running import packet, publish, until
from tools.harness.terminal import PATIENCE_S
from uno_protocol.address import Address, read_broker
from uno_protocol.problem import Problem
from uno_tui.net import dialling
from uno_tui.net.addresses import listen, own_address
from uno_tui.net.broker import Broker
from uno_tui.net.mqtt import MqttLink
from uno_tui.net.routes import trouble_of
from uno_tui.text.problems import explain

pytestmark = pytest.mark.usefixtures("patient")


def resolving_to(monkeypatch, *ports, ready=None):
    async def getaddrinfo(host, port, **hints):
        await (ready() if ready else asyncio.sleep(0))
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", each)) for each in ports]

    monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", getaddrinfo)


async def test_a_name_whose_first_address_is_silent_connects(plain, monkeypatch):
    # A listener whose queue is full drops every further attempt without a word.
    silent = socket.create_server(("127.0.0.1", 0), backlog=0)
    with silent, socket.create_connection(silent.getsockname()):
        resolving_to(monkeypatch, silent.getsockname()[1], plain.address.port)
        async with asyncio.timeout(PATIENCE_S / 2):
            assert await sentence(at(plain, host="two.invalid")) is None


async def test_the_time_for_a_name_is_not_taken_from_the_time_to_connect(plain, monkeypatch):
    loop, skipped_s = asyncio.get_running_loop(), [0]
    monkeypatch.setattr(dialling, "CONNECT_S", 10)
    monkeypatch.setattr(loop, "time", lambda time=loop.time: time() + skipped_s[0])

    async def eleven_seconds():
        skipped_s[0] += 11
        await asyncio.sleep(0.01)

    resolving_to(monkeypatch, plain.address.port, ready=eleven_seconds)
    assert await sentence(at(plain, host="slow.invalid")) is None


@pytest.mark.parametrize("tls", [False, True])
async def test_packets_of_any_size_cross_a_websocket(far, processes, tls):
    broker = far.websocket
    if not tls:
        broker = Broker(Address("127.0.0.1", port := free_port(), path="/a/path"))
        more = f"listener {port} 127.0.0.1\nprotocol websockets\nsocket_domain ipv4\n"
        start(processes, first := free_port(), shipped("local.conf", first) + more)
    link, heard = MqttLink(broker), []
    await link.open("uno/ws", heard.append, lambda: None)
    await until(lambda: link.trouble is None)
    packets = [b"\1" * size for size in (1, 300, 60_000)]
    for each in packets:
        link.send("uno/ws", each)
    await until(lambda: len(heard) == 3)
    await link.close()
    assert heard == packets


async def test_a_websocket_is_verified_and_a_wrong_path_is_named(far):
    assert "is not trusted" in await sentence(replace(far.websocket, ca_file=None))
    assert "use wss://" in await sentence(at(far.websocket, tls=False))

    async def not_found(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(not_found, "127.0.0.1", 0) as server:
        address = Address(*server.sockets[0].getsockname(), path="/typo")
        assert "/typo takes no WebSocket (HTTP 404)" in await sentence(Broker(address))


async def test_a_websocket_goes_through_https_proxy_and_plain_mqtt_does_not(far, monkeypatch):
    async with HttpProxy() as proxy:
        monkeypatch.setenv("https_proxy", f"http://me:s%40cret@127.0.0.1:{proxy.port}")
        assert await sentence(far.websocket) is await sentence(far.broker) is None
        (request,) = proxy.requests
        assert request.startswith(f"CONNECT {far.websocket.address} ")
        assert "Basic bWU6c0BjcmV0" in request
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert await sentence(far.websocket) is None and proxy.dialled == 1


async def test_a_proxy_that_fails_is_named_without_its_password(far, monkeypatch):
    async with HttpProxy("407 Proxy Authentication Required") as proxy:
        monkeypatch.setenv("https_proxy", f"me:secret@127.0.0.1:{proxy.port}")
        refused = await sentence(far.websocket)
    absent = await sentence(far.websocket)
    assert "407" in refused and f"proxy 127.0.0.1:{proxy.port} does not answer" in absent
    assert "secret" not in refused + absent
    monkeypatch.setenv("https_proxy", "ftp://127.0.0.1:1")
    assert "https_proxy must be" in await sentence(far.websocket)


async def test_a_proxy_that_allows_only_443_is_named_before_the_ports_that_are_silent(
    far, monkeypatch
):
    async with HttpProxy("403 Forbidden") as proxy:
        monkeypatch.setenv("https_proxy", f"127.0.0.1:{proxy.port}")
        links = [await tried(each) for each in (at(far.broker, port=free_port()), far.websocket)]
        assert "wss:// on port 443" in explain(trouble_of(links))
        assert "403" in await sentence(at(far.websocket, port=443))


async def test_the_recipe_for_port_443(processes, folder, tmp_path, monkeypatch):
    inner, port = free_port(), free_port()
    club = public(processes, folder / "443", more=shipped("behind-caddy.conf", inner)).broker
    await until(lambda: is_listening(inner))
    async with caddy(tmp_path, port, inner, "mosquitto.md"), HttpProxy() as proxy:
        monkeypatch.setenv("https_proxy", f"127.0.0.1:{proxy.port}")
        monkeypatch.setenv("SSL_CERT_FILE", str(next(tmp_path.rglob("root.crt"))))
        relay = Broker(read_broker(f"wss://uno@localhost:{port}/mqtt"), club.password)
        assert await sentence(relay, needed_bytes=30_000) is None and proxy.dialled == 1
        assert "wants a login" in await sentence(at(relay, user=None))


@pytest.mark.parametrize("kind", ["broker", "websocket"])
async def test_a_pin_stands_in_for_the_authority_and_the_name(far, kind):
    broker = getattr(far, kind)
    pin = (await tried(broker)).address.pin
    guest = replace(at(broker, pin=pin, host="localhost"), ca_file=None)
    assert await sentence(guest) is None


async def test_a_new_key_is_accepted_if_it_is_trusted_anyway(far):
    assert await sentence(at(far.broker, pin="0" * 26)) is None


async def test_a_key_that_is_neither_pinned_nor_trusted_gets_no_password(far, folder, processes):
    pin, heard = (await tried(far.broker)).address.pin, []
    secrets = public(processes, folder / "other").secrets
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(secrets / "server.crt", secrets / "server.key")

    class Impostor(asyncio.Protocol):
        data_received = heard.append

    server = await asyncio.get_running_loop().create_server(Impostor, "127.0.0.1", 0, ssl=tls)
    guest = at(far.broker, pin=pin, port=server.sockets[0].getsockname()[1])
    for each in (guest, replace(guest, ca_file=None)):
        assert "is not the one in the invite" in await sentence(each)
    server.close()
    assert heard == []


def test_an_authority_with_no_key_usage_is_accepted_on_every_python(tmp_path):
    """Python 3.13's default context is strict, and refuses one that mosquitto's manual makes."""
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=ca -keyout key -out ca.crt"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = Broker(Address("a", 1, True), ca_file=f"{tmp_path}/ca.crt").tls_context()
    assert not context.verify_flags & ssl.VERIFY_X509_STRICT
    assert context.verify_mode == ssl.CERT_REQUIRED and context.check_hostname


async def test_a_tls_broker_that_is_full_is_never_said_to_speak_no_tls(processes, folder):
    full = public(processes, folder / "full", more="max_connections 1\n").broker
    # mosquitto miscounts once it has refused anyone, and may then take one more than its limit.
    guests = []
    while not (guests and guests[-1].trouble and any(not each.trouble for each in guests)):
        assert len(guests) < 10
        guests.append(MqttLink(full))
        await guests[-1].open("uno/guest", lambda packet: None, lambda: None)
    assert "or is full" in explain(guests[-1].trouble)
    for guest in guests:
        await guest.close()


@pytest.mark.parametrize(
    ("setting", "said"),
    [("message_size_limit 1024", "over 1024 bytes"), ("max_packet_size 1024", "max_packet_size")],
)
async def test_a_size_limit_is_named_to_a_host(processes, setting, said):
    start(
        processes,
        port := free_port(),
        f"listener {port} 127.0.0.1\nallow_anonymous true\n{setting}\nset_tcp_nodelay true\n",
    )
    broker = Broker(Address("127.0.0.1", port))
    assert said in await sentence(broker, needed_bytes=4000)
    assert await sentence(broker, needed_bytes=900) is None


async def test_a_huge_packet_is_skipped_without_being_buffered(processes):
    processes.mosquitto(port := free_port())
    link, heard = MqttLink(Broker(Address("127.0.0.1", port))), []
    await link.open("uno/big", heard.append, lambda: heard.append(link.trouble))
    stranger = socket.create_connection(("127.0.0.1", port))
    hello = packet(0x10, b"\0\4MQTT\4\2\0\0\0\1x")
    flood = hello + publish("uno/big", b"\3" * 30_000_000) + publish("uno/big", b"after")
    tracemalloc.start()
    await asyncio.to_thread(stranger.sendall, flood)
    await until(lambda: b"after" in heard)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    stranger.close()
    assert heard == [None, b"after"] and peak_bytes < 3_000_000
    await link.close()


async def test_a_far_broker_is_measured(plain):
    async with SlowProxy(plain.address.port, delay_s=0.1) as proxy:
        link = await tried(at(plain, port=proxy.port))
    assert link.trouble is None and link.round_trip_s >= 0.2


@pytest.mark.parametrize(
    "adapters",
    [
        [("lo", "lo", "127.0.0.1", "10.255.255.254"), ("eth0", "eth0", "172.20.1.2")],
        [("{1}", "Hyper-V Virtual Ethernet", "172.30.0.1"), ("{2}", "Wi-Fi", "172.20.1.2")],
        [("docker0", "docker0", "172.17.0.1"), ("wlan0", "wlan0", "169.254.0.9", "172.20.1.2")],
    ],
    ids=["WSL", "Windows", "Linux"],
)
def test_the_invite_names_an_address_that_others_can_reach(adapters, monkeypatch):
    found = [
        SimpleNamespace(name=name, nice_name=nice, ips=[SimpleNamespace(ip=ip) for ip in ips])
        for name, nice, *ips in adapters
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    assert own_address() == "172.20.1.2"


def test_a_reserved_port_gives_way_to_another_unless_it_was_asked_for(monkeypatch):
    create = socket.create_server

    def as_with_hyper_v(address, **options):
        if address[1] == 8660:
            raise OSError(errno.EACCES, "forbidden by its access permissions")
        return create(address, **options)

    monkeypatch.setattr(socket, "create_server", as_with_hyper_v)
    with listen("127.0.0.1", 8660, or_any=True) as listening:
        assert listening.getsockname()[1] != 8660
    with pytest.raises(Problem) as refusal:
        listen("127.0.0.1", 8660)
    assert "Port 8660 is reserved" in explain(refusal.value)
