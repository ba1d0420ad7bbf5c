"""A stored pool of matches between bots, from which ratings are fitted and tried out.

`python -m tools.outcomes` plays it again, which is due whenever a bot's play changes.
"""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from random import Random
from typing import NamedTuple

from uno_protocol.rules import Rules
from uno_tui.bots import Bot, Event, Move, View
from uno_tui.bots.levels import LEVELS
from uno_tui.bots.match import play_match

POOL = Path(__file__).with_suffix(".json")
SEED = 23


def at_random(view: View, events: Sequence[Event], dice: Random) -> Move | None:
    """Any legal move in turn, a needless draw included."""
    return dice.choice(view.legal_moves()) if view.my_turn else None


BOTS: dict[str, Bot] = {"random": at_random, **LEVELS}
"""The weakest first."""
LENGTHS = {"one round": Rules(scoring="none"), "to 500": Rules()}


class Played(NamedTuple):
    length: str
    bots: tuple[str, ...]
    places: tuple[int, ...]
    rounds: int


def _matches(length: str, bots: tuple[str, ...]) -> int:
    """Fewer where they are long, and where the loser is hardly in doubt."""
    if len(bots) == 4:
        return 1000
    return (1000 if length == "one round" else 200) // (4 if "random" in bots else 1)


def play_pool() -> Counter[Played]:
    """Every two of the bots against each other, and all four at one table."""
    pool: Counter[Played] = Counter()
    for length, rules in LENGTHS.items():
        for bots in [*combinations(BOTS, 2), tuple(BOTS)]:
            players = [(name, BOTS[name]) for name in bots]
            for number in range(_matches(length, bots)):
                outcome = play_match(rules, players, SEED, number)
                pool[Played(length, bots, tuple(outcome.places), len(outcome.round_winners))] += 1
    return pool


def read_pool() -> Counter[Played]:
    rows = json.loads(POOL.read_text())
    return Counter(
        {
            Played(length, tuple(bots), tuple(places), rounds): times
            for length, bots, places, rounds, times in rows
        }
    )


if __name__ == "__main__":
    rows = (json.dumps([*played, times]) for played, times in sorted(play_pool().items()))
    POOL.write_text("[\n" + ",\n".join(rows) + "\n]\n")
