"""A player's moves on their way to the host."""

from collections.abc import Callable
from functools import partial

from uno_protocol import moves
from uno_protocol.requests import MakeMove
from uno_tui.controller.commands import Act
from uno_tui.controller.context import Context
from uno_tui.controller.selection import Selection

SLOW_S = 0.4
"""A move that is not answered by then is shown to be on its way."""
SHOUTS = (moves.CallUno(), moves.Catch())


class MoveSender:
    """Sends one move for one decision, however often it is asked for on a slow link."""

    def __init__(self, context: Context, selection: Selection, decision: Callable[[], int]) -> None:
        self._context, self._selection, self._decision = context, selection, decision
        self._sent_at = 0.0

    @property
    def pending(self) -> list[moves.Move]:
        requests = (*self._context.situation.pending, *self._context.requests)
        return [each.move for each in requests if isinstance(each, MakeMove)]

    @property
    def slow_at(self) -> float:
        """From when a move that is pending counts as slow."""
        return self._sent_at + SLOW_S

    def sending(self, move: moves.Move) -> Act:
        """What sends a move. A catch is a race, and free if wrong, so it is never held back."""
        send = partial(self.send, move)
        return send if move in SHOUTS else self._context.if_meant(send)

    def send(self, move: moves.Move) -> None:
        context, view, pending = self._context, self._selection.view, self.pending
        if not (view.my_turn or view.fits or move in SHOUTS):
            context.refuse("not_your_turn")
        elif move not in pending and (move in SHOUTS or set(pending) <= set(SHOUTS)):
            self._sent_at = context.now
            context.ask(MakeMove(self._decision(), move))

    def call_uno(self) -> None:
        """Call with the card if there is still time, and else after it."""
        view = self._selection.view
        if view.exposed == view.seat or any(isinstance(each, moves.Play) for each in self.pending):
            self.send(moves.CallUno())
        elif view.can_get_to_one:
            self._selection.armed = True
        elif len(view.hand) > 1:
            self._context.refuse("nothing_to_call")
