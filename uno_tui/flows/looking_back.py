"""Looking back: past games and the statistics."""

from functools import partial

from uno_protocol.problem import Problem
from uno_protocol.record import MatchRecord
from uno_tui.controller.live import LiveController
from uno_tui.dialogs.stack import report
from uno_tui.flows.past_game import PastGame
from uno_tui.flows.plan import Plan
from uno_tui.flows.port import FrontEnd, show
from uno_tui.runtime.hosting.own_tables import hosted_leaderboard
from uno_tui.storage.history import past_matches
from uno_tui.storage.statistics import statistics


async def watch(front: FrontEnd, record: MatchRecord, for_review: bool = False) -> None:
    """Show a replay or a review, away from any table."""
    controller = LiveController(front.profile)
    (controller.review if for_review else controller.replay)(record)
    try:
        await front.sit(controller)
    finally:
        controller.stop()


async def past_games(front: FrontEnd, plan: Plan) -> None:
    past, place = [*map(PastGame, past_matches(front.profile.settings.name))], 0
    while (chosen := await front.pick_match(past, place)) is not None:
        place = chosen.place
        try:
            await watch(front, past[place].record(), chosen.for_review)
        except Problem as problem:
            await show(front, partial(report, problem))


async def show_statistics(front: FrontEnd, plan: Plan) -> None:
    past = past_matches(front.profile.settings.name)
    await front.show_statistics(statistics(past, hosted_leaderboard()))
