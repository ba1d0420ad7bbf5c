"""`--review` with no screen, and in plain mode."""

import json
import subprocess

import pytest

from tools.harness.processes import UNO
from tools.harness.reviewed import careless_match
from uno_tui.cli import main
from uno_tui.coach import mistakes
from uno_tui.replay.format import write_replay
from uno_tui.storage.history import save_match

RECORD = careless_match()


@pytest.fixture(autouse=True)
def few_steps(monkeypatch):
    monkeypatch.setattr(mistakes, "STEPS", 12_000)


def test_json_has_every_seat_of_the_latest_match_or_of_a_file_however_it_was_saved(
    capsys, tmp_path
):
    save_match(RECORD, 0)
    assert main(["--review", "--json"]) == 0
    line = json.loads(capsys.readouterr().out)
    ana, boris = line["seats"]
    assert line["event"] == "review" and [*ana] == ["name", "choices", "mistakes", "luck"]
    assert (ana["name"], ana["choices"], boris["name"], boris["mistakes"]) == ("Ana", 3, "Boris", 0)
    assert ana["mistakes"] >= 2 and ana["luck"] != boris["luck"]
    (file := tmp_path / "sent.uno").write_text(write_replay(RECORD), "utf-16", newline="\r\n")
    assert main(["--review", str(file), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == line


@pytest.mark.parametrize("flag", ["--review", "--replay"])
def test_with_no_match_it_asks_for_a_file_after_the_same_flag(capsys, flag):
    assert main([flag]) == 1
    assert f"name a file after {flag}." in capsys.readouterr().err


def test_without_a_terminal_it_is_printed(capsys):
    save_match(RECORD, 0)
    assert main(["--review"]) == 0
    said = capsys.readouterr().out.splitlines()
    assert said[0].startswith("Ana: 3 choices, ") and said[1] == "  Round 1, move 2: draw"
    assert said[2].startswith("    Better: red 3 (wins ")
    assert said[-2].endswith("no mistakes") and said[-1].startswith("Luck, in cards: Ana ")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (None, "There is no file"),
        ("", "is not a uno-tui replay"),
        (write_replay(RECORD)[:-90], "cut"),
    ],
    ids=["missing", "empty", "cut"],
)
def test_a_bad_file_is_named_with_its_fault(capsys, tmp_path, text, complaint):
    if text is not None:
        (tmp_path / "bad.uno").write_text(text)
    assert main(["--review", str(tmp_path / "bad.uno"), "--json"]) == 2
    out, said = capsys.readouterr()
    assert out == "" and complaint in said and "bad.uno" in said


def test_a_listener_hears_the_list_and_then_a_mistake_where_it_was_made():
    save_match(RECORD, 0)
    done = subprocess.run(
        [*UNO, "--review", "--plain", "--name", "Ana"],
        input="wait\n1\n",
        capture_output=True,
        text=True,
        timeout=120,
    )
    said = done.stdout
    assert done.returncode == 0 and said.count("Looking at round 1 of 1…") == 1
    assert "Luck, in cards: " in said and "1: Round 1, move 2: draw. Better: red 3" in said
    assert "Played: draw, Better: red 3." in said and "2: to the review." in said
