"""A tournament in words: its terms, how it is decided, and its result."""

from datetime import datetime
from itertools import pairwise

from uno_protocol.club_queries import Scoreboard
from uno_protocol.tournament import MOST_POINTS, Terms, TieBreak
from uno_tui.text.cards import points
from uno_tui.text.language import N_, _, listed, ngettext
from uno_tui.text.rules import length, preset_title

_TIE_BREAKS: dict[TieBreak, str] = {
    "wins": N_("{name} is ahead of {other} by more wins."),
    "opponents": N_("{name} is ahead of {other} by stronger opponents."),
    "sign_up": N_("{name} is ahead of {other} by signing up first."),
}


def heat_name(number: int, matches: int) -> str:
    if number > matches:
        return _("The final")
    return _("Match {number} of {count}", number=number, count=matches)


def minutes(count: int) -> str:
    return _("{minutes} min", minutes=count)


def terms_line(terms: Terms) -> str:
    matches = ngettext("{n} match and a final", "{n} matches and a final", terms.matches)
    return " · ".join((matches, preset_title(terms.preset), length(terms.rules)))


def how_it_is_decided(terms: Terms) -> list[str]:
    return [
        _(
            "A match gives {most} points for first place and none for last, in even steps. "
            "The best play the final, which decides their places.",
            most=MOST_POINTS,
        ),
        _("Ties go to more wins, then to opponents with more points, then to the earlier sign-up."),
        _(
            "After {time} of a match, the round in play is its last.",
            time=minutes(-(-terms.limit_s // 60)),
        ),
    ]


def beyond_points(board: Scoreboard) -> list[str]:
    """What explains the order of the standings, where their points do not."""
    finalists = [row.name for row in board.rows if row.is_finalist]
    final = _("The final decided the places of {names}.", names=listed(finalists))
    ties = (
        _(_TIE_BREAKS[row.tie_break], name=row.name, other=below.name)
        for row, below in pairwise(board.rows)
        if row.tie_break
    )
    return [final, *ties] if finalists else [*ties]


def result_lines(board: Scoreboard) -> list[str]:
    """Plain text, for a chat or a log."""
    day = datetime.fromtimestamp(board.opened)
    lines = [f"UNO · {_('Tournament')} · {day:%Y-%m-%d}", terms_line(board.terms)]
    lines.append(_("{name} wins the tournament", name=board.rows[0].name))
    for row in board.rows:
        final = f" · {_('in the final')}" if row.is_finalist else ""
        lines.append(f"{row.place}. {row.name} · {points(row.points)}{final}")
    return lines
