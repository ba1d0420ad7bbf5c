"""A result stands, whatever becomes of the host that showed it."""

import shutil
from random import Random

import pytest
from msgspec.structs import replace

from tests.faults.computers import RELAY
from tests.faults.takeovers import forged_round
from tests.takeover.test_hostile import key_of, match_with_a_roster, standby_of
from tests.takeover.test_runtime import (
    all_at,
    finish,
    in_a_later_round,
    lose_the_host,
    network_on,
    short_linger,
)
from tools.harness.running import until
from tools.harness.table import Room
from uno_protocol.invite import Invite
from uno_protocol.messages import Fetch, TableFound
from uno_protocol.problem import Problem
from uno_protocol.requests import Start, ToLobby
from uno_protocol.rules import Rules
from uno_protocol.takeover import MatchCopy, Rank, SignedRounds
from uno_tui.host.policies import UNATTENDED
from uno_tui.runtime.hosting.table_config import read_table
from uno_tui.runtime.playing import takeover
from uno_tui.runtime.playing.session import join_table
from uno_tui.storage.history import past_matches
from uno_tui.storage.seats import JoinTarget
from uno_tui.takeover.guest import GuestTakeover
from uno_tui.takeover.rivals import gives_way_to, possible_rivals
from uno_tui.takeover.roster import roster_of

__all__ = ["lose_the_host", "short_linger"]


def returns_having_finished(room, player):
    match_id, identity = room.table.match.tag.id, player.client.identity
    room.players.remove(player)
    room.players.append(back := type(player)(room, identity))
    back.client.finished_matches = (match_id,)
    room.settle()
    return back


def test_a_match_is_dropped_once_half_of_its_players_have_finished_it_elsewhere():
    room, ann, bob, cyd = match_with_a_roster()
    bob = returns_having_finished(room, bob)
    assert (bob.farewell, bob.table, room.stage) == ("finished_elsewhere", None, "play")
    assert ann.notices[-2:] == [("finished_elsewhere", "Bob"), ("stand_in", "Bob")]
    bob = returns_having_finished(room, bob)
    assert room.stage == "play", "one player's word counts once"
    cyd = returns_having_finished(room, cyd)
    assert (ann.table.stage, cyd.table.stage, cyd.table.match) == ("lobby", "lobby", None)
    room.restart_host()
    assert room.stage == "lobby" and not any(each.score[0] for each in room.table.members)


def test_the_word_of_a_spectator_drops_no_match():
    room, *players = match_with_a_roster()
    watcher = room.join("Dee", watch=True)
    for each in players:
        each.online = False
    room.wait(10)
    assert returns_having_finished(room, watcher).farewell == "finished_elsewhere"
    assert room.stage == "play"


def test_the_next_match_admits_one_who_was_kept_out():
    room, ann, bob, _ = match_with_a_roster()
    bob = returns_having_finished(room, bob)
    assert [ann.ask(ToLobby()), ann.ask(Start())] == [None, None]
    room.players.append(back := type(bob)(room, bob.client.identity))
    back.client.finished_matches = bob.client.finished_matches
    room.settle()
    assert back.farewell is None and back.table.seat == 1


@pytest.mark.parametrize("playing", [True, False])
def test_a_table_that_has_finished_gives_way_only_to_another_that_has(playing):
    room, *players = Room.playing(3)
    room.table.invite = Invite(RELAY, room.code)
    room.play()
    for each in players[1:]:
        each.online = False
    room.wait(10)
    greater = TableFound(Rank(2, 2**40, 0, 0, 0, ""), come=True, playing=playing)
    assert gives_way_to(room.table, greater, possible_rivals(room.table).people) != playing


@pytest.mark.parametrize("playing", [True, False])
def test_a_guest_who_has_finished_does_not_follow_to_a_table_that_is_still_playing(playing):
    room, _, bob, cyd = match_with_a_roster()
    copy = MatchCopy(roster_of(room.table))
    last = replace(forged_round(copy, Random(0)), winners=(0,))
    copy = replace(copy, finished=SignedRounds((last,)))
    machine = GuestTakeover(bob.client, room.table.invite, copy, room.dice.randbytes, address="")
    machine.step(room.now + 10)
    heirs = Invite(RELAY, standby_of(cyd).code)
    machine.search.found[heirs] = TableFound(Rank(1, 0, 0, 1, 0, ""), playing=playing)
    machine.step(room.now + 10)
    assert (machine.invite == heirs) != playing


