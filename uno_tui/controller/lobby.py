"""The lobby: the invitations, who is here, and the rules."""

from functools import partial

from msgspec.structs import replace

from uno_protocol.options import differences
from uno_protocol.requests import AddBot, SetRules, Start
from uno_protocol.rules import PRESETS
from uno_protocol.table import Level, Person, TableView
from uno_tui.controller.bot_offer import BotOffer
from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId, Display, Invitation, Lobby, PersonRow
from uno_tui.controller.doors import other_ways_dialog
from uno_tui.controller.invitations import copy_command, copyables, qr_commands
from uno_tui.controller.last_result import LastResult
from uno_tui.controller.owner import open_people
from uno_tui.controller.relays import open_to_anywhere
from uno_tui.controller.rules import rules_dialog, with_scoring
from uno_tui.controller.seat_order import SeatOrder
from uno_tui.controller.spectating import spectator_note
from uno_tui.controller.stage import StageController
from uno_tui.controller.standings import standings_of
from uno_tui.dialogs.stack import Dialog, Item, choice
from uno_tui.text import rules as words
from uno_tui.text.language import N_, _, listed
from uno_tui.text.lines import BULLET, Line, Paragraph, sentence
from uno_tui.text.one_link import what_a_phone_needs
from uno_tui.text.reach import door_limit, invite_reach, link_limit, login_warning, who_can_join
from uno_tui.text.refusals import refusal


