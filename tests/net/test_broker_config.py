"""The files of broker_config/, against the real mosquitto."""

import asyncio
import configparser
import os
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import aiomqtt
import pytest

from tools.harness.links import at
from tools.harness.mosquitto import SHIPPED, client, open_folder, public, script, shipped, start
from tools.harness.processes import free_port
from tools.harness.programs import need
from tools.harness.terminal import PATIENCE_S
from uno_protocol.address import Address
from uno_protocol.limits import PACKET_BYTES
from uno_protocol.topics import to_guest
from uno_tui.net.broker import Broker

TOPICS = ["home/lamp", "unofficial", "uno/1/table/host"]
LAST = "uno/last"


@pytest.fixture
def folder():
    with open_folder() as made:
        yield made


async def passes(sender, hearer):
    """Which topics get from one login to another. Order is kept, so the last one ends the wait."""
    heard = []
    async with client(hearer) as hearing, client(sender) as sending, asyncio.timeout(PATIENCE_S):
        await hearing.subscribe("#")
        for topic in [*TOPICS, LAST]:
            await sending.publish(topic, b"x")
        while (topic := (await anext(hearing.messages)).topic.value) != LAST:
            heard.append(topic)
    return heard


async def check_the_packet_limit(broker):
    topic = to_guest("0" * 16, bytes(16))
    async with client(broker) as player, asyncio.timeout(PATIENCE_S):
        await player.subscribe(topic)
        await player.publish(topic, bytes(PACKET_BYTES))
        assert len((await anext(player.messages)).payload) == PACKET_BYTES
        with pytest.raises(aiomqtt.MqttError):
            await asyncio.gather(
                anext(player.messages), player.publish(topic, bytes(PACKET_BYTES + 2048))
            )


async def test_the_local_broker_is_for_this_machine_and_needs_no_login(processes):
    assert re.findall(r"(?m)^listener .*", (SHIPPED / "local.conf").read_text()) == [
        "listener 1883 127.0.0.1"
    ]
    port = free_port()
    start(processes, port, shipped("local.conf", port))
    await check_the_packet_limit(Broker(Address("127.0.0.1", port)))


async def test_the_public_broker_confines_players_to_the_games_topics(processes, folder):
    broker = public(processes, folder / "uno", name="localhost").broker
    assert await passes(broker, broker) == ["uno/1/table/host"]
    await check_the_packet_limit(broker)
    with pytest.raises(aiomqtt.MqttError):
        await passes(at(broker, user=None), broker)


def test_the_secrets_are_private_and_never_made_twice(folder):
    password = script("make-secrets.sh", "uno.example.org", folder)
    made = {path.name: path.read_text() for path in folder.iterdir()}
    public_files = {path.name for path in folder.iterdir() if path.stat().st_mode & 0o077}
    assert public_files == {"ca.crt", "server.crt"}
    assert [name for name in made if "PRIVATE KEY" in made[name]] == ["server.key"]
    assert password not in made["passwords"]
    verify = ["openssl", "verify", "-x509_strict", "-verify_hostname", "uno.example.org"]
    subprocess.run([*verify, "-CAfile", "ca.crt", "server.crt"], cwd=folder, check=True)

    for arguments in (["uno.example.org", folder], ["host:8883", folder / "new"], []):
        assert subprocess.run([SHIPPED / "make-secrets.sh", *arguments]).returncode == 2
    assert {path.name: path.read_text() for path in folder.iterdir()} == made


@pytest.mark.parametrize("had_acl", [False, True])
async def test_one_more_user_changes_nothing_for_a_brokers_other_clients(
    processes, folder, had_acl
):
    passwords, acl = folder / "passwords", folder / "acl"
    passwords.write_text("home hub:lamp\n")
    subprocess.run([need("mosquitto_passwd"), "-U", passwords], check=True)
    passwords.chmod(0o644)
    if had_acl:
        acl.write_text("topic readwrite #\nuser home hub\ntopic readwrite #")

    def run():
        port = free_port()
        lines = f"listener {port} 127.0.0.1\nallow_anonymous true\npassword_file {passwords}\n"
        start(processes, port, lines + f"acl_file {acl}\n" * acl.exists())
        address = Address("127.0.0.1", port)
        return Broker(address._replace(user="home hub"), "lamp"), Broker(address)

    async def others_work(hub, sensor):
        async with client(hub) as watching, asyncio.timeout(PATIENCE_S):
            if not had_acl:
                await watching.subscribe("$SYS/broker/version")
                await anext(watching.messages)
        return await passes(hub, sensor) == await passes(sensor, hub) == TOPICS

    assert await others_work(*run())
    password = script("add-user.sh", passwords, acl)
    hub, sensor = run()
    assert await others_work(hub, sensor)
    uno = replace(at(hub, user="uno"), password=password)
    assert await passes(uno, hub) == await passes(hub, uno) == ["uno/1/table/host"]
    assert subprocess.run([SHIPPED / "add-user.sh", passwords, acl]).returncode == 2


