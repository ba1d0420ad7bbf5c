"""Random play through the engine, against RLCard's raw UNO game."""

import time
from random import Random

from rlcard.games.uno.game import UnoGame

from benchmarks.report import Row, show
from uno_protocol.cards import COLOURS, Card
from uno_protocol.moves import Play
from uno_protocol.rules import Rules
from uno_tui.engine import apply, choices, deal

# The nearest that the options come to RLCard's rules.
RULES = Rules(free_draw=False, drawn_card="must", wild_four="no_colour", uno_check="off")
ROUNDS, REPEATS = 300, 9


def ours(dice: Random) -> int:
    moves = 0
    for _ in range(ROUNDS):
        state, _events = deal(RULES, (0, 0), 1, dice.randbytes(32))
        while state.result is None:
            fits, actions = choices(state, state.turn)
            move = dice.choice(fits + actions)
            if type(move) is Card:
                move = Play((move,), None if move.colour else dice.choice(COLOURS))
            state, _events = apply(state, (state.turn, move))
            moves += 1
    return moves


def rlcard(dice: Random) -> int:
    moves, game = 0, UnoGame()
    game.np_random.seed(1)
    for _ in range(ROUNDS):
        state, _player = game.init_game()
        while not game.is_over():
            state, _player = game.step(dice.choice(state["legal_actions"]))
            moves += 1
    return moves


def measure() -> list[Row]:
    best = {ours: 0.0, rlcard: 0.0}
    for _ in range(REPEATS):
        for play in best:
            start = time.process_time()
            moves = play(Random(1))
            best[play] = max(best[play], moves / (time.process_time() - start))
    ratio = best[ours] / best[rlcard]
    result = f"{best[ours]:,.0f}/s ({ratio:.2f}x)"
    return [
        Row("engine moves a second", "> 1x RLCard", f"{best[rlcard]:,.0f}/s", result, ratio > 1)
    ]


if __name__ == "__main__":
    show(measure())
