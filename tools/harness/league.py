"""The four bots as new members of a club, who play matches drawn from the stored pool."""

from collections.abc import Iterator
from itertools import count, pairwise
from random import Random

from tools.outcomes import BOTS, Played, read_pool
from uno_tui.club.ratings import NEWCOMER, Entrant, Rating, after_match

Tables = dict[tuple[str, ...], list[Played]]


def tables_of(length: str, seats: int) -> Tables:
    """The pool's matches of this length and size, by who played."""
    tables: Tables = {}
    for played in read_pool().elements():
        if (played.length, len(played.bots)) == (length, seats):
            tables.setdefault(played.bots, []).append(played)
    return tables


def league(tables: Tables, seed: int) -> Iterator[dict[str, Rating]]:
    """Everyone's rating after each has played one more match. In twos, they meet in turn."""
    dice, ratings = Random(seed), dict.fromkeys(BOTS, NEWCOMER)
    first, *others = BOTS
    for number in count(seed):
        pair = first, others[number % len(others)]
        pairs = [pair, tuple(name for name in BOTS if name not in pair)]
        for bots in pairs if pair in tables else tables:
            played = dice.choice(tables[bots])
            entrants = [*map(Entrant, [ratings[name] for name in bots], count(), played.places)]
            ratings = ratings | dict(zip(bots, after_match(entrants, played.rounds), strict=True))
        yield ratings


def is_in_order(ratings: dict[str, Rating]) -> bool:
    return all(ratings[weaker].shown < ratings[better].shown for weaker, better in pairwise(BOTS))
