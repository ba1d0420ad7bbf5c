"""From flags to the table that they ask for."""

import json
import os
from argparse import Namespace
from hashlib import sha256

from msgspec.structs import asdict, replace

from uno_protocol.invite import MAX_BROKERS
from uno_protocol.limits import MAX_SEATS
from uno_protocol.options import spelling, with_options
from uno_protocol.problem import BadInput, Problem
from uno_protocol.rules import Rules
from uno_protocol.table import Preset
from uno_tui.bots.pacing import DEFAULT_PACE_S
from uno_tui.club.tournament.state import Plan
from uno_tui.host.policies import ONE_MATCH, UNATTENDED, WITH_SCREEN, Policies
from uno_tui.host.saved_table import TableOptions
from uno_tui.runtime.hosting.clubs import club_named, club_of_command, migrate_standing_tables
from uno_tui.runtime.hosting.table_config import (
    NetworkOptions,
    TableConfig,
    TableToOpen,
    fresh_key,
    latest_table,
)
from uno_tui.runtime.relays import any_is_shipped, usual_relays
from uno_tui.storage.rules_files import find_rules
from uno_tui.storage.settings import load_settings

_TELL_TABLES_APART = "name rules bots players bind port advertise broker ssh relay web tournament"
_WITHOUT: dict[str, dict[str, object]] = {
    "web": {"web": False, "web_url": None},
    "ssh": {"ssh": False},
    "page": {"page_url": None},
    "relay": {"relays": (), "pins": ()},
    "broker": {"broker": None},
}


def rules_of(flags: Namespace) -> tuple[Preset, Rules]:
    preset, rules = find_rules("classic" if flags.rules is None else flags.rules)
    rules = with_options(rules, flags.set or [])
    rules.check(flags.players)
    return preset, rules


def pace_of(flags: Namespace) -> float:
    return DEFAULT_PACE_S if flags.pace is None else float(flags.pace)


def ca_file_of(flags: Namespace) -> str | None:
    """The path of `--ca-file`, made absolute since it is saved with tables and seats."""
    return os.path.abspath(flags.ca_file) if flags.ca_file else None


def _policies_of(flags: Namespace) -> Policies:
    return ONE_MATCH if flags.once else UNATTENDED if flags.headless else WITH_SCREEN


def options_of(flags: Namespace) -> TableOptions:
    room = (flags.players or MAX_SEATS) - (0 if flags.headless or flags.watch else 1)
    if (flags.bots or 0) > room:
        raise BadInput("too_many_bots", most=room)
    return TableOptions(
        *rules_of(flags),
        policies=_policies_of(flags),
        pace_s=pace_of(flags),
        bots=flags.bots or 0,
        level=flags.level or "normal",
        starts_with=flags.players,
        turn_s=flags.turn_time or None,
    )


def network_of(flags: Namespace) -> NetworkOptions:
    if flags.broker and flags.port is not None:
        raise BadInput("flags_clash", flag="--port", other="--broker")
    return NetworkOptions(
        bind=flags.bind,
        port=flags.port,
        advertise=flags.advertise,
        broker=flags.broker,
        ca_file=ca_file_of(flags),
        ssh=flags.ssh is not None,
        ssh_port=None if flags.ssh is True else flags.ssh,
        relays=_relays_of(flags),
        web=flags.web is not None or flags.web_url is not None,
        web_port=None if flags.web is True else flags.web,
        web_url=flags.web_url,
        page_url=flags.page_url,
    )


def _relays_of(flags: Namespace) -> tuple[str, ...]:
    """Each `--relay` names one, or with no URL stands for the usual ones."""
    relays: list[str] = []
    for named in flags.relay or ():
        relays += usual_relays(*load_settings()) if named is True else [named]
    if len(set(relays)) >= MAX_BROKERS:
        raise BadInput("too_many_relays", most=MAX_BROKERS - 1)
    return tuple(dict.fromkeys(relays))


def table_to_host(flags: Namespace) -> TableToOpen:
    if flags.once and not flags.headless:
        raise BadInput("flag_needs", flag="--once", other="--headless")
    if flags.watch and flags.headless:
        raise BadInput("flags_clash", flag="--watch", other="--headless")
    if flags.tournament:
        return _tournament_to_host(flags)
    config = TableConfig(options_of(flags), network_of(flags), watch=bool(flags.watch))
    if flags.club:
        return _changed_by(flags, club_named(flags.club, if_new=config))
    if config.options.policies == UNATTENDED:
        return _changed_by(flags, club_of_command(command_digest(flags), if_new=config))
    for flag, given in (("--new-invite", flags.new_invite), ("--without", flags.without)):
        if given:
            raise BadInput("flag_needs", flag=flag, other="--club")
    return TableToOpen(config)


