"""The hall in lines. It changes all the time, so it is told only on arrival and on request."""

import re

from uno_tui.controller.display import Hall, ListedTable
from uno_tui.controller.intents import ChooseTable
from uno_tui.controller.listed_tables import table_name, with_score
from uno_tui.text.language import _, listed
from uno_tui.text.plain import aloud, labelled, squeezed, stopped

_NUMBER = re.compile(r"\d{1,5}")


def tables(hall: Hall) -> list[str]:
    if not hall.tables:
        return [hall.no_tables]
    example = _("To join or watch one, type its name: {table}.", table=hall.tables[0].name)
    return [stopped(hall.tables_title), *map(_table, hall.tables), example]


def help_line() -> str:
    return labelled(_("tables"), _("the tables, and who plays at each"))


def read(hall: Hall, typed: str) -> ChooseTable | list[str] | None:
    """What a line means, if it names the tables or one of them. Each works in English too."""
    wanted = squeezed(typed)
    if wanted in map(squeezed, (_("tables"), _("Hall"), "tables", "hall")):
        return [*map(aloud, hall.banner), *tables(hall)]
    if (digits := _NUMBER.search(typed)) is None:
        return None
    number = int(digits[0])
    if wanted not in (squeezed(table_name(number)), f"table{number}"):
        return None
    chosen = (ChooseTable(each.id) for each in hall.tables if each.number == number)
    return next(chosen, None) or [_("That table is not in the list.")]


def _table(table: ListedTable) -> str:
    parts = (
        table.progress,
        table.rules,
        listed(map(with_score, table.players)),
        table.watchers_label,
    )
    progress, *rest = (aloud([(each, "text")]) for each in parts if each)
    return " ".join([labelled(table.name, progress), *rest])
