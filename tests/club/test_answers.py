"""What members are shown of their club, and what its operators can do, over the real protocol."""

from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import pytest

from tools.harness.chance import random_match
from tools.harness.hall import ClubRoom
from tools.harness.table import ONE_ROUND, Room, replay_in
from uno_protocol import transfer
from uno_protocol.club_queries import (
    MembersQuery,
    Overview,
    OverviewQuery,
    RatingQuery,
    ReplayQuery,
)
from uno_protocol.hall import HALL
from uno_protocol.messages import ClubPart, FetchClub, Part
from uno_protocol.requests import (
    JoinMembers,
    LetBack,
    MakeOwner,
    ReadmitMember,
    RemoveMember,
    Rename,
    SetOperator,
    Start,
    ToLobby,
)
from uno_tui.client.club_downloads import ClubAnswered, ClubDownloads
from uno_tui.club import answers
from uno_tui.club.club import Club
from uno_tui.club.ledger import Totals
from uno_tui.club.ratings import NEWCOMER, Rating
from uno_tui.host.saved_table import FinishedMatch
from uno_tui.replay.format import parse_replay


def answers_to(player):
    return [each.answer for each in player.news if isinstance(each, ClubAnswered)]


def shown(player, query):
    before = len(answers_to(player))
    player.client.downloads.ask(query)
    player.room.settle()
    (answer,) = answers_to(player)[before:]
    return answer


def play(room, owner):
    assert owner.ask(Start()) is None
    room.play()
    assert owner.ask(ToLobby()) is None
    return room.table.match.tag.id


def id_of(room, name):
    return room.club.members.with_name(name).id


@pytest.fixture
def evening():
    room = Room(club=True)
    return room, room.join_as_operator("Ann"), room.join("Bob"), room.join("Cyd")


def test_an_overview_has_the_standings_and_the_askers_own_record(evening):
    room, ann, bob, _cyd = evening
    matches = [play(room, ann) for _ in range(3)]
    overview = shown(bob, OverviewQuery())
    assert [(row.name, row.rating.points, row.matches, row.wins) for row in overview.standings] == [
        (member.name, totals.rating.shown, 3, totals.wins)
        for member, totals in room.club.standings()
    ]
    (own,) = [row for row in overview.standings if row.is_you]
    assert (own.name, own.rating.is_guess) == ("Bob", True)
    assert {(each.name, each.matches) for each in overview.rivals} == {("Ann", 3), ("Cyd", 3)}
    first, _, _, last = overview.ratings
    assert (first, last) == (NEWCOMER.shown, own.rating.points)
    assert [each.match for each in overview.matches] == matches[::-1]
    assert sum(each.winners == ("Bob",) for each in overview.matches) == own.wins
    assert not overview.is_operator


def test_one_far_down_the_standings_still_sees_their_own_place(evening, monkeypatch):
    room, ann, *_ = evening
    play(room, ann)
    monkeypatch.setattr(answers, "STANDINGS", 1)
    last = room.club.standings()[-1].member.name
    asker = next(each for each in room.players if each.table.me.name == last)
    rows = shown(asker, OverviewQuery()).standings
    assert [(row.place, row.is_you) for row in rows] == [(1, False), (3, True)]


def test_a_change_of_rating_is_told_only_for_the_match_that_made_it(evening):
    room, ann, bob, cyd = evening
    assert shown(cyd, RatingQuery()) is None
    first = play(room, ann)
    before = shown(cyd, RatingQuery(first))
    assert before.change == before.rating.points - NEWCOMER.shown
    cyd.leave()
    second = play(room, ann)
    assert shown(bob, RatingQuery(second)).change
    after = shown(cyd.restart(), RatingQuery(second))
    assert (after.rating, after.change) == (before.rating, None)


