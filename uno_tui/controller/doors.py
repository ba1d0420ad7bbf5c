"""Opening and closing the doors of the table that this player hosts."""

from functools import partial

from uno_tui.controller.context import Context
from uno_tui.controller.invitations import ways_out_dialog
from uno_tui.controller.local_requests import SetDoor
from uno_tui.controller.situation import Hosting
from uno_tui.dialogs.stack import Dialog, Item, choice
from uno_tui.text.language import _


def other_ways_dialog(context: Context, hosting: Hosting) -> Dialog:
    ways_out = partial(ways_out_dialog, context, hosting.port)
    if not hosting.has_doors:
        return ways_out()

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
    elsewhere = Item("elsewhere", _("Friends elsewhere"), partial(context.dialogs.open, ways_out))
    text = _("The club remembers this.") if context.situation.club else ""
    return choice(_("Other ways in"), [web, ssh, elsewhere], text=text)
