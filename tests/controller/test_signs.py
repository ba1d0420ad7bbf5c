"""What must not pass unnoticed, in any front end, and what is there to be copied."""

import pytest

from tools.harness.running import until
from tools.harness.seated import Seated, seated
from uno_protocol.requests import React, SetLastRound, ToLobby
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Copy, Moment
from uno_tui.controller.intents import Do
from uno_tui.controller.profile import Medium
from uno_tui.controller.situation import Door
from uno_tui.text.lines import text_of


async def test_a_reaction_in_the_lobby_is_shown_beside_its_sender_for_a_while():
    async with Seated(seats=2, medium=Medium.PAGE).running(dealt=False) as table:
        table.now = 100
        await table.ask(1, React("applauds"))
        assert [each.says for each in table.display.lobby.people] == ["", "👏"]
        table.now = 105
        assert [each.says for each in table.display.lobby.people] == ["", ""]


@pytest.mark.parametrize(
    ("move", "banner"),
    [
        ("1 play R7 swap 0", "Chloé and Di swap hands"),
        ("1 play R0", "Every hand moves on one seat"),
    ],
)
async def test_a_card_that_takes_your_hand_has_its_moment(move, banner):
    others = ("R7 R0 Y4", "G1 G2 G4")
    async with seated("B1 B2", others, turn=1, set={"seven_zero": True}) as table:
        await table.move(move)
        moments = [each for each in table.effects if isinstance(each, Moment)]
        assert [(each.kind, each.text) for each in moments] == [("swap", banner)]


async def test_everyone_sees_that_the_next_round_is_the_last():
    async with seated("R1") as table:
        guest = table.controller_for(table.guests[1])
        await table.move("0 play R1")
        assert not guest.display().is_last_round
        await table.ask(0, SetLastRound(True))
        shown = guest.display()
        assert shown.is_last_round and shown.title == "Classic · round 1 · one more to go"
        assert text_of(shown.note) == "The next round is the last."
        guest.stop()


async def test_the_last_result_can_be_copied_from_the_lobby():
    async with seated("R1", set={"target": 1}) as table:
        await table.move("0 play R1")
        await until(lambda: ActionId.COPY_RESULT in table.offered)
        await table.ask(0, ToLobby())
        (action,) = (each for each in table.display.actions if each.id is ActionId.COPY_RESULT)
        await table.send(Do(action.id))
        assert table.display.stage == "lobby" and "The match goes to Di." in action.copies
        assert table.effects[-1] == Copy(action.copies)


async def test_what_a_button_or_an_option_copies_is_known_before_it_is_chosen():
    door = Door("web", "https://uno.example/#own", "https://uno.example/#all")
    async with Seated(seats=2, medium=Medium.PAGE, door=door).running(dealt=False) as table:
        links = [each.text for each in table.display.lobby.invitations]
        assert links and [each.copies for each in table.display.actions if each.copies] == links
        await table.send(Do(ActionId.MENU))
        assert {each.copies for each in table.display.question.options} >= set(links)


@pytest.mark.parametrize(("medium", "has_taps"), [(Medium.PAGE, True), (Medium.TERMINAL, False)])
async def test_help_on_a_page_tells_of_taps_and_keeps_the_keys_for_a_keyboard(medium, has_taps):
    async with seated("R1 B2", medium=medium) as table:
        await table.send(Do(ActionId.HELP))
        paragraphs = table.display.question.paragraphs
        without_keys = "\n".join(text_of(p.line) for p in paragraphs if not p.needs_keyboard)
        assert ("Tap a card to play it." in without_keys) is has_taps
        assert "Keys" not in without_keys and "click" not in without_keys
