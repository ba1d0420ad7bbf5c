"""A Chinese keyboard types wide digits, letters and spaces. They mean what narrow ones do."""

import pytest

from tests.plain.listener import listening


async def answer_to(*lines):
    async with listening("R1 B2 B4") as table:
        return await table.type(*lines)


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        ("１", "1"),
        ("\u3000１。", "1."),
        ("ｒｅｄ\u3000１", "red 1"),
        ("？", "?"),
        ("／ｍ|１|０", "/m|1|0"),
    ],
)
async def test_a_wide_line_does_what_its_narrow_form_does(wide, narrow):
    said = await answer_to(*wide.split("|"))
    assert said == await answer_to(*narrow.split("|")) != []


@pytest.mark.parametrize("before", ["说\u3000", "ｓａｙ\u00a0", ""])
async def test_what_is_said_keeps_its_own_signs(before):
    async with listening("R1 B2 B4", language="zh") as table:
        (said,) = await table.type(f"{before}再见，１号！")
        assert said.endswith("再见，１号！") and "说" not in said
