"""Views of a position. Nothing else takes a position to a player, so secrets stop here."""

from msgspec.structs import replace

from uno_protocol.cards import Cards, in_order
from uno_protocol.view import Action, View
from uno_tui.engine.fitting import fitting, misfits
from uno_tui.engine.judge import turn_actions, uno_actions
from uno_tui.engine.state import Backs, State


def view_of(state: State, seat: int | None) -> View:
    """What a seat, or with None a spectator, may know."""
    hand: Cards = ()
    fits: Cards = ()
    actions: tuple[Action, ...] = ()
    if seat is not None:
        hand = state.hands[seat]
        fits = fitting(state, seat, hand)
        if seat == state.turn:
            actions += turn_actions(state, fits)
        if state.exposed is not None:
            actions += uno_actions(state, seat)
    misfit, misfit_four = misfits(state, seat)
    over = state.phase == "over"
    view = View(
        rules=state.rules,
        seat=seat,
        hand=hand,
        counts=tuple(map(len, state.hands)),
        scores=state.scores,
        top=state.discards[-1],
        colour=state.colour,
        direction=state.direction,
        phase=state.phase,
        turn=None if over else state.turn,
        next_turn=None if over else state.after(state.turn),
        draw_size=len(state.draw_pile),
        fits=fits,
        misfit=misfit,
        misfit_four=misfit_four,
        actions=actions,
        owed=state.owed,
        exposed=state.exposed,
        out=state.out,
        result=state.result,
        knocked_out=state.knocked_out,
        side=state.side,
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
