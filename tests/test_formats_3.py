"""What release 3.0 wrote must open in every later one. The samples are never to be changed.

Their addresses are of ports that closed long ago, so stored tables are played in memory.
"""

import json
import shutil
from base64 import b64decode
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from tests.club.test_homecoming import bring
from tests.test_formats_1 import SEAT_KEY
from tools.harness import mosquitto
from tools.harness.hall import ClubRoom
from tools.harness.one_link import Relay
from tools.harness.table import Room, replay_in
from tools.harness.web import Pages, chromium
from uno_protocol.club_queries import OverviewQuery, PersonalWays
from uno_protocol.hall import HALL
from uno_protocol.keys import public_key
from uno_protocol.requests import OpenTournament, Say
from uno_protocol.rules import PRESETS
from uno_protocol.table import Notice, Said
from uno_protocol.tournament import Terms
from uno_protocol.wire import pack
from uno_tui.cli.doors import open_doors
from uno_tui.client.client import Client, NewEntry
from uno_tui.client.identity import Identity, Vouched
from uno_tui.club.devices import Devices
from uno_tui.club.tokens import Tokens
from uno_tui.host.channels import IN_PROCESS
from uno_tui.runtime.hosting.club_store import ClubStore, other_tables
from uno_tui.runtime.hosting.clubs import club_named, club_of_evening
from uno_tui.runtime.hosting.hall_store import HallStore
from uno_tui.runtime.hosting.place import open_place
from uno_tui.runtime.hosting.table_config import latest_table, read_table
from uno_tui.storage.folders import data_folder
from uno_tui.storage.history import past_matches
from uno_tui.storage.known_tables import join_targets
from uno_tui.storage.own_rating import own_rating
from uno_tui.storage.replays import read_replay
from uno_tui.storage.seats import memberships, take_seat
from uno_tui.storage.settings import Settings, load_settings, settings_path

SAMPLES = Path(__file__).parent / "formats/3"
WIRE = [json.loads(line) for line in (SAMPLES / "wire.jsonl").read_text().splitlines()]
WIRE_TERMS = Terms("flip", PRESETS["flip"], matches=3)
CLUB, CLUB_CODE = "Café Friday", "D8FW4SZW1FC37D3KE9KR"


def install(folder, *samples):
    folder.mkdir(parents=True, exist_ok=True)
    for sample in samples:
        shutil.copy(SAMPLES / sample, folder)


def install_club(*left_out):
    shutil.copytree(
        SAMPLES / "clubs", data_folder("clubs"), ignore=shutil.ignore_patterns(*left_out)
    )
    return club_named(CLUB, if_new=None)


@pytest.fixture
def room():
    """The club, with its hall and its three tables."""
    first, room = install_club(), ClubRoom()
    with closing(ClubStore(first.club_folder)) as store:
        club = store.read_club()
        room.host_key, room.code, room.ledger = first.config.host_key, CLUB_CODE, club.ledger
        room.saved_hall = pack(HallStore(store, club).load())
        for each in first, *map(read_table, other_tables(store.folder)):
            stored = each.contents.table, each.contents.rounds
            room.stores[each.saved.number] = each.options, stored
        room.restart_host()
        tokens = Tokens(first.config.door_key, voided=room.club.members.voided)
        room.club.devices = Devices(room.club.members, tokens, PersonalWays)
        yield room


def come_back(room, name):
    """The samples have few private keys, so the host vouches for the member's public one."""
    key = room.club.members.with_name(name).keys[0]
    return room.join(name, vouched=Vouched(key, room.host_key))


def held_seat():
    install(data_folder("seats"), "seat.json", "seat.match", "seat.ends")
    (file,) = memberships()
    seat = take_seat(file.club.target, "小明", any_name=False)
    seat.release(for_good=False)
    return seat


def test_settings():
    install(settings_path().parent, "settings.toml")
    new = {"notify": False, "sort": "number", "confirm": True}
    page_url = "https://example.org/uno/"
    assert load_settings() == (Settings("Chloé", "fr", page_url=page_url, **new), None)


def test_a_history_whose_hinted_match_is_not_rated_and_the_replay_of_that():
    install(data_folder(), "history.sqlite", "rating.json")
    hinted, *_ = matches = past_matches()
    assert [(each.levels, each.places, each.rated) for each in matches] == [
        ((None, "normal", "normal"), (1, 0, 1), False),
        ((None, "hard", "hard"), (0, 1, 1), True),
        ((None, "easy", "easy"), (1, 1, 0), True),
    ]
    assert own_rating(matches).course == [1500, 1475, 1519]
    record = read_replay(SAMPLES / "hinted.uno")
    assert record.rules == replace(PRESETS["party"], hand_size=3, target=1)
    assert (record.names, record.winners) == (("Ana", "Pixel", "Turbo"), (1,))
    assert (record.rounds[0].scores,) == hinted.scores == ((0, 131, 0),)


