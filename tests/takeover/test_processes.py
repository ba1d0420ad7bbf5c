"""Real processes and `kill -9`. Only the wait for a silent host is made shorter."""

import json
import signal
import sys

import pytest

from tools.harness import processes as kit
from tools.harness.processes import free_port

HURRIED = (
    "import sys; from uno_tui.takeover import guest; from uno_tui.cli import main; "
    "guest.ORPHANED_AFTER_S = guest._OLD_HOST_GONE_S = 7; sys.exit(main())"
)


@pytest.mark.parametrize("where", ["embedded", "--broker", "--relay"])
def test_the_others_finish_the_match_of_a_host_that_was_killed(
    processes, monkeypatch, tmp_path, where
):
    monkeypatch.setattr(kit, "UNO", [sys.executable, "-c", HURRIED])
    flags = []
    if where != "embedded":
        processes.mosquitto(port := free_port())
        flags = [where, f"mqtt://127.0.0.1:{port}"]
    host = processes.host(
        *flags, "--once", "--players", 3, "--bots", 1, "--pace", 0.02, "--set", "target=350"
    )
    invite = host.next("open")["invite"]
    homes = {name: kit.home_at(tmp_path / name) for name in ("Ana", "Bob")}
    ana = processes.bot(invite, "Ana", "--heir", env=homes["Ana"])
    bob = processes.bot(invite, "Bob", env=homes["Bob"])
    first = ana.next("round")
    assert max(first["scores"].values()) < 350, "there must be a match left to take over"
    host.process.send_signal(signal.SIGKILL)
    results = [each.next("match") for each in (ana, bob)]
    assert results[0] == results[1] and [each.ending()[0] for each in (ana, bob)] == [0, 0]

    lines = [
        [json.dumps(event, sort_keys=True) for event in each.events if event["event"] != "moved"]
        for each in (ana, bob)
    ]
    assert lines[0] == lines[1] and len(set(lines[0])) == len(lines[0]) and bob.events[0] == first
    (moved,) = [event["invite"] for event in bob.events if event["event"] == "moved"]
    assert moved != invite and {"event": "moved", "invite": moved} in ana.events
    for name in homes:
        (replay,) = (tmp_path / name).glob("uno-tui/replays/*")
        verified = processes.uno("--verify", replay, "--json").next("verified")
        assert (verified["rounds"], verified["winners"]) == (
            len(lines[0]) - 1,
            results[0]["winners"],
        )


def test_a_club_that_was_killed_counts_the_match_that_an_heir_finished_and_does_not_reopen_it(
    processes, monkeypatch, tmp_path
):
    monkeypatch.setattr(kit, "UNO", [sys.executable, "-c", HURRIED])
    flags = ["--players", 2, "--bots", 1, "--pace", 0.02, "--set", "target=350"]
    host, home = processes.host(*flags), kit.home_at(tmp_path / "Ana")
    invite = host.next("open")["invite"]
    ana = processes.bot(invite, "Ana", "--heir", env=home)
    assert max(ana.next("round")["scores"].values()) < 350, "there must be a match left"
    host.process.send_signal(signal.SIGKILL)
    ended = ana.next("match")
    winners = ended["winners"]
    assert ana.ending()[0] == 0
    (replay,) = (tmp_path / "Ana").glob("uno-tui/replays/*")
    finished = replay.read_text()

    host = processes.host(*flags)
    assert host.next("open")["invite"] == invite
    ana = processes.bot(invite, "Ana", env=home)
    came_home = host.next("match")
    assert (came_home["winners"], came_home["scores"]) == (winners, ended["scores"])
    assert ana.next("match")["winners"] == host.next("match")["winners"]
    assert ana.ending()[0] == 0 and replay.read_text() == finished
    assert processes.uno("--verify", replay, "--json").next("verified")["winners"] == winners
    assert len(list(replay.parent.iterdir())) == 2, "the second is a new match"
