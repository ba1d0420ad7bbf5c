"""The figures that a reading can have above its paragraphs, and a choice above its options."""

from math import ceil

from uno_protocol.text import cells
from uno_tui.dialogs.questions import Balance, Choice, Progress, Reading, Standings
from uno_tui.text.layout import cut, width_of, wrap, wrap_all
from uno_tui.text.lines import Line, text_of
from uno_tui.text.plot import course
from uno_tui.text.statistics import columns
from uno_tui.ui.widgets.podium import podium

_GRAPH_ROWS = 7


def figure_rows(reading: Reading, width: int, screen_height: int) -> list[Line]:
    """Each figure, with an empty row after it if anything follows."""
    rows: list[Line] = []
    if graph := reading.graph:
        rows += course(graph.values, width, min(_GRAPH_ROWS, screen_height // 4))
        rows += [*wrap([(graph.caption, "dim")], width), []]
    if standings := reading.standings:
        if standings.has_podium:
            rows += [*podium([name for name, *_figures in standings.rows], width), []]
        rows += [*_table(standings, width), []]
    return rows if reading.paragraphs else rows[:-1]


def choice_rows(choice: Choice, width: int) -> list[Line]:
    """Its text, and then each figure."""
    rows = wrap_all(([(line, "text")] for line in choice.text.splitlines()), width)
    rows += _progress(choice.progress, width) if choice.progress else []
    return rows + (_balance(choice.balance, width) if choice.balance else [])


def _progress(progress: Progress, width: int) -> list[Line]:
    done = round(progress.done * width)
    bar = [("━" * done, "accent"), ("─" * (width - done), "dim")]
    return [*wrap([(progress.label, "text")], width), bar]


def _balance(balance: Balance, width: int) -> list[Line]:
    names = min(width // 3, max(cells(bar.name) for bar in balance.bars))
    figures = max(cells(bar.figure) for bar in balance.bars)
    arm = max(1, (width - names - figures - 3) // 2)
    rows = wrap([(balance.title, "dim")], width)
    for bar in balance.bars:
        name, filled = text_of(cut([(bar.name, "")], names)), ceil(abs(bar.length) * arm)
        left, right = (filled, 0) if bar.length < 0 else (0, filled)
        rows.append(
            [
                (name + " " * (names + 1 - cells(name)), "accent" if bar.is_own else "text"),
                ("┄" * (arm - left), "dim"),
                ("■" * left, "bad"),
                ("│", "dim"),
                ("■" * right, "good"),
                ("┄" * (arm - right), "dim"),
                (f" {bar.figure:>{figures}}", "strong"),
            ]
        )
    return rows


def _table(standings: Standings, width: int) -> list[Line]:
    """Where the width is too little, names are cut and figures never."""
    names = [standings.title, *(row[0] for row in standings.rows)]
    if standings.places:
        digits = len(str(standings.places[-1]))
        numbers = [" " * (digits + 1), *(f"{place:>{digits}}." for place in standings.places)]
        names = [f"{number} {name}" for number, name in zip(numbers, names, strict=True)]
    figures = [standings.columns, *(row[1:] for row in standings.rows)]
    beside = columns([["", *row] for row in figures])
    room = max(2, min(width - width_of(beside[0]), max(map(cells, names)) + 8))
    lines = []
    for row, (name, rest) in enumerate(zip(names, beside, strict=True), -1):
        role = "dim" if row < 0 else "accent" if row == standings.own_row else "text"
        shown = text_of(cut([(name, role)], room))
        lines.append([(shown + " " * (room - cells(shown)) + text_of(rest), role)])
    return lines
