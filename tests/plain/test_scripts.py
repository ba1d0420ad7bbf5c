"""Input that comes faster than the game: runs of equal lines, `wait`, and the end of input."""

import asyncio

import pytest

from tests.plain.listener import listening
from tools.harness.running import until
from uno_tui.controller.effects import Leave
from uno_tui.plain import sitting
from uno_tui.plain.line_input import RUN_LINES, LineInput

RUN = ["1"] * RUN_LINES


async def test_a_run_gives_one_line_to_each_turn_and_is_silent_in_between():
    async with listening("R1 B1 B4 B5") as table:
        assert await table.type(*RUN) == ["Di plays red 1."]
        assert (await table.after("1 play Y1", "2 play G1"))[-1] == "Di plays blue 1."


async def test_a_few_equal_lines_are_no_run():
    async with listening("R1 B1 B4 B5") as table:
        assert await table.type("1", "1", "1") == ["Di plays red 1.", *["It is not your turn."] * 2]


async def test_a_run_that_leads_nowhere_is_answered_once():
    async with listening("R1 B1 B4") as table:
        assert await table.type(*["9"] * 5000, "top") == [
            "Type a number from 1 to 2.",
            "Top card: red 3.",
        ]


@pytest.mark.parametrize("line", ["wild", "k", "/k", "say hello", "/m", ""])
async def test_no_run_floods_or_blocks_what_follows(line):
    async with listening("R1 B1 W") as table:
        await table.heard()
        table.ear.type(*[line] * 5000, "0", "r1")
        await until(lambda: table.steps)
        assert len(await table.heard()) < 20


async def test_wait_holds_the_next_lines_until_the_turn():
    async with listening("R1 B1 B4 B5") as table:
        assert await table.type("r1", "wait", "b1") == ["Di plays red 1."]
        assert (await table.after("1 play Y1", "2 play G1"))[-1] == "Di plays blue 1."


async def test_the_last_move_is_made_before_the_end_of_input_leaves():
    async with listening("R1 B1 B4") as table:
        table.ear.lines.feed(b"1")
        table.ear.lines.feed(b"")
        assert isinstance(await table.sitting, Leave)
        assert table.steps == ["0 play R1"]


async def test_an_ended_script_gives_up_at_a_table_that_stands_still(monkeypatch):
    monkeypatch.setattr(sitting, "STILL_S", 0.01)
    async with listening("R1 B1 B4") as table:
        await table.type(*RUN)
        table.ear.lines.feed(b"")
        await until(table.sitting.done)
        assert table.steps == ["0 play R1"]


async def test_lines_are_read_as_any_editor_saves_them():
    lines = LineInput()
    for data in (b"\xef\xbb\xbf1\r\n\xd0", b"\xba5\n\xff\n", b"x" * 100_000, b"x\nlast", b""):
        lines.feed(data)
    assert [lines.take() for _line in range(5)] == ["1", "к5", "\ufffd", "x" * 4096, "last"]
    assert lines.peek() is None and lines.has_ended


async def test_endless_input_is_not_read_for_ever():
    reads = []

    def different_lines(size):
        reads.append(size)
        return b"a\nb\n" * 1000

    equal, different = LineInput(), LineInput()
    equal.read_from(lambda size: b"1\n" * (size // 2))
    different.read_from(different_lines)
    await until(lambda: equal.has_ended and different.peek())
    await asyncio.sleep(0.02)
    assert equal.peek().is_endless and len(reads) == 1
    for _line in range(1001):
        different.take()
    await until(lambda: len(reads) == 2)
