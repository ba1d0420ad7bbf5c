"""The statistics, in sentences."""

from collections.abc import Mapping

from uno_tui.replay.totals import RatingCourse, Statistics, Totals
from uno_tui.text.language import _, listed
from uno_tui.text.plain import labelled, stopped
from uno_tui.text.ratings import rating_aloud
from uno_tui.text.statistics import breakdowns


def statistics_aloud(statistics: Statistics) -> list[str]:
    kinds = {_("Friends"): statistics.with_friends, _("Bots"): statistics.against_bots}
    lines = [f"{stopped(kind)} {_totals(each)}" for kind, each in kinds.items() if each.matches]
    if statistics.rating:
        lines.insert(0, _rating(statistics.rating))
    for (title, *columns), *rows in breakdowns(statistics, rating_aloud):
        lines.append(stopped(title))
        for name, *figures in rows:
            lines.append(f"{stopped(name)} {_figures(dict(zip(columns, figures, strict=True)))}")
    return lines or [_("No match has been played to its end here yet.")]


def _rating(own: RatingCourse) -> str:
    """In place of the graph, its last few values."""
    now = _("Your rating against bots: {rating}", rating=rating_aloud(own.rating, own.is_guess))
    before = listed(map(str, reversed(own.course[-6:-1])))
    return f"{stopped(now)} {labelled(_('Before that'), before)}"


def _totals(totals: Totals) -> str:
    return _figures(
        {
            _("Matches won"): _("{won} of {all}", won=totals.matches_won, all=totals.matches),
            _("Rounds won"): _("{won} of {all}", won=totals.rounds_won, all=totals.rounds),
            _("Winning streak"): totals.streak,
            _("Best streak"): totals.best_streak,
            _("Missed UNOs"): totals.missed_unos,
        }
    )


def _figures(figures: Mapping[str, object]) -> str:
    return " ".join(labelled(title, str(figure)) for title, figure in figures.items())
