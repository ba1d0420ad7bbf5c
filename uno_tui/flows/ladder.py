"""The ladder: something to aim at alone, by winning against each level of bot in turn."""

from typing import get_args

from msgspec.structs import replace

from uno_protocol.table import Level
from uno_tui.flows.hosting import play_bots
from uno_tui.flows.plan import Plan
from uno_tui.flows.port import FrontEnd, Pick, choose
from uno_tui.replay.totals import WinCount
from uno_tui.storage.history import past_matches
from uno_tui.storage.statistics import statistics
from uno_tui.text.language import _
from uno_tui.text.rules import LEVELS

WINS_PER_RUNG = 3
_RUNGS: tuple[Level, ...] = get_args(Level)


async def climb(front: FrontEnd, plan: Plan) -> None:
    """Offer a match at any level, the lowest that is not yet climbed first, until Esc."""
    while level := await _choose_rung(front):
        options = replace(plan.options, level=level, bots=1, starts_with=2)
        await play_bots(front, replace(plan, options=options))


async def _choose_rung(front: FrontEnd) -> Level | None:
    by_level = statistics(past_matches(front.profile.settings.name)).by_level
    wins = [min(by_level.get(level, WinCount()).matches_won, WINS_PER_RUNG) for level in _RUNGS]
    picks = [
        Pick(_("Against {level}", level=_(LEVELS[level])), level, _progress(won))
        for level, won in zip(_RUNGS, wins, strict=True)
    ]
    ahead = [rung for rung, won in enumerate(wins) if won < WINS_PER_RUNG]
    if ahead:
        text = _("Win {n} matches at each level, one against one.", n=WINS_PER_RUNG)
    else:
        text = _("You have climbed the whole ladder.")
    highlighted = ahead[0] if ahead else len(_RUNGS) - 1
    return await choose(front, _("Climb the ladder"), picks, text=text, highlighted=highlighted)


def _progress(wins: int) -> str:
    progress = _("{won} of {all}", won=wins, all=WINS_PER_RUNG)
    return f"✓ {progress}" if wins == WINS_PER_RUNG else progress
