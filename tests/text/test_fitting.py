"""On the smallest screen, nothing that the game says is cut off, in any language.

Each scene is set up once and then seen in every language, which is much quicker than an app each.
"""

import re
from functools import partial

import pytest
from rich.cells import cell_len
from textual.geometry import Offset

from tools.harness import scenes
from tools.harness.chance import random_match
from tools.harness.running import ON_LOOPBACK
from tools.harness.seated import PILE
from tools.harness.stage import Stage, new_app, press, see, shown
from uno_protocol.cards import ALL_CARDS
from uno_tui.controller.board import faces
from uno_tui.controller.intents import Press
from uno_tui.languages import LANGUAGES
from uno_tui.storage.history import save_match
from uno_tui.text.language import _, speak
from uno_tui.text.layout import wrap
from uno_tui.text.lines import text_of
from uno_tui.text.refusals import CLASHES, REFUSALS
from uno_tui.ui.screens.table import TableScreen
from uno_tui.ui.table.canvas import Canvas
from uno_tui.ui.table.cards import SMALL, paint_card
from uno_tui.ui.widgets.text import Text

PHONE = (40, 15)


def squashed(text):
    return re.sub(r"\s", "", text)


def cut_off(app):
    """All that the top screen would say, and does not say in full."""
    screen = app.screen
    rows = [strip.text for strip in screen._compositor.render_strips()]
    meant = [_("Say something…"), _("Hand the table to…")]
    faults = [row for row in rows if "…" in row and not any(each in row for each in meant)]
    faults += [row for row in rows if cell_len(row) != PHONE[0]]
    for widget in screen.query(Text):
        if widget.region and widget.visible:
            faults += map(text_of, widget._rows(widget.size.width)[widget.size.height :])
    if isinstance(screen, TableScreen):
        display = screen.shown
        said = [text_of(display.feedback or display.alert or display.prompt)]
        if display.question:
            said = [display.question.title]
        faults += [text for text in said if squashed(text) not in squashed("".join(rows))]
    return faults


async def look_in_every_language(pilot, table, keys=()):
    """Change the language under the screen that is showing, and press `keys` after each."""
    app, faults, seen = pilot.app, {}, set()
    for language in LANGUAGES:
        app.profile.change(language=language)
        speak(language)
        table.send(Press(""))
        await press(pilot, *keys)
        seen.add(shown(app))
        faults[language] = cut_off(app)
    assert faults == {language: [] for language in LANGUAGES}
    assert len(seen) == len(LANGUAGES)


def dealt(hands, *moves, **more):
    stage = Stage(hands, draw=PILE, **more)

    async def play(pilot):
        await stage.deal()
        await stage.move(*moves)

    return stage, play


def lobby():
    stage = Stage(seats=3, network=ON_LOOPBACK)
    return stage, lambda pilot: stage.gather()


TABLES = {
    "turn": (
        partial(dealt, ["W W+4 R2", "R5 Y1", "G5 B1"]),
        ["", "f1", "escape do:scores", "escape escape", "end up up enter"],
    ),
    "colour": (partial(dealt, ["W W+4 R2", "R5 Y1"]), ["home right enter"]),
    "challenge": (partial(dealt, ["R2 G2", "W+4 Y1 Y3"], "1 play W+4 Y", turn=1), [""]),
    "crowded": (scenes.crowded, [""]),
    "flip": (scenes.flipped, ["", "do:backs"]),
    "no-mercy": (scenes.merciless, [""]),
    "banner": (scenes.moment, [""]),
    "scores": (partial(scenes.after_rounds, 1), [""]),
    "forfeit": (partial(scenes.after_rounds, 1, preset="russian"), ["", "enter"]),
    "lobby": (
        lobby,
        [
            "",
            "do:add_bot",
            "escape do:elsewhere",
            "escape do:rules",
            "end enter",
            "down down down down",
        ],
    ),
}


@pytest.mark.parametrize(("scene", "visits"), TABLES.values(), ids=TABLES)
async def test_at_a_table(scene, visits):
    stage, play = scene()
    async with stage.app.run_test(size=PHONE) as pilot:
        await play(pilot)
        for keys in visits:
            before = shown(stage.app)
            await press(pilot, *keys.split())
            assert not keys or shown(stage.app) != before
            await look_in_every_language(pilot, stage.screen)
        await stage.send_guests_home()


async def test_on_leaving():
    stage = Stage(seats=2)
    async with stage.running(PHONE):
        await stage.press("ctrl+c")
        await look_in_every_language(stage.pilot, stage.screen, ["escape", "ctrl+c"])


@pytest.mark.parametrize("language", LANGUAGES)
async def test_away_from_a_table(language):
    speak(language)
    save_match(random_match(1), 0)
    app = new_app(language=language)
    async with app.run_test(size=PHONE) as pilot:
        for keys, awaited in [
            ("", "Past games"),
            ("end up up enter", "close"),
            ("escape up enter", "copy the result"),
            ("enter", "view"),
        ]:
            await press(pilot, *keys.split())
            await see(app, _(awaited))
            assert cut_off(app) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_refusal_of_a_move_fits_the_two_rows_of_the_prompt(language):
    speak(language)
    texts = [_(text, limit=200) for code, text in REFUSALS.items() if code not in CLASHES]
    assert [text for text in texts if len(wrap([(text, "text")], PHONE[0] - 2)) > 2] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_card_keeps_its_frame(language):
    speak(language)
    for face in faces(ALL_CARDS):
        canvas = Canvas(SMALL.width + 2, SMALL.height)
        paint_card(canvas, Offset(0, 0), SMALL, face)
        assert [cell_len("".join(row).rstrip()) for row in canvas.cells] == [7] * 5, face
        assert face.label in "".join(canvas.cells[1])
