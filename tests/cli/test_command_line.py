"""Bad input gets one line with the cause and the cure."""

import json
import os
import socket
import subprocess
import sys

import pytest

from tools.harness.processes import free_port
from uno_protocol.address import Address
from uno_protocol.invite import Invite, code_of
from uno_protocol.problem import BadInput
from uno_tui import __version__
from uno_tui.cli import main
from uno_tui.cli.flags import FLAGS, parse

CODE = code_of(bytes(32))


def invite(port):
    return str(Invite(Address("127.0.0.1", port), CODE))


@pytest.mark.parametrize(
    ("command", "status", "complaint"),
    [
        ("--hots", 2, "did you mean --host?"),
        (invite(1), 2, "an invite goes after --join"),
        ("--host --name", 2, "--name needs a value"),
        ("--rules french --rules russian", 2, "--rules is given twice"),
        ("--join --pace 1", 2, "--pace only works with --bot"),
        ("--name=--", 1 if sys.version_info >= (3, 13) else 2, "needs a"),
        ("--host=yes", 2, "--host takes no value"),
        ("--host --join", 2, "--host does not go with --join"),
        ("--join --bots 2", 2, "--bots only works with --host"),
        ("--host --once", 2, "--once only works with --headless"),
        ("--host --json", 2, "--json only works with"),
        ("--host --rules rusian", 2, "did you mean russian?"),
        ("--host --rules nowhere.toml", 2, "There is no file nowhere.toml"),
        ("--host --rules .", 2, "cannot be read"),
        ("--host --set stakking=any", 2, "did you mean stacking?"),
        ("--host --set target", 2, "KEY=VALUE"),
        ("--host --set target=1 --set TARGET=2", 2, "target is given twice"),
        ("--host --rules russian --set scoring=winner", 2, "set scoring to"),
        ("--host --set teams=yes --players 3", 2, "4, 6, 8 or 10"),
        ("--host --bots 10", 2, "room for 9 bots"),
        ("--host --headless --bots 4 --players 3", 2, "room for 3 bots"),
        ("--host --players 11", 2, "from 2 to 10"),
        ("--host --level hrad", 2, "did you mean hard?"),
        ("--host --pace nan", 2, "seconds from 0 to 60"),
        ("--host --port 70000", 2, "from 0 to 65535"),
        ("--host --broker http://host", 2, "A broker or a relay is mqtt[s]://"),
        ("--host --broker mqtt://ana:secret@host", 2, "UNO_TUI_BROKER_PASSWORD"),
        ("--host --advertise a/b", 2, "is not an address"),
        ("--name Bartholomew-the-Great", 2, "16 characters"),
        ("--name \x1b\u200b", 2, "at least one letter"),
        (f"--join {invite(1)[:-2]}", 2, "cut short"),
        (f"--join {invite(1)[:-1]}U", 2, "typing mistake"),
        ("--join hello", 2, "not an invite"),
        (f"--join {invite(1)} --bot esay", 2, "did you mean easy?"),
        (f"--join {invite(1)} --bot nowhere:play", 2, "nowhere:play could not be loaded"),
        ("--join --bot easy", 2, "no table open"),
        ("--simulate 5 --bot easy", 2, "2 to 10 bots"),
        ("--resume", 1, "no unfinished table"),
        ("--replay", 1, "No match has been played"),
        ("", 1, "needs a terminal"),
        ("--host", 1, "needs a terminal"),
    ],
)
def test_bad_usage(capsys, command, status, complaint):
    assert main([*command.split(), "--bind", "127.0.0.1"]) == status
    printed, error = capsys.readouterr()
    assert complaint in error and error.count("\n") == 1 and not printed
    assert "secret" not in error and CODE[:5] not in error


@pytest.mark.parametrize("blank", ["", " ", "\t\n", "\u3000\u200b"])
@pytest.mark.parametrize("flag", [name for name, flag in FLAGS.items() if flag.value])
def test_a_blank_value_as_from_an_unset_variable_is_bad_usage(flag, blank):
    with pytest.raises(BadInput) as refusal:
        parse([flag, blank])
    assert refusal.value.code != "flag_needs"