def test_a_replay_says_which_moves_a_stand_in_made():
    steps = read_replay(SAMPLES / "stand-in.uno").rounds[0].steps.splitlines()
    assert {step[:2] for step in steps if step != "timeout"} == {"0 ", " 1"}


def test_a_table_in_a_hinted_match_which_keeps_the_one_before_for_a_club():
    install(data_folder("tables"), "table.sqlite")
    config, _path, saved, *_ = latest_table()
    room = Room()
    room.options, room.host_key = config.options, config.host_key
    room.saved, room.code = (saved.table, saved.rounds), "YGQZ9062EMAPA31VC2VF"
    room.restart_host()
    ana = room.enter(Identity(config.seat_key, "Ana"))
    assert (ana.view.hand, ana.view.top, ana.view.scores) == (("R6", "G1", "W"), "G5", (37, 0, 0))
    assert ana.table.hinted and ana.table.hints_allowed and ana.chat == ["你好"]
    assert ana.verdicts[0].flaw is None

    room.table.finished = saved.finished
    club_of_evening(room.table, config, "Kept")
    with closing(ClubStore(club_named("Kept", if_new=None).club_folder)) as store:
        (result,) = store.read_club().ledger.results()
    assert [(each.name, each.level) for each in result.placings if each.won] == [("Pixel", "hard")]


def test_a_clubs_members(room):
    members = room.club.members
    assert [(each.name, each.role, len(each.keys)) for each in members.present] == [
        ("Ana", "host", 1),
        ("Борис", "member", 2),
        ("小明", "member", 1),
        ("Chloé", "member", 1),
        ("Eve", "member", 1),
        ("Dee", "operator", 2),
        ("Fay", "member", 1),
        ("Gus", "member", 1),
    ]
    assert members.with_id(8).name == "Dee"
    assert come_back(room, "Eve").farewell == "removed"
    phone = room.join("Phone", personal_token="j2uglr3bzm63yi73ty6qhq6jr7oo5457")
    assert (phone.table.me.name, phone.view.hand) == ("Борис", ("G6", "B+2", "W+4"))


def test_a_members_replaced_link_stays_replaced(room):
    old, new = "5bvmzsxtdowffoza2qracqtkv3tlrwed", "5bvmzsxtdowffozaaaz34wyonjpbb5nn"
    assert room.join("Thief", personal_token=old).farewell == "wrong_personal_token"
    assert room.join("Phone", personal_token=new).table.me.name == "Fay"


def test_a_clubs_results(room):
    """The second had a hint. The fifth ended under an heir, and only the heir has said so."""
    ledger, results = room.ledger, list(room.ledger.results())
    assert [ledger.is_rated(each.match) for each in results] == [1, 0, 1, 1, 0, 1]
    scores = [(0, 30, 0), (0, 63, 0), (0, 0, 55), (0, 0, 89), (0, 68, 66), (62, 0, 0)]
    assert [tuple(each.score for each in result.placings) for result in results] == scores
    assert [replay_in(ledger, each.match).rounds[-1].scores for each in results] == scores
    standings = room.club.standings()
    assert [(member.name, *each[:3], each.rating.shown) for member, each in standings] == [
        ("Борис", 5, 4, 4, 1551),
        ("Fay", 1, 1, 1, 1539),
        ("Ana", 4, 1, 1, 1500),
        ("Eve", 1, 0, 0, 1500),
        ("Gus", 1, 0, 0, 1481),
        ("小明", 5, 0, 1, 1449),
    ]
    assert sorted(ledger.rivalries(1, most=5)) == [(2, 4, 1, 3), (3, 4, 1, 0)]
    (past,) = ledger.recent_tournaments(5)
    assert [(row.name, row.points) for row in past.rows] == [("Ana", 6), ("Борис", 24), ("小明", 6)]


@pytest.mark.parametrize(
    ("name", "table", "hand", "top", "scores"),
    [
        ("Ana", (1, "party", 2), ("R9", "G8", "B3", "BR"), "W", (62, 0)),
        ("Dee", (2, "flip", 1), ("R2", "R3", "Y2", "YF", "B6"), "W", (0, 0)),
        ("Gus", (3, "classic", 1), ("R+2", "Y0"), "R4", (0, 0, 0)),
    ],
)
def test_a_clubs_tables_go_on_where_they_were(room, name, table, hand, top, scores):
    back = come_back(room, name)
    assert (back.table.number, back.table.preset, back.table.round) == table
    assert (back.view.hand, back.view.top, back.view.scores) == (hand, top, scores)


