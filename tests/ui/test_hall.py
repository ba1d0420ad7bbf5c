"""The hall in a terminal: the mouse, the arrows, and every size."""

from itertools import count, product

import pytest
from msgspec.structs import replace

from tools.harness.stage import click_on, find, press, see, shown
from tools.harness.visitors import NAMES, Onlooker, app_in, hall_of
from uno_protocol.requests import Say
from uno_tui.controller.context import REACTION_S
from uno_tui.controller.intents import ChooseTable
from uno_tui.controller.local_requests import GoTo
from uno_tui.controller.profile import Medium, Profile
from uno_tui.storage.settings import Settings
from uno_tui.ui.hall.tables import paint_tables
from uno_tui.ui.table.canvas import Canvas


async def test_a_click_counts_only_for_a_table_that_has_been_in_its_place():
    app, enter = app_in(hall := hall_of(3))
    async with app.run_test(size=(80, 24)) as pilot:
        onlooker = await enter(pilot)
        place = await find(pilot, "Table 2 ")
        app.clock = lambda: 1e6
        onlooker.show(replace(hall, tables=hall.tables[::-1]))
        assert await find(pilot, "Table 3 ") == place
        await pilot.click(offset=place)
        await pilot.pause()
        assert onlooker.display().question is None
        app.clock = count(1e6 + REACTION_S).__next__
        await pilot.click(offset=place)
        await click_on(pilot, "Watch")
        await pilot.pause()
        assert onlooker.asked == [GoTo(1003, watch=True)]


async def test_the_arrows_follow_the_grid_and_typing_is_chat():
    app, enter = app_in(hall_of(4))
    async with app.run_test(size=(80, 24)) as pilot:
        onlooker = await enter(pilot)
        for key, number in zip(["down", "down", "right", "up"], [2, 3, 4, 1], strict=True):
            await press(pilot, key)
            await see(app, f"▶ Table {number} ◀")
        await press(pilot, "o", "2", "enter")
        assert onlooker.asked == [Say("o2")]
        await press(pilot, "tab", "enter")
        assert onlooker.asked[1:] == [GoTo(None)] and "▶ Table" not in shown(app)


@pytest.mark.parametrize("tables", [1, 2, 5, 12, 100])
def test_the_table_under_the_cursor_is_in_view_at_any_size(tables):
    names = [f"{name}{'长' * (place % 5)}" for place, name in enumerate(NAMES)]
    profile = Profile(Settings(language="ru"), Medium.TERMINAL)
    hall = Onlooker(hall_of(tables, names, most_seats=10), profile).display().hall
    *others, last = hall.tables
    hall = replace(hall, tables=(*others, replace(last, focused=True)))
    for width, height in product((0, 20, 40, 55, 84, 134), (1, 2, 5, 7, 13, 23, 36)):
        canvas = Canvas(width, height)
        paint_tables(canvas, hall, has_colours=True)
        areas = [area for area, _intent in canvas.spots]
        assert ChooseTable(last.id) in [intent for _area, intent in canvas.spots]
        assert all(canvas.whole.contains_region(area) for area in areas)
        assert not any(a.overlaps(b) for a, b in product(areas, areas) if a is not b and width)
