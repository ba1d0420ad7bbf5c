"""A guest gets their terminal back, and their way back, however the host is stopped."""

import re
import signal

import pytest

from tools.harness.ssh import NAME_PROMPT, WAY_BACK, Door, ssh


@pytest.mark.parametrize(
    "how", [signal.SIGHUP, signal.SIGTERM, signal.SIGINT], ids=lambda s: s.name
)
def test_a_headless_host_is_stopped(processes, how):
    door = Door(processes)
    guest = door.sit("Ana")
    door.host.process.send_signal(how)
    assert_told_and_restored(guest)


def test_the_host_closes_their_window(processes):
    host = processes.screen("--host", "--name", "Hal", "--port", 0, "--ssh", 0)
    guest = processes.terminal(ssh(host.see(r"ssh -p \d+ \S+")[0], processes.folder))
    guest.see(NAME_PROMPT)
    guest.press("Ana", "enter")
    guest.see("Ana +you")
    host.hang_up()
    assert_told_and_restored(guest)


def assert_told_and_restored(guest):
    assert guest.exit_status() == 1
    assert guest.modes_changed() == set()
    last_words = guest.output.rpartition(b"\x1b[?1049l")[2].decode()
    assert "The host has stopped the table" in last_words and re.search(WAY_BACK, last_words)
