"""Turning the bytes that a terminal sends into Textual's messages.

Textual's own parser hands any sequence that it does not know to the app as typed characters, and
in a card game those are moves. Here the bytes are first cut into whole sequences, by the grammar
that all terminals share. Keys, clicks, pastes and focus are passed on, and all else is dropped.
"""

import codecs
import re
import sys
from collections.abc import Iterator

from textual import events
from textual.message import Message

from uno_protocol.text import JOINERS
from uno_tui.controller.keys import latin
from uno_tui.ui.textual_internals import SequenceNames

ESCAPE_WAIT_S = 0.05
"""How long a lone ESC waits for the rest of a sequence before it counts as the Escape key."""
SEQUENCE_WAIT_S = 2.0
"""How long a sequence or a paste that has clearly begun waits for its end."""
PASTE_BYTES = 64 * 1024
_SEQUENCE_BYTES = 1024

_ESC = b"\x1b"
_PASTE_START, _PASTE_END = b"\x1b[200~", b"\x1b[201~"
_PUTTY_END = b"\x1bOw"
"""End, in PuTTY's rxvt setting. It is also the keypad's 7, but in a mode that we never ask for."""
_WHOLE = re.compile(
    rb"""\x1b (?:
        \[M [\s\S]{3}                             # a click, in the old encoding
      | \[\[ [A-E]                                # F1 to F5 on the Linux console
      | \[ [0-9]++ \$                             # Shift with a key, in rxvt
      | \[ (?![M\[]) [ -?]*+ [@-~]                # most keys, clicks and reports
      | O [0-9;]*+ [@-~]                          # arrows and the keypad, in application mode
      | [\]P_] [^\x07\x1b]*+ (?:\x07|\x1b\\)      # the answer to another program's question
      | [\x7f\tbf]                                # Alt with a key that edits text
    )""",
    re.VERBOSE,
)
_BEGINNING = re.compile(
    rb"""\x1b (?:
        \[M [\s\S]{0,2} | \[\[ | \[ [ -?]*+ | O [0-9;]*+ | [\]P_] [^\x07\x1b]*+ (?:\x1b\Z)?
    )?""",
    re.VERBOSE,
)
_MOUSE = re.compile(r"\x1b\[<([0-9]{1,3});[0-9]{1,4};[0-9]{1,4}[Mm]")
_KITTY_KEY = re.compile(
    r"\x1b\[([0-9]{1,7})(?::[0-9:]*)?(?:;([0-9]{0,3})(?::[12])?)?(?:;([0-9:]+))?u"
)
_OLD_MOUSE_OFFSET = 32
_BUTTON_BITS = _RELEASED = 0b11
_MOTION, _WHEEL, _EXTRA_BUTTON = 32, 64, 128


class _JoinerKey(events.Key):
    """A joiner, as typed in Persian or within an emoji. Text boxes take only printable keys."""

    @property
    def is_printable(self) -> bool:
        return True


_JoinerKey.handler_name = events.Key.handler_name


