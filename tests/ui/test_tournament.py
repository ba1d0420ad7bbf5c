"""A tournament's screens in a terminal."""

import pytest

from tools.harness.hall import ClubRoom
from tools.harness.running import until
from tools.harness.stage import click_on, new_app, press, see, shown
from tools.harness.tournament_scene import tournament_scenes
from tools.harness.visitors import Visitor
from uno_protocol.hall import HALL
from uno_tui.controller.profile import Medium
from uno_tui.text.layout import width_of
from uno_tui.text.lines import text_of
from uno_tui.ui.screens.table import TableScreen
from uno_tui.ui.widgets.podium import podium

NAMES = ["Ann", "Bob", "Cyd", "Dee", "Eve", "Fay"]


def entrant_at(scene):
    return next(each for name, each in tournament_scenes(NAMES, Medium.TERMINAL) if name == scene)


async def test_the_hall_shows_the_heats_and_its_leaders_lead_to_the_tournament():
    app = new_app()
    async with app.run_test(size=(80, 24)) as pilot:
        await app.push_screen(TableScreen(app, visitor := entrant_at("break")))
        await see(app, "Match 2 of 2")
        assert "✓ ━━ 2 ── ★" in shown(app)
        visitor.look(after_s=1)
        await click_on(pilot, f"1 {visitor.display().standings[0].rows[0][0]} ")
        assert "withdraw" in [each.id for each in visitor.look().question.options]


@pytest.mark.parametrize(("size", "has_podium"), [((80, 24), True), ((40, 15), False)])
async def test_the_hall_has_a_podium_where_there_is_room(size, has_podium):
    app = new_app()
    async with app.run_test(size=size):
        await app.push_screen(TableScreen(app, entrant_at("over")))
        await see(app, "wins the tournament")
        assert ("█ 1 █" in shown(app)) == has_podium
        assert "┆" in shown(app) or "No table is open." in shown(app)


def test_the_winner_stands_highest_and_in_the_middle():
    assert [text_of(row).rstrip() for row in podium(NAMES, 33)] == [
        "             ★ Ann ★",
        "    Bob    ████ 1 ████",
        "████ 2 ███████████████    Cyd",
        "██████████████████████████ 3 ████",
    ]


@pytest.mark.parametrize("width", [12, 35, 36, 76, 200])
def test_long_and_wide_names_never_push_a_step_aside(width):
    rows = podium(["欧阳长长的名字欧", "Marie-Antoinette", "x"], width)
    (used,) = set(map(width_of, rows))
    assert used <= width


async def test_enter_alone_opens_a_sign_up_and_the_arrows_reach_its_terms():
    app, ann = new_app(), Visitor(ClubRoom().join("Ann").go_to(HALL))
    ann.do("tournament")
    async with app.run_test() as pilot:
        await app.push_screen(TableScreen(app, ann))
        await see(app, "▶ [ open the sign-up ]")
        await press(pilot, "right", "down", "right", "up", "enter")
        await until(lambda: ann.look(after_s=1).hall.banner)
        assert ann.member.hall.tournament.terms.matches == 4