@pytest.mark.parametrize("in_match", [True, False])
def test_a_takeover_is_promised_in_a_match_and_not_in_the_lobby(in_match):
    room, ann, bob, _ = match_with_a_roster()
    assert in_match or ann.ask(ToLobby()) is None
    copy = MatchCopy(roster_of(room.table))
    machine = GuestTakeover(bob.client, room.table.invite, copy, room.dice.randbytes, address="")
    machine.step(room.now + 60)
    assert (machine.host_is_gone, machine.chance == "orphaned") == (in_match, in_match)


def test_an_heir_with_an_old_roster_trusts_the_table_that_it_last_sat_at():
    room, _, bob, cyd = match_with_a_roster()
    last_table = Invite(RELAY, standby_of(cyd).code)
    copy = MatchCopy(roster_of(room.table))
    machine = GuestTakeover(
        bob.client, last_table, copy, room.dice.randbytes, address="", unasked=True
    )
    (opening,) = machine.step(room.now + 60)
    assert last_table.code in opening.gathering._hosts_but(key_of(cyd))


def test_the_record_of_a_round_comes_with_its_result():
    room, _, bob = Room.playing(2, Rules(target=500))
    fetched, send = [], bob.client.connection.send
    bob.client.connection.send = lambda message: (fetched.append(message), send(message))
    room.play(until=lambda: room.stage == "scores")
    assert len(bob.client.audit.record.rounds) == 1 and bob.client.audit.signature
    assert fetched and not any(isinstance(each, Fetch) for each in fetched)


@pytest.mark.parametrize("who", ["Bob", "Cyd"])
async def test_a_standing_table_does_not_reopen_a_match_that_an_heir_finished(
    running, lose_the_host, tmp_path, who
):
    ann, bob, cyd = await in_a_later_round(running)
    old, store = JoinTarget(str(ann.invite)), ann.hosted.store.path
    await lose_the_host(ann)
    await until(lambda: cyd.takeover.machine.chance)
    cyd.takeover.accept()
    await until(lambda: all_at(cyd, bob))
    shutil.rmtree(store.parent.parent / "replays", ignore_errors=True)  # The old host's share.
    await finish(bob, cyd)
    (finished,) = past_matches(who)
    for each in (bob, cyd):
        await each.end("for_good")
    with pytest.raises(Problem, match="nobody_there"):
        await join_table(old, who)

    place = await running.host(read_table(store)._replace(headless=UNATTENDED))
    assert place.table.host.table.in_match
    back = await running.join(place, who)
    assert back.guest.table.stage == "lobby"
    await back.end()
    assert past_matches(who) == [finished] and finished.winners


async def test_an_heir_with_no_room_on_its_disk_leaves_the_table_to_the_next(
    running, lose_the_host, monkeypatch
):
    resource = pytest.importorskip("resource")
    ann, bob, cyd = await in_a_later_round(running)
    await lose_the_host(ann)
    bob.guest.listen((events := []).extend)
    await until(lambda: bob.takeover.machine.chance)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    monkeypatch.setattr(takeover, "_STORE_BYTES", 2**24 + 1)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**24, limits[1]))
    try:
        bob.takeover.accept()
        await until(lambda: any(getattr(each, "code", "") == "not_saved" for each in events))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    await until(lambda: cyd.takeover.machine.chance)
    cyd.takeover.accept()
    await until(lambda: all_at(cyd, bob) and bob.guest.table.stage == "play")
    assert bob.hosted is None


async def test_a_relay_that_is_down_is_not_taken_for_a_host_who_is_gone(
    running, lose_the_host, processes
):
    network = network_on("relay", processes)
    ann, bob, _ = await in_a_later_round(running, network)
    await until(lambda: bob.takeover.machine.roster and bob.takeover.machine.place)
    await ann.end("broken_off")
    bob.guest.link.trouble = Problem("broker_lost")
    await lose_the_host()
    silence = bob.guest.client.connection.silent_for
    await until(lambda: silence(bob.guest._loop.time()) > 1)
    bob.guest.pump()
    assert not (bob.takeover.machine.chance or bob.takeover.machine.host_is_gone)
    bob.guest.link.trouble = None
    await until(lambda: bob.takeover.machine.chance == "orphaned")
