"""All that the door refuses, tried with the real ssh. Its host is in the test's own process."""

import asyncio
import errno
import logging
import os
import shutil
import signal
import socket
import subprocess
import time
from functools import partial

import asyncssh
import pytest

from tools.harness.processes import free_port, is_listening, wait_for
from tools.harness.ssh import NAME_PROMPT, attempt, plink, reuse_rsa_host_key, ssh, ssh_key
from tools.harness.terminal import PATIENCE_S
from uno_protocol.problem import BadInput, Problem
from uno_protocol.rules import Rules
from uno_tui.cli.doors import open_doors
from uno_tui.club.tokens import Tokens
from uno_tui.doors import admission, pending
from uno_tui.doors.ssh import connection, session
from uno_tui.doors.ssh import door as door_module
from uno_tui.doors.ssh.auth import WRONG_TOKEN_S
from uno_tui.doors.ssh.host_keys import host_keys
from uno_tui.host.policies import ONE_MATCH
from uno_tui.host.saved_table import TableOptions
from uno_tui.runtime.hosting.place import open_place
from uno_tui.runtime.hosting.table_config import NetworkOptions, TableConfig, TableToOpen

aside = asyncio.to_thread


async def host(door_key=bytes(32), ssh_port=0):
    place = NetworkOptions(bind="127.0.0.1", port=0, ssh=True, ssh_port=ssh_port)
    return await open_place(
        TableToOpen(
            TableConfig(TableOptions("classic", Rules(), ONE_MATCH, 0), place, door_key=door_key)
        ),
        open_doors,
    )


@pytest.fixture
async def door():
    reuse_rsa_host_key()
    hosted = await host()
    yield hosted.ssh
    await hosted.close("for_good")


def with_token(door, token):
    return f"ssh -p {door.port} {token}@127.0.0.1"


async def test_wrong_tokens_are_refused_slowly_and_no_token_is_logged(door, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "asyncssh")
    ours, theirs = Tokens(bytes(32)), Tokens(bytes([1] * 32))
    personal = ours.of_public_key(b"a key").token
    forged = ours.of_public_key(b"another").token[:16] + personal[16:]
    wrong = ["root", ours.table[:-1], theirs.table, theirs.of_public_key(b"a key").token, forged]
    key = ssh_key(tmp_path, "key")

    def log_in(token):
        began = time.monotonic()
        status, said = attempt(ssh(with_token(door, token), tmp_path, "-tt", keys=[key]))
        assert status == 255 and "opens no table here" in said
        assert "Cette commande" in said and "Este comando" in said
        assert time.monotonic() - began >= WRONG_TOKEN_S

    await asyncio.gather(*(aside(log_in, token) for token in wrong))
    for token in (ours.table, personal):
        status, said = await aside(attempt, ssh(with_token(door, token), tmp_path))
        assert status == 1 and "The game needs a terminal" in said
    assert not any(token in caplog.text for token in [*wrong[1:], ours.table, personal])


async def test_an_empty_user_name_is_no_token(door):
    """asyncssh does not begin a login for it, and ssh cannot send it."""
    for keys in (None, [asyncssh.generate_private_key("ssh-ed25519")]):
        options = {"known_hosts": None, "agent_path": None, "config": None, "client_keys": keys}
        with pytest.raises(asyncssh.PermissionDenied):
            await asyncssh.connect("127.0.0.1", door.port, username="", password="", **options)


async def test_there_is_no_command_shell_or_file_transfer(door, tmp_path):
    made, secret, copy = tmp_path / "made", tmp_path / "secret", tmp_path / "copy"
    secret.write_text("hush")
    *scp, destination = ssh(door.command, tmp_path, program="scp")
    for command, refusal in (
        ([*ssh(door.command, tmp_path), f"touch {made}"], "exec request failed"),
        ([*ssh(door.command, tmp_path, "-tt"), "/bin/sh"], "exec request failed"),
        ([*ssh(door.command, tmp_path), f"plain; touch {made}"], "exec request failed"),
        (ssh(door.command, tmp_path, program="sftp"), "subsystem request failed"),
        ([*scp, f"{destination}:{secret}", copy], "request failed"),
        ([*scp, "-O", secret, f"{destination}:{made}"], "exec request failed"),
    ):
        status, said = await aside(attempt, command)
        assert status != 0 and refusal in said
    assert not made.exists() and not copy.exists()


