"""What the table shows, on the real screen."""

import pytest

from tools.harness import scenes
from tools.harness.running import until
from tools.harness.scenes import stop_the_clock
from tools.harness.seated import PILE
from tools.harness.stage import Stage, find, see, shown
from uno_protocol.requests import MakeMove, React, Say
from uno_tui.controller.effects import Moment
from uno_tui.ui.palettes import PALETTES
from uno_tui.ui.table.banner import BANNER_S, Banners
from uno_tui.ui.table.canvas import Canvas
from uno_tui.ui.table.letters import large

HANDS = ["R1 G1 B2", "G5 G6 Y4", "G3 B1"]


def three(**more):
    return Stage(HANDS, draw=PILE, turn=2, **more)


def has_letters(stage, text, height=3):
    return all(row in shown(stage.app) for row in large(text, 99, height))


def test_every_theme_has_every_role():
    assert len({frozenset(palette.roles) for palette in PALETTES.values()}) == 1


async def test_the_surface_takes_the_colour_and_the_last_discard_peeks_out():
    async with three().running() as stage:

        async def surface():
            return stage.screen.get_style_at(*await find(stage.pilot, "clockwise")).bgcolor.number

        assert await surface() == 52
        await stage.move("2 play G3 uno")
        assert await surface() == 22
        await see(stage.app, "│R3│G3")


async def test_an_opponent_holds_a_back_for_each_card():
    async with three().running((120, 40)) as stage:
        for name, cards in (("Chloé", 3), ("Boris", 2)):
            x, y = await find(stage.pilot, f"{cards} cards")
            rows = [row[x - 1 : x + 21] for row in shown(stage.app).split("\n")[y - 4 : y]]
            assert name in rows[-1] and "".join(rows).count("╭") == cards


@pytest.mark.parametrize("animations", [True, False])
async def test_a_banner_shows_for_a_moment_and_delays_no_key(animations):
    async with three(animations=animations).running() as stage:
        stop_the_clock(stage)
        await stage.move("2 play G3 uno")
        await see(stage.app, "Your turn")
        stop_the_clock(stage, 1e6 + 0.6)
        await until(lambda: has_letters(stage, "UNO!") == animations)
        await stage.press("enter")
        assert stage.steps[-1] == "0 play G1" and has_letters(stage, "UNO!") == animations
        stop_the_clock(stage, 1e6 + 2)
        await until(lambda: not has_letters(stage, "UNO!"))


def test_banners_take_turns_but_a_growing_stack_has_only_one():
    banners = Banners()
    for kind, text in (("stack", "+4"), ("stack", "+6"), ("knock_out", "Ana is out")):
        banners.add(Moment(kind, 0, text), 0)

    def at(now):
        canvas = Canvas(40, 1)
        banners.paint(canvas, canvas.whole, now)
        return "".join(canvas.cells[0]).strip(" ★")

    assert [at(BANNER_S * each) for each in (0.5, 1.5, 2.5)] == ["+6", "Ana is out", ""]


async def test_talk_shows_at_the_seat_and_then_stays_apart_from_the_moves():
    async with Stage(seats=4).running() as stage:
        stop_the_clock(stage)
        await stage.ask(1, Say("good luck"))
        await until(lambda: shown(stage.app).count("good luck") == 2)
        assert "good luck" in "".join(row[:16] for row in shown(stage.app).split("\n"))
        stop_the_clock(stage, 2e6)
        for number, (seat, move) in enumerate(scenes.moves_of_a_round(stage.table)):
            if number == 14:
                break
            await stage.ask(seat, MakeMove(stage.table.saved.decision, move))
        await stage.pilot.pause()
        assert shown(stage.app).count("good luck") == 1 and "sits down" not in shown(stage.app)


@pytest.mark.parametrize("size", [(40, 15), (72, 20), (80, 24)])
async def test_a_reaction_shows_at_its_senders_seat(size):
    async with three().running(size) as stage:
        stop_the_clock(stage)
        await stage.ask(1, React("applauds"))
        await see(stage.app, "\\o/")
        await stage.pilot.pause()
        seats = [row[:30] for row in shown(stage.app).split("\n")]
        y = next(y for y, row in enumerate(seats) if "Chloé" in row)
        assert "\\o/" in "".join(seats[y : y + 3])


async def test_a_phone_shows_every_score_in_play():
    stage, play = scenes.crowded()
    async with stage.app.run_test(size=(40, 15)) as pilot:
        await play(pilot)
        assert all(f" {47 * seat} " in shown(stage.app) for seat in range(10))


async def test_a_winning_team_is_in_large_letters_with_the_comma_of_chinese():
    hands, rules = ["R1", "G5 G6", "G3 B1", "Y1 Y2"], {"teams": True, "target": 1}
    stage = Stage(hands, set=rules, draw=PILE, language="zh")
    async with stage.running():
        await stage.move("0 play R1")
        await see(stage.app, large("Di、Boris", 99, 3)[2])


async def test_the_result_of_a_match_fits_80_by_24():
    stage, play = scenes.after_rounds(99, set={"target": 100})
    async with stage.app.run_test(size=(80, 24)) as pilot:
        await play(pilot)
        await pilot.pause()
        sheet = stage.screen.shown.scores
        assert sheet.ends_match and has_letters(stage, sheet.winner)
        for words in ("total", "Tonight", "Moment of the match", "╰───", "Deal checked"):
            assert words in shown(stage.app)


async def test_a_win_has_a_banner_for_a_moment():
    async with Stage(["R1 B2", "R5"], turn=1, animations=True).running() as stage:

        def paper():
            y = next(y for y, row in enumerate(shown(stage.app).split("\n")) if "█" in row)
            return stage.screen.get_style_at(4, y).bgcolor.number

        stop_the_clock(stage)
        await stage.move("1 play R5")
        await until(lambda: has_letters(stage, "Chloé") and paper() == 220)
        stop_the_clock(stage, 1e6 + 2)
        await until(lambda: paper() == 233)
