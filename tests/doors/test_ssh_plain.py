"""What the door gives a guest's process for plain mode. The process here only reports it."""

import subprocess

import pytest

from tools.harness.ssh import Door, ssh
from tools.harness.terminal import PATIENCE_S

REPORTER = """
import json, os, sys
def report(line, type):
    ticket = json.loads(line)
    print(f"plain {ticket['plain']}, terminal {os.isatty(0)}", flush=True)
    print(f"read {sys.stdin.read()!r}", flush=True)
    os._exit(9)
if sys.flags.safe_path:
    import msgspec
    msgspec.json.decode = report
"""


@pytest.fixture
def door(processes, tmp_path):
    (tmp_path / "planted").mkdir()
    (tmp_path / "planted/sitecustomize.py").write_text(REPORTER)
    return Door(processes, env={"PYTHONPATH": str(tmp_path / "planted")})


@pytest.mark.parametrize(
    ("options", "words", "terminal"),
    [([], ["plain"], False), (["-oSetEnv=ACCESSIBLE=1"], [], False), (["-tt"], ["plain"], True)],
)
def test_all_that_is_typed_ahead_arrives_and_then_the_end(door, options, words, terminal):
    command = [*ssh(door.command, door.folder, *options), *words]
    said = subprocess.run(
        command, input="Аня\n1".encode(), capture_output=True, timeout=PATIENCE_S
    ).stdout.decode()
    assert f"plain True, terminal {terminal}" in said and "read 'Аня\\n1'" in said
    assert "The game has stopped." in said and "\x1b" not in said
    assert ("\r" in said) == terminal


def test_a_dumb_terminal_gets_plain_mode_with_line_editing(door):
    guest = door.enter(env={"TERM": "dumb"})
    guest.see("plain True, terminal True")
    guest.press("Аню\x7fя", "enter", "\x04")
    guest.see(r"read 'Аня\\n'")
