"""A club's hall and its many tables, in memory."""

import pytest
from msgspec.structs import astuple, replace

from tools.harness.hall import ClubRoom
from tools.harness.table import ONE_ROUND
from uno_protocol.hall import HALL, PEOPLE_A_PAGE, TABLES_A_PAGE
from uno_protocol.keys import public_key
from uno_protocol.limits import CHAT_LINES, LINE_CHARACTERS, MAX_SEATS, TABLES_A_MEMBER
from uno_protocol.requests import (
    AddBot,
    Browse,
    CloseTable,
    JoinMembers,
    OpenTable,
    ReadmitMember,
    Remove,
    RemoveMember,
    Rename,
    Say,
    SetOperator,
    SetRules,
    Start,
)
from uno_protocol.rules import PRESETS
from uno_tui.client.client import NewEntry
from uno_tui.client.identity import Identity
from uno_tui.club import members
from uno_tui.club.hall import arrivals
from uno_tui.club.hall.tables import TURN_S
from uno_tui.host.policies import WITH_SCREEN
from uno_tui.host.seating import AFRESH_AFTER_S

LONG = replace(ONE_ROUND, target=500)


def busy_club(rules=ONE_ROUND):
    """Ann and Bob play at table 1, so Cyd has come into the hall."""
    room = ClubRoom(rules)
    ann, bob = room.join("Ann"), room.join("Bob")
    assert ann.ask(Start()) is None
    return room, ann, bob, room.join("Cyd")


def two_matches(rules=ONE_ROUND):
    room, ann, bob, cyd = busy_club(rules)
    cyd.open_table(rules)
    dee = room.join("Dee").go_to(cyd.table.id)
    assert cyd.ask(Start()) is None
    return room, ann, bob, cyd, dee


def numbers(room):
    return sorted(table.saved.number for table in room.tables.all())


def test_with_one_table_and_room_at_it_a_guest_never_sees_the_hall():
    room = ClubRoom()
    seated = [room.join(f"Guest {number}") for number in range(MAX_SEATS)]
    assert [each.table.seat for each in seated] == list(range(MAX_SEATS))
    assert not any(each.client.stays for each in seated)
    assert room.join("Late").where == HALL
    assert room.join("Wes", watch=True).table.seat is None


def test_the_hall_shows_each_table_with_who_which_rules_and_how_far():
    room, ann, _bob, cyd = busy_club(LONG)
    room.play(until=lambda: ann.table.round == 2)
    room.wait(1)
    (listing,) = cyd.hall.tables
    assert (listing.number, listing.stage, listing.round, listing.owner) == (1, "play", 2, "Ann")
    assert [(each.name, each.score) for each in listing.seats] == [
        *zip(["Ann", "Bob"], ann.table.view.scores, strict=True)
    ]
    assert listing.rules == LONG and not listing.has_room
    assert [each[1:3] for each in map(astuple, cyd.hall.people)] == [
        ("Cyd", 0),
        ("Ann", 1),
        ("Bob", 1),
    ]


def test_a_member_opens_a_table_with_their_own_rules_and_a_turn_clock_and_owns_it():
    room, ann, _bob, cyd = busy_club()
    assert cyd.ask(OpenTable("party", PRESETS["party"])) is None
    table = cyd.table
    assert (table.number, table.rules, table.owner) == (2, PRESETS["party"], table.you)
    assert (table.timing.turn_s, ann.table.timing.turn_s) == (TURN_S, None)
    cyd.ask(SetRules("flip", PRESETS["flip"]))
    host = room.join_as_operator("Oli")
    assert host.hall.rules == ONE_ROUND
    assert host.go_to(table.id).table.owner == table.you


def test_rules_that_clash_open_no_table():
    room, _ann, _bob, cyd = busy_club()
    assert cyd.open_table(replace(ONE_ROUND, teams=True, scoring="none")) == "teams_scoring"
    assert numbers(room) == [1]


def test_watching_and_leaving_and_watching_again():
    room, ann, _bob, cyd = busy_club()
    for _ in range(2):
        cyd.go_to(ann.table.id, watch=True)
        assert (cyd.hall, cyd.table.view.hand, len(ann.table.spectators)) == (None, (), 1)
        assert (cyd.go_to(HALL).table, ann.table.spectators) == (None, ())
    room.wait(30)
    assert cyd.where == HALL


