"""After a round, the hands and the scores. After a match, the ranking, the dare and a rematch."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from uno_protocol.limits import LINE_CHARACTERS
from uno_protocol.problem import BadInput
from uno_protocol.record import MatchRecord
from uno_protocol.requests import PickDare, Ready, Request, Say, Start, ToLobby
from uno_protocol.table import TableView
from uno_protocol.text import plain
from uno_protocol.view import Result
from uno_tui.controller.board import score_sheet_of
from uno_tui.controller.commands import Act, Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId, Display, Remark
from uno_tui.controller.effects import Moment
from uno_tui.controller.last_result import LastResult
from uno_tui.controller.leaving import leave
from uno_tui.controller.spectating import spectator_note
from uno_tui.controller.stage import RoundStage
from uno_tui.controller.standings import standings_of
from uno_tui.dialogs.stack import Dialog, Item, choice, text_entry
from uno_tui.replay.checking import Verdict
from uno_tui.replay.totals import scores_by_round
from uno_tui.text.dares import DARES, dare_text
from uno_tui.text.language import _, colon, listed, spoken
from uno_tui.text.lines import Line, sentence, text_of
from uno_tui.text.share import moment_line
from uno_tui.text.verdicts import verdict_line

SURPRISE_S = 0.7
"""A round ends without warning, and the key that was meant for a card must not skip the scores."""


class ScoresStage(RoundStage):
    def __init__(self, context: Context, table: TableView) -> None:
        super().__init__(context, table)
        context.hold_keys(SURPRISE_S)
        headline = text_of(score_sheet_of(table.seats, self.view, table.round).headline)
        winner = self.result.winners[0] if self.result.winners else self.view.round_winner
        context.animate(Moment("win", winner, headline))
        self._dare_is_logged = False
        self._moments: dict[str, str] = {}
        self._last_result = LastResult(context)

    @property
    def result(self) -> Result:
        assert self.view.result is not None
        return self.view.result

    @property
    def _record(self) -> MatchRecord | None:
        """The record of this match, once it has arrived."""
        record = self.context.situation.record
        return record if record and record.tag == self.table.match else None

    @property
    def _verdict(self) -> Verdict | None:
        """What the check of this round's deal showed, once it is done."""
        verdict = self.context.situation.verdict
        return verdict if self._record and verdict and verdict.round == self.table.round else None

    def conclude_update(self) -> None:
        if self.table.dare is not None and not self._dare_is_logged:
            self._dare_is_logged = True
            self.context.log.add("notice", self._dare)

    def _dare_is_due(self) -> bool:
        return self.table.rules.forfeit and bool(self.result.losers) and self.table.dare is None

    def needs_player(self) -> bool:
        return self.is_current and self._dare_is_due() and self.table.seat in self.result.winners

    def commands(self) -> list[Command]:
        commands = [*self._ways_on(), *self.spectator_commands()]
        if self._record:
            commands += self._last_result.commands("c")
        if self.table.stage == "over" and not self.table.heat:
            quit = self.context.if_meant(partial(leave, self.context))
            commands.append(Command(ActionId.LEAVE, "q", quit, _("leave")))
        return commands

    def _moment(self, record: MatchRecord) -> str:
        """Finding the moment of the match replays all of it, so that is done once a language."""
        if spoken() not in self._moments:
            self._moments[spoken()] = moment_line(record)
        return self._moments[spoken()]

    def _ways_on(self) -> Iterator[Command]:
        context, table = self.context, self.table

        def asking(request: Request) -> Act:
            return context.if_meant(partial(context.ask, request))

        if self.needs_player():
            pick = partial(context.dialogs.open, self._dare_dialog, self.needs_player)
            yield Command(ActionId.DARE, "enter", context.if_meant(pick), _("pick a dare"), True)
        elif self._dare_is_due() or (table.heat and table.stage == "over"):
            return
        elif table.stage == "over" and self.is_owner:
            yield Command(ActionId.START, "enter", asking(Start()), _("rematch"), urgent=True)
            yield Command(ActionId.TO_LOBBY, "b", asking(ToLobby()), _("to the lobby"))
        elif table.seat is not None and not table.me.ready:
            label = _("next round") if table.stage == "scores" else _("ready for more")
            yield Command(ActionId.READY, "enter", asking(Ready(table.round)), label, urgent=True)

    def _dare_title(self) -> str:
        return _("A dare for {names}", names=self._names(self.result.losers))

    def _dare_dialog(self) -> Dialog:
        own = partial(self.context.dialogs.open, self._own_dare_dialog)
        items = [Item("own", _("Type one of your own"), own)]
        items += [
            Item(str(number), _(dare), partial(self.context.ask, PickDare(number)))
            for number, dare in enumerate(DARES)
        ]
        return choice(self._dare_title(), items)

    def _own_dare_dialog(self) -> Dialog:
        """It stays open when the time for a dare is up, so that what was typed is not lost."""
        too_late = _("The time is up, so this goes to the chat.")
        text = _("Keep it kind.") if self.needs_player() else too_late
        return text_entry(self._dare_title(), text, self._pick_own_dare)

    def _pick_own_dare(self, typed: str) -> None:
        if len(typed) > LINE_CHARACTERS:
            raise BadInput("line_too_long", limit=LINE_CHARACTERS)
        if not plain(typed):
            raise BadInput("empty_line")
        self.context.ask((PickDare if self.needs_player() else Say)(plain(typed)))

    def _dare(self) -> Line:
        if self.table.dare is None:
            return []
        return [(colon(self._dare_title()), "warning"), (dare_text(self.table.dare), "strong")]

    def _names(self, seats: tuple[int, ...]) -> str:
        return listed(self.table.names[seat] for seat in seats)

    def display(self) -> Display:
        table, record = self.table, self._record
        sheet = score_sheet_of(table.seats, self.view, table.round)
        sheet = replace(sheet, remarks=tuple(self._remarks()), awaits_check=self._verdict is None)
        if record and record.winners:
            sheet = replace(sheet, moment=self._moment(record))
        if record and len(record.rounds) > 1:
            history = scores_by_round(record.names, [each.scores for each in record.rounds])
            sheet = replace(sheet, history=history)
        one_more = table.last_round and table.stage == "scores"
        return Display(
            stage="over" if table.stage == "over" else "scores",
            prompt=self._prompt(),
            note=sentence("The next round is the last.", "warning") if one_more else [],
            scores=sheet,
            standings=() if table.heat else standings_of(table),
        )

    def _remarks(self) -> Iterator[Remark]:
        table, situation = self.table, self.context.situation
        if verdict := self._verdict:
            yield Remark(verdict_line(verdict), is_aside=not verdict.raises_doubt)
        else:
            yield Remark(sentence("Checking the deal…", "dim"))
        if situation.door and situation.door.kind == "ssh":
            yield Remark(
                sentence("You play by SSH, so this check ran on the host's machine.", "dim")
            )
        elif situation.door:
            yield Remark(
                sentence("You play in a browser, so this check ran on the host's machine.", "dim")
            )
        if table.dare is not None:
            yield Remark(self._dare(), is_aside=False)
        if table.seat is None and table.me.wants_seat:
            yield Remark(spectator_note(table))

    def _prompt(self) -> Line:
        table, result, worded = self.table, self.result, self.context.worded
        if self.needs_player():
            return sentence("Pick a dare for {names}.", "accent", names=self._names(result.losers))
        if self._dare_is_due():
            return sentence("Waiting for a dare from {names}.", names=self._names(result.winners))
        if table.stage == "over" and self.is_owner:
            return [(worded(_("Press enter for a rematch."), _("A rematch?")), "strong")]
        if table.stage == "over" and table.heat:
            return sentence("Back to the hall in a moment.")
        if table.stage == "over":
            owner = self.owner_name
            return sentence("{name} can start a rematch.", name=owner) if owner else []
        if table.seat is not None and not table.me.ready:
            with_key = _("Press enter for the next round.")
            return [(worded(with_key, _("Ready for the next round?")), "strong")]
        reading = listed(
            each.name
            for each in table.seats
            if each.kind == "person" and not (each.ready or each.away or each.stand_in)
        )
        return sentence("Waiting for {names}.", names=reading) if reading else []
