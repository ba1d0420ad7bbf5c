"""A replay: a match's record, stepped through at a table after the match, or on its own."""

from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from uno_protocol.moves import Play
from uno_protocol.record import MatchRecord
from uno_protocol.table import Person
from uno_tui.coach.mistakes import Mistake
from uno_tui.controller import menu
from uno_tui.controller.animations import animate
from uno_tui.controller.board import board_of, faces, score_sheet_of
from uno_tui.controller.commands import Act, Command, cursor_key
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId, Display, Replay
from uno_tui.controller.hand_order import ORDERS, with_hand_in
from uno_tui.controller.log import Log
from uno_tui.controller.review import ReviewController
from uno_tui.dialogs.stack import Dialog, Item, choice, reading
from uno_tui.replay.checking import check_match
from uno_tui.replay.highlights import highlights
from uno_tui.replay.playback import frames
from uno_tui.text.language import _
from uno_tui.text.lines import Paragraph, sentence
from uno_tui.text.review import advice, evidence
from uno_tui.text.rules import preset_title
from uno_tui.text.share import describe_highlight, result_lines

STEP_S = 0.8
_STEPS_IN_THE_LOG = 60
_LAST_STEP = -1


class Position(NamedTuple):
    """A place in a match, and from where it is seen."""

    round: int = 1
    step: int = 0
    """How many steps of the round have been made."""
    seat: int | None = None
    """None shows all hands open."""


def end_of(record: MatchRecord) -> Position:
    return Position(len(record.rounds), len(record.rounds[-1].steps.splitlines()))


