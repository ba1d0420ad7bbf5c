"""A round in play, with no screen."""

import pytest

from tools.harness.running import until
from tools.harness.seated import PILE, Seated, seated
from uno_protocol.requests import HandToBot
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Bell, CardsDrawn, CardsPlayed, Moment, Notify
from uno_tui.controller.intents import ChooseMove, Do, PickCard, PlayCard, TapCard
from uno_tui.controller.profile import Medium
from uno_tui.dialogs.answers import Back
from uno_tui.text.lines import text_of


def under_cursor(table):
    board = table.display.board
    return board.hand[board.cursor].face.code


async def test_a_card_that_does_not_fit_says_why_and_changes_nothing():
    async with seated("R1 B1 W+4", preset="russian") as table:
        assert [card.fits for card in table.display.board.hand] == [True, False, False]
        assert "No +4 while" in table.display.board.hand[2].why_not
        await table.press("right", "enter")
        assert "matches neither the colour nor the top card" in table.said
        await table.press("right", "enter")
        assert "No +4 while you hold a card of the colour" in table.said
        await table.do("draw")
        assert "must play it" in table.said and ActionId.DRAW not in table.offered
        assert table.steps == []


async def test_a_refusal_does_not_outlast_the_coming_of_the_turn():
    async with seated("R1 B1", ["Y1 Y2", "R9 G1 G2"], turn=2) as table:
        await table.press("enter")
        assert "It is not your turn." in table.said
        await table.move("2 play R9")
        assert "not your turn" not in table.said


async def test_choosing_a_colour_can_be_cancelled():
    async with seated("B1 B2 W") as table:
        await table.press("enter")
        assert table.display.question.title == "Which colour?"
        await table.press("escape")
        assert table.steps == [] and table.display.question is None
        await table.press("enter", "enter")
        assert table.steps == ["0 play W B"]


async def test_the_cards_give_up_their_digits_to_a_question():
    async with seated("B1 B2 W") as table:
        assert [card.key for card in table.display.board.hand] == ["", "", "1"]
        await table.press("enter")
        assert [card.key for card in table.display.board.hand] == ["", "", ""]


@pytest.mark.parametrize("keys", ["3", "left", "tab tab tab", "shift+tab"])
async def test_a_colour_is_chosen_by_digit_arrow_or_tab(keys):
    async with seated("B1 B2 W") as table:
        await table.press("enter", *keys.split(), "enter")
        assert table.steps == ["0 play W G"]


async def test_an_opening_wild_asks_for_its_colour_until_it_has_one():
    async with seated("B1 B2", discard=None, draw="W R1") as table:
        await table.send(Back(table.display.question.id), TapCard(0), Do(ActionId.MENU))
        await table.answer("leave")
        await table.answer("stay")
        assert table.display.question.title == "Which colour?"
        await table.press("2", "enter")
        assert table.steps == ["0 colour Y"] and table.display.question is None


@pytest.mark.parametrize(
    ("hand", "keys"), [("B1 B2", "enter tab enter"), ("R1 B2 B4", "down enter down enter")]
)
async def test_draw_and_keep(hand, keys):
    async with seated(hand, draw="R8") as table:
        await table.press(*keys.split())
        assert table.steps == ["0 draw", "0 pass"]


async def test_the_cursor_stays_on_its_card_when_the_hand_changes():
    async with seated("G5 B2 B9", ["Y1 Y2", "R+2 G1 G2"], turn=2, draw="R1 G7") as table:
        await table.press("right")
        await table.move("2 play R+2")
        assert (len(table.view.hand), under_cursor(table)) == (5, "B2")


async def test_several_reverses_go_down_in_the_order_picked():
    async with seated("RR GR BR B1 B2", preset="russian") as table:
        await table.press("up", "right", "right", "up")
        assert "Those cards do not go down together" in table.said
        await table.press("end", "up", "home", "right", "up")
        assert [card.picked for card in table.display.board.hand] == [1, 3, 0, 0, 2]
        await table.press("enter")
        assert table.steps == ["0 play RR BR GR"]


async def test_a_pointer_plays_the_card_that_it_saw_or_none():
    async with seated("R5 R9 G5 B1", preset="party", medium=Medium.PAGE) as table:
        await table.send(PlayCard(1, "R5"), PlayCard(9), PlayCard(-1), PickCard(0), PlayCard(3))
        assert table.steps == []
        await table.send(PlayCard(2, "G5"))
        assert table.steps == ["0 play R5 G5"]


async def test_uno_is_warned_of_armed_and_sent_with_the_card():
    async with seated("R1 B2") as table:
        assert "Your next play leaves one card" in table.said
        await table.press("space", "space")
        assert "UNO goes with your next card" in table.said
        await table.press("enter")
        assert table.steps == ["0 play R1 uno"]
        assert Moment("uno", 0, "Di calls UNO!") in table.effects


async def test_there_is_no_warning_of_uno_when_nothing_fits():
    async with seated("G1 B2") as table:
        assert "nothing fits" in table.said and "leaves one card" not in table.said


