"""Playing through the SSH door, with the real ssh."""

import os
import re
import shlex
import signal
import subprocess
from unittest.mock import Mock

import pytest

from tools.harness.processes import wait_for
from tools.harness.ssh import (
    NAME_PROMPT,
    WAY_BACK,
    Door,
    attempt,
    children,
    guest_processes,
    ssh,
    ssh_key,
)
from uno_protocol.invite import read_invite
from uno_tui.doors.ssh import guest_log
from uno_tui.storage.diagnostic_log import log_path


def choose(guest, label):
    """From the menu, with the mouse."""
    guest.press("esc")
    guest.click_on(label)


def test_a_guest_with_only_ssh_plays_and_gets_the_same_hand_back(processes):
    door = Door(processes, "--bots", 1, "--pace", 0)
    assert door.command == shlex.join(door.command.split())
    assert re.fullmatch(r"ssh -p \d+ [a-z2-7]{16}@127\.0\.0\.1", door.command)

    ana = door.sit("Ana")
    way_back = ana.see(WAY_BACK)[0]
    ana.resize(120, 40)
    wait_for(lambda: "talk" in ana.text.split("\n")[39], "the keys on the new last row")
    ana.resize(80, 24)
    wait_for(lambda: "talk" in ana.text.split("\n")[23], "the keys on the old last row")
    ana.press("enter")
    ana.see(r"(?s)▶ Ana.*talk")
    ana.press("привет", "enter")
    ana.see("Ana: привет")

    def hand(guest):
        return re.findall(r"[RYGB★][\d+⊘⇄]*\d?", "".join(guest.text.split("\n")[17:23]))

    wait_for(lambda: not ana.read(1), "the cards to stop flying")
    # A wild shows its label once, and any other card twice.
    held = sorted(
        wait_for(lambda: len(labels := hand(ana)) + "".join(labels).count("★") >= 14 and labels)
    )
    ana.close()
    wait_for(lambda: not guest_processes(door.host.process), "the process to end with its link")

    # The personal command wins over a key that is offered with it.
    again = door.enter(command=way_back, keys=[ssh_key(door.folder, "other")])
    again.see("Ana +you")
    wait_for(lambda: sorted(hand(again)) == held, "the same hand")
    assert NAME_PROMPT.encode() not in again.output

    def draw():
        """A wild that was turned up wants its colour first."""
        again.press(*["down"] * ("enter play" in again.text), "enter")
        again.read(0.5)
        return sorted(hand(again)) != held

    wait_for(draw, "a move to count")


def test_the_result_of_a_match_outlasts_its_table(processes):
    """Ana only watches, so that the match takes no time whatever the deal."""
    flags = ["--once", "--players", 3, "--pace", 0, "--set", "scoring=none"]
    door = Door(processes, *flags)
    owner, ana = door.sit("Di"), door.sit("Ana")
    ana.click_on("only watch")
    ana.see("Ana .*watching")
    owner.press("ctrl+c")
    assert owner.exit_status() == 0
    processes.bot(door.opened["invite"], "Boris")
    processes.bot(door.opened["invite"], "Chloé")
    processes.bot(door.opened["invite"], "Emil")
    assert ana.exit_status() == 0, ana.output[-300:]
    (winner,) = door.host.next("match")["winners"]
    assert f"The match goes to {winner}.".encode() in ana.output[-200:]
    assert door.host.ending() == (0, "")


def test_a_guest_watches_the_match_again_and_stays_at_the_table(processes):
    door = Door(processes, "--bots", 2, "--pace", 0, "--set", "scoring=none")
    ana, di = door.sit("Ana"), door.sit("Di")
    di.click_on("only watch")
    ana.see("Di .*watching")
    ana.press("ctrl+c")
    assert ana.exit_status() == 0
    di.see("owner")
    di.click_on("start")
    di.click_on("watch the replay")
    di.see("round 1/1 · 0/")
    di.press("right")
    di.see("round 1/1 · 1/")
    di.press("esc")
    di.see("copy the result")