def test_a_bot_plays_for_one_who_leaves_a_match_until_they_go_back():
    room, ann, bob, _cyd = busy_club()
    hand = bob.view.hand
    bob.go_to(HALL)
    assert ann.table.seats[1].stand_in
    assert bob.go_to(ann.table.id).view.hand == hand
    room.play()
    assert [each.flaw for each in bob.verdicts] == [None]


def test_an_empty_table_closes_and_its_number_is_used_again():
    room, _ann, _bob, cyd = busy_club()
    cyd.open_table()
    first_id = cyd.table.id
    cyd.ask(AddBot("easy"))
    cyd.ask(Start())
    cyd.go_to(HALL)
    room.wait(2)
    assert numbers(room) == [*room.stores] == [each.number for each in cyd.hall.tables] == [1]
    assert cyd.go_to(first_id).problems == ["table_gone"] and cyd.where == HALL
    cyd.open_table()
    assert cyd.table.number == 2 and cyd.table.id != first_id


def test_a_match_waits_for_players_who_are_cut_off_but_not_for_ever():
    room, _ann, _bob, cyd, dee = two_matches()
    room.players = []
    room.wait(AFRESH_AFTER_S - 10)
    assert numbers(room) == [1, 2]
    room.wait(30)
    assert numbers(room) == [1]
    room.players = [cyd, dee]
    room.wait(5)
    assert (cyd.where, cyd.problems) == (HALL, ["table_gone"])


@pytest.mark.parametrize("outage", ["broker", "disk"])
def test_no_match_is_given_up_for_the_time_that_its_host_let_nobody_in(outage):
    room, *players = two_matches()
    hands, room.players = [each.view.hand for each in players], []

    def set_outage(is_on):
        room.full_disks = {1, 2} if is_on and outage == "disk" else set()
        for host in room.tables:
            host.set_cut_off(is_on and outage == "broker", room.now)

    room.wait(10)
    set_outage(True)
    room.wait(AFRESH_AFTER_S + 10)
    set_outage(False)
    room.wait(5)
    room.players = players
    room.wait(5)
    assert [each.where for each in players] == [1, 1, 2, 2]
    assert [each.view.hand for each in players] == hands


def test_those_who_name_no_place_take_the_quickest_way():
    room = ClubRoom(starts_with=2)
    bots = [room.join(f"Bot {number}", sees_hall=False, bot=True) for number in range(5)]
    assert [each.where for each in bots] == [1, 1, 2, 2, 3]
    hand = bots[3].view.hand
    assert bots[3].restart().view.hand == hand
    ann = room.join("Ann")
    assert ann.where == HALL and ann.go_to(None).where == 3


def test_chat_in_the_hall_has_a_tables_limits_and_reaches_no_table():
    room, ann, _bob, cyd = busy_club()
    dee = room.join("Dee")
    lines = [f"line {number}" for number in range(CHAT_LINES)]
    assert [cyd.ask(Say(each)) for each in lines] == [None] * CHAT_LINES
    assert cyd.ask(Say("more")) == "chat_too_fast"
    assert dee.ask(Say("x" * (LINE_CHARACTERS + 1))) == "line_too_long"
    assert dee.ask(Say(" ")) == "empty_line"
    room.wait(0.3)
    assert cyd.chat == dee.chat == room.join("Eve").chat == lines and ann.chat == []


def test_a_name_is_changed_in_the_hall_unless_it_is_a_members():
    _room, _ann, _bob, cyd = busy_club()
    assert (cyd.ask(Rename("ann")), cyd.ask(Rename("Sid"))) == ("name_taken", None)
    assert cyd.go_to(None).table.me.name == "Sid"


def test_one_table_learns_nothing_of_another_and_gets_not_a_packet_for_it():
    room, ann, bob, cyd, dee = two_matches()
    room.wait(3)
    inboxes = {ann.client.connection.inbox, bob.client.connection.inbox}
    room.to_guests.clear()
    cyd.ask(Say("a secret"))
    room.join("Eve").ask(Say("in the hall"))
    mover = cyd if cyd.view.my_turn else dee
    mover.move(mover.view.legal_moves()[0])
    assert room.to_guests and not inboxes & {each.inbox for each in room.to_guests}
    assert (ann.chat, dee.chat) == ([], ["a secret"])


