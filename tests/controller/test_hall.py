"""The hall, as members use it: into a game, out again, and the operator's powers."""

from random import Random

import pytest
from msgspec.structs import replace

from tests.controller.test_keyboard import key_times, type_line
from tools.harness.hall import ClubRoom
from tools.harness.talking import WORDS, random_line
from tools.harness.visitors import Onlooker, Visitor, hall_of, news_in
from uno_protocol.hall import HALL, TABLES_A_PAGE
from uno_protocol.problem import Problem
from uno_protocol.requests import AddBot, Browse, Say, SetClosed, Start
from uno_protocol.rules import PRESETS, Rules
from uno_tui.controller.bot_offer import WAIT_S
from uno_tui.controller.context import REACTION_S
from uno_tui.controller.controller import Controller
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Bell, Leave, ReturnLine
from uno_tui.controller.intents import Chat, ChooseTable, Do, Press
from uno_tui.controller.local_requests import GoTo
from uno_tui.controller.profile import Medium, Profile
from uno_tui.controller.situation import Situation
from uno_tui.dialogs.answers import Answer, Back
from uno_tui.languages import LANGUAGES
from uno_tui.storage.settings import Settings
from uno_tui.text.lines import text_of

NEWS_S = 5
"""Longer than the hall takes to tell of a change."""


def busy_club(**options):
    """Ann and Bob play at table 1, so Cyd is in the hall."""
    room, ann, bob = ClubRoom.playing(rules=Rules(), **options)
    return room, ann, bob, Visitor(room.join("Cyd"))


def listed(visitor):
    tables = visitor.look(NEWS_S).hall.tables
    return [(each.name, each.progress, [p.name for p in each.players]) for each in tables]


def choose(visitor, number):
    table = next(each for each in visitor.look(NEWS_S).hall.tables if each.number == number)
    return visitor.act(ChooseTable(table.id)).question


def chat_of(visitor):
    return [text_of(each.line) for each in visitor.look(1).log if each.kind == "chat"]


def test_with_one_table_and_room_a_guest_sits_down_and_leaves_as_ever():
    ann = Visitor(ClubRoom().join("Ann"))
    shown = ann.look(2 * WAIT_S)
    assert shown.stage == "lobby" and "Table" not in shown.title
    assert not {ActionId.TO_HALL, ActionId.PLAY_BOTS} & {each.id for each in shown.actions}
    ann.do("leave")
    assert ann.take_effects() == [Leave()]


def test_the_hall_shows_who_plays_what_and_how_far_they_are():
    room, ann, _bob, cyd = busy_club()
    room.play(until=lambda: ann.table.round == 2 and room.stage == "play")
    room.join("Dee").open_table(replace(PRESETS["classic"], jump_in=True, scoring="none"))
    shown = cyd.look(NEWS_S)
    opened, playing = shown.hall.tables
    assert (shown.title, shown.hall.people_title) == ("Friday · Hall", "Here: 4")
    assert (opened.state, opened.rules) == ("open", "Classic · house rules · one round")
    assert (playing.progress, playing.rules) == ("round 2", "Classic · to 500")
    assert tuple(each.score for each in playing.players) == room.table.match.round.scores_before
    people = [(each.name, each.notes) for each in shown.hall.people]
    assert people == [("Cyd", "you"), ("Ann", "Table 1"), ("Bob", "Table 1"), ("Dee", "Table 2")]


def test_the_hall_shows_the_standings_with_ones_own_row():
    room, ann, _bob = ClubRoom.playing()
    visitor = Visitor(ann)
    room.play()
    visitor.do("menu")
    (standings,) = visitor.answer("hall").standings
    assert {row[0] for row in standings.rows} == {"Ann", "Bob"}
    assert standings.rows[standings.own_row][0] == "Ann"


def test_the_standings_in_the_hall_follow_a_match_that_ends():
    room, _ann, _bob = ClubRoom.playing()
    cyd = Visitor(room.join("Cyd"))
    assert cyd.look(1).standings == ()
    room.play()
    (standings,) = cyd.look(NEWS_S).standings
    assert {row[0] for row in standings.rows} == {"Ann", "Bob"}


def test_an_earlier_remark_makes_way_for_the_news_that_the_host_has_gone():
    controller, hall = Controller(Profile(Settings(), Medium.TERMINAL)), hall_of(1)
    controller.update(Situation(hall=hall), [Problem("finished_elsewhere")], 0)
    assert controller.display(0).feedback
    controller.update(Situation(hall=hall, waiting="pause"), [], 1)
    assert controller.display(1).alert and not controller.display(1).feedback


def test_enter_leads_to_a_table_with_room_or_else_to_a_new_one():
    room, _ann, _bob, cyd = busy_club()
    dee = Visitor(room.join("Dee"))
    assert "at a new table" in cyd.said
    assert cyd.press("enter").title.startswith("Friday · Table 2")
    dee.look(NEWS_S)
    assert "a table has room" in dee.said
    assert [each.name for each in dee.press("enter").lobby.people] == ["Cyd", "Dee"]