async def test_nothing_is_forwarded(door, tmp_path, processes, tmp_path_factory):
    port, strict = free_port(), "-oExitOnForwardFailure=yes"
    short = tmp_path_factory.mktemp("s")  # A socket's path has little room.
    with (
        socket.create_server(("127.0.0.1", 0)) as by_port,
        socket.create_server(str(short / "in"), family=socket.AF_UNIX) as by_path,
    ):
        target = f"127.0.0.1:{by_port.getsockname()[1]}"
        for options, refusal in (
            (["-W", target], "open failed"),
            (["-N", strict, "-R", f"127.0.0.1:{port}:{target}"], "forwarding failed"),
            (["-N", strict, "-R", f"{short}/out:{target}"], "forwarding failed"),
        ):
            status, said = await aside(attempt, ssh(door.command, tmp_path, *options))
            assert status == 255 and refusal in said

        for destination in (target, short / "in"):
            port = free_port()
            forward = f"127.0.0.1:{port}:{destination}"
            tunnel = processes.terminal(ssh(door.command, tmp_path, "-N", "-L", forward))
            await aside(wait_for, partial(is_listening, port))
            await aside(tunnel.see, "open failed")
        for listening in (by_port, by_path):
            listening.setblocking(False)
            with pytest.raises(BlockingIOError):
                listening.accept()
    assert not (short / "out").exists()


async def test_no_agent_no_display_and_no_second_game(door, processes, tmp_path_factory, scratch):
    short = tmp_path_factory.mktemp("s")
    processes.start(["ssh-agent", "-D", "-a", short / "agent"], stdout=subprocess.DEVNULL)
    await aside(wait_for, (short / "agent").exists)
    options = ["-A", "-Y", "-oXAuthLocation=/bin/true", "-M", "-S", str(short / "shared")]
    env = {"SSH_AUTH_SOCK": str(short / "agent"), "DISPLAY": ":99"}
    guest = processes.terminal(ssh(door.command, short, *options), env=env)
    await aside(guest.see, NAME_PROMPT)
    assert b"X11 forwarding request failed" in guest.output
    assert not list(scratch.iterdir()), "asyncssh puts a forwarded agent's socket here"

    second = ssh(door.command, short, "-tt", "-S", str(short / "shared"), "-oProxyCommand=false")
    assert "Session open refused" in (await aside(attempt, second))[1]


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("t")
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    return folder


async def test_guests_are_bounded_and_one_who_never_sits_makes_room(door, processes, monkeypatch):
    monkeypatch.setattr(admission, "MAX_GUESTS", 1)
    command = ssh(door.command, processes.folder, "-tt")
    first = processes.terminal(command)
    await aside(first.see, NAME_PROMPT)
    status, said = await aside(attempt, command)
    assert status == 1 and "no room for another guest" in said
    first.press("esc")
    assert await aside(first.exit_status) == 0

    monkeypatch.setattr(admission, "NAMING_S", 0)
    monkeypatch.setattr(session, "LEAVING_S", PATIENCE_S)
    await aside(processes.terminal(command).see, "You did not sit down in time")


async def stand(door, source="127.0.0.1"):
    """A connection that has been greeted, and says nothing."""
    reader, writer = await asyncio.open_connection("127.0.0.1", door.port, local_addr=(source, 0))
    assert (await reader.readline()).startswith(b"SSH-2.0-")
    return reader, writer


