"""The graph and the standings that a reading can have above its paragraphs."""

from uno_protocol.text import cells
from uno_tui.dialogs.questions import Reading, Standings
from uno_tui.text.layout import cut, width_of, wrap
from uno_tui.text.lines import Line, text_of
from uno_tui.text.plot import course
from uno_tui.text.statistics import columns
from uno_tui.ui.dialogs.podium import podium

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
