"""No move that nobody meant: what a line of words, a hasty key and a hasty line do."""

from random import Random

import pytest
from msgspec.structs import replace

from tools.harness.running import until
from tools.harness.seated import Seated, seated
from tools.harness.talking import SCREENS, WORDS, random_line, said_at
from uno_protocol.requests import MakeOwner, PickDare, Say
from uno_tui.client.client import RequestAnswered
from uno_tui.controller.controller import Controller
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import OpenChat, ReturnLine
from uno_tui.controller.intents import Chat, Press
from uno_tui.controller.profile import Medium, Profile
from uno_tui.controller.situation import Situation
from uno_tui.controller.unsent_lines import MOST_WAITING, RETRY_S
from uno_tui.dialogs.answers import Answer
from uno_tui.dialogs.stack import Dialogs, reading, text_entry
from uno_tui.languages import LANGUAGES
from uno_tui.storage.settings import Settings
from uno_tui.text.lines import text_of


def type_line(controller, line, times):
    """Type a line and Enter as a front end would: keys go to the table until the chat opens."""
    box = None
    for character in line:
        if box is not None:
            box += character
            continue
        controller.handle(Press("space" if character == " " else character), next(times))
        if effects := controller.take_effects():
            (opened,) = effects
            assert isinstance(opened, OpenChat)
            box = opened.text
    controller.handle(Press("enter") if box is None else Chat(box), next(times))


def key_times(dice):
    """A paste, a quick typist, a slow one, or all of them in one line."""
    now, gaps = 100, dice.choice([[0], [0.08], [4], [0, 0.08, 0.35, 0.9, 4]])
    while True:
        yield (now := now + dice.choice(gaps))


@pytest.mark.parametrize("screen", SCREENS)
async def test_no_line_of_words_changes_anything_but_the_chat(screen):
    table, prepare, seat, keys = SCREENS[screen].at(Seated)
    async with table.running(dealt=table.case is not None):
        await prepare()
        situation = Situation(table.guests[seat].table)
    dice = Random(screen)
    for language in LANGUAGES:
        for line in [*WORDS[language], *(random_line(dice, language) for _ in range(25))]:
            medium = dice.choice([Medium.TERMINAL, Medium.PAGE])
            controller = Controller(Profile(Settings(language=language), medium))
            controller.update(situation, [], 0)
            for now, key in enumerate(keys, 1):
                controller.handle(Press(key), now)
            before = controller.display(1e6)
            controller.take_effects()
            type_line(controller, line, key_times(dice))
            assert (controller.take_requests(), controller.take_effects()) == ([Say(line)], [])
            assert controller.display(1e6) == before, line


def focused(table):
    return [each.id for each in table.display.actions if each.focused]


async def test_enter_alone_plays_a_card_that_fits_and_else_draws():
    async with seated("B1 B2 R5", ["R6 Y1 Y2"], draw="Y7 Y8") as table:
        assert focused(table) == []
        await table.press("enter")
        await table.move("1 play R6")
        assert focused(table) == [ActionId.DRAW] and table.display.board.cursor is None
        await table.press("enter")
        assert table.steps == ["0 play R5", "1 play R6", "0 draw"]


async def test_a_card_chosen_by_its_digit_can_take_the_call_with_it():
    async with seated("R1 R2") as table:
        await table.press("2", "space", "enter")
        assert table.steps == ["0 play R2 uno"]


async def test_a_line_that_begins_with_a_space_neither_makes_a_move_nor_takes_a_call_back():
    async with seated("R1 R2") as table:
        await table.press("space", "h")
        assert table.steps == []
        await table.press("enter")
        assert table.steps == ["0 play R1 uno"]


@pytest.mark.parametrize("screen", ["owner's lobby", "guest's lobby", "result", "spectator"])
async def test_tab_reaches_every_button(screen):
    table, prepare, seat, _keys = SCREENS[screen].at(Seated)
    async with table.running(dealt=table.case is not None):
        await prepare()
        binding = table.controller_for(table.guests[seat])
        buttons = {each.id for each in binding.display().actions if each.group != "cursor"}
        reached = set()
        for _ in buttons:
            binding.send(Press("tab"))
            reached |= {each.id for each in binding.display().actions if each.focused}
        binding.stop()
        assert reached == buttons


async def test_tab_keeps_to_the_cards_that_can_join_those_picked():
    async with seated("R5 R9 G5 B1 B5", preset="party") as table:
        await table.press("up")
        visited = []
        for _ in range(3):
            await table.press("tab")
            visited.append(table.view.hand[table.display.board.cursor])
        fitting = [card.face.code for card in table.display.board.hand if card.fits]
        assert visited == ["G5", "B5", "R5"] and fitting == ["R5", "G5", "B5"]


async def test_drawing_again_offers_the_drawn_card():
    async with seated("B1 B2", draw="R8", medium=Medium.PAGE) as table:
        await table.do("draw")
        await table.press("end")
        await table.do("draw")
        assert "Play it, or keep it" in table.said and not table.display.feedback
        await table.press("enter")
        assert table.steps == ["0 draw", "0 play R8"]


