"""Plain mode through the real ssh, with and without a terminal."""

import re
import subprocess

from tests.plain.test_command import NOT_FOR_THE_EAR, ONES
from tools.harness.ssh import NAME_PROMPT, WAY_BACK, Door, ssh
from tools.harness.terminal import PATIENCE_S

QUICK_MATCH = "--once", "--players", 2, "--bots", 1, "--pace", 0, "--set", "target=1"


def piped(script, command, folder, *options):
    done = subprocess.run(
        [*ssh(command, folder, *options), "plain"],
        input=script.encode(),
        capture_output=True,
        timeout=PATIENCE_S,
    )
    said = done.stdout.decode()
    assert done.returncode == 0 and not NOT_FOR_THE_EAR.search(said), said
    return said


def test_a_guest_with_no_terminal_leaves_returns_and_finishes_the_match(processes):
    door = Door(processes, *QUICK_MATCH)
    first = piped("Аня\nwait\nhand\n", door.command, door.folder, "-oSetEnv=LANG=ru_RU.UTF-8")
    assert re.search(r"У вас \d+ карт", first)
    again = piped(ONES, re.findall(WAY_BACK, first)[-1], door.folder)
    assert NAME_PROMPT not in again
    assert len(re.findall("You win the match|The match goes to", again)) == 1
    assert "Аня" in door.host.next("match")["scores"]


def test_a_second_login_takes_the_seat_from_a_guest_with_a_terminal(processes):
    door = Door(processes)
    first = processes.terminal([*ssh(door.command, door.folder, "-t"), "plain"], size=(200, 50))
    first.see(NAME_PROMPT)
    first.press("Bo", "enter")
    first.see(r"At the table: Bo \(you")
    second = piped("counts\n", first.see(WAY_BACK)[0], door.folder)
    assert "At the table: Bo (you, owner)." in second
    assert first.exit_status() != 0 and b"\x1b" not in first.output
