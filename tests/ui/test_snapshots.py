"""How every screen looks. After a change that is meant: pytest --snapshot-update, and look."""

import time
from functools import partial

import pytest

from tools.harness import scenes
from tools.harness.chance import random_match
from tools.harness.club_scene import as_club, give_a_past
from tools.harness.reviewed import careless_match
from tools.harness.running import ON_LOOPBACK
from tools.harness.stage import Stage, click_on, new_app, press, see
from tools.harness.visitors import app_in, hall_of
from uno_protocol.address import Address
from uno_protocol.requests import AddBot
from uno_tui.storage.history import save_match

PHONE, USUAL, ROOMY, HUGE = (40, 15), (80, 24), (120, 36), (200, 60)


@pytest.fixture
def compare(snap_compare):
    time.tzset()

    def compare(app, size, before, keys=()):
        async def run(pilot):
            await before(pilot)
            await pilot.pause()
            # A log's scrollbar lags behind its rows, by as much as the timing of updates has it.
            for panel in app.screen.query("PlayView LogPanel"):
                panel._lay_out()
            await press(pilot, *keys)

        assert snap_compare(app, terminal_size=size, run_before=run)

    return compare


TABLES = {
    "phone": (scenes.mid_round, PHONE, {}),
    "usual": (scenes.mid_round, USUAL, {}),
    "roomy": (scenes.mid_round, ROOMY, {}),
    "huge": (scenes.mid_round, HUGE, {}),
    "french": (scenes.mid_round, USUAL, {"language": "fr"}),
    "russian": (scenes.mid_round, USUAL, {"language": "ru"}),
    "french-phone": (scenes.mid_round, PHONE, {"language": "fr"}),
    "russian-phone": (scenes.mid_round, PHONE, {"language": "ru"}),
    "chinese": (scenes.flipped, USUAL, {"language": "zh"}),
    "ascii": (scenes.mid_round, USUAL, {"ascii": True}),
    "light": (scenes.mid_round, USUAL, {"theme": "light"}),
    "sixteen": (scenes.mid_round, USUAL, {"theme": "sixteen"}),
    "plain": (scenes.mid_round, USUAL, {"theme": "plain"}),
    "crowded-phone": (scenes.crowded, PHONE, {}),
    "crowded": (scenes.crowded, USUAL, {}),
    "flip-light": (partial(scenes.flipped, moves=()), USUAL, {}),
    "flip-dark": (scenes.flipped, USUAL, {}),
    "flip-dark-roomy": (scenes.flipped, ROOMY, {}),
    "flip-dark-sixteen": (scenes.flipped, USUAL, {"theme": "sixteen"}),
    "no-mercy": (scenes.merciless, USUAL, {}),
    "no-mercy-phone": (scenes.merciless, PHONE, {}),
    "duel": (scenes.duel, USUAL, {}),
    "banner": (scenes.moment, USUAL, {}),
    "banner-phone": (scenes.moment, PHONE, {}),
    "crowded-huge": (scenes.crowded, HUGE, {}),
}


@pytest.mark.parametrize(("scene", "size", "looks"), TABLES.values(), ids=TABLES)
def test_table(compare, scene, size, looks):
    stage, play = scene(**looks)
    compare(stage.app, size, play)


@pytest.mark.parametrize(
    "keys",
    ["right right right enter", "f1", "escape", "ctrl+c", "h i", "escape end up up enter"],
    ids=["colour", "help", "menu", "leave", "chat", "settings"],
)
def test_over_the_table(compare, keys):
    stage, play = scenes.mid_round()
    compare(stage.app, USUAL, play, keys.split())


@pytest.mark.parametrize(
    ("rounds", "size", "table"),
    [
        (1, USUAL, {}),
        (1, PHONE, {}),
        (99, ROOMY, {"set": {"target": 250}}),
        (99, USUAL, {"set": {"target": 250}}),
        (1, USUAL, {"preset": "russian"}),
    ],
    ids=["round", "phone", "match", "match-usual", "forfeit"],
)
def test_scores(compare, rounds, size, table):
    stage, play = scenes.after_rounds(rounds, **table)
    compare(stage.app, size, play)


