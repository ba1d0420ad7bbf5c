"""The controller: updates, intents and the time in; a display, effects and requests out."""

from collections.abc import Iterable
from functools import partial
from math import ceil

from msgspec.structs import replace

from uno_protocol.address import Address
from uno_protocol.problem import Problem
from uno_protocol.requests import HandOver, Rename, Say
from uno_protocol.table import Standing, TableView
from uno_tui.client.client import NewEntry, RequestAnswered
from uno_tui.controller import intents, leaving, menu, stand_in, status
from uno_tui.controller.club import ClubScreens
from uno_tui.controller.commands import Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import Action, ActionId, Display
from uno_tui.controller.effects import Effect, Leave, OpenChat
from uno_tui.controller.hall import HallController
from uno_tui.controller.inline_choice import inline_commands
from uno_tui.controller.keyboard import Keyboard
from uno_tui.controller.keys import latin
from uno_tui.controller.lobby import LobbyStage
from uno_tui.controller.local_requests import AnyRequest
from uno_tui.controller.looking_back import LookingBack
from uno_tui.controller.play import PlayStage
from uno_tui.controller.profile import Profile, preferences_of
from uno_tui.controller.replay import ReplayController
from uno_tui.controller.scores import ScoresStage
from uno_tui.controller.situation import Situation
from uno_tui.controller.stage import StageController
from uno_tui.controller.standings import recap
from uno_tui.controller.takeover import Takeover
from uno_tui.controller.talk import Talk
from uno_tui.controller.tournament import TournamentScreens
from uno_tui.controller.unsent_lines import UnsentLines
from uno_tui.dialogs.answers import Answer, Back
from uno_tui.dialogs.questions import modal
from uno_tui.dialogs.stack import Item
from uno_tui.replay.checking import Verdict
from uno_tui.runtime.playing.guest_events import GuestEvent
from uno_tui.text.language import _, using
from uno_tui.text.reach import connected_through
from uno_tui.text.verdicts import verdict_in_log

_STAGES = {"lobby": LobbyStage, "play": PlayStage, "scores": ScoresStage, "over": ScoresStage}


