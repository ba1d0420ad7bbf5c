"""Who gets a place, who owns the table, and what the owner may do."""

import pytest

from tools.harness.table import Room
from uno_protocol.events import Secret
from uno_protocol.moves import Draw
from uno_protocol.requests import (
    AddBot,
    HandToBot,
    Ready,
    Remove,
    Say,
    SetClosed,
    SetRules,
    Start,
    ToLobby,
    WantSeat,
)
from uno_protocol.rules import PRESETS, Rules
from uno_tui.host.policies import ONE_MATCH, UNATTENDED


def test_a_name_that_is_taken_gets_a_number_and_still_fits():
    room = Room()
    names = [room.join(name).table.me.name for name in ("Ann", "ann", "x" * 16, "x" * 16)]
    assert names == ["Ann", "ann 2", "x" * 16, "x" * 14 + " 2"]


@pytest.mark.parametrize("name", ["", " \x1b ", "x" * 17, "界" * 9])
def test_a_name_that_is_empty_or_over_sixteen_cells_is_refused(name):
    assert Room().join(name).farewell == "name_refused"


def test_ten_seats_and_twenty_spectators():
    room = Room(bots=8)
    ann, bob = room.join("Ann"), room.join("Bob")
    assert room.join("Cyd", bot=True).farewell == "table_full"
    assert ann.ask(AddBot("easy")) == "seats_full"
    watching = [room.join("Eye", watch=True) for _ in range(21)]
    assert [each.farewell for each in watching] == [None] * 20 + ["no_room_to_watch"]
    assert room.join("Cyd").farewell == "no_room_to_watch"
    assert bob.ask(WantSeat(False)) == "spectators_full"


@pytest.mark.parametrize(
    "wish",
    [
        AddBot("easy"),
        Remove(1),
        HandToBot(1),
        SetRules("party", PRESETS["party"]),
        SetClosed(True),
        Start(),
        ToLobby(),
    ],
)
def test_only_the_owner_runs_the_table(wish):
    room = Room()
    ann, bob = room.join("Ann"), room.join("Bob")
    before = ann.table
    assert bob.ask(wish) == "not_owner"
    assert ann.table is before


def test_rules_and_bots_are_changed_in_the_lobby_alone():
    room = Room()
    ann = room.join("Ann")
    assert ann.ask(Start()) == "seat_count"
    assert ann.ask(SetRules("classic", Rules(round_end="last_holder"))) == "last_holder_scoring"
    assert ann.ask(SetRules("party", PRESETS["party"])) is None
    assert ann.ask(AddBot("hard")) is ann.ask(Start()) is None
    assert ann.view.rules == PRESETS["party"]
    for wish in (AddBot("easy"), SetRules("classic", Rules()), Start()):
        assert ann.ask(wish) == "not_now"
    assert ann.ask(Remove(ann.table.seats[1].id)) == "not_now"


def test_the_match_starts_by_itself_when_enough_seats_are_taken():
    room = Room(policies=ONE_MATCH, bots=1, starts_with=3)
    room.join("Ann")
    room.join("Eye", watch=True)
    assert room.stage == "lobby"
    assert room.join("Bob").table.names == ("Ann", "Bob", "Pixel")
    assert room.stage == "play"


def test_the_match_also_starts_by_itself_with_more_seats_taken_than_it_needs():
    room = Room(policies=UNATTENDED, starts_with=2)
    ann, _, _ = room.join("Ann"), room.join("Bob"), room.join("Cyd")
    room.play()
    first = ann.table.match
    room.wait(60)
    assert (ann.table.stage, ann.table.names) == ("play", ("Ann", "Bob", "Cyd"))
    assert ann.table.match != first


def test_a_closed_table_refuses_newcomers_but_not_its_own():
    room = Room()
    ann, bob = room.join("Ann"), room.join("Bob")
    ann.ask(SetClosed(True))
    assert room.join("Cyd").farewell == room.join("Eye", watch=True).farewell == "table_closed"
    bob.online = False
    room.wait(30)
    assert ann.table.names == ("Ann",)
    assert bob.restart().table.names == ("Ann", "Bob")
    ann.ask(SetClosed(False))
    assert room.join("Cyd").farewell is None


def test_a_removed_players_seat_goes_to_a_bot_the_key_is_refused_and_the_table_closes():
    room, ann, bob = Room.playing()
    assert ann.ask(Remove(bob.id)) is None
    assert bob.farewell == "removed"
    assert ann.table.closed and ann.table.seats[1].stand_in
    assert room.join("Bob").farewell == "table_closed"
    ann.ask(SetClosed(False))
    room.restart_host()
    assert bob.restart().farewell == "removed"
    room.wait(10)
    room.play()
    ann.ask(ToLobby())
    assert ann.table.names == ("Ann",)


def test_the_owner_cannot_be_removed_nor_one_who_is_not_there():
    _, ann, _ = Room.playing()
    assert ann.ask(Remove(ann.id)) == ann.ask(Remove(99)) == "no_such_person"


@pytest.mark.parametrize("says_goodbye", [True, False])
def test_when_the_owner_of_a_headless_table_leaves_the_next_person_owns_it(says_goodbye):
    room = Room(policies=UNATTENDED)
    room.join("Bot", bot=True)
    ann, bob = room.join("Ann"), room.join("Bob")
    assert bob.table.owner == ann.id
    if says_goodbye:
        ann.leave()
    ann.online = False
    room.wait(0 if says_goodbye else 10)
    assert bob.table.owner == bob.id
    assert ("owner", "Bob") in bob.notices


