"""What holds at every stage: languages, the log, the clock, and intents from anyone."""

from random import Random

import pytest
from msgspec import json

from tools.harness.seated import Seated, seated
from uno_protocol.requests import Say
from uno_tui.controller import intents
from uno_tui.controller.binding import Binding
from uno_tui.controller.controller import Controller
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import ReturnLine
from uno_tui.controller.idling import IDLE_S
from uno_tui.controller.intents import Chat, read_intent
from uno_tui.controller.profile import Medium, Profile
from uno_tui.controller.situation import Door, Situation
from uno_tui.dialogs.answers import Answer, Back
from uno_tui.runtime.playing.session import Session
from uno_tui.storage.settings import Settings
from uno_tui.text.language import _


async def test_two_players_in_one_process_each_have_their_own_language():
    async with seated("R1 B1", language="fr") as french:
        russian = Binding(Session(french.guests[1]), Profile(Settings(language="ru"), Medium.PAGE))
        russian.start(lambda: None)
        assert french.display.board.hand[0].face.name == "1 rouge"
        assert russian.display().board.hand[0].face.name == "жёлтый 1"
        await french.do("menu")
        await french.answer("settings")
        await french.answer("language", "en")
        assert french.display.question.title == "Settings" and "deals and" in french.logged[-1]
        assert russian.display().board.piles.colour_name == "красный" and _("red") == "red"


async def test_the_log_tells_chat_from_moves_and_its_ids_only_grow():
    async with seated("R1 B1 B2") as table:
        before = table.display.log
        await table.ask(1, Say("[b]hi{0}"))
        await table.press("enter")
        *old, chat, move = table.display.log
        assert tuple(old) == before and old[-1].id < chat.id < move.id
        assert (old[0].kind, chat.kind, move.kind) == ("notice", "chat", "move")
        assert table.logged[-2:] == ["Chloé: [b]hi{0}", "Di plays R1"]


async def test_a_line_that_is_too_long_is_given_back():
    async with seated("B1 B2") as table:
        await table.send(Chat("x" * 201))
        assert "200 characters" in table.said and table.effects[-1] == ReturnLine("x" * 201)


async def test_the_countdown_asks_to_be_redrawn_each_second_until_it_ends():
    async with seated("R1 B1") as table:
        controller = Controller(Profile(Settings(language="en"), Medium.PAGE))
        controller.update(Situation(table.guests[0].table, deadline=106.5), [], 100)
    now, shown = 100, []
    while countdown := controller.display(now).countdown:
        shown.append((countdown.label, countdown.urgent))
        now = controller.wake_at()
    assert shown == [(f"{seconds} s", seconds <= 5) for seconds in range(7, 0, -1)]
    assert (now, controller.wake_at()) == (106.5, 100 + IDLE_S)


@pytest.mark.parametrize(
    "data", [b"", b"\xff", b"[]", b'{"is":"do","action":"win"}', b'{"is":"play"}', b"[" * 99_999]
)
def test_what_is_no_intent_reads_as_none(data):
    assert read_intent(data) is None


def random_intent(dice, display):
    junk = dice.choice(["", "7", "-1", "yes", "ru", "é\x1b", "x" * 300, "play W"])
    if (question := display.question) and dice.random() < 0.8:
        rows = [*getattr(question, "options", ()), *getattr(question, "fields", ())]
        ids = [each.id for each in (*rows, *question.buttons)]
        answer = Answer(question.id, dice.choice([*ids, "submit", junk]), junk)
        return answer if dice.random() < 0.7 else Back(question.id)
    card = dice.choice([intents.PlayCard, intents.PickCard, intents.TapCard, intents.PointAt])
    return dice.choice(
        [
            intents.Do(dice.choice(list(ActionId))),
            intents.Do(dice.choice(display.actions).id),
            intents.Press(dice.choice([junk, "enter", "escape", "tab", "space", "left"])),
            card(dice.randrange(-2, 9)),
            intents.ChooseMove(dice.choice([junk, *(move.id for move in display.moves)])),
            Answer(dice.randrange(9), junk, junk),
            Chat(junk),
        ]
    )


@pytest.mark.parametrize("medium", Medium)
async def test_no_intent_raises_and_every_display_is_json(medium):
    dice, stages = Random(3), set()
    table = Seated(seats=1, preset="party", medium=medium, door=Door("web", "link"))
    async with table.running(dealt=False):
        for _step in range(1500):
            display = table.display
            stages.add(json.decode(json.encode(display))["stage"])
            await table.send(read_intent(json.encode(random_intent(dice, display))))
        assert json.decode(json.encode(table.effects)) and {"lobby", "play"} <= stages
