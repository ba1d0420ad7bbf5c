"""What people are told and offered about seats: the queue, a closed table, removal, a new name."""

import pytest
from msgspec.structs import replace

from tools.harness.running import ON_LOOPBACK, until
from tools.harness.seated import Seated, seated
from uno_protocol.requests import Remove, SetClosed, WantSeat
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Bell
from uno_tui.controller.intents import Do
from uno_tui.controller.profile import Medium
from uno_tui.controller.situation import Door
from uno_tui.controller.spectating import seat_choice, spectator_note
from uno_tui.dialogs.questions import SUBMIT
from uno_tui.storage.settings import load_settings
from uno_tui.text.lines import text_of

PAGE = Door("web", "https://uno.example/#own", "https://uno.example/#all")


def labels(choices):
    return [each.label for each in choices]


async def test_one_who_finds_the_table_full_is_told_why_and_when_they_have_a_seat():
    async with Seated(seats=10).running(dealt=False) as table:
        kim, lou = [table.controller_for(await table.join(name)) for name in ("Kim", "Lou")]
        await table.settle()
        assert text_of(lou.display().prompt) == (
            "All ten seats are taken. You are watching, and number 2 in the queue."
        )
        assert "only watch" in labels(lou.display().actions)
        assert table.display.lobby.people[-1].notes == "waiting"
        await table.ask(1, WantSeat(False))
        await until(lambda: "number 1" in text_of(lou.display().prompt))
        assert text_of(kim.display().log[-1].line) == "You have a seat now."
        assert Bell(False) in kim.take_effects()
        assert "wait for a seat" in labels(table.controller_for(table.guests[1]).display().actions)


@pytest.mark.parametrize(
    ("seats", "told"),
    [
        (8, ["If you are here for the next match, you play."] * 2),
        (9, ["If you are here for the next match, you play.", "number 1 in the queue."]),
        (10, ["number 1 in the queue.", "number 2 in the queue."]),
    ],
)
async def test_a_seat_in_the_next_match_is_promised_only_if_there_is_one(seats, told):
    async with Seated(seats=seats).running() as table:
        await table.join("Eye", watch=True)
        waiting = [table.controller_for(await table.join(name)) for name in ("Kim", "Lou")]
        await table.settle()
        for each, ending in zip(waiting, told, strict=True):
            assert text_of(each.display().note).endswith(ending)
        last = replace(table.guests[-1].table, last_match=True)
    assert text_of(spectator_note(last)) == "You are watching. This table ends with the match."
    assert seat_choice(last) == ""


@pytest.mark.parametrize("way_in", [{"network": ON_LOOPBACK}, {"door": PAGE}])
async def test_a_closed_table_says_so_in_place_of_its_invitations(way_in):
    async with Seated(seats=2, medium=Medium.PAGE, **way_in).running(dealt=False) as table:
        before = table.display.lobby.invitations
        await table.ask(0, SetClosed(True))
        lobby = table.display.lobby
        assert table.display.title.startswith("Closed")
        assert text_of(lobby.notices[0]) == "The table is closed to newcomers."
        assert [each.text for each in lobby.invitations] == [PAGE.way_back] * ("door" in way_in)
        assert table.logged[-1] == "Di closes the table to newcomers"
        await table.ask(0, SetClosed(False))
        assert table.display.lobby.invitations == before


@pytest.mark.parametrize("dealt", [False, True])
async def test_one_who_was_removed_can_only_be_let_back(dealt):
    async with Seated(seats=2).running(dealt) as table:
        await table.ask(0, Remove(table.guests[1].table.you))
        await table.send(Do(ActionId.MENU))
        await table.answer("people")
        (option,) = table.display.question.options
        assert option.label == "Let Chloé come back"
        await table.answer(option.id)
        assert (table.logged[-1], table.table.saved.removed) == ("Chloé may come back", [])


@pytest.mark.parametrize("medium", Medium)
async def test_a_name_is_changed_from_the_menu_and_remembered(medium):
    async with seated("R1 B2", medium=medium) as table:
        await table.send(Do(ActionId.MENU))
        await table.answer("name")
        assert table.display.question.value == "Di"
        await table.answer(SUBMIT, "x" * 17)
        assert table.display.question.error
        await table.answer(SUBMIT, "Diana")
        assert (table.display.question, table.logged[-1]) == (None, "Di is now called Diana")
        assert table.guests[1].table.names[0] == load_settings()[0].name == "Diana"
        assert table.display.preferences.name == "Diana"
