"""Emoji travel whole, and only a terminal's screen simplifies them."""

import pytest
from rich.cells import cell_len

from tools.harness.stage import Stage, see, shown
from uno_protocol.requests import Say

LINE = "a❤️b👍🏽c🏳️‍🌈d1️⃣e✌🏽f"


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_a_terminal_draws_simple_forms_and_no_row_shifts(size):
    async with Stage(["R1 B1", "Y1 Y2"], names=["Di", "Zoé❤️👍🏽"]).running(size) as stage:
        await stage.ask(1, Say(LINE))
        await see(stage.app, "a❤ b👍c🌈d1 e✌f")
        screen = shown(stage.app)
        assert "Zoé❤ 👍" in screen and not set(screen) & set("\ufe0f\u200d\u20e3🏽")
        assert {cell_len(row) for row in screen.split("\n")} == {size[0]}
        assert stage.table.saved.seats[1].name == "Zoé❤️👍🏽"
