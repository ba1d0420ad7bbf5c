"""Players' names and lines."""

import unicodedata

import pytest
from rich.cells import cell_len

from uno_protocol.problem import BadInput
from uno_protocol.text import cells, checked_name, name_key, plain, plain_name

FAMILY, PERSIAN, SINHALA = "👨\u200d👩\u200d👧", "می\u200cخواهم", "ක්\u200dෂ"
WHOLE_EMOJI = [
    *("❤️", "👍🏽", "🏳️‍🌈", "1️⃣", "#️⃣", "‼️", "©️", "🇧🇷"),
    *("👩🏽‍⚕️", "❤️‍🔥", "🏳️‍⚧️", "🙂‍↔️", "👩🏽‍❤️‍💋‍👨🏿"),
    "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
]


@pytest.mark.parametrize(
    ("pasted", "kept"),
    [
        ("\x1b[1;31merror\x1b[0m: no", "error: no"),
        ("\x1b[38:2::255:0:0mred\x1b(B\x1b[m", "red"),
        ("\x1b]8;;https://example.org\x1b\\link\x1b]8;;\x1b\\", "link"),
        ("[31m is just text", "[31m is just text"),
        ("A\u200dn\u200ca\u200d", "Ana"),
        ("\u200d👨\u200d\u200d👩\u200d", "👨👩"),
        ("A\ufe0f🏽 ❤\ufe0f\ufe0f\U000e0100 👍🏽🏽", "A ❤\ufe0f 👍🏽"),
        ("🏴\U000e0068\U000e0069\U000e007f", "🏴"),
    ],
)
def test_what_a_terminal_would_act_on_or_hide_is_taken_out(pasted, kept):
    assert plain(pasted) == kept


@pytest.mark.parametrize(("text", "width"), [(FAMILY, 2), (PERSIAN, 7), (SINHALA, 1)])
def test_a_joiner_that_shapes_a_word_or_an_emoji_stays_and_is_measured_as_drawn(text, width):
    assert checked_name(text) == text
    assert cells(text) == cell_len(text) == width


@pytest.mark.parametrize("emoji", WHOLE_EMOJI)
def test_an_emoji_stays_whole_and_takes_two_cells(emoji):
    assert plain(f"a{emoji}{emoji} b") == f"a{emoji}{emoji} b"
    assert checked_name(emoji) == emoji
    assert cells(emoji) == cell_len(emoji) == 2


def test_a_name_fits_even_where_joined_emoji_are_drawn_apart():
    assert plain_name(FAMILY * 3) == FAMILY * 2 + "👨\u200d👩"


@pytest.mark.parametrize("name", ["\u3164", "\u2800 \uffa0", "\u115f\u1160", "\u200d", "\u034f"])
def test_an_invisible_name_is_refused(name):
    with pytest.raises(BadInput, match="name_empty"):
        checked_name(name)


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("Ana", "Ana\u2800"),
        ("Ana", "A\u034fna\U000e0100"),
        ("Ana", "ＡＮＡ"),
        ("Ana❤", "Ana❤\ufe0f"),
        ("Ana", "\u0410n\u0430"),
        ("Zoé", unicodedata.normalize("NFD", "Zoé")),
        (PERSIAN, PERSIAN.replace("\u200c", "")),
    ],
)
def test_names_that_look_alike_have_one_key(name, twin):
    assert name_key(name) == name_key(twin)


def test_names_that_look_different_have_different_keys():
    names = ["Zoé", "Zoe", "Ana", "Анна", "Anna", "Ana 2", "Андрей", "Андреи"]
    assert len(set(map(name_key, names))) == len(names)
