"""The controller: updates, intents and the time in; a display, effects and requests out."""

from collections.abc import Iterable
from functools import partial
from math import ceil

from msgspec.structs import replace

from uno_protocol.address import Address
from uno_protocol.limits import LINE_CHARACTERS
from uno_protocol.problem import Problem
from uno_protocol.requests import HandOver, Say, TakeBack
from uno_protocol.table import Standing, TableView
from uno_tui.client.client import NewEntry, RequestAnswered
from uno_tui.controller import intents, leaving, menu, status
from uno_tui.controller.display import ActionId, Display
from uno_tui.controller.effects import Effect, Leave, OpenChat, ReturnLine
from uno_tui.controller.keys import StrayTyping, latin
from uno_tui.controller.lobby import LobbyStage
from uno_tui.controller.play import PlayStage
from uno_tui.controller.profile import Medium, Profile, preferences_of
from uno_tui.controller.scores import ScoresStage
from uno_tui.controller.situation import Situation
from uno_tui.controller.stage import AnyRequest, Command, Context, StageController
from uno_tui.controller.standings import recap
from uno_tui.controller.takeover import Takeover
from uno_tui.controller.talk import Talk
from uno_tui.dialogs.answers import Answer, Back
from uno_tui.dialogs.questions import inline, modal
from uno_tui.replay.checking import Verdict
from uno_tui.runtime.playing.guest_events import GuestEvent
from uno_tui.text.language import _, using
from uno_tui.text.reach import connected_through
from uno_tui.text.verdicts import verdict_in_log

_STAGES = {"lobby": LobbyStage, "play": PlayStage, "scores": ScoresStage, "over": ScoresStage}


