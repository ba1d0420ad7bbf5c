"""A round in play: from the player's intents to moves."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from uno_protocol import events, moves
from uno_protocol.cards import Cards, Colour
from uno_protocol.table import Entry, Notice, TableView
from uno_protocol.view import View
from uno_tui.coach.hint import Hint
from uno_tui.controller.animations import animate
from uno_tui.controller.board import board_of, faces
from uno_tui.controller.commands import Act, Command
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId, Display
from uno_tui.controller.effects import Moment, Notify
from uno_tui.controller.hand_cursor import HandCursor
from uno_tui.controller.hand_order import ORDERS, with_hand_in
from uno_tui.controller.hints import Hints
from uno_tui.controller.idling import Idling
from uno_tui.controller.intents import CardIntent, PickCard, PlayCard, TapCard
from uno_tui.controller.keys import key_name
from uno_tui.controller.move_choices import move_choices, moves_by_id
from uno_tui.controller.move_sender import SHOUTS, MoveSender
from uno_tui.controller.round_questions import (
    backs_dialog,
    colour_dialog,
    scores_dialog,
    shown_hand_dialog,
    swap_dialog,
)
from uno_tui.controller.selection import Selection
from uno_tui.controller.stage import RoundStage
from uno_tui.controller.turn_note import turn_note
from uno_tui.dialogs.questions import inline
from uno_tui.dialogs.stack import Dialog
from uno_tui.text.hints import move_line, reason_line
from uno_tui.text.language import N_, _, full_stop
from uno_tui.text.lines import Line, chips, sentence, text_of
from uno_tui.text.turn import move_label, turn_prompt

_DISCARDS_IN_SIGHT = 4
_BUTTONS: dict[moves.Move, ActionId] = {
    moves.Draw(): ActionId.DRAW,
    moves.Pass(): ActionId.KEEP,
    moves.Challenge(): ActionId.CHALLENGE,
    moves.CallUno(): ActionId.UNO,
    moves.Catch(): ActionId.CATCH,
}


class PlayStage(RoundStage):
    def __init__(self, context: Context, table: TableView) -> None:
        super().__init__(context, table)
        self.selection = Selection(
            with_hand_in(ORDERS[context.profile.settings.sort], super().view)
        )
        self._hints, self._idling = Hints(context), Idling(context)
        self._hint_line: Line = []
        self._was_needed = False
        self._cursor = HandCursor(context, self.selection)
        self._challenge: events.Challenged | None = None
        self._discards: Cards = ()
        self._uno_was_heard = False
        self._first_step = table.step
        self._sender = MoveSender(context, self.selection, lambda: self.table.decision)
        self._decisions = 0
        self._begin_decision()

    @property
    def view(self) -> View:
        """With the hand in the player's own order."""
        return self.selection.view

    def update(self, table: TableView) -> None:
        decision, old = self.table.decision, super().view
        super().update(table)
        new, order = super().view, ORDERS[self.context.profile.settings.sort]
        self.selection.follow(with_hand_in(order, new), order)
        if table.decision != decision or new.hand != old.hand:
            self._begin_decision()
        if self.view.owed > old.owed > 0 and self.view.turn is not None:
            owed = _("+{count} owed", count=self.view.owed)
            self.context.animate(Moment("stack", self.view.turn, owed))

    def conclude_update(self) -> None:
        if self.needs_player() and not self._was_needed:
            self._notify()
        self._was_needed = self.needs_player()
        if hint := self._hints.due(self.table):
            self._show_hint(hint)

    def _notify(self) -> None:
        if self.context.profile.settings.notify:
            self.context.effects.append(Notify(_("Your turn")))

    def _show_hint(self, hint: Hint) -> None:
        """Say it, and put the cursor where Enter follows it."""
        context, question = self.context, inline(self.context.dialogs.question())
        said = reason_line(hint.reason, self.table.names)
        if context.is_heard:  # A listener is not read the prompt again.
            move_said = text_of(move_line(hint.move, self.view, self.table.names))
            said = [(full_stop(move_said) + " ", "accent"), *said]
        context.feedback = self._hint_line = said
        context.hold_keys()
        if question and not question.required:
            context.dialogs.back()
        match hint.move:
            case moves.Play(cards, uno=uno):
                self.selection.single_out(cards)
                self.selection.armed |= uno and self.view.rules.uno_check != "off"
                context.move_cursor(ActionId.PLAY)
            case moves.NameColour(colour):
                if question:
                    context.dialogs.highlight(question.id, colour.value)
            case move:
                self.selection.picked, self.selection.is_lifted = [], False
                context.move_cursor(_BUTTONS[move])

    def _hinted_play(self, cards: Cards) -> moves.Play | None:
        """The hint, if it was to play these cards. Their questions then start on its answers."""
        move = (hint := self._hints.given(self.table)) and hint.move
        return move if isinstance(move, moves.Play) and move.cards == cards else None

    def _begin_decision(self) -> None:
        if self.context.feedback is self._hint_line:
            self.context.feedback = []
        self.context.hold_keys()
        self._decisions += 1
        self._idling.start_again()
        self.selection.begin()
        if self.view.my_turn or self.view.fits:
            self.context.cursor = None
        if self.view.my_turn and self.view.phase == "colour":
            self._ask_colour(
                lambda colour: self._sender.sending(moves.NameColour(colour)), required=True
            )

    def open(self, build: Callable[[], Dialog]) -> None:
        """Ask a question that closes when the decision changes."""
        asked_in = self._decisions
        self.context.dialogs.open(build, lambda: self.is_current and self._decisions == asked_in)
        self.context.hold_keys()

    def needs_player(self) -> bool:
        return self.view.my_turn and not self.table.me.stand_in

    def hear(self, entry: Entry) -> None:
        self._hints.hear(entry, self.table)
        match entry.what:
            case Notice("nudged", name) if name == self.table.me.name and self._was_needed:
                self._notify()
            case events.Opened(card=card) | events.Flipped(card=card):
                self._discards = (card,)
            case events.Played(cards=cards):
                self._discards = (*self._discards, *cards)[-_DISCARDS_IN_SIGHT:]
            case events.Reshuffled():
                self._discards = self._discards[-1:]
            case events.CalledUno() | events.MissedUno():
                self._uno_was_heard = entry.round == self.table.round
        if entry.round != self.table.round or entry.step <= self._first_step:
            return
        event, names = entry.what, self.table.names
        animate(self.context, event, names, self.view.turn)
        match event:
            case events.Challenged():
                self._challenge = event
            # A front end that reads the log out has just said the same.
            case events.Shown() if not (self.table.me.stand_in or self.context.is_heard):
                hand = partial(shown_hand_dialog, event, self._challenge, names)
                self.context.dialogs.open(hand, unasked=True)

    def commands(self) -> list[Command]:
        is_asked = self.context.dialogs.question() is not None
        commands = self._move_buttons(is_asked) if self.view.hand else []
        if self.view.hand:
            ask, label = partial(self._hints.ask, self.table), _("hint") if self.table.hints else ""
            hint = Command(ActionId.HINT, "i f8", ask, label, says_why=True)
            commands.append(hint._replace(enabled=self.view.my_turn))
        if self.view.backs:
            show = partial(self._look_up, backs_dialog)
            commands.append(Command(ActionId.BACKS, "v", show, _("backs"), enabled=not is_asked))
        if not self.view.hand:
            commands += self.spectator_commands()
        elif not is_asked:
            commands += self._hand_commands()
        commands += self._idling.commands(self.table)
        if self.view.rules.scoring != "none" and self.context.has_keys:
            show = partial(self._look_up, scores_dialog)
            commands.append(Command(ActionId.SCORES, "s", show, _("scores"), group="general"))
        return commands

    def _move_buttons(self, is_asked: bool) -> list[Command]:
        """The moves that are no card. They stay all round, and one that is off says why."""
        view, names = self.view, self.table.names

        def button(id: ActionId, keys: str, move: moves.Move) -> Command:
            is_covered = is_asked and move not in SHOUTS
            command = Command(id, keys, self._sender.sending(move), move_label(move, view, names))
            is_legal = move in view.actions
            return command._replace(enabled=is_legal and not is_covered, says_why=not is_covered)

        draw = button(ActionId.DRAW, "d", moves.Draw())._replace(shown_as="↓")
        if draw.enabled and not view.fits:
            draw = draw._replace(keys="d enter", urgent=True)
        elif view.my_turn and view.phase == "drawn" and not self.context.is_heard:
            draw = draw._replace(act=partial(self._cursor.point_at, self.selection.next_choice(0)))
        uno = self._uno_button()
        catch = button(ActionId.CATCH, "c", moves.Catch())._replace(shown_as="")
        if catch.enabled:  # It is a race, so it has the space bar.
            uno, catch = uno._replace(keys="u"), catch._replace(keys="c space", urgent=True)
        keep = button(ActionId.KEEP, "k", moves.Pass())
        challenge = button(ActionId.CHALLENGE, "x", moves.Challenge())
        # Keep and Challenge never come together, and share a place.
        unseen = [keep if moves.Challenge() in view.actions else challenge]
        unseen += {"off": [uno, catch], "forgotten": [catch]}.get(view.rules.uno_check, [])
        buttons = uno, catch, draw, keep, challenge
        return [each._replace(label="") if each in unseen else each for each in buttons]

    def _uno_button(self) -> Command:
        view, selection = self.view, self.selection
        is_late = view.exposed == view.seat
        is_due = is_late or view.can_get_to_one
        undo = partial(setattr, selection, "armed", selection.armed)
        return Command(
            ActionId.UNO,
            "u space",
            self._sender.call_uno,
            "UNO",
            urgent=is_due and not selection.armed,
            shown_as=key_name("space"),
            enabled=is_due,
            says_why=True,
            undo=undo if view.can_get_to_one and not (is_late or self._sender.pending) else None,
        )

    def _hand_commands(self) -> list[Command]:
        context, selection, on_a_card = self.context, self.selection, self._cursor.is_on_a_card
        commands = self._cursor.commands()
        if selection.picked or selection.armed:
            label = context.worded("", _("cancel"))
            commands.append(Command(ActionId.CANCEL, "escape", selection.take_back, label))
        can_play = selection.picked or (on_a_card and selection.card in self.view.fits)
        play = Command(
            ActionId.PLAY,
            "enter" if on_a_card else "",
            context.if_meant(self._play),
            _("play") if can_play else "",
            group="main" if selection.picked else "cursor",
            shown_as=key_name("enter"),
        )
        pick = _("pick") if on_a_card and selection.can_pick else ""
        return [*commands, play, Command(ActionId.PICK, "up", self._pick, pick, group="cursor")]

    def use_card(self, intent: CardIntent) -> None:
        hand, selection = self.view.hand, self.selection
        if not 0 <= intent.index < len(hand) or intent.code not in (None, hand[intent.index]):
            return
        if question := self.context.dialogs.question():
            if question.required:
                return
            self.context.dialogs.back()
        self._cursor.point_at(intent.index)
        confirms = self.context.profile.settings.confirm
        match intent:
            case PickCard():
                self._pick()
            case TapCard() if selection.is_lifted:
                self.context.if_meant(self._play)()
            case TapCard() if selection.can_pick:
                selection.is_lifted = self._pick() and confirms and intent.index in selection.picked
            case TapCard() if confirms and selection.card in self.view.fits:
                selection.is_lifted = True
            case PlayCard() if selection.picked and intent.index not in selection.picked:
                if self._pick():
                    self.context.if_meant(self._play)()
            case PlayCard() | TapCard():
                self.context.if_meant(self._play)()

    def choose_move(self, id: str) -> None:
        if move := moves_by_id(self.view).get(id):
            self._sender.sending(move)()
        else:
            self.context.refuse("not_now" if self.view.my_turn else "not_your_turn")

    def _pick(self) -> bool:
        if foul := self.selection.pick():
            self.context.refuse(foul)
        return foul is None

    def _play(self) -> None:
        cards = self.selection.cards
        if foul := self.view.why_not(cards[0]):
            self.context.refuse(foul)
        elif len(swaps := self.view.swaps(cards)) > 1:
            self.open(partial(self._swap_dialog, cards))
        else:
            self._put_down(cards, swaps[0] if swaps else None)

    def _ask_colour(
        self, naming: Callable[[Colour], Act], required: bool = False, hinted: Colour | None = None
    ) -> None:
        self.open(partial(colour_dialog, self.view, naming, required, hinted))

    def _swap_dialog(self, cards: Cards) -> Dialog:
        hinted, put_down = self._hinted_play(cards), partial(self._put_down, cards)
        return swap_dialog(self.view, self.table.names, cards, put_down, hinted and hinted.swap)

    def _look_up(self, build: Callable[[View, tuple[str, ...]], Dialog]) -> None:
        """Open something to read, which follows the round to its end."""
        super().open(lambda: build(self.view, self.table.names))

    def _put_down(self, cards: Cards, swap: int | None, colour: Colour | None = None) -> None:
        """Send the play, once it has a colour if it needs one."""
        if colour is None and self.view.rules.names_colour(cards[0]):
            hinted = self._hinted_play(cards)
            self._ask_colour(
                lambda named: partial(self._put_down, cards, swap, named),
                hinted=hinted.colour if hinted else None,
            )
        else:
            self._sender.send(moves.Play(cards, colour, swap, self.selection.armed))

    def wake_at(self) -> float | None:
        times = [self._idling.begins_at, self._sender.slow_at if self._sender.pending else 0]
        return min((at for at in times if at > self.context.now), default=None)

    def display(self) -> Display:
        view, selection = self.view, self.selection
        board = board_of(self.table.seats, view, selection.picked)
        hand, seats = list(board.hand), list(board.seats)
        # While a question is open, the digits are its answers.
        if not self.context.dialogs.question():
            for place, key in selection.digits().items():
                hand[place] = replace(hand[place], key=key)
        if selection.is_lifted:
            hand[selection.cursor] = replace(hand[selection.cursor], lifted=True)
        if self._idling.is_idle(self.table) and view.turn is not None:
            seats[view.turn] = replace(seats[view.turn], status=_("idle"), status_role="warning")
        piles = replace(board.piles, under=faces(self._discards[:-1]))
        board = replace(board, hand=tuple(hand), seats=tuple(seats), piles=piles)
        cursor = selection.cursor if view.hand and self._cursor.is_on_a_card else None
        return Display(
            stage="play",
            prompt=self._prompt(),
            note=turn_note(self.context, self.table, selection, self._uno_was_heard),
            board=replace(board, cursor=cursor, uno_armed=selection.armed),
            moves=move_choices(view, self.table.names) if self.context.is_heard else (),
        )

    def _prompt(self) -> Line:
        if self._sender.pending and self.context.now >= self._sender.slow_at:
            return sentence("Your move is on its way…")
        if self.context.feedback is self._hint_line and (hint := self._hints.given(self.table)):
            return move_line(hint.move, self.view, self.table.names)
        selection = self.selection
        awaits_tap = selection.is_lifted and not self._hinted_play(selection.cards)
        if not (selection.picked or awaits_tap):
            return turn_prompt(self.table, self.view)
        cards = chips(selection.cards)
        if not selection.picked:
            click, tap = N_("Click {cards} again to play it"), N_("Tap {cards} again to play it")
            return sentence(self.context.worded(click, tap), "strong", cards=cards)
        if self.context.has_keys:
            return sentence("Enter plays {cards}", "strong", cards=cards)
        return sentence("Picked: {cards}", "strong", cards=cards)
