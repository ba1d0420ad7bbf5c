"""The words of plain mode: what can be typed, and how a line is made fit to be heard."""

import re
import unicodedata
from enum import StrEnum

from uno_tui.text.language import N_, _, clause_comma, colon, full_stop
from uno_tui.text.lines import BULLET, Line, Paragraph, text_of


class Word(StrEnum):
    """What can be typed at any table, besides moves and actions. Each works in English too."""

    HAND = N_("hand")
    TOP = N_("top")
    TURN = N_("turn")
    COUNTS = N_("counts")
    SCORES = N_("scores")
    AGAIN = N_("again")
    SAY = N_("say")
    GUIDE = N_("guide")
    WAIT = N_("wait")
    HELP = N_("help")


_MEANINGS = {
    Word.HAND: N_("your cards"),
    Word.TOP: N_("the top card"),
    Word.TURN: N_("whose turn it is"),
    Word.COUNTS: N_("the players, and how many cards they hold"),
    Word.SCORES: N_("everyone's points"),
    Word.AGAIN: N_("the last lines"),
    Word.SAY: N_("send the rest of the line to the chat"),
    Word.GUIDE: N_("how to play, and this table's rules"),
}
_SHORT = {"h": Word.HAND, "?": Word.HELP, "t": Word.SAY}
_LEADING_SIGN = re.compile(r"^[✓✗!] ")


def read_word(typed: str) -> Word | None:
    known = {squeezed(spelling): word for word in Word for spelling in (word, _(word))}
    return (_SHORT | known).get(squeezed(typed))


def help_lines() -> list[str]:
    return [
        _("On your turn, type a number from the list, or a card: red 5, r5, wild blue."),
        _("An empty line repeats your choices."),
        *(labelled(_(word), _(meaning)) for word, meaning in _MEANINGS.items()),
    ]


def not_understood() -> str:
    return _("Not understood. Type ? for help.")


def narrow(typed: str) -> str:
    """A line with the wide letters, digits and signs of a Chinese keyboard made narrow."""
    return unicodedata.normalize("NFKC", typed).replace("。", ".")


def squeezed(text: str) -> str:
    """The form in which typed words are compared: with no case, accents, spaces or commas."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(
        each
        for each in letters
        if not (each.isspace() or each in ",、" or unicodedata.combining(each))
    )


def stopped(text: str) -> str:
    """A sentence with a full stop, at which a voice pauses."""
    text = text.strip()
    return full_stop(text) if text and (text[-1].isalnum() or text[-1] in ")）") else text


def labelled(head: object, text: str) -> str:
    """Such as "2: red Skip."."""
    return colon(str(head)) + stopped(text)


def aloud(line: Line) -> str:
    """A line without the signs that only make sense to the eye."""
    return stopped(_LEADING_SIGN.sub("", text_of(line)).replace(" · ", clause_comma()))


def paragraph_aloud(paragraph: Paragraph) -> str:
    text, head = aloud(paragraph.line), text_of(paragraph.head).strip()
    return labelled(head, text) if head and paragraph.head != BULLET else text
