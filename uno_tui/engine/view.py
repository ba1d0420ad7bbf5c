"""The one way from a position to a player: a view is built up from what the seat may know."""

from uno_protocol.cards import COLOURS, Card, Cards
from uno_protocol.moves import CallUno, Catch, Challenge, Draw, Foul, NameColour, Pass
from uno_protocol.view import Action, Phase, View
from uno_tui.engine.fitting import misfit
from uno_tui.engine.judge import judge
from uno_tui.engine.state import State

# Only these are worth putting to the judge, who still has the last word.
_IN_TURN: dict[Phase, tuple[Action, ...]] = {
    "play": (Draw(),),
    "drawn": (Pass(),),
    "owed": (Draw(), Challenge()),
    "colour": tuple(map(NameColour, COLOURS)),
    "over": (),
}
_IN_WINDOW: tuple[Action, ...] = (CallUno(), Catch())


def view_of(state: State, seat: int | None) -> View:
    """What a seat, or with None a spectator, may know."""
    hand: Cards = ()
    actions: tuple[Action, ...] = ()
    verdicts: dict[Foul | None, tuple[Card, ...]] = {}
    if seat is not None:
        hand = state.hands[seat]
        for card in dict.fromkeys(hand):
            foul = misfit(state, seat, card)
            verdicts[foul] = (*verdicts[foul], card) if foul in verdicts else (card,)
        candidates = _IN_TURN[state.phase] if seat == state.turn else ()
        if state.exposed is not None:
            candidates += _IN_WINDOW
        actions = tuple([move for move in candidates if judge(state, (seat, move)) is None])
    fits = verdicts.pop(None, ())
    over = state.phase == "over"
    return View(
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
        misfits=tuple(verdicts.items()),  # type: ignore[arg-type]  # None was popped
        actions=actions,
        owed=state.owed,
        exposed=state.exposed,
        out=state.out,
        result=state.result,
    )