def test_a_replay_comes_whole_in_small_parts_over_a_link_that_loses_them(evening, monkeypatch):
    room, ann, bob, _cyd = evening
    match = play(room, ann)
    monkeypatch.setattr(transfer, "PART_BYTES", 64)
    dice, receive, parts = Random(1), bob.client.receive, []
    monkeypatch.setattr(bob.client, "receive", lambda *it: dice.random() < 0.3 or receive(*it))
    take = bob.client.downloads.take
    monkeypatch.setattr(bob.client.downloads, "take", lambda it: parts.append(it) or take(it))
    bob.client.downloads.ask(ReplayQuery(match))
    room.wait(120)
    (answer,) = answers_to(bob)
    assert parse_replay(answer.text, "") == replay_in(room.ledger, match)
    assert len(parts) > 5 and max(len(each.part.data) for each in parts) == 64


@pytest.mark.parametrize("in_hall", [False, True])
def test_a_query_during_a_slow_write_holds_nobody_up_and_is_answered_afterwards(in_hall):
    room, began, may_end = ClubRoom(), Event(), Event()
    ann = room.join("Ann").go_to(HALL) if in_hall else room.join("Ann")
    room.ledger.save_totals = lambda totals: (began.set(), may_end.wait(10))
    room.club.members.enrol(b"n" * 32, "New")
    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(room.club.save)
        assert began.wait(10)
        ann.client.downloads.ask(OverviewQuery())
        room.settle()
        assert not writing.done() and ann.client.downloads.queries
        may_end.set()
    room.wait(3)
    assert isinstance(ann.news[-1].answer, Overview)


def test_parts_of_two_different_answers_are_never_put_together(evening, monkeypatch):
    room, ann, *_ = evening
    monkeypatch.setattr(transfer, "PART_BYTES", 64)
    downloads, key = ClubDownloads(), room.table.member(ann.id).key

    def next_part():
        answer = room.club.answer(key, MembersQuery())
        return downloads.take(transfer.club_part_of(answer, downloads.wanted))

    downloads.ask(MembersQuery())
    assert next_part() is None
    ann.ask(Rename("Annabel"))
    answered = next(filter(None, (next_part() for _ in range(9))))
    assert [each.name for each in answered.answer.members] == ["Annabel", "Bob", "Cyd"]


def test_an_answer_that_makes_no_sense_is_nothing_to_show():
    downloads = ClubDownloads()
    downloads.ask(query := OverviewQuery())
    assert downloads.wanted == FetchClub(query, 0)
    assert downloads.take(ClubPart(query, 0, Part(0, 2, b"\xc1x"))) == (query, None)
    assert downloads.wanted is None


def test_there_is_nothing_to_show_without_a_club_a_match_or_a_ledger(evening):
    room, ann, *_ = evening
    assert shown(Room().join("Ann"), OverviewQuery()) is None
    assert shown(ann, ReplayQuery(b"none")) is None
    room.ledger.close()
    assert shown(ann, OverviewQuery()) is None


def test_the_standings_go_by_rating_and_guesses_follow_by_wins(evening):
    room, *_ = evening
    room.join("Dee")
    rows = {
        "Ann": (1, 1700, 190),
        "Bob": (3, 1520, 150),
        "Cyd": (9, 1400, 90),
        "Dee": (5, 1450, 90),
    }
    with room.ledger.transaction():
        for name, (wins, *rating) in rows.items():
            room.ledger.save_totals({id_of(room, name): Totals(20, wins, 0, Rating(*rating))})
    room.restart_host()
    assert [each.member.name for each in room.club.standings()] == ["Dee", "Cyd", "Bob", "Ann"]


