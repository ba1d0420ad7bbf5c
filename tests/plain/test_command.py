"""The real command, through pipes and on a terminal."""

import os
import re
import subprocess
from contextlib import suppress
from itertools import cycle

import pytest

from tools.harness.mosquitto import open_folder, public
from tools.harness.processes import LOOPBACK, UNO, free_port, wait_for
from tools.harness.terminal import PATIENCE_S
from uno_protocol.rules import PRESETS
from uno_tui.languages import LANGUAGES
from uno_tui.runtime.hosting.table_config import latest_table
from uno_tui.storage.history import past_matches
from uno_tui.storage.settings import load_settings, remember
from uno_tui.text.language import _, speak
from uno_tui.text.plain import labelled

ONES = "1\n" * 20_000
NOT_FOR_THE_EAR = re.compile(r"[\x00-\x06\x08\x09\x0b-\x1f\u00b7\u2022\u2190-\u2bff]")


def piped(script, *flags, env=None):
    """All that plain mode says to a script, which it must end well."""
    done = subprocess.run(
        [*UNO, *map(str, flags), *LOOPBACK],
        input=script,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        timeout=PATIENCE_S,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert not NOT_FOR_THE_EAR.search(done.stdout)
    return done.stdout


def as_di(script, *flags, env=None):
    return piped(script, "--plain", "--name", "Di", *flags, env=env)


@pytest.mark.parametrize(("preset", "language"), [*zip(PRESETS, cycle(LANGUAGES))])
def test_ones_alone_play_one_whole_match_under_every_preset(preset, language):
    as_di(ONES, "--rules", preset, "--set", "target=60", "--pace", 0, "--lang", language)
    (match,) = past_matches("Di")
    assert match.winners


def test_the_end_of_input_keeps_a_table_that_waits_for_a_listener():
    said = as_di("1\n1\nhand\n")
    assert said.endswith("To go on with this match: uno-tui --resume\n")
    options = latest_table().config.options
    assert options.pace_s == 2 and options.patient
    assert load_settings()[0].plain
    assert re.search(r"Di, you: \d+ cards", piped("", "--resume"))


@pytest.mark.parametrize("env", [{"ACCESSIBLE": "1"}, {"TERM": "dumb"}])
def test_the_environment_asks_for_it_and_the_name_comes_first(env):
    said = piped("/1\nZoé\n", env=env)
    speak(LANGUAGES[1])
    assert "What should the others call you?" in said
    assert labelled(1, _("Play against bots")) in said
    settings, _fault = load_settings()
    assert (settings.name, settings.plain) == ("Zoé", False)


def test_a_guest_returns_to_the_seat_that_the_end_of_input_left(processes):
    host = processes.host("--once", "--players", 2, "--bots", 1, "--pace", 0, "--set", "target=1")
    invite = host.next("open")["invite"]
    first = as_di("wait\nhand\n", "--join", invite)
    assert first.endswith("To go on with this match: uno-tui --join\n")
    again = as_di(ONES, "--join")
    assert re.findall("You hold.*", first)[-1] in again
    assert re.search("You win the match|The match goes to", again)
    assert host.ending()[0] == 0


def test_a_past_game_and_the_statistics_are_read_out():
    played = as_di(ONES, "--pace", 0)
    said = as_di("past games\n1\n1\n0\n0\nstatistics\nhelp\nquit\n")
    assert re.findall(r"(?:Pixel|Turbo|Nova) plays.*", said) == re.findall(
        r"(?:Pixel|Turbo|Nova) plays.*", played
    )
    assert re.search("Bots. Matches won: [01] of 1.", said)


def test_a_relay_is_used_only_after_consent_which_is_asked_once(processes):
    port = free_port()
    remember(relays=(f"mqtt://127.0.0.1:{port}",))
    refused = as_di("host a table\nanywhere\ncancel\n", "--port", 0)
    assert "It sees the players' addresses." in refused and "--join" not in refused
    assert not load_settings()[0].agreed_relays
    processes.mosquitto(port)
    assert f"127.0.0.1:{port}/" in as_di("2\n2\n1\n", "--port", 0)
    host = processes.screen("--host", "--relay", "--port", 0, size=(200, 50))
    host.see("Friends join with")
    assert "addresses" not in host.text


def test_a_password_is_asked_for_until_it_is_right_and_never_shown(processes):
    with open_folder() as folder:
        club = public(processes, folder / "club")
        flags = "--host", "--broker", club.url, "--ca-file", club.broker.ca_file
        host = processes.screen("--plain", "--name", "Di", *flags, size=(200, 50))
        host.see("Password of uno")
        host.press("guess", "enter")
        host.see("That login was refused")
        host.press("enter")
        host.see("(?s)refused.*Password of uno")
        host.press(club.broker.password, "enter")
        host.see("At the table")
    host.press("shown again", "enter")
    host.see("(?s)shown again.*Di: shown again")
    host.press("\x04")
    assert host.exit_status() == 0
    assert not re.search(b"guess|\x1b|" + re.escape(club.broker.password.encode()), host.output)


def test_ones_do_not_start_a_table_that_waits_for_more_and_its_end_ends_the_game(processes):
    host = processes.host("--once", "--players", 3, "--bots", 1, "--pace", 0, "--set", "target=1")
    invite = host.next("open")["invite"]
    owner = processes.screen("--plain", "--name", "Bo", "--join", invite)
    owner.see("starts when 3 seats")
    owner.press("1", "enter")
    owner.see("nothing to choose")
    processes.bot(invite, "Di")

    def has_ended():
        with suppress(OSError):
            owner.press("1", "enter")
        owner.read()
        return owner.process.poll() is not None

    wait_for(has_ended)
    assert owner.exit_status() == 0 and b"The host has ended this table." in owner.output
    assert len(host.next("match")["scores"]) == 3
