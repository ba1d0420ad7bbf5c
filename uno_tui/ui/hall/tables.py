"""The hall's tables: small ones with their players round them, or rows if those do not fit."""

from collections.abc import Sequence
from math import ceil

from rich.cells import cell_len
from textual.geometry import Region, Size

from uno_tui.controller.display import ActionId, Hall, ListedPlayer, ListedTable
from uno_tui.controller.intents import ChooseTable, Do
from uno_tui.text.language import _, list_comma
from uno_tui.text.layout import cut, leading_parts, width_of, wrap
from uno_tui.text.lines import Line, dotted
from uno_tui.ui.table.canvas import Canvas
from uno_tui.ui.table.surface import paint_felt

_COLOURS = {"open": "G", "playing": "B", "idle": "W"}
_SMALLEST, _LARGEST = Size(20, 6), Size(40, 10)
"""Of a table's place in the grid, with the gap to the next."""
_LEAST_PLATE = 7
_CELLS_FOR_A_MARGIN, _CELLS_FOR_RULES = 24, 48


def paint_tables(canvas: Canvas, hall: Hall, has_colours: bool) -> int:
    """Draw all the tables that there is room for. Returns how many stand in a row."""
    tables, whole = hall.tables, canvas.whole
    places = _grid(whole, len(tables))
    if places is None:
        _paint_list(canvas, hall)
        return 1
    # The place for one more is shown wherever it leaves the others large enough.
    roomier = _grid(whole, len(tables) + 1)
    if roomier and (len(tables) < 4 or roomier[0].size == places[0].size):
        places = roomier
        _paint_free_place(canvas, places[-1])
    elif not tables:
        canvas.centred(whole, whole.height // 2, [(hall.no_tables, "dim")])
    for table, place in zip(tables, places, strict=False):
        _paint_table(canvas, place, table, has_colours)
    return sum(place.y == places[0].y for place in places)


def _grid(area: Region, count: int) -> list[Region] | None:
    """The largest places for so many tables, in the middle of an area."""

    def size_with(across: int) -> Size:
        width, height = area.width // across, (area.height + 1) // ceil(count / across)
        width = min(width, _LARGEST.width)
        height = min(height, _LARGEST.height, width // 4 + 1)
        return Size(min(width, 5 * height - 2), height)

    if not count:
        return []
    across = max(range(count, 0, -1), key=lambda each: size_with(each).area)
    width, height = size_with(across)
    if width < _SMALLEST.width or height < _SMALLEST.height:
        return None
    across = ceil(count / ceil(count / across))
    top = area.y + (area.height + 1 - ceil(count / across) * height) // 2
    margin = int(width > _CELLS_FOR_A_MARGIN)
    places: list[Region] = []
    for row, first in enumerate(range(0, count, across)):
        in_row = min(across, count - first)
        left = area.x + (area.width - in_row * width) // 2 + margin
        places += (
            Region(left + place * width, top + row * height, width - 1 - margin, height - 1)
            for place in range(in_row)
        )
    return places


def _paint_table(canvas: Canvas, area: Region, table: ListedTable, has_colours: bool) -> None:
    role = f"felt.{'Y' if table.focused else _COLOURS[table.state]}"
    paint_felt(canvas, area, role, has_colours)
    inside, y = area.shrink((0, 1, 0, 1)), area.y + (area.height - 3) // 2
    name = f"▶ {table.name} ◀" if table.focused else f" {table.name} "
    canvas.centred(inside, y, [(name, _name_role(table))])
    progress = dotted(table.progress, table.watchers_label)
    for row, text in enumerate((table.rules, progress), y + 1):
        canvas.centred(inside, row, [(leading_parts(text, inside.width), role)])
    half = ceil(len(table.players) / 2)
    for row, players in ((area.y, table.players[:half]), (area.bottom - 1, table.players[half:])):
        _paint_plates(canvas, Region(area.x, row, area.width, 1), players)
    canvas.spot(area, ChooseTable(table.id))


def _name_role(table: ListedTable) -> str:
    return "chosen" if table.focused else f"card.{_COLOURS[table.state]}"


def _paint_plates(canvas: Canvas, area: Region, players: Sequence[ListedPlayer]) -> None:
    """Names along a rim. Where they are crowded, the scores go first, and then the last names."""

    def fit(plates: list[Line]) -> bool:
        return sum(width_of(each) + 1 for each in plates) <= area.width + 1

    plates = [_plate(each, area.width, True) for each in players]
    if not fit(plates):
        plates = [_plate(each, area.width, False) for each in players]
    if not fit(plates):
        shown, rest = players, []
        if len(players) * (_LEAST_PLATE + 1) > area.width + 1:
            shown = players[: (area.width - 4) // (_LEAST_PLATE + 1)]
            rest = [[(f" +{len(players) - len(shown)} ", "plate")]]
        widths = range((area.width + 1), _LEAST_PLATE - 1, -1)
        tries = ([_plate(each, width, False) for each in shown] + rest for width in widths)
        plates = next(filter(fit, tries))
    x = area.x + (area.width + 1 - sum(width_of(each) + 1 for each in plates)) // 2
    for plate in plates:
        x = canvas.line(x, area.y, plate) + 1


def _plate(player: ListedPlayer, width: int, with_score: bool) -> Line:
    name = cut([(player.name, "plate" if player.is_bot else "plate.name")], width - 2)
    score = f" {player.score}" if with_score and player.score is not None else ""
    return [(" ", "plate"), *name, (f"{score} ", "plate")]


def _paint_free_place(canvas: Canvas, area: Region) -> None:
    inside = canvas.box(area.shrink((0, 1, 0, 1)), edges="╭┄╮┆╰╯")
    rows = [[("+", "accent")], *wrap([(_("open a table"), "dim")], inside.width)]
    for y, row in enumerate(rows, inside.y + max(0, inside.height - len(rows) + 1) // 2):
        canvas.centred(inside, y, row)
    canvas.spot(area, Do(ActionId.OPEN_TABLE))


def _paint_list(canvas: Canvas, hall: Hall) -> None:
    """A row for each, in the stretch that has the cursor."""
    tables = hall.tables
    height = max(1, canvas.height - (len(tables) > canvas.height))
    first = next((place for place, each in enumerate(tables) if each.focused), 0)
    first = max(0, min(first // height * height, len(tables) - height))
    columns = [[each.progress for each in tables]]
    if canvas.width >= _CELLS_FOR_RULES:
        columns.append([leading_parts(each.rules, canvas.width // 3) for each in tables])
    digits = max(len(str(each.number)) for each in tables)
    for place, table in [*enumerate(tables)][first : first + height]:
        y, pointer = place - first, "▶" if table.focused else " "
        chip = [(pointer, "accent"), (f" {table.number:>{digits}} ", _name_role(table))]
        x = canvas.line(0, y, chip) + 1
        roles = "good" if table.state == "open" else "text", "dim"
        for column, role in zip(columns, roles, strict=False):
            canvas.put(x, y, column[place], role)
            x += max(map(cell_len, column)) + 2
        canvas.line(x, y, _names(table.players, canvas.width - x))
        canvas.spot(Region(0, y, canvas.width, 1), ChooseTable(table.id))
    if len(tables) > height:
        hidden = {"↑": first, "↓": len(tables) - first - height}
        note = "  ".join(f"{sign} {count}" for sign, count in hidden.items() if count)
        canvas.put(2, height, note, "dim")
        canvas.flush_right(canvas.width - 1, height, hall.tables_title, "dim")


def _names(players: Sequence[ListedPlayer], width: int) -> Line:
    """As many whole names as fit, and the number of the others."""
    line: Line = []
    for count in range(len(players), 0, -1):
        line = [
            stretch
            for each in players[:count]
            for stretch in ((list_comma(), "dim"), (each.name, "dim" if each.is_bot else "strong"))
        ][1:]
        rest = [(f" +{len(players) - count}", "dim")] if count < len(players) else []
        line = (line if count > 1 else cut(line, width - width_of(rest))) + rest
        if width_of(line) <= width:
            break
    return line
