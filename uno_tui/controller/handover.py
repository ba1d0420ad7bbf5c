"""The host's side of moving a table: choosing an heir, and being told what that means."""

from collections.abc import Iterator
from functools import partial

from uno_protocol.requests import HandOver
from uno_protocol.takeover import Roster, RosterSeat
from uno_tui.controller.context import Context
from uno_tui.controller.relays import open_to_anywhere
from uno_tui.dialogs.stack import Dialog, Item, choice
from uno_tui.text.language import _, listed


def handover_items(context: Context, then_leave: bool = False) -> Iterator[Item]:
    """For the host's menu and their dialog for leaving, if anyone here could take the table."""
    table = context.situation.table
    if table and table.heir is not None and context.situation.hosting:
        yield Item(
            "withdraw", _("Take back the offer of the table"), partial(_offer, context, None)
        )
    elif _heirs(context):
        hint = _("Their machine hosts from then on, and your seat is kept.") if then_leave else ""
        ask = partial(context.dialogs.open, partial(_heirs_dialog, context, then_leave))
        yield Item("hand_over", _("Hand the table to…"), ask, hint)


def _heirs(context: Context) -> list[tuple[RosterSeat, Roster]]:
    situation, table = context.situation, context.situation.table
    if not (table and situation.hosting and (roster := situation.takeover.roster)):
        return []
    here = {each.id for each in table.seats if not each.away} - {table.you}
    return [(heir, roster) for heir in roster.heirs if heir.id in here]


def _heirs_dialog(context: Context, then_leave: bool) -> Dialog:
    items = []
    for heir, roster in _heirs(context):
        if roster.invite_of(heir):
            confirm = partial(_confirmation, context, heir, roster, then_leave)
            items.append(Item(str(heir.id), heir.name, partial(context.dialogs.open, confirm)))
        else:
            hint = _("The others could not reach that machine. Choose it to use a relay first.")
            items.append(Item(str(heir.id), heir.name, partial(open_to_anywhere, context), hint))
    return choice(_("Hand the table to…"), items)


def _confirmation(context: Context, heir: RosterSeat, roster: Roster, then_leave: bool) -> Dialog:
    label = _("Hand the table to {name}", name=heir.name)
    text = _("If {name} agrees, play goes on, and that machine sees every hand.", name=heir.name)
    if names := listed(roster.stay_behind):
        text += " " + _("These cannot follow, and bots will play for them: {names}.", names=names)
    offer = Item("offer", label, partial(_offer, context, heir.id, then_leave))
    return choice(label, [context.dialogs.cancel(), offer], text=text)


def _offer(context: Context, heir: int | None, then_leave: bool = False) -> None:
    context.leaves_after_handover = then_leave
    context.ask(HandOver(heir))
