"""An evening at one table: the tally, reactions, and the powers of its owner and its operator."""

import pytest

from tools.harness.table import Room
from uno_protocol.requests import (
    AddBot,
    MakeOwner,
    Nudge,
    React,
    Remove,
    Say,
    SetClosed,
    SetLastRound,
    SetTiming,
    Start,
    ToLobby,
)
from uno_protocol.rules import Rules
from uno_protocol.table import Standing, Timing
from uno_tui.host import tally
from uno_tui.host.policies import UNATTENDED
from uno_tui.replay.checking import check_match

LONG = Rules(hand_size=3, target=5000)


def play_matches(room, owner, count):
    winners = []
    for _ in range(count):
        owner.ask(Start())
        room.play()
        winners += [owner.table.names[seat] for seat in owner.view.result.winners]
    return winners


def test_the_tally_counts_the_evening_keeps_those_who_left_and_outlasts_a_crash():
    room = Room(Rules(hand_size=3, scoring="none"))
    ann, bob = room.join("Ann"), room.join("Bob")
    winners = play_matches(room, ann, 5)
    expected = [Standing(name, 5, *[winners.count(name)] * 2) for name in ("Ann", "Bob")]
    assert bob.table.tally == tuple(sorted(expected, key=lambda each: -each.wins))
    bob.leave()
    ann.ask(ToLobby())
    room.restart_host()
    room.wait(8)
    assert (set(ann.table.tally), ann.table.leaderboard) == (set(expected), ())
    bob.restart()
    ann.ask(Start())
    assert ann.table.tally == ()
    room.play()
    assert [each.matches for each in ann.table.tally] == [6, 6]


def test_the_next_evening_has_a_new_tally_and_the_same_leaderboard_by_key():
    room = Room(policies=UNATTENDED, club=True)
    ann, bob = room.join("Ann"), room.join("Bob")
    play_matches(room, ann, 2)
    bob.leave()
    ann.ask(ToLobby())
    tomorrow = room.table.calendar() + tally.EVENING_S
    room.table.calendar = lambda: tomorrow
    assert room.join("Bob").table.tally == ()
    play_matches(room, ann, 1)
    ann.ask(ToLobby())
    assert [each.matches for each in ann.table.tally] == [1, 1]
    board = sorted((each.name, each.matches) for each in ann.table.leaderboard)
    assert board == [("Ann", 3), ("Bob", 2), ("Bob 2", 1)]


@pytest.mark.parametrize(("later_s", "stage"), [(600, "over"), (tally.EVENING_S, "lobby")])
def test_a_club_that_stopped_at_a_result_begins_the_next_evening_in_its_lobby(
    monkeypatch, later_s, stage
):
    room = Room(club=True)
    ann, _bob = room.join("Ann"), room.join("Bob")
    play_matches(room, ann, 1)
    monkeypatch.setattr("tools.harness.table.CALENDAR_S", room.table.calendar() + later_s)
    room.restart_host()
    assert room.table.saved.stage == stage


def test_reactions_and_nudges_reach_everyone_and_are_limited():
    room, ann, bob = Room.playing()
    room.arrange("R1 R2", "B1 B2")
    assert (ann.ask(Nudge(bob.id)), ann.ask(Nudge(ann.id))) == ("not_now", "no_such_person")
    answers = [bob.ask(each) for each in (Nudge(ann.id), *[React("laughs")] * 3)]
    assert answers == [None, None, None, "too_often"]
    assert ann.notices[-3:] == [("nudged", "Ann"), ("laughs", "Bob"), ("laughs", "Bob")]
    assert bob.ask(Say("chat has a limit of its own")) is None


def test_the_owner_sets_the_turn_time_in_mid_match_and_it_is_kept():
    room, ann, bob = Room.playing(rules=LONG)
    room.wait(20)
    change = SetTiming(Timing(pace_s=2, turn_s=15))
    assert (bob.ask(change), ann.ask(change)) == ("not_owner", None)
    assert (bob.table.timing, bob.table.wait_ms, room.steps) == (change.timing, 15_000, [])
    room.wait(15.1)
    assert room.steps
    room.restart_host()
    assert room.table.timing == change.timing


def test_a_seat_that_is_given_up_is_played_at_once():
    room, ann, bob = Room.playing()
    room.arrange("R1 R2", "B1 B2", turn=1)
    bob.client.leave(to_bot=True)
    room.settle()
    room.players.remove(bob)
    room.wait(1)
    assert ann.table.seats[1].stand_in and room.steps


@pytest.mark.parametrize("restart", [False, True])
def test_the_last_round_ends_the_match(restart):
    room = Room(LONG)
    ann, bob = room.join("Ann"), room.join("Bob")
    ann.ask(Start())
    room.play(until=lambda: len(room.table.records) == 2 and room.stage == "play")
    assert ann.ask(SetLastRound(True)) is None and ann.table.last_round
    room.play()
    if restart:
        room.restart_host()
        room.wait(8)
    leader = ann.view.scores.index(max(ann.view.scores))
    assert (ann.table.stage, ann.view.result.winners) == ("over", (leader,))
    check_match(record := ann.client.audit.record)
    assert (record.winners, len(record.rounds), ann.table.tally[0].wins) == ((leader,), 3, 1)
    assert [each.flaw for each in ann.verdicts] == [None] * 3
    assert ann.ask(Start()) is None and bob.table.stage == "play" and not ann.table.last_round


def test_the_last_round_can_be_taken_back_and_a_match_given_up_for_the_lobby():
    room, ann, bob = Room.playing(rules=LONG)
    ann.ask(SetLastRound(True))
    ann.ask(SetLastRound(False))
    room.play(until=lambda: room.table.records and room.stage == "play")
    assert ann.ask(ToLobby()) is None
    assert (bob.table.stage, bob.notices[-1]) == ("lobby", ("match_stopped", "Ann"))
    assert ann.ask(Start()) is None and (bob.table.round, bob.client.dropped) == (1, 0)


def test_a_host_lends_the_table_cannot_be_removed_and_gets_it_back():
    room = Room()
    ann, bob = room.join_as_operator("Ann"), room.join("Bob")
    ann.ask(AddBot("easy"))
    assert ann.ask(MakeOwner(ann.table.seats[2].id)) == "no_such_person"
    assert ann.ask(MakeOwner(bob.id)) is None
    room.wait(400)
    assert (ann.ask(Start()), bob.ask(Remove(ann.id))) == ("not_owner", "is_the_host")
    bob.leave()
    assert (ann.table.owner, ann.table.hosts) == (ann.id, (ann.id,))


def test_removing_one_person_does_not_shut_out_those_who_had_a_place():
    room = Room()
    ann, bob, pest = room.join("Ann"), room.join("Bob"), room.join("Pest")
    bob.leave()
    ann.ask(Remove(pest.id))
    assert bob.restart().table.names == ("Ann", "Bob")
    assert (pest.restart().farewell, room.join("New").farewell) == ("removed", "table_closed")


def test_the_operator_gets_into_a_closed_full_table_and_owns_it():
    room = Room(policies=UNATTENDED, bots=9)
    squatter = room.join("Squatter")
    squatter.ask(SetClosed(True))
    assert room.join("Fake", operator_key=bytes(32)).farewell == "table_closed"
    operator = room.join_as_operator("Operator")
    assert (operator.table.owner, operator.table.seat) == (operator.id, None)
    assert squatter.ask(Remove(operator.id)) == "not_owner"
    room.wait(400)
    squatter.ask(Say("mine?"))
    assert operator.table.owner == operator.id
    operator.leave()
    assert squatter.table.owner == squatter.id
