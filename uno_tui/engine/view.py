"""Views of a position. Nothing else takes a position to a player, so secrets stop here."""

from msgspec.structs import replace

from uno_protocol.cards import Cards, in_order
from uno_protocol.view import Action, View
from uno_tui.engine.fitting import fitting, misfits
from uno_tui.engine.judge import turn_actions, uno_actions
from uno_tui.engine.state import Backs, State


def view_of(state: State, seat: int | None) -> View:
    """What a seat, or with None a spectator, may know."""
    hands, turn, phase = state.hands, state.turn, state.phase
    hand: Cards
    fits: Cards
    actions: tuple[Action, ...]
    if seat is None:
        hand = fits = actions = ()
    else:
        hand = hands[seat]
        fits = fitting(state, seat, hand)
        actions = turn_actions(state, fits) if seat == turn else ()
        if state.exposed is not None:
            actions += uno_actions(state, seat)
    misfit, misfit_four = misfits(state, seat)
    over = phase == "over"
    # In the order of the fields: naming so many arguments would take as long as all the rest.
    view = View(
        state.rules,
        seat,
        hand,
        (*map(len, hands),),
        state.scores,
        state.discards[-1],
        state.colour,
        state.direction,
        phase,
        None if over else turn,
        None if over else state.after(turn),
        len(state.draw_pile),
        fits,
        misfit,
        misfit_four,
        actions,
        state.owed,
        state.exposed,
        state.out,
        state.result,
        state.knocked_out,
        state.side,
    )
    # A result shows every front, and with the backs beside it a short hand would show its pairs.
    return _with_backs(view, state.backs) if state.backs and not over else view


def _with_backs(view: View, backs: Backs) -> View:
    """The view with the backs that its seat can see.

    Sorted by their own faces, the backs of a hand tell nothing of its fronts or its history.
    """
    shown = tuple(
        () if seat == view.seat else in_order(back for _face, back in hand)
        for seat, hand in enumerate(backs.hands)
    )
    return replace(view, backs=shown, draw_back=backs.draw_pile[0] if backs.draw_pile else None)
