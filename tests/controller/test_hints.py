"""Hints, the order of the hand and the second tap, with no screen."""

import pytest

from tools.harness.seated import seated
from uno_protocol.notation import write_step
from uno_protocol.requests import AllowHints, MakeOwner, Say, ToLobby
from uno_tui.coach.hint import Adviser
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Notify
from uno_tui.controller.intents import Do, TapCard
from uno_tui.controller.profile import Medium
from uno_tui.dialogs.answers import Answer, Back
from uno_tui.text.lines import text_of


def hand(table, where=lambda card: True):
    return " ".join(card.face.code for card in table.display.board.hand if where(card))


def lifted(table):
    return hand(table, lambda card: card.lifted)


async def test_among_people_the_owner_allows_hints_and_everyone_is_told():
    async with seated("R1 B1 B2 W") as table:
        chloe = table.controller_for(table.guests[1])
        await table.press("f8")
        assert "Hints are not allowed" in table.said and ActionId.HINT not in table.offered
        await table.ask(0, MakeOwner(table.guests[1].table.you))
        chloe.send(Do(ActionId.MENU))
        chloe.send(Answer(chloe.display().question.id, "hints"))
        await table.settle()
        await table.press("f8")
        assert "Hint:  R1" in table.said and lifted(table) == "R1"
        assert [text_of(each.line) for each in chloe.display().log[-2:]] == [
            "Chloé allows hints; a match with one is not rated",
            "Di takes a hint, so this match is not rated",
        ]
        await table.ask(1, ToLobby())
        assert "hints allowed" in table.display.title
        chloe.stop()


async def test_no_hint_is_shown_until_the_host_has_marked_the_match():
    async with seated("R1 B1 B2 W") as table:
        await table.ask(0, AllowHints(True))
        table.binding.send(Do(ActionId.HINT))
        assert "Hint" not in table.said and not lifted(table)
        await table.settle()
        assert table.table.match.hinted and "Hint" in table.said


async def test_asking_out_of_turn_costs_nothing():
    async with seated("R1 B1", turn=1) as table:
        await table.ask(0, AllowHints(True))
        await table.press("f8")
        assert "not your turn" in table.said and not table.table.match.hinted


@pytest.mark.parametrize(
    ("cards", "more"),
    [
        ("G7 G8 Y1 B1 W", {}),
        ("B3 R9", {}),
        ("B1 B2", {}),
        ("R5 B5 G5 Y1 Y2", {"set": {"many_numbers": True}}),
        ("R7 B1 B2 B4 G1 G2 Y9", {"set": {"seven_zero": True}, "others": ["Y1 Y2 Y4", "G4"]}),
    ],
)
async def test_enter_follows_the_hint(cards, more):
    async with seated(cards, sort="number", **more) as table:
        await table.ask(0, AllowHints(True))
        wanted = Adviser().hint(table.view, table.table.events).move
        await table.press("f8", "enter")
        if asked := table.display.question:
            await table.answer(asked.options[asked.highlighted].id)
        assert table.steps == [write_step((0, wanted))] and "Hint" not in table.said


async def test_a_position_is_searched_once_however_often_it_is_asked_about(monkeypatch):
    searches, real = [], Adviser.hint
    monkeypatch.setattr(Adviser, "hint", lambda *given: searches.append(1) or real(*given))
    async with seated("R1 R2 B1 W") as table:
        await table.ask(0, AllowHints(True))
        await table.press(*["f8", "left"] * 10, "f8")
        assert len(searches) == 1 and "Hint" in table.said


async def test_a_listener_hears_the_move_with_its_reason():
    async with seated("B1 B2", medium=Medium.LINES) as table:
        await table.ask(0, AllowHints(True))
        await table.press("i")
        assert text_of(table.display.feedback) == "Hint: draw. Nothing fits."


async def test_the_hand_is_sorted_at_once_and_the_cursor_stays_on_its_card():
    async with seated("R9 RS Y1 G9 B1 B+2 W") as table:
        await table.press("right", "right", "right")
        await table.do("menu")
        await table.answer("settings")
        await table.answer("sort", "number")
        assert hand(table) == "Y1 B1 R9 G9 B+2 RS W" and table.display.board.cursor == 3
        while table.display.question:
            await table.send(Back(table.display.question.id))
        await table.send(TapCard(2, "R9"))
        assert table.steps == ["0 play R9"]


async def test_with_confirm_the_first_tap_lifts_and_the_second_plays():
    async with seated("R1 R2 B1 B2", confirm=True, medium=Medium.PAGE) as table:
        await table.send(TapCard(0))
        assert lifted(table) == "R1" and "again to play it" in table.said
        await table.send(TapCard(2))
        assert not lifted(table) and "matches neither" in table.said
        await table.send(TapCard(0), TapCard(1))
        assert lifted(table) == "R2" and table.steps == []
        await table.send(TapCard(1))
        assert table.steps == ["0 play R2"] and not lifted(table)


async def test_with_confirm_a_second_tap_plays_all_that_are_picked():
    async with seated("R5 G5 B1 B2", confirm=True, set={"many_numbers": True}) as table:
        await table.send(TapCard(0), TapCard(1))
        assert table.steps == []
        await table.send(TapCard(1))
        assert table.steps == ["0 play R5 G5"]


async def test_only_a_turn_notifies_and_only_once():
    async with seated("R1 B1 B2", ["R4 Y1 Y2", "R9 G1 G2"], turn=1) as table:
        await table.move("1 play R4")
        await table.ask(1, Say("Di!"))
        assert Notify("Your turn") not in table.effects
        await table.move("2 play R9")
        await table.ask(1, Say("Di!"))
        assert table.effects.count(Notify("Your turn")) == 1
