"""Handing over and taking over with real links, stores and seat files, in one process."""

import os

import pytest
from msgspec.structs import replace

from tools.harness.processes import free_port
from tools.harness.running import ON_LOOPBACK, new_table, play, until
from uno_protocol.invite import code_of, read_invite
from uno_protocol.requests import AnswerOffer, HandOver, Say, SetLastRound, TakeBack
from uno_protocol.rules import Rules
from uno_protocol.table import Notice
from uno_tui.client.client import NewEntry
from uno_tui.client.identity import Identity
from uno_tui.host.policies import WITH_SCREEN
from uno_tui.runtime.hosting.table_config import latest_table, read_table, unfinished_tables
from uno_tui.runtime.playing import takeover
from uno_tui.runtime.playing.guest import Guest
from uno_tui.runtime.playing.session import host_table, join_table
from uno_tui.storage.folders import data_folder
from uno_tui.storage.history import past_matches
from uno_tui.storage.replays import read_replay
from uno_tui.storage.seats import JoinTarget
from uno_tui.takeover import guest as guests_side
from uno_tui.takeover import handover
from uno_tui.takeover import host as hosts_side

RULES = Rules(hand_size=4, target=10_000)


@pytest.fixture(autouse=True)
def short_linger(monkeypatch):
    monkeypatch.setattr(hosts_side, "LINGER_S", 0.2)


@pytest.fixture
def lose_the_host(monkeypatch):
    """End sessions as a crash would, and make the waits for them short."""

    async def lose(*sessions):
        for each in sessions:
            await each.end("broken_off")
        for name in ("ORPHANED_AFTER_S", "SILENCE_S", "_OLD_HOST_GONE_S", "_TRY_AGAIN_S"):
            monkeypatch.setattr(guests_side, name, 0.3)
        monkeypatch.setattr("uno_tui.takeover.gathering.GATHER_S", 0.5)

    return lose


def network_on(where, processes):
    if where == "embedded":
        return ON_LOOPBACK
    processes.mosquitto(port := free_port())
    url = f"mqtt://127.0.0.1:{port}"
    return replace(ON_LOOPBACK, **({"broker": url} if where == "broker" else {"relays": (url,)}))


async def in_a_later_round(running, network=ON_LOOPBACK):
    """Ann hosts. Returns the three sessions."""
    table = new_table(RULES, network, policies=WITH_SCREEN, starts_with=3)
    sessions = [await host_table(table, "Ann", None, None)]
    running.push_async_callback(sessions[0].end, "broken_off")
    sessions += [await running.join(sessions[0].hosted, name) for name in ("Bob", "Cyd")]
    guests = [each.guest for each in sessions]
    await play(
        guests,
        lambda: all(
            each.verdict and each.table.stage == "play" and each.table.step > 2 for each in guests
        ),
    )
    await until(
        lambda: (
            len({each.table.step for each in guests}) == 1
            and not any(each.client.requests for each in guests)
        )
    )
    return sessions


def all_at(host, *sessions):
    return host.hosted and all(
        each.invite.code == host.hosted.code and each.guest.waiting is None
        for each in (host, *sessions)
    )


async def finish(*sessions):
    guests = [each.guest for each in sessions]
    for guest in guests:
        guest.ask(TakeBack())
        guest.ask(SetLastRound(True))
    await play(guests, lambda: all(each.record and each.record.winners for each in guests))
    assert [guest.verdict.flaw for guest in guests] == [None] * len(guests)
    (path,) = data_folder("replays").iterdir()
    assert read_replay(path).rounds == guests[0].record.rounds and len(past_matches()) == 1


@pytest.mark.parametrize("where", ["embedded", "broker", "relay"])
async def test_a_planned_handover_goes_on_exactly_where_it_was(running, processes, where):
    ann, bob, cyd = await in_a_later_round(running, network_on(where, processes))
    old, views, events = ann.hosted, [each.guest.table.view for each in (ann, bob, cyd)], []
    cyd.guest.listen(lambda news: None)
    cyd.guest.listen(events.extend)
    round = cyd.guest.table.round
    ann.guest.ask(HandOver(bob.guest.table.you))
    await until(lambda: bob.takeover.machine.chance == "offered")
    bob.takeover.accept()
    await until(lambda: all_at(bob, ann, cyd))
    assert [each.guest.table.view for each in (ann, bob, cyd)] == views
    assert ann.hosted is None and cyd.guest.table.hosts == (cyd.guest.table.owner,) == (
        bob.guest.table.you,
    )
    assert [each.entry.what for each in events if isinstance(each, NewEntry)] == [
        Notice("offered_table", "Bob"),
        Notice("now_hosts", "Bob"),
    ]
    await play([ann.guest, bob.guest, cyd.guest], lambda: cyd.guest.verdict.round == round)
    assert cyd.guest.verdict.witnessed and cyd.guest.verdict.seen == cyd.guest.verdict.positions
    await finish(ann, bob, cyd)
    await until(lambda: old.is_closed)
    assert unfinished_tables() == []


async def test_an_offer_that_is_declined_or_cannot_be_reached_changes_nothing(running, monkeypatch):
    ann, bob, cyd = await in_a_later_round(running)
    heir, table = bob.guest.table.you, ann.hosted.table.host.table
    ann.guest.ask(HandOver(heir))
    await until(lambda: bob.takeover.machine.chance == "offered")
    bob.guest.ask(AnswerOffer(accepts=False))
    await until(lambda: table.saved.log[-1].what == Notice("declined_table", "Bob"))
    monkeypatch.setattr(handover, "REACH_HEIR_S", 0.2)
    ann.guest.ask(HandOver(heir))
    await until(lambda: bob.takeover.machine.chance == "offered")
    bob.guest.ask(AnswerOffer(accepts=True))
    await until(lambda: table.saved.log[-1].what == Notice("heir_unreachable", "Bob"))
    cyd.guest.ask(HandOver(heir))
    await finish(ann, bob, cyd)
    assert ann.hosted.table.host.table is table