def _tournament_to_host(flags: Namespace) -> TableToOpen:
    """It needs a hall, and so a club. With `--once` that is one of its own, unless one is named."""
    for other, given in (("--headless", flags.headless), ("--players", flags.players)):
        if not given:
            raise BadInput("flag_needs", flag="--tournament", other=other)
    plan = Plan(flags.tournament, flags.players, flags.bots or 0, flags.level or "normal")
    if plan.bots > plan.players:
        raise BadInput("too_many_bots", most=plan.players)
    command, is_passing = command_digest(flags), bool(flags.once and not flags.club)
    usual = Namespace(**vars(flags) | {"players": None, "bots": None})
    config = TableConfig(options_of(usual), network_of(usual))
    name = f"tournament-{command[:6]}" if is_passing else flags.club
    club = club_named(name, config) if name else club_of_command(command, config)
    return _changed_by(usual, club)._replace(tournament_plan=plan, is_passing=is_passing)


def _changed_by(flags: Namespace, club: TableToOpen) -> TableToOpen:
    """A club stays as it was left, but for what the flags say."""
    config, without = club.config, flags.without or []
    network = config.network or NetworkOptions()
    if not flags.club and network.web_url and not flags.web_url:
        # The command is found again without this flag, which was all that opened the door.
        network = replace(network, web=False, web_url=None)
    for way in without:
        network = replace(network, **_WITHOUT.get(way, {}))
    options = _usual_table(flags, config.options)
    config = replace(
        config,
        options=replace(options, starts_with=None) if "players" in without else options,
        network=_moved_by(flags, network, keeps_ports=True),
        watch=bool(flags.watch),
    )
    if flags.new_invite and not club.new_club:
        config = replace(config, host_key=fresh_key(), earlier_invites=config.earlier_invites + 1)
    return _checked(club._replace(config=config))


def _usual_table(flags: Namespace, usual: TableOptions) -> TableOptions:
    preset, rules = (usual.preset, usual.rules) if flags.rules is None else find_rules(flags.rules)
    given = {
        "pace_s": flags.pace,
        "bots": flags.bots,
        "level": flags.level,
        "starts_with": flags.players,
        "turn_s": flags.turn_time,
    }
    options = replace(
        usual,
        preset=preset,
        rules=with_options(rules, flags.set or []),
        policies=_policies_of(flags),
        **{key: value for key, value in given.items() if value is not None},
    )
    options.rules.check(options.starts_with)
    return replace(options, turn_s=options.turn_s or None)


def _moved_by(flags: Namespace, network: NetworkOptions, keeps_ports: bool) -> NetworkOptions:
    """With `keeps_ports`, port 0 means the one that was had before, which guests know."""
    given = {
        key: value
        for key, value in asdict(network_of(flags)).items()
        if value not in (None, ()) and value is not False
        if not (keeps_ports and value == 0 and getattr(network, key))
    }
    if flags.port is not None and network.broker:
        raise BadInput("flags_clash", flag="--port", other="--broker")
    return replace(network, **given, pins=() if flags.relay else network.pins)


def _checked(to_open: TableToOpen) -> TableToOpen:
    """The shipped relay is someone else's server: it gets no table that stays with nobody there."""
    policies, network = to_open.options.policies, to_open.config.network
    lasts = policies == UNATTENDED or (to_open.club_folder and not policies.host_at_screen)
    if lasts and network and any_is_shipped(network.relays):
        raise BadInput("club_on_shipped_relay")
    return to_open


def command_digest(flags: Namespace) -> str:
    """What finds the club of a command that names none. It must never change for a command."""
    said = {name: getattr(flags, name) for name in _TELL_TABLES_APART.split()}
    said["set"] = flags.set and sorted([spelling(key), spelling(value)] for key, value in flags.set)
    given = {name: value for name, value in said.items() if value is not None}
    return sha256(json.dumps(given, sort_keys=True).encode()).hexdigest()[:16]


def _latest(flags: Namespace) -> TableToOpen:
    """With no screen, a table that never had one comes first."""
    if flags.once or flags.headless:
        try:
            return latest_table(ONE_MATCH, _policies_of(flags))
        except Problem as problem:
            if isinstance(problem, BadInput) or not flags.headless:
                raise
        return latest_table(WITH_SCREEN)
    return latest_table()


def table_to_resume(flags: Namespace) -> TableToOpen:
    """The latest table, moved by any network flags, for when its port or its broker is gone."""
    migrate_standing_tables()
    to_open = _latest(flags)
    network = to_open.config.network
    if flags.headless and to_open.options.policies.host_at_screen:
        to_open = to_open._replace(headless=_policies_of(flags))
        network = network or NetworkOptions()
    if network is None:
        return to_open
    network = _moved_by(flags, network, keeps_ports=False)
    return _checked(to_open._replace(config=replace(to_open.config, network=network)))
