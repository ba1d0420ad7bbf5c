"""Who plays whom in a heat: even tables, few repeated opponents, and like with like."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, permutations
from random import Random

SMALLEST_TABLE, USUAL_TABLE = 3, 4
_SEARCH_STEPS = 400
_DETOUR_CHANCE = 0.2
"""Of taking a swap that makes things worse, where no other is left."""


def table_sizes(players: int) -> list[int]:
    """As near to four as can be, and never more than one apart. It takes three players."""
    tables = (players + USUAL_TABLE // 2) // USUAL_TABLE
    return [len(range(table, players, tables)) for table in range(tables)]


def seat(ranked: Sequence[int], earlier: Iterable[Sequence[int]], dice: Random) -> list[list[int]]:
    """Tables for players who are given best first, and who have sat at the `earlier` tables.

    The leaders share the first table, and so on down, as far as that repeats no more opponents.
    """
    rank_of = {player: rank for rank, player in enumerate(ranked)}
    met: list[Counter[int]] = [Counter() for _ in ranked]
    for table in earlier:
        for one, other in permutations((rank_of[each] for each in table if each in rank_of), 2):
            met[one][other] += 1
    plan = _Plan(met)
    plan.part_old_opponents(dice)
    plan.order_by_rank()
    return [[ranked[rank] for rank in dice.sample(each, len(each))] for each in plan.tables]


class _Plan:
    """A seating that is improved by swapping two players at a time. Each is known by rank."""

    def __init__(self, met: list[Counter[int]]) -> None:
        self._met, self._players = met, range(len(met))
        sizes = table_sizes(len(met))
        self._place([table for table, size in enumerate(sizes) for _ in range(size)])

    def part_old_opponents(self, dice: Random) -> None:
        """A local search of bounded length, since the exact problem is a hard one."""
        best, excess = list(self._table_of), 0
        for _ in range(_SEARCH_STEPS + len(self._players) if len(self.tables) > 1 else 0):
            repeating = [each for each in self._players if self._repeats(each, each)]
            if not repeating:
                return
            one = dice.choice(repeating)
            cost, other = self._best_swap(one, dice)
            if cost <= 0 or dice.random() < _DETOUR_CHANCE:
                self._swap(one, other)
                if (excess := excess + cost) < 0:
                    best, excess = list(self._table_of), 0
        self._place(best)

    def order_by_rank(self) -> None:
        """Move better players to earlier tables, wherever that costs no repeat."""
        while pair := next(self._free_promotions(), None):
            self._swap(*pair)

    def _free_promotions(self) -> Iterator[tuple[int, int]]:
        for better, worse in combinations(self._players, 2):
            if self._table_of[better] > self._table_of[worse] and self._cost(better, worse) <= 0:
                yield better, worse

    def _best_swap(self, one: int, dice: Random) -> tuple[int, int]:
        """The nearest in rank with whom a swap helps, or else any with whom it costs the least."""
        swaps = []
        for other in sorted(self._players, key=lambda each: abs(each - one)):
            if self._table_of[other] != self._table_of[one]:
                swaps.append((self._cost(one, other), other))
                if swaps[-1][0] < 0:
                    return swaps[-1]
        return min(swaps, key=lambda swap: (swap[0], dice.random()))

    def _cost(self, one: int, other: int) -> int:
        """How many more repeats there are after a swap."""
        after = self._repeats(one, other) + self._repeats(other, one)
        return after - self._repeats(one, one) - self._repeats(other, other)

    def _repeats(self, player: int, in_place_of: int) -> int:
        table, met = self.tables[self._table_of[in_place_of]], self._met[player]
        return sum(met.get(each, 0) for each in table if each != in_place_of)

    def _swap(self, one: int, other: int) -> None:
        table_of = self._table_of
        table_of[one], table_of[other] = table_of[other], table_of[one]
        self._place(table_of)

    def _place(self, table_of: list[int]) -> None:
        self._table_of = table_of
        self.tables: list[list[int]] = [[] for _ in range(max(table_of) + 1)]
        for player, table in enumerate(table_of):
            self.tables[table].append(player)