class InputParser:
    """An incremental parser: how the bytes are split between calls makes no difference."""

    def __init__(self) -> None:
        self._names = SequenceNames()
        self._utf8 = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        self._unparsed = b""
        self._pasted: bytes | None = None
        """What has come of a paste that is not over."""
        self._pressed_button = 0

    @property
    def wait_s(self) -> float | None:
        """After how long a silence to call `give_up`. None if nothing is unfinished."""
        if self._pasted is not None or len(self._unparsed) > 1:
            return SEQUENCE_WAIT_S
        return ESCAPE_WAIT_S if self._unparsed else None

    def feed(self, data: bytes) -> list[Message]:
        """Take more bytes, and return the messages that they complete."""
        self._unparsed += data
        return list(self._parse())

    def give_up(self) -> list[Message]:
        """Settle what is unfinished, since the rest is not coming."""
        unparsed, self._unparsed = self._unparsed, b""
        if self._pasted is not None:
            return [self._end_paste()]
        return list(self._cut_short(unparsed))

    def _parse(self) -> Iterator[Message]:
        while data := self._unparsed:
            if self._pasted is not None:
                text, end, self._unparsed = data.partition(_PASTE_END)
                if not end:
                    text, self._unparsed = _split_off_beginning_of(_PASTE_END, text)
                self._pasted += text[: PASTE_BYTES - len(self._pasted)]
                if not end:
                    return
                yield self._end_paste()
            elif text := data.partition(_ESC)[0]:
                self._unparsed = data[len(text) :]
                for character in self._utf8.decode(text):
                    yield from self._typed(character)
            elif whole := _WHOLE.match(data):
                self._unparsed = data[whole.end() :]
                if whole.end() <= _SEQUENCE_BYTES:
                    yield from self._interpret(whole[0])
            else:
                beginning = _BEGINNING.match(data)
                assert beginning is not None, "a lone ESC is one"
                if beginning.end() == len(data):
                    # One that is too long will be dropped, and only its end is still of use.
                    self._unparsed = data[:_SEQUENCE_BYTES] + data[_SEQUENCE_BYTES:][-1:]
                    return
                self._unparsed = data[beginning.end() :]
                yield from self._cut_short(beginning[0])

    def _typed(self, character: str) -> list[events.Key]:
        if character in JOINERS:
            return [_JoinerKey("joiner", character)]
        return self._names.keys(character)

    def _cut_short(self, beginning: bytes) -> Iterator[Message]:
        """The keys in an unfinished sequence.

        ESC alone or with one character was typed. More than that is a broken sequence.
        """
        if len(beginning) <= 2:
            for character in beginning.decode("latin-1"):
                yield from self._names.keys(character)

    def _end_paste(self) -> events.Paste:
        pasted, self._pasted = self._pasted or b"", None
        return events.Paste(pasted.decode(errors="ignore").replace("\0", ""))

    def _interpret(self, whole: bytes) -> Iterator[Message]:
        sequence = whole.decode("latin-1")
        if whole == _PASTE_START:
            self._pasted = b""
        elif whole == _PUTTY_END:
            yield events.Key("end", None)
        elif sequence == "\x1b[I":
            yield events.AppFocus()
        elif sequence == "\x1b[O":
            yield events.AppBlur()
        elif sequence.startswith("\x1b[M"):
            yield from self._mouse(self._in_new_encoding(whole[3:]))
        elif self._names.is_key(sequence):
            yield from self._names.keys(sequence)
        elif kitty_key := _KITTY_KEY.fullmatch(sequence):
            yield from self._kitty_keys(*kitty_key.groups(""))
        else:
            yield from self._mouse(sequence)

    def _kitty_keys(self, code: str, modifiers: str, text: str) -> Iterator[events.Key]:
        """The keys in a report of kitty's keyboard protocol, which some terminals use unasked."""
        if text:
            for character in map(_character, text.split(":")):
                if character.isprintable() or character in JOINERS:
                    yield from self._typed(character)
        elif (character := _character(code)) != "\0":
            if modifiers not in ("", "1") and character.isalpha():
                code = str(ord(latin(character)[0]))  # Ctrl+С on a Russian layout is Ctrl+C.
            yield from self._names.keys(f"\x1b[{code};{modifiers}u")

    def _mouse(self, sequence: str) -> Iterator[Message]:
        # Textual would take the back and forward buttons for the left and the middle one.
        report = _MOUSE.fullmatch(sequence)
        if report and int(report[1]) < _EXTRA_BUTTON:
            yield from self._names.mouse(sequence)

    def _in_new_encoding(self, report: bytes) -> str:
        """A mouse report of the old encoding in SGR's.

        The old one has a byte for each number, and does not say which button came up.
        """
        buttons, x, y = (byte - _OLD_MOUSE_OFFSET for byte in report)
        if not buttons & (_MOTION | _WHEEL):
            if buttons & _BUTTON_BITS == _RELEASED:
                return f"\x1b[<{self._pressed_button};{x};{y}m"
            self._pressed_button = buttons
        return f"\x1b[<{buttons};{x};{y}M"


def _character(code: str) -> str:
    """The character with this decimal code, or NUL if there is none."""
    number = int(code or 0)
    return chr(number) if number <= sys.maxunicode and not 0xD800 <= number <= 0xDFFF else "\0"


def _split_off_beginning_of(marker: bytes, data: bytes) -> tuple[bytes, bytes]:
    """The data in two parts, of which the second is the start of a marker that may yet come."""
    start = data.rfind(_ESC)
    if start >= 0 and marker.startswith(data[start:]):
        return data[:start], data[start:]
    return data, b""
