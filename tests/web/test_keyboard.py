"""The page with a keyboard: a line typed at the table is chat, however slow the door is."""

from functools import partial

import pytest
from playwright.async_api import expect

from tools.harness.running import until
from tools.harness.web import DESKTOP, WebTable
from uno_protocol.table import Said

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture
def sit(pages):
    return partial(pages.sit, device=DESKTOP)


async def chat_comes_to(table, lines):
    def said():
        return [each.what.text for each in table.table.saved.log if isinstance(each.what, Said)]

    await until(lambda: len(said()) >= len(lines))
    assert said() == lines


async def test_lines_typed_in_turn_arrive_whole_and_make_no_move(sit):
    lines = ["damn it", "k", "1 sec", "10 points", "7"]
    async with WebTable(sit, ["R1 B2", "Y1 Y2"]).running() as table:
        await table.page.locator(".hand").wait_for()
        await table.page.keyboard.type("".join(f"{line}\n" for line in lines))
        await chat_comes_to(table, lines)
        assert table.steps == []
        await table.page.keyboard.type(" \n")
        await until(lambda: table.steps == ["0 play R1 uno"])


async def test_a_line_typed_over_the_rules_editor_changes_no_rule_and_the_editor_returns(sit):
    async with WebTable(sit, seats=2).running(dealt=False) as table:
        page = table.page
        await page.get_by_role("button", name="rules", exact=True).click()
        await page.locator("dialog .option", has_text="House rules").click()
        await (jump_in := page.locator('[data-key="jump_in"] select')).focus()
        before = await jump_in.input_value()
        await page.keyboard.type("yes or no?\n")
        await chat_comes_to(table, ["yes or no?"])
        await expect(jump_in).to_have_value(before)


async def test_a_question_that_comes_up_waits_for_the_end_of_the_line(sit):
    async with WebTable(sit, ["B1 B2", "W+4 R9 G2"], turn=1).running() as table:
        page = table.page
        await table.move("1 play W+4 G")
        await page.keyboard.type("no ")
        await table.move("0 challenge")
        await expect(page.locator(".moves")).to_contain_text("bluffed")
        await page.keyboard.type("way\n")
        await chat_comes_to(table, ["no way"])
        await expect(page.get_by_role("dialog")).to_contain_text("The hand of Chloé")


async def test_enter_draws_when_nothing_fits_and_then_plays_the_drawn_card(sit):
    async with WebTable(sit, ["B1 B2", "Y1 Y2"], draw="R8 R9").running() as table:
        page = table.page
        await page.locator('.bottom [data-key="draw"][data-cursor]').focus()
        await page.keyboard.press("Enter")
        await expect(page.locator('.bottom [data-key="draw"]')).to_be_disabled()
        await page.keyboard.press("Enter")
        await until(lambda: table.steps == ["0 draw", "0 play R8"])


async def test_a_line_that_begins_with_a_space_presses_no_button(sit):
    async with WebTable(sit, seats=2).running(dealt=False) as table:
        page = table.page
        await page.get_by_role("button", name="start", exact=True).focus()
        await page.keyboard.type(" wait\n")
        await page.get_by_role("button", name="rules", exact=True).click()
        await page.locator("dialog .option", has_text="Party").focus()
        await page.keyboard.type(" this one?\n")
        await chat_comes_to(table, ["wait", "this one?"])
        assert (table.table.saved.stage, table.table.saved.rules.jump_in) == ("lobby", False)
