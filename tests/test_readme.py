"""The README's `uno-tui` commands are run as written, on real terminals.

Each gets `--bind 127.0.0.1` besides, and the settings name a local mosquitto as the relay. The game
dials no other relay before the player agrees to it, and nobody does here.
"""

import re
import shlex
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tools.harness.processes import free_port, home_at
from tools.harness.ssh import NAME_PROMPT, ssh

README = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
ON_A_RELAY, JOIN = "uno-tui --host --relay", "uno-tui --join INVITE"
ALONE, WITH_DOORS = "uno-tui", "uno-tui --host --web --ssh"
WIDE = (200, 60)
"""So that no invite or link is wrapped."""


@pytest.fixture
def run(processes):
    """Runs a command as a newcomer, on an account of their own, who then gives their name."""

    def run(command, name, settings=""):
        home = processes.folder / name
        (home / "uno-tui").mkdir(parents=True)
        (home / "uno-tui/settings.toml").write_text(settings)
        terminal = processes.screen(*shlex.split(command)[1:], size=WIDE, env=home_at(home))
        terminal.see(NAME_PROMPT)
        terminal.press(name, "enter")
        return terminal

    return run


def test_every_command_of_the_readme_is_run_here():
    blocks = "".join(re.findall(r"```sh\n(.*?)```", README, re.S))
    commands = {line.split("#")[0].strip() for line in re.findall("^uno-tui.*", blocks, re.M)}
    assert commands == {ON_A_RELAY, JOIN, ALONE, WITH_DOORS}


def test_one_opens_a_table_on_a_relay_and_another_joins_with_the_invite(processes, run):
    processes.mosquitto(port := free_port())
    relay = f'relays = ["mqtt://127.0.0.1:{port}"]\nagreed_relays = ["127.0.0.1"]\n'
    ana = run(ON_A_RELAY, "Ana", relay)
    invite = ana.see(rf"--join (\S*127\.0\.0\.1:{port}/\S+)")[1]
    bob = run(JOIN.replace("INVITE", invite), "Bob")
    ana.see("Bob sits down")
    bob.see("Bob +you")


def test_alone_one_plays_against_bots(run):
    ana = run(ALONE, "Ana")
    ana.see("Play against bots")
    ana.press("enter")
    ana.see("Ana +you")


def test_friends_come_in_by_browser_and_by_ssh(processes, run):
    ana = run(WITH_DOORS, "Ana")
    link = ana.see(r"http://127\.0\.0\.1:\d+/\S*")[0]
    with build_opener(ProxyHandler({})).open(link) as page:
        assert page.headers.get_content_type() == "text/html"
    bob = processes.terminal(ssh(ana.see(r"ssh -p \d+ \S+@127\.0\.0\.1")[0], processes.folder))
    bob.see(NAME_PROMPT)
    bob.press("Bob", "enter")
    ana.see("Bob sits down")
