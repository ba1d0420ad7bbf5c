"""The controller's four kinds of question, asked and answered in lines."""

from collections.abc import Sequence

from uno_tui.dialogs.answers import Answer, Back
from uno_tui.dialogs.questions import (
    SUBMIT,
    Balance,
    Choice,
    Field,
    Form,
    Option,
    Question,
    Reading,
    Standings,
    TextEntry,
)
from uno_tui.text.language import _, clause_comma, clauses
from uno_tui.text.plain import labelled, narrow, paragraph_aloud, squeezed, stopped

_LAST_PARAGRAPHS = 20
_OPTIONS_AT_ONCE = 12
_BACK = ("0", "/q")


def number_in(typed: str, count: int) -> int | None:
    """The place, from 0, that a typed number has in a list which is numbered from 1."""
    numbers = [str(number) for number in range(1, count + 1)]
    typed = typed.strip().removesuffix(".")
    return numbers.index(typed) if typed in numbers else None


def numbered(labels: Sequence[str]) -> list[str]:
    return [labelled(number, label) for number, label in enumerate(labels, 1)]


def out_of_range(count: int) -> str:
    return _("Type a number from 1 to {last}.", last=count) if count > 1 else _("Type 1.")


class Asker:
    """Says each question once, and after that only what has changed in it."""

    def __init__(self) -> None:
        self._said: Question | None = None
        self._form: Form | None = None
        """The form that was last read out. It is not read out again after a field is typed."""
        self._field: Field | None = None
        """The field of which a value is being chosen."""
        self._is_answered = False
        self._page = 0

    def news(self, question: Question | None) -> list[str]:
        said, self._said = self._said, question
        is_answered, self._is_answered = self._is_answered, False
        if question is None:
            self._form = None
            return []
        is_new = said is None or said.id != question.id
        if is_new:
            self._field, self._page = None, 0
        if isinstance(question, Form):
            lines = self._news_of_form(question)
        else:
            before = [] if is_new or said is None else _whole(said)
            lines = [] if before == (whole := _whole(question)) else whole
        if (doing := _doing(question)) and (is_new or doing != _doing(said)):
            lines.append(doing)
        if is_new or is_answered or (said and question.error != said.error):
            lines += [question.error, question.notice]
        return lines

    def _news_of_form(self, form: Form) -> list[str]:
        before, self._form = self._form, form
        if before is None or before.id != form.id:
            return _whole(form)
        pairs = zip(before.fields, form.fields, strict=False)
        changed = [field for old, field in pairs if field.value != old.value]
        return [f"{labelled(field.label, field.shown)} {field.hint}" for field in changed]

    def read(self, question: Question, typed: str) -> Answer | Back | list[str]:
        """What a line means: an intent, or else something to say in return."""
        if isinstance(question, TextEntry):
            meaning = _read_text(question, typed)
        elif self._field:
            meaning = self._read_value(question, self._field, narrow(typed))
        else:
            meaning = self._read_choice(question, narrow(typed))
        self._is_answered = isinstance(meaning, Answer)
        return meaning

    def _read_choice(self, question: Question, typed: str) -> Answer | Back | list[str]:
        rows = _rows(question)
        if not typed.strip():
            pages = _pages(question)
            self._page = (self._page + 1) % len(pages)
            return pages[self._page] if self._page else _whole(question)
        if (row := _find(typed, rows)) is None:
            if typed.strip() in _BACK and not question.required:
                return Back(question.id)
            return [out_of_range(len(rows)) if rows else "", *_way_back(question)]
        if isinstance(row, Field) and len(row.choices) > 2:
            self._field = row
            return _values(row)
        return Answer(question.id, row.id)

    def _read_value(self, form: Question, field: Field, typed: str) -> Answer | list[str]:
        value = _find(typed, field.choices)
        if value is None and typed.strip() not in _BACK:
            return [out_of_range(len(field.choices))] if typed.strip() else _values(field)
        self._field = None
        if value is None or value.id == field.value:
            return [labelled(field.label, field.shown)]
        return Answer(form.id, field.id, value.id)


