"""Owners who come back, the queue for a seat, removal and its undoing, and names that change."""

import pytest
from msgspec import msgpack

from tools.harness.table import Room
from uno_protocol.requests import (
    AddBot,
    GiveSeat,
    LetBack,
    MakeOwner,
    Remove,
    Rename,
    Say,
    SetClosed,
    Start,
    ToLobby,
    WantSeat,
)
from uno_protocol.rules import Rules
from uno_tui.host.match import record_of
from uno_tui.host.policies import ONE_MATCH, UNATTENDED, WITH_SCREEN
from uno_tui.takeover.handover import packed_for_heir

LONG = Rules(hand_size=3, target=10_000)


def owner(room):
    return room.table.member(room.table.saved.owner).name


def sleep(room, seconds, *players):
    for player in players:
        player.online = False
    room.wait(seconds)


def wake(room, player):
    player.online = True
    room.wait(5)


@pytest.mark.parametrize("in_match", [False, True])
@pytest.mark.parametrize("away_s", [12, 100])
@pytest.mark.parametrize("policies", [UNATTENDED, ONE_MATCH])
def test_an_owner_who_was_away_gets_the_table_back(policies, away_s, in_match):
    room = Room(LONG, policies=policies)
    ann, _bob = room.join("Ann"), room.join("Bob")
    if in_match:
        ann.ask(Start())
    sleep(room, away_s, ann)
    assert owner(room) == "Bob"
    room.restart_host()
    wake(room, ann)
    room.wait(10)
    assert owner(room) == "Ann"


def test_an_owner_who_went_to_invite_the_first_friend_gets_the_table_back():
    room = Room(policies=UNATTENDED)
    ann = room.join("Ann")
    sleep(room, 60, ann)
    room.join("Bob")
    assert owner(room) == "Bob"
    wake(room, ann)
    assert owner(room) == "Ann"


def test_of_several_owners_who_were_away_the_first_ends_up_with_the_table():
    room = Room(policies=UNATTENDED)
    ann, bob, cyd = room.join("Ann"), room.join("Bob"), room.join("Cyd")
    sleep(room, 8, ann)
    sleep(room, 8, bob)
    assert owner(room) == "Cyd"
    wake(room, bob)
    assert owner(room) == "Bob"
    sleep(room, 8, bob)
    wake(room, ann)
    wake(room, bob)
    assert cyd.table.owner == ann.id


def test_an_owner_chosen_by_a_host_with_a_screen_gets_the_table_back():
    room = Room()
    ann, bob = room.join_as_operator("Ann"), room.join("Bob")
    ann.ask(MakeOwner(bob.id))
    sleep(room, 12, bob)
    assert owner(room) == "Ann"
    wake(room, bob)
    assert owner(room) == "Bob"


@pytest.mark.parametrize("why", ["left", "missed a match", "the operator came"])
def test_the_table_does_not_go_back(why):
    room = Room(policies=UNATTENDED, bots=1)
    ann, bob = room.join("Ann"), room.join("Bob")
    if why == "left":
        ann.leave()
    sleep(room, 30, ann)
    if why == "missed a match":
        bob.ask(Start())
        room.play()
        bob.ask(ToLobby())
    if why == "the operator came":
        room.join_as_operator("Host")
    ann = ann.restart()
    assert ann.table.owner not in (None, ann.id)


@pytest.mark.parametrize("in_match", [False, True])
@pytest.mark.parametrize("policies", [WITH_SCREEN, UNATTENDED])
def test_a_spectator_who_is_made_the_owner_stays_it_through_a_long_match(policies, in_match):
    room = Room(policies=policies)
    ann = room.join_as_operator("Ann") if policies.host_at_screen else room.join("Ann")
    bob, eye = room.join("Bob"), room.join("Eye", watch=True)
    if in_match:
        ann.ask(Start())
    assert ann.ask(MakeOwner(eye.id)) is None
    assert in_match or eye.ask(Start()) is None
    room.play(until=lambda: room.wait(100) or room.stage != "play")
    bob.ask(Say("again?"))
    assert [name for news, name in bob.notices if news == "owner"] == ["Eye"]


def test_those_who_find_the_table_full_are_seated_in_turn():
    room = Room(bots=8)
    ann, bob = room.join("Ann"), room.join("Bob")
    eye, cyd, dee = room.join("Eye", watch=True), room.join("Cyd"), room.join("Dee")
    assert (cyd.farewell, cyd.table.seat, cyd.table.me.wants_seat) == (None, None, True)
    assert room.join("Bot", bot=True).farewell == "table_full"
    assert eye.ask(WantSeat(True)) is None
    bob.leave()
    assert [each.name for each in ann.table.spectators] == ["Dee", "Eye"]
    ann.ask(Remove(ann.table.seats[1].id))
    assert [each.name for each in ann.table.spectators] == ["Eye"]
    sleep(room, 30, dee)
    assert (len(ann.table.seats), ann.table.names[-2:]) == (10, ("Cyd", "Eye"))


def test_a_seat_that_frees_while_one_is_away_is_theirs_on_returning():
    room = Room(bots=8)
    _ann, bob, cyd = room.join("Ann"), room.join("Bob"), room.join("Cyd")
    sleep(room, 10, cyd)
    bob.leave()
    wake(room, cyd)
    assert cyd.table.seat == 9


