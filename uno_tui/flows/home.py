"""Where a run begins: with what the command line asks for, or with the choices at home."""

from functools import partial

from uno_protocol.problem import Problem
from uno_tui.controller.menu import help_dialog
from uno_tui.controller.settings import settings_dialog
from uno_tui.dialogs.stack import Dialogs, report
from uno_tui.flows import clubs, hosting, joining, looking_back
from uno_tui.flows.arrival import arrive, has_name
from uno_tui.flows.plan import DoorPlan, Plan
from uno_tui.flows.port import Flow, FrontEnd, Pick, show
from uno_tui.storage.folders import data_folder, files_in
from uno_tui.text.language import _


async def begin(front: FrontEnd, plan: Plan | DoorPlan) -> bool:
    """Do what the command line asks for, and return whether that is to go home."""
    if isinstance(plan, DoorPlan):
        await arrive(front, plan)
    elif plan.record:
        await looking_back.watch(front, plan.record, for_review=plan.mode == "review")
    elif not await has_name(front):
        pass
    elif plan.to_open and plan.to_open.contents:
        await hosting.open_table(front, plan, plan.to_open)
    elif plan.to_open and plan.to_open.new_club:
        await clubs.make_if_meant(front, plan, plan.to_open)
    elif plan.to_open:
        await hosting.host(front, plan, plan.to_open)
    elif plan.target:
        await joining.join_target(front, plan, plan.target)
    elif plan.mode == "join":
        await joining.join(front, plan)
    else:
        return True
    return False


def choices() -> list[Pick[Flow]]:
    """What can be done from home, as the files on the disk now are."""
    has_seats = files_in(data_folder("seats"), ".json")
    has_tables = files_in(data_folder("tables"), ".sqlite")
    return [
        *clubs.shortcuts(),
        Pick(_("Play against bots"), hosting.play_bots),
        Pick(_("Host a table"), hosting.host),
        Pick(_("Join, or return to your seat") if has_seats else _("Join a table"), joining.join),
        *([Pick[Flow](_("Resume a table"), hosting.resume)] if has_tables else []),
        Pick(_("Past games"), looking_back.past_games),
        Pick(_("Statistics"), looking_back.show_statistics),
        Pick(_("Clubs"), clubs.all_clubs),
        Pick(_("Settings"), change_settings),
    ]


async def from_home(front: FrontEnd, plan: Plan, flow: Flow) -> None:
    """Run a flow, after which the player is at home again whatever went wrong."""
    try:
        await flow(front, plan)
    except Problem as problem:
        await show(front, partial(report, problem))


async def change_settings(front: FrontEnd, plan: Plan) -> None:
    dialogs = Dialogs()
    dialogs.open(partial(settings_dialog, front.profile, dialogs, with_name=True))
    await front.ask(dialogs)


async def show_help(front: FrontEnd, plan: Plan) -> None:
    preset, rules = plan.options.preset, plan.options.rules
    await show(front, partial(help_dialog, preset, rules, front.profile.medium))