@pytest.mark.parametrize(
    ("size", "keys"),
    [
        (USUAL, ""),
        (PHONE, ""),
        (USUAL, "do:rules"),
        (USUAL, "do:rules end enter down down down right"),
        (USUAL, "do:elsewhere"),
    ],
    ids=["usual", "phone", "rules", "editor", "elsewhere"],
)
def test_lobby(compare, size, keys):
    stage = Stage(seats=3, preset="french", set={"stacking": "same"}, network=ON_LOOPBACK)

    async def gather(pilot):
        await stage.gather()
        session = stage.session
        session.invite = session.invite._replace(address=Address("192.168.1.20", 8660))
        stage.hosted.network.embedded.port = 8660
        await stage.ask(0, AddBot("hard"))

    compare(stage.app, size, gather, keys.split())


@pytest.mark.parametrize(
    ("name", "keys", "until"),
    [
        (None, "", "call you"),
        ("Ana", "", "Past games"),
        ("Ana", "down down enter", "Paste the invite"),
        ("Ana", "down down down enter", "you won"),
        ("Ana", "down down down down enter", "Best streak"),
    ],
    ids=["name", "home", "join", "past", "statistics"],
)
def test_from_home(compare, monkeypatch, name, keys, until):
    monkeypatch.setenv("LOGNAME", "ana")
    for seed in range(5):
        save_match(random_match(seed), 0)

    async def go(pilot):
        await see(pilot.app, "Past games" if name else until)
        await pilot.press(*keys.split())
        await see(pilot.app, until)

    compare(new_app(name=name), USUAL, go)


@pytest.mark.parametrize("keys", ["right " * 6, "right " * 6 + "v"], ids=["open", "one-seat"])
def test_replay(compare, keys):
    app = new_app("replay", record=random_match(1))
    compare(app, USUAL, lambda pilot: see(app, "replay"), keys.split())


@pytest.mark.parametrize(
    ("size", "keys"),
    [(USUAL, ""), (PHONE, ""), (USUAL, "enter")],
    ids=["usual", "phone", "mistake"],
)
def test_review_from_past_games(compare, size, keys):
    save_match(careless_match(), 0)
    app = new_app(name="Ana")

    async def go(pilot):
        await click_on(pilot, "Past games")
        await see(app, "r review")
        await press(pilot, "r")
        await see(app, "3 choices")

    compare(app, size, go, keys.split())


@pytest.mark.parametrize("size", [USUAL, PHONE], ids=["usual", "phone"])
@pytest.mark.parametrize(
    ("keys", "until"),
    [
        ("", "Members"),
        ("enter", "Rating"),
        ("down enter", "From "),
        ("down down enter", "Choose one"),
        ("down down down enter", "you, host"),
    ],
    ids=["club", "standings", "rating", "matches", "members"],
)
def test_club(compare, size, keys, until):
    stage = as_club(Stage(seats=3))

    async def go(pilot):
        await stage.gather()
        give_a_past(stage)
        await press(pilot, "do:club")
        await see(pilot.app, "Members")
        await press(pilot, *keys.split())
        await see(pilot.app, until)

    compare(stage.app, size, go)


HALLS = {
    "two": (2, USUAL, "", {}),
    "two-phone": (2, PHONE, "", {}),
    "four-russian": (4, USUAL, "down", {"language": "ru"}),
    "five-huge": (5, HUGE, "", {}),
    "hundred": (100, USUAL, "down down", {}),
    "hundred-phone": (100, PHONE, "up", {"language": "fr"}),
    "hundred-roomy": (100, ROOMY, "", {}),
    "ascii": (3, USUAL, "down", {"ascii": True, "theme": "plain"}),
    "table-phone": (3, PHONE, "up enter", {}),
}


@pytest.mark.parametrize(("tables", "size", "keys", "looks"), HALLS.values(), ids=HALLS)
def test_hall(compare, tables, size, keys, looks):
    app, enter = app_in(hall_of(tables), **looks)
    compare(app, size, enter, keys.split())
