"""Far and thin links, on the simulation's clock: nothing is lost, but everything takes its time."""

from itertools import pairwise
from math import inf
from statistics import mean

import pytest

from tests.faults.audit import Broken
from tests.faults.network import Path
from tests.faults.parties import GuestProcess
from tests.faults.world import simulate
from tools.harness.table import Room
from uno_protocol.cards import Card
from uno_protocol.moves import CallUno, Catch, Draw, Play
from uno_protocol.requests import AddBot, MakeMove, Start
from uno_protocol.round_trip import RoundTrip
from uno_protocol.rules import Rules
from uno_protocol.sealing import update_bytes
from uno_protocol.transfer import PART_BYTES
from uno_tui.client.identity import Identity
from uno_tui.host.flow_control import UpdateWindow
from uno_tui.host.policies import ONE_MATCH
from uno_tui.host.saved_table import TableOptions


def match_over(seed, host, *guests, bots=0, target=100):
    """A match on these paths with no other fault, and when each move was saved."""
    moved_at = []

    def prepare(world):
        network, saved = world.network, world.audit.saved
        network.loss = network.repeats = network.delays = network.jitter_s = world.mishaps = 0
        world.seats = len(guests) + bots
        rules = Rules(target=target)
        world.options = TableOptions(
            "classic", rules, ONE_MATCH, 0.3, bots, starts_with=world.seats
        )
        world.host.path, world.guests = host, []
        for number, path in enumerate(guests):
            identity = Identity(world.dice.randbytes(32), f"Guest {number}")
            world.guests.append(GuestProcess(world, identity))
            world.guests[-1].path = path

        def timed(table):
            moved_at.extend([table.now] * (table.saved.decision - len(moved_at)))
            saved(table)

        world.audit.saved = timed

    return simulate(seed, prepare=prepare), moved_at


@pytest.mark.parametrize("delay_s", [0.15, 0.7, 0.8, 1.2])
def test_far_apart_every_deal_has_everyones_randomness_and_nobody_is_away(delay_s):
    world, _ = match_over(1, *(Path(delay_s) for _ in range(4)))
    check_undisturbed(world)


def check_undisturbed(world):
    verdicts = [verdict for guest in world.guests for verdict in guest.sight.verdicts]
    assert verdicts and all(each.witnessed and each.seen == each.positions for each in verdicts)
    assert not any(each.left_out or each.unrevealed for each in verdicts)
    assert "away" not in [getattr(entry.what, "news", "") for entry in world.audit.log.values()]


@pytest.mark.parametrize("bots", [0, 3])
@pytest.mark.parametrize("bytes_per_s", [2000, 4000])
def test_a_thin_link_keeps_a_steady_pace(bytes_per_s, bots):
    thin = Path(bytes_per_s=bytes_per_s)
    world, moved_at = match_over(2, Path(), thin, Path(), bots=bots, target=200)
    check_undisturbed(world)
    gaps = [later - sooner for sooner, later in pairwise(moved_at)]
    half = len(gaps) // 2
    assert mean(gaps[half:]) < 1.25 * mean(gaps[:half])
    # One update, one page of a record, and a few beats.
    assert thin.longest_queue_s < (update_bytes(world.seats) + PART_BYTES + 1000) / bytes_per_s


def test_a_host_that_does_not_pace_its_updates_is_caught(monkeypatch):
    monkeypatch.setattr(UpdateWindow, "wants", lambda window, is_news: is_news or window._resend)
    with pytest.raises(Broken, match="a thin link fell behind"):
        match_over(2, Path(), Path(bytes_per_s=2000), bots=9)


def test_a_far_link_that_is_wide_may_have_many_updates_on_their_way():
    def room_after(answer_s):
        window = UpdateWindow(handshake_s=3.0)
        window.sent(0, 0)
        window.acknowledge(1, 0, True, answer_s)
        while window.wants(is_news=True):
            window.sent(0, answer_s)
        return window.seq - 1

    assert (room_after(3.0), room_after(4.5)) == (8, 1)


def test_repeats_back_off_and_follow_the_round_trip():
    near, far = RoundTrip(0.001), RoundTrip(1.6)
    assert near.timeout_s == 0.7 and far.timeout_s > 2
    waits = []
    for _ in range(6):
        waits.append(near.timeout_s)
        near.back_off()
    assert waits == [0.7, 1.4, 2.8, 5.6, 6, 6]
    near.measure(inf)
    assert near.seconds < 5


def far_from_the_table(room, player, seconds):
    window = room.table.peers[player.id].window
    window._round_trip, window._measure = RoundTrip(seconds), lambda seconds: None


def exposed_with_a_round_trip(seconds, far=0, **rules):
    """Ann has just played her last card but one, with no call."""
    room, *players = Room.playing(rules=Rules(hand_size=3, **rules))
    room.arrange("R1 R2", "B1 B2 B3")
    far_from_the_table(room, players[far], seconds)
    assert players[0].move(Play((Card.R1,))) is None
    return room, *players


def send(player, move):
    player.client.ask(MakeMove(player.table.decision, move))
    player.room.settle()


@pytest.mark.parametrize(("call_s", "last_step"), [(3.4, "0 uno"), (3.6, "timeout")])
def test_the_window_for_a_late_call_allows_for_the_round_trip(call_s, last_step):
    room, ann, _ = exposed_with_a_round_trip(1.5, uno_check="forgotten")
    room.wait(call_s)
    send(ann, CallUno())
    assert room.steps[-1] == last_step


@pytest.mark.parametrize("rivals_move", [Catch(), Draw()])
@pytest.mark.parametrize(("reaction_s", "in_time"), [(0.2, True), (0.4, False)])
def test_a_far_caller_races_a_near_player_by_reaction_time(rivals_move, reaction_s, in_time):
    room, ann, bob = exposed_with_a_round_trip(1.5, uno_check="either")
    room.wait(0.3)
    send(bob, rivals_move)
    room.wait(1.5 + reaction_s - 0.3)
    send(ann, CallUno())
    room.wait(1)
    assert (ann.view.counts[0] == 1) == in_time
    assert not ann.client.requests and not bob.client.requests


@pytest.mark.parametrize(("reaction_s", "caught"), [(0.2, True), (0.4, False)])
def test_a_far_catcher_races_a_near_caller_by_reaction_time(reaction_s, caught):
    room, ann, bob = exposed_with_a_round_trip(1.5, far=1)
    room.wait(0.3)
    send(ann, CallUno())
    room.wait(1.5 + reaction_s - 0.3)
    send(bob, Catch())
    room.wait(1)
    assert (ann.view.counts[0] > 1) == caught


def test_a_bot_gives_a_far_player_the_round_trip_too():
    room = Room(Rules(hand_size=3), pace_s=0)
    ann = room.join("Ann")
    ann.ask(AddBot("easy"))
    ann.ask(Start())
    room.arrange("R1 R2", "B1 B2 B3")
    far_from_the_table(room, ann, 1.5)
    ann.move(Play((Card.R1,)))
    steps = len(room.steps)
    room.wait(3.4)
    assert len(room.steps) == steps
    room.wait(0.2)
    assert len(room.steps) > steps


def test_the_turn_time_allows_for_the_round_trip_and_the_countdown_does_not_show_it():
    room, ann, _ = Room.playing(turn_s=5)
    far_from_the_table(room, ann, 1.5)
    room.arrange("R1 R2 R3", "B1 B2 B3")
    assert ann.table.wait_ms == 5000
    room.wait(6.4)
    assert room.steps == []
    room.wait(0.2)
    assert room.steps
