"""Nothing that happens to one player leaves the others waiting with no way on."""

from itertools import pairwise

import pytest

from tools.harness.table import Room
from uno_protocol.cards import Card, Colour
from uno_protocol.events import Played, Received
from uno_protocol.limits import PING_S
from uno_protocol.moves import Draw, Play
from uno_protocol.requests import (
    HandToBot,
    MakeMove,
    PickDare,
    Ready,
    Remove,
    Say,
    SetClosed,
    Start,
    TakeBack,
)
from uno_protocol.rules import Rules
from uno_tui.client.client import Client
from uno_tui.host.policies import ONE_MATCH

LONG = Rules(hand_size=3, target=5000)
FORFEIT = Rules(hand_size=3, target=1, forfeit=True)


def bobs_turn(phase="play", **options):
    room, ann, bob = Room.playing(**options)
    hands = "G1 G2 G3", "B1 B2 R9"
    if phase == "owed":
        room.arrange("W+4 G1 G2 G3", hands[1])
        assert ann.move(Play((Card.W4,), Colour.GREEN)) is None
    elif phase == "drawn":
        room.arrange(*hands, turn=1, draw_pile=(Card.R1, Card.R2))
        assert bob.move(Draw()) is None
    elif phase == "colour":
        room.arrange(*hands, top="W", turn=1, phase="colour")
    else:
        room.arrange(*hands, turn=1)
    assert (bob.view.my_turn, bob.view.phase) == (True, phase)
    return room, ann, bob


def bob_wins(rules):
    room, ann, bob = Room.playing(rules=rules)
    room.arrange("G1 G2", "R9", turn=1)
    assert bob.move(Play((Card.R9,))) is None
    return room, ann, bob


def test_the_others_see_away_within_ten_seconds_and_back_on_return():
    room, ann, bob = Room.playing()
    room.wait(100)
    assert not any(news == "away" for news, _ in ann.notices)
    bob.online = False
    room.wait(10)
    assert ann.table.seats[1].away
    bob.online = True
    room.wait(4)
    assert not ann.table.seats[1].away
    assert ann.notices[-2:] == [("away", "Bob"), ("back", "Bob")]


def test_a_replayed_packet_is_no_sign_of_life():
    room, ann, bob = Room.playing()
    room.wait(5)
    bob.online, recorded = False, list(room.to_host)
    for _ in range(10):
        for packet in recorded:
            room.host.receive(packet, room.now)
        room.wait(1)
    assert ann.table.seats[1].away


def test_a_guest_says_hello_less_and_less_often_but_never_gives_up():
    room, _, bob = Room.playing()
    room.wait(1)
    line, hellos = bob.client.connection, []
    for _ in range(50):
        hellos.append(line.wake_at())
        assert len(line.flush(hellos[-1])) == 1
    pauses = [round(later - sooner, 3) for sooner, later in pairwise(hellos)]
    assert pauses == sorted(pauses)
    assert pauses[0] < 1 < pauses[-1] <= 3


@pytest.mark.parametrize("phase", ["play", "drawn", "owed", "colour"])
def test_a_bot_plays_the_seat_after_sixty_seconds_away(phase):
    room, ann, bob = bobs_turn(phase)
    bob.online, steps = False, len(room.steps)
    room.wait(66)
    assert len(room.steps) == steps
    assert not ann.table.seats[1].stand_in
    room.wait(2)
    assert ann.table.seats[1].stand_in
    assert room.steps[steps].startswith(" 1 ")


@pytest.mark.parametrize("phase", ["play", "drawn", "owed", "colour"])
def test_a_bot_plays_the_seat_at_once_on_the_owners_word(phase):
    room, ann, bob = bobs_turn(phase, pace_s=0)
    bob.online, steps = False, len(room.steps)
    assert ann.ask(HandToBot(bob.id)) is None
    assert room.steps[steps].startswith(" 1 ")


@pytest.mark.parametrize("by_moving", [False, True])
def test_the_player_takes_the_seat_back(by_moving):
    room, ann, bob = bobs_turn()
    ann.ask(HandToBot(bob.id))
    assert (bob.move(Play((Card.R9,))) if by_moving else bob.ask(TakeBack())) is None
    room.wait(30)
    assert len(room.steps) == by_moving
    assert not ann.table.seats[1].stand_in
    assert ("took_back", "Bob") in ann.notices


def test_what_a_bot_thought_of_before_the_player_came_back_is_not_played():
    room, ann, bob = bobs_turn()
    ann.ask(HandToBot(bob.id))
    room.table.now += 1
    turn = room.host.bots.due()
    bob.ask(TakeBack())
    room.host.bot_moved(turn, Draw(), room.now)
    assert room.steps == []


