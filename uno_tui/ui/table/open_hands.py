"""Every hand of a replay, laid open in rows."""

from rich.cells import cell_len, set_cell_size

from uno_tui.controller.display import Board, Replay
from uno_tui.text.layout import wrap
from uno_tui.text.lines import NO_BREAK, Line
from uno_tui.ui.table.cards import open_hand


def open_hands(board: Board, replay: Replay, height: int, width: int) -> list[Line]:
    column = min(width // 2, max(cell_len(seat.name) for seat in board.seats) + 3)
    rows = []
    for seat, hand in zip(board.seats, replay.hands, strict=True):
        mark, role = ("▶", "accent") if seat.in_turn else (" ", "text")
        head = set_cell_size(f"{mark} {seat.name}", column).replace(" ", NO_BREAK)
        rows += wrap([(head, role), *open_hand(hand)], width, column)
        if height >= 2 * len(board.seats):
            rows.append([])
    return rows
