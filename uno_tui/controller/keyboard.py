"""The keyboard at a table: what can be printed is chat, and the other keys play.

Nobody can tell "k" the word from "k" the key, so no letter is a key. Enter does what the cursor is
on, which is a card or a button. A digit may bring the cursor to a card or a colour, but any text
after it undoes that, and the digit begins the line.
"""

from functools import partial

from uno_tui.controller.commands import Act, Command, cursor_key
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import OpenChat
from uno_tui.text.language import _


def is_text(key: str) -> bool:
    """Whether a key is a character. All the others have names, and so has the space bar."""
    return len(key) == 1


def command_for(key: str, commands: list[Command]) -> Command | None:
    """Where two have the same key, the first counts."""
    return next((each for each in commands if key in each.keys.split()), None)


class Keyboard:
    """The controller's part for keys: it tells text from commands, and knows what Enter does."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._typed = ""
        """A digit, or a digit and a space: keys that may yet turn out to begin a line."""
        self._undoing: list[Act] = []

    def under_cursor(self, commands: list[Command]) -> Command | None:
        """What Enter does: where the player has put the cursor, or else the last to ask for it."""
        chosen = (each for each in commands if each.id is self._context.cursor and each.enabled)
        return next(chosen, None) or command_for("enter", commands[::-1])

    def may_be_text(self, key: str) -> bool:
        """Whether a key is part of a line, or may yet turn out to be."""
        return is_text(key) or (key == "space" and self._typed.isdecimal())

    def take_text(self, key: str, commands: list[Command]) -> None:
        """Open the chat with a key that may be text, or keep it until the next one tells."""
        command = command_for(key, commands)
        is_first_digit = key.isdecimal() and command is not None and not self._typed
        if is_first_digit or key == "space":
            self._typed += key if is_text(key) else " "
            if command and command.undo:
                self._undoing.append(command.undo)
                command.act()
        else:
            self._context.effects.append(OpenChat(self._typed + key))
            self.undo()

    def undo(self) -> None:
        """The last keys were the beginning of a line."""
        while self._undoing:
            self._undoing.pop()()
        self.confirm()

    def confirm(self) -> None:
        """The last keys were meant as keys."""
        self._typed, self._undoing = "", []

    def press(self, key: str, commands: list[Command]) -> None:
        """Do what a key with a name does."""
        if key == "enter" and (command := self.under_cursor(commands)):
            self._context.if_meant(partial(self._choose, command))()
        elif command := command_for(key, commands):
            command.do()

    def _choose(self, command: Command) -> None:
        if command.id is not ActionId.PLAY:
            self._context.cursor = None
        command.do()

    def cursor_commands(self, commands: list[Command]) -> list[Command]:
        """The keys that lead from button to button, where a hand or a choice has not taken them."""
        buttons = [each.id for each in commands if each.is_button]
        current = self.under_cursor(commands)
        place = buttons.index(current.id) if current and current.id in buttons else None
        following = buttons[0 if place is None else (place + 1) % len(buttons)]
        previous = buttons[(place or 0) - 1]
        # With no hand above the buttons, up and down scroll.
        forward = "right tab down" if command_for("home", commands) else "right tab"
        label = "" if command_for("right", commands) else _("choose")
        go_to = self._context.move_cursor
        return [
            cursor_key(forward, partial(go_to, following), label, shown_as="←→"),
            cursor_key("left shift+tab", partial(go_to, previous)),
        ]