def _doing(question: Question | None) -> str:
    return question.progress.label if isinstance(question, Choice) and question.progress else ""


def _read_text(entry: TextEntry, typed: str) -> Answer | Back | list[str]:
    buttons = {f"/{number}": each.id for number, each in enumerate(entry.buttons, 1)}
    command = typed if entry.secret else narrow(typed)
    if command in buttons and not entry.secret:
        return Answer(entry.id, buttons[command])
    if command == "/" or not (typed or entry.value or entry.required):
        return Back(entry.id)
    return Answer(entry.id, SUBMIT, typed or entry.value)


def _find(typed: str, rows: Sequence[Option | Field]) -> Option | Field | None:
    """The row that a line names by its number or its label."""
    if (place := number_in(typed, len(rows))) is not None:
        return rows[place]
    wanted = squeezed(typed)
    return next((row for row in rows if wanted and wanted == squeezed(row.label)), None)


def _rows(question: Question) -> Sequence[Option | Field]:
    match question:
        case Choice():
            return (*question.options, *question.buttons)
        case Form():
            return (*question.fields, *question.buttons)
    return question.buttons


def _whole(question: Question) -> list[str]:
    lines = [stopped(question.title), question.text]
    match question:
        case Choice(balance=Balance(title, bars)):
            lines.append(labelled(title, clauses(f"{bar.name} {bar.figure}" for bar in bars)))
        case TextEntry():
            return lines + _ways_to_type(question)
        case Reading():
            lines += [stopped(question.graph.caption)] if question.graph else []
            lines += _standings_aloud(question.standings) if question.standings else []
            start = -_LAST_PARAGRAPHS if question.from_the_end else 0
            lines += map(paragraph_aloud, question.paragraphs[start:])
            if not question.buttons:
                return lines
    return [*lines, *_pages(question)[0], *_way_back(question)]


def _standings_aloud(standings: Standings) -> list[str]:
    """A sentence for each row, in which each figure has the title of its column."""
    lines = [stopped(standings.title)]
    for row, (name, *figures) in enumerate(standings.rows):
        named = (f"{title} {each}" for title, each in zip(standings.columns, figures, strict=True))
        place = f"{standings.places[row]}. " if standings.places else ""
        lines.append(labelled(place + name, clauses(named)))
    return lines


def _pages(question: Question) -> list[list[str]]:
    """The rows, in the parts in which they are said. Any number can be typed all along."""
    rows = [_row_aloud(number, row) for number, row in enumerate(_rows(question), 1)]
    if not isinstance(question, Choice) or len(rows) <= _OPTIONS_AT_ONCE:
        return [rows]
    starts = range(0, len(rows), _OPTIONS_AT_ONCE)
    *earlier, last = (rows[start : start + _OPTIONS_AT_ONCE] for start in starts)
    return [*([*page, _("An empty line lists more.")] for page in earlier), last]


def _ways_to_type(entry: TextEntry) -> list[str]:
    lines = [labelled(f"/{number}", each.label) for number, each in enumerate(entry.buttons, 1)]
    if entry.value and not entry.secret:
        lines.insert(0, _("An empty line means {value}.", value=entry.value))
    return lines


def _row_aloud(number: int, row: Option | Field) -> str:
    """A numbered row. Its hint gets no full stop, since it may be a command to copy."""
    if isinstance(row, Field):
        return labelled(number, clauses((row.label, row.shown)))
    return f"{labelled(number, row.label)} {row.hint}".replace(" · ", clause_comma())


def _values(field: Field) -> list[str]:
    return [stopped(field.label), *numbered([each.label for each in field.choices])]


def _way_back(question: Question) -> list[str]:
    return [] if question.required else [labelled(0, _("back"))]


def only_informs(question: Question | None) -> bool:
    """Whether there is nothing to answer, so that the question closes once it has been said."""
    return isinstance(question, Reading) and not question.buttons
