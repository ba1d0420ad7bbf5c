"""From the flags to what a front end is to do, and with which settings."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from uno_protocol.invite import personal_token_in
from uno_protocol.problem import BadInput, Problem
from uno_tui.cli import tables
from uno_tui.cli.doors import open_doors
from uno_tui.flows.plan import Plan
from uno_tui.storage.settings import Settings, remember


def plan_of(
    flags: Namespace, settings: Settings, fault: Problem | None, **start: Any
) -> tuple[Plan, Settings]:
    """Flags that say who the player is, and not what to play, are remembered."""
    if flags.json:
        raise BadInput("flag_needs", flag="--json", other="--headless, --bot")
    options, network = tables.options_of(flags), tables.network_of(flags)
    chosen = {
        "name": flags.name,
        "language": flags.lang,
        "ascii": flags.ascii,
        "plain": False if flags.no_plain else flags.plain,
    }
    changes = {
        key: value for key, value in chosen.items() if value not in (None, getattr(settings, key))
    }
    plan = Plan(
        flags.mode,
        options,
        network,
        own_rules=bool(flags.rules or flags.set),
        named=flags.name is not None,
        watch=bool(flags.watch),
        heir=bool(flags.heir),
        personal_token=personal_token_in(flags.join) if isinstance(flags.join, str) else "",
        open_doors=open_doors,
        warning=fault or (remember(**changes) if changes else None),
        **start,
    )
    return plan, replace(settings, **changes)
