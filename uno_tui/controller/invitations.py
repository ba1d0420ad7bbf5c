"""The commands and links that lead to this table, as this player may pass them on."""

from functools import partial
from typing import NamedTuple

from uno_protocol.link import for_phones
from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId, Invitation
from uno_tui.controller.local_requests import SetDoor
from uno_tui.controller.situation import Situation
from uno_tui.dialogs.questions import Reading
from uno_tui.dialogs.stack import Dialog
from uno_tui.text.language import _
from uno_tui.text.lines import Paragraph, sentence
from uno_tui.text.one_link import link_caption
from uno_tui.text.qr import qr_code
from uno_tui.text.reach import link_limit
from uno_tui.text.web import http_warning


class Copyable(NamedTuple):
    """An invitation, with the key and the two labels of the action that copies it."""

    invitation: Invitation
    key: str
    label: str
    menu_label: str


def copyables(situation: Situation) -> list[Copyable]:
    """The ways to the table that work now: at a closed one, only the player's own."""
    is_closed = situation.table is not None and situation.table.closed
    return [
        each
        for each in _ways_in(situation)
        if not is_closed or each.invitation.action is ActionId.COPY_WAY_BACK
    ]


def _ways_in(situation: Situation) -> list[Copyable]:
    if (door := situation.door) and door.kind == "web":
        caption = _("Only for you, to take your seat on another device:")
        if situation.club:
            caption = _("Only for you. Keep it: it is your way back to the club, on any device:")
        warning = _("Do not share this one: whoever opens it plays as you.")
        way_back = Invitation(ActionId.COPY_WAY_BACK, caption, door.way_back, warning)
        own_link = Copyable(way_back, "c", _("copy"), _("Copy your own link (not for sharing)"))
        shared = [_web_link(_("Friends join with:"), door.web_link)] if door.web_link else []
        return [*shared, own_link] if door.way_back else shared
    if door:
        caption = _("If you are cut off, this returns you to your seat:")
        way_back = Invitation(ActionId.COPY_WAY_BACK, caption, door.way_back)
        return [Copyable(way_back, "c", _("copy"), _("Copy your way back"))]
    found = []
    if link := situation.link:
        invite = Invitation(
            ActionId.COPY_INVITE, link_caption(), link, qr=qr_code(for_phones(link))
        )
        found.append(Copyable(invite, "c", _("copy"), _("Copy the link")))
    elif situation.invite:
        command = f"uno-tui --join {situation.invite}"
        invite = Invitation(ActionId.COPY_INVITE, _("Friends join with:"), command)
        found.append(Copyable(invite, "c", _("copy"), _("Copy the invite")))
    if (hosting := situation.hosting) and hosting.ssh_command:
        ssh = Invitation(
            ActionId.COPY_SSH,
            _("Or, with nothing installed:"),
            hosting.ssh_command,
            _("Host key: {fingerprint}", fingerprint=hosting.ssh_fingerprint),
        )
        found.append(Copyable(ssh, "s", _("copy ssh"), _("Copy the ssh command")))
    if hosting and hosting.web_link:
        found.append(_web_link(_("Or in a browser:"), hosting.web_link))
    return found


def _web_link(caption: str, link: str) -> Copyable:
    qr = qr_code(for_phones(link))
    invitation = Invitation(ActionId.COPY_LINK, caption, link, http_warning(link), qr)
    return Copyable(invitation, "b", _("copy link"), _("Copy the link for browsers"))


def qr_commands(context: Context) -> list[Command]:
    """For a terminal that can draw a QR code, but may have no room for it in its lobby.

    Where no link leads to the table yet, the same key lets browsers in first.
    """
    profile, situation = context.profile, context.situation
    if not context.has_keys or profile.settings.ascii:
        return []
    show = partial(context.dialogs.open, partial(_qr_dialog, context))

    def open_door() -> None:
        context.ask(SetDoor("web", True))
        show()

    command = partial(Command, ActionId.SHOW_QR, "f9")
    if _to_scan(situation):
        return [command(show, _("QR code"))]
    hosting, table = situation.hosting, situation.table
    may_open = hosting and hosting.has_doors and not hosting.web_link and table and not table.closed
    return [command(open_door, _("invite a phone"))] if may_open else []


def _to_scan(situation: Situation) -> Invitation | None:
    return next((each.invitation for each in copyables(situation) if each.invitation.qr), None)


def _qr_dialog(context: Context) -> Dialog:
    title, invite = _("Scan to join"), context.situation.invite
    if (invitation := _to_scan(context.situation)) is None:
        news = context.feedback or sentence("Connecting…", "dim")
        return Dialog(Reading(title=title, paragraphs=(Paragraph(news),)))
    is_a_door = invitation.action is ActionId.COPY_LINK
    limit = link_limit(invitation.text, invite) if invite and is_a_door else ""
    lines = (invitation.text, "strong"), (limit, "warning"), (invitation.footnote, "dim")
    paragraphs = tuple(Paragraph([each]) for each in lines if each[0])
    return Dialog(Reading(title=title, paragraphs=paragraphs, qr=invitation.qr))


def copy_command(context: Context, id: ActionId, keys: str, label: str, text: str) -> Command:
    return Command(id, keys, partial(context.copy, text), label, copies=text)
