"""Leaving a table or a club, which asks first wherever someone has something to lose."""

from collections.abc import Iterator
from functools import partial

from uno_protocol.hall import HALL
from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Leave
from uno_tui.controller.handover import handover_items
from uno_tui.controller.local_requests import GoTo
from uno_tui.controller.situation import Hosting
from uno_tui.dialogs.stack import Item, choice
from uno_tui.text.language import _


def leave(context: Context) -> None:
    """Go one step out: from a table to the hall that led to it, and otherwise away."""
    situation, hosting = context.situation, context.situation.hosting
    ways = [*(_for_a_host(context, hosting) if hosting else _for_a_guest(context))]
    reaches_hall = situation.has_hall and not (situation.waiting or situation.farewell)
    if reaches_hall and situation.knows_hall and not _holds_cards(context):
        context.ask(GoTo(HALL))
    elif ways:
        _ask(context, [_to_hall(context), *ways] if reaches_hall else ways)
    else:
        context.effects.append(Leave())


def go_to_hall(context: Context) -> None:
    if _holds_cards(context):
        _ask(context, [_to_hall(context)])
    else:
        context.ask(GoTo(HALL))


def hall_commands(context: Context, is_called: bool) -> list[Command]:
    """The button to the hall, for those who hold no cards. The others find it in the menu.

    One who `is_called` there gets it too, and on Enter if they only wait in a lobby.
    """
    table = context.situation.table
    if not (table and (context.situation.knows_hall or is_called)) or _holds_cards(context):
        return []
    only_waits = table.stage == "lobby" and table.you != table.owner
    is_next = table.stage == "over" if table.heat else is_called and only_waits
    keys, go = "z enter" if is_next else "z", partial(go_to_hall, context)
    return [Command(ActionId.TO_HALL, keys, go, _("to the hall"), urgent=is_next)]


def _ask(context: Context, ways: list[Item]) -> None:
    title = _("Leave the club?") if context.situation.hall else _("Leave the table?")
    context.dialogs.open(partial(choice, title, [Item("stay", _("Stay"), lambda: None), *ways]))


def _holds_cards(context: Context) -> bool:
    table = context.situation.table
    return context.situation.in_match and table is not None and table.seat is not None


def _to_hall(context: Context) -> Item:
    hint = _("A bot plays your seat. You can return to it while the match lasts.")
    go = partial(context.ask, GoTo(HALL))
    return Item("hall", _("Go to the hall"), go, hint if _holds_cards(context) else "")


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
    if hosting.others_elsewhere:
        has_company, kept = True, _("The others have to wait for you. Every table is kept.")
        yield way("leave", _("Close the club for now"), kept, Leave("for_now"))
    elif context.situation.in_match:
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