def test_a_blank_address_to_listen_on_opens_nothing(capsys, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_args, **_more: pytest.fail("listens"))
    assert main(["--host", "--headless", "--web", "--ssh", "--bind", ""]) == 2
    assert "--bind needs a value" in capsys.readouterr().err


def test_a_blank_variable_counts_as_unset(capsys, monkeypatch):
    blank = {"LANGUAGE": " ", "NO_COLOR": "", "TMUX": "", "UNO_TUI_BROKER_PASSWORD": ""}
    for name, value in (blank | {"LANG": "fr_FR.UTF-8", "https_proxy": ""}).items():
        monkeypatch.setenv(name, value)
    assert main(["--help"]) == 0
    assert "votre nom" in capsys.readouterr().out
    assert not blank.keys() & os.environ.keys()
    assert os.environ["https_proxy"] == ""  # That is how HTTPS_PROXY is switched off.


def test_help_lists_every_flag_within_80_columns_and_version_prints_it(capsys):
    assert main(["--help"]) == main(["--version"]) == 0
    text = capsys.readouterr().out
    assert all(flag in text for flag in FLAGS) and text.endswith(f"uno-tui {__version__}\n")
    assert max(map(len, text.splitlines())) <= 80


def test_a_simulation_prints_its_json_line_or_a_table(capsys):
    command = [
        "--simulate",
        "2",
        "--bot",
        "easy",
        "--bot",
        "normal",
        "--seed",
        "1",
        "--rules",
        "russian",
    ]
    assert main([*command, "--json"]) == 0
    line = json.loads(capsys.readouterr().out)
    assert (line["event"], line["matches"], sum(line["match_wins"]), sum(line["round_wins"])) == (
        "simulation",
        2,
        2,
        2,
    )
    assert main(command) == 0
    assert "95% interval" in capsys.readouterr().out


def fails_with(headless, complaint):
    status, error = headless.ending()
    assert status == 1 and complaint in error and error.count("\n") == 1


def test_nobody_at_the_address_and_a_port_in_use(processes):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        host, stray, lost = (
            processes.host("--port", port),
            processes.bot(invite(port), "A"),
            processes.bot(invite(free_port()), "B"),
        )
        fails_with(host, f"Port {port} is in use")
        fails_with(stray, "no MQTT broker")
        fails_with(lost, "Nobody answers")


def test_no_such_table_a_full_table_and_a_match_under_way(processes):
    full, playing = (
        processes.host("--once", "--bots", 10),
        processes.host("--once", "--bots", 2, "--players", 2, "--pace", 60),
    )
    open_invite = full.next("open")["invite"]
    elsewhere = processes.bot(open_invite.rsplit("/", 1)[0] + "/" + CODE, "A")
    fails_with(processes.bot(open_invite, "B"), "All ten seats are taken")
    fails_with(processes.bot(playing.next("open")["invite"], "C"), "already under way")
    fails_with(elsewhere, "this table is not open there")


def test_a_guest_starts_without_the_modules_that_only_unix_has():
    """The terminal driver chooses by platform, so the check is made as Windows."""
    code = """
import asyncio, getpass, sqlite3, ssl, sys, types
import aiomqtt, filelock, platformdirs, textual.app, textual.widgets
sys.platform, sys.modules["msvcrt"] = "win32", types.ModuleType("msvcrt")
sys.modules.update(dict.fromkeys(["fcntl", "termios", "pty", "tty", "pwd", "grp", "resource"]))
import uno_tui.cli.modes, uno_tui.cli.headless, uno_tui.ui.front_end, uno_tui.net.mqtt
assert not {"amqtt", "asyncssh"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_only_a_host_loads_the_code_that_runs_tables():
    code = """
import sys, uno_tui.cli.modes, uno_tui.cli.screen, uno_tui.cli.plain, uno_tui.net.mqtt
hosting = {"uno_tui.host.host", "uno_tui.club.hall", "uno_tui.runtime.hosting.place"}
assert not hosting & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