async def test_a_late_call_and_a_catch():
    async with seated("R1 B2", ["R2 Y2", "G1 G2 G3"]) as table:
        await table.press("enter")
        assert "Call UNO, quickly" in table.said
        await table.press("space")
        await table.move("1 play R2")
        assert "Chloé has not called UNO" in table.said
        await table.press("space")
        assert table.steps == ["0 play R1", "0 uno", "1 play R2", "0 catch"]


async def test_a_challenge_shows_the_hand():
    async with seated("B1 B2", ["Y1 Y2", "W+4 R9 G2"], turn=2) as table:
        await table.move("2 play W+4 G")
        assert table.display.board.piles.owed_label == "+4 owed"
        await table.press("right", "enter")
        shown = table.display.question
        text = " ".join(text_of(each.line) for each in shown.paragraphs)
        assert shown.title == "The hand of Boris" and "R9" in text and "Boris bluffed" in text


async def test_house_rules_are_put_into_words():
    hands = ["R5 R7 Y+2 B1 B2", "R5 R+2 Y1 Y2", "G1 G2 G3", "B3 B4 R+2"]
    async with Seated(hands, "party", {"teams": True}, turn=1, draw=PILE).running() as table:
        assert table.display.board.seats[2].tag == "partner"
        await table.move("1 play R5")
        assert "You can jump in with" in table.said
        await table.press("enter")
        await table.move("1 play R+2", "2 draw", "3 play R+2")
        assert "You owe 2 cards. Draw, or pass the sum on." in table.said
        await table.press("tab", "enter")
        assert Moment("stack", 1, "+4 owed") in table.effects
        assert table.steps[1] == "0 play R5" and table.steps[-1] == "0 play Y+2"


async def test_enter_jumps_in_wherever_the_cursor_was():
    async with seated(
        "R1 G5 B2", ["G5 Y2", "G1 G2"], preset="party", turn=1, discard="G3"
    ) as table:
        await table.press("end")
        await table.move("1 play G5")
        await table.press("enter")
        assert table.steps[-1] == "0 play G5"


async def test_the_swap_question_closes_when_someone_jumps_in():
    async with seated("R7 B1 B2", ["Y1 Y2", "R3 G1 G2"], preset="party") as table:
        await table.press("enter")
        assert table.display.question.title == "Swap hands with"
        await table.move("2 play R3")
        assert table.display.question is None


async def test_a_key_pressed_just_as_the_turn_changes_makes_no_move():
    async with seated("R1 B1 B2", ["Y1 Y2", "R9 G1 G2"], turn=2) as table:
        table.now = 1e6
        await table.move("2 play R9")
        await table.press("enter", "down", "enter", "up")
        assert len(table.steps) == 1
        table.now += 0.31
        await table.press("enter")
        assert table.steps[-1] == "0 play R1"


async def test_any_key_takes_the_seat_back_and_makes_no_move():
    async with seated("R1 B1 B2", turn=1) as table:
        await table.ask(0, HandToBot(table.table.saved.seats[0].id))
        assert "A bot is playing for you" in table.said
        table.now = 1e6
        await table.press("enter")
        assert not table.table.saved.seats[0].stand_in and table.steps == []


async def test_the_owner_can_hand_an_absent_players_seat_to_a_bot():
    async with seated("R1 B1 B2", ["R5 Y1 Y2", "G1 G2"], turn=1) as table:
        await table.guests[1].close(say_goodbye=True)
        await until(lambda: "Chloé is away" in table.said)
        await table.do("hand_to_bot")
        await until(lambda: table.steps == [" 1 play R5"])


async def test_every_legal_move_is_listed_in_words_for_a_listener():
    async with seated("R7 W+4", preset="party", medium=Medium.LINES) as table:
        table.now = 1e6
        moves = {move.id: move.label for move in table.display.moves}
        assert len(moves) == len(table.view.legal_moves())
        assert moves["play R7 swap 2 uno"] == "red 7, swap hands with Boris, call UNO"
        assert moves["play W+4 G uno"] == "Wild +4, as a bluff, name green, call UNO"
        await table.send(ChooseMove("play B7"), ChooseMove("play W+4 G uno"))
        assert table.steps == ["0 play W+4 G uno"]
        assert "Di plays Wild +4, green" in table.logged


@pytest.mark.parametrize("wanted", [True, False])
async def test_the_bell_and_animations_follow_the_settings(wanted):
    more = {"turn": 1, "bell": wanted, "notify": wanted, "animations": wanted}
    async with seated("R1 B1 B2", ["Y1 Y2", "R9 G1 G2"], **more) as table:
        await table.move("1 draw", "2 play R9")
        expected = [CardsDrawn, Bell, CardsPlayed, Notify] if wanted else []
        assert list(map(type, table.effects)) == expected
        assert table.display.window_title == "Your turn - UNO"


async def test_the_last_discards_show_under_the_top_one():
    async with seated("R1 R2 B1", ["R4 Y1", "R5 G1"]) as table:
        await table.move("0 play R1", "1 play R4", "2 play R5", "0 play R2")
        assert [card.code for card in table.display.board.piles.under] == ["R1", "R4", "R5"]
