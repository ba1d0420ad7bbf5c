"""The statistics as lines, for the screen and for `--stats`."""

from collections.abc import Callable, Sequence
from itertools import groupby

from msgspec.structs import astuple

from uno_protocol.text import cells, plain
from uno_tui.replay.totals import HostedPlayer, RatingCourse, Statistics, Totals
from uno_tui.text.language import _
from uno_tui.text.lines import Line, sentence
from uno_tui.text.plot import course, plot
from uno_tui.text.ratings import guess_note, rating_text
from uno_tui.text.rules import LEVELS, preset_title


def columns(rows: list[list[str]]) -> list[Line]:
    """A table under a heading row: the first column flush left, the others flush right."""
    widths = [max(cells(row[column]) for row in rows) for column in range(len(rows[0]))]
    lines: list[Line] = []
    for row in rows:
        gaps = [" " * (width - cells(cell)) for cell, width in zip(row, widths, strict=True)]
        rest = "".join(f"  {gap}{cell}" for gap, cell in zip(gaps[1:], row[1:], strict=True))
        lines.append([(row[0] + gaps[0] + rest, "text" if lines else "accent")])
    return lines


def _figures(totals: Totals) -> list[str]:
    return [
        f"{totals.matches_won}/{totals.matches}",
        f"{totals.rounds_won}/{totals.rounds}",
        str(totals.streak),
        str(totals.best_streak),
        str(totals.missed_unos),
    ]


def statistics_lines(stats: Statistics, name: str | None, width: int) -> list[Line]:
    """Every table that has anything in it, with a blank line between them, and then the graph."""
    parts = [columns(rows) for rows in (_totals(stats, name), *breakdowns(stats)) if rows]
    if stats.rating:
        parts.insert(0, _rating(stats.rating, width))
    if any(each.is_guess for each in stats.hosted) and not (stats.rating and stats.rating.is_guess):
        parts[-1].append([(guess_note(), "dim")])
    if stats.last_match:
        heading: Line = [(_("The latest match, by round"), "accent")]
        parts.append([heading, *plot(stats.last_match, width, 12)])
    if not parts:
        return [[(_("No match has been played to its end here yet."), "text")]]
    return [line for part in parts for line in [[], *part]][1:]


def _rating(own: RatingCourse, width: int) -> list[Line]:
    figure = [(rating_text(own.rating, own.is_guess), "strong")]
    lines = [sentence("Your rating against bots: {rating}", "accent", rating=figure)]
    lines += course(own.course, width, 5)
    return [*lines, [(guess_note(), "dim")]] if own.is_guess else lines


def _totals(stats: Statistics, name: str | None) -> list[list[str]]:
    if not stats.with_friends.matches + stats.against_bots.matches:
        return []
    titles = [
        _("Matches won"),
        _("Rounds won"),
        _("Winning streak"),
        _("Best streak"),
        _("Missed UNOs"),
    ]
    figures = zip(titles, _figures(stats.with_friends), _figures(stats.against_bots), strict=True)
    return [[name or "", _("Friends"), _("Bots")], *map(list, figures)]


def breakdowns(
    stats: Statistics, worded: Callable[[int, bool], str] = rating_text
) -> list[list[list[str]]]:
    """The tables by friend, level, rules and club that are not empty, heading first."""
    matches, wins = _("Matches"), _("Wins")
    tables: list[list[Sequence[object]]] = [
        [
            [_("Against"), matches, _("Ahead"), _("Behind")],
            *([name, *astuple(each)] for name, each in stats.friends.items()),
        ],
        [
            [_("Level"), matches, wins],
            *([_(LEVELS[level]), *astuple(each)] for level, each in stats.by_level.items()),
        ],
        [
            [_("Rules"), matches, wins],
            *([preset_title(preset), *astuple(each)] for preset, each in stats.by_rules.items()),
        ],
    ]

    def standing(each: HostedPlayer) -> list[object]:
        return [each.name, worded(each.rating, each.is_guess), each.matches, each.matches_won]

    for club, players in groupby(stats.hosted, lambda each: each.club):
        tables.append([[plain(club), _("Rating"), matches, wins], *map(standing, players)])
    return [[list(map(str, row)) for row in rows] for rows in tables if len(rows) > 1]
