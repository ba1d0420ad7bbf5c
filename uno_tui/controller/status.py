"""How the table stands, at any stage: its title, the clock, and what stops the game."""

from math import ceil

from uno_protocol.problem import Problem
from uno_protocol.table import TableView
from uno_tui.controller.context import Context
from uno_tui.controller.display import Countdown, Halt
from uno_tui.controller.listed_tables import table_name
from uno_tui.controller.situation import Situation
from uno_tui.text.language import _
from uno_tui.text.lines import Line, sentence
from uno_tui.text.problems import explain
from uno_tui.text.rules import length, preset_title
from uno_tui.text.tournament import heat_name

_URGENT_S = 5


def countdown(context: Context) -> Countdown | None:
    deadline = context.situation.deadline
    if deadline is None or deadline <= context.now:
        return None
    seconds = ceil(deadline - context.now)
    return Countdown(seconds, _("{seconds} s", seconds=seconds), seconds <= _URGENT_S)


def is_last_round(table: TableView) -> bool:
    return table.last_round and table.stage in ("play", "scores")


def title(table: TableView, is_one_of_many: bool) -> tuple[str, ...]:
    parts = [preset_title(table.preset), length(table.rules)]
    if table.stage != "lobby" and table.rules.scoring != "none":
        parts.insert(1, _("round {round}", round=table.round))
    if is_last_round(table):
        parts[-1] = _("the last") if table.stage == "play" else _("one more to go")
    if table.hints_allowed and table.stage == "lobby":
        parts.append(_("hints allowed"))
    if table.closed and table.stage == "lobby":
        parts.insert(0, _("Closed"))
    if heat := table.heat:
        parts[0] = heat_name(heat.number, heat.matches)
    elif is_one_of_many:
        parts.insert(0, table_name(table.number))
    return tuple(parts)


def connection(situation: Situation) -> str:
    if situation.is_local:
        return ""
    return {None: _("online"), "pause": _("paused")}.get(situation.waiting, _("offline"))


def halt(situation: Situation) -> Halt | None:
    table = situation.table
    if situation.farewell:
        return "ended"
    if situation.obstacle or situation.waiting:
        return "pause" if situation.waiting == "pause" else "outage"
    if table is None:
        return None
    if table.me.stand_in:
        return "stand_in"
    if table.paused:
        return "deserted"
    return "dealing" if table.stage in ("promise", "reveal") else None


def alert(context: Context) -> Line:
    """What stops the game, if anything does."""
    situation, table = context.situation, context.situation.table
    if problem := situation.farewell or situation.obstacle:
        return [(explain(problem), "warning")]
    match situation.waiting:
        case "broker" | "host" | "pause" if situation.hall and not situation.hosting:
            return sentence("The club cannot be reached. Trying again.", "bad")
        case "broker" if situation.hosting:
            return sentence("No connection to the broker. Trying again; nothing is lost.", "bad")
        case "broker":
            return sentence("The table cannot be reached. Trying again; your seat is kept.", "bad")
        case "host" if table is None:
            # A replaced invite is as silent as a host who is away.
            return sentence(
                "Waiting for the host. If the others are in, ask for a new invite.", "bad"
            )
        case "host":
            return sentence("Waiting for the host. Your seat is kept.", "bad")
        case "pause":
            return sentence("The host has paused the table. Your seat is kept.", "warning")
        case "disk":
            return [(explain(Problem("disk_full")), "bad")]
    match halt(situation):
        case "stand_in":
            with_key = _("A bot is playing for you. Press enter to take over.")
            return [(context.worded(with_key, _("A bot is playing for you.")), "accent")]
        case "deserted" if table and table.wait_ms is not None:
            deserted = _("None of the players is here. Unless one returns, a new lobby opens in")
            return [(deserted, "warning")]
        case "deserted":
            return sentence("The match is paused until one of its players is back.", "warning")
        case "dealing":
            return sentence("Dealing…", "dim")
    return []
