"""A guest's side of moving a table: being offered it, or taking it from a host who has gone."""

from functools import partial

from uno_protocol.requests import AnswerOffer
from uno_protocol.table import Entry, Notice
from uno_tui.controller.commands import Act, Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Copy, Leave
from uno_tui.controller.local_requests import AcceptTable
from uno_tui.controller.relays import with_relays
from uno_tui.controller.situation import TakeoverFacts
from uno_tui.dialogs.stack import Dialog, Item, choice, reading
from uno_tui.takeover.guest import Chance
from uno_tui.text.language import _
from uno_tui.text.lines import Line, Paragraph, sentence


class Takeover:
    """The controller's part for a guest who could host: the question, its button and alerts."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._chance: Chance | None = None
        self._owes_an_invite = False
        """The table is being opened where the others will not look for it."""

    @property
    def _facts(self) -> TakeoverFacts:
        return self._context.situation.takeover

    def update(self) -> None:
        context, situation = self._context, self._context.situation
        before, self._chance = self._chance, self._facts.chance
        if self._chance and self._chance != before:
            context.ring(insistent=True)
            context.cursor = None
            if self._chance == "offered":
                self._ask()
        if situation.waiting or self._facts.is_taking_over:
            return
        if context.leaves_after_handover and situation.hosting is None:
            context.leaves_after_handover = False
            context.effects.append(Leave("for_now"))
        if self._owes_an_invite and situation.hosting and situation.invite:
            self._owes_an_invite = False
            command = f"uno-tui --join {situation.invite}"
            context.effects.append(Copy(command))
            context.dialogs.open(partial(_new_invite, command), unasked=True)

    def hear(self, entry: Entry) -> None:
        match entry.what:
            case Notice("declined_table" | "heir_unreachable"):
                self._context.leaves_after_handover = False

    def commands(self) -> list[Command]:
        if self._chance is None:
            return []
        keys = "o enter" if self._chance == "orphaned" else "o"
        return [Command(ActionId.HOST_HERE, keys, self._ask, _("host from here"), urgent=True)]

    def alert(self) -> Line:
        """What stands in the place of the usual sentence about a host who is silent."""
        if self._facts.is_taking_over:
            return sentence("Taking the table over…", "warning")
        if self._chance == "orphaned":
            with_key = _("The host is gone. Press enter to host the match from here.")
            without = _("The host is gone. You can host the match from here.")
            return [(self._context.worded(with_key, without), "accent")]
        if self._facts.host_is_gone and self._others_could_host():
            return sentence("The host is gone. Another player can take the match over.", "bad")
        return []

    def _others_could_host(self) -> bool:
        roster, table = self._facts.roster, self._context.situation.table
        hosts = table.hosts if table else ()
        return roster is not None and any(
            each.id not in hosts and each != self._facts.place for each in roster.heirs
        )

    def _ask(self) -> None:
        chance = self._chance
        self._context.dialogs.open(self._dialog, lambda: self._facts.chance == chance, unasked=True)

    def _dialog(self) -> Dialog:
        context, roster, place = self._context, self._facts.roster, self._facts.place
        is_offer = self._chance == "offered"
        texts = [
            _("The host offers you the table. The round goes on where it is.")
            if is_offer
            else _("The scores are kept, and an unfinished round is dealt again."),
            _("This machine then has to stay on. Everyone is told that it sees every hand."),
        ]
        accept: Act = partial(context.ask, AcceptTable())
        if roster and roster.lasting:
            texts.append(_("The table stays on {address}.", address=roster.invite.address))
        elif roster and place and (invite := roster.invite_of(place)):
            port_opens = _("A port opens on this machine, at {address}.", address=invite.address)
            texts.append(port_opens)
        else:
            texts.append(_("The others cannot reach it, so it needs a relay and a new invite."))
            accept = partial(with_relays, context, self._accept_on)
        no = Item("no", _("Decline"), partial(context.ask, AnswerOffer(accepts=False)))
        # An offer opens unasked in the middle of play, so a key meant for a card must not answer.
        items = [context.dialogs.cancel()._replace(label=_("Not now"))]
        items += [Item("yes", _("Host from here"), accept), *([no] if is_offer else [])]
        return choice(_("Host from here"), items, text="\n".join(texts))

    def _accept_on(self, relays: tuple[str, ...]) -> None:
        self._owes_an_invite = True
        self._context.ask(AcceptTable(relays))


def _new_invite(command: str) -> Dialog:
    lines = [sentence("Send the others this new invite:"), [(command, "accent")]]
    return reading(_("Host from here"), map(Paragraph, lines))