def test_one_who_was_dropped_comes_back_as_they_last_were():
    room = Room()
    _ann, bob = room.join("Ann"), room.join("Bbo")
    assert bob.ask(WantSeat(False)) is bob.ask(Rename("Bob")) is None
    sleep(room, 60, bob)
    wake(room, bob)
    assert (bob.table.me.name, bob.table.seat) == ("Bob", None)


def test_closing_and_opening_the_table_are_announced():
    _, ann, bob = Room.playing()
    for closed in (True, True, False):
        ann.ask(SetClosed(closed))
    assert bob.notices[-2:] == [("table_closed", "Ann"), ("table_opened", "Ann")]


@pytest.mark.parametrize("where", ["lobby", "seat", "watching"])
def test_one_who_was_removed_can_be_let_back_to_a_table_that_stays_closed(where):
    room = Room(LONG, bots=1)
    ann, bob = room.join("Ann"), room.join("Bob", watch=where == "watching")
    if where != "lobby":
        ann.ask(Start())
    assert ann.ask(LetBack(bob.id)) == "no_such_person"
    ann.ask(Remove(bob.id))
    room.restart_host()
    room.wait(10)
    assert [each.name for each in ann.table.removed] == ["Bob"]
    assert bob.restart().farewell == "removed"
    assert ann.ask(LetBack(bob.id)) is None
    back = bob.restart()
    assert (back.id, back.table.seat, back.table.removed) == (bob.id, bob.table.seat, ())
    assert where == "lobby" or back.view.hand == bob.view.hand
    assert room.join("Bob").farewell == "table_closed"


def test_a_name_can_be_changed_at_any_time_and_claims_nothing():
    room, ann, bob = Room.playing()
    hand = bob.view.hand
    sleep(room, 10, ann)
    assert bob.ask(Rename("ann")) is None
    assert (bob.table.names, bob.table.seat, bob.view.hand) == (("Ann", "ann 2"), 1, hand)
    assert (bob.log[-1].was, bob.table.owner) == ("Bob", ann.id)
    assert bob.ask(Rename("\x1bRob ")) is bob.ask(Rename("ROB")) is None
    assert {bob.ask(Rename(name)) for name in ("", " ", "x" * 17)} == {"name_refused"}
    assert bob.restart().table.names == ("Ann", "ROB")


def test_names_cannot_be_changed_faster_than_one_can_chat():
    ann = Room().join("Ann")
    assert [ann.ask(Rename(f"Ann {n}")) for n in range(6)] == [None] * 5 + ["too_often"]


def test_an_heir_is_handed_the_chat_and_no_notice_that_it_might_not_know():
    room, ann, _bob = Room.playing()
    assert ann.ask(Say("hello")) is ann.ask(Rename("Anna")) is ann.ask(SetClosed(True)) is None
    handed = msgpack.decode(msgpack.decode(packed_for_heir(room.table))["table"])
    kinds = {what["is"] for _number, what, *_ in handed["log"]}
    assert "said" in kinds and "notice" not in kinds


def test_results_follow_a_new_name():
    room, ann, bob = Room.playing(policies=UNATTENDED, club=True)
    bob.ask(Rename("Rob"))
    room.play()
    assert record_of(room.table).names == ann.client.audit.record.names == ("Ann", "Rob")
    bob.ask(Rename("Bert"))
    ann.ask(ToLobby())
    for standings in (ann.table.tally, ann.table.leaderboard):
        assert {each.name for each in standings} == {"Ann", "Bert"}


@pytest.mark.parametrize("stage", ["play", "scores"])
def test_a_result_names_the_person_who_was_given_a_bots_seat(stage):
    room = Room(Rules(hand_size=3, target=150), bots=1)
    ann = room.join("Ann")
    ann.ask(Start())
    sam = room.join("Sam")
    room.play(until=lambda: room.stage == stage)
    assert ann.ask(GiveSeat(ann.table.seats[1].id, sam.id)) is None
    room.play()
    for record in (record_of(room.table), ann.client.audit.record, sam.client.audit.record):
        assert [(each.name, each.kind) for each in record.players][1] == ("Sam", "person")
    assert {each.name for each in ann.table.tally if each.matches} == {"Ann", "Sam"}


@pytest.mark.parametrize("newcomer", ["Cyd", "Bob"])
def test_the_tally_keeps_one_row_for_a_player_whose_seat_was_given_away(newcomer):
    room, ann, bob = Room.playing()
    room.play()
    ann.ask(Start())
    sleep(room, 10, bob)
    ann.ask(GiveSeat(bob.id, room.join(newcomer).id))
    ann.ask(ToLobby())
    assert sorted(each.name for each in ann.table.tally) == ["Ann", "Bob"]


def test_a_removed_bot_keeps_its_row_in_the_tally_and_has_it_again_if_it_returns():
    room = Room(bots=1, level="easy")
    ann = room.join("Ann")
    ann.ask(Start())
    room.play()
    ann.ask(ToLobby())
    before = set(ann.table.tally)
    ann.ask(Remove(ann.table.seats[1].id))
    assert set(ann.table.tally) == before and len(before) == 2
    assert ann.ask(AddBot("hard")) is ann.ask(AddBot("easy")) is None
    assert (ann.table.names, set(ann.table.tally)) == (("Ann", "Turbo", "Pixel"), before)