def test_after_a_kill_every_table_and_the_hall_go_on():
    room, *players = two_matches()
    eve = room.join("Eve")
    eve.ask(Say("hello"))
    views = [each.view for each in players]
    room.restart_host()
    room.wait(12)
    assert [each.view for each in players] == views
    assert all(each.client.joined for each in players)
    assert eve.ask(Say("again")) is None and eve.chat == ["hello", "again"]
    room.play(until=lambda: len(room.ledger.recent_results(9)) == 2)


def test_a_line_whose_answer_was_lost_in_a_kill_counts_once():
    room, _ann, _bob, cyd = busy_club()
    cyd.client.ask(Say("once"))
    room._guests_speak()
    room._flush()
    room.restart_host()
    room.wait(12)
    assert cyd.chat == ["once"] and not cyd.client.requests


def test_nothing_of_the_hall_is_told_until_it_is_saved_and_the_tables_play_on():
    room, ann, _bob, cyd = busy_club()
    room.full_disks.add(HALL)
    cyd.client.ask(Say("hello"))
    room.wait(5)
    assert cyd.chat == [] and cyd.client.stalled and ann.ask(Say("fine here")) is None
    room.full_disks.clear()
    room.wait(3)
    assert cyd.chat == ["hello"]


def test_a_table_that_cannot_be_saved_is_not_shown_and_is_opened_once():
    room, _ann, _bob, cyd = busy_club()
    dee = room.join("Dee")
    room.full_disks.add(2)
    cyd.client.ask(OpenTable("classic", ONE_ROUND))
    room.wait(5)
    assert (cyd.where, dee.hall.table_count, numbers(room)) == (HALL, 1, [1, 2])
    room.full_disks.clear()
    room.wait(3)
    assert (cyd.where, dee.hall.table_count) == (2, 2)


@pytest.mark.parametrize("number", [1, 2])
def test_an_operator_closes_a_table(number):
    room, ann, _bob, cyd, _dee = two_matches()
    sent, other = (ann, cyd) if number == 1 else (cyd, ann)
    assert room.join("Eve").ask(CloseTable(sent.table.id)) == "not_operator"
    host, id = room.join_as_operator("Oli"), sent.table.id
    assert (host.ask(CloseTable(id)), host.ask(CloseTable(id))) == (None, "table_gone")
    room.wait(1)
    assert (sent.where, sent.problems, other.table.stage) == (HALL, ["table_ended"], "play")
    assert [each.number for each in host.hall.tables] == [3 - number]


def test_a_named_operator_removes_members_wherever_they_are_and_readmits_them():
    room, ann, bob, cyd = busy_club()
    host, dee = room.join_as_operator("Oli"), room.join("Dee")
    id = {each.name: each.member for each in dee.hall.people}
    assert cyd.ask(RemoveMember(id["Bob"])) == "not_operator"
    assert host.ask(SetOperator(id["Cyd"], True)) is None
    assert [cyd.ask(RemoveMember(id[name])) for name in ("Bob", "Dee")] == [None, None]
    room.wait(1)
    assert cyd.hall.you.operator and ann.table.seats[1].stand_in
    assert (bob.farewell, dee.farewell, dee.restart().farewell) == ("removed",) * 3
    assert cyd.ask(ReadmitMember(id["Bob"])) is None
    assert bob.restart().table.seat == 1


def test_a_removal_is_not_told_to_one_who_joins_before_it_is_saved():
    room, *_ = busy_club()
    host, dee = room.join_as_operator("Oli"), room.join("Dee")
    dee.leave()
    room.full_disks = {HALL, *room.stores}
    host.client.ask(RemoveMember(room.club.members.with_name("Dee").id))
    room.settle()
    dee = dee.restart()
    assert room.club.members.with_name("Dee").removed and dee.farewell is None
    room.full_disks = set()
    room.wait(5)
    assert dee.farewell == "removed"


def test_a_member_who_is_removed_from_a_table_is_granted_nothing_more_in_the_hall():
    room, ann, _bob, cyd = busy_club()
    host = room.join_as_operator("Oli").go_to(ann.table.id, watch=True)
    room.full_disks = {1}  # So the removal is not saved, and Cyd is not told of it yet.
    host.client.ask(RemoveMember(room.club.members.with_name("Cyd").id))
    room.settle()
    cyd.client.ask(OpenTable("classic", ONE_ROUND))
    room.settle()
    room.full_disks = set()
    room.wait(5)
    assert (numbers(room), cyd.farewell) == ([1], "removed")


