"""A club's tables, running in one process on real stores and a real broker."""

import asyncio
import os
import resource
from threading import Event
from types import SimpleNamespace

import pytest

from tools.harness.clubs import QUICK, account, arrive, asked_for, open_club, standings
from tools.harness.processes import free_port
from tools.harness.running import play, until
from tools.harness.terminal import PATIENCE_S
from uno_protocol.hall import HALL
from uno_protocol.limits import MAX_PRESENT
from uno_protocol.messages import FetchRoster
from uno_protocol.requests import CloseTable, MakeMove, OpenTable, Say, SetRules, Start
from uno_protocol.rules import PRESETS
from uno_tui.cli import background, headless
from uno_tui.doors import admission, pending
from uno_tui.host import stages
from uno_tui.host.channels import Heard
from uno_tui.net import embedded
from uno_tui.runtime.hosting import place as places
from uno_tui.runtime.hosting import results
from uno_tui.runtime.hosting.club_store import other_tables
from uno_tui.runtime.hosting.own_tables import statuses
from uno_tui.runtime.hosting.results import PlaceReporter
from uno_tui.runtime.hosting.table_config import latest_table
from uno_tui.runtime.playing.session import host_table
from uno_tui.takeover import gathering
from uno_tui.takeover import guest as guests_side
from uno_tui.takeover import host as hosts_side

NAMES = ("Ann", "Bob", "Cyd", "Dee")


async def two_matches(running, *flags, sessions=None):
    """Ann and Bob play at table 1, and Cyd and Dee at table 2."""
    place = await open_club(running, *QUICK, "--players", 2, *flags)
    return place, await sit_in_pairs(running, place, [] if sessions is None else sessions)


async def sit_in_pairs(running, place, sessions):
    guests = []
    for name in NAMES:
        sessions.append(await arrive(running, place, name, sees_hall=True, bind="127.0.0.1"))
        guests.append(guest := sessions[-1].guest)
        if guest.hall:
            guest.go_to(None)
            await guest.until(lambda guest=guest: guest.table)
    await until(lambda: all(each.table.stage == "play" for each in guests))
    assert [each.table.number for each in guests] == [1, 1, 2, 2]
    return guests


def all_are_over(guests):
    return lambda: all(each.record and each.record.winners for each in guests)


def move(guests):
    mover = next(each for each in guests if each.table.view.my_turn)
    mover.ask(MakeMove(mover.table.decision, mover.table.view.legal_moves()[0]))


async def test_each_table_is_reported_under_its_number_and_once_waits_for_them_all(running):
    place, guests = await two_matches(running, "--once")
    reported = []
    reporter = PlaceReporter(place, lambda record, table: reported.append(table), print)
    following = asyncio.create_task(reporter.follow(once=True))
    await play(guests[2:], all_are_over(guests[2:]))
    assert reported == [2] and not following.done()
    await play(guests, following.done)
    assert reported == [2, 1] and all_are_over(guests)()
    assert standings(place.club) == dict.fromkeys(NAMES, 1)
    await place.close("for_good")
    assert not list(place.store.path.parent.glob("table*"))


@pytest.mark.parametrize("ending", ["broken_off", "for_now", "for_good"])
async def test_every_match_goes_on_when_the_club_is_resumed(running, ending):
    place, guests = await two_matches(running)
    views = [each.table.view for each in guests]
    await place.close(ending)
    again = await running.host(latest_table())
    await until(lambda: again.present == 4 and not any(each.waiting for each in guests))
    assert [each.table.view for each in guests] == views
    await play(guests, all_are_over(guests))
    assert standings(again.club) == dict.fromkeys(NAMES, 1)


async def test_after_kill_9_every_table_goes_on_and_the_lines_say_which(running, processes):
    flags = "--club", "Friday", "--players", 2, "--once", "--port", free_port(), *QUICK
    host = processes.host(*flags)
    invite = (await asyncio.to_thread(host.next, "open"))["invite"]
    guests = await sit_in_pairs(running, SimpleNamespace(invite=invite), [])
    host.process.kill()
    await until(lambda: all(each.waiting for each in guests))
    host = processes.host(*flags)
    await until(lambda: not any(each.waiting for each in guests))
    await play(guests, all_are_over(guests))
    lines = [await asyncio.to_thread(host.next, "match") for _ in range(2)]
    assert {each["table"]: [*each["scores"]] for each in lines} == {
        1: ["Ann", "Bob"],
        2: ["Cyd", "Dee"],
    }
    assert {each["table"] for each in host.events if each["event"] == "round"} == {1, 2}
    assert await asyncio.to_thread(host.ending) == (0, "")


