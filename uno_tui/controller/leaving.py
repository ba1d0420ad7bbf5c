"""Leaving a table, which asks first wherever someone has something to lose."""

from collections.abc import Iterator
from functools import partial

from uno_tui.controller.effects import Leave
from uno_tui.controller.handover import handover_items
from uno_tui.controller.situation import Hosting
from uno_tui.controller.stage import Context
from uno_tui.dialogs.stack import Item, choice
from uno_tui.text.language import _


def leave(context: Context) -> None:
    hosting = context.situation.hosting
    if ways := [*(_for_a_host(context, hosting) if hosting else _for_a_guest(context))]:
        items = [Item("stay", _("Stay"), lambda: None), *ways]
        context.dialogs.open(partial(choice, _("Leave the table?"), items))
    else:
        context.effects.append(Leave())


def _way(context: Context, id: str, label: str, hint: str, effect: Leave) -> Item:
    return Item(id, label, partial(context.effects.append, effect), hint)


def _for_a_guest(context: Context) -> Iterator[Item]:
    situation, table, way = context.situation, context.situation.table, partial(_way, context)
    if situation.in_match and (table is None or table.seat is not None):
        kept = _("Your seat is kept. After a minute, a bot plays it until you are back.")
        yield way("leave", _("Leave for now"), kept, Leave("for_now"))
        if situation.has_saved_seat:
            lost = _("You cannot come back to it.")
            yield way("end", _("Give up this seat"), lost, Leave("for_good"))


def _for_a_host(context: Context, hosting: Hosting) -> Iterator[Item]:
    """Each way says what it does to the others."""
    table, way = context.situation.table, partial(_way, context)
    people = table.seats + table.spectators if table else ()
    has_company = any(table and each.id != table.you and each.kind != "bot" for each in people)
    club, stays = context.situation.club, _("The club stays, and its invite works next time.")
    if context.situation.in_match:
        kept = _("The table is kept. Reopen it from the home screen, or with --resume.")
        if club:
            kept = _("The match goes on when you open the club again.")
        if has_company:
            kept = _("The others have to wait for you.") + " " + kept
        yield way("leave", _("Leave for now"), kept, Leave("for_now"))
        sent_away = _("The others are sent away.") if has_company else ""
        hint = f"{sent_away} {stays}".strip() if club else sent_away
        yield way("end", _("End the match for good"), hint, Leave("for_good"))
    elif has_company and club:
        yield way("end", _("Close the club for now"), stays, Leave("for_good"))
    elif has_company:
        yield way("end", _("End the table for everyone"), "", Leave("for_good"))
    if has_company and not (hosting.is_local or hosting.needs_screen):
        goes_on = _(
            "The table goes on here with no screen, until all have gone. --join returns to it."
        )
        if hosting.ssh_command:
            goes_on += " " + _("Guests by SSH have to run their command again.")
        yield way("play_on", _("Let the others play on"), goes_on, Leave("others_play_on"))
    yield from handover_items(context, then_leave=True)
