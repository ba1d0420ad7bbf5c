"""The cursor in a round: on a card of the hand, or down on a button, and the keys that move it."""

from functools import partial

from uno_protocol import moves
from uno_protocol.view import View
from uno_tui.controller.commands import Act, Command, cursor_key
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId
from uno_tui.controller.selection import Selection
from uno_tui.text.language import _


class HandCursor:
    def __init__(self, context: Context, selection: Selection) -> None:
        self._context, self._selection = context, selection

    @property
    def is_on_a_card(self) -> bool:
        """Until the player moves it, it is on Draw if nothing fits."""
        view, cursor = self._selection.view, self._context.cursor
        must_draw = moves.Draw() in view.actions and not view.fits
        return cursor is ActionId.PLAY or (cursor is None and not must_draw)

    def point_at(self, place: int) -> None:
        self._selection.go_to(place)
        self._context.cursor = ActionId.PLAY

    def commands(self) -> list[Command]:
        selection = self._selection
        here = selection.view, selection.cursor, selection.is_touched, self._context.cursor
        commands = [cursor_key("home", self._to(0)), cursor_key("end", self._to(-1))]
        commands += [
            cursor_key(digit, self._to(place), undo=partial(self._put_back, *here))
            for place, digit in selection.digits().items()
        ]
        if not self.is_on_a_card:
            return [*commands, cursor_key("up escape", self._to(selection.cursor))]
        return [
            *commands,
            cursor_key("right", self._to(selection.cursor + 1), _("choose"), shown_as="←→"),
            cursor_key("left", self._to(selection.cursor - 1)),
            *self._to_the_other_choices(),
        ]

    def _to_the_other_choices(self) -> list[Command]:
        """Down leads to the move that is no card. So does Tab, from a card that was just drawn."""
        selection, view = self._selection, self._selection.view
        fits, commands = selection.cards[0] in view.fits, []
        to_button = partial(partial, self._context.move_cursor)
        if moves.Pass() in view.actions:
            commands.append(cursor_key("down tab" if fits else "down", to_button(ActionId.KEEP)))
        elif moves.Draw() in view.actions:
            commands.append(cursor_key("down", to_button(ActionId.DRAW)))
        if view.fits:
            following = self._to(selection.next_choice(1))
            label = "" if fits else _("one that fits")
            commands.append(Command(ActionId.NEXT_FIT, "tab", following, label, group="cursor"))
            commands.append(cursor_key("shift+tab", self._to(selection.next_choice(-1))))
        return commands

    def _to(self, place: int) -> Act:
        return partial(self.point_at, place)

    def _put_back(self, view: View, place: int, is_touched: bool, button: ActionId | None) -> None:
        if view == self._selection.view:
            self._selection.cursor, self._selection.is_touched = place, is_touched
            self._context.cursor = button
