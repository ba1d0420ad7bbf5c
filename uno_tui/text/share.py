"""A match's big moments in words, and its result as a few lines to paste into a group chat."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from uno_protocol.record import MatchRecord
from uno_tui.replay.checking import Flaw
from uno_tui.replay.highlights import Highlight, Kind, moment_of_the_match
from uno_tui.replay.playback import final_view
from uno_tui.text.cards import points
from uno_tui.text.language import _, colon, listed, ngettext
from uno_tui.text.rules import preset_title


def describe_highlight(highlight: Highlight, names: Sequence[str]) -> str:
    """What happened, as a line of the log would say it."""
    name, size = names[highlight.seat], highlight.size
    other = "" if highlight.other is None else names[highlight.other]
    match highlight.kind:
        case Kind.STACK:
            return _("{name} draws a stack of +{size}", name=name, size=size)
        case Kind.LONG_WAIT:
            return ngettext(
                "{name} waits {n} move on one card",
                "{name} waits {n} moves on one card",
                size,
                name=name,
            )
        case Kind.CATCH:
            return _("{other} catches {name} without UNO", other=name, name=other)
        case Kind.BLUFF_CALLED:
            return _("{name} challenges: {other} bluffed", name=name, other=other)
        case Kind.WRONG_CHALLENGE:
            return _("{name} challenges: {other} played fair", name=name, other=other)
        case Kind.FLIP:
            return _("{name} flips the cards over", name=name)
        case Kind.KNOCK_OUT:
            return _("{name} is knocked out!", name=name)
        case Kind.ROUND_WON:
            won = _("{name} wins the round", name=name)
            return f"{won} · {points(size)}" if size else won


def moment_line(record: MatchRecord) -> str:
    """The moment of the match, with its heading. Empty if it would only repeat who has won."""
    moment = moment_of_the_match(record)
    if moment is None or (moment.kind is Kind.ROUND_WON and moment.seat in record.winners):
        return ""
    return colon(_("Moment of the match")) + describe_highlight(moment, record.names)


def outcome(record: MatchRecord) -> str:
    """Who has won the match, if anyone has."""
    if not record.winners:
        return _("The match is unfinished.")
    winners = listed(record.names[seat] for seat in record.winners)
    return _("The match goes to {names}.", names=winners)


def result_lines(record: MatchRecord) -> list[str]:
    """Lines of plain text: the game, the winner, the standings, the length and any moment.

    A record with no finished round, or one that does not add up, gives fewer.
    """
    day = datetime.fromtimestamp(record.tag.started)
    moves = sum(len(round.steps.splitlines()) for round in record.rounds)
    length = [
        ngettext("{n} round", "{n} rounds", len(record.rounds)),
        ngettext("{n} move", "{n} moves", moves),
    ]
    lines = [
        f"UNO · {preset_title(record.preset)} · {day:%Y-%m-%d}",
        outcome(record),
        _standings(record),
        " · ".join(length),
        moment_line(record),
    ]
    return [line for line in lines if line]


def _standings(record: MatchRecord) -> str:
    entries = []
    with suppress(Flaw):
        if record.rounds:
            view = final_view(record)
            for better, seat in sorted((better, seat) for seat, better in enumerate(view.places())):
                score = "" if record.rules.scoring == "none" else f" ({view.scores[seat]})"
                entries.append(f"{better + 1}. {record.names[seat]}{score}")
    return " · ".join(entries)