async def test_the_buttons_keep_their_places_all_through_a_turn():
    async with seated("B1 B2 W", ["Y1 Y2", "R9 G1"], turn=2, draw="R8 " * 4) as t:

        def row():
            main = [each for each in t.display.actions if each.group == "main"][:4]
            assert [each.id for each in main] == ["uno", "catch", "draw", "keep"]
            return [each.id for each in main if each.enabled]

        await t.move("2 play R9")
        assert row() == ["catch", "draw"]
        await t.press("enter")
        assert row() == ["catch"] and ActionId.CANCEL in t.offered
        await t.do("cancel", "catch")
        assert row() == ["draw"]
        await t.do("draw")
        assert row() == ["keep"]


async def test_a_second_enter_does_not_answer_the_question_that_the_first_one_asked():
    async with seated("B1 B2 W") as table:
        table.now = 1e6
        await table.press("enter", "enter")
        assert table.steps == []
        table.now += 0.31
        await table.press("enter")
        assert table.steps == ["0 play W B"]


async def test_enter_meant_for_a_button_that_has_just_gone_does_nothing():
    async with Seated(seats=2).running(dealt=False) as table:
        view = table.guests[1].table
    controller = Controller(Profile(Settings(), Medium.TERMINAL))
    controller.update(Situation(view), [], 0)
    controller.handle(Press("tab"), 1)
    controller.update(Situation(replace(view, owner=view.you)), [], 2)
    controller.handle(Press("enter"), 2.29)
    assert controller.take_requests() == []


async def test_a_refusal_goes_when_the_table_changes_but_not_for_a_line_of_chat():
    async with seated("R1 B1", ["R5 Y1 Y2", "G1 G2"], turn=1) as table:
        await table.press("enter")
        await table.ask(2, Say("hm"))
        assert "It is not your turn." in table.said
        await table.move("1 play R5")
        assert not table.display.feedback
    async with Seated(seats=2, set={"teams": True}).running(dealt=False) as table:
        await table.press("enter")
        assert table.display.feedback
        await table.ask(0, MakeOwner(table.guests[1].table.you))
        assert not table.display.feedback


async def test_only_a_card_that_the_player_has_gone_to_is_called_a_bluff():
    async with seated("B1 B2 R9 W+4", ["Y1 Y2", "R5 G1 G2"], turn=2) as table:
        await table.press("end")
        await table.move("2 play R5")
        assert table.view.hand[table.display.board.cursor] == "R9" and "bluff" not in table.said
        await table.press("end")
        assert "would be a bluff" in table.said


async def test_a_dare_that_is_still_being_typed_when_the_time_is_up_goes_to_the_chat():
    async with seated("R1", ["G1 G2"], preset="russian") as table:
        await table.press("enter", "enter")
        await table.answer("own")
        typing = table.display.question.id
        await table.ask(0, PickDare(3))
        assert table.display.question.id == typing and "time is up" in table.display.question.text
        await table.answer("submit", "Sing a song")
        assert said_at(table) == ["Sing a song"] and table.display.question is None


async def test_seven_quick_lines_arrive_in_order_and_apart(monkeypatch):
    lines = [f"l{number}" for number in range(1, 8)]
    async with seated("B1 B2") as table:
        table.now = 1e6
        for line in lines:
            table.binding.send(Chat(line))
        await until(lambda: "yours will follow" in table.said)
        assert said_at(table) == lines[:5]
        monkeypatch.setattr("uno_tui.host.chat.CHAT_PERIOD_S", 0)
        table.now += RETRY_S
        await until(lambda: len(said_at(table)) == 7)
        assert said_at(table) == lines and ReturnLine not in map(type, table.effects)


async def test_lines_beyond_those_that_can_wait_are_given_back():
    async with seated("B1 B2") as table:
        situation = Situation(table.guests[0].table)
    controller = Controller(Profile(Settings(language="en"), Medium.TERMINAL))
    controller.update(situation, [], 0)
    controller.take_effects()
    controller.update(situation, [RequestAnswered(Say("0"), "chat_too_fast")], 1)
    for number in range(1, MOST_WAITING + 1):
        controller.handle(Chat(str(number)), 1)
    assert controller.take_effects() == [ReturnLine(str(MOST_WAITING))]
    assert "in a moment" in text_of(controller.display(1).feedback)
    controller.update(situation, [], controller.wake_at())
    assert controller.take_requests() == [Say("0")]


def test_a_question_that_nobody_asked_for_waits_until_a_text_has_been_typed():
    dialogs, typed = Dialogs(), []
    dialogs.open(lambda: text_entry("Your name", "", typed.append))
    typing = dialogs.question()
    dialogs.open(lambda: reading("An offer", []), unasked=True)
    assert dialogs.question() == typing
    dialogs.handle(Answer(typing.id, "submit", "Di"))
    assert typed == ["Di"] and dialogs.question().title == "An offer"
