"""A member's personal link and commands, which make another device the same member."""

from functools import partial

from uno_protocol.club_queries import ClubAnswer, PersonalQuery, PersonalWays
from uno_protocol.invite import with_personal_token
from uno_protocol.link import for_phones
from uno_protocol.personal import ssh_command
from uno_protocol.text import plain
from uno_tui.controller.context import Context
from uno_tui.dialogs.questions import Reading
from uno_tui.dialogs.stack import Dialog, Item, choice
from uno_tui.text.language import _
from uno_tui.text.lines import Paragraph
from uno_tui.text.qr import qr_code


class DeviceScreens:
    """The list of a member's own ways in. They are secret, so they are fetched only on request."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._ways: PersonalWays | None = None
        self._has_no_answer = False

    def menu_item(self) -> Item:
        return Item("devices", _("Play on another device"), self._open)

    def answered(self, answer: ClubAnswer) -> None:
        self._ways = answer if isinstance(answer, PersonalWays) else None
        self._has_no_answer = self._ways is None

    def _open(self) -> None:
        self._ways, self._has_no_answer = None, False
        self._context.ask(PersonalQuery())
        self._context.dialogs.open(self._dialog)

    def _dialog(self) -> Dialog:
        title = _("Play on another device")
        if self._has_no_answer:
            return choice(title, [], error=_("The club's records cannot be read just now."))
        if self._ways is None:
            return choice(title, [], text=_("Asking the host…"))
        labels = {"web": _("In a browser"), "ssh": _("With ssh"), "join": _("With uno-tui")}
        items = [
            Item(id, labels[id], partial(self._show, id, labels[id], text), copies=text)
            for id, text in self._texts(self._ways).items()
            if text
        ]
        text = _("Only for you: whoever uses one of these plays as you. Keep one as your way back.")
        return choice(title, items, text=text)

    def _texts(self, ways: PersonalWays) -> dict[str, str]:
        """Behind a tunnel, only the door that a guest came by knows the address that works."""
        invite = ways.invite and with_personal_token(ways.invite, ways.token)
        one_link = ways.page and invite and f"{plain(ways.page)}#{invite}"
        texts = {
            "web": one_link or (ways.web and f"{plain(ways.web)}#{ways.at_doors}"),
            "ssh": ways.ssh_host and ssh_command(ways.at_doors, ways.ssh_host, ways.ssh_port),
            "join": invite and f"uno-tui --join {invite}",
        }
        door = self._context.situation.door
        return texts | {door.kind: door.way_back} if door and door.way_back else texts

    def _show(self, id: str, label: str, text: str) -> None:
        """Copy it, and show it whole, since a clipboard seldom reaches the other device."""
        context = self._context
        context.copy(text)
        paragraphs = (Paragraph([(text, "strong")]), Paragraph(context.feedback))
        has_qr = id == "web" and not context.profile.settings.ascii
        qr = qr_code(for_phones(text)) if has_qr else ()
        context.dialogs.open(lambda: Dialog(Reading(title=label, paragraphs=paragraphs, qr=qr)))
