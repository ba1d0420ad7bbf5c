"""The docs' examples run, and their tables and links are true."""

import re
import shlex
import tomllib
from pathlib import Path
from typing import get_args

import pytest
from msgspec.structs import fields

from uno_protocol import events, messages, requests
from uno_protocol.options import OPTIONS, written
from uno_protocol.rules import PRESETS
from uno_protocol.sealing import update_bytes
from uno_protocol.table import Person, TableView
from uno_protocol.view import View
from uno_tui.cli.flags import parse
from uno_tui.referee import referee
from uno_tui.storage.rules_files import read_rules

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "protocol/README.md", *sorted(ROOT.glob("docs/*.md"))]
RULES = (ROOT / "docs/rules.md").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere_and_commands_parse(page):
    text = page.read_text()
    for target, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        linked = (page.parent / target if target else page).read_text()
        headings = [
            re.sub(r"[^\w -]", "", each).lower().replace(" ", "-")
            for each in re.findall("^#+ (.*)", linked, re.M)
        ]
        assert not heading or heading in headings
    for block in re.findall(r"```sh\n(.*?)```", text, re.S):
        for command in re.findall("^uno-tui(.*)", block, re.M):
            assert parse(shlex.split(command, comments=True)).mode


def test_the_files_that_the_architecture_names_exist():
    names = re.findall(r"`(\w+/[\w/.]*)`", (ROOT / "docs/architecture.md").read_text())
    tops = ROOT, ROOT / "uno_tui", ROOT / "protocol"
    assert names and [each for each in names if not any((at / each).exists() for at in tops)] == []


def test_the_table_of_presets_is_true_and_every_option_is_there():
    rows = re.findall(r"^\| `(\w+)` \|.*\| (\w+) \| (\w+) \| (\w+) \|$", RULES, re.M)
    for option, *values in rows:
        assert values == [
            written(getattr(PRESETS[name], option)) for name in ("classic", "french", "russian")
        ]
    assert len(rows) == 13 and all(f"| `{option}` |" in RULES for option in OPTIONS)


def test_the_examples_of_the_rules_page(tmp_path):
    rules_file, position = re.findall(r"```toml\n(.*?)```", RULES, re.S)
    (tmp_path / "ours.toml").write_text(rules_file)
    assert read_rules(tmp_path / "ours.toml")[1].target == 300
    line = referee(tomllib.loads(position)["case"][0])
    assert (line["refused"], [len(hand.split()) for hand in line["hands"]], line["turn"]) == (
        [],
        [6, 2],
        1,
    )


def test_the_specification_names_every_message_and_field():
    text = (ROOT / "protocol/README.md").read_text()
    named = set(re.findall(r"\w+", " ".join(re.findall("`([^`\n]+)`", text))))
    tagged = [
        kind
        for union in (messages.ToHost, messages.ToGuest, requests.Request, events.Event)
        for kind in get_args(union)
    ]
    assert {kind.__struct_config__.tag for kind in tagged} <= named
    assert {
        field.name for kind in (*tagged, TableView, View, Person) for field in fields(kind)
    } <= named
    assert f"`{update_bytes(0)} + {update_bytes(1) - update_bytes(0)} × people" in text