def test_a_player_cannot_shed_a_result_by_adding_devices_until_the_seated_one_is_dropped():
    room = ClubRoom()
    first = room.club.members.enrol(b"f" * 32, "Ann")
    room.club.members.add_device(first, public_key(b"s" * 32))
    ann, _bob = room.enter(Identity(b"s" * 32, "Ann")), room.join("Bob")
    ann.ask(Start())
    for number in range(2 * members.MAX_DEVICES):
        room.club.members.add_device(first, bytes([number]) * 32)
    room.play(until=lambda: ann.table.stage == "over")
    assert len(first.keys) == members.MAX_DEVICES
    assert {each.name: totals.matches for each, totals in room.club.standings()} == {
        "Ann": 1,
        "Bob": 1,
    }


def test_an_operator_cannot_remove_the_host_from_the_club_by_way_of_a_table():
    room = ClubRoom()
    ann, phone = room.join("Ann"), room.join("Oli")
    known = room.club.members
    known.set_role(known.with_name("Ann"), "operator")
    known.set_role(known.with_name("Oli"), "host")
    assert ann.ask(Remove(phone.id)) is None
    assert phone.where == HALL and phone.hall.you.operator


def test_an_operator_at_one_table_removes_a_member_from_another():
    room, ann, _bob, cyd, dee = two_matches()
    host = room.join_as_operator("Oli").go_to(ann.table.id, watch=True)
    assert host.ask(RemoveMember(room.club.members.with_name("Dee").id)) is None
    assert dee.farewell == "removed" and cyd.table.seats[1].stand_in


def test_a_member_in_the_hall_who_is_joined_into_another_goes_on_as_that_one():
    room, _ann, _bob, cyd = busy_club()
    kept = cyd.hall.you.member
    cyd.leave()
    again, host = room.join("Cyd"), room.join_as_operator("Oli")
    assert host.ask(JoinMembers(again.hall.you.member, into=kept)) is None
    assert (again.hall.you.name, again.problems, again.ask(Say("me"))) == ("Cyd", [], None)


@pytest.mark.parametrize("from_a_table", [False, True])
def test_the_hall_is_told_what_an_operator_does_to_members(from_a_table):
    room, _ann, _bob, cyd = busy_club()
    dee, eve, host = room.join("Dee"), room.join("Eve"), room.join_as_operator("Oli")
    kept, other = dee.hall.you.member, eve.hall.you.member
    eve.leave()
    if from_a_table:
        host.open_table()
    for order in (JoinMembers(other, kept), SetOperator(kept, True), RemoveMember(kept)):
        assert host.ask(order) is None
    room.wait(2)
    heard = [each.entry.what for each in cyd.news if isinstance(each, NewEntry)]
    assert [each.news for each in heard] == ["members_joined", "operator", "removed_from_club"]


def test_one_whom_an_owner_removes_is_only_sent_to_the_hall():
    _room, _ann, _bob, cyd, dee = two_matches()
    cyd.ask(Remove(dee.id))
    assert (dee.where, dee.go_to(cyd.table.id).where, dee.problems) == (0, 0, ["removed"] * 2)


def test_a_member_is_in_one_place_at_a_time():
    room, _ann, _bob, cyd = busy_club()
    again = room.enter(cyd.client.identity)
    assert (cyd.farewell, again.hall.people_count) == ("replaced", 3)


def test_a_join_that_comes_late_does_not_take_a_guest_back():
    room, ann, _bob, cyd = busy_club()
    cyd.client.go_to(ann.table.id, room.now, watch=True)
    room._guests_speak()
    room._host_speaks()
    (late,) = cyd.client.flush(room.now)
    cyd.go_to(None)
    room._receive(late)
    room.settle()
    assert (cyd.where, ann.table.spectators, cyd.ask(Say("still here"))) == (2, (), None)


def test_the_table_of_a_host_who_has_gone_to_the_hall_gets_another_owner():
    room = ClubRoom(policies=WITH_SCREEN)
    host, ann = room.join_as_operator("Oli"), room.join("Ann")
    host.go_to(HALL)
    assert ann.table.owner == ann.id
    assert host.go_to(ann.table.id).table.owner == host.id


