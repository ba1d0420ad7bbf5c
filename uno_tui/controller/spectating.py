"""What a spectator is told and offered: only a seat that they will really get is promised."""

from uno_protocol.limits import MAX_SEATS
from uno_protocol.table import TableView
from uno_tui.text.language import N_, _
from uno_tui.text.lines import Line, sentence


def spectator_note(table: TableView) -> Line:
    if not table.me.wants_seat:
        return sentence("You are watching.", "dim")
    if table.last_match and table.stage != "lobby":
        return sentence("You are watching. This table ends with the match.", "dim")
    if (place := _place_in_queue(table)) > 0:
        full = N_("All ten seats are taken. You are watching, and number {place} in the queue.")
        return sentence(full, "text", place=str(place))
    return sentence("You are watching. If you are here for the next match, you play.", "dim")


def seat_choice(table: TableView) -> str:
    """The label of the switch between playing and watching. Empty if no match is to come."""
    if table.last_match and table.stage != "lobby":
        return ""
    if table.me.wants_seat:
        return _("only watch")
    if _place_in_queue(table) > 0:
        return _("wait for a seat")
    return _("take a seat") if table.stage == "lobby" else _("play the next match")


def _place_in_queue(table: TableView) -> int:
    """How many seats must be freed before this spectator has one. Those who are away may return."""
    waiting = [each for each in table.spectators if each.wants_seat]
    ahead = waiting.index(table.me) if table.me in waiting else len(waiting)
    return len(table.seats) + ahead + 1 - MAX_SEATS
