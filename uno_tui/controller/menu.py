"""What is on offer at every stage: the menu, help and the whole log."""

from collections.abc import Callable
from functools import partial

from uno_protocol.requests import Rename
from uno_protocol.rules import Rules
from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId
from uno_tui.controller.handover import handover_items
from uno_tui.controller.invitations import copyables
from uno_tui.controller.leaving import go_to_hall, leave
from uno_tui.controller.owner import owner_items
from uno_tui.controller.profile import Medium
from uno_tui.controller.settings import name_dialog, settings_dialog
from uno_tui.dialogs.stack import Dialog, Item, choice, reading
from uno_tui.text.help import hall_help, help_text, keys_help, taps_help
from uno_tui.text.language import _
from uno_tui.text.lines import Paragraph


def general_commands(context: Context, club_items: Callable[[], list[Item]]) -> list[Command]:
    open_menu = partial(context.dialogs.open, lambda: _menu_dialog(context, club_items()))
    general = partial(Command, group="general")
    return [
        general(ActionId.MENU, "m escape", open_menu, _("menu")),
        general(ActionId.HELP, "h f1", partial(_open_help, context), _("help")),
        general(ActionId.LEAVE, "q", partial(leave, context)),
        general(ActionId.LOG, "l pageup", partial(_open_log, context)),
    ]


def help_dialog(
    preset: str, rules: Rules, medium: Medium = Medium.TERMINAL, in_hall: bool = False
) -> Dialog:
    controls = {
        Medium.TERMINAL: keys_help(),
        Medium.PAGE: [*taps_help(rules.cards), *keys_help()],
        Medium.LINES: [],
    }
    first = hall_help() if in_hall else []
    return reading(_("Help"), first + help_text(preset, rules, controls[medium]))


def _open_help(context: Context) -> None:
    hall, medium = context.situation.hall, context.profile.medium
    place = context.situation.table or hall
    preset, rules = (place.preset, place.rules) if place else ("classic", Rules())
    context.dialogs.open(partial(help_dialog, preset, rules, medium, in_hall=hall is not None))


def _open_log(context: Context) -> None:
    def build() -> Dialog:
        paragraphs = (Paragraph(entry.line) for entry in context.log.entries())
        return reading(_("Log and chat"), paragraphs, from_the_end=True)

    context.dialogs.open(build)


def _rename(context: Context, name: str) -> None:
    context.ask(Rename(name))


def _menu_dialog(context: Context, club_items: list[Item]) -> Dialog:
    situation, table, dialogs = context.situation, context.situation.table, context.dialogs
    items = [*owner_items(context, table)] if table and table.you == table.owner else []
    items += [*club_items, *handover_items(context)]
    items += [
        Item(each.action, label, partial(context.copy, each.text), each.text, copies=each.text)
        for each, _key, _label, label in copyables(situation)
        # A club has a screen of its own for these secrets.
        if not (situation.club and each.action is ActionId.COPY_WAY_BACK)
    ]
    if situation.has_hall:
        hint = _("See the club's tables, open another, or hold a tournament.")
        items.append(Item("hall", _("Go to the hall"), partial(go_to_hall, context), hint))
    if me := table.me if table else situation.hall and situation.hall.you:
        ask_name = partial(name_dialog, context.profile, me.name, partial(_rename, context))
        items.append(Item("name", _("Change your name"), partial(dialogs.open, ask_name)))
    settings = partial(settings_dialog, context.profile, dialogs)
    items += [
        Item("log", _("Log and chat"), partial(_open_log, context)),
        Item("settings", _("Settings"), partial(dialogs.open, settings)),
        Item("help", _("Help"), partial(_open_help, context)),
        Item("leave", _("Leave"), partial(leave, context)),
    ]
    return choice(_("Menu"), items)
