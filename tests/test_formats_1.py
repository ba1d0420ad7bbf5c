"""What a release wrote must open in every later one. The samples are never to be changed."""

import json
import shutil
from base64 import b64decode
from pathlib import Path
from random import Random

from msgspec.structs import replace

from tools.harness.table import Room
from uno_protocol.handshake import Greetings, Welcome
from uno_protocol.invite import code_of
from uno_protocol.keys import public_key
from uno_protocol.rules import PRESETS
from uno_tui.cli.flags import parse
from uno_tui.cli.tables import command_digest
from uno_tui.client.identity import Identity
from uno_tui.host.host import Host
from uno_tui.host.opening import open_table
from uno_tui.host.policies import ONE_MATCH
from uno_tui.host.saved_table import TableOptions
from uno_tui.replay.totals import Friend, Totals
from uno_tui.runtime.hosting.table_config import NetworkOptions, latest_table
from uno_tui.storage.folders import data_folder
from uno_tui.storage.history import past_matches
from uno_tui.storage.known_tables import join_targets
from uno_tui.storage.replays import read_replay
from uno_tui.storage.rules_files import read_rules
from uno_tui.storage.seats import JoinTarget, take_seat
from uno_tui.storage.settings import Settings, load_settings, settings_path
from uno_tui.storage.statistics import statistics

SAMPLES = Path(__file__).parent / "formats/1"
HOST_KEY, SEAT_KEY = bytes(range(32)), bytes(range(32, 64))
CODE = code_of(public_key(HOST_KEY))
WIRE = [json.loads(line) for line in (SAMPLES / "wire.jsonl").read_text().splitlines()]


def packets_to(side):
    return [b64decode(line["packet"]) for line in WIRE if line["to"] == side]


def install(sample, path):
    path.parent.mkdir(parents=True)
    shutil.copy(SAMPLES / sample, path)


def test_settings_and_rules():
    install("settings.toml", settings_path())
    assert load_settings() == (Settings("Chloé", "fr", "light", True, False, False), None)
    rules = replace(PRESETS["french"], stacking="any", target=200, jump_in=True)
    assert read_rules(SAMPLES / "rules.toml") == ("french", rules)


def test_a_seat():
    install("seat.json", data_folder("seats") / "seat.json")
    ((target, name),) = join_targets()
    assert (target, name) == (
        JoinTarget(target.invite, "mqtts://ana@example.org:8883", "/etc/uno/ca.crt"),
        "Ana",
    )
    seat = take_seat(target, "Ana", any_name=False)
    assert CODE in target.invite.replace("-", "") and seat.file.key == SEAT_KEY
    seat.release(for_good=False)


def test_a_replay_and_the_history():
    record = read_replay(SAMPLES / "match.uno")
    assert (record.names, record.rules) == (
        ("Ana", "Борис", "Robot 1"),
        replace(PRESETS["party"], target=150),
    )
    assert (len(record.rounds), record.rounds[-1].scores, record.winners) == (
        4,
        (200, 93, 52),
        (0,),
    )
    install("history.sqlite", data_folder() / "history.sqlite")
    stats = statistics(past_matches())
    assert stats.with_friends == Totals(1, 1, 4, 2, 1, 1, 1)
    assert stats.friends == {"Борис": Friend(1, 1, 0)}


def test_a_table_in_its_second_round():
    install("table.sqlite", data_folder("tables") / "table.sqlite")
    config, _path, saved, *_ = latest_table()
    assert config.network == NetworkOptions(
        "127.0.0.1", 8660, "example.org", ssh=True, ssh_port=2222
    )
    assert (config.options.level, config.options.turn_s, config.door_key) == ("hard", 45, b"d" * 32)
    room = Room()
    room.options, room.host_key, room.saved = (
        config.options,
        config.host_key,
        (saved.table, saved.rounds),
    )
    room.code = "BK3SAWWPWXJDJ8SWQDTY"
    room.restart_host()
    ana = room.enter(Identity(config.seat_key, "Ana"))
    assert (ana.view.hand, ana.view.top) == (("R7", "Y1", "W+4"), "G7")
    assert (ana.view.scores, ana.view.counts) == ((0, 0, 78), (3, 2, 1))
    assert ana.chat == ["привет"] and ana.verdicts[0].flaw is None
    room.play()
    assert len(ana.verdicts) > 1 and not any(verdict.flaw for verdict in ana.verdicts)


def test_a_guest_of_version_1_is_told_to_upgrade_and_gets_no_seat():
    options = TableOptions("russian", PRESETS["russian"], ONE_MATCH, 0)
    host = Host(open_table(options, None, Random("host").randbytes, lambda: 0, 0), HOST_KEY)
    for packet in packets_to("host"):
        host.receive(packet, 0)
    (answer,) = host.flush(lambda table: True, 0)
    welcome = Greetings(CODE, Random(0).randbytes).open(answer.packet, Welcome)
    assert (welcome.version, host.table.members) == (2, [])


def test_a_command_finds_the_standing_table_that_it_opened():
    command = "--host --headless --bind 127.0.0.1 --rules french --bots 2 --pace 1 --ssh"
    for more in ("--set target=9 --set jump_in=true", "--set Jump-In=true --set target=9 --json"):
        assert command_digest(parse(f"{command} {more}".split())) == "0314040d5cb68ef4"