class LobbyStage(StageController):
    def __init__(self, context: Context, table: TableView) -> None:
        super().__init__(context, table)
        self._scoring: str | None = None
        """What to go back to from a length of one round."""
        self._last_result = LastResult(context)
        self._bot_offer = BotOffer(context, table)
        if table.match:
            context.hold_keys()

    def update(self, table: TableView) -> None:
        was_waiting = self.table.seat is None and self.table.me.wants_seat
        if was_waiting and table.seat is not None:
            self.context.log.add("notice", lambda: sentence("You have a seat now.", "good"))
            self.context.ring()
        super().update(table)
        self._bot_offer.update(table)

    def wake_at(self) -> float | None:
        return self._bot_offer.wake_at()

    def commands(self) -> list[Command]:
        context, situation = self.context, self.context.situation
        if self.table.heat:
            return []
        commands = self._owner_commands() if self.is_owner else []
        commands += [
            copy_command(context, invitation.action, key, label, invitation.text)
            for invitation, key, label, _menu_label in copyables(situation)
        ]
        commands += qr_commands(context) + self._last_result.commands("y")
        if self._can_use_a_relay():
            anywhere = partial(open_to_anywhere, context)
            commands.append(Command(ActionId.ANYWHERE, "i", anywhere, _("invite anywhere")))
        if situation.hosting and not situation.is_local:
            show = partial(self.open, partial(other_ways_dialog, context, situation.hosting))
            commands.append(Command(ActionId.ELSEWHERE, "f", show, _("other ways")))
        if self.table.seat is None or not self.is_owner:
            commands += self.seat_commands()
        return commands

    def _can_use_a_relay(self) -> bool:
        hosting = self.context.situation.hosting
        return hosting is not None and not hosting.is_local and hosting.relays == "none"

    def _owner_commands(self) -> list[Command]:
        context = self.context
        start = context.if_meant(partial(context.ask, Start()))
        people = context.worded(_("remove"), _("Players"))
        is_short = self.table.rules.scoring == "none"
        length = context.worded(_("length"), _("a whole match") if is_short else _("one round"))
        rules = partial(rules_dialog, context, self.table.preset, self.table.rules)
        teams = Command(ActionId.SEATS, "o", SeatOrder(context).open, _("choose teams"))
        starting = Command(ActionId.START, "enter", start, _("start"), urgent=True)
        return [
            *(self._bot_offer.commands() or [starting]),
            Command(ActionId.ADD_BOT, "a", partial(self.open, self._bot_dialog), _("add a bot")),
            Command(ActionId.PEOPLE, "x", partial(open_people, context), people),
            *([teams] if self.table.rules.teams else []),
            Command(ActionId.RULES, "r", partial(self.open, rules), _("rules")),
            Command(ActionId.LENGTH, "g", self._change_length, length),
        ]

    def _bot_dialog(self) -> Dialog:
        hints: dict[Level, str] = {
            "easy": _("Plays whatever fits."),
            "normal": _("Plays soundly, and now and then forgets its UNO."),
            "hard": _("Counts cards, bluffs, and forgets nothing."),
        }
        items = [
            Item(level, _(words.LEVELS[level]), partial(self.context.ask, AddBot(level)), hint)
            for level, hint in hints.items()
        ]
        return choice(_("Add a bot"), items, highlighted=1)

    def _change_length(self) -> None:
        """Switch between one round and a match to the target."""
        preset, rules = self.table.preset, self.table.rules
        if rules.scoring != "none":
            self._scoring, changed = rules.scoring, with_scoring(rules, "none")
        else:
            usual = "lowest" if PRESETS[preset].scoring == "lowest" else "winner"
            changed = with_scoring(rules, self._scoring or usual)
        if changed == rules:
            self.context.refuse_with(_("These rules fix the length; change them under rules."))
        else:
            self.context.ask(SetRules(preset, changed))

    def display(self) -> Display:
        table = self.table
        people = [self._person(person, seat) for seat, person in enumerate(table.seats)]
        people += [self._person(person, None) for person in table.spectators]
        invitations = tuple(
            replace(each.invitation, reach=self._reach(each.invitation))
            for each in copyables(self.context.situation)
            if not table.heat
        )
        lobby = Lobby(
            invitations,
            (*self._notices(), *self._about_the_host()),
            tuple(people),
            self._rules(),
            is_hosted_here=self.context.situation.hosting is not None,
            awaits_start=self._bot_offer.is_made
            or (self.is_owner and not (table.starts_with or table.rules.clash(len(table.seats)))),
        )
        return Display(
            stage="lobby", prompt=self._prompt(), lobby=lobby, standings=standings_of(table)
        )

    def _reach(self, invitation: Invitation) -> Line:
        """From where an invitation can be used. Nothing, while a notice says more."""
        invite, hosting = self.context.situation.invite, self.context.situation.hosting
        if invite is None or (hosting and hosting.relays == "dialling"):
            return []
        match invitation.action:
            case ActionId.COPY_INVITE if invite_reach(invite) == "anywhere":
                return [(who_can_join(invite), "good")]
            case ActionId.COPY_INVITE:
                limit = who_can_join(invite)
                if self._can_use_a_relay():
                    advice = _("For others, choose “{button}”.", button=_("invite anywhere"))
                    limit += self.context.worded(" " + advice, "")
            case ActionId.COPY_SSH if hosting:
                limit = door_limit(hosting.ssh_host, invite)
            case ActionId.COPY_LINK:
                limit = link_limit(invitation.text, invite)
            case _:
                limit = ""
        return [(limit, "warning")] if limit else []

    def _notices(self) -> tuple[Line, ...]:
        hosting = self.context.situation.hosting
        notices: list[Line] = []
        if self.table.closed:
            notices = [sentence("The table is closed to newcomers.", "warning")]
        if hosting and hosting.relays == "dialling":
            notices = [sentence("Reaching the relay…", "dim")]
        invite = self.context.situation.invite
        is_on_a_relay = hosting and hosting.relays == "in use" and not self.table.closed
        has_link = self.context.situation.link or (hosting and hosting.web_link)
        if invite and is_on_a_relay and not has_link:
            notices.append([(what_a_phone_needs(invite), "dim")])
        if hosting and invite and (warning := login_warning()):
            notices.append([(warning, "warning")])
        return tuple(notices)

    def _about_the_host(self) -> tuple[Line, ...]:
        """Whether someone who could see all the hands holds a seat."""
        table = self.table
        if self.context.situation.hosting:
            return ()
        names = listed(each.name for each in table.seats if each.id in table.hosts)
        if not names:
            return (sentence("The host's machine sees every hand, and has no seat.", "dim"),)
        seated = N_("The host's machine sees every hand. Playing from it: {names}.")
        return (sentence(seated, "dim", names=names),)

    def _person(self, person: Person, seat: int | None) -> PersonRow:
        table = self.table
        teams = table.rules.teams and not table.rules.clash(len(table.seats))
        bot = _(words.LEVELS[person.level]) if person.level else _("bot")
        notes = [
            _("you") if person.id == table.you else "",
            _("host") if person.id in table.hosts and not self.context.situation.hosting else "",
            _("owner") if person.id == table.owner else "",
            bot if person.kind != "person" else "",
            _("away") if person.away else "",
            "" if seat is not None else _("waiting") if person.wants_seat else _("watching"),
            words.team(seat, len(table.seats)) if teams and seat is not None else "",
        ]
        role = "strong" if person.kind == "person" and seat is not None else "text"
        number = None if seat is None else seat + 1
        return PersonRow(number, person.name, role, listed(filter(None, notes)))

    def _rules(self) -> tuple[Paragraph, ...]:
        preset, rules = self.table.preset, self.table.rules
        said_by_the_length = ("scoring", "target") if rules.scoring == "none" else ("target",)
        title = [(words.preset_title(preset), "strong"), (f", {words.length(rules)}", "text")]
        return (
            Paragraph(title),
            Paragraph([(_(words.PRESETS[preset][1]), "dim")]),
            *(
                Paragraph([(words.meaning(option, value, rules), "warning")], BULLET)
                for option, value in differences(rules, PRESETS[preset]).items()
                if option not in said_by_the_length
            ),
        )

    def _prompt(self) -> Line:
        table, worded = self.table, self.context.worded
        if table.heat:
            late = listed(each.name for each in table.seats if each.away and not each.stand_in)
            return sentence("Waiting for {names}.", names=late) if late else []
        if table.seat is None and table.me.wants_seat and not self.is_owner:
            return spectator_note(table)
        if self._bot_offer.is_made:
            with_key = _("Wait for others, or press enter to play with bots.")
            return [(worded(with_key, _("Wait for others, or play with bots.")), "strong")]
        if self.context.situation.knows_hall and len(table.seats) < 2 and not table.starts_with:
            return sentence("Those in the hall can see this table. Waiting for players…")
        if table.starts_with:
            count = str(table.starts_with)
            return sentence("The match starts when {count} seats are taken.", count=count)
        if not self.is_owner:
            return sentence("Waiting for {name} to start the match.", name=self.owner_name or "…")
        if clash := table.rules.clash(len(table.seats)):
            return [(refusal(clash), "text")]
        if self.context.situation.is_local:
            return [(worded(_("Press enter to deal."), _("Start when you like.")), "strong")]
        with_key = _("Press enter when everyone is here.")
        return [(worded(with_key, _("Start when everyone is here.")), "strong")]
