"""A guest's bot in a club's hall: it signs up for the tournament, and stays for the result."""

from uno_protocol.club_queries import Scoreboard, TournamentQuery
from uno_protocol.hall import HallView
from uno_protocol.problem import Problem
from uno_protocol.requests import SignUp
from uno_tui.client.club_downloads import ClubAnswered
from uno_tui.client.validation import validated_scoreboard
from uno_tui.runtime.playing.guest import Guest


class BotEntry:
    def __init__(self, guest: Guest) -> None:
        self.result: Scoreboard | None = None
        self._guest = guest
        self._entered: int | None = None
        """The tournament's id."""

    def note_place(self) -> None:
        """A bot that is started again may be taken straight to its table."""
        table = self._guest.table
        if table and table.heat:
            self._entered = table.heat.tournament

    def hear(self, answered: ClubAnswered) -> Problem | None:
        """Take the result. Returns why there is none."""
        if isinstance(answered.answer, Scoreboard) and answered.answer.is_over:
            self.result = validated_scoreboard(answered.answer)
        return None if self.result else Problem("tournament_called_off")

    def act(self, hall: HallView) -> None:
        """Raises a Problem if there is no tournament for this bot, and none is to come."""
        guest, brief = self._guest, hall.tournament
        if brief and brief.is_entered and self._entered is None:
            self._entered = brief.id
        if self._entered is not None:
            if brief is None or brief.id != self._entered or brief.stage == "over":
                if not guest.client.downloads.queries:
                    guest.query(TournamentQuery(self._entered))
                return
            if brief.your_table:
                guest.go_to(brief.your_table)
        if brief and brief.may_enter:
            guest.ask(SignUp(True))
        elif not (brief and (brief.is_entered or brief.starts_with)):
            raise Problem("bot_not_entered")