@pytest.mark.parametrize(("starts_with", "seats"), [(None, 4), (2, 2)])
def test_after_a_short_wait_enter_plays_with_bots(starts_with, seats):
    room = ClubRoom(Rules(), starts_with=starts_with)
    ann, _bob = room.join("Ann"), room.join("Bob")
    ann.ask(Start())
    cyd = Visitor(room.join("Cyd"))
    cyd.press("enter")
    assert "bots" not in cyd.said and cyd._controller.wake_at() == room.now + WAIT_S
    cyd.look(WAIT_S)
    cyd.send(Press("enter"))
    assert "play with bots" in cyd.said and len(cyd.look().lobby.people) == 1
    assert len(cyd.press("enter").board.seats) == seats


def test_the_offer_of_bots_goes_when_someone_comes():
    room, _ann, _bob, cyd = busy_club()
    cyd.press("enter")
    cyd.look(WAIT_S)
    room.join("Dee").go_to(None)
    assert "when everyone is here" in cyd.said
    assert [each.name for each in cyd.press("enter").board.seats] == ["Cyd", "Dee"]


def test_a_member_opens_a_table_with_their_own_rules_and_leaves_it_for_the_hall():
    _room, _ann, _bob, cyd = busy_club()
    cyd.do("open_table")
    assert cyd.answer("flip").lobby.people[0].notes == "you, owner"
    assert cyd.member.table.rules == PRESETS["flip"]
    cyd.do("leave")
    assert listed(cyd) == [("Table 1", "round 1", ["Ann", "Bob"])]
    assert cyd.take_effects() == []
    cyd.do("leave")
    assert cyd.take_effects() == [Leave()]


@pytest.mark.parametrize(("way", "wants_seat"), [("watch", False), ("sit", True)])
def test_a_match_can_be_watched_or_waited_for(way, wants_seat):
    _room, _ann, _bob, cyd = busy_club()
    question = choose(cyd, 1)
    assert question.title == "Table 1 · round 1"
    assert question.text == "Classic · to 500 · Ann (0), Bob (0)"
    assert [each.id for each in question.options] == ["sit", "watch", "rules"]
    assert cyd.answer(way).board.hand == ()
    assert cyd.member.table.me.wants_seat is wants_seat
    assert cyd.do("to_hall").hall


def test_one_who_leaves_a_match_for_the_hall_is_asked_and_can_return():
    room, ann, _bob, _cyd = busy_club()
    visitor = Visitor(ann)
    visitor.do("menu")
    assert [each.id for each in visitor.answer("hall").question.options] == ["stay", "hall"]
    assert visitor.answer("hall").hall and room.table.saved.seats[0].stand_in
    assert choose(visitor, 1).options[0].label == "Return to your seat"
    assert visitor.answer("sit").board.hand and ann.table.seat == 0


def test_each_place_has_its_own_chat():
    room, ann, _bob, cyd = busy_club()
    dee = Visitor(room.join("Dee"))
    dee.act(Chat("Cyd, a game?"))
    ann.ask(Say("my turn"))
    assert chat_of(cyd) == ["Dee: Cyd, a game?"] and cyd.take_effects() == [Bell()]
    choose(cyd, 1)
    cyd.answer("watch")
    assert "Dee: Cyd, a game?" not in chat_of(cyd)
    cyd.do("leave")
    assert chat_of(cyd) == ["Dee: Cyd, a game?"]


def test_lines_that_wait_at_a_table_are_not_said_in_the_hall():
    room, _ann, _bob, cyd = busy_club()
    dee = Visitor(room.join("Dee"))
    choose(cyd, 1)
    cyd.answer("watch")
    for number in range(7):
        cyd.send(Chat(f"secret {number}"))
        cyd.look()
    assert "yours will follow" in cyd.said
    cyd.send(Do(ActionId.TO_HALL))
    assert "You left before your last words were sent." in cyd.said
    assert cyd.look(20).hall and chat_of(dee) == []
    assert ReturnLine("secret 5 secret 6") in cyd.take_effects()


def test_an_operator_closes_a_table_and_its_players_are_told_in_the_hall():
    room, ann, _bob, _cyd = busy_club()
    player, operator = Visitor(ann), Visitor(room.join_as_operator("Op"))
    player.do("menu")
    choose(operator, 1)
    operator.answer("close")
    assert listed(operator)
    operator.answer("close")
    assert listed(operator) == []
    assert player.look().hall and player.look().question is None
    assert "has ended this table" in player.said


def test_an_operator_manages_the_members_from_the_hall():
    room, _ann, _bob, cyd = busy_club()
    operator = Visitor(room.join_as_operator("Op"))
    operator.do("club")
    members = operator.answer("members").question.options
    row = next(each.id for each in members if each.label == "Cyd")
    operator.answer(row)
    operator.answer("operator")
    assert "close" in [each.id for each in choose(cyd, 1).options]
    for option in (row, "remove", "remove"):
        operator.answer(option)
    assert cyd.member.farewell == "removed"


