"""The lobby, the scores, the menu and their questions, with no screen."""

import pytest
from msgspec.structs import replace

from tools.harness.running import ON_LOOPBACK, until
from tools.harness.seated import Seated, seated
from uno_protocol.rules import PRESETS, Rules
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Copy, Leave
from uno_tui.controller.intents import Do
from uno_tui.controller.profile import Medium
from uno_tui.controller.situation import Door
from uno_tui.dialogs.answers import Answer, Back
from uno_tui.storage.rules_files import find_rules
from uno_tui.storage.settings import load_settings
from uno_tui.text.lines import text_of


def lobby(**more):
    return Seated(**{"seats": 2} | more).running(dealt=False)


async def go_back(table):
    await table.send(Back(table.display.question.id))


async def test_going_back_is_one_step_and_applies_nothing():
    async with lobby() as table:
        await table.do("rules")
        await table.answer("edit")
        await table.answer("jump_in")
        await table.answer("hand_size")
        titles = []
        while question := table.display.question:
            titles.append(question.title)
            await go_back(table)
        assert titles == ["Cards dealt", "Rules: Classic", "Rules"]
        assert table.table.saved.rules == Rules()


@pytest.mark.parametrize(
    ("target", "steps"),
    [
        ("500", ("450", "550")),
        ("120", ("100", "150")),
        ("1", ("1", "50")),
        ("10000", ("9950", "10000")),
    ],
)
async def test_the_target_steps_to_the_nearest_fifty_either_way(target, steps):
    async with lobby() as table:
        await table.do("rules")
        await table.answer("edit")
        await table.answer("target", target)
        (field,) = (each for each in table.display.question.fields if each.id == "target")
        assert (field.previous, field.next) == steps


async def test_house_rules_are_checked_saved_and_used():
    async with lobby(preset="french") as table:
        await table.do("rules")
        await table.answer("edit")
        await table.answer("hand_size", "11")
        assert "from 1 to 10" in table.display.question.error
        await table.answer("hand_size", "5")
        await table.answer("round_end")
        await table.answer("use")
        assert "set scoring to none" in table.display.question.error
        await table.answer("round_end")
        await table.answer("save")
        await table.answer("submit", "ours")
        assert "Saved." in table.display.question.notice
        await table.answer("use")
        assert table.display.question is None
        assert table.guests[1].table.rules == find_rules("ours")[1] != PRESETS["french"]


async def test_a_change_of_length_keeps_the_scoring():
    async with lobby(set={"scoring": "lowest"}) as table:
        await table.do("length")
        assert table.table.saved.rules.scoring == "none"
        await table.do("length")
        assert table.table.saved.rules == Rules(scoring="lowest")


@pytest.mark.parametrize(
    ("before", "chosen", "after"),
    [
        ("classic", {"target": 200}, "no-mercy"),
        ("classic", {"target": 200, "scoring": "none"}, "party"),
        ("classic", {}, "no-mercy"),
        ("no-mercy", {}, "classic"),
    ],
)
async def test_a_preset_keeps_the_length_that_the_owner_chose_and_nothing_else(
    before, chosen, after
):
    async with lobby(preset=before, set=chosen | {"hand_size": 5}) as table:
        await table.do("rules")
        await table.answer(after)
        assert table.table.saved.rules == replace(PRESETS[after], **chosen)
        await table.do("rules")
        question = table.display.question
        assert question.options[question.highlighted].id == after


async def test_removing_a_person_asks_twice_and_a_late_answer_does_nothing():
    async with lobby(seats=3) as table:
        await table.do("people")
        first = table.display.question
        await table.answer(first.options[0].id)
        assert "Chloé cannot come back" in table.display.question.text
        await table.send(Answer(first.id, first.options[0].id))
        assert len(table.table.saved.seats) == 3
        await table.answer(first.options[0].id)
        assert table.guests[0].table.names == ("Di", "Boris") and table.display.question is None


