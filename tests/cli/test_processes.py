"""Real processes play whole matches, and agree on the result whoever is killed on the way."""

import signal

from tools.harness.processes import free_port, wait_for
from uno_protocol.table import Notice
from uno_tui.runtime.hosting.table_config import read_table
from uno_tui.storage.folders import data_folder, table_files

# No round of two-card hands comes near the target, so after one the match is always unfinished.
RULES = "--set", "hand_size=2", "--set", "target=400", "--pace", 0
HESITANT = """
import pathlib, time
from uno_tui.bots.easy import easy

def bot(view, events, dice):
    while any(view.scores) and view.my_turn and not pathlib.Path("go on").exists():
        pathlib.Path("waiting").touch()
        time.sleep(0.02)
    return easy(view, events, dice)
"""


def saved():
    """As the host has it on disk."""
    (path,) = table_files(".sqlite")
    return read_table(path).saved


class Match:
    """It stands in mid-match, at Bob's turn, until it is released."""

    def __init__(self, processes, *flags):
        self.processes = processes
        self.host = processes.host("--once", "--players", 3, "--bots", 1, *RULES, *flags)
        self.invite = self.host.next("open")["invite"]
        (processes.folder / "hesitant.py").write_text(HESITANT)
        self.guests = {"Ann": processes.bot(self.invite, "Ann"), "Bob": self.bob()}
        wait_for((processes.folder / "waiting").exists, "the second round")

    def bob(self):
        flags = "--bot", "hesitant:bot", "--name", "Bob", "--pace", 0, "--json"
        return self.processes.uno("--join", self.invite, *flags)

    def release(self):
        (self.processes.folder / "go on").touch()

    def ends_with_everyone_agreed(self):
        self.release()
        peers = [self.host, *self.guests.values()]
        results = [peer.next("match") for peer in peers]
        record = results[0].pop("record")
        assert results[0].pop("table") == 1
        assert results[0] == results[1] == results[2]
        assert set(results[0]["scores"]) == {"Ann", "Bob", "Pixel"}
        assert results[0]["scores"][results[0]["winners"][0]] >= 400
        assert [peer.ending()[0] for peer in peers] == [0, 0, 0]
        assert [guest.ending()[1] for guest in self.guests.values()] == ["", ""]
        return record


def kill(process):
    process.kill()
    process.wait()


def test_a_match_over_the_embedded_broker(processes):
    match = Match(processes)
    record = match.ends_with_everyone_agreed()
    rounds = [
        [event for event in peer.events if event["event"] == "round"]
        for peer in (match.host, *match.guests.values())
    ]
    assert {event.pop("table") for event in rounds[0]} == {1}
    assert rounds[0] == rounds[1] == rounds[2] != []
    assert processes.uno("--verify", record).ending() == (0, "")
    assert list(data_folder("tables").iterdir()) == []


def test_a_match_over_mosquitto(processes):
    processes.mosquitto(port := free_port())
    Match(processes, "--broker", f"mqtt://127.0.0.1:{port}").ends_with_everyone_agreed()


def test_a_guest_is_killed_and_the_same_command_returns_to_the_seat(processes):
    match = Match(processes)
    kill(match.guests["Bob"].process)
    match.guests["Bob"] = match.bob()
    match.ends_with_everyone_agreed()


def test_the_host_is_killed_and_resumed(processes):
    match = Match(processes)
    second = processes.uno("--resume", "--json").ending()
    assert second[0] == 1 and "Another uno-tui has that table open" in second[1]
    kill(match.host.process)
    match.release()
    match.host = processes.uno("--resume", "--json")
    assert match.host.next("open")["invite"] == match.invite
    match.ends_with_everyone_agreed()


def test_mosquitto_is_killed_and_comes_back_empty(processes):
    broker = processes.mosquitto(port := free_port())
    match = Match(processes, "--broker", f"mqtt://127.0.0.1:{port}")
    kill(broker)
    match.release()
    processes.mosquitto(port)
    match.ends_with_everyone_agreed()


def test_a_guest_is_stopped_until_the_others_see_it_away(processes):
    match = Match(processes)
    match.guests["Bob"].process.send_signal(signal.SIGSTOP)
    wait_for(lambda: Notice("away", "Bob") in [entry.what for entry in saved().log], "away")
    match.guests["Bob"].process.send_signal(signal.SIGCONT)
    match.ends_with_everyone_agreed()


def test_a_commands_club_reopens_under_its_invite_until_a_new_one_is_asked_for(processes):
    flags = "--players", 2, "--bots", 1, "--set", "target=1", "--pace", 0, "--port", free_port()

    def opened(*more):
        host = processes.host(*flags, *more)
        return host, host.next("open")["invite"]

    host, invite = opened()
    assert processes.bot(invite, "Ann").next("match")["scores"].keys() == {"Ann", "Pixel"}
    wait_for(lambda: saved().stage == "lobby", "the lobby")
    kill(host.process)

    host, same = opened()
    assert same == invite
    assert processes.bot(invite, "Bob").next("match")["scores"].keys() == {"Bob", "Pixel"}
    host.process.terminate()
    assert host.ending() == (0, "")

    _, new = opened("--new-invite")
    assert new != invite
    assert new.rpartition("/")[0] == invite.rpartition("/")[0]
    assert processes.bot(invite, "Cyd").ending()[0] == 1
