"""When a replay or a review takes the table's place, and when it gives that place back."""

from functools import partial

from uno_protocol.problem import Problem
from uno_protocol.record import MatchRecord
from uno_tui.coach.review import Subject
from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Leave
from uno_tui.controller.replay import Position, ReplayController, end_of
from uno_tui.controller.review import ReviewController
from uno_tui.controller.stage import StageController
from uno_tui.runtime.reviewing import News
from uno_tui.text.language import _, using


class LookingBack:
    """The controller's part for a past match. It holds the replay that is open, if one is."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.shown: ReplayController | None = None
        self._review: ReviewController | None = None
        """That of the match last replayed. It outlasts the replay, so no work is done twice."""

    def replay(self, record: MatchRecord, at: Position | None = None) -> None:
        """Show a match in the table's place, until it is closed or the table wants the player."""
        if self._review is None or self._review.record != record:
            self._review = ReviewController(self._context, record)
        self._review.close()
        try:
            self.shown = ReplayController(self._context, self._review, at)
        except Problem as flaw:
            self._context.warn(flaw)
        self._context.cursor = None

    def review(self, record: MatchRecord) -> None:
        """Show the review of a match, over the end of its replay."""
        self.replay(record, end_of(record))
        if self.shown:
            with using(self._context.profile.locale):
                self.shown.stand_behind_review()

    def wanted_review(self) -> Subject | None:
        """The round that should now be under review, of which `hear_of_review` is to be told."""
        return self._review.wanted() if self.shown and self._review else None

    def hear_of_review(self, news: News) -> None:
        assert self._review is not None
        self._review.hear(news)

    def update(self, stage: StageController | None, has_a_place: bool) -> None:
        """A replay makes way for the next match, and for all else that the player must not miss."""
        context, replay = self._context, self.shown
        if replay is None:
            return
        replay.update()
        if stage and (not self._is_between_matches(stage) or context.situation.farewell):
            replay.close()
        if not replay.is_open:
            self.shown, context.cursor = None, None
            context.hold_keys()
            if not has_a_place:
                context.effects.append(Leave())

    def offer(self, stage: StageController) -> list[Command]:
        """The buttons for the match last played here, the only one that a guest is sent."""
        record, table = self._context.situation.record, self._context.situation.table
        if not (record and table and self._is_between_matches(stage)):
            return []
        is_whole = table.stage == "lobby" or (record.tag == table.match and bool(record.winners))
        watch = partial(self.replay, record)
        commands = [Command(ActionId.REPLAY, "p", watch, _("watch the replay"), enabled=is_whole)]
        if table.stage == "over":
            review = partial(self.review, record)
            commands.append(Command(ActionId.REVIEW, "g f8", review, _("review"), enabled=is_whole))
        return commands

    def _is_between_matches(self, stage: StageController) -> bool:
        table = self._context.situation.table
        return table is not None and table.stage in ("lobby", "over") and not stage.needs_player()