def test_secrets_made_in_the_earlier_folder_are_carried_over(folder):
    script("make-secrets.sh", "uno.example.org", folder / "uno")
    subprocess.run(
        [SHIPPED / "make-secrets.sh", "uno.example.org", folder / "certs/uno"], check=True
    )
    old, new = (
        {path.name: (path.read_text(), path.stat().st_mode) for path in (folder / each).iterdir()}
        for each in ("uno", "certs/uno")
    )
    assert old == new and "server.key" in new


def test_a_first_acl_does_not_cut_off_those_who_log_in_by_certificate(folder):
    passwords, acl = folder / "passwords", folder / "acl"
    passwords.touch()
    (folder / "mosquitto.conf").write_text("use_identity_as_username true\n")
    refused = subprocess.run([SHIPPED / "add-user.sh", passwords, acl], capture_output=True)
    assert refused.returncode == 2 and b"by certificate" in refused.stderr
    assert not acl.exists() and passwords.read_text() == ""
    script("add-user.sh", passwords, acl, "front door", "boiler")
    granted = re.findall(r"user (.*)\ntopic readwrite (.*)", acl.read_text())
    assert granted == [("front door", "#"), ("boiler", "#"), ("uno", "uno/#")]


def test_the_deploy_hook_puts_a_certificate_where_mosquitto_can_read_it(folder):
    for name in ("fullchain.pem", "privkey.pem"):
        (folder / name).write_text(name)
    (folder / "systemctl").write_text('#!/bin/sh\necho "$@"\n')
    (folder / "systemctl").chmod(0o755)
    env = {"RENEWED_LINEAGE": str(folder), "PATH": f"{folder}:{os.environ['PATH']}"}
    said = subprocess.check_output([SHIPPED / "letsencrypt-hook.sh", folder], env=env)
    assert (said, (folder / "server.crt").read_text()) == (b"reload mosquitto\n", "fullchain.pem")
    assert (folder / "server.key").stat().st_mode & 0o777 == 0o600


def test_the_compose_file_gives_the_public_broker_its_files_and_its_port():
    compose, config = ((SHIPPED / name).read_text() for name in ("compose.yaml", "public.conf"))
    mounts = dict(re.findall(r"- \./(\S+):(\S+):ro", compose))
    assert mounts["public.conf"] == "/mosquitto/config/mosquitto.conf"
    folders = {str(Path(path).parent) for path in re.findall(r"(?m)^\w+file (\S+)", config)}
    assert folders == {mounts["secrets"]}
    assert re.findall(r'"\d+:(\d+)"', compose) == re.findall(r"(?m)^listener (\d+)$", config)


def test_the_units_command_opens_a_table_and_stops_in_order(processes):
    unit = configparser.RawConfigParser(strict=False)
    unit.read(SHIPPED / "uno-table.service")
    command = (
        unit["Service"]["ExecStart"].replace("${ADDRESS}", "127.0.0.1").replace("${CLUB}", "Lunch")
    )
    command = re.sub(r"(--port|--ssh) \d+", r"\1 0", command).replace("$OPTIONS", "--web 0")
    _, *arguments = shlex.split(command)
    host = processes.uno(*arguments, "--json")
    opened = host.next("open")
    assert opened["ssh"].endswith("@127.0.0.1") and opened["club"] == "Lunch" and opened["web"]
    host.process.terminate()
    assert host.ending() == (0, "")


def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    unit = tmp_path / "uno-table.service"
    text = (SHIPPED / unit.name).read_text()
    unit.write_text(text.replace("/opt/uno-tui/bin/uno-tui", sys.executable))
    checked = subprocess.run(
        [need("systemd-analyze"), "verify", unit], capture_output=True, text=True
    )
    assert checked.returncode == 0 and unit.name not in checked.stderr