def test_long_lists_come_a_page_at_a_time_with_the_tables_that_have_room_first():
    room = ClubRoom(starts_with=2)
    count = 2 * max(TABLES_A_PAGE, PEOPLE_A_PAGE // 2) + 1
    bots = [room.join(f"Bot {number}", sees_hall=False, bot=True) for number in range(count)]
    ann, last = room.join("Ann"), bots[-1].where
    assert [each.number for each in ann.hall.tables] == [last, *range(1, TABLES_A_PAGE)]
    assert (ann.hall.table_count, ann.hall.people_count) == (last, count + 1)
    assert ann.ask(Browse(99, 1)) is None
    assert [each.number for each in ann.hall.tables] == list(range(TABLES_A_PAGE, last))
    assert (ann.hall.table_page, len(ann.hall.people)) == (1, count + 1 - PEOPLE_A_PAGE)


@pytest.mark.parametrize(("tables", "gathered_s"), [(2, 1), (TABLES_A_PAGE + 1, 4)])
def test_however_much_changes_the_hall_is_told_only_so_often(tables, gathered_s):
    room = ClubRoom()
    owners = [room.join(f"Guest {number}") for number in range(tables)]
    for owner in owners[1:]:
        owner.open_table()
    ann = room.join("Ann")
    room.wait(5)
    before = ann.client._seq
    for change in range(60):
        owners[0].ask(SetRules("classic", replace(ONE_ROUND, target=2 + change)))
        room.wait(0.2)
    assert ann.client._seq - before == pytest.approx(12 / gathered_s, abs=1)
    room.wait(gathered_s)
    assert ann.hall.tables[0].rules == owners[0].table.rules


def test_a_table_is_opened_once_though_its_opener_hears_of_it_only_after_it_has_closed():
    room, _ann, _bob, cyd = busy_club()
    cyd.client.ask(OpenTable("classic", ONE_ROUND))
    room._guests_speak()
    cyd.online = False
    room.wait(40)
    cyd.online = True
    room.wait(10)
    assert (cyd.where, numbers(room), cyd.answers[-1].refusal) == (HALL, [1], None)


def test_a_table_is_opened_once_though_its_opener_comes_into_the_hall_again_before_it_is_saved():
    room, _ann, _bob, cyd = busy_club()
    room.full_disks.update({2, 3})
    cyd.client.ask(OpenTable("classic", ONE_ROUND))
    room.wait(1)
    room.tables.release(*room.tables.holding(key := public_key(cyd.client.identity.seat_key)), key)
    room.wait(5)
    assert numbers(room) == [1, 2]
    room.full_disks.clear()
    room.wait(10)
    assert (cyd.where, numbers(room), cyd.answers[-1].refusal) == (HALL, [1], None)


def test_the_limit_on_tables():
    room, _ann, _bob, cyd, _dee = two_matches()
    room.tables.most = 2
    eve = room.join("Eve")
    assert eve.open_table() == "too_many_tables"
    assert (eve.go_to(None).where, eve.problems) == (HALL, ["too_many_tables"])
    assert room.join("Bot", sees_hall=False, bot=True).farewell == "too_many_tables"
    assert cyd.table.stage == "play"


def test_the_limit_on_one_members_tables():
    room, _ann, _bob, cyd = busy_club()
    for number in range(TABLES_A_MEMBER):
        assert cyd.open_table() is None
        room.join(f"Guest {number}").go_to(cyd.table.id)
    assert cyd.open_table() == "too_many_own"


def test_the_limit_on_those_present_keeps_out_no_player_and_no_host(monkeypatch):
    room, ann, _bob, cyd = busy_club()
    monkeypatch.setattr(arrivals, "MAX_PRESENT", 3)
    assert room.join("Dee").farewell == "club_crowded" and len(room.club.members.present) == 3
    assert ann.restart().view and cyd.go_to(None).where == 2
    assert room.join_as_operator("Oli").where == HALL


def test_the_limit_on_members(monkeypatch):
    room, _ann, _bob, cyd = busy_club()
    monkeypatch.setattr(members, "MAX_MEMBERS", 3)
    assert room.join("Dee").farewell == "club_full" and cyd.restart().where == HALL


def test_one_who_falls_silent_leaves_the_list_and_comes_back_to_the_hall():
    room, _ann, _bob, cyd = busy_club()
    dee = room.join("Dee")
    dee.online = False
    room.play()
    room.wait(10)
    assert cyd.hall.people_count == 3
    dee.online = True
    room.wait(5)
    assert (cyd.hall.people_count, dee.where) == (4, HALL)
