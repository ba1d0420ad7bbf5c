"""Opening a table: against bots, for friends, or one that was left unfinished."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from uno_protocol.address import read_broker
from uno_protocol.problem import Problem, ProblemCode
from uno_tui.controller.relays import consent_dialog, usual_relays
from uno_tui.controller.rules import with_scoring
from uno_tui.dialogs.stack import report
from uno_tui.flows.connect import name_of, sit
from uno_tui.flows.plan import Plan
from uno_tui.flows.port import FrontEnd, Pick, choose, enter, show
from uno_tui.runtime.hosting.table_config import (
    NetworkOptions,
    TableConfig,
    TableToOpen,
    interrupted_table,
    read_table,
    unfinished_tables,
)
from uno_tui.runtime.playing.session import host_table
from uno_tui.runtime.relays import needs_consent
from uno_tui.text.dates import when
from uno_tui.text.language import _, listed

QUICK_GAME_BOTS = 3
_ANOTHER_PLACE_MAY_DO: tuple[ProblemCode, ...] = ("relay_down", "no_broker_there", "unknown_host")


class _Where(Enum):
    HERE = auto()
    ANYWHERE = auto()
    SERVER = auto()


async def play_bots(front: FrontEnd, plan: Plan) -> None:
    options = plan.options
    rules = options.rules if plan.own_rules else with_scoring(options.rules, "none")
    bots = options.bots or (options.starts_with - 1 if options.starts_with else QUICK_GAME_BOTS)
    config = TableConfig(replace(options, rules=rules, bots=bots), network=None)
    await open_table(front, plan, TableToOpen(config))


async def host(front: FrontEnd, plan: Plan, new: TableToOpen | None = None) -> None:
    """Open `new`, which the command line describes, or else ask where the friends are.

    After a crash a host's first thought is the same command, while the guests are waiting.
    """
    if old := interrupted_table():
        picks = [Pick(_("Resume a table"), True, _names(old)), Pick(_("Open a new table"), False)]
        resumes = await choose(front, _("Your table was interrupted"), picks)
        if resumes:
            await open_table(front, plan, old)
        if resumes is not False:
            return
    await (open_if_agreed(front, plan, new) if new else open_new(front, plan, TableToOpen))


async def open_new(front: FrontEnd, plan: Plan, make: Callable[[TableConfig], TableToOpen]) -> None:
    """Open a table or a club, after asking where the friends are unless a flag has said so."""
    if plan.network.broker or plan.network.relays:
        await open_if_agreed(front, plan, make(TableConfig(plan.options, plan.network)))
        return
    while network := await _where_friends_are(front, plan.network):
        try:
            if await open_if_agreed(front, plan, make(TableConfig(plan.options, network))):
                return
        except Problem as problem:
            if problem.code not in _ANOTHER_PLACE_MAY_DO:
                raise
            await show(front, partial(report, problem))


async def _where_friends_are(front: FrontEnd, given: NetworkOptions) -> NetworkOptions | None:
    """None if the player goes back."""
    title = _("Where are your friends?")
    picks = [
        Pick(_("On this network"), _Where.HERE, _("The same Wi-Fi, or a shared VPN.")),
        Pick(_("Anywhere"), _Where.ANYWHERE, _("Through a relay. Nobody needs an open port.")),
        Pick(_("On our own server"), _Where.SERVER, _("An MQTT broker that everyone can reach.")),
    ]
    while where := await choose(front, title, picks):
        if where is _Where.HERE:
            return given
        if where is _Where.ANYWHERE:
            return replace(given, relays=usual_relays(front.profile))
        text = _("The broker's address, such as mqtts://USER@SERVER")
        if broker := await enter(front, _("On our own server"), text, _checked_broker):
            return replace(given, broker=broker, port=None)
    return None


def _checked_broker(typed: str) -> str:
    read_broker(typed.strip())
    return typed.strip()


async def open_if_agreed(front: FrontEnd, plan: Plan, new: TableToOpen) -> bool:
    """Open a new table, unless the player declines its relays."""
    relays = new.config.network.relays if new.config.network else ()
    if needs_consent(relays, front.profile.settings):
        answers: list[Problem | None] = []
        await show(front, partial(consent_dialog, front.profile, relays, answers.append))
        if not answers:
            return False
        if unsaved := answers[0]:
            await show(front, partial(report, unsaved))
    await open_table(front, plan, new)
    return True


async def resume(front: FrontEnd, plan: Plan) -> None:
    picks: list[Pick[TableToOpen | Problem]] = []
    for path in unfinished_tables():
        try:
            to_open = read_table(path)
        except Problem as problem:
            picks.append(Pick(_("A table that cannot be opened"), problem, path.name))
            continue
        if to_open.options.policies.host_at_screen:
            picks.append(Pick(_started(path, to_open), to_open, _names(to_open)))
    if not picks:
        raise Problem("nothing_to_resume")
    chosen = picks[0].value if len(picks) == 1 else await choose(front, _("Resume a table"), picks)
    if isinstance(chosen, Problem):
        raise chosen
    if chosen:
        await open_table(front, plan, chosen)


def _started(path: Path, to_open: TableToOpen) -> str:
    match = to_open.saved.match
    return when(match.tag.started if match else path.stat().st_mtime)


def _names(to_open: TableToOpen) -> str:
    return listed(each.name for each in to_open.saved.seats)


async def open_table(front: FrontEnd, plan: Plan, to_open: TableToOpen) -> None:
    await sit(front, partial(host_table, to_open, name_of(front), plan.open_doors))