def test_a_seat_goes_by_key_and_never_by_name_and_a_closed_table_is_closed(processes):
    door = Door(processes, "--once")
    key, stranger = ssh_key(door.folder, "ana"), ssh_key(door.folder, "stranger")
    ana = door.sit("Ana", keys=[key])
    namesake = door.sit("Ana")
    namesake.see(r"Ana 2 +you")
    way_back = namesake.see(WAY_BACK)[0]

    ana.click_on("remove")
    ana.take_in("Remove Ana 2")
    ana.press("enter")
    ana.take_in("cannot come back")
    ana.press("down", "enter")
    namesake.see("The owner has removed you")
    assert namesake.exit_status() == 1
    assert way_back.encode() in namesake.output.rpartition(b"has removed you")[2]
    assert "has removed you" in attempt(ssh(way_back, door.folder, "-tt"))[1]
    for keys in ([], [stranger]):
        status, said = attempt(ssh(door.command, door.folder, "-tt", keys=keys))
        assert status == 1 and "closed to newcomers" in said

    assert way_back.encode() in namesake.output[-300:]
    ana.click_on("remove")
    ana.take_in("Let Ana 2 come back")
    ana.press("enter")
    ana.see("Ana 2 may come back")
    namesake = door.enter(command=way_back)
    namesake.see(r"Ana 2 +you")

    second = door.enter(keys=[stranger, key])
    second.see(r"Ana +you, owner")
    ana.see("played from another terminal")
    assert ana.exit_status() == 1
    wait_for(lambda: len(guest_processes(door.host.process)) == 2, "the first process to end")


def test_the_commands_and_the_host_key_outlast_a_restart(processes, home):
    door = Door(processes, makes_every_key=True)
    ana = door.sit("Ana")
    way_back = ana.see(WAY_BACK)[0]
    door.host.process.send_signal(signal.SIGTERM)
    ana.see("The host has stopped the table")
    assert ana.exit_status() == 1 and way_back.encode() in ana.output[-300:]
    assert door.host.ending() == (0, "")

    reopened = Door(processes)
    assert reopened.opened == door.opened
    ana = reopened.enter("-oStrictHostKeyChecking=yes", command=way_back)
    ana.see(r"Ana +you")
    listed = subprocess.check_output(["ssh-keygen", "-lf", door.folder / "known_hosts"], text=True)
    assert door.opened["ssh_fingerprint"] in listed.split()
    modes = [kept.stat().st_mode & 0o777 for kept in (home / "data/uno-tui/door").iterdir()]
    assert modes == [0o600] * 3

    (child,) = guest_processes(reopened.host.process)
    (server,) = children(reopened.host.process.pid)
    reopened.host.process.kill()
    wait_for(lambda: not (is_running(child) or is_running(server)), "both to end with their host")


def is_running(process):
    try:
        return bool((process / "cmdline").read_bytes())
    except OSError:
        return False


