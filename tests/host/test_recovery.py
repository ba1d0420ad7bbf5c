"""Going on after a key or some saves are lost, and requests that change nothing."""

import pytest

from tools.harness.table import Room
from uno_protocol.requests import (
    AddBot,
    AskForSeat,
    GiveSeat,
    Ready,
    Remove,
    Say,
    SetClosed,
    Start,
    TakeBack,
    WantSeat,
)
from uno_protocol.rules import Rules
from uno_tui.host import presence
from uno_tui.host.opening import recover_from_loss


def test_a_guest_who_lost_their_key_asks_for_the_seat_and_the_owner_gives_it():
    room, ann, bob = Room.playing(rules=Rules(target=150))
    room.play(until=lambda: len(room.steps) > 3)
    hand, returned = bob.view.hand, room.join("Bob")
    assert (returned.table.me.name, returned.ask(AskForSeat())) == ("Bob 2", None)
    assert ("asks_for_seat", "Bob 2") in ann.notices
    give = GiveSeat(bob.id, returned.id)
    assert (ann.ask(give), returned.ask(give)) == ("not_now", "not_owner")
    room.players.remove(bob)
    room.wait(8)
    assert ann.ask(give) is None
    assert (returned.view.hand, returned.table.names) == (hand, ("Ann", "Bob"))
    assert bob.restart().table.seat is None
    room.play()
    assert returned.verdicts and not any(each.flaw for each in ann.verdicts + returned.verdicts)


def test_one_whose_seat_was_given_away_while_they_slept_accuses_nobody():
    room = Room(Rules(target=150))
    ann, bob = room.join("Ann"), room.join("Bob")
    ann.ask(Start())
    sam, bob.online = room.join("Sam"), False
    room.wait(8)
    assert ann.ask(GiveSeat(bob.id, sam.id)) is None
    bob.online = True
    room.wait(5)
    room.play()
    assert bob.verdicts and bob.table.seat is None
    assert not any(each.flaw for each in bob.verdicts)


def test_a_bots_seat_is_given_only_to_one_who_wants_it():
    room = Room()
    ann = room.join("Ann")
    ann.ask(AddBot("easy"))
    ann.ask(Start())
    bot = ann.table.seats[1].id
    eye = room.join("Eye", watch=True)
    assert ann.ask(GiveSeat(bot, eye.id)) == "not_now"
    assert ann.ask(GiveSeat(eye.id, bot)) == "no_such_person"
    eye.ask(WantSeat(True))
    assert ann.ask(GiveSeat(bot, eye.id)) is None
    room.play()
    assert eye.table.seat == 1
    assert [each.verdicts[0].flaw for each in (ann, eye)] == [None] * 2


@pytest.mark.parametrize("lost_from", ["play", "scores"])
def test_after_lost_saves_guests_are_told_and_go_on(lost_from):
    room, ann, bob = Room.playing(rules=Rules(hand_size=5, target=300))
    room.play(until=lambda: room.table.records and room.stage == lost_from)
    older, scores = room.saved, ann.view.scores
    room.play(until=lambda: room.stage == "play" and len(room.steps) > 3)
    room.saved = older
    room.restart_host()
    recover_from_loss(room.table)
    room.wait(9)
    assert ("moves_lost", "") in bob.notices and ann.view.scores == scores
    assert ann.ask(Say("again")) is None and bob.chat == ["again"]
    room.play()
    assert [each.flaw for each in ann.verdicts] == [None] * len(room.table.records)
    assert ann.verdicts[1].begun_again


@pytest.mark.parametrize("request_", [TakeBack(), WantSeat(True), Ready(1), SetClosed(False)])
def test_a_request_that_changes_nothing_is_answered_but_neither_saved_nor_broadcast(request_):
    room, ann, _ = Room.playing()
    asker = ann if isinstance(request_, SetClosed) else room.join("Eye")
    room.saved, before = None, len(room.to_guests)
    assert [asker.ask(request_) for _ in range(10)] == [None] * 10
    assert room.saved is None
    assert {each.inbox for each in room.to_guests[before:]} == {asker.client.connection.inbox}


def test_the_list_of_removed_keys_is_bounded(monkeypatch):
    monkeypatch.setattr(presence, "REMOVED_REMEMBERED", 3)
    room = Room()
    ann = room.join("Ann")
    for _ in range(5):
        last = room.join("Pest")
        ann.ask(Remove(last.id))
        ann.ask(SetClosed(False))
    assert len(room.table.saved.removed) == 3 and last.restart().farewell == "removed"


def test_names_that_look_the_same_are_numbered():
    room = Room()
    names = [room.join(name).table.me.name for name in ("Zoé", "Zoe\u0301", "Ana", "Ana\u2800")]
    assert [name.endswith(" 2") for name in names] == [False, True, False, True]


def test_a_patient_table_waits_for_everyone_who_is_here():
    room, ann, bob = Room.playing(rules=Rules(hand_size=1, target=500), patient=True)
    room.play(until=lambda: room.stage == "scores")
    ann.ask(Ready(1))
    room.wait(100)
    assert (room.stage, ann.table.wait_ms) == ("scores", None)
    bob.online = False
    room.wait(12)
    assert room.stage == "play"
