"""No move that nobody meant, in the real app: typed lines, pastes, and hasty keys and clicks."""

from random import Random

import pytest

from tools.harness.running import until
from tools.harness.seated import PILE
from tools.harness.stage import Stage, click_on, find, see, shown
from tools.harness.talking import SCREENS, WORDS, random_line, said_at
from uno_protocol.requests import MakeOwner, PickDare, Remove
from uno_tui.controller.display import ActionId
from uno_tui.controller.intents import Do
from uno_tui.languages import LANGUAGES
from uno_tui.ui.terminal_input import InputParser


@pytest.fixture(autouse=True)
def no_limit_on_chat(monkeypatch):
    monkeypatch.setattr("uno_tui.host.chat.CHAT_PERIOD_S", 0)


async def send(stage, text):
    """As a terminal does, all in one packet."""
    for event in InputParser().feed(text.encode()):
        await stage.app.on_event(event)
    await stage.app.keys.waiting.join()
    await stage.settle()


def state_of(stage):
    table, shown = stage.guests[0].table, stage.screen.shown
    return table.view, table.seats, table.rules, table.stage, shown.question, shown.actions


@pytest.mark.parametrize(
    "screen", ["owner's lobby", "rules", "in turn", "drawn card", "colour", "help", "result"]
)
async def test_no_line_of_words_changes_anything_but_the_chat(screen):
    """The app's clock jumps at every look, so each key comes after a long pause."""
    dice = Random(screen)
    lines = [dice.choice("kuya"), *(dice.choice(WORDS[each]) for each in LANGUAGES)]
    lines += ["1 sec", random_line(dice, dice.choice(list(LANGUAGES)))]
    stage, prepare, _seat, keys = SCREENS[screen].at(Stage)
    async with stage.running(dealt=stage.case is not None):
        await prepare()
        await stage.press(*keys)
        await until(lambda: not stage.screen.shown.awaits_answer)
        before = state_of(stage)
        for line in lines:
            await send(stage, dice.choice(["{}\r", "\x1b[200~{}\x1b[201~\r"]).format(line))
        await until(lambda: len(said_at(stage)) >= len(lines))
        assert said_at(stage) == lines and state_of(stage) == before


async def test_a_question_that_comes_up_waits_for_the_end_of_the_line():
    async with Stage(["B1 B2", "W+4 R9 G2"], turn=1, draw=PILE).running() as stage:
        await stage.move("1 play W+4 G")
        await send(stage, "no ")
        await stage.move("0 challenge")
        await send(stage, "way q\r")
        await see(stage.app, "The hand of Chloé")
        assert said_at(stage) == ["no way q"]


async def test_escape_drops_a_line_and_a_click_on_the_menu_keeps_it():
    async with Stage(["R1 B2", "G1 G2"]).running() as stage:
        await stage.press("d", "escape", "h")
        await click_on(stage.pilot, "esc menu")
        await see(stage.app, "Settings")
        await stage.press("escape", "i", "enter")
        assert said_at(stage) == ["hi"] and stage.steps == []


async def test_a_dare_is_typed_to_its_end_though_its_time_runs_out():
    async with Stage(["R1", "G1 G2"], "russian").running() as stage:
        await stage.press("enter", "enter", "enter")
        await send(stage, "Sing a ")
        await stage.ask(0, PickDare(3))
        await see(stage.app, "The time is up")
        await send(stage, "song\r")
        assert said_at(stage) == ["Sing a song"]


class Clock:
    def __init__(self, stage):
        self.now = 1e6
        stage.app.clock = lambda: self.now


async def test_a_list_takes_no_key_and_no_click_until_it_has_been_seen():
    async with Stage(["R7 B1 B2", "Y1 Y2", "G1 G2"], "party").running() as stage:
        clock = Clock(stage)
        await stage.press("enter", "enter")
        clock.now += 0.29
        await click_on(stage.pilot, "Boris")
        assert stage.steps == []
        clock.now += 0.02
        await stage.press("enter")
        assert stage.steps == ["0 play R7 swap 2"]


async def test_a_list_takes_no_key_just_after_the_row_under_the_cursor_has_gone():
    async with Stage(["R7 B1 B2", "Y1 Y2", "G1 G2"]).running(dealt=False) as stage:
        clock = Clock(stage)
        stage.screen.send(Do(ActionId.PEOPLE))
        clock.now += 1
        await stage.press("end")
        await stage.ask(0, Remove(stage.guests[0].table.seats[2].id))
        await see(stage.app, "Let Boris come back")
        asked = stage.screen.shown.question
        await stage.press("enter")
        assert stage.screen.shown.question == asked
        clock.now += 1
        await stage.press("enter")
        assert stage.screen.shown.question != asked


async def test_a_second_click_does_not_press_the_button_that_the_first_one_put_there():
    async with Stage(seats=2).running(dealt=False) as stage:
        await stage.ask(0, MakeOwner(stage.guests[1].table.you))
        place, clock = await find(stage.pilot, "only watch"), Clock(stage)
        await stage.pilot.click(offset=place)
        await see(stage.app, "take a seat")
        await stage.pilot.click(offset=place)
        await stage.settle()
        assert stage.guests[0].table.seat is None
        clock.now += 0.31
        await stage.pilot.click(offset=place)
        await until(lambda: stage.guests[0].table.seat is not None)


async def test_a_click_does_not_land_on_a_card_that_has_just_slid_under_it():
    hand = "R1 R2 R4 R5 R6 R7 R8 R9 RS RR R+2 B3 G3 Y3"
    async with Stage([hand, "Y1 Y2"]).running() as stage:
        (x, y), clock = await find(stage.pilot, "R5", last=True), Clock(stage)
        place = x - 2, y
        await stage.press("end")
        await stage.pilot.click(offset=place)
        await stage.settle()
        assert stage.steps == []
        clock.now += 0.31
        await stage.pilot.click(offset=place)
        await until(lambda: stage.steps)


@pytest.mark.parametrize("size", [(40, 15), (80, 24)])
async def test_the_buttons_stay_where_they_are_all_through_a_turn(size):
    stage = Stage(["B1 B2 W", "R9 G1"], turn=1, draw="R8 " * 4)
    async with stage.running(size):

        def places():
            rows = shown(stage.app).split("\n")[-2:]
            return [[row.find(label) for row in rows] for label in ("catch ", "↓ draw", "keep")]

        await stage.move("1 play R9")
        await see(stage.app, "has not called UNO")
        await stage.press("space")
        before = places()
        for key in ("enter", "escape", "down", "enter"):
            await stage.press(key)
            assert places() == before
        assert stage.steps[1:] == ["0 catch", "0 draw"]