async def test_a_host_in_the_hall_lets_every_table_play_on(running, monkeypatch):
    threads = []

    async def in_a_thread(store, login):
        threads.append(asyncio.create_task(asyncio.to_thread(background.main, store, login)))

    monkeypatch.setattr(headless, "_stop_on_signals", lambda: None)
    monkeypatch.setattr(results, "ALL_LEFT_S", 0)
    monkeypatch.setattr(places, "host_in_background", in_a_thread)
    host = await host_table(asked_for("--club", "Friday", *QUICK), "Oli", None, None)
    running.push_async_callback(host.end, "broken_off")
    host.guest.go_to(HALL)
    guests = [(await arrive(running, host, name, sees_hall=True)).guest for name in NAMES]
    for guest in guests[2:]:
        guest.go_to(HALL)
    await until(lambda: host.guest.hall and guests[2].hall and guests[3].hall)
    guests[2].ask(OpenTable("classic", guests[2].hall.rules))
    guests[3].go_to((await until(lambda: guests[2].table)).id)
    await until(lambda: guests[3].table)
    for owner in guests[::2]:
        owner.ask(Start())
    await until(lambda: all(each.table.stage == "play" for each in guests))
    await host.end("others_play_on")
    await play(guests, all_are_over(guests))
    for guest in guests:
        await guest.close(say_goodbye=True)
    assert await threads[0] == 0
    assert standings((await open_club(running)).club) == dict.fromkeys(NAMES, 1)


async def test_a_damaged_table_is_reported_and_left_and_the_others_go_on(running):
    place, guests = await two_matches(running)
    await place.close("for_now")
    (store,) = other_tables(place.store.path.parent)
    store.write_bytes(junk := b"junk" * 2000)
    again = await open_club(running)
    assert [each.code for each in again.store.warnings] == ["store_damaged"]
    await until(lambda: guests[2].hall and not guests[0].waiting)
    assert guests[0].table.stage == "play" and store.read_bytes() == junk


@pytest.mark.parametrize("number", [1, 2])
async def test_a_fault_ends_one_table_alone(running, monkeypatch, number):
    place, guests = await two_matches(running)
    unlucky, others = (guests[:2], guests[2:]) if number == 1 else (guests[2:], guests[:2])
    news, real = [], stages.play
    place.links.tell_news_to(news.append)
    monkeypatch.setattr(
        stages,
        "play",
        lambda table, step: 1 / 0 if table.saved.number == number else real(table, step),
    )
    move(unlucky)
    await until(lambda: all(each.hall for each in unlucky))
    await play(others, all_are_over(others))
    assert [(each.code, each.fields) for each in news] == [("table_failed", {"number": number})]
    unlucky[0].go_to(None)
    await until(lambda: unlucky[0].table)
    assert place.fault is None


async def test_a_result_that_meets_a_bug_waits_with_its_table_and_stops_nothing(
    running, monkeypatch
):
    place, guests = await two_matches(running)
    news, table, real = [], place.table.host.table, place.club.record
    place.links.tell_news_to(news.append)
    with monkeypatch.context() as bug:
        unlucky = table.match.tag.id
        bug.setattr(
            place.club, "record", lambda it: real(it) if it.record.tag.id != unlucky else 1 / 0
        )
        await play(guests, lambda: news or all_are_over(guests)())
        assert not news and unlucky in table.finished and not place.club.ledger.result(unlucky)
    guests[0].ask(Say("mended"))
    await until(lambda: not table.finished)
    assert [row.totals.matches for row in place.club.standings()] == [1] * 4


async def test_table_1_is_not_begun_again_for_ever(running, monkeypatch):
    place, guests = await two_matches(running)
    news = []
    place.links.tell_news_to(news.append)
    monkeypatch.setattr(place.store, "save", lambda table: 1 / 0)
    move(guests[:2])
    await until(lambda: place.fault or len(news) > 1)
    assert isinstance(place.fault, ZeroDivisionError) and len(news) == 1


@pytest.mark.parametrize("slow", ["table", "club"])
async def test_a_slow_save_delays_no_other_table_and_nothing_is_sent_before_it(
    running, monkeypatch, slow
):
    place, guests = await two_matches(running)
    await until(lambda: place.table.host.is_saved)
    began, disk = Event(), Event()
    running.callback(disk.set)
    owner, name = (place.table.store._store, "save") if slow == "table" else (place.club, "record")
    real = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda it: (began.set(), disk.wait(PATIENCE_S), real(it))[2])
    move(guests[:2])
    await play(guests[:2], began.is_set)
    step = guests[2].table.step
    move(guests[2:])
    await until(lambda: guests[2].table.step > step)
    held_up = place.table.host
    assert held_up.is_saving
    assert all(each.table.step < len(held_up.table.match.round.steps) for each in guests[:2])
    disk.set()
    await play(guests, all_are_over(guests))


async def test_a_fetch_that_comes_during_a_save_is_answered_without_being_repeated(running):
    place, (ann, *_) = await two_matches(running)
    host, sent = place.table.host, []
    (connection, _) = host._connections.by_member.values()
    host.table.touch()
    host.hear(Heard(connection, connection.route, FetchRoster(0)), host.table.now)
    assert host._outbox.take() == [] and connection.fetches
    ann.client.take_takeover_messages = lambda: sent.extend(ann.client._takeover_messages) or []
    place.table.pump()
    await until(lambda: sent)


