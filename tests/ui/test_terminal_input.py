"""All that a terminal can send, and what the app is told of it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from textual import events

from uno_tui.ui.terminal_input import ESCAPE_WAIT_S, PASTE_BYTES, InputParser

CHINESE = "我们一起玩牌吧"
MEANINGS = {
    b"d": ["d"],
    "é".encode(): ["é"],
    b"\r": ["enter"],
    b"\x7f": ["backspace"],
    b"\x03": ["ctrl+c"],
    b"\x1b[A": ["up"],
    b"\x1bOA": ["up"],
    b"\x1bOw": ["end"],
    b"\x1b[H": ["home"],
    b"\x1b[7~": ["home"],
    b"\x1b[8~": ["end"],
    b"\x1b[Z": ["shift+tab"],
    b"\x1b[1;5C": ["ctrl+right"],
    b"\x1b[3~": ["delete"],
    b"\x1b[3$": ["shift+delete"],
    b"\x1b[[A": ["f1"],
    b"\x1b\x7f": ["ctrl+w"],
    b"\x1b\r": ["escape", "enter"],
    b"\x1bq": ["escape", "q"],
    b"\x1b\x1b[B": ["escape", "down"],
    b"\x1b[I": ["AppFocus"],
    b"\x1b[O": ["AppBlur"],
    b"\x1b[200~d\r\x1b[31mu\x1b[201~": ["pasted d\r\x1b[31mu"],
    # The mouse.
    b"\x1b[<0;300;2M\x1b[<0;300;2m": ["MouseDown 1 at 299,1", "MouseUp 1 at 299,1"],
    b"\x1b[M \x8e%\x1b[M#\x8e%": ["MouseDown 1 at 109,4", "MouseUp 1 at 109,4"],
    b"\x1b[M`du": ["MouseScrollUp 0 at 67,84"],
    b"\x1b[M \x00d": [],
    b"\x1b[<0;-3;2M": [],
    b"\x1b[<128;5;5M": [],
    b"\x1b[32;5;5M": [],
    # The keyboard protocol of kitty.
    b"\x1b[27u": ["escape"],
    b"\x1b[1089;5u": ["ctrl+c"],
    b"\x1b[1089::99;5u": ["ctrl+c"],
    b"\x1b[0;;%bu" % ":".join(str(ord(each)) for each in CHINESE).encode(): list(CHINESE),
    b"\x1b[100;1:3u": [],
    b"\x1b[9999999u": [],
    # Reports and answers that nobody here asked for.
    b"\x1b[48;24;80;0;0t": [],
    b"\x1b[12;40R": [],
    b"\x1b[?2026;2$y": [],
    b"\x1b[?62;4c": [],
    b"\x1b[?997;1n": [],
    b"\x1b[?1u": [],
    b"\x1b]11;rgb:dddd/cccc/dddd\x07": [],
    b"\x1bP>|tmux 3.4\x1b\\": [],
    b"\x1b_Gi=1;OK\x1b\\": [],
    b"\x1b]52;c;" + b"d" * 3000 + b"\x1b\\": [],
    # Damage.
    b"\xff": [],
    b"\x1b[1;\x03": ["ctrl+c"],
    b"\x1b[201~": [],
}


def described(message):
    match message:
        case events.Key():
            return message.key
        case events.Paste():
            return f"pasted {message.text}"
        case events.MouseEvent():
            return f"{type(message).__name__} {message.button} at {message.x},{message.y}"
    return type(message).__name__


def parsed(data, size=4096):
    parser = InputParser()
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    messages = [message for chunk in chunks for message in parser.feed(chunk)]
    return [described(message) for message in messages + parser.give_up()]


@pytest.mark.parametrize("data", MEANINGS, ids=lambda data: ascii(data[:24]))
def test_a_sequence_means_one_thing_and_leaves_the_next_key_alone(data):
    assert parsed(data + b"x") == parsed(data + b"x", size=1) == [*MEANINGS[data], "x"]


def test_escape_is_a_key_after_a_short_wait_and_half_a_sequence_is_nothing():
    parser = InputParser()
    assert (parser.feed(b"\x1b"), parser.wait_s) == ([], ESCAPE_WAIT_S)
    assert [key.key for key in parser.give_up()] == ["escape"] and parser.wait_s is None
    assert parsed(b"\x1b[<0;1") == []


def test_a_paste_is_bounded_and_ends_even_if_its_end_is_lost():
    flood = b"\x1b[200~" + b"d" * 10 * PASTE_BYTES
    assert parsed(flood + b"\x1b[201~x") == ["pasted " + "d" * PASTE_BYTES, "x"]
    assert parsed(b"\x1b[200~hi") == ["pasted hi"]


seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
SCRAPS = st.sampled_from(
    [b"\x1b", b"\x1b[", b"\x1b[<", b"\x1b[200~", *(bytes([b]) for b in b"019;:uM~$O]\\")]
)


@seeded
@given(st.lists(st.sampled_from(list(MEANINGS)), max_size=8), st.integers(1, 40))
def test_sequences_keep_their_meaning_and_order_however_they_are_split(sequences, size):
    expected = [meaning for sequence in sequences for meaning in MEANINGS[sequence]]
    assert parsed(b"".join(sequences), size) == expected


@seeded
@given(st.lists(SCRAPS | st.binary(max_size=3), max_size=25).map(b"".join), st.integers(1, 9))
def test_any_bytes_are_read_the_same_however_they_are_split(data, size):
    assert parsed(data, size) == parsed(data)
