"""Every parser of files and typed text gives a value or a clear refusal, whatever it is fed."""

import subprocess
import sys
import tracemalloc
import unicodedata
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tools.harness.chance import random_match, random_rules
from tools.harness.terminal import PATIENCE_S
from uno_protocol.cards import Card, Colour
from uno_protocol.limits import NAME_BYTES, NAME_CELLS
from uno_protocol.moves import Play
from uno_protocol.notation import Malformed, read_step, write_step
from uno_protocol.options import OPTIONS, with_options
from uno_protocol.problem import BadInput
from uno_protocol.rules import PRESETS, Rules
from uno_protocol.text import cells, checked_name, name_key, plain, plain_name
from uno_tui.referee import referee
from uno_tui.replay.format import parse_replay, write_replay
from uno_tui.storage.folders import config_folder
from uno_tui.storage.rules_files import read_rules, save_rules
from uno_tui.storage.settings import CHOICES, load_settings, remember, settings_path
from uno_tui.text.problems import explain

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=120,
    suppress_health_check=list(HealthCheck),
)

RECORD = random_match(1, rules=Rules(scoring="none"))
REPLAY = write_replay(RECORD)


def made_of(*pieces, separator=""):
    """Text that is mostly the parser's own words, so that it gets past the first check."""
    piece = st.sampled_from(pieces)
    return st.lists(piece | piece | st.text(max_size=3), max_size=12).map(separator.join)


KEYS = st.sampled_from([*OPTIONS, *CHOICES, "base", "name", "relays"]) | st.text(max_size=8)
VALUES = made_of(
    *PRESETS, "true", "off", "any", "fr", "7", "1_000", "\\u", "mqtt://a", *"[]\n", *"\"'\\#,;«» ."
)
LINES = st.builds("{} = {}".format, KEYS, VALUES) | st.text(max_size=20)
FILES = st.binary(max_size=40) | st.builds(
    lambda lines, encoding: "\n".join(lines).encode(encoding, "replace"),
    st.lists(LINES, max_size=3),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1251"]),
)
MOVES = made_of(
    *["0", "1", "99", "play", "draw", "colour", "swap", "uno", "timeout", "R5", "W+4", "G"],
    separator=" ",
)
NAMES = made_of(*"A \t\x1b[m\u200d\u200c\u0301\u3164\ufe0f\ud800👨❤یක්中")


def has_controls(text):
    return any(unicodedata.category(each) in ("Cc", "Cs", "Zl", "Zp") for each in text)


def assert_clear(refusal):
    sentence = explain(refusal)
    assert not has_controls(sentence)
    assert 0 < len(sentence) < 1000


@seeded
@given(FILES)
def test_a_rules_file(tmp_path, data):
    (tmp_path / "ours.toml").write_bytes(data)
    try:
        preset, rules = read_rules(tmp_path / "ours.toml")
    except BadInput as refusal:
        assert_clear(refusal)
    else:
        assert preset in PRESETS
        assert all(getattr(rules, option) in values for option, values in OPTIONS.items())


@settings(seeded, max_examples=30)
@given(st.integers(), st.sampled_from(list(PRESETS)))
def test_saved_rules_read_back(seed, preset):
    (config_folder() / "rules/ours.toml").unlink(missing_ok=True)
    rules, _seats = random_rules(Random(seed))
    assert read_rules(save_rules("ours", preset, rules)) == (preset, rules)


@seeded
@given(FILES)
def test_a_settings_file_takes_a_change_or_is_left_as_it_is(data):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_bytes(data)
    before, _fault = load_settings()
    if refusal := remember(bell=False):
        assert_clear(refusal)
        assert settings_path().read_bytes() == data
    else:
        after, fault = load_settings()
        assert (vars(after), fault) == (vars(before) | {"bell": False}, None)


@seeded
@given(KEYS, VALUES)
def test_an_option(key, value):
    try:
        rules = with_options(Rules(), [(key, value)])
    except BadInput as refusal:
        assert_clear(refusal)
    else:
        assert all(getattr(rules, option) in values for option, values in OPTIONS.items())


@seeded
@given(st.integers(0, len(REPLAY)), st.integers(0, 70), MOVES | made_of(*'\n> -"\\', "seat bot "))
def test_a_changed_replay_is_refused_or_is_the_same_match(at, length, scrap):
    try:
        assert parse_replay(REPLAY[:at] + scrap + REPLAY[at + length :], "x") == RECORD
    except BadInput as refusal:
        assert_clear(refusal)


@seeded
@given(MOVES)
def test_a_move_that_is_read_can_be_written_and_refereed(text):
    line = referee({"hands": ["R5 W+4", "G1"], "discard": "R1", "draw": "B1", "moves": [text]})
    try:
        step = read_step(text)
    except Malformed:
        assert line["refused"] == [0]
    else:
        assert read_step(write_step(step)) == step


@seeded
@given(
    st.integers(0, 9),
    st.lists(st.sampled_from(Card), min_size=1, max_size=8).map(tuple),
    st.none() | st.sampled_from(Colour),
    st.none() | st.integers(0, 9),
    st.booleans(),
)
def test_every_play_reads_back(seat, cards, colour, swap, uno):
    step = seat, Play(cards, colour, swap, uno)
    assert read_step(write_step(step)) == step


@settings(seeded, max_examples=500)
@given(NAMES)
def test_a_name(typed):
    assert plain(plain(typed)) == plain(typed)
    numbered = plain_name(typed, " 10")
    assert cells(numbered) <= NAME_CELLS and len(numbered.encode()) <= NAME_BYTES
    try:
        name = checked_name(typed)
    except BadInput as refusal:
        assert_clear(refusal)
    else:
        assert name == plain_name(name) and name_key(name) and not has_controls(name)


LONG_INPUT = r"""
from contextlib import suppress
from uno_protocol.notation import Malformed, read_step
from uno_protocol.options import with_options
from uno_protocol.problem import BadInput
from uno_protocol.rules import Rules
from uno_protocol.text import checked_name
from uno_tui.replay.format import parse_replay
from uno_tui.storage.text_files import parse_line

head = "uno-tui replay 1\n"
parsers = {
    "line": parse_line,
    "value": lambda text: parse_line(f"a = {text}"),
    "quoted value": lambda text: parse_line(f'a = "{text}'),
    "key": lambda text: with_options(Rules(), [(text, "1")]),
    "number": lambda text: with_options(Rules(), [("target", text + "x")]),
    "move": lambda text: read_step(f"0 play {text}"),
    "name": checked_name,
    "before a replay": lambda text: parse_replay(text, "x"),
    "in a replay": lambda text: parse_replay(f"{head}{text}\nchecksum {'0' * 64}", "x"),
}
runs = [*' \n>1,\\"', "\u0301\u0316", "\x1b[", "\x1b]8;", "R swap 1 ", "checksum ", head[:-1]]
for name, parse in parsers.items():
    for run in runs:
        print(name, ascii(run), flush=True)
        with suppress(BadInput, Malformed):
            parse(run * (300_000 // len(run)))
"""


def test_no_parser_takes_quadratic_time():
    """All together take a few seconds. One that is quadratic would take many minutes."""
    subprocess.run([sys.executable, "-c", LONG_INPUT], check=True, timeout=PATIENCE_S)


@pytest.mark.parametrize("filler", ["\n", "x\n", "> "])
def test_a_padded_replay_takes_little_more_memory_than_its_text(filler):
    padded = filler * 500_000 + REPLAY + "\n" + filler * 500_000
    tracemalloc.start()
    try:
        assert parse_replay(padded, "x") == RECORD
        _now, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < len(padded)