def test_a_winner_who_is_away_has_a_minute_for_the_dare():
    room, ann, bob = bob_wins(FORFEIT)
    bob.online = False
    room.wait(59)
    assert ann.table.dare is None
    room.wait(1)
    assert isinstance(ann.table.dare, int)


def test_the_dare_is_drawn_at_once_on_the_owners_word():
    _, ann, bob = bob_wins(FORFEIT)
    assert ann.ask(HandToBot(bob.id)) is None
    assert isinstance(ann.table.dare, int)


def test_the_winner_still_picks_the_dare_after_the_host_is_resumed():
    room, ann, bob = Room.playing(rules=FORFEIT)
    room.play()
    room.restart_host()
    room.wait(10)
    assert (ann, bob)[ann.view.result.winners[0]].ask(PickDare("Sing")) is None
    assert ann.table.dare == "Sing"


def test_the_next_deal_waits_thirty_seconds_at_most():
    room, ann, _ = bob_wins(LONG)
    ann.ask(Ready(1))
    room.wait(29)
    assert ann.table.stage == "scores"
    room.wait(1)
    assert (ann.table.stage, ann.table.round) == ("play", 2)


def test_the_next_deal_comes_when_everyone_is_ready():
    _, ann, bob = bob_wins(LONG)
    ann.ask(Ready(1))
    bob.ask(Ready(0))
    assert ann.table.stage == "scores"
    bob.ask(Ready(1))
    assert (ann.table.stage, ann.table.round) == ("play", 2)


def test_one_who_is_away_holds_up_neither_the_scores_nor_the_deal():
    room, ann, bob = bob_wins(LONG)
    bob.online = False
    room.wait(8)
    ann.ask(Ready(1))
    assert (ann.table.stage, ann.table.round) == ("play", 2)


def test_with_nobody_connected_the_match_pauses_and_nobody_is_charged_for_it():
    room, ann, bob = Room.playing(bots=2, turn_s=20, policies=ONE_MATCH)
    ann.online = bob.online = False
    room.wait(10)
    steps = list(room.steps)
    room.wait(600)
    assert room.steps == steps
    ann.online = True
    room.wait(55)
    assert not ann.table.seats[1].stand_in
    room.play()


def test_a_match_does_not_pause_for_a_player_who_was_removed():
    room = Room(bots=1)
    ann, bob = room.join("Ann", watch=True), room.join("Bob")
    ann.ask(Start())
    ann.ask(Remove(bob.id))
    room.wait(1000)
    assert ann.table.stage == "over"


def test_nobody_loses_a_seat_or_a_turn_while_the_host_has_no_broker():
    room, ann, bob = bobs_turn(turn_s=10)
    bob.online = False
    room.host.set_cut_off(True, room.now)
    room.wait(300)
    assert ann.table.cut_off
    room.host.set_cut_off(False, room.now)
    bob.online = True
    room.wait(5)
    assert room.steps == []
    assert not bob.table.me.stand_in


def test_the_turn_time_is_shown_and_then_the_least_harmful_move_is_made():
    room, ann, _ = Room.playing(turn_s=15)
    room.arrange("R1 RS W W+4", "B1 B2")
    assert ann.table.wait_ms == 15_000
    room.wait(5)
    ann.ask(Say("hm"))
    assert ann.table.wait_ms == 10_000
    room.wait(9.9)
    assert room.steps == []
    room.wait(0.2)
    assert room.steps == [" 0 play RS"]
    assert ("late", "Ann") in ann.notices


def test_with_no_turn_time_a_player_who_is_here_may_think_for_ever():
    room, ann, _ = Room.playing()
    room.wait(600)
    assert (room.steps, ann.table.wait_ms) == ([], None)


def test_after_a_crash_the_same_key_has_the_same_hand_and_what_it_missed():
    room, ann, bob = Room.playing()
    room.arrange("R1 R2 R3", "B1 B2")
    bob.online = False
    ann.ask(Say("where are you?"))
    ann.move(Play((Card.R1,)))
    room.wait(20)
    again = bob.restart()
    assert (again.id, again.view.hand) == (bob.id, (Card.B1, Card.B2))
    assert again.chat == ["where are you?"]
    assert Played(0, (Card.R1,), Colour.RED) in again.log
    assert [what.seat for what in again.log if isinstance(what, Received)] == [1]


