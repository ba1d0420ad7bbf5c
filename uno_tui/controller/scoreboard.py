"""The whole standings of a tournament, present or past, which are fetched when they are opened."""

from collections.abc import Sequence

from uno_protocol.club_queries import Scoreboard, TournamentQuery
from uno_protocol.tournament import LEADERS, EntrantRow
from uno_tui.client.club_downloads import ClubAnswered
from uno_tui.client.validation import validated_scoreboard
from uno_tui.controller.context import Context
from uno_tui.dialogs.questions import Option, Reading, Standings
from uno_tui.dialogs.stack import Dialog
from uno_tui.runtime.playing.guest_events import GuestEvent
from uno_tui.text import tournament as words
from uno_tui.text.language import _
from uno_tui.text.lines import BULLET, Paragraph, text_of


def standings_of(rows: Sequence[EntrantRow], own: EntrantRow | None, is_over: bool) -> Standings:
    return Standings(
        _("Tournament"),
        (_("Points"), _("Wins")),
        tuple((each.name, str(each.points), str(each.wins)) for each in rows),
        places=tuple(each.place for each in rows),
        own_row=rows.index(own) if own in rows else None,
        has_podium=is_over and len(rows) >= LEADERS,
    )


class ScoreboardScreen:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.result_read: int | None = None
        """The id of the last finished tournament that was shown."""
        self._id = 0
        self._board: Scoreboard | None = None
        self._is_answered = False
        self._question: int | None = None

    def open(self, id: int) -> None:
        self._id, self._board, self._is_answered = id, None, False
        self._question = self._context.dialogs.open(self._dialog)
        self.refresh()

    def refresh(self) -> None:
        """Fetch the standings again, if they are being read."""
        if self._context.dialogs.is_showing(self._question):
            self._context.ask(TournamentQuery(self._id))

    def hear(self, event: GuestEvent) -> None:
        if isinstance(event, ClubAnswered) and event.query == TournamentQuery(self._id):
            board, self._is_answered = event.answer, True
            self._board = validated_scoreboard(board) if isinstance(board, Scoreboard) else None
            if self._board and self._board.is_over:
                self.result_read = self._id

    def _dialog(self) -> Dialog:
        if (board := self._board) is None:
            text = _("There is no tournament on.") if self._is_answered else _("Asking the host…")
            return Dialog(Reading(title=_("Tournament"), paragraphs=(Paragraph([(text, "dim")]),)))
        own = board.rows[board.own_row] if board.rows and board.own_row is not None else None
        result = "\n".join(words.result_lines(board)) if board.is_over else ""
        winner = _("{name} wins the tournament", name=board.rows[0].name) if result else ""
        button = Option("copy", _("copy the result"), key="tab", copies=result)
        reading = Reading(
            title=winner or _("Tournament"),
            standings=standings_of(board.rows, own, board.is_over) if board.rows else None,
            paragraphs=(
                *(Paragraph([(each, "text")]) for each in words.beyond_points(board)),
                Paragraph([(words.terms_line(board.terms), "strong")], is_heading=True),
                *(
                    Paragraph([(each, "dim")], BULLET)
                    for each in words.how_it_is_decided(board.terms)
                ),
            ),
            notice=text_of(self._context.feedback) if result else "",
            buttons=(button,) if result else (),
        )
        return Dialog(
            reading, {"copy": lambda _value: self._context.copy(result)} if result else {}
        )
