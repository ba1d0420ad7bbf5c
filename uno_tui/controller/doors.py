"""Opening and closing the doors of the table that this player hosts."""

from functools import partial

from uno_tui.controller.context import Context
from uno_tui.controller.local_requests import SetDoor
from uno_tui.controller.situation import Hosting
from uno_tui.dialogs.stack import Dialog, Item, choice
from uno_tui.text.language import _
from uno_tui.text.lines import text_of
from uno_tui.text.reach import ways_out


def other_ways_dialog(context: Context, hosting: Hosting) -> Dialog:
    elsewhere_dialog = partial(_ways_out_dialog, context, hosting.port)
    if not hosting.has_doors:
        return elsewhere_dialog()

    def switch(id: str, label: str, hint: str, request: SetDoor) -> Item:
        return Item(id, label, partial(context.ask, request), hint)

    cut_off = _("Those who came in this way are cut off.")
    if hosting.web_link:
        web = switch("web", _("Stop letting browsers in"), cut_off, SetDoor("web", False))
    else:
        hint = _("Friends open a link, on a phone too.")
        web = switch("web", _("Let browsers in"), hint, SetDoor("web", True))
    if hosting.ssh_command:
        ssh = switch("ssh", _("Stop letting SSH in"), cut_off, SetDoor("ssh", False))
    else:
        hint = _("Friends run one ssh command, with nothing installed.")
        ssh = switch("ssh", _("Let SSH in"), hint, SetDoor("ssh", True))
    elsewhere = Item(
        "elsewhere", _("Friends elsewhere"), partial(context.dialogs.open, elsewhere_dialog)
    )
    text = _("The club remembers this.") if context.situation.club else ""
    return choice(_("Other ways in"), [web, ssh, elsewhere], text=text)


def _ways_out_dialog(context: Context, port: int) -> Dialog:
    """The ways to bring in friends who are not on this network, as commands to copy."""
    then = _("And then this.")
    items = [
        Item(command, command, partial(context.copy, command), then if step else way)
        for way, commands in ways_out(port)
        for step, command in enumerate(commands)
    ]
    text, notice = _("Choose a command to copy it."), text_of(context.feedback)
    return choice(_("Friends elsewhere"), items, text=text, notice=notice, stays_open=True)