class ReplayController:
    """The controller's part for a replay. Raises Flaw for a record that does not add up.

    A screen begins at the deal, and runs a step at a time. A listener reads at a pace of their own,
    so they are told a whole round at once.
    """

    def __init__(self, context: Context, review: ReviewController, at: Position | None) -> None:
        check_match(record := review.record)
        self.is_open = True
        self._context, self._record, self._review = context, record, review
        self._ends_with_review = False
        self._people = [Person(n, each.name, each.kind) for n, each in enumerate(record.players)]
        self._moments = highlights(record)
        self._next_step_at: float | None = None
        self._at = at or Position()
        self._frames = frames(record, self._at.round, self._at.seat)
        self._news_from = self._at.step
        """The first of the steps that led here from where the player was."""
        if self._context.is_heard and at is None:
            self._hear_round(1)

    def stand_behind_review(self) -> None:
        """Open the review at once, and close when it is left."""
        self._ends_with_review = True
        self._open_review()

    def _open_review(self) -> None:
        self._next_step_at = None
        self._review.open(self._show_mistake)

    def _show_mistake(self, mistake: Mistake, seat: int) -> None:
        self._go_to(Position(mistake.round, mistake.step, seat))

    def update(self) -> None:
        self._review.update()
        if self._ends_with_review and not self._review.is_open:
            self.close()
        if self._next_step_at is not None and self._context.now >= self._next_step_at:
            self._next_step_at = self._context.now + STEP_S
            self._forward()

    def wake_at(self) -> float | None:
        return self._next_step_at

    def seek(self, step: int) -> None:
        if 0 <= step < len(self._frames):
            self._go_to(self._at._replace(step=step))

    def _go_to(self, to: Position) -> None:
        round = max(1, min(to.round, len(self._record.rounds)))
        if (round, to.seat) != (self._at.round, self._at.seat):
            self._frames = frames(self._record, round, to.seat)
        self._at = Position(round, to.step % len(self._frames), to.seat)
        self._news_from = self._at.step
        if self._is_at_the_end:
            self._next_step_at = None

    def _jump(self, round: int, step: int = 0) -> None:
        self._go_to(self._at._replace(round=round, step=step))

    @property
    def _is_at_a_result(self) -> bool:
        return self._at.step == len(self._frames) - 1

    @property
    def _is_at_the_end(self) -> bool:
        return self._is_at_a_result and self._at.round == len(self._record.rounds)

    def _forward(self) -> None:
        if not self._is_at_a_result:
            self.seek(self._at.step + 1)
            view, _hands, events = self._frames[self._at.step]
            for event in events:
                animate(self._context, event, self._record.names, view.turn)
        elif not self._is_at_the_end:
            self._jump(self._at.round + 1)

    def _back(self) -> None:
        if self._at.step == 0 and self._at.round > 1:
            self._jump(self._at.round - 1, _LAST_STEP)
        else:
            self.seek(self._at.step - 1)

    def _run_or_pause(self) -> None:
        if self._is_at_the_end:
            self._jump(1)
        is_paused = self._next_step_at is None
        self._next_step_at = self._context.now + STEP_S if is_paused else None

    def _hear_round(self, round: int, first_step: int = 0) -> None:
        self._jump(round, _LAST_STEP)
        self._news_from = first_step

    def _next_seat(self) -> None:
        order = [None, *range(len(self._people))]
        self._go_to(self._at._replace(seat=order[(order.index(self._at.seat) + 1) % len(order)]))

    def _next_moment(self) -> int:
        """The index of the first moment after this position. After the last comes the first."""
        places = [(each.round, each.step) for each in self._moments]
        return bisect_right(places, (self._at.round, self._at.step)) % len(places)

    def commands(self) -> list[Command]:
        at, worded, moment = self._at, self._context.worded, self._moments[self._next_moment()]

        def lettered(id: ActionId, key: str, act: Act, label: str) -> Command:
            """Where there is a chat it takes every letter, so a screen shows the button alone."""
            has_chat = self._context.situation.table or self._context.situation.hall
            return Command(id, key, act, label, shown_as=None if has_chat else key)

        back, on = worded(_("back"), _("previous move")), worded(_("on"), _("next move"))
        rounds = _("round") if len(self._record.rounds) > 1 else ""
        return [
            Command(ActionId.STEP_BACK, "left b", self._back, back, shown_as="←"),
            Command(ActionId.STEP_ON, "right f", self._forward, on, shown_as="→"),
            *self._running(),
            lettered(ActionId.ROUNDS, "r", self._asking(self._rounds_dialog), rounds),
            lettered(ActionId.MOMENTS, "m", self._asking(self._moments_dialog), _("moments")),
            lettered(ActionId.NEXT_SEAT, "v", self._next_seat, _("view")),
            *self._ways_out(lettered(ActionId.REVIEW, "g", self._open_review, _("review"))),
            Command(ActionId.COPY_RESULT, "c", self._copy_result),
            Command(
                ActionId.HELP, "h f1 ?", self._asking(self._help_dialog), _("help"), group="general"
            ),
            cursor_key("n", partial(self._jump, moment.round, moment.step)),
            cursor_key("pageup", partial(self._jump, at.round - 1)),
            cursor_key("pagedown", partial(self._jump, at.round + 1)),
            cursor_key("home", partial(self._jump, at.round)),
            cursor_key("end", partial(self._jump, at.round, _LAST_STEP)),
        ]

    def _ways_out(self, review: Command) -> list[Command]:
        """From a mistake, the way back leads to the list of them."""
        leave = partial(Command, ActionId.LEAVE, "q escape")
        if self._review.is_at_a_mistake:
            return [leave(review.act, _("to the review"), urgent=self._context.is_heard)]
        return [
            review,
            leave(self.close, _("close"), urgent=self._context.is_heard and self._is_at_the_end),
        ]

    def _running(self) -> list[Command]:
        at = self._at
        if not self._context.is_heard:
            label = _("run") if self._next_step_at is None else _("pause")
            return [Command(ActionId.RUN, "space enter", self._run_or_pause, label)]
        if self._is_at_the_end:
            return []
        if self._is_at_a_result:
            label, hear = _("next round"), partial(self._hear_round, at.round + 1)
        else:
            label = _("the rest of the round")
            hear = partial(self._hear_round, at.round, at.step + 1)
        return [Command(ActionId.RUN, "enter", hear, label, urgent=True)]

    def close(self) -> None:
        self.is_open = False
        self._review.close()

    def _asking(self, build: Callable[[], Dialog]) -> Act:
        """What opens a question, for which the replay stops, and which closes with it."""

        def ask() -> None:
            self._next_step_at = None
            self._context.dialogs.open(build, lambda: self.is_open)

        return ask

    def _help_dialog(self) -> Dialog:
        record = self._record
        return menu.help_dialog(record.preset, record.rules, self._context.profile.medium)

    def _rounds_dialog(self) -> Dialog:
        items = []
        for number, each in enumerate(self._record.rounds, 1):
            scores = " / ".join(map(str, each.scores))
            label = _("Round {round}: {scores}", round=number, scores=scores)
            items.append(Item(str(number), label, partial(self._jump, number)))
        return choice(_("Jump to"), items, highlighted=self._at.round - 1)

    def _moments_dialog(self) -> Dialog:
        several_rounds = len(self._record.rounds) > 1
        items = [
            Item(
                str(index),
                describe_highlight(each, self._record.names),
                partial(self._jump, each.round, each.step),
                _("round {round}", round=each.round) if several_rounds else "",
            )
            for index, each in enumerate(self._moments)
        ]
        return choice(_("Jump to"), items, highlighted=self._next_moment())

    def _copy_result(self) -> None:
        """A terminal shows it too, since not every one lets a program copy."""
        context, result = self._context, result_lines(self._record)
        context.copy("\n".join(result))
        if context.has_keys:
            lines = [*([(line, "text")] for line in result), [], context.feedback]
            self._asking(lambda: reading("UNO", map(Paragraph, lines)))()
            context.feedback = []

    def display(self) -> Display:
        record, (round, step, seat) = self._record, self._at
        view, hands, _events = self._frames[step]
        order = ORDERS[self._context.profile.settings.sort]
        view = with_hand_in(order, view)
        hands = tuple(tuple(sorted(hand, key=order)) for hand in hands)
        steps, log = len(self._frames) - 1, Log()
        first = self._news_from if self._context.is_heard else max(0, step - _STEPS_IN_THE_LOG)
        for frame in self._frames[first : step + 1]:
            for event in frame.events:
                log.tell(event, record.names, seat)
        viewer = "" if seat is None else record.names[seat]
        prompt = sentence("As {name} saw it", "dim", name=viewer) if viewer else []
        board, note = None if view.result else board_of(self._people, view), []
        if self._review.covers_the_replay:
            prompt = []  # A terminal would repeat it under the list, which needs the room.
        elif board and (mistake := self._review.mistake_at(round, step)):
            prompt, note = advice(mistake, record.names), evidence(mistake)
            if isinstance(mistake.better, Play) and view.my_turn:
                board = replace(board, cursor=view.hand.index(mistake.better.cards[0]))
        return Display(
            stage="scores" if view.result else "play",
            title_parts=(
                _("round {round}", round=f"{round}/{len(record.rounds)}"),
                f"{step}/{steps}",
                preset_title(record.preset),
            ),
            prompt=prompt,
            note=note,
            board=board,
            scores=score_sheet_of(self._people, view, round) if view.result else None,
            replay=Replay(
                round,
                step,
                steps,
                seat,
                moments=tuple(each.step for each in self._moments if each.round == round),
                is_running=self._next_step_at is not None,
                hands=tuple(map(faces, hands)) if seat is None and not view.result else (),
                log=log.entries(),
            ),
        )
