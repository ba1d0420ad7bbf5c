"""What release 2.0 wrote must open in every later one. The samples are never to be changed."""

import json
import shutil
from base64 import b64decode
from pathlib import Path
from random import Random

from msgspec.structs import replace

from tests.test_formats_1 import CODE, HOST_KEY, SEAT_KEY
from tools.harness.table import Room
from uno_protocol.requests import Say
from uno_protocol.rules import PRESETS
from uno_protocol.table import Said
from uno_tui.bots.easy import easy
from uno_tui.client.audits import RoundRevealed
from uno_tui.client.client import Client, NewEntry
from uno_tui.client.identity import Identity
from uno_tui.host.host import Host
from uno_tui.host.opening import open_table
from uno_tui.host.policies import ONE_MATCH
from uno_tui.host.saved_table import TableOptions
from uno_tui.replay.checking import check_deal, check_match
from uno_tui.runtime.hosting.table_config import latest_table
from uno_tui.storage.folders import data_folder
from uno_tui.storage.history import past_matches
from uno_tui.storage.known_tables import join_targets
from uno_tui.storage.replays import read_replay
from uno_tui.storage.rules_files import read_rules
from uno_tui.storage.seats import take_seat
from uno_tui.storage.settings import Settings, load_settings, settings_path
from uno_tui.storage.statistics import statistics

SAMPLES = Path(__file__).parent / "formats/2"
WIRE = [json.loads(line) for line in (SAMPLES / "wire.jsonl").read_text().splitlines()]
WIRE_STEPS = ["0 play Y3", " 1 play B3", "0 play W+2 R uno", " 1 draw", "0 play W+2 R"]
NAMES = ("Ana", "Борис", "小明")


def install(folder, *samples):
    folder.mkdir(parents=True)
    for sample in samples:
        shutil.copy(SAMPLES / sample, folder)


def test_settings_and_rules():
    install(settings_path().parent, "settings.toml")
    relays = ("wss://relay.example.org/mqtt", "mqtts://example.org:8883")
    assert load_settings() == (
        Settings("Chloé", "zh", remarks=False, plain=True, relays=relays, agreed_relays=relays[:1]),
        None,
    )
    rules = replace(PRESETS["no-mercy"], target=300)
    assert read_rules(SAMPLES / "rules.toml") == ("no-mercy", rules)


def test_a_seat_with_its_copy_of_the_match():
    install(data_folder("seats"), "seat.json", "seat.match")
    ((target, name),) = join_targets()
    seat = take_seat(target, name, any_name=False)
    copy = seat.read_copy()
    seat.release(for_good=False)
    assert (name, seat.returning, len(seat.file.also)) == ("Борис", True, 4)
    assert tuple(each.name for each in copy.roster.seats) == NAMES
    assert tuple(each.name for each in copy.roster.heirs) == NAMES
    assert [each.scores for each in copy.finished.rounds] == [(0, 0, 23)]


def test_a_replay_of_flip_that_ended_early_and_the_history():
    record = read_replay(SAMPLES / "match.uno")
    check_match(record)
    assert record.rules == replace(PRESETS["flip"], hand_size=3, target=10_000)
    assert (record.names, record.rounds[-1].scores, record.winners) == (NAMES, (115, 0, 23), (0,))
    install(data_folder(), "history.sqlite")
    (match,) = past_matches()
    assert match.preset == "flip" and statistics([match]).with_friends.matches == 1


def test_a_table_on_a_relay_in_its_second_round():
    install(data_folder("tables"), "table.sqlite")
    config, _path, saved, *_ = latest_table()
    assert config.network.web and len(config.network.relays) == 1
    room = Room()
    room.options, room.host_key = config.options, config.host_key
    room.saved, room.code = (saved.table, saved.rounds), "69QAZMY2Z4AN9WQ3TQGP"
    room.restart_host()
    ana = room.enter(Identity(config.seat_key, "Ana"))
    assert (ana.view.hand, ana.view.top) == (("G2", "G2", "G3", "G7"), "R5")
    assert (ana.view.scores, ana.view.backs[2]) == ((0, 0, 23), ("O2", "W"))
    assert ana.chat == ["你好"] and ana.verdicts[0].flaw is None


def test_todays_host_plays_a_match_with_the_packets_of_a_version_2_guest():
    """Both sides take their randomness from the seeds that they had when this was recorded."""
    rules = replace(PRESETS["flip"], hand_size=3, target=1)
    options = TableOptions("flip", rules, ONE_MATCH, 0, bots=1, level="easy", starts_with=2)
    host = Host(
        open_table(options, None, Random("host").randbytes, lambda: 1_800_000_000, 0), HOST_KEY
    )
    for line in WIRE:
        if line["to"] == "host":
            host.receive(b64decode(line["packet"]), 0)
        elif line["to"] == "bot":
            turn = host.bots.due()
            host.bot_moved(turn, easy(turn.view, turn.events, Random(0)), 0)
        host.flush(lambda table: True, 0)
    assert (host.dropped, host.table.match.round.steps) == (0, WIRE_STEPS)
    assert host.table.state.result.winners == (0,)


def test_todays_guest_follows_and_checks_the_packets_of_a_version_2_host():
    client = Client(CODE, Identity(SEAT_KEY, "Ana"), Random("guest").randbytes, 0)
    client.ask(Say("olá"))
    for line in WIRE:
        client.flush(0)
        if line["to"] == "guest":
            client.receive(b64decode(line["packet"]), 0)
    news = client.take_events()
    (verdict,) = [check_deal(*each) for each in news if isinstance(each, RoundRevealed)]
    assert (client.dropped, verdict.flaw, verdict.witnessed) == (0, None, True)
    assert Said("Ana", "olá") in [each.entry.what for each in news if isinstance(each, NewEntry)]
    assert client.table.view.result.gains == (67, 0)
