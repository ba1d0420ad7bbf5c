"""How a round or a match ended: the winner, every hand with its points, the graph and the tally."""

from collections.abc import Sequence
from itertools import zip_longest
from random import Random

from rich.cells import cell_len, set_cell_size

from uno_protocol.cards import COLOURS
from uno_tui.controller.display import Display, ScoreSheet
from uno_tui.text.layout import centred, width_of, wrap, wrap_all
from uno_tui.text.lines import Line
from uno_tui.text.plot import plot
from uno_tui.ui.table.canvas import Canvas, aligned
from uno_tui.ui.table.cards import open_hand
from uno_tui.ui.table.letters import large
from uno_tui.ui.widgets.prompt import with_margins
from uno_tui.ui.widgets.stages import tally_rows

_LEAST_FOR_A_HAND = 16
_LEAST_PLOT, _MOST_PLOT, _NARROWEST_PLOT = 7, 16, 36
_AIR = 6
"""The rows that the graph leaves for gaps, unless it needs them itself."""
_CELLS_TO_A_SCRAP = 9
"""How thinly confetti falls."""


def result_rows(display: Display, width: int, height: int, frame: int | None = None) -> list[Line]:
    """What must be said, and then, as the height allows, large letters, the graph and some air.

    `frame` counts the frames of the banner for a win, while that shows.
    """
    sheet, ascii = display.scores, display.is_ascii
    if sheet is None:
        return []
    headline = _centred([with_margins(sheet.headline)], width)
    moment = _centred([[(sheet.moment, "speaker")]] if sheet.moment else [], width)
    remarks = _centred([each.line for each in sheet.remarks], width)
    standings = _standings(sheet, width)
    tally = [row for each in display.standings for row in tally_rows(each)]
    spare = height - len(headline) - len(moment + remarks) - len(standings) - len(tally)

    room_for_letters = 5 if ascii or spare >= 18 else 3
    letters = large(sheet.winner, width - 4, min(spare, room_for_letters), ascii)
    spare -= len(letters)
    for_charts = len(tally) + max(0, spare)
    charts = _charts(sheet, tally, width, min(for_charts, max(_LEAST_PLOT, for_charts - _AIR)))
    spare -= len(charts) - len(tally)

    head = _head(letters, headline, width, sheet.ends_match, frame, padded=spare >= 4)
    spare -= len(head) - len(letters) - len(headline)
    if spare >= len(sheet.rows) + 3:
        standings = _standings(sheet, width, spaced=True)
    parts = [head, standings, charts, moment + remarks]
    if spare < 0:
        # The sheet has to scroll, and a failed check of the deal must not be missed.
        parts = [head, remarks, standings, moment, charts]
    rows: list[Line] = []
    for place, part in enumerate(filter(None, parts)):
        rows += [[], *part] if 0 < place <= spare else part
    left = height - len(rows)
    return [Line()] * (left // 2) + rows + [Line()] * (left - left // 2)


def _centred(lines: Sequence[Line], width: int) -> list[Line]:
    return [centred(row, width) for row in wrap_all(lines, width)]


def _head(
    letters: list[str],
    headline: list[Line],
    width: int,
    ends_match: bool,
    frame: int | None,
    padded: bool,
) -> list[Line]:
    """The winner's name over the headline: on a banner for a moment, and in confetti for good."""
    top = int(padded and bool(letters))
    canvas = Canvas(width, 2 * top + len(letters))
    role = "accent" if frame is None else "card.Y"
    canvas.fill(canvas.whole, role)
    if ends_match or frame is not None:
        dice = Random(frame or 0)
        for _scrap in range(width * canvas.height // _CELLS_TO_A_SCRAP):
            x, y = dice.randrange(width), dice.randrange(canvas.height)
            if abs(2 * x - width) > len(letters[0]) + 4:
                ink = f"ink.{dice.choice(COLOURS)}" if frame is None else role
                canvas.put(x, y, dice.choice("★◆●▲■·" if frame is None else "★··"), ink)
    for y, row in enumerate(letters, top):
        canvas.centred(canvas.whole, y, [(row, role)])
    if frame is not None and not letters:
        headline = [[(text, role) for text, _role in row] for row in headline]
        headline = [[*row, (" " * (width - width_of(row)), role)] for row in headline]
    return [*map(canvas.row, range(canvas.height)), *headline]


def _charts(sheet: ScoreSheet, tally: list[Line], width: int, height: int) -> list[Line]:
    """The graph, if it fits, with the tally beside it or else under it."""
    tally_width = max(map(width_of, tally), default=-3) + 3
    is_beside = width - tally_width >= _NARROWEST_PLOT
    plot_width = width - tally_width if is_beside else width
    plot_height = min(_MOST_PLOT, height if is_beside else height - len(tally))
    if not sheet.history or plot_height < _LEAST_PLOT:
        return [centred(row, width) for row in tally]
    graph = wrap_all(plot(sheet.history, plot_width, plot_height), plot_width)
    if not is_beside:
        return graph + [centred(row, width) for row in tally]
    graph_width = max(map(width_of, graph))
    margin = (" " * ((plot_width - graph_width) // 2), "text")
    return [
        [margin, *left, (" " * (graph_width - width_of(left) + 3 * bool(right)), "text"), *right]
        for left, right in zip_longest(graph, tally, fillvalue=Line())
    ]


def _standings(sheet: ScoreSheet, width: int, spaced: bool = False) -> list[Line]:
    """The players in order, with their hands and points.

    On a narrow screen each hand goes under its name, or is left out of a final ranking.
    """
    columns = zip(sheet.columns, *(row.figures for row in sheet.rows), strict=True)
    widths = [max(map(cell_len, column)) + (2 if width >= 60 else 1) for column in columns]
    longest_name = max(cell_len(row.name) for row in sheet.rows)
    name_width = min(longest_name + 7, max(6, width - sum(widths)))
    hand_width = width - name_width - sum(widths)

    def figures(cells: Sequence[str]) -> str:
        return "".join(aligned(cell, size, 1) for cell, size in zip(cells, widths, strict=True))

    lines: list[Line] = [[(aligned(figures(sheet.columns), width, 1), "dim")]]
    for row in sheet.rows:
        name = f"{row.place:>2}. {row.name}" + (" ✓" if row.ready else "")
        hand = open_hand(row.hand) or [(row.status, row.status_role)]
        if hand_width >= _LEAST_FOR_A_HAND:
            beside, *under = wrap(hand, hand_width)
            under = [[(" " * name_width, "text"), *more] for more in under]
        else:
            is_shown = row.hand and not sheet.ends_match
            beside, under = [], wrap([("    ", "text"), *hand], width, 4) if is_shown else []
        rest = " " * (hand_width - width_of(beside)) + figures(row.figures)
        lines += [[(set_cell_size(name, name_width), row.role), *beside, (rest, row.role)], *under]
        if spaced and row is not sheet.rows[-1]:
            lines.append([])
    return lines
