"""`make picture`: the docs' pictures, taken of the real screens and the real page."""

import asyncio
import os
import shutil
import sys
import tempfile
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path

from tools.harness import scenes
from tools.harness.processes import home_at
from tools.harness.stage import Stage, see
from tools.harness.visitors import app_in, hall_of
from tools.harness.web import Pages, WebTable, chromium
from tools.svg import shapes_on, svg_of
from uno_protocol.requests import MakeMove, Say
from uno_tui.controller.intents import Press

RECORDING = 120, 36
RECORDED_MOVES = 11
HALL = 100, 26


class Recorder:
    """Moves the app's clock by hand, so that the recording is the same on any machine."""

    def __init__(self, stage):
        self.stage, self.frames, self.now = stage, [], 1e6
        stage.app.clock = lambda: self.now

    async def hold(self, *durations):
        for seconds in durations:
            self.stage.screen.send(Press(""))
            await self.stage.pilot.pause(0.3)  # Longer than a frame of any animation.
            self.frames.append((shapes_on(self.stage.app), seconds))
            self.now += seconds


@asynccontextmanager
async def seeded_match(animations):
    stage = Stage(seats=4, set={"target": 200, "stacking": "same"}, animations=animations)
    async with stage.running(RECORDING):
        yield stage


async def record_game(path):
    """The end of a match. It is played twice, the first time to count its moves."""
    async with seeded_match(animations=False) as stage:
        moves = 0
        async for seat, move in scenes.moves_of_a_match(stage):
            await stage.ask(seat, MakeMove(stage.table.saved.decision, move))
            moves += 1
    async with seeded_match(animations=True) as stage:
        recorder, moves_left = Recorder(stage), count(moves, -1)
        async for seat, move in scenes.moves_of_a_match(stage):
            left = next(moves_left)
            if left >= RECORDED_MOVES:
                recorder.now += 10
            if left == RECORDED_MOVES - 2:
                await stage.ask(1, Say("somebody stop them!"))
            if left <= RECORDED_MOVES:
                await recorder.hold(0.7)
            await stage.ask(seat, MakeMove(stage.table.saved.decision, move))
            if 1 < left <= RECORDED_MOVES:
                await recorder.hold(0.06, 0.06, 0.13, 0.3)
        await see(stage.app, "Deal checked")
        await recorder.hold(*[0.16] * 8, 5)
    path.write_text(svg_of(recorder.frames, RECORDING), encoding="utf-8")


async def draw_hall(path):
    app, enter = app_in(hall_of(4))
    async with app.run_test(size=HALL) as pilot:
        await enter(pilot)
        await see(app, "give me two minutes")
        path.write_text(svg_of([(shapes_on(app), 1)], HALL), encoding="utf-8")


async def photograph_phone(path, home):
    async with chromium(home) as browser, Pages(browser) as pages:

        def sit(link, name):
            return pages.sit(link, name, device_scale_factor=1.5, color_scheme="dark")

        async with WebTable(sit, **scenes.MID_ROUND).running() as table:
            await scenes.play_to_mid_round(table)
            await table.page.get_by_text("Your turn").first.wait_for()
            await table.page.locator(".banner").wait_for(state="detached")
            await table.page.screenshot(path=path)


def main(folder):
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(home_at(home))
        asyncio.run(record_game(folder / "game.svg"))
        asyncio.run(draw_hall(folder / "hall.svg"))
        if shutil.which("chromium-headless-shell"):
            asyncio.run(photograph_phone(folder / "phone.png", home))
        else:
            print("phone.png is left as it was: it needs chromium-headless-shell.", file=sys.stderr)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
