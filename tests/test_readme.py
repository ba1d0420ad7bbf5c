"""The README's `uno-tui` commands are run as written, on real terminals.

Each gets `--bind 127.0.0.1` besides, and the settings name a local mosquitto as the relay. The game
dials no other relay before the player agrees to it, and nobody does here.
"""

import re
import shlex
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tools.harness.mosquitto import open_folder
from tools.harness.one_link import Relay
from tools.harness.processes import free_port, home_at
from tools.harness.ssh import NAME_PROMPT, ssh
from uno_tui.cli import main

README = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
ON_A_RELAY, JOIN = "uno-tui --host --relay", "uno-tui --join INVITE"
ALONE, AT_HOME = "uno-tui", "uno-tui --host --web"
PAGE, WITH_A_PAGE = "uno-tui --page site", "uno-tui --host --relay --page-url URL"
WEEKLY = "uno-tui --host --relay --club Friday"
OFFICE = "uno-tui --host --headless --club Office --web --ssh"
F9 = "\x1b[20~"
WIDE = (200, 60)
"""So that no invite or link is wrapped."""


@pytest.fixture
def run(processes):
    """Runs a command as a newcomer, on an account of their own, who then gives their name."""

    def run(command, name, settings="", size=WIDE):
        home = processes.folder / name
        (home / "uno-tui").mkdir(parents=True)
        (home / "uno-tui/settings.toml").write_text(settings)
        terminal = processes.screen(*shlex.split(command)[1:], size=size, env=home_at(home))
        terminal.see(NAME_PROMPT)
        terminal.press(name, "enter")
        return terminal

    return run


def with_relay(url):
    return f'relays = ["{url}"]\nagreed_relays = ["127.0.0.1"]\n'


def fetch(link):
    with build_opener(ProxyHandler({})).open(link) as page:
        return page.headers.get_content_type(), page.read()


def test_every_command_of_the_readme_is_run_here():
    blocks = "".join(re.findall(r"```sh\n(.*?)```", README, re.S))
    commands = {line.split("#")[0].strip() for line in re.findall("^uno-tui.*", blocks, re.M)}
    commands |= set(re.findall("`(uno-tui.*?)`", README))
    assert commands == {ON_A_RELAY, JOIN, ALONE, AT_HOME, PAGE, WITH_A_PAGE, WEEKLY, OFFICE}


def test_one_opens_a_table_on_a_relay_and_another_joins_with_the_invite(processes, run):
    processes.mosquitto(port := free_port())
    ana = run(ON_A_RELAY, "Ana", with_relay(f"mqtt://127.0.0.1:{port}"))
    invite = ana.see(rf"--join (\S*127\.0\.0\.1:{port}/\S+)")[1]
    bob = run(JOIN.replace("INVITE", invite), "Bob")
    ana.see("Bob sits down")
    bob.see("Bob +you")


def test_alone_one_plays_against_bots(run):
    ana = run(ALONE, "Ana")
    ana.see("Play against bots")
    ana.press("enter")
    ana.see("Ana +you")


def test_at_home_one_key_shows_the_code_for_a_phone(run):
    ana = run(AT_HOME, "Ana", size=(80, 24))
    assert fetch(ana.see(r"http://127\.0\.0\.1:\d+/\S*")[0])[0] == "text/html"
    ana.press(F9)
    ana.see("█▀▀▀▀▀█")


def test_with_a_published_page_a_guest_joins_by_the_link_and_can_pass_it_on(processes, run):
    assert main(shlex.split(PAGE.replace("site", str(processes.folder / "site")))[1:]) == 0
    with open_folder() as folder:
        relay = Relay(processes, folder)
        assert fetch(relay.page_url)[1] == (processes.folder / "site/index.html").read_bytes()
        ana = run(WITH_A_PAGE.replace("URL", relay.page_url), "Ana", with_relay(relay.urls[1]))
        link = ana.see(r"http://\S+#\S+\+end")[0]
        run(JOIN.replace("INVITE", link), "Bob").see(re.escape(link))
        ana.see("Bob sits down")


def test_a_week_later_one_key_leads_each_to_the_club_whoever_comes_first(processes, run):
    processes.mosquitto(port := free_port())
    ana = run(WEEKLY, "Ana", with_relay(f"mqtt://127.0.0.1:{port}"))
    bob = run(JOIN.replace("INVITE", ana.see(r"--join (uno\S+)")[1]), "Bob")
    bob.see("Bob +you")
    for each in (bob, ana):
        each.process.terminate()
        each.exit_status()

    bob, ana = (
        processes.screen(size=WIDE, env=home_at(processes.folder / name)) for name in ("Bob", "Ana")
    )
    bob.see("▶ Go to Friday")
    bob.press("enter")
    ana.see("▶ Open Friday")
    bob.see("Waiting for the host")
    ana.press("enter")
    bob.see("Bob +you")


def test_an_office_comes_in_by_browser_and_by_ssh_and_holds_a_tournament(processes):
    opened = processes.uno(*shlex.split(OFFICE)[1:], "--json").next("open")
    assert fetch(opened["web"])[0] == "text/html"
    bob = processes.terminal(ssh(opened["ssh"], processes.folder))
    bob.see(NAME_PROMPT)
    bob.press("Bob", "enter")
    bob.see("Bob +you")
    bob.press("esc")
    for label in ("Go to the hall", "tournament  ", "open the sign-up"):
        bob.see(label)
        bob.click_on(label)
    bob.see("Signed up: 1")
