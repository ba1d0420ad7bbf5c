"""A turn's legal moves as a list, for a front end that has no cursor."""

from msgspec.structs import replace

from uno_protocol import moves
from uno_protocol.cards import in_order
from uno_protocol.notation import write_step
from uno_protocol.view import View
from uno_tui.controller.board import faces
from uno_tui.controller.display import MoveChoice
from uno_tui.text.turn import move_clauses, move_label


def moves_by_id(view: View) -> dict[str, moves.Move]:
    """The legal moves. Of the orders in which the same cards end on one card, one is enough."""
    distinct: dict[object, moves.Move] = {}
    for move in view.legal_moves():
        if isinstance(move, moves.Play):
            outcome = replace(move, cards=(*in_order(move.cards[:-1]), move.cards[-1]))
            distinct.setdefault(outcome, move)
        else:
            distinct[move] = move
    return {write_step((0, move)).removeprefix("0 "): move for move in distinct.values()}


def move_choices(view: View, names: tuple[str, ...]) -> tuple[MoveChoice, ...]:
    return tuple(
        MoveChoice(
            id,
            move_label(move, view, names),
            tuple(move_clauses(move, view, names)),
            faces(move.cards) if isinstance(move, moves.Play) else (),
            move.colour if isinstance(move, moves.Play | moves.NameColour) else None,
        )
        for id, move in moves_by_id(view).items()
    )
