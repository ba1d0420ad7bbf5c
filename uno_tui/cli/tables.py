"""From flags to the table that they ask for."""

import json
import os
from argparse import Namespace
from hashlib import sha256

from msgspec.structs import asdict, replace

from uno_protocol.limits import MAX_SEATS
from uno_protocol.options import spelling, with_options
from uno_protocol.problem import BadInput
from uno_protocol.rules import Rules
from uno_protocol.table import Preset
from uno_tui.bots.pacing import DEFAULT_PACE_S
from uno_tui.host.ledger import Terms
from uno_tui.records.rules_files import find_rules
from uno_tui.runtime.setup import Kept, Place, Setup, latest_table, standing_table

_TELL_TABLES_APART = "name rules bots players bind port advertise broker ssh"


def rules_of(flags: Namespace) -> tuple[Preset, Rules]:
    preset, rules = find_rules("classic" if flags.rules is None else flags.rules)
    rules = with_options(rules, flags.set or [])
    rules.check(flags.players)
    return preset, rules


def pace_of(flags: Namespace) -> float:
    return DEFAULT_PACE_S if flags.pace is None else float(flags.pace)


def ca_file_of(flags: Namespace) -> str | None:
    """Made absolute, since it is saved with tables and seats."""
    return os.path.abspath(flags.ca_file) if flags.ca_file else None


def terms_of(flags: Namespace) -> Terms:
    room = (flags.players or MAX_SEATS) - (0 if flags.headless or flags.watch else 1)
    if (flags.bots or 0) > room:
        raise BadInput("too_many_bots", most=room)
    return Terms(
        *rules_of(flags),
        mode="once" if flags.once else "standing" if flags.headless else "screen",
        pace_s=pace_of(flags),
        bots=flags.bots or 0,
        level=flags.level or "normal",
        starts_with=flags.players,
        turn_s=flags.turn_time or None,
    )


def place_of(flags: Namespace) -> Place:
    if flags.broker and flags.port is not None:
        raise BadInput("flags_clash", flag="--port", other="--broker")
    return Place(
        bind=flags.bind,
        port=flags.port,
        advertise=flags.advertise,
        broker=flags.broker,
        ca_file=ca_file_of(flags),
        ssh=flags.ssh is not None,
        ssh_port=None if flags.ssh is True else flags.ssh,
    )


def table_to_host(flags: Namespace) -> Kept:
    for flag, given in (("--once", flags.once), ("--new-invite", flags.new_invite)):
        if given and not flags.headless:
            raise BadInput("flag_needs", flag=flag, other="--headless")
    if flags.watch and flags.headless:
        raise BadInput("flags_clash", flag="--watch", other="--headless")
    setup = Setup(terms_of(flags), place_of(flags), watch=bool(flags.watch))
    if setup.terms.mode != "standing":
        return Kept(setup)
    return standing_table(setup, command_digest(flags), bool(flags.new_invite))


def command_digest(flags: Namespace) -> str:
    """It names a standing table's file, so what it gives for a command must never change."""
    said = {name: getattr(flags, name) for name in _TELL_TABLES_APART.split()}
    said["set"] = flags.set and sorted([spelling(key), spelling(value)] for key, value in flags.set)
    given = {name: value for name, value in said.items() if value is not None}
    return sha256(json.dumps(given, sort_keys=True).encode()).hexdigest()[:16]


def table_to_resume(flags: Namespace) -> Kept:
    """The network's flags move it, for when its port, its address or its broker is gone."""
    modes = ("once",) if flags.once else ("once", "standing") if flags.headless else None
    kept = latest_table(modes)
    if (place := kept.setup.place) is None:
        return kept
    given = asdict(place_of(flags))
    place = replace(
        place,
        **{key: value for key, value in given.items() if value is not None and value is not False},
    )
    if flags.port is not None and place.broker:
        raise BadInput("flags_clash", flag="--port", other="--broker")
    return kept._replace(setup=replace(kept.setup, place=place))
