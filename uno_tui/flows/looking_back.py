"""Looking back: past games and the statistics."""

from datetime import datetime
from functools import partial

from uno_protocol.problem import Problem
from uno_tui.dialogs.stack import report
from uno_tui.flows.plan import Plan
from uno_tui.flows.port import FrontEnd, show
from uno_tui.runtime.hosting.own_tables import hosted_leaderboard
from uno_tui.storage.history import MatchSummary, past_matches
from uno_tui.storage.replays import read_replay
from uno_tui.storage.statistics import statistics
from uno_tui.text.language import _, listed, ngettext
from uno_tui.text.rules import preset_title


def when(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"


async def past_games(front: FrontEnd, plan: Plan) -> None:
    past, place = past_matches(front.profile.settings.name), 0
    while (chosen := await front.pick_match(past, place)) is not None:
        place = chosen
        try:
            await front.replay(read_replay(past[place].path))
        except Problem as problem:
            await show(front, partial(report, problem))


def describe(past: MatchSummary) -> tuple[str, str, str]:
    """A match in a list: when and what was played, how it ended, and who played."""
    names = [player.name for player in past.players]
    if not past.winners:
        outcome = _("unfinished")
    elif past.seat in past.winners:
        outcome = _("you won")
    else:
        winners = listed(names[seat] for seat in past.winners)
        outcome = ngettext("{names} won", "{names} won", len(past.winners), names=winners)
    return f"{when(past.started)} · {preset_title(past.preset)}", outcome, listed(names)


async def show_statistics(front: FrontEnd, plan: Plan) -> None:
    past = past_matches(front.profile.settings.name)
    await front.show_statistics(statistics(past, hosted_leaderboard()))
