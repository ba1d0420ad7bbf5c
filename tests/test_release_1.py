"""The real 1.0 as host, as guest, and as the writer and the reader of files."""

import json
import signal
import subprocess
import sys

import pytest

from tools.harness.processes import free_port
from tools.harness.releases import FIRST, install
from uno_protocol.address import Address
from uno_protocol.invite import Invite, code_of, pin_of

A_MATCH = ["--once", "--players", 3, "--bots", 1, "--pace", 0, "--set", "target=60"]
OLD_GUEST_CUT_OFF = (
    "Future exception was never retrieved\n"
    "future: <Future finished exception=MqttCodeError('Unexpected disconnection')>\n"
    "aiomqtt.exceptions.MqttCodeError: [code:128] Unspecified error\n"
)
"""What 1.0 may print when its broker goes first, even if that broker is of 1.0 too."""


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return install(FIRST, tmp_path_factory.mktemp("release"))


def finish(*players):
    results = [each.next("match") for each in players]
    assert len({json.dumps([each["scores"], each["winners"]]) for each in results}) == 1
    # A deal that does not check out would be on stderr.
    for each in players:
        status, complaints = each.ending()
        assert status == 0 and complaints in ("", OLD_GUEST_CUT_OFF)
    return results[0]


@pytest.mark.parametrize("rules", ["classic", "party"])
@pytest.mark.parametrize("host_is_old", [True, False])
def test_old_and_new_play_a_match_and_read_each_others_files(processes, old, host_is_old, rules):
    host = processes.host(*A_MATCH, "--rules", rules, env=old if host_is_old else {})
    invite = host.next("open")["invite"]
    result = finish(host, processes.bot(invite, "Old", env=old), processes.bot(invite, "New"))
    reader = {} if host_is_old else old
    verified = processes.uno("--verify", result["record"], "--json", env=reader).next("verified")
    assert verified["winners"] == result["winners"]
    assert processes.uno("--stats", "--json", env=reader).ending() == (0, "")


@pytest.mark.parametrize("old_first", [True, False])
def test_a_match_goes_on_across_a_change_of_the_hosts_release(processes, old, old_first):
    before, after = (old, {}) if old_first else ({}, old)
    host = processes.host(*A_MATCH[:-1], "target=400", "--set", "hand_size=3", env=before)
    invite = host.next("open")["invite"]
    guests = [processes.bot(invite, "Old", env=old), processes.bot(invite, "New")]
    host.next("round")
    host.process.send_signal(signal.SIGKILL)
    host.process.wait()
    resumed = processes.uno("--resume", "--headless", "--json", env=after)
    assert resumed.next("open")["invite"] == invite
    finish(resumed, *guests)


def test_an_old_guest_plays_on_the_first_relay_and_an_old_host_calls_that_table_newer(
    processes, old
):
    flags = []
    for port in (free_port(), free_port()):
        processes.mosquitto(port)
        flags += "--relay", f"mqtt://127.0.0.1:{port}"
    host = processes.host(*flags, *A_MATCH)
    invite = host.next("open")["invite"]
    finish(host, processes.bot(invite, "Old", env=old), processes.bot(invite, "New"))

    stopped = processes.host(*flags)
    stopped.next("open")
    stopped.process.terminate()
    stopped.ending()
    status, said = processes.uno("--resume", "--headless", env=old).ending()
    assert status == 2 and "from a newer uno-tui" in said


def test_the_old_release_reads_a_long_invite_as_its_first_broker(old):
    code, spares = code_of(bytes(32)), (Address("b.example", 443, True, "/mqtt", "uno"),)
    firsts = [Address("a.example", 8883, True, user="a b", pin=pin_of(b"")), Address("::1", 1883)]
    invites = [str(Invite(first, code, spares)) for first in firsts]
    program = "import sys, uno_protocol.invite as i; print(*map(i.read_invite, sys.argv[1:]))"
    read = subprocess.check_output([sys.executable, "-c", program, *invites], env=old, text=True)
    assert read.split() == [invite.partition("+")[0] for invite in invites]
