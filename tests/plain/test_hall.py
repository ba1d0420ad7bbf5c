"""The hall in lines: told on arrival and on request, and otherwise quiet."""

from random import Random

import pytest
from msgspec.structs import replace

from tests.plain.listener import Ear
from tools.harness.hall import ClubRoom
from tools.harness.talking import random_line
from tools.harness.tournament_scene import tournament_scenes
from tools.harness.visitors import Onlooker, Visitor, hall_of
from uno_protocol.requests import Browse, Say, ToLobby
from uno_protocol.rules import Rules
from uno_protocol.table import Entry, Said
from uno_tui.client.client import NewEntry
from uno_tui.controller.bot_offer import WAIT_S
from uno_tui.controller.effects import Copy
from uno_tui.controller.profile import Medium
from uno_tui.languages import LANGUAGES
from uno_tui.plain.conversation import Conversation
from uno_tui.text.language import using


class Listening:
    def __init__(self, controller, ear, look=lambda: None):
        self.conversation, self._ear, self._look = Conversation(controller, ear), ear, look

    def heard(self, *typed):
        for line in typed:
            self.conversation.hear(line)
        self._look()
        self.conversation.catch_up()
        self.conversation.offer()
        said, self._ear.said[:] = [*self._ear.said], []
        return said


def in_a_busy_club():
    room, *_players = ClubRoom.playing(rules=Rules())
    visitor = Visitor(room.join("Cyd"), Medium.LINES)
    return visitor, Listening(visitor, Ear(), visitor.look)


async def test_the_hall_is_told_on_arrival_and_then_only_its_chat():
    visitor, cyd = in_a_busy_club()
    assert cyd.heard() == [
        "Friday, Hall. Here: 3.",
        "Tables: 1.",
        "Table 1: round 1. Classic, to 500. Ann (0), Bob (0).",
        "To join or watch one, type its name: Table 1.",
        "Play now, or choose a table.",
        "1: play now.",
        "/o: open a table. /w: who is here. /n: the club. /u: tournament.",
    ]
    dee = visitor.room.join("Dee")
    dee.ask(Say("anyone?"))
    dee.open_table(Rules())
    visitor.look(after_s=5)
    assert cyd.heard() == ["Dee: anyone?"]
    assert cyd.heard("tables")[1] == "Table 2: has room. Classic, to 500. Dee."
    assert "Table 1: Ann, Bob." in cyd.heard("counts")


async def test_a_table_is_chosen_by_its_name_and_leaving_it_tells_the_hall_again():
    visitor, cyd = in_a_busy_club()
    cyd.heard()
    assert cyd.heard("table 7") == ["That table is not in the list."]
    assert "2: Watch." in cyd.heard("Table 1")
    assert "Table 1" in cyd.heard("2")[0] and visitor.member.where == 1
    assert cyd.heard("/q")[0] == "Friday, Hall. Here: 3."


async def test_one_is_always_the_way_into_a_game():
    visitor, cyd = in_a_busy_club()
    cyd.heard()
    assert "Table 2" in cyd.heard("1")[0]
    visitor.look(after_s=WAIT_S)
    assert cyd.heard() == ["Wait for others, or play with bots.", "1: play with bots."]
    cyd.heard("1")
    assert len(visitor.look().board.seats) == 4


async def test_a_crowd_that_comes_and_goes_is_not_told_but_a_page_that_was_asked_for_is():
    ear = Ear()
    onlooker = Onlooker(hall_of(2), ear.profile)
    listening = Listening(onlooker, ear)
    listening.heard()
    for count in (100, 0, 13):
        onlooker.show(hall := hall_of(count))
        assert listening.heard() == []
    assert listening.heard("/j") == [] and onlooker.asked == [Browse(1)]
    onlooker.show(replace(hall, tables=hall.tables[:1], table_page=1))
    assert listening.heard()[0] == "Tables: 13-13 of 13."


@pytest.mark.parametrize("language", LANGUAGES)
async def test_each_language_names_a_table_and_other_words_are_chat(language):
    ear, dice = Ear(language=language), Random(language)
    onlooker = Onlooker(hall_of(3), ear.profile)
    with using(ear.profile.locale):
        listening = Listening(onlooker, ear)
        listening.heard()
        name = onlooker.display().hall.tables[0].name
        lines = [f"{name} {random_line(dice, language)}" for _ in range(10)]
        listening.heard(*lines, name)
    assert onlooker.asked == [*map(Say, lines)]
    assert onlooker.display().question.title.startswith(name)


async def test_a_clubs_lobby_says_its_name_and_its_standings_once():
    room, ann, _bob = ClubRoom.playing()
    room.play()
    ann.ask(ToLobby())
    visitor = Visitor(ann, Medium.LINES)
    listening = Listening(visitor, Ear(), visitor.look)
    assert "The club: Friday." in listening.heard()
    assert listening.heard() == []


def test_what_is_said_just_as_something_is_copied_is_not_lost():
    ear = Ear()
    onlooker = Onlooker(hall_of(2), ear.profile)
    conversation = Conversation(onlooker, ear)
    conversation.catch_up()
    onlooker._update([NewEntry(Entry(9, Said("Boris", "well played")), ())])
    onlooker.take_effects = lambda: [Copy("the result")]
    conversation.catch_up()
    assert ear.said[-2:] == ["Boris: well played", "the result"]


@pytest.mark.parametrize("scene", ["break", "over"])
async def test_a_tournaments_standings_are_read_out_once_they_have_come(scene):
    scenes = tournament_scenes(["Ann", "Bob", "Cyd"], Medium.LINES)
    visitor = next(each for name, each in scenes if name == scene)
    ann = Listening(visitor, Ear(), lambda: visitor.look(after_s=1))
    ann.heard()
    said = ann.heard() + ann.heard("1")
    rows = visitor.room.club.scoreboard.rows
    assert any(line.startswith(f"3. {rows[2].name}") for line in said)
