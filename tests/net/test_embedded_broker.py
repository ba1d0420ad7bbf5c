"""Rubbish costs the embedded broker one connection and bounded memory, and never the table."""

import asyncio
import socket
import time
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.harness.running import (
    Wire,
    connect,
    new_table,
    packet,
    play,
    publish,
    subscribe,
    text,
    until,
)
from uno_protocol import topics
from uno_protocol.limits import PACKET_BYTES
from uno_tui.net import broker_guard, embedded
from uno_tui.net.embedded import EmbeddedBroker


@pytest.fixture
async def broker(monkeypatch):
    # Longer than any test waits, so that only the guard under test can be what hangs up.
    monkeypatch.setattr(broker_guard, "GREETING_S", 1000)
    monkeypatch.setattr(broker_guard, "IDLE_S", 1000)
    broker = EmbeddedBroker(socket.create_server(("127.0.0.1", 0)))
    await broker.start()
    yield broker
    await broker.stop()


async def relays(running, broker):
    wire = await (await running.connect(broker.port, "probe")).listen("probe")
    wire.write(publish("probe", b"alive"))
    return await wire.message() == ("probe", b"alive")


def remembered(broker):
    """The sessions that amqtt will not clear away by itself, and its retained messages."""
    amqtt = broker._broker
    live = [each for each, _ in amqtt._sessions.values() if each.transitions.state == "connected"]
    return len(live) + len(amqtt._retained_messages)


RUBBISH = {
    "a second greeting": connect("again"),
    "fifty megabytes": b"\x30\x80\x80\x80\x19",
    "one byte too many": publish("t", bytes(PACKET_BYTES - 2)),
    "a length without end": b"\x30\xff\xff\xff\xff\xff",
    "a reserved kind": packet(0xF0),
    "exactly once": publish("t", b"\0\1x", first=0x34),
    "a packet inside a ping": packet(0xC0, publish("t", b"x", first=0x31)),
    "a packet inside a bad subscription": packet(0x80, publish("t", b"x", first=0x31)),
    "an empty subscription": packet(0x82, b"\0\1"),
    "a filter that is cut": packet(0x82, b"\0\1\0\x09abc"),
    "too many filters": subscribe(*"abcdefghi"),
    "a long filter": subscribe("x" * 129),
    "unsubscribing": packet(0xA2, b"\0\1" + text("t")),
    "a long topic": publish("x" * 129, b""),
    "no topic": publish("", b"x"),
    "a topic that is cut": packet(0x30, b"\0\x09abc"),
    "a topic that is no text": publish(b"\xff", b"x"),
    "a wildcard for a topic": publish("a/#", b"x"),
    "the broker's own topic": publish("$SYS/x", b"x"),
}


@pytest.mark.parametrize("rubbish", RUBBISH)
async def test_rubbish_ends_its_own_connection_and_leaves_nothing_behind(rubbish, running, broker):
    wire = await running.connect(broker.port, "rude")
    wire.write(RUBBISH[rubbish])
    await wire.hung_up()
    await until(lambda: not broker.connections)
    assert remembered(broker) == 0
    assert await relays(running, broker)


@pytest.mark.parametrize("rest", [b"", packet(0xE0), packet(0xF0), subscribe("t")], ids=bytes.hex)
async def test_one_who_greets_and_goes_in_one_breath_leaves_nothing_behind(rest, running, broker):
    wire = await running.connect(broker.port)
    wire.write(connect("hasty") + rest)
    wire.writer.write_eof()
    await wire.hung_up()
    await until(lambda: not broker.connections)
    assert remembered(broker) == 0