def test_a_long_absence_is_caught_up_in_order():
    room, ann, bob = Room.playing()
    bob.online = False
    lines = [f"{number:03} " + "🂡" * 196 for number in range(100)]
    for line in lines:
        assert ann.ask(Say(line)) is None
        room.wait(2)
    bob.online = True
    room.wait(4)
    assert bob.chat == lines


def test_a_move_whose_answer_was_lost_counts_once_across_a_resume():
    room, ann, _ = Room.playing()
    room.arrange("RS RS RS", "B1 B2")
    ann.client.ask(Say("once"))
    for packet in ann.client.flush(room.now):
        room.host.receive(packet, room.now)
    ann.online = False
    room.settle()
    room.restart_host()
    ann.online = True
    room.wait(12)
    assert ann.chat == ["once"]
    assert ann.answers[-1] == (Say("once"), None)


def test_a_move_made_as_the_link_fell_is_refused_if_the_game_went_on():
    room, _, bob = bobs_turn(turn_s=5)
    bob.online = False
    bob.client.ask(late := MakeMove(bob.table.decision, Draw()))
    room.wait(8)
    bob.online = True
    room.wait(1)
    assert bob.answers[-1] == (late, "stale")
    assert room.steps == [" 1 play R9"]


def test_a_second_process_with_the_same_key_replaces_the_first():
    room, _, bob = Room.playing()
    again = room.enter(bob.client.identity)
    assert (bob.farewell, again.id) == ("replaced", bob.id)


def test_a_join_that_was_held_up_does_not_replace_a_newer_connection():
    room, _, bob = Room.playing()
    older = Client(room.code, bob.client.identity, room.dice.randbytes, room.now)
    room.host.receive(*older.flush(room.now), room.now)
    room.settle()
    older.receive(room.to_guests[-1].packet, room.now)
    (held_up,) = older.flush(room.now)
    newer = bob.restart()
    room.host.receive(held_up, room.now)
    room.settle()
    assert newer.farewell is None
    assert newer.ask(Say("still here")) is None


def test_a_lost_update_is_sent_again_even_if_it_added_nothing_to_the_log():
    room = Room()
    ann, bob = room.join("Ann"), room.join("Bob")
    bob.online = False
    ann.ask(SetClosed(True))
    bob.online = True
    assert not bob.table.closed
    room.wait(PING_S)
    assert bob.table.closed


def test_the_host_knows_when_everyone_has_the_result_and_its_record():
    room, ann, bob = Room.playing()
    room.arrange("R9", "G1 G2")
    ann.client.ask(MakeMove(ann.table.decision, Play((Card.R9,))))
    bob.online = False
    room.wait(1)
    assert room.stage == "over"
    assert not room.host.everyone_has_the_result()
    bob.online = True
    room.wait(PING_S)
    assert bob.verdicts
    assert room.host.everyone_has_the_result()


def test_everyone_hears_at_once_that_the_disk_is_full():
    room, ann, bob = Room.playing()
    room.disk_full = True
    ann.client.ask(Say("hi"))
    room.settle()
    assert ann.client.stalled and bob.client.stalled


def test_a_removal_is_not_told_to_one_who_joins_while_it_is_being_saved():
    room, ann, bob = Room.playing()
    room.players.remove(bob)
    room._save = lambda table: None
    ann.client.ask(Remove(bob.id))
    room.settle()
    bob = bob.restart()
    assert room.host.is_saving and bob.farewell is None
    room.host.save_ended(True, room.now)
    del room._save
    room.wait(5)
    assert bob.farewell == "removed"


def test_a_full_disk_pauses_the_table_and_nothing_unsaved_is_told():
    room, ann, bob = Room.playing(turn_s=10)
    room.arrange("R1 R2 R3", "B1 B2")
    room.disk_full = True
    ann.client.ask(MakeMove(ann.table.decision, Play((Card.R1,))))
    room.wait(120)
    assert ann.client.stalled and bob.client.stalled
    assert ann.view.top == bob.view.top == Card.R5
    room.disk_full = False
    room.wait(2)
    assert ann.view.top == bob.view.top == Card.R1
    assert room.steps == ["0 play R1"]
    assert not (bob.client.stalled or bob.table.me.away)


def test_a_spectator_is_told_of_a_pause_exactly_when_there_is_one():
    room = Room(bots=2, pace_s=60)
    owner, bob = room.join("Ann", watch=True), room.join("Bob")
    assert owner.ask(Start()) is None and not owner.table.paused
    bob.leave()
    assert owner.table.paused
    assert owner.ask(Remove(bob.id)) is None
    assert not owner.table.paused
