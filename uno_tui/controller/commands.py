"""What can be done now: an action together with its keys and what it does."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from uno_tui.controller.display import Action, ActionGroup, ActionId
from uno_tui.controller.keys import key_name

Act = Callable[[], object]


class Command(NamedTuple):
    """An action, with its keys and what it does. With no label it works but is not offered."""

    id: ActionId
    keys: str
    """Their names, with spaces between. A letter is plain mode's, and is typed after a slash."""
    act: Act
    label: str = ""
    urgent: bool = False
    group: ActionGroup = "main"
    shown_as: str | None = None
    copies: str = ""
    enabled: bool = True
    says_why: bool = False
    """While it is not enabled, its `act` gives the reason. Any other then does nothing."""
    undo: Act | None = None
    """What takes it back, if its key turns out to be the beginning of a line of chat."""

    def do(self) -> None:
        if self.enabled or self.says_why:
            self.act()

    @property
    def is_button(self) -> bool:
        """Whether the cursor can go to it."""
        return bool(self.label) and self.enabled and self.group != "cursor"

    def action(self, is_heard: bool, focused: bool) -> Action:
        letters = [f"/{key}" for key in self.keys.split() if key.isalpha() and len(key) == 1]
        # A button shows by the cursor that Enter does it.
        others = (key for key in self.keys.split() if len(key) > 1)
        names = [key_name(key) for key in others if key != "enter" or not self.is_button]
        names = names if self.shown_as is None else [self.shown_as]
        key = next(iter(letters if is_heard else names), "")
        return Action(
            self.id, self.label, key, self.urgent, self.group, self.copies, self.enabled, focused
        )


cursor_key = partial(Command, ActionId.CURSOR, group="cursor")
"""A command that only moves the cursor."""