def test_each_refusal_is_a_sentence_and_leaves_the_member_in_the_hall():
    room, _ann, _bob, cyd = busy_club()
    dee = room.join("Dee")
    dee.open_table()
    dee.ask(SetClosed(True))
    room.tables.most = 2
    assert cyd.press("enter").hall and "no room for another table" in cyd.said
    cyd.do("open_table")
    assert cyd.answer("flip").hall and "no room for another table" in cyd.said
    choose(cyd, 2)
    assert cyd.answer("sit").hall and "closed to newcomers" in cyd.said
    assert cyd.act(ChooseTable(7)).question is None and "That table has closed." in cyd.said


def test_the_arrows_lead_through_all_pages_of_tables():
    room, _ann, _bob, cyd = busy_club()
    for number in range(TABLES_A_PAGE + 1):
        member = room.join(f"P{number}")
        member.open_table()
        member.ask(AddBot("easy"))
    assert cyd.look(NEWS_S).hall.tables_title == "Tables: 1-12 of 14"

    def under_cursor(key):
        return [each.number for each in cyd.press(key).hall.tables if each.focused]

    assert [under_cursor("down") for _ in range(13)] == [[each] for each in range(2, 15)]
    assert [under_cursor(key) for key in ("up", "down", "down", "down")] == [[13], [14], [1], []]
    assert cyd.do("more_tables").hall.tables_title == "Tables: 1-12 of 14"


def onlooker_at(hall):
    onlooker = Onlooker(hall, Profile(Settings(language="en"), Medium.TERMINAL), clock=lambda: 0)
    onlooker.clock = lambda: 1
    return onlooker


def test_the_cursor_stays_with_its_table_when_the_list_moves():
    onlooker = onlooker_at(hall := hall_of(3))
    onlooker.send(Press("down"))
    onlooker.show(replace(hall, tables=hall.tables[::-1]))
    onlooker.send(Press("enter"))
    assert onlooker.display().question.title.startswith(f"Table {hall.tables[0].number}")


@pytest.mark.parametrize("keys", [["down"], ["down", "enter"]])
def test_an_enter_that_was_meant_for_a_table_which_has_closed_does_nothing(keys):
    onlooker = onlooker_at(hall := hall_of(3))
    for key in keys:
        onlooker.send(Press(key))
    onlooker.show(replace(hall, tables=hall.tables[1:], table_count=2))
    onlooker.send(Press("enter"))
    assert onlooker.asked == [] and onlooker.display().question is None
    onlooker.clock = lambda: 1 + REACTION_S
    onlooker.send(Press("enter"))
    assert onlooker.asked == [GoTo(None)]


def test_a_second_enter_does_not_count_in_the_place_that_the_first_led_to():
    _room, _ann, _bob, cyd = busy_club(bots=1)
    cyd.press("enter")
    cyd.send(Press("enter"))
    assert cyd.look().stage == "lobby"
    cyd.do("to_hall")
    cyd.send(Press("enter"))
    assert cyd.look().stage == "hall" and cyd.member.where == HALL


@pytest.mark.parametrize("intent", [Press("enter"), Do(ActionId.PLAY_NOW), Do(ActionId.OPEN_TABLE)])
def test_on_the_way_to_a_table_the_buttons_that_are_off_do_nothing(intent):
    controller = Controller(Profile(Settings(language="en"), Medium.TERMINAL))
    controller.update(Situation(hall=hall_of(2), club="Lunch", is_moving=True), [], 0)
    controller.take_requests()
    controller.handle(intent, 10)
    assert controller.take_requests() == [] and controller.display(10).question is None


def test_the_list_of_people_stands_still_and_is_turned_back_after_reading():
    onlooker = onlooker_at(hall := hall_of(100))
    onlooker.send(Do(ActionId.PEOPLE))
    question = onlooker.display().question
    onlooker.show(replace(hall, people=hall.people[1:]))
    assert onlooker.display().question == question
    onlooker.send(Answer(question.id, "more"))
    onlooker.show(replace(hall, people=hall.people[5:], people_page=1))
    assert onlooker.display().question != question and onlooker.asked == [Browse(0, 1)]
    onlooker.send(Back(question.id))
    assert onlooker.asked[1:] == [Browse(0, 0)]


@pytest.mark.parametrize("keys", ["", "tab", "down", "down enter", "tab enter", "tab tab enter"])
@pytest.mark.parametrize("tables", [2, 100])
def test_no_line_of_words_changes_anything_but_the_chat(tables, keys):
    hall, dice = hall_of(tables), Random(keys)
    for language in LANGUAGES:
        for line in [*WORDS[language], "2", *(random_line(dice, language) for _ in range(3))]:
            medium = dice.choice([Medium.TERMINAL, Medium.PAGE])
            controller = Controller(Profile(Settings(language=language), medium))
            controller.update(Situation(hall=hall, club="Lunch"), news_in(hall), 0)
            for now, key in enumerate(keys.split(), 1):
                controller.handle(Press(key), now)
            before = controller.display(1e6)
            controller.take_requests()
            type_line(controller, line, key_times(dice))
            assert (controller.take_requests(), controller.take_effects()) == ([Say(line)], [])
            assert controller.display(1e6) == before, line
