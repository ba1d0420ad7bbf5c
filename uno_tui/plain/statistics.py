"""Looking back, in sentences: a round of a past match, and the statistics."""

from collections.abc import Mapping

from uno_protocol.record import MatchRecord
from uno_protocol.table import Person
from uno_tui.controller.board import score_sheet_of
from uno_tui.plain import facts
from uno_tui.replay.playback import frames
from uno_tui.replay.totals import Statistics, Totals
from uno_tui.text.language import _
from uno_tui.text.log import log_line
from uno_tui.text.plain import aloud, labelled, stopped
from uno_tui.text.statistics import breakdowns


def round_aloud(record: MatchRecord, round: int) -> list[str]:
    """What a spectator would have heard."""
    people = [Person(seat, each.name, each.kind) for seat, each in enumerate(record.players)]
    seen = frames(record, round, None)
    log = (log_line(event, record.names) for frame in seen for event in frame.events)
    sheet = score_sheet_of(people, seen[-1].view, round)
    return [*(aloud(line) for line in log if line), aloud(sheet.headline), facts.standings(sheet)]


def statistics_aloud(statistics: Statistics) -> list[str]:
    kinds = {_("Friends"): statistics.with_friends, _("Bots"): statistics.against_bots}
    lines = [f"{stopped(kind)} {_totals(each)}" for kind, each in kinds.items() if each.matches]
    for (title, *columns), *rows in breakdowns(statistics):
        lines.append(stopped(title))
        for name, *figures in rows:
            lines.append(f"{stopped(name)} {_figures(dict(zip(columns, figures, strict=True)))}")
    return lines or [_("No match has been played to its end here yet.")]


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