def test_a_table_with_a_screen_stays_its_hosts():
    room = Room()
    ann, bob = room.join("Ann"), room.join("Bob")
    ann.online = False
    room.wait(100)
    assert (bob.table.owner, bob.table.names) == (ann.id, ("Ann", "Bob"))


def test_one_who_leaves_the_lobby_frees_the_seat():
    room = Room(bots=8)
    ann, bob = room.join("Ann"), room.join("Bob")
    bob.leave()
    assert ("left", "Bob") in ann.notices
    assert room.join("Cyd").table.seat == 1


def test_one_who_leaves_a_match_can_come_back_to_the_hand():
    _, _, bob = Room.playing()
    bob.leave()
    assert bob.restart().view.hand == bob.view.hand


def test_a_spectator_sees_no_hand_and_cannot_move():
    room = Room()
    ann, _, eye = room.join("Ann"), room.join("Bob"), room.join("Eye", watch=True)
    ann.ask(Start())
    assert (eye.view.hand, eye.view.counts) == ((), ann.view.counts)
    assert eye.move(Draw()) == "not_seated"
    room.play()
    assert eye.log and not any(isinstance(what, Secret) for what in eye.log)
    ann.ask(Start())
    assert eye.table.seat is None


def test_one_who_arrives_during_a_match_watches_and_has_a_seat_at_the_next():
    room, ann, _ = Room.playing()
    ann.ask(Say("before"))
    cyd = room.join("Cyd")
    assert (cyd.table.seat, cyd.view.hand, cyd.chat) == (None, (), [])
    assert room.join("Bot", bot=True).farewell == "match_under_way"
    room.play()
    ann.ask(Start())
    assert (cyd.table.seat, cyd.table.stage) == (2, "play")


def test_a_standing_table_returns_to_its_lobby_after_a_match():
    room, ann, bob = Room.playing(policies=UNATTENDED)
    room.play()
    ann.ask(Ready(1))
    assert room.stage == "over"
    bob.ask(Ready(1))
    assert ann.table.stage == "lobby"


def test_a_standing_table_shows_the_ranking_for_a_minute_at_most():
    room, ann, _ = Room.playing(policies=UNATTENDED)
    room.play()
    room.wait(59.5)
    assert ann.table.stage == "over"
    room.wait(0.5)
    assert ann.table.stage == "lobby"


@pytest.mark.parametrize(
    ("policies", "leaves", "preset"),
    [(UNATTENDED, True, "classic"), (UNATTENDED, False, "party"), (ONE_MATCH, True, "party")],
)
def test_a_reopened_lobby_forgets_its_rules_only_if_standing_and_empty(policies, leaves, preset):
    room = Room(policies=policies)
    ann = room.join("Ann")
    ann.ask(SetRules("party", PRESETS["party"]))
    if leaves:
        ann.leave()
    room.restart_host()
    assert room.join("Bob").table.preset == preset


def deserted(policies=UNATTENDED):
    room, *players = Room.playing(policies=policies, bots=1)
    for player in players:
        player.leave()
    return room


def test_a_newcomer_starts_afresh_at_a_standing_table_that_was_empty_for_ten_minutes():
    room = deserted()
    room.table.saved.closed = True
    room.wait(599)
    assert room.join("Cyd").farewell == "table_closed"
    room.wait(1)
    cyd = room.join("Cyd")
    assert (cyd.table.stage, cyd.table.names) == ("lobby", ("Cyd", "Pixel"))
    assert (cyd.table.owner, cyd.table.closed) == (cyd.id, False)


def test_a_newcomer_who_came_sooner_and_waited_starts_afresh_too():
    room = deserted()
    room.wait(500)
    cyd = room.join("Cyd")
    room.wait(99)
    assert cyd.table.stage == "play"
    room.wait(1)
    assert (cyd.table.stage, cyd.table.owner, cyd.table.seat) == ("lobby", cyd.id, 1)


def test_no_other_table_forgets_its_match():
    room = deserted(ONE_MATCH)
    room.wait(6000)
    assert room.join("Cyd").table.stage == "play"


def test_a_lobby_that_was_only_just_emptied_keeps_its_rules():
    room = Room(policies=UNATTENDED)
    ann = room.join("Ann")
    room.wait(700)
    ann.ask(SetRules("party", PRESETS["party"]))
    ann.ask(WantSeat(False))
    assert room.join("Bob").table.preset == "party"


def test_a_newcomer_does_not_wipe_a_match_of_bots_that_is_being_watched():
    room = Room(policies=UNATTENDED, bots=2, pace_s=200)
    room.join("Eye", watch=True).ask(Start())
    room.wait(601)
    assert room.join("Bob").table.stage == "play"


@pytest.mark.parametrize(("policies", "starts"), [(UNATTENDED, False), (ONE_MATCH, True)])
def test_a_table_of_bots_waits_for_a_person_unless_it_plays_one_match(policies, starts):
    room = Room(policies=policies, bots=2, starts_with=2)
    room.wait(1)
    assert (room.table.saved.match is not None) == starts
    room.join("Ann", watch=True)
    assert room.table.saved.match is not None