async def test_junk_before_or_after_the_greeting_leaves_nothing_behind(running, broker):
    dice = Random(0)
    for _ in range(300):
        talk = bytearray(connect("junk") + subscribe("a/+") + publish("a/b", b"hello") * 2)
        for _ in range(dice.randint(1, 3)):
            talk[dice.randrange(len(talk))] = dice.randrange(256)
        wire = await running.connect(broker.port)
        wire.write(dice.choice([talk, talk, b"GET / HTTP/1.1\r\n\r\n", dice.randbytes(40)]))
        wire.writer.write_eof()
        await wire.hung_up()
    await until(lambda: not broker.connections)
    assert remembered(broker) == 0
    assert await relays(running, broker)


async def test_the_largest_packet_passes(running, broker):
    wire = await (await running.connect(broker.port, "big")).listen("t")
    wire.write(publish("t", payload := Random(0).randbytes(PACKET_BYTES - 3)))
    assert await wire.message() == ("t", payload)


@pytest.mark.parametrize(("limit", "client_id"), [("GREETING_S", None), ("IDLE_S", "idle")])
async def test_silence_is_hung_up_on(limit, client_id, running, broker, monkeypatch):
    monkeypatch.setattr(broker_guard, limit, 0.05)
    wire = await running.connect(broker.port)
    wire.write(connect(client_id) if client_id else b"\x10")
    await wire.hung_up()


async def test_a_stuck_reader_is_shed_and_holds_up_nobody(running, broker):
    stuck = await (await running.connect(broker.port, "stuck")).listen("t")
    stuck.writer.transport.pause_reading()
    (held,) = broker.connections
    sender = await (await running.connect(broker.port, broker.host_prefix)).listen("t")
    for _ in range(2000):
        sender.write(publish("t", bytes(60_000)))
        await sender.message()
        assert held._transport.get_write_buffer_size() <= broker_guard.UNREAD_BYTES
        if held.aborted:
            break
    assert held.aborted
    assert await relays(running, broker)


@pytest.mark.parametrize("cap", ["CONNECTIONS", "CONNECTIONS_AN_ADDRESS"])
async def test_connections_are_capped_and_the_silent_give_way(cap, running, broker, monkeypatch):
    monkeypatch.setattr(embedded, cap, 3)
    silent = await running.connect(broker.port)
    wires = [await running.connect(broker.port, f"guest {number}") for number in range(3)]
    await silent.hung_up()
    late = await running.connect(broker.port)
    late.write(connect("late"))
    assert await late.hung_up() == b""
    wires[0].writer.close()
    await until(lambda: len(broker.connections) == 2)
    assert await relays(running, broker)


async def test_a_repeated_client_id_throws_nobody_out(running, broker):
    twins = [await (await running.connect(broker.port, "same")).listen("t") for _ in range(2)]
    twins[1].write(publish("t", b"both"))
    assert [await each.message() for each in twins] == [("t", b"both")] * 2


async def test_nothing_is_retained_and_no_will_is_sent(running, broker):
    early = await (await running.connect(broker.port, "early")).listen("#")
    will = {"flags": 0x24, "rest": text("will") + text("gone")}
    leaver = await running.connect(broker.port, "leaver", **will)
    leaver.write(publish("t", b"kept?", first=0x31))
    assert await early.message() == ("t", b"kept?")
    leaver.writer.transport.abort()
    await until(lambda: len(broker.connections) == 1)
    late = await (await running.connect(broker.port, "late")).listen("#")
    late.write(publish("t", b"next"))
    assert await early.message() == await late.message() == ("t", b"next")
    assert remembered(broker) == 2


async def test_a_shutdown_waits_for_nobody(running, broker, monkeypatch):
    wires = [await running.connect(broker.port, name) for name in (None, "idle", "halfway")]
    wires[2].write(publish("t", bytes(100))[:50])
    wait, wait_for = asyncio.wait, asyncio.wait_for
    with monkeypatch.context() as patch:
        # With no time-outs to fall back on, whatever would be waited for hangs.
        patch.setattr(asyncio, "wait", lambda tasks, timeout=None, **more: wait(tasks, **more))
        patch.setattr(asyncio, "wait_for", lambda work, timeout: wait_for(work, None))
        await wait_for(broker.stop(), 90)
    assert not broker.connections
    for wire in wires:
        await wire.hung_up()
    monkeypatch.setattr(broker, "stop", lambda: asyncio.sleep(0))