async def test_a_crowd_that_does_not_log_in_is_bounded_and_locks_nobody_out(door, tmp_path):
    alone = await stand(door)
    crowd = [await stand(door, "127.0.0.2") for _ in range(pending.MAX_PENDING + 4)]
    async with asyncio.timeout(PATIENCE_S):
        for reader, _ in crowd[:5]:
            assert await reader.read() == b""
    assert not any(reader.at_eof() for reader, _ in [alone, *crowd[5:]])
    assert "needs a terminal" in (await aside(attempt, ssh(door.command, tmp_path)))[1]
    for _, writer in [alone, *crowd]:
        writer.close()


async def test_idle_connections_do_not_push_out_a_slow_friend_at_the_same_address(door, processes):
    words = ssh(door.command, processes.folder)
    friend = processes.terminal([word.replace("=accept-new", "=ask") for word in words])
    await aside(friend.see, "continue connecting")
    crowd = [await stand(door) for _ in range(3 * pending.MAX_PENDING)]
    assert await asyncio.wait_for(crowd[pending.MAX_PENDING][0].read(), PATIENCE_S) == b""
    friend.press("yes", "enter")
    await aside(friend.see, NAME_PROMPT)
    for _, writer in crowd:
        writer.close()


async def test_plink_may_wait_at_its_prompt_but_a_dead_link_ends(door, processes, monkeypatch):
    """At its prompt it answers no keepalive, and it stays there for twice as long as is allowed."""
    monkeypatch.setattr(session, "KEEPALIVE_S", 0.05)
    monkeypatch.setattr(session, "KEEPALIVES_MISSED", 10)
    guest = processes.terminal(plink(door.command, door.fingerprint, "-t"))
    await aside(guest.see, "Press Return to begin session")
    await asyncio.sleep(1)
    guest.press("enter")
    await aside(guest.see, "If you are cut off|" + NAME_PROMPT)

    guest.process.send_signal(signal.SIGSTOP)
    await aside(wait_for, lambda: not door.admission.inside)


async def test_a_connection_that_asks_for_no_game_is_ended(door, tmp_path, monkeypatch):
    monkeypatch.setattr(pending, "PENDING_S", 0.5)
    reader, writer = await stand(door)
    assert (await aside(attempt, ssh(door.command, tmp_path, "-N")))[0] == 255
    assert await asyncio.wait_for(reader.read(), PATIENCE_S) == b""
    writer.close()


async def test_a_flood_is_read_no_faster_than_the_limit(door, monkeypatch):
    monkeypatch.setattr(connection, "BYTES_PER_S", 1024 * 1024)
    options = {"known_hosts": None, "agent_path": None, "config": None, "client_keys": None}
    token = Tokens(bytes(32)).fresh(bytes).token
    async with asyncssh.connect("127.0.0.1", door.port, username=token, **options) as link:
        began = time.monotonic()
        for _ in range(48):
            link.send_debug("x" * 32 * 1024)
        with pytest.raises(asyncssh.ChannelOpenError):
            await link.run("true")
        assert time.monotonic() - began >= 1


async def test_a_busy_port_is_named_unless_it_is_the_default(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(Problem, match="port_in_use") as refusal:
            await host(ssh_port=port)
        assert refusal.value.fields == {"port": port, "flag": "--ssh"}

        monkeypatch.setattr(door_module, "DEFAULT_PORT", port)
        hosted = await host(ssh_port=None)
        assert hosted.ssh.port != port and is_listening(hosted.ssh.port)
        await hosted.close("for_good")


def test_a_damaged_host_key_is_left_alone_and_one_that_cannot_be_kept_still_serves(home):
    host_keys()
    path = home / "data/uno-tui/door/host_key"
    path.write_text("torn")
    with pytest.raises(BadInput, match="store_damaged"):
        host_keys()
    assert path.read_text() == "torn"

    shutil.rmtree(path.parent)
    os.mkfifo(path.parent)
    assert host_keys()[0].get_fingerprint() != host_keys()[0].get_fingerprint()


def test_the_host_keys_are_kept_on_a_file_system_with_no_hard_links(home, monkeypatch):
    def link(source, target):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", link)
    first, second = ([key.get_fingerprint() for key in host_keys()] for _ in range(2))
    assert first == second
    assert len(list((home / "data/uno-tui/door").iterdir())) == len(first)