async def test_tables_that_look_for_their_heirs_share_one_connection_to_a_broker(
    running, processes
):
    processes.mosquitto(port := free_port())
    place, guests = await two_matches(running, "--relay", f"mqtt://127.0.0.1:{port}")
    for guest in guests:
        await guest.close(say_goodbye=False)
    await place.close("broken_off")
    again = await open_club(running)
    await until(lambda: all(each.host.search.invites for each in again.tables))
    assert len(again.tables) == 2 and len(again.links._search_links._links) == 1


async def test_the_match_of_a_second_table_is_taken_over_and_that_table_alone_gives_way(
    running, monkeypatch
):
    monkeypatch.setattr(hosts_side, "LINGER_S", 0)
    sessions = []
    place, guests = await two_matches(running, sessions=sessions)
    cyd, dee = sessions[2:]
    await until(
        lambda: all(
            each.takeover.machine.roster and each.takeover.machine.roster.match for each in sessions
        )
    )
    await place.close("broken_off")
    for name in ("ORPHANED_AFTER_S", "SILENCE_S", "_OLD_HOST_GONE_S"):
        monkeypatch.setattr(guests_side, name, 0.3)
    monkeypatch.setattr(gathering, "GATHER_S", 0.5)
    with account("Cyd"):
        await until(lambda: cyd.takeover.machine.chance)
        cyd.takeover.accept()
        await until(lambda: cyd.hosted and dee.invite == cyd.invite and not dee.guest.waiting)
    again = await open_club(running)
    await until(lambda: len(again.tables) == 1 and again.present == 2)
    await play(guests, all_are_over(guests))
    assert standings(again.club) == {"Ann": 1, "Bob": 1}
    with account("Dee"):
        await dee.end()
    await arrive(running, again, "Dee", sees_hall=True)
    await until(lambda: standings(again.club) == dict.fromkeys(NAMES, 1))


async def test_status_has_each_open_table_or_else_one_empty_lobby(running):
    place, guests = await two_matches(running)
    listed = [(each.club, each.stage, each.people) for each in statuses()]
    assert listed == [("Friday", "play", ["Ann", "Bob"]), ("Friday", "play", ["Cyd", "Dee"])]
    for guest in guests:
        guest.go_to(HALL)
    await until(lambda: [(each.stage, each.people) for each in statuses()] == [("lobby", [])])
    await until(lambda: not other_tables(place.store.path.parent))


async def test_only_the_first_table_sets_the_usual_rules_and_the_others_keep_their_own(running):
    place = await open_club(running)
    ann, bob = [(await arrive(running, place, name, sees_hall=True)).guest for name in NAMES[:2]]
    ann.ask(SetRules("french", PRESETS["french"]))
    bob.go_to(HALL)
    await until(lambda: bob.hall and bob.hall.preset == "french")
    bob.ask(OpenTable("party", PRESETS["party"]))
    await until(lambda: bob.table)
    bob.ask(SetRules("flip", PRESETS["flip"]))
    await until(lambda: bob.table.preset == "flip")
    await place.close("for_now")
    assert asked_for("--headless", "--club", "Friday").options.preset == "french"
    again = await open_club(running)
    assert [each.host.table.saved.preset for each in again.tables] == ["french", "flip"]


async def test_a_table_that_an_operator_has_closed_stays_closed(running):
    place, guests = await two_matches(running)
    host = (await running.join(place, "Oli", sees_hall=True)).guest
    host.ask(CloseTable(guests[2].table.id))
    host.ask(Say("time to work"))
    await until(lambda: guests[2].hall and not host.client.requests)
    await place.close("broken_off")
    again = await open_club(running)
    assert len(again.tables) == 1
    assert again.hosted_club.host.hall.saved.log[-1].what.text == "time to work"


async def test_on_the_shipped_relay_a_club_is_one_table(running, monkeypatch):
    monkeypatch.setattr(places, "any_is_shipped", lambda relays: True)
    place = await open_club(running, "--bots", 1)
    ann = (await arrive(running, place, "Ann", sees_hall=True)).guest
    ann.ask(Start())
    await until(lambda: ann.table.stage == "play")
    bob = (await arrive(running, place, "Bob", sees_hall=True)).guest
    assert (bob.table.seat, bob.table.number, len(place.tables)) == (None, 0, 1)


async def test_an_office_behind_one_address_is_not_taken_for_a_flood(running):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    running.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))
    place = await open_club(running)
    office = range(embedded.CONNECTIONS + 1)
    await asyncio.gather(*(running.connect(place.invite.address.port, f"desk {n}") for n in office))

    class Visit:
        def abort(self):
            raise AssertionError("a colleague was dropped")

    door = admission.Admission(place)
    visits = [Visit() for _ in range(MAX_PRESENT)]
    for visit in visits:
        door.pending.add(visit, "192.0.2.1", pending.Progress.HANDSHAKING)
        claim = door.tokens.fresh(os.urandom)
        assert door.refusal(claim) is None
        door.inside[visit] = claim
    for visit in visits:
        door.pending.discard(visit)
    door.inside |= {Visit(): claim for _ in range(admission.MAX_GUESTS)}
    assert door.refusal(door.tokens.fresh(os.urandom)) == "door_full"