class Controller:
    """One player's stay at one table. Each method works in that player's language."""

    def __init__(self, profile: Profile) -> None:
        self._context = Context(profile)
        self._stage: StageController | None = None
        self._talk = Talk(self._context)
        self._takeover = Takeover(self._context)
        self._stray = StrayTyping()
        self._broker: Address | None = None
        self._tally: tuple[Standing, ...] = ()

    def update(self, situation: Situation, events: Iterable[GuestEvent], now: float) -> None:
        """Take the latest state of the table, and what has happened since the last."""
        context, table = self._context, situation.table
        newly_dismissed = situation.farewell is not context.situation.farewell
        context.situation, context.now = situation, now
        with using(context.profile.locale):
            if situation.farewell and not (table and table.stage == "over"):
                if newly_dismissed:
                    context.effects.append(Leave())
                return
            is_arriving = self._stage is None
            if table:
                self._tally = table.tally or self._tally
                self._follow(table)
            self._note_broker(situation.broker)
            context.dialogs.close_outdated()
            self._takeover.update()
            for event in events:
                self._hear(event)
                if isinstance(event, NewEntry) and table and not is_arriving:
                    self._talk.hear(event.entry, table)
                    self._takeover.hear(event.entry)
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
                    self._say(text)
                case intents.React(reaction):
                    self._talk.react(reaction)
                case _ if modal(context.dialogs.question()) is None:
                    self._act(intent)

    def display(self, now: float) -> Display:
        context, situation = self._context, self._context.situation
        context.now = now
        with using(context.profile.locale):
            needed = self._stage is not None and self._stage.needs_player()
            connection = {None: _("online"), "pause": _("paused")}.get(
                situation.waiting, _("offline")
            )
            title = status.title(self._stage.table) if self._stage else ()
            shown = self._talk.added_to(self._stage.display()) if self._stage else Display()
            return replace(
                shown,
                title=" · ".join(title),
                title_parts=title,
                is_local=situation.is_local,
                is_last_round=self._stage is not None and status.is_last_round(self._stage.table),
                connection="" if situation.is_local else connection,
                needs_player=needed,
                awaits_answer=bool(situation.pending),
                halt=status.halt(situation),
                window_title=_("Your turn") + " - UNO" if needed else "UNO",
                alert=self._takeover.alert() or status.alert(context),
                feedback=context.feedback,
                countdown=status.countdown(context),
                reactions=self._talk.reactions(),
                log=context.log.entries(),
                actions=tuple(each.action() for each in self._commands() if each.label),
                question=context.dialogs.question(),
                preferences=preferences_of(context.profile.settings),
            )

    def wake_at(self) -> float | None:
        """When the display will next change though nothing happens."""
        times = [each.wake_at() for each in (self._stage, self._talk, self._takeover) if each]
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

    def _follow(self, table: TableView) -> None:
        context, stage = self._context, self._stage
        was_needed = stage is not None and stage.needs_player()
        # While the next deal is prepared, what was there stays there.
        kind = _STAGES.get(table.stage) or (type(stage) if stage else LobbyStage)
        if stage is None or type(stage) is not kind or not stage.continues_with(table):
            if stage:
                stage.is_current = False
            self._stage = stage = kind(context, table)
            context.feedback, was_needed = [], False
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
            case Problem():
                context.warn(event)
            case RequestAnswered(request, refusal) if refusal:
                context.refuse(refusal)
                if isinstance(request, HandOver):
                    context.leaves_after_handover = False
                if isinstance(request, Say):
                    context.effects.append(ReturnLine(request.text))

    def _say(self, text: str) -> None:
        self._context.hold_keys()
        if len(text) > LINE_CHARACTERS:
            self._hear(RequestAnswered(Say(text), "line_too_long"))
        elif text.strip():
            self._context.ask(Say(text.encode(errors="ignore").decode()))

    def _act(self, intent: intents.Intent) -> None:
        """Handle an intent that is aimed at the table itself."""
        context = self._context
        if _has_stand_in(context.situation) and intent not in _LEAVING:
            context.ask(TakeBack())
            context.hold_keys()
        match intent, self._stage:
            case intents.Do(action), _:
                if command := next((each for each in self._commands() if each.id is action), None):
                    command.act()
            case intents.Press(key), _:
                self._press(key)
            case intents.CardIntent() as card, PlayStage() as stage:
                stage.use_card(card)
            case intents.ChooseMove(id), PlayStage() as stage:
                stage.choose_move(id)

    def _press(self, key: str) -> None:
        """Do what a key does, unless it seems to be part of a line meant for the chat."""
        context = self._context
        command = next((each for each in self._commands() if latin(key) in each.keys.split()), None)
        is_race = command and command.label and command.id in (ActionId.UNO, ActionId.CATCH)
        has_keys = context.profile.medium is not Medium.LINES
        # In "uh oh", the h does not ask for help.
        in_a_word = command and command.id in _LOOKING and self._stray.follows_a_move(context.now)
        has_a_use = bool(command and not in_a_word)
        if has_keys and not is_race and self._stray.takes(key, has_a_use, context.now):
            context.hold_keys(StrayTyping.GAP_S)
            if text := self._stray.line_begun():
                context.effects.append(OpenChat(text))
        elif command:
            if command.id in _MOVES:
                self._stray.note_move(key, context.now)
            command.act()

    def _commands(self) -> list[Command]:
        """All that can be done now. Where two have the same key, the first counts."""
        context = self._context
        leave = partial(leaving.leave, context)
        if self._stage is None or context.situation.farewell:
            commands = [Command(ActionId.LEAVE, "q enter escape", leave, _("leave"))]
        else:
            talk = partial(context.effects.append, OpenChat())
            commands = [
                *self._inline_commands(),
                *self._stage.commands(),
                Command(ActionId.TALK, "t", talk, _("talk")),
            ]
        if _has_stand_in(context.situation):
            # Any intent takes the seat back, so this one has nothing more to do.
            label = context.worded("", _("take over"))
            commands.append(Command(ActionId.TAKE_OVER, "o", lambda: None, label, urgent=True))
        open_menu = partial(context.dialogs.open, partial(menu.menu_dialog, context))
        general = partial(Command, group="general")
        return [
            *self._takeover.commands(),
            *commands,
            *self._talk.commands(),
            general(ActionId.MENU, "m escape", open_menu, _("menu")),
            general(ActionId.HELP, "? h f1", partial(menu.open_help, context), _("help")),
            general(ActionId.LEAVE, "q", leave),
            general(ActionId.LOG, "l pageup", partial(menu.open_log, context)),
        ]

    def _inline_commands(self) -> list[Command]:
        """The keys of an inline choice: arrows and enter, and each option's number and letters."""
        dialogs = self._context.dialogs
        question = inline(dialogs.question())
        if question is None:
            return []
        ids, place = [option.id for option in question.options], question.highlighted

        def answer(id: str) -> None:
            dialogs.handle(Answer(question.id, id))

        move = partial(Command, ActionId.CURSOR, group="cursor")
        confirm = partial(Command, ActionId.CONFIRM, group="cursor")
        following = partial(dialogs.highlight, ids[(place + 1) % len(ids)])
        commands = [
            move("right tab", following, _("choose"), shown_as="←→"),
            move("left shift+tab", partial(dialogs.highlight, ids[place - 1])),
            confirm("enter", partial(answer, ids[place]), _("this colour")),
        ]
        commands += [
            confirm(f"{number} {latin(option.key)} {option.id.lower()}", partial(answer, option.id))
            for number, option in enumerate(question.options, 1)
        ]
        if not question.required:
            commands.append(Command(ActionId.CANCEL, "escape", dialogs.back, _("cancel")))
        return commands


_MOVES = (ActionId.DRAW, ActionId.KEEP, ActionId.CHALLENGE, ActionId.UNO, ActionId.CATCH)
_LOOKING = (ActionId.HELP, ActionId.LOG, ActionId.MENU, ActionId.REACT, ActionId.SCORES)
_LEAVING = (intents.Do(ActionId.LEAVE), intents.Press("q"))


def _has_stand_in(situation: Situation) -> bool:
    return bool(situation.table and situation.table.me.stand_in and not situation.waiting)