async def test_guests_share_a_budget_of_packets(monkeypatch):
    clock = [time.monotonic()]

    async def sleep(seconds):
        clock[0] += seconds

    with monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: clock[0])
        patch.setattr(asyncio, "sleep", sleep)
        budget, began = broker_guard.PacketBudget(), clock[0]
        for _ in range(5 * budget.PACKETS_A_SECOND):
            await budget.wait_turn(0)
    assert clock[0] - began == pytest.approx(5 - budget.BURST_S, abs=0.01)


async def test_a_match_is_played_through_a_flood_of_junk_and_repeats(running):
    hosted = await running.host(new_table(starts_with=2))
    port, inbox = hosted.invite.address.port, topics.to_host(hosted.invite.table)
    spy = await (await running.connect(port, "spy")).listen(inbox)
    guests = [(await running.join(hosted, name)).guest for name in ("Ann", "Bob")]
    overheard = [publish(*await spy.message()) for _ in range(4)]
    spy.writer.close()
    flooder = await running.connect(port, "flooder")
    flooder.write(b"".join([*overheard, publish(inbox, bytes(300))]) * 20_000)
    await until(lambda: hosted.table.host.dropped > 1000)
    await play(guests, lambda: all(guest.verdict for guest in guests))
    assert [guest.verdict.flaw for guest in guests] == [None, None]
    assert hosted.network.embedded._broker._broadcast_queue.qsize() < 5000


class _Socket:
    """A writer with no socket behind it."""

    transport = SimpleNamespace(abort=lambda: None)

    def get_extra_info(self, name):
        return SimpleNamespace(setsockopt=lambda *option: None) if name == "socket" else None


_PACKETS = st.builds(
    packet, st.sampled_from([0x10, 0x30, 0x33, 0x82, 0xC0]), st.binary(max_size=20)
)
_PLAUSIBLE = st.sampled_from([publish("t", b"x", 0x31), subscribe("a", "b"), *RUBBISH.values()])


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(_PACKETS | _PLAUSIBLE | st.binary(max_size=6), max_size=6))
def test_whatever_is_sent_amqtt_gets_only_whole_harmless_packets_and_then_an_end(parts):
    async def passed_on():
        reader, passed = asyncio.StreamReader(), asyncio.StreamReader()
        reader.feed_data(connect("someone") + b"".join(parts))
        reader.feed_eof()
        guard = broker_guard.BrokerGuard(reader, _Socket(), broker_guard.PacketBudget(), "host")
        with pytest.raises(asyncio.IncompleteReadError):
            while True:
                passed.feed_data(await guard.read(1))
        passed.feed_eof()
        packets = []
        while not passed.at_eof():
            packets.append(await Wire(passed, SimpleNamespace(write=None)).read())
        return packets

    (first, _), *rest = asyncio.run(passed_on())
    assert first == 0x10 and {first for first, _ in rest} <= {0x30, 0x32, 0x82, 0xC0, 0xE0}
    assert all(len(body) <= PACKET_BYTES for _, body in rest)


async def test_a_broker_that_stops_with_patience_serves_its_clients_until_they_hang_up(running):
    broker = EmbeddedBroker(socket.create_server(("127.0.0.1", 0)))
    await broker.start()
    wire = await (await running.connect(broker.port, "guest")).listen("last")
    stopping = asyncio.create_task(broker.stop(patience_s=1000))
    await until(lambda: not broker._server.is_serving())
    wire.write(publish("last", b"words"))
    assert await wire.message() == ("last", b"words") and not stopping.done()
    wire.write(packet(0xE0))
    await stopping
