"""aiomqtt behind its local port: who may use the port, and that a connection leaves nothing."""

import asyncio
import gc
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, closing, suppress

import psutil
import pytest

from tools.harness.links import at, sentence
from tools.harness.running import packet, publish, until
from uno_protocol.address import Address
from uno_tui.net import streams
from uno_tui.net.broker import Broker
from uno_tui.net.loopback import Loopback
from uno_tui.net.mqtt import MqttLink
from uno_tui.net.mqtt_client import MqttClient

pytestmark = pytest.mark.usefixtures("patient")

CONNACK = b"\x20\2\0\0"
MALFORMED = [
    publish("uno/#", b"?"),
    packet(0x30, b"\0\2\xff\xfe?"),
    packet(0x30, b"\0\x09uno"),
    packet(0x32, b"\0\3uno"),
    packet(0x90, b"\0"),
    packet(0x90, b"\0\1\3"),
]


def hello(client_id):
    return packet(0x10, b"\0\4MQTT\4\2\0\0" + len(client_id).to_bytes(2) + client_id)


async def test_the_local_port_serves_only_the_caller_who_knows_the_secret(plain):
    stream = await streams.open_unverified(plain.address)
    with closing(Loopback(stream, b"secret")) as loopback:
        await loopback.open()
        port = loopback.address[1]
        silent, silent_writer = await asyncio.open_connection("127.0.0.1", port)
        for first_words in (hello(b"guess"), publish("uno/x", b"?"), b"\x10\xff\xff\xff\x7f"):
            stranger, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(first_words)
            assert await stranger.read() == b""
            writer.close()
        client, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(hello(b"secret"))
        assert await client.readexactly(4) == CONNACK
        with pytest.raises(ConnectionRefusedError):
            await asyncio.open_connection("127.0.0.1", port)
        silent_writer.write(hello(b"secret"))
        assert await silent.read() == b"" and not loopback.hung_up.done()
    for each in (writer, silent_writer, stream.writer):
        each.close()


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (b"", "is no MQTT broker"),
        (b"SSH-2.0-OpenSSH_9.2\r\n", "is no MQTT broker"),
        (b"\x20\2\0\5", "wants a login"),
        (b"\x20\2\0\2", "turned the connection down"),
        (CONNACK, "was lost"),
        (CONNACK + b"\xf0\0", "was lost"),
        (CONNACK + b"\x30\xff\xff\xff\xff\xff", "was lost"),
    ],
)
async def test_whatever_a_broker_answers_is_named_and_leaves_nothing_open(answer, said, caplog):
    async def serve(reader, writer):
        with suppress(OSError):
            await reader.read(1024)
            writer.write(answer)
            writer.write_eof()
            await reader.read()
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        before = left_open()
        assert said in await sentence(Broker(Address(*server.sockets[0].getsockname())))
        await until(lambda: left_open() <= before)
    gc.collect()
    assert complaints(caplog) == []


@pytest.mark.parametrize("malformed", MALFORMED)
async def test_a_packet_that_would_jam_aiomqtt_is_dropped_and_the_next_arrives(malformed):
    async def serve(reader, writer):
        await reader.read(1024)
        writer.write(CONNACK + malformed + publish("uno/x", b"next"))
        await reader.read(1024)
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        stream, arrived = (
            await streams.open_unverified(Address(*server.sockets[0].getsockname())),
            [],
        )
        async with aclosing(MqttClient(stream, "secret", arrived.append)) as client:
            await until(lambda: arrived or client.connection.done())
    assert arrived == [b"next"]


async def test_a_refusal_counts_though_aiomqtts_thread_returns_after_the_broker_has_gone(far):
    class Busy(ThreadPoolExecutor):
        def submit(self, work, *arguments):
            return super().submit(lambda: (work(*arguments), time.sleep(0.3))[0])

    asyncio.get_running_loop().set_default_executor(Busy())
    assert "wants a login" in await sentence(at(far.broker, user=None))


@pytest.mark.parametrize("turns", [*range(8), *range(8, 60, 4)])
async def test_a_link_can_be_closed_at_any_moment(plain, turns, caplog):
    before, link = left_open(), MqttLink(plain)
    opening = asyncio.create_task(link.open("uno/x", lambda packet: None, lambda: None))
    await asyncio.sleep(0)
    while link._client is None:
        await asyncio.sleep(0)
    for _ in range(turns):
        await asyncio.sleep(0)
    await link.close()
    await opening
    await until(lambda: left_open() <= before)
    gc.collect()
    assert complaints(caplog) == []


def complaints(caplog):
    return [each.message for each in caplog.records if each.name == "asyncio"]


def left_open():
    sockets = psutil.Process().net_connections("tcp")
    return {*asyncio.all_tasks(), *(each.laddr for each in sockets)}
