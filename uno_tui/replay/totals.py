"""What past matches add up to. The field names are those of `--stats --json`."""

from collections.abc import Iterable, Sequence

from msgspec import Struct, field


class Totals(Struct):
    matches: int = 0
    matches_won: int = 0
    rounds: int = 0
    rounds_won: int = 0
    streak: int = 0
    best_streak: int = 0
    missed_unos: int = 0


class Friend(Struct):
    """In how many matches this player finished ahead of the friend, and behind."""

    matches: int = 0
    ahead: int = 0
    behind: int = 0


class WinCount(Struct):
    matches: int = 0
    matches_won: int = 0


class HostedPlayer(Struct):
    """A line of the standings of a club that this account hosts."""

    name: str
    matches: int
    matches_won: int
    rounds_won: int
    club: str
    rating: int
    is_guess: bool


class RatingCourse(Struct):
    """A player's rating against bots, and the latest values that led to it, the oldest first."""

    rating: int
    is_guess: bool
    course: list[int]


class Statistics(Struct):
    with_friends: Totals = field(default_factory=Totals)
    against_bots: Totals = field(default_factory=Totals)
    friends: dict[str, Friend] = {}
    last_match: dict[str, list[int]] = {}
    """Each player's score after every round of the latest match that kept score."""
    by_level: dict[str, WinCount] = {}
    """Matches against bots alone, by the level of the strongest, from easy to hard."""
    by_rules: dict[str, WinCount] = {}
    """All matches, by preset, the most played first."""
    hosted: list[HostedPlayer] = []
    rating: RatingCourse | None = None


def scores_by_round(names: Iterable[str], rounds: Sequence[Sequence[int]]) -> dict[str, list[int]]:
    """Each player's score after every round, by name."""
    return {name: [scores[seat] for scores in rounds] for seat, name in enumerate(names)}
