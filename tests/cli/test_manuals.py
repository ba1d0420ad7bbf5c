"""The man page and the completions follow the flags."""

import subprocess

import pytest

from tools.manuals import FILES, SHARE, text_of


@pytest.mark.parametrize("name", FILES)
def test_it_is_up_to_date(name):
    assert (SHARE / name).read_text(encoding="utf-8") == text_of(name), "run `make manuals`"


@pytest.mark.parametrize(
    ("before", "typed", "offered"),
    [
        ("uno-tui", "--re", "--resume --replay --review --relay"),
        ("--host", "--wa", "--watch"),
        ("--level", "h", "hard"),
        ("--rules", "f", "french french-lowest flip friday.toml"),
        ("--rules", "my", "my *rules.toml"),
        ("--name", "", ""),
    ],
)
def test_bash_completes(tmp_path, before, typed, offered):
    for name in ("friday.toml", "my *rules.toml"):
        (tmp_path / name).touch()
    script = "enable -n mapfile readarray compopt\n"  # as in macOS's bash 3.2
    script += text_of("bash-completion/completions/uno-tui")
    script += '_uno_tui uno-tui "$@"; echo "${COMPREPLY[@]}"'
    said = subprocess.check_output(
        ["bash", "-c", script, "bash", typed, before], cwd=tmp_path, text=True
    )
    assert set(said.split()) == set(offered.split())
