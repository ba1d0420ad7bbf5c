"""Meeting on a mosquitto: TLS, logins, bridges, and the sentence for each way that it fails."""

import asyncio
import socket
from contextvars import ContextVar
from dataclasses import replace

import pytest

from tools.harness.links import at, sentence
from tools.harness.mosquitto import client, script, shipped, start
from tools.harness.processes import free_port
from tools.harness.proxies import SlowProxy
from tools.harness.ssh import NAME_PROMPT, guest_processes, ssh
from tools.harness.terminal import PATIENCE_S
from uno_protocol.address import Address
from uno_protocol.problem import BadInput
from uno_tui.net import mqtt
from uno_tui.net.addresses import listen
from uno_tui.net.broker import Broker
from uno_tui.net.embedded import EmbeddedBroker
from uno_tui.net.mqtt import MqttLink

ONE_ROUND = ["--once", "--players", 2, "--pace", 0, "--set", "scoring=none"]


async def test_a_login_that_is_wrong_or_missing_is_named(far, patient):
    assert await sentence(far.broker) is None
    refused = await sentence(replace(far.broker, password="hunter2"))
    assert "refused the login of uno" in refused and "hunter2" not in refused
    assert "wants a login" in await sentence(at(far.broker, user=None))


async def test_the_certificate_is_verified(far, folder, patient):
    assert "is not trusted" in await sentence(replace(far.broker, ca_file=None))
    script("make-secrets.sh", "127.0.0.1", folder / "impostor")
    other = replace(far.broker, ca_file=f"{folder}/impostor/ca.crt")
    assert "is not trusted" in await sentence(other)
    assert "is for another name" in await sentence(at(far.broker, host="localhost"))
    for path in (far.secrets / "uno.acl", far.secrets / "missing"):
        with pytest.raises(BadInput, match="bad_ca_file"):
            await sentence(replace(far.broker, ca_file=str(path)))


async def test_a_plain_connection_to_a_tls_port_is_named(far, patient):
    assert "speaks only TLS" in await sentence(at(far.broker, tls=False))


async def test_tls_to_a_plain_port_is_named(plain):
    assert "does not speak TLS" in await sentence(at(plain, tls=True))
    embedded = EmbeddedBroker(listen("127.0.0.1", 0))
    await embedded.start()
    assert "does not speak TLS" in await sentence(at(plain, port=embedded.port, tls=True))
    await embedded.stop()


@pytest.mark.parametrize("granted", ["read uno/#", "write uno/#"])
async def test_an_acl_that_denies_in_silence_is_named(processes, folder, granted):
    port = free_port()
    acl = folder / f"{port}.acl"
    acl.write_text(f"topic {granted}\n")
    acl.chmod(0o644)
    start(processes, port, shipped("local.conf", port) + f"acl_file {acl}\n")
    assert "its ACL must allow" in await sentence(Broker(Address("127.0.0.1", port)))


async def test_a_broker_that_hangs_up_is_not_taken_for_an_acl(patient):
    async def serve(reader, writer):
        if await reader.read(1024):
            writer.write(b"\x20\x02\0\0")  # CONNACK
            subscribe = await reader.read(1024)
            writer.write(b"\x90\x03" + subscribe[2:4] + b"\0")  # SUBACK
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        assert "was lost" in await sentence(Broker(Address(*server.sockets[0].getsockname())))


@pytest.mark.parametrize("answer", [b"\x20", b"\x90"], ids=["CONNACK", "SUBACK"])
async def test_a_relay_that_stalls_after_an_answer_is_waited_for(
    plain, patient, monkeypatch, answer
):
    monkeypatch.setattr(mqtt, "_ECHO_S", 0.5)

    class Stalling(SlowProxy):
        has_stalled = False

        async def _pipe(self, reader, writer):
            while data := await reader.read(65536):
                writer.write(data)
                if data.startswith(answer) and not self.has_stalled:
                    self.has_stalled = True
                    await asyncio.sleep(5 * mqtt._ECHO_S)
            writer.close()

    async with Stalling(plain.address.port) as relay:
        assert await sentence(at(plain, port=relay.port)) is None
    assert relay.has_stalled


@pytest.mark.parametrize("tls", [False, True])
async def test_what_a_full_socket_holds_back_arrives_whole_and_in_order(far, plain, patient, tls):
    packets, heard = [bytes([number]) * 60_000 for number in range(1, 9)], asyncio.Queue()
    link = MqttLink(far.broker if tls else plain)
    await link.open("uno/full", heard.put_nowait, lambda: None)
    connected = link._client._stream.writer.transport.get_extra_info("socket")
    connected.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    async with asyncio.timeout(PATIENCE_S):
        for packet in packets:
            link.send("uno/full", packet)
        assert [await heard.get() for _ in packets] == packets
    await link.close()


async def test_packets_arrive_in_the_context_of_whoever_opened_the_link(plain, patient):
    app, heard, link = ContextVar("app", default=None), asyncio.Queue(), MqttLink(plain)
    app.set("the screen")
    await link.open("uno/here", lambda packet: heard.put_nowait(app.get()), lambda: None)
    link.send("uno/here", b"packet")
    assert await asyncio.wait_for(heard.get(), PATIENCE_S) == "the screen"
    await link.close()


def test_the_command_says_it_in_one_line(processes, far):
    status, said = processes.host("--broker", far.url, env=far.env).ending()
    assert status == 1 and said.count("\n") == 1 and "--ca-file" in said


def test_an_ssh_guest_reaches_a_tls_broker_and_never_sees_its_login(processes, far):
    flags = ["--broker", far.url, "--ca-file", far.broker.ca_file, "--ssh", 0]
    host = processes.host(*flags, env=far.env)
    guest = processes.terminal(ssh(host.next("open")["ssh"], processes.folder))
    guest.see(NAME_PROMPT)
    guest.press("Ana", "enter")
    guest.see("Ana +you")
    (child,) = guest_processes(host.process)
    for seen in (guest.output, *((child / part).read_bytes() for part in ("environ", "cmdline"))):
        assert far.broker.password.encode() not in seen


async def test_a_match_across_two_bridged_brokers(processes, far, folder):
    port = free_port()
    bridge = shipped("bridge.conf", port, far.secrets).replace("other-ca", "ca")
    bridge = bridge.replace("other.example.org:8883", str(far.broker.address))
    bridge = bridge.replace("CHANGE-ME", far.broker.password)
    start(processes, port, shipped("local.conf", port) + bridge)
    near = Broker(Address("127.0.0.1", port))
    async with client(near) as here, client(far.broker) as there, asyncio.timeout(PATIENCE_S):
        await here.subscribe("uno/bridged")
        while not len(here.messages):
            await there.publish("uno/bridged", b"?")
            await asyncio.sleep(0.05)

    trust = ["--ca-file", far.broker.ca_file]
    host = processes.host("--broker", far.url, *trust, *ONE_ROUND, env=far.env)
    invite = host.next("open")["invite"]
    assert invite.startswith("unos://") and far.broker.password not in invite
    ana = processes.bot(invite, "Ana", "--broker", far.url, *trust, env=far.env)
    boris = processes.bot(invite, "Boris", "--broker", f"mqtt://{near.address}")
    results = [each.next("match") for each in (host, ana, boris)]
    assert len({(*sorted(each["scores"].items()), *each["winners"]) for each in results}) == 1
    assert set(results[0]["scores"]) == {"Ana", "Boris"} and results[0]["winners"]
    assert [each.ending() for each in (host, ana, boris)] == [(0, "")] * 3
