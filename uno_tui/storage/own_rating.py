"""A player's own rating, from the matches in their history that were against bots alone.

Rating thousands of matches takes seconds, so how far it has got is kept in a file. That is only a
cache: if it is missing, damaged or of another history, all are rated again.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from msgspec import DecodeError, Struct, json

from uno_protocol.table import Level
from uno_tui.club import ratings
from uno_tui.club.ratings import BOTS, NEWCOMER, Entrant, Rating
from uno_tui.replay.totals import RatingCourse
from uno_tui.storage.folders import data_folder
from uno_tui.storage.history import MatchSummary
from uno_tui.storage.text_files import write_private

_KEPT = 200
_MODEL = ratings.luck(1), ratings.luck(100), ratings.DRIFT, NEWCOMER, BOTS


class _Match(NamedTuple):
    seat: int
    levels: Sequence[Level | None]
    places: tuple[int, ...]
    teams: bool
    rounds: int


class _Cache(Struct):
    matches: int = 0
    digest: str = ""
    """Of those matches, of the ratings below, and of the model that gave them."""
    latest: list[Rating] = []


def is_rated(past: MatchSummary) -> bool:
    return any(_rated_matches([past]))


def own_rating(newest_first: Sequence[MatchSummary]) -> RatingCourse | None:
    """None until a match has been rated."""
    if not (matches := list(_rated_matches(newest_first))):
        return None
    path, cache = data_folder() / "rating.json", _Cache()
    with suppress(OSError, DecodeError, UnicodeError):
        cache = json.decode(path.read_bytes(), type=_Cache)
    if cache.digest != _digest(matches[: cache.matches], cache.latest):
        cache = _Cache(latest=[NEWCOMER])
    latest = cache.latest
    if new := matches[cache.matches :]:
        for match in new:
            latest.append(_after(match, latest[-1]))
        del latest[:-_KEPT]
        with suppress(OSError):
            cache = _Cache(len(matches), _digest(matches, latest), latest)
            write_private(path, json.encode(cache).decode())
    return RatingCourse(latest[-1].shown, latest[-1].is_guess, [each.shown for each in latest])


def _rated_matches(newest_first: Sequence[MatchSummary]) -> Iterator[_Match]:
    """The oldest first. Where only the strongest bot's level is known, all count as that."""
    for past in reversed(newest_first):
        if past.seat is None or not (past.rated and past.level and past.places):
            continue
        levels = past.levels or [past.level] * len(past.players)
        others = (seat for seat in range(len(past.players)) if seat != past.seat)
        if all(past.players[seat].kind == "bot" and levels[seat] for seat in others):
            yield _Match(past.seat, levels, past.places, past.teams, len(past.scores))


def _after(match: _Match, before: Rating) -> Rating:
    sides = len(match.places) // 2 if match.teams else len(match.places)
    entrants = [
        Entrant(BOTS[level] if level and seat != match.seat else before, seat % sides, place)
        for seat, (level, place) in enumerate(zip(match.levels, match.places, strict=True))
    ]
    return ratings.after_match(entrants, match.rounds)[match.seat]


def _digest(matches: list[_Match], latest: list[Rating]) -> str:
    floats = [(float(mu), float(sigma)) for mu, sigma in latest]
    return sha256(json.encode([_MODEL, matches, floats])).hexdigest()