@pytest.mark.parametrize(
    ("terminal", "key"), [("", "Shift"), ("Apple_Terminal", "Fn"), ("iTerm.app", "Option")]
)
async def test_the_copy_hint_names_the_terminals_own_key(terminal, key):
    async with lobby(network=ON_LOOPBACK) as table:
        table.profile.terminal = terminal
        await table.send(Do(table.display.lobby.invitations[-1].action))
        assert table.effects == [Copy(f"uno-tui --join {table.hosted.invite}")]
        assert f"with {key} held" in table.said
        assert ("Copied" in table.said) == (key != "Fn")


async def test_a_guest_of_a_door_touches_no_file():
    async with lobby(door=Door("web", "link"), medium=Medium.PAGE) as table:
        await table.do("menu")
        await table.answer("settings")
        await table.answer("bell", "no")
        assert not table.display.preferences.bell and load_settings()[0].bell
        await go_back(table)
        await go_back(table)
        await table.do("rules")
        await table.answer("edit")
        assert [button.id for button in table.display.question.buttons] == ["use"]


async def test_help_gives_this_tables_rules():
    async with seated("R1 B1", preset="russian", set={"uno_penalty": 5}) as table:
        await table.press("f1")
        text = " ".join(text_of(each.line) for each in table.display.question.paragraphs)
        assert "The penalty is 5 cards." in text
        assert "must be played" in text and "bluff" not in text


async def test_a_key_meant_for_the_last_card_does_not_wipe_the_result():
    async with seated("W", set={"scoring": "none"}) as table:
        await table.press("enter")
        table.now = 1e6
        await table.press("enter", "enter", "right", "enter")
        await table.do("to_lobby", "leave")
        assert table.display.stage == "over" and table.display.question is None
        assert Leave not in map(type, table.effects)


@pytest.mark.parametrize("own", [False, True])
async def test_the_winner_picks_a_dare_or_types_one(own):
    async with seated("R1", ["G1 G2"], preset="russian") as table:
        await table.press("enter")
        assert "Pick a dare for Chloé" in table.said
        await table.press("enter")
        await table.answer("own" if own else "1")
        if own:
            await table.answer("submit", " ")
            assert table.display.question.error == "There is nothing to send."
            await table.answer("submit", "hop")
        dare = "A dare for Chloé: " + ("hop" if own else "Tell the worst joke you know.")
        assert text_of(table.display.scores.remarks[-1].line) == dare == table.logged[-1]
        await table.press("enter")
        await until(lambda: table.table.saved.stage == "play")
        assert table.table.match.tag.first_dealer == 0


async def test_one_who_leaves_for_now_is_told_the_way_back():
    async with seated("R1 B1") as table:
        await table.do("leave")
        await table.answer("leave")
        assert table.effects[-1] == Leave("for_now")
        await table.binding.close(table.effects[-1])
        assert table.binding.parting_words == "To go on with this match: uno-tui --resume"


@pytest.mark.parametrize(("door", "how"), [("ssh", "by SSH"), ("web", "in a browser")])
async def test_a_guest_of_a_door_is_told_where_the_deal_was_checked(door, how):
    async with seated("R1", door=Door(door, "way back")) as table:
        await table.press("enter")
        remark = text_of(table.display.scores.remarks[-1].line)
        assert remark == f"You play {how}, so this check ran on the host's machine."


async def test_the_owner_is_told_of_a_spectator_who_asks_and_gives_them_an_empty_seat():
    async with seated("R1 B1", turn=1) as table:
        await table.guests[2].close(say_goodbye=True)
        ana = table.controller_for(await table.join("Ana"))
        await table.settle()
        ana.send(Do(ActionId.ASK_FOR_SEAT))
        await until(lambda: "Ana asks for a seat" in table.said)
        await table.do("menu")
        await table.answer("people")
        give = table.display.question.options[0]
        assert give.label == "Give the seat of Boris to Ana"
        await table.answer(give.id)
        assert [card.face.code for card in ana.display().board.hand] == ["G1", "G2", "G4"]