def test_operators_are_the_host_and_those_whom_an_operator_has_named(evening):
    room, ann, bob, cyd = evening
    assert shown(bob, MembersQuery()) is None
    assert bob.ask(RemoveMember(id_of(room, "Cyd"))) == "not_operator"
    assert ann.ask(SetOperator(id_of(room, "Bob"), True)) is None
    assert ("operator", "Bob") in cyd.notices
    room.restart_host()
    room.wait(15)
    assert [each.role for each in shown(bob, MembersQuery()).members] == [
        "host",
        "operator",
        "member",
    ]
    host, own = id_of(room, "Ann"), id_of(room, "Bob")
    assert bob.ask(RemoveMember(host)) == bob.ask(SetOperator(host, False)) == "is_the_host"
    assert bob.ask(JoinMembers(own, host)) == bob.ask(JoinMembers(host, own)) == "host_joins_own"
    assert bob.ask(RemoveMember(99)) == "no_such_member"
    assert ann.ask(SetOperator(own, False)) is None
    assert shown(bob, MembersQuery()) is None


@pytest.mark.parametrize("is_here", [True, False])
def test_a_member_is_removed_and_readmitted_whether_or_not_they_are_here(evening, is_here):
    room, ann, bob, _cyd = evening
    if not is_here:
        bob.leave()
    assert ann.ask(RemoveMember(id_of(room, "Bob"))) is None
    assert bob.farewell == ("removed" if is_here else None)
    assert bob.restart().farewell == "removed"
    assert ann.ask(ReadmitMember(id_of(room, "Bob"))) is None
    assert bob.restart().table.me.name == "Bob"


def test_an_owner_cannot_undo_an_operators_removal(evening):
    room, ann, bob, cyd = evening
    ann.ask(RemoveMember(id_of(room, "Bob")))
    ann.ask(MakeOwner(cyd.id))
    assert cyd.ask(LetBack(bob.id)) == "not_operator"


@pytest.mark.parametrize("old_place", ["left", "silent"])
def test_two_members_become_one_with_the_results_of_both_and_one_place(evening, old_place):
    room, ann, bob, cyd = evening
    play(room, ann)
    bob.leave()
    twin = room.join("Bob")
    play(room, ann)
    if old_place == "silent":
        bob.restart().online = False
    assert ann.ask(JoinMembers(id_of(room, "Bob 2"), id_of(room, "Bob"))) is None
    assert ("members_joined", "Bob") in cyd.notices
    assert sorted(ann.table.names) == ["Ann", "Bob", "Cyd"] and twin.table.me.name == "Bob"
    assert {(each.name, each.matches) for each in ann.table.tally} == {
        (name, 2) for name in ann.table.names
    }
    room.restart_host()
    room.wait(15)
    overview = shown(twin, OverviewQuery())
    assert [row.matches for row in overview.standings] == [2, 2, 2]
    assert len(overview.ratings) == 3


def test_a_join_is_counted_by_whichever_write_saves_it(evening):
    room, ann, *_ = evening
    play(room, ann)
    club, new = room.club, room.club.members.enrol(b"n" * 32, "New")
    club.join(club.members.with_name("Bob").keys[0], new.keys[0])
    record = random_match(1, names=["Dee", "Eve"], rules=ONE_ROUND)
    club.record(FinishedMatch(record, (b"d" * 32, b"e" * 32), (None, None)))
    assert Club(club.proof, room.ledger).totals_of(new).matches == 1


def test_members_are_not_joined_while_either_is_in_a_match(evening):
    room, ann, *_ = evening
    ann.ask(Start())
    room.join("Bob")
    twin, bob = id_of(room, "Bob 2"), id_of(room, "Bob")
    assert ann.ask(JoinMembers(twin, bob)) == ann.ask(JoinMembers(bob, twin)) == "member_in_match"
    assert ann.ask(JoinMembers(twin, twin)) == "no_such_member"
    assert len(room.club.members.present) == 4


def test_two_members_at_two_tables_keep_the_place_that_is_in_use():
    room = ClubRoom()
    ann, bob, twin = room.join_as_operator("Ann"), room.join("Bob"), room.join("Bob")
    assert twin.open_table() is None
    bob.online = False
    room.wait(12)
    assert "Bob" in ann.table.names
    assert ann.ask(JoinMembers(id_of(room, "Bob 2"), id_of(room, "Bob"))) is None
    assert (ann.table.names, twin.table.names) == (("Ann",), ("Bob",))