def test_a_clubs_hall_and_its_tournament_which_is_played_to_the_end(room):
    chloe = come_back(room, "Chloé").go_to(HALL)
    assert chloe.chat == ["olá", "你好"]
    assert Notice("members_joined", "Dee", was="Dee's old phone") in chloe.log
    brief = chloe.hall.tournament
    assert (brief.stage, brief.heat, brief.terms.limit_s) == ("play", 2, 300)
    points = [(row.name, row.points) for row in brief.leaders]
    assert points == [("Fay", 24), ("Gus", 6), ("Pixel", 6)]
    assert [come_back(room, name).table.heat.number for name in ("Fay", "Gus")] == [2, 2]
    room.play(lambda: room.ledger.tournament(brief.id))
    assert [row.matches for row in room.ledger.tournament(brief.id).rows] == [3, 3, 3]


def test_a_members_seat_with_the_ending_that_its_club_waits_for(room):
    seat = held_seat()
    copy, (end,) = seat.read_copy(), seat.read_ends()
    assert (seat.file.club.name, seat.file.finished) == (CLUB, (end.match,))
    assert room.club.members.with_key(public_key(seat.file.key)).name == "小明"
    assert [each.name for each in copy.roster.seats] == ["Eve", "Борис", "小明"]
    assert [each.scores for each in copy.finished.rounds] == [(0, 0, 66), (0, 68, 66)]
    bring(room, room.enter(Identity(seat.file.key, "小明", sees_hall=True)), end)
    assert room.ledger.is_rated(end.match)


def test_an_older_seat_is_saved_in_a_version_that_release_2_leaves_alone():
    install(data_folder("seats"), "../2/seat.json")
    path = data_folder("seats") / "seat.json"
    before = json.loads(path.read_bytes())
    ((target, name),) = join_targets()
    take_seat(target, name, any_name=False).leave()
    after = json.loads(path.read_bytes())
    assert (before["version"], after["version"], after["key"]) == (1, 2, before["key"])


async def test_what_the_static_page_keeps_makes_a_browser_the_same_member(
    running, processes, tmp_path
):
    club = install_club("table*", "hall*")
    kept = f"Object.assign(localStorage, {(SAMPLES / 'page.json').read_text('utf-8')})"
    with mosquitto.open_folder() as folder:
        config = replace(club.config, network=Relay(processes, folder).network)
        place = await open_place(club._replace(config=config), open_doors)
        running.push_async_callback(place.close, "broken_off")
        async with chromium(tmp_path) as browser, Pages(browser) as pages:
            page = await pages.open(place.link, before=lambda page: page.add_init_script(kept))
            await expect(page.locator(".person .name")).to_have_text(["Chloé"])
    (seat,) = place.table.host.table.saved.seats
    assert place.club.members.with_key(seat.key).id == 4


def test_todays_hall_serves_the_packets_of_a_release_3_guest():
    """Both sides take their randomness from the seeds that they had when this was recorded."""
    room = ClubRoom(seed="host")
    for line in WIRE:
        if line["to"] == "host":
            room.club_host.receive(b64decode(line["packet"]), room.now, IN_PROCESS)
        room.settle()
    saved = room.club_host.hall.saved
    assert (room.club_host.channels.dropped, saved.log[0].what) == (0, Said("Ana", "olá"))
    assert saved.tournament.terms == WIRE_TERMS


def test_todays_guest_follows_the_packets_of_a_release_3_hall():
    identity = Identity(SEAT_KEY, "Ana", sees_hall=True)
    client = Client("D2M3H17HX05GE4XA7ESN", identity, Random("guest").randbytes, 0)
    client.go_to(HALL, 0)
    client.ask(Say("olá"))
    client.ask(OpenTournament(WIRE_TERMS))
    client.downloads.ask(OverviewQuery())
    for line in WIRE:
        client.flush(0)
        if line["to"] == "guest":
            client.receive(b64decode(line["packet"]), 0)
    news = client.take_events()
    assert (client.dropped, client.club.name, len(client.requests)) == (0, "Friday", 0)
    assert Said("Ana", "olá") in [each.entry.what for each in news if isinstance(each, NewEntry)]
    assert (client.hall.tournament.terms, client.hall.tournament.is_entered) == (WIRE_TERMS, True)
    assert news[-1].answer.standings == ()
