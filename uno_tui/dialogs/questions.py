"""The four kinds of question. A front end that can show these can show every menu and dialog.

Each is answered with `Answer(question.id, option, value)`, and left with `Back(question.id)`.
"""

from collections.abc import Sequence

from msgspec import Struct

from uno_tui.text.lines import Paragraph
from uno_tui.text.qr import QrCode

SUBMIT = "submit"
"""The option with which a text entry is answered."""


class Option(Struct, frozen=True):
    id: str
    label: str
    hint: str = ""
    """A sentence under the label."""
    role: str = ""
    """A style of its own, as a colour has."""
    key: str = ""
    primary: bool = False
    """Of a question's buttons, the one that completes it."""
    copies: str = ""
    """What choosing it copies, for a browser that lets a page copy only inside a click."""


class Field(Struct, frozen=True, kw_only=True):
    """A row of a form. An answer with no value moves on to `next`, or asks for one to be typed."""

    id: str
    label: str
    value: str
    shown: str
    """The value in words."""
    choices: tuple[Option, ...] = ()
    """Their ids are the values. With none, the value is typed."""
    previous: str = ""
    next: str = ""
    """The values one step either way, if it has steps."""
    hint: str = ""
    changed: bool = False


def one_of(id: str, label: str, choices: Sequence[Option], value: str, hint: str = "") -> Field:
    """A field whose steps go round its choices. A value that is none of them reads as the first."""
    place = next((place for place, each in enumerate(choices) if each.id == value), 0)
    return Field(
        id=id,
        label=label,
        value=choices[place].id,
        shown=choices[place].label,
        choices=tuple(choices),
        previous=choices[place - 1].id,
        next=choices[(place + 1) % len(choices)].id,
        hint=hint,
    )


class _Question(Struct, frozen=True, kw_only=True, tag_field="is"):
    id: int = 0
    title: str
    text: str = ""
    error: str = ""
    """Why the last answer was not taken."""
    notice: str = ""
    """What the last answer did, if the question stays open."""
    buttons: tuple[Option, ...] = ()
    required: bool = False
    """There is no going back from it."""


class Progress(Struct, frozen=True):
    done: float
    """From 0 to 1."""
    label: str
    """What is being done, which is all that a listener gets."""


class Bar(Struct, frozen=True):
    name: str
    figure: str
    length: float
    """From -1 to 1."""
    is_own: bool = False


class Balance(Struct, frozen=True):
    """A figure for each player, as a bar to the left or the right of zero."""

    title: str
    bars: tuple[Bar, ...]


class Choice(_Question, frozen=True, kw_only=True, tag="choice"):
    options: tuple[Option, ...]
    highlighted: int = 0
    inline: bool = False
    """It stands in the prompt's place: the hand stays in sight, and the actions still work."""
    progress: Progress | None = None
    """More options may be on their way. It stands above them, as does the next."""
    balance: Balance | None = None


class TextEntry(_Question, frozen=True, kw_only=True, tag="text"):
    value: str = ""
    secret: bool = False


class Form(_Question, frozen=True, kw_only=True, tag="form"):
    fields: tuple[Field, ...]
    highlighted: int = 0


class Standings(Struct, frozen=True):
    """Results over several matches, best first. A row is a name and a figure for each column."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    places: tuple[int, ...] = ()
    """Each row's, if they are numbered."""
    own_row: int | None = None
    has_podium: bool = False
    """They are final, and the first three are shown on steps too."""


class Graph(Struct, frozen=True):
    """The course of one figure, with at least two values."""

    values: tuple[int, ...]
    caption: str
    """What it shows, which is all that a listener gets."""


class Reading(_Question, frozen=True, kw_only=True, tag="reading"):
    paragraphs: tuple[Paragraph, ...]
    from_the_end: bool = False
    qr: QrCode = ()
    """It stands above the paragraphs, as do the next two."""
    graph: Graph | None = None
    standings: Standings | None = None


Question = Choice | TextEntry | Form | Reading


def inline(question: Question | None) -> Choice | None:
    """The question, if it stands in the prompt's place."""
    return question if isinstance(question, Choice) and question.inline else None


def is_in_progress(question: Question | None) -> bool:
    return isinstance(question, Choice) and question.progress is not None


def modal(question: Question | None) -> Question | None:
    """The question, if nothing else can be done until it is closed."""
    return None if inline(question) else question