def test_a_guest_gets_nothing_of_the_hosts(processes, home):
    settings = home / "config/uno-tui/settings.toml"
    (settings.parent / "rules").mkdir(parents=True)
    settings.write_text('name = "Hostess"\nlanguage = "ru"\nascii = true\n')
    (settings.parent / "rules/hostsown.toml").write_text('base = "classic"\n')
    door = Door(processes, env={"HOSTS_SECRET": "hush", "LANG": "ru_RU.UTF-8"})
    # In the host's folder, it would stand in for the real one.
    (door.folder / "textual.py").write_text("raise SystemExit")

    def files():
        found = (path for path in home.rglob("*") if "clubs" not in path.parts)
        return {path: path.is_file() and path.read_bytes() for path in found}

    before = files()
    guest = door.enter("-oSetEnv=PYTHONSTARTUP=x TEXTUAL_LOG=x LC_ALL=../../x COLORTERM=truecolor")
    guest.see("╭─ Your name")
    (child,) = guest_processes(door.host.process)
    env = dict(each.split("=", 1) for each in (child / "environ").read_text().split("\0")[:-1])
    python = {"PYTHONPATH", "LD_LIBRARY_PATH", "SSL_CERT_DIR", "SSL_CERT_FILE"}
    assert {name: env[name] for name in env.keys() - python} == {"HOME": os.devnull}
    assert b"\x1b[38;2;" in guest.output or b";38;2;" in guest.output, "COLORTERM has arrived"
    *arguments, pipe = (child / "cmdline").read_text().split("\0")[1:-1]
    assert " ".join(arguments) == "-P -s -X utf8 -m uno_tui.cli.door_guest" and pipe.isdigit()

    os.write(guest.master, b"\xff\x1a\x1c")
    guest.press("Ana", "enter")
    guest.see(r"Ana +you, owner")
    guest.press("\x10")
    guest.click_on("rules")
    guest.see("Party")
    guest.press("esc")
    wait_for(lambda: "Party" not in guest.text, "the rules to close")
    choose(guest, "Settings")
    guest.take_in("Language +.*English")
    guest.press("right")
    guest.see("Español")
    guest.press("left", "esc")
    wait_for(lambda: "Animations" not in guest.text, "the settings to close")
    guest.press("esc")
    wait_for(lambda: "─ Menu" not in guest.text, "the menu to close")
    guest.press("ctrl+c")
    assert guest.exit_status() == 0, "leaving ends the login: there is no home screen"

    assert files() == before
    code = read_invite(door.opened["invite"]).code
    for private in ("Hostess", "hostsown", "uno://", code[:5], str(home), "Traceback"):
        assert private.encode() not in guest.output


def test_a_guest_reads_the_language_that_their_ssh_sends(processes):
    guest = Door(processes).enter("-oSendEnv=LANG", env={"LANG": "ru_RU.UTF-8"})
    guest.see("╭─ [А-Я][а-я]+")


def test_a_guest_whose_locale_has_no_unicode_gets_ascii(processes):
    guest = Door(processes).enter("-oSetEnv=LANG=C")
    guest.see(NAME_PROMPT)
    guest.press("Ana", "enter")
    guest.see("Ana +you")
    assert {sign for sign in guest.output.decode() if not sign.isascii()} <= set("ñ")  # Español


@pytest.mark.parametrize(
    ("fault", "logged"),
    [
        ("import textual.app as t; t.App.run_async = None", "TypeError"),
        ("import uno_tui.ui.app as a; a.UnoApp.on_mount = lambda _: 1 / 0", "ZeroDivisionError"),
        ("sys.modules['textual'] = None", "ModuleNotFoundError"),
    ],
)
def test_a_fault_in_a_guests_process_goes_to_the_hosts_log(processes, tmp_path, fault, logged):
    """The fault is planted where only the guest's process meets it: as it runs, or as it starts."""
    planted = tmp_path / "planted"
    planted.mkdir()
    (planted / "sitecustomize.py").write_text(f"import sys\nif sys.flags.safe_path:\n    {fault}\n")
    guest = Door(processes, env={"PYTHONPATH": str(planted)}).enter()
    guest.see("The game has stopped|run the same command to get back in")
    assert guest.exit_status() == 1
    assert b"Traceback" not in guest.output and b".py" not in guest.output
    assert logged in log_path().read_text()


def test_a_guests_process_cannot_fill_the_hosts_log(monkeypatch):
    monkeypatch.setattr(guest_log, "logger", Mock())
    log = guest_log.GuestLog()
    for _ in range(1000):
        log.feed(b"x" * 500)
        log.feed(b"x" * 523 + b"\0")
    assert guest_log.logger.warning.call_count == guest_log.MOST_BYTES // 1024
