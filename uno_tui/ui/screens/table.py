"""The screen of a table, a hall or a replay. It outlasts each, as does a half-typed line."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.message import Message
from textual.screen import Screen

from uno_protocol.limits import LINE_CHARACTERS
from uno_tui.controller import effects, intents
from uno_tui.controller.display import Action, ActionId, Display
from uno_tui.controller.keys import key_name
from uno_tui.controller.live import LiveController
from uno_tui.text.language import _
from uno_tui.ui.dialogs.presenter import Presenter
from uno_tui.ui.hall.view import HallView
from uno_tui.ui.keyboard import typed
from uno_tui.ui.player_app import PlayerApp
from uno_tui.ui.table.play_view import PlayView
from uno_tui.ui.table.result_view import ScoresView
from uno_tui.ui.widgets.bars import Hint, KeyBar, TitleBar, button_hint, hint_rows, key_hint
from uno_tui.ui.widgets.lobby import LobbyView
from uno_tui.ui.widgets.messages import Intended
from uno_tui.ui.widgets.stages import ConnectingView, StageView
from uno_tui.ui.widgets.text_box import TextBox


class TableScreen(Screen[effects.Leave], inherit_bindings=False):
    """Draws the controller's display, and sends it the player's intents.

    What a key does changes with every move, so keys go to the controller, not to BINDINGS.
    """

    CSS_PATH = "table.tcss"
    AUTO_FOCUS = ""
    BLANK = True
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close_chat", show=False)]

    class Changed(Message):
        """The controller has something new to show."""

    def __init__(self, app: PlayerApp, binding: LiveController) -> None:
        super().__init__()
        self.binding, self.shown = binding, Display()
        self._player = app
        binding.clock = lambda: app.clock()
        self._stale = self._leaving = False
        self._presenter = Presenter(app, self.send, self._type)
        self._title, self._keys = TitleBar(), KeyBar("keys")
        self._play, self._scores = PlayView(binding.clock), ScoresView(binding.clock)
        self._hall, self._lobby = HallView(binding.clock), LobbyView()
        self._views: dict[str, StageView] = {
            "connecting": ConnectingView(),
            "hall": self._hall,
            "lobby": self._lobby,
            "play": self._play,
            "scores": self._scores,
            "over": self._scores,
        }
        self._chat = TextBox(longest=LINE_CHARACTERS)
        self._chat.display = self._chat.select_on_focus = False

    def compose(self) -> ComposeResult:
        yield self._title
        yield Container(*dict.fromkeys(self._views.values()), id="stage")
        yield Container(self._keys, self._chat, id="foot")

    def on_mount(self) -> None:
        warning, self._player.warning = self._player.warning, None
        self.binding.start(self._mark_stale, [warning] if warning else [])

    async def on_unmount(self) -> None:
        if not self._leaving:
            await self.binding.break_off()

    def _mark_stale(self) -> None:
        if not self._stale:
            self._stale = True
            self.post_message(self.Changed())

    def on_table_screen_changed(self) -> None:
        if self._stale:
            self._draw()

    def on_resize(self) -> None:
        self._mark_stale()

    def send(self, intent: intents.Intent) -> None:
        """Pass on an intent and draw its outcome at once, so that the next key finds it."""
        if not self._leaving:
            self._stale, asked = True, self.shown.question
            self.binding.send(intent)
            if self._chat.display and self.binding.display().question != asked:
                self._set_typing(False)  # The player wants that question. Their line is kept.
            self._player.apply_settings()
            self._draw()

    def on_intended(self, message: Intended) -> None:
        self.send(message.intent)

    def on_key(self, event: events.Key) -> None:
        if self._chat.display:
            return
        event.stop()
        rows = {"up": -1, "down": 1}.get(event.key, 0)
        if rows:
            self._views[self.shown.stage].scroll_panes(rows)
        in_next_row = self._hall.table_in_next_row if self.shown.hall else self._card_in_next_row
        self.send((rows and in_next_row(rows)) or intents.Press(typed(event) or event.key))

    def _card_in_next_row(self, way: int) -> intents.PointAt | None:
        """Where up or down leads in a hand of several rows, unless up is there to pick a card."""
        board, across = self.shown.board, self._play.canvas.cards_across
        picks = way < 0 and any(each.id is ActionId.PICK for each in self.shown.actions)
        if board is None or board.cursor is None or picks or self.shown.question:
            return None
        has_row = 0 <= board.cursor // across + way <= (len(board.hand) - 1) // across
        place = min(board.cursor + way * across, len(board.hand) - 1)
        return intents.PointAt(place) if has_row else None

    def on_paste(self, event: events.Paste) -> None:
        self._type(event)

    def _type(self, event: events.Key | events.Paste) -> None:
        """Begin a line of chat with a key or a paste, also from a dialog that has no text box."""
        if isinstance(event, events.Key):
            self.send(intents.Press(typed(event)))
        elif any(each.id is ActionId.TALK for each in self.shown.actions):
            self._set_typing(True)
            self._chat.on_paste(event)
            self._draw()

    def on_text_selected(self) -> None:
        if selected := self.get_selected_text():
            self.app.copy_to_clipboard(selected)

    def action_leave(self) -> None:
        self.send(intents.Do(ActionId.LEAVE))

    def action_close_chat(self) -> None:
        self._chat.value = ""
        self._set_typing(False)
        self._draw()

    def on_input_submitted(self) -> None:
        text, self._chat.value = self._chat.value, ""
        self._set_typing(False)
        self.send(intents.Chat(text))

    def _set_typing(self, typing: bool) -> None:
        self._chat.display = typing
        self._keys.styles.width = None
        self._keys.set_class(typing, "-typing")  # On the screen, it would restyle every widget.
        self.set_focus(self._chat if typing else None)

    def _draw(self) -> None:
        self._stale = False
        if not self.is_mounted:
            return  # Ctrl+C can come before there are widgets. Mounting leads to a drawing.
        if not self._leaving:
            for effect in self.binding.take_effects():
                self._carry_out(effect)
        if self._leaving:
            return
        self.shown = display = self.binding.display()
        current = self._views[display.stage]
        if not current.display:
            for view in self._views.values():
                view.display = view is current
        current.show(display, _("Log") if display.replay else _("Log and chat"))
        # A phone has no room for the scores on the table, nor for all keys in the title bar.
        left_out = ActionId.REACT if self._is_narrow else ActionId.SCORES
        actions = [each for each in display.actions if each.id is not left_out or each.focused]
        general = self._hints(each for each in actions if each.group == "general")
        self._title.show(display.title, display.connection, general)
        self._show_keys([each for each in display.actions if each.group != "general"])
        # A question waits for the end of a line, or it would take the rest for its answer.
        self._presenter.show(None if self._chat.display else display.question, display)
        self._player.set_window_title(display.window_title)

    @property
    def _is_narrow(self) -> bool:
        return self.has_class("-narrow") or self.has_class("-short")

    def _carry_out(self, effect: effects.Effect) -> None:
        match effect:
            case effects.Bell(insistent=True):
                self.app.bell()
            case effects.Bell():
                self._player.call_for_attention()
            case effects.Notify(text):
                self._player.notify_desktop(text)
            case effects.Copy(text):
                self.app.copy_to_clipboard(text)
                self._lobby.note_copied(text)
            case effects.OpenChat(text):
                self._set_typing(True)
                self._chat.insert_text_at_cursor(text)
            case effects.ReturnLine(text) if not self._chat.value:
                self._chat.value = text
                self._chat.action_end()
            case effects.Moment(kind="win"):
                self._scores.celebrate()
            case effects.CardsPlayed() | effects.CardsDrawn() | effects.Moment():
                self._play.canvas.animate_effect(effect)
            case effects.Leave() if not self._leaving:
                self._leaving = True
                self._presenter.show(None)
                self._player.keys.open.clear()
                self.dismiss(effect)

    def _hints(self, actions: Iterable[Action]) -> list[Hint]:
        return [button_hint(each, partial(self.send, intents.Do(each.id))) for each in actions]

    def _show_keys(self, actions: list[Action]) -> None:
        if self._chat.display:
            labels = {"enter": _("send"), "escape": _("cancel")}
            press = self.app.simulate_key
            hints = [key_hint(key_name(key), labels[key], partial(press, key)) for key in labels]
            self._keys.fit_to_hints(hints)
            return
        buttons = [each for each in actions if each.group != "cursor"]
        tips = [each for each in actions if each.group == "cursor"]
        width, most_rows = self.app.size.width, 2 if self.has_class("-narrow") else 1
        # Tips on the keys take only the room that the buttons leave. That on the arrows goes first.
        most_rows = max(most_rows, len(hint_rows(self._hints(buttons), width)))
        while tips and len(hint_rows(self._hints(buttons + tips), width)) > most_rows:
            tips.remove(max(tips, key=lambda each: each.id is ActionId.CURSOR))
        self._keys.show_hints(self._hints(buttons + tips))
