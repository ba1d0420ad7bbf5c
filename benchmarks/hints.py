"""`python -m benchmarks.hints`: what a hint costs beside a move of `hard`, in the same turns."""

from collections.abc import Sequence
from random import Random
from statistics import fmean, quantiles
from time import thread_time

from benchmarks.report import Row, show
from uno_protocol.rules import PRESETS
from uno_tui.bots import Event, Move, View
from uno_tui.bots.levels import LEVELS
from uno_tui.bots.match import play_match
from uno_tui.coach.hint import Adviser
from uno_tui.text.hints import move_line, reason_line

SEED, MATCHES = 2026, 6
TARGET = 10
TABLES = [("classic", 2), ("classic", 4), ("party", 2), ("flip", 2), ("no-mercy", 2)]


def cost(preset: str, seats: int) -> Row:
    """The processor time of a hint with its words. It comes first, so no cache is warm for it."""
    hints_ms, moves_ms, adviser, names = [], [], Adviser(), ("Ann",) * seats

    def timed(view: View, events: Sequence[Event], dice: Random) -> Move | None:
        if not view.my_turn:
            return LEVELS["hard"](view, events, dice)
        start = thread_time()
        hint = adviser.hint(view, events)
        move_line(hint.move, view, names), reason_line(hint.reason, names)
        between = thread_time()
        move = LEVELS["hard"](view, events, dice)
        hints_ms.append((between - start) * 1000)
        moves_ms.append((thread_time() - between) * 1000)
        return move

    bots = [("hard", timed), *[("normal", LEVELS["normal"])] * (seats - 1)]
    for number in range(MATCHES):
        play_match(PRESETS[preset], bots, SEED, number)
    hint, move = ((fmean(each), quantiles(each, n=100)[-1]) for each in (hints_ms, moves_ms))
    return Row(
        f"{preset}, {seats} seats: a hint, mean and p99",
        f"<= {TARGET}x a move",
        f"{move[0]:.2f} and {move[1]:.1f} ms",
        f"{hint[0] / move[0]:.1f}x and {hint[1] / move[1]:.1f}x of {len(hints_ms)}",
        hint[0] <= TARGET * move[0] and hint[1] <= TARGET * move[1],
    )


def measure() -> list[Row]:
    return [cost(*table) for table in TABLES]


if __name__ == "__main__":
    show(measure())
