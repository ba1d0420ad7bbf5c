"""Arriving: giving a name, and for a guest of a door the whole way to the table.

A full table needs no question. Its host lets a newcomer watch, says why, and seats them in turn.
"""

import getpass
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from uno_protocol.text import checked_name, plain_name
from uno_tui.controller.profile import Medium
from uno_tui.controller.settings import name_dialog
from uno_tui.dialogs.questions import Option
from uno_tui.dialogs.stack import Dialog, Dialogs, report
from uno_tui.flows.connect import name_of, sit
from uno_tui.flows.plan import DoorPlan
from uno_tui.flows.port import GuestFrontEnd, show
from uno_tui.text.language import _


async def has_name(front: GuestFrontEnd) -> bool:
    """Ask a player with files of their own for a name, if those hold none yet."""
    if not name_of(front):
        offered = ""
        with suppress(KeyError, OSError):
            offered = plain_name(getpass.getuser().capitalize())
        await _ask_name(front, offered)
    return bool(name_of(front))


async def arrive(front: GuestFrontEnd, plan: DoorPlan) -> None:
    """Take a guest of a door to the table, and stay there. Raises the Problem that ended that."""
    watch = plan.watch
    if not name_of(front):
        # A page keeps its way back by itself. A guest in a terminal must note theirs.
        way_back = plan.door.way_back if plan.door.kind == "ssh" else ""
        watch = await _ask_name(front, plan.offered_name, way_back)
    if name := name_of(front):
        await sit(front, lambda _login: plan.sit_down(name, watch), plan.door)


async def _ask_name(front: GuestFrontEnd, offered: str, way_back: str = "") -> bool:
    """Put the name into the profile, unless the player goes back. Returns whether they watch."""
    profile, dialogs = front.profile, Dialogs()
    answers: list[tuple[str, bool]] = []

    def watch_as(typed: str) -> None:
        answers.append((checked_name(typed), True))
        dialogs.back()

    def ask() -> Dialog:
        dialog = name_dialog(profile, offered, lambda name: answers.append((name, False)), way_back)
        return _for_a_page(dialog, watch_as) if profile.medium is Medium.PAGE else dialog

    dialogs.open(ask)
    await front.ask(dialogs)
    if not answers:
        return False
    name, watch = answers[0]
    if unsaved := profile.change(name=name):
        await show(front, partial(report, unsaved))
    return watch


def _for_a_page(dialog: Dialog, watch_as: Callable[[str], None]) -> Dialog:
    """A page has nowhere to go back to, and its buttons send what has been typed."""
    buttons = (Option("watch", _("only watch")), *dialog.question.buttons)
    question = replace(dialog.question, buttons=buttons, required=True)
    return Dialog(question, {**dialog.handlers, "watch": watch_as})