async def test_those_who_cannot_follow_are_told_and_so_is_the_host_beforehand(running):
    ann, bob, _ = await in_a_later_round(running)
    link = ann.hosted.links.guest_link()
    door = Guest(ann.hosted.code, Identity(os.urandom(32), "Door"), link)
    running.push_async_callback(door.close, say_goodbye=False)
    await door.open()
    await until(lambda: ann.takeover.machine.roster.stay_behind == ("Door",))
    ann.guest.ask(HandOver(bob.guest.table.you))
    await until(lambda: bob.takeover.machine.chance)
    bob.takeover.accept()
    await until(lambda: door.client.farewell)
    assert door.client.farewell.code == "table_moved"


@pytest.mark.parametrize("where", ["embedded", "relay"])
async def test_a_guest_hosts_from_here_and_the_old_host_resumes_as_a_guest(
    running, lose_the_host, processes, where
):
    ann, bob, cyd = await in_a_later_round(running, network_on(where, processes))
    round, scores = bob.guest.table.round, bob.guest.table.view.scores
    await lose_the_host(ann)
    await until(lambda: cyd.takeover.machine.chance == "orphaned")
    cyd.takeover.accept()
    await until(lambda: all_at(cyd, bob) and bob.guest.table.stage == "play")
    table = bob.guest.table
    assert (table.round, table.view.scores, table.seats[0].stand_in) == (round, scores, True)
    back = await host_table(latest_table(), "Ann", None, None)
    running.push_async_callback(back.end, "broken_off")
    await until(lambda: all_at(cyd, back, bob))
    assert (back.hosted, back.guest.table.seat) == (None, 0)
    await finish(back, bob, cyd)


async def test_a_guest_and_then_the_heir_restart_and_return_by_the_old_invite(
    running, lose_the_host
):
    ann, bob, cyd = await in_a_later_round(running)
    old = JoinTarget(str(ann.invite))
    await lose_the_host(bob, ann)
    await until(lambda: cyd.takeover.machine.chance)
    cyd.takeover.accept()
    await until(lambda: all_at(cyd))
    bob = await join_table(old, "Bob")
    running.push_async_callback(bob.end, "broken_off")
    await until(lambda: all_at(cyd, bob))
    await cyd.end("broken_off")
    cyd = await join_table(old, "Cyd")
    running.push_async_callback(cyd.end, "broken_off")
    bob.guest.ask(Say("still here"))
    await until(lambda: all_at(cyd, bob) and not bob.guest.client.requests)
    assert (bob.guest.table.seat, cyd.guest.table.seat) == (1, 2)


async def test_a_table_that_cannot_save_its_retirement_is_not_closed(running, monkeypatch):
    ann, bob, cyd = await in_a_later_round(running)
    old = ann.hosted
    monkeypatch.setattr(hosts_side, "WAIT_FOR_HEIR_S", 0.2)
    with monkeypatch.context() as full:
        tries, write = [], old.store._write
        full.setattr(
            old.store,
            "_write",
            lambda table, snapshot: (
                tries.append(0) if table.saved.retirement else write(table, snapshot)
            ),
        )
        ann.guest.ask(HandOver(bob.guest.table.you))
        await until(lambda: bob.takeover.machine.chance)
        bob.takeover.accept()
        await until(lambda: len(tries) > 1)
        assert not old.is_closed and cyd.invite.code == old.code
        monkeypatch.setattr(hosts_side, "WAIT_FOR_HEIR_S", 60)
    await until(lambda: all_at(bob, ann, cyd))


async def test_an_heir_who_asks_for_the_old_table_gets_it_if_it_is_back(running, lose_the_host):
    ann, bob, cyd = await in_a_later_round(running)
    first = ann.hosted.store.path
    await lose_the_host(bob, ann)
    await until(lambda: cyd.takeover.machine.chance)
    cyd.takeover.accept()
    await until(lambda: all_at(cyd))
    await cyd.end("broken_off")
    back = await running.join(await running.host(read_table(first)), "Cyd")
    assert (back.hosted, back.invite.code, back.guest.table.seat) == (None, ann.invite.code, 2)


def test_a_standby_address_is_the_one_on_the_way_to_the_host():
    invite = read_invite(f"uno://127.0.0.7/{code_of(bytes(32))}")
    assert takeover.standby_address(bytes(32), invite, None).startswith("127.")
    far = invite._replace(address=invite.address._replace(host="far.example"))
    assert takeover.standby_address(bytes(32), far, "192.168.1.20") == ""


async def test_with_no_address_the_heir_needs_a_relay_and_the_new_invite_finds_the_seat(
    running, lose_the_host, processes, monkeypatch
):
    monkeypatch.setattr(takeover, "standby_address", lambda *_: "")
    ann, bob, cyd = await in_a_later_round(running)
    await lose_the_host(bob, ann)
    cyd.guest.listen((events := []).extend)
    await until(lambda: cyd.takeover.machine.chance)
    cyd.takeover.accept()
    await until(
        lambda: getattr(events[-1], "code", "") == "no_way_here" and cyd.takeover.machine.chance
    )
    cyd.takeover.accept(network_on("relay", processes).relays)
    await until(lambda: all_at(cyd))
    assert (await running.join(cyd.hosted, "Bob")).guest.table.seat == 1