class Controller:
    """One player's stay at a table, in a club or at a replay. It works in their language."""

    def __init__(self, profile: Profile) -> None:
        self._context = Context(profile)
        self._stage: StageController | None = None
        self._hall: HallController | None = None
        self._held_back: list[Problem] = []
        """Why the player is being sent elsewhere. They are told when they are there."""
        self.looking_back = LookingBack(self._context)
        self._talk = Talk(self._context)
        self._takeover = Takeover(self._context)
        self._club = ClubScreens(self._context, self.looking_back.replay)
        self._tournament = TournamentScreens(self._context, self._club.scoreboard)
        self._keyboard = Keyboard(self._context)
        self._unsent = UnsentLines(self._context)
        self._broker: Address | None = None
        self._tally: tuple[Standing, ...] = ()

    def update(self, situation: Situation, events: Iterable[GuestEvent], now: float) -> None:
        """Take the latest state of the table, and what has happened since the last."""
        context, table = self._context, situation.table
        newly_dismissed = situation.farewell is not context.situation.farewell
        with using(context.profile.locale):
            before, under_cursor = context.situation.table, self._under_cursor()
            has_moved = situation.stay != context.situation.stay
            if situation.waiting and not context.situation.waiting:
                context.feedback = []  # On a small screen it would stand in the place of the alert.
            context.situation, context.now = situation, now
            if situation.farewell and not (table and table.stage == "over"):
                if newly_dismissed:
                    context.effects.append(Leave())
                return
            if has_moved:
                self._forget_the_place()
            is_arriving = not self._has_a_place
            if hall := situation.hall:
                self._hall = self._hall or HallController(context, hall)
                self._hall.update(hall)
            if table:
                self._tally = table.tally or self._tally
                self._follow(table)
            if table and before and _differs(table, before):
                context.withdraw_refusal()
            self.looking_back.update(self._stage, self._has_a_place)
            self._note_broker(situation.broker)
            self._tournament.update()
            context.dialogs.close_outdated()
            self._takeover.update()
            if self._has_a_place:
                self._club.update()
            for event in events:
                self._hear(event)
                self._club.hear(event)
                if isinstance(event, NewEntry) and table and not is_arriving:
                    self._talk.hear(event.entry, table)
                    self._takeover.hear(event.entry)
                    self._tournament.hear(event.entry)
                if isinstance(event, NewEntry) and hall and not is_arriving:
                    self._talk.listen_for(hall.you.name, event.entry)
            while self._held_back and not situation.is_moving:
                context.warn(self._held_back.pop(0))
            if is_arriving and (hall or has_moved):
                context.hold_keys()
            self._unsent.send_next()
            if self._under_cursor() != under_cursor and not is_arriving:
                context.cursor = None
                context.hold_keys()
            if self._stage:
                self._stage.conclude_update()

    def handle(self, intent: intents.Intent, now: float) -> None:
        """Do what the player means, if it can be done now."""
        context = self._context
        context.now, context.feedback = now, []
        with using(context.profile.locale):
            match intent:
                case Answer() | Back():
                    context.dialogs.handle(intent)
                case intents.Chat(text):
                    self._keyboard.undo()
                    self._unsent.add(text)
                    context.hold_keys()
                case intents.Press(key) if self._keys_can_talk and self._keyboard.may_be_text(key):
                    is_covered = modal(context.dialogs.question()) is not None
                    self._keyboard.take_text(key, [] if is_covered else self._commands())
                    return
                case intents.React(reaction):
                    self._talk.react(reaction)
                case _ if modal(context.dialogs.question()) is None:
                    self._act(intent)
            self._keyboard.confirm()

    def display(self, now: float) -> Display:
        context, situation = self._context, self._context.situation
        context.now = now
        with using(context.profile.locale):
            needed = self._stage is not None and self._stage.needs_player()
            shown = self._tournament.added_to(self._club.added_to(self._shown()))
            shown = self._talk.added_to(shown)
            return replace(
                shown,
                title=" · ".join(shown.title_parts),
                stay=situation.stay,
                is_local=situation.is_local,
                connection=_("replay") if self._replay else status.connection(situation),
                needs_player=needed,
                awaits_answer=situation.awaits_answer,
                halt=status.halt(situation),
                window_title=_("Your turn") + " - UNO" if needed else "UNO",
                alert=self._takeover.alert() or status.alert(context),
                feedback=context.feedback,
                note=self._unsent.note() or shown.note,
                chat_is_held_up=self._unsent.is_held_up and not situation.waiting,
                reactions=self._talk.reactions(),
                log=context.log.entries(),
                actions=self._actions(),
                question=context.dialogs.question(),
                preferences=preferences_of(context.profile.settings),
            )

    def _shown(self) -> Display:
        if self._replay:
            return self._replay.display()
        if self._hall:
            return self._hall.display()
        if self._stage is None:
            return Display()
        table = self._stage.table
        return replace(
            self._stage.display(),
            title_parts=status.title(table, self._context.situation.knows_hall),
            is_last_round=status.is_last_round(table),
            countdown=status.countdown(self._context),
        )

    def wake_at(self) -> float | None:
        """When the display will next change though nothing happens."""
        parts = self._stage, self._replay, self._talk, self._unsent
        times = [each.wake_at() for each in parts if each]
        if (deadline := self._context.situation.deadline) and deadline > self._context.now:
            times.append(deadline - ceil(deadline - self._context.now) + 1)
        return min(filter(None, times), default=None)

    def recap(self) -> str:
        with using(self._context.profile.locale):
            return recap(self._tally)

    def take_requests(self) -> list[AnyRequest]:
        """What is to be sent to the host."""
        requests = self._context.requests.copy()
        self._context.requests.clear()
        return requests

    def take_effects(self) -> list[Effect]:
        effects = self._context.effects.copy()
        self._context.effects.clear()
        return effects

    @property
    def _replay(self) -> ReplayController | None:
        return self.looking_back.shown

    @property
    def _has_a_place(self) -> bool:
        """Whether the player is at a table or in a hall, and so can talk."""
        return self._stage is not None or self._hall is not None

    def _forget_the_place(self) -> None:
        """Nothing that was open, said or aimed at in one place of a club counts in the next."""
        context = self._context
        if self._stage:
            self._stage.is_current = False
        self._stage = self._hall = self.looking_back.shown = None
        context.dialogs.close_all()
        context.log.clear()
        context.feedback, context.cursor = [], None

    def _follow(self, table: TableView) -> None:
        context, stage = self._context, self._stage
        was_needed = stage is not None and stage.needs_player()
        # While the next deal is prepared, what was there stays there.
        kind = _STAGES.get(table.stage) or (type(stage) if stage else LobbyStage)
        if stage is None or type(stage) is not kind or not stage.continues_with(table):
            if stage:
                stage.is_current = False
            self._stage = stage = kind(context, table)
            context.feedback, context.cursor, was_needed = [], None, False
        elif table.stage in _STAGES:
            stage.update(table)
        if stage.needs_player() and not was_needed:
            context.feedback = []
            context.ring()

    def _note_broker(self, broker: Address | None) -> None:
        if broker and broker != self._broker:
            self._broker = broker
            log = self._context.log
            log.add("notice", lambda: [(connected_through(broker), "dim")], is_aside=True)

    def _hear(self, event: GuestEvent) -> None:
        context, log, table = self._context, self._context.log, self._context.situation.table
        match event:
            case NewEntry(entry, names):
                log.tell(entry.what, names, table.seat if table else None)
                if self._stage:
                    self._stage.hear(entry)
            case Verdict():
                # The scores show it. The log keeps it if it is bad, or if they have gone already.
                if event.flaw or not isinstance(self._stage, ScoresStage):
                    log.add("notice", partial(verdict_in_log, event), is_aside=not event.flaw)
            case Problem() if context.situation.is_moving:
                self._held_back.append(event)
            case Problem():
                context.warn(event)
            case RequestAnswered(Say(text), refusal) if refusal:
                self._unsent.refused(text, refusal)
            case RequestAnswered(Rename(name), None):
                if unsaved := context.profile.change(name=name):
                    context.warn(unsaved)
            case RequestAnswered(request, refusal) if refusal:
                context.refuse(refusal)
                if isinstance(request, HandOver):
                    context.leaves_after_handover = False

    @property
    def _keys_can_talk(self) -> bool:
        """Whether a letter opens the chat. In plain mode and at a replay alone it does not."""
        return not self._context.is_heard and (self._has_a_place or not self._replay)

    def _act(self, intent: intents.Intent) -> None:
        """Handle an intent that is aimed at the table itself."""
        stand_in.take_back_on(self._context, intent)
        match intent, self._stage:
            case intents.Do(action), _:
                if command := next((each for each in self._commands() if each.id is action), None):
                    command.do()
            case intents.Press(key), _:
                self._keyboard.press(latin(key), self._commands())
            case intents.Seek(step), _ if self._replay:
                self._replay.seek(step)
            case intents.ChooseTable(id), _ if self._hall:
                self._hall.choose(id)
            case intents.PointAtTable(id), _ if self._hall:
                self._hall.point_at(id)
            case intents.CardIntent() as card, PlayStage() as stage:
                stage.use_card(card)
            case intents.ChooseMove(id), PlayStage() as stage:
                stage.choose_move(id)

    def _under_cursor(self) -> tuple[ActionId, str] | None:
        """What Enter would do, as far as the player can tell one such thing from another."""
        command = self._keyboard.under_cursor(self._commands())
        return command and (command.id, command.label if command.is_button else "")

    def _actions(self) -> tuple[Action, ...]:
        """The commands on offer. Those that are off keep their place on a screen alone."""
        commands, is_heard = self._commands(), self._context.is_heard
        under_cursor = self._keyboard.under_cursor(commands)
        return tuple(
            each.action(is_heard, focused=each is under_cursor and each.is_button)
            for each in commands
            if each.label and (each.enabled or not is_heard)
        )

    def _commands(self) -> list[Command]:
        """All that can be done now, with the buttons in the order in which they stand."""
        context = self._context
        leave = partial(leaving.leave, context)
        if self._replay:
            commands = self._replay.commands()
        elif self._hall and not context.situation.farewell:
            commands = self._tournament.among([*self._hall.commands(), *self._club.commands()])
        elif self._stage is None or context.situation.farewell:
            commands = [Command(ActionId.LEAVE, "q enter escape", leave, _("leave"))]
        else:
            commands = [*self._stage.commands(), *inline_commands(context.dialogs)]
            commands += [*self.looking_back.offer(self._stage), *self._club.commands()]
            commands += leaving.hall_commands(context, self._tournament.calls_to_hall)
        commands += self._takeover.commands() + stand_in.commands(context)
        if self._has_a_place and not context.situation.farewell:
            talk = partial(context.effects.append, OpenChat())
            # Translators: the first letters of the alphabet, since any letter opens the chat.
            commands.append(Command(ActionId.TALK, "t", talk, _("talk"), shown_as=_("abc")))
        commands.sort(key=lambda each: (each.group == "general", each.id in _PASSING))
        commands += self._talk.commands()
        if not self._replay:
            commands += menu.general_commands(context, self._menu_items)
        return commands + self._keyboard.cursor_commands(commands)

    def _menu_items(self) -> list[Item]:
        return [*self._tournament.menu_items(), *self._club.menu_items()]


_PASSING = (
    ActionId.CANCEL,
    ActionId.PLAY,
    ActionId.NUDGE,
    ActionId.HAND_TO_BOT,
    ActionId.ASK_FOR_SEAT,
    ActionId.MORE_TABLES,
    ActionId.HOST_HERE,
    ActionId.TAKE_OVER,
)
"""The buttons that come and go. They stand last, where they move no others."""


def _differs(table: TableView, other: TableView) -> bool:
    """Whether anything has changed that a refusal may have been about. Chat is no such thing."""
    return any(
        getattr(table, part) != getattr(other, part) for part in ("view", "seats", "rules", "owner")
    )
