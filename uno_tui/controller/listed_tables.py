"""One table as it is seen from the hall, and what can be done about it from there."""

from functools import partial

from uno_protocol.hall import HallView, Listing
from uno_protocol.options import differences
from uno_protocol.requests import CloseTable
from uno_protocol.rules import PRESETS, Rules
from uno_tui.controller.context import Context
from uno_tui.controller.display import ListedPlayer, ListedTable
from uno_tui.controller.local_requests import GoTo
from uno_tui.dialogs.stack import Dialog, Item, choice, reading
from uno_tui.text import rules as words
from uno_tui.text.language import _, listed, ngettext
from uno_tui.text.lines import BULLET, Paragraph, dotted


def table_name(number: int) -> str:
    return _("Table {number}", number=number)


def listed_table(listing: Listing, focused: bool = False) -> ListedTable:
    rules = _rules_of(listing)
    has_score = listing.stage != "lobby" and rules.scoring != "none"
    is_playing = listing.stage == "play" and not listing.paused
    has_house_rules = differences(rules, PRESETS[listing.preset]).keys() - {"scoring", "target"}
    house_rules = _("house rules") if has_house_rules else ""
    kind = _("Tournament") if listing.is_of_tournament else ""
    players = (
        ListedPlayer(each.name, each.score if has_score else None, each.kind != "person")
        for each in listing.seats
    )
    return ListedTable(
        id=listing.id,
        number=listing.number,
        name=table_name(listing.number),
        state="open" if listing.has_room else "playing" if is_playing else "idle",
        rules=dotted(kind, words.preset_title(listing.preset), house_rules, words.length(rules)),
        progress=_progress(listing),
        watchers=listing.watchers,
        watchers_label=_watchers(listing),
        players=tuple(players),
        focused=focused,
    )


def table_dialog(context: Context, hall: HallView, listing: Listing) -> Dialog:
    """What can be done at a table. The options keep their places, whatever happens there."""
    shown = listed_table(listing)
    rules = partial(context.dialogs.open, partial(_rules_dialog, listing))
    items = [
        Item("sit", _way_to_a_seat(hall, listing), partial(context.ask, GoTo(listing.id))),
        Item("watch", _("Watch"), partial(context.ask, GoTo(listing.id, watch=True))),
        Item("rules", _("Rules"), rules),
    ]
    if listing.is_of_tournament and not any(each.name == hall.you.name for each in listing.seats):
        del items[0]
    if hall.you.operator and not listing.is_of_tournament:
        close = Item("close", _("Close this table"), partial(context.ask, CloseTable(listing.id)))
        warning = _("Its match ends with no winner, and everyone at it returns to the hall.")
        items.append(context.dialogs.confirmed(close, warning))
    players = listed(map(with_score, shown.players))
    text = dotted(shown.rules, players, shown.watchers_label)
    return choice(f"{shown.name} · {shown.progress}", items, text=text)


def with_score(player: ListedPlayer) -> str:
    return player.name if player.score is None else f"{player.name} ({player.score})"


def _rules_of(listing: Listing) -> Rules:
    return listing.rules or PRESETS[listing.preset]


def _progress(listing: Listing) -> str:
    if listing.has_room:
        return _("has room")
    if listing.paused:
        return _("paused")
    if listing.stage == "play":
        is_one_round = _rules_of(listing).scoring == "none"
        return _("playing") if is_one_round else _("round {round}", round=listing.round)
    if listing.stage == "over":
        return _("match over")
    return _("closed") if listing.closed else _("full")


def _watchers(listing: Listing) -> str:
    return ngettext("{n} watching", "{n} watching", listing.watchers) if listing.watchers else ""


def _way_to_a_seat(hall: HallView, listing: Listing) -> str:
    if listing.stage == "play" and any(each.name == hall.you.name for each in listing.seats):
        return _("Return to your seat")
    return _("Sit down") if listing.has_room else _("Wait there for a seat")


def _rules_dialog(listing: Listing) -> Dialog:
    title = _("Rules: {preset}", preset=words.preset_title(listing.preset))
    book = words.rule_book(_rules_of(listing))
    return reading(title, (Paragraph([(each, "text")], BULLET) for each in book))
