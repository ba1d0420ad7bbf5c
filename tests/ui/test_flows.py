"""The ways through the app, away from the table itself."""

import asyncio
from functools import partial
from random import Random

import pytest
from textual import events

from tools.harness.chance import random_match
from tools.harness.processes import free_port
from tools.harness.running import ON_LOOPBACK, until
from tools.harness.scenes import play_round
from tools.harness.stage import Stage, click_on, find, new_app, press, see, session_of, shown
from uno_protocol.rules import PRESETS, Rules
from uno_tui.controller.settings import name_dialog
from uno_tui.dialogs.stack import Item, choice, reading
from uno_tui.flows.port import show
from uno_tui.host.policies import UNATTENDED, WITH_SCREEN
from uno_tui.host.saved_table import TableOptions
from uno_tui.runtime.hosting.place import open_place
from uno_tui.runtime.hosting.table_config import TableConfig, TableToOpen
from uno_tui.storage.history import save_match
from uno_tui.storage.rules_files import find_rules
from uno_tui.storage.settings import Settings, load_settings
from uno_tui.text.lines import Paragraph
from uno_tui.ui.front_end import TextualFrontEnd
from uno_tui.ui.screens.table import TableScreen


async def test_the_first_run_offers_the_accounts_name_and_remembers_the_answer(monkeypatch):
    monkeypatch.setenv("LOGNAME", "ana")
    app = new_app(name=None)
    async with app.run_test() as pilot:
        await see(app, "call you")
        assert app.screen.query_one("Input").value == "Ana"
        await press(pilot, "backspace", "enter")
        await see(app, "A name needs at least one letter")
        await press(pilot, "Z", "tab", "o", "enter")
        await see(app, "Estadísticas")
    assert load_settings()[0] == Settings("Zo", "es")


async def test_a_quick_game_is_one_round_two_keys_away_and_can_be_resumed(monkeypatch):
    monkeypatch.setattr("socket.create_server", None)
    app = new_app(options=TableOptions("classic", Rules(), WITH_SCREEN, pace_s=60))
    async with app.run_test() as pilot:
        await see(app, "Play against bots")
        await press(pilot, "enter")
        await see(app, "Nova")
        await press(pilot, "enter")
        view = await until(lambda: session_of(app).guest.table.view)
        assert view.rules.scoring == "none" and session_of(app).is_local
        await press(pilot, "ctrl+c")
        await click_on(pilot, "Leave for now")
        await click_on(pilot, "Resume a table")
        await until(lambda: isinstance(app.screen, TableScreen))
        assert session_of(app).guest.table.view == view


async def test_the_owner_sets_up_the_table_by_mouse():
    async with Stage(seats=2, network=ON_LOOPBACK).running(dealt=False) as stage:
        pilot, saved = stage.pilot, stage.table.saved
        for text in ("add a bot", "hard", " rules ", "French, lowest wins", " length "):
            await click_on(pilot, text)
        await until(lambda: saved.rules.scoring == "none")
        assert (saved.preset, saved.seats[-1].level) == ("french-lowest", "hard")
        await click_on(pilot, " length ")
        await until(lambda: saved.rules == PRESETS["french-lowest"])
        for text in (" remove ", "Remove Pixel", "uno-tui --join"):
            await click_on(pilot, text)
        assert len(saved.seats) == 2
        assert stage.app.clipboard == f"uno-tui --join {stage.hosted.invite}"
        assert stage.app.clipboard in [row.strip() for row in shown(stage.app).split("\n")]


async def test_the_lobby_survives_any_size_and_a_change_of_length_keeps_the_scoring():
    stage = Stage(seats=2, network=ON_LOOPBACK, set={"scoring": "lowest"})
    async with stage.running(dealt=False):
        for size in ((1, 1), (2, 30), (72, 3), (80, 24)):
            await stage.pilot.resize_terminal(*size)
        await stage.press("do:length", "do:length")
        assert stage.table.saved.rules == Rules(scoring="lowest")


async def test_house_rules_are_edited_saved_and_picked_again():
    async with Stage(seats=2, preset="french").running(dealt=False) as stage:
        await stage.press("do:rules", "end", "enter")
        await see(stage.app, "Cards dealt")
        await stage.press("down", "left", "left", "pagedown", "up", "right")
        await stage.pilot.click(offset=(0, 0))  # Outside the editor, which keeps what was set.
        await see(stage.app, "set scoring to none")
        await stage.press("ctrl+u", "ctrl+s", "left", "ctrl+s")
        await see(stage.app, "Under what name?")
        await stage.press(*"ours", "enter")
        await see(stage.app, "Saved.")
        await stage.press("escape", "escape")
        assert stage.table.saved.rules == PRESETS["french"]
        await stage.press("do:rules")
        await click_on(stage.pilot, "ours")
        await see(stage.app, "• Everyone is dealt 5 cards.")
        await stage.press("do:rules")
        await see(stage.app, "▶ House rules")
        assert stage.guests[1].table.rules == find_rules("ours")[1] != PRESETS["french"]


async def test_a_pasted_command_joins_after_a_mistyped_one_is_explained(home):
    hosted = await open_place(
        TableToOpen(TableConfig(TableOptions("classic", Rules(), UNATTENDED, 0), ON_LOOPBACK))
    )
    next((home / "data/uno-tui/tables").glob("*.invite")).unlink()
    app = new_app("join")
    async with app.run_test() as pilot:
        await see(app, "Paste the invite")
        app.post_message(events.Paste(f"uno-tui --join {hosted.invite}"[:-3]))
        await press(pilot, "enter")
        await see(app, "cut short")
        app.post_message(events.Paste(str(hosted.invite)[-3:] + "\n"))
        await press(pilot, "enter")
        await see(app, "Di  you, owner")
    await hosted.close("for_good")


async def test_a_replay_steps_plays_jumps_and_changes_its_view():
    record = random_match(1)
    save_match(record, 0)
    app = new_app()
    async with app.run_test() as pilot:
        await click_on(pilot, "Past games")
        await click_on(pilot, "Ana, Boris")
        await see(app, f"round 1/{len(record.rounds)} · 0/")
        await pilot.pause()  # The log wraps its lines once it has been given its place.
        start = shown(app)
        await press(pilot, "right", "right", "left", "left")
        assert shown(app) == start
        await press(pilot, "v", "v")
        await see(app, "As Boris saw it")
        await press(pilot, "r", "down", "enter")
        await see(app, "round 2/")
        await press(pilot, "left")
        await see(app, "Round 1 goes to" if "You win" not in shown(app) else "You win round 1")
        await press(pilot, "space")
        await see(app, "The match goes to")


async def test_the_match_just_played_is_watched_at_its_table():
    stage = Stage(seats=3, set={"scoring": "none"})
    async with stage.running():
        pilot = stage.pilot
        await play_round(stage)
        await click_on(pilot, "watch the replay")
        await press(pilot, "right", *"quite a game", "enter")
        await see(stage.app, "Di: quite a game")
        assert "round 1/1 · 1/" in shown(stage.app)
        await press(pilot, "escape")
        await see(stage.app, "rematch")


KEYS = [
    *"dkucxtlwbargmv1234?é漢",
    *[
        "left",
        "right",
        "up",
        "down",
        "tab",
        "space",
        "enter",
        "enter",
        "enter",
        "enter",
        "escape",
        "escape",
        "pageup",
        "end",
    ],
]


@pytest.mark.parametrize("seed", range(4))
async def test_random_keys_clicks_and_resizes_never_crash(seed):
    dice, preset = Random(seed), list(PRESETS)[-1 - seed % 2]
    save_match(random_match(seed), 0)
    options = TableOptions(preset, PRESETS[preset], WITH_SCREEN, pace_s=0, level="easy")
    app = new_app(options=options, animations=True, language=("en", "fr", "ru")[seed % 3])
    async with app.run_test() as pilot:
        await until(lambda: "UNO" in shown(app) or "▶" in shown(app))
        if seed < 3:
            await press(pilot, "enter")
            await until(lambda: isinstance(app.screen, TableScreen))
            await press(pilot, "enter")
        for _ in range(300):
            if (roll := dice.random()) < 0.04:
                size = dice.choice(
                    [(1, 1), (12, 5), (40, 15), (72, 18), (80, 24), (131, 37), (200, 9), (30, 60)]
                )
                await pilot.resize_terminal(*size)
                await until(lambda size=size: app.size == size)
            elif roll < 0.2:
                # The foot of the home screen is where one quits.
                width, height = app.screen.size
                height = max(1, height - 2 * (len(app.screen_stack) < 3))
                x, y = dice.randrange(width), dice.randrange(height)
                await pilot.click(offset=(x, y))
            else:
                key = dice.choice(KEYS)
                await app.on_event(events.Key(key, key if len(key) == 1 else None))
                await until(app.keys.waiting.empty)
        await pilot.pause()
    assert not app.return_code and app.failure is None


@pytest.mark.parametrize("in_tmux", [False, True])
async def test_a_host_in_an_ssh_login_is_told_that_the_table_stops_with_it(monkeypatch, in_tmux):
    monkeypatch.setenv("SSH_CONNECTION", "127.0.0.1 50000 127.0.0.1 22")
    if in_tmux:
        monkeypatch.setenv("TMUX", "1")
    async with Stage(seats=2, network=ON_LOOPBACK).running(dealt=False) as stage:
        assert "This address works only on this machine." in shown(stage.app)
        assert ("The table stops when this SSH login does." in shown(stage.app)) != in_tmux


async def test_an_invite_that_wraps_is_selected_as_one_command():
    async with Stage(seats=2, network=ON_LOOPBACK).running((40, 15), dealt=False) as stage:
        pilot, invite = stage.pilot, str(stage.hosted.invite)
        assert invite not in shown(stage.app)
        start, below = await find(pilot, "uno-tui --join"), await find(pilot, "This address")
        await pilot.mouse_down(offset=start)
        await pilot.hover(offset=(38, below[1] - 1))
        await pilot.mouse_up(offset=(38, below[1] - 1))
        await until(lambda: stage.app.clipboard)
        assert stage.app.clipboard == f"uno-tui --join {invite}"
        await stage.press("ctrl+c")
        assert stage.app.screen is stage.screen and not stage.screen.selections


async def test_a_long_list_has_a_scrollbar_and_follows_the_wheel():
    async with Stage(seats=2).running((40, 15), dealt=False) as stage:
        await stage.press("do:rules")
        x, y = await find(stage.pilot, "Classic")
        assert stage.app.screen.query_one("Menu").show_vertical_scrollbar
        stage.app.post_message(events.MouseScrollDown(None, x, y, 0, 0, 0, False, False, False))
        await until(lambda: "▶ Classic" not in shown(stage.app))


async def test_the_home_screen_has_its_keys_on_a_russian_layout():
    app = new_app()
    async with app.run_test() as pilot:
        await see(app, "Play against bots")
        await press(pilot, "р")
        await see(app, "Get rid of your cards")


async def test_hosting_asks_where_and_comes_back_to_that_from_a_no_or_a_relay_that_is_down():
    app = new_app()
    app.profile.change(relays=(f"mqtt://127.0.0.1:{free_port()}",))
    async with app.run_test(size=(40, 15)) as pilot:
        for text in ("Host a table", "Anywhere"):
            await click_on(pilot, text)
        await see(app, "pgdn read on")
        await press(pilot, "pagedown", "pagedown")
        await see(app, "make a move")
        await press(pilot, "escape")
        await click_on(pilot, "Anywhere")
        assert not app.profile.settings.agreed_relays
        await click_on(pilot, "Use the relay")
        await see(app, "The relay 127.0.0.1")
        await press(pilot, "escape")
        await click_on(pilot, "On this network")
        await see(app, "Friends join with")


@pytest.mark.parametrize("gives_up", [False, True])
async def test_a_slow_connection_is_shown_and_can_be_given_up(gives_up):
    app, connected, results = new_app(), asyncio.Event(), []

    async def flow():
        results.append(await TextualFrontEnd(app).wait("Connecting…", connected.wait()))

    async with app.run_test() as pilot:
        await see(app, "Play against bots")
        app.run_flow(flow())
        await see(app, "Connecting…")
        await see(app, "esc back")
        await press(pilot, "escape") if gives_up else connected.set()
        await see(app, "Play against bots")
        assert await until(lambda: results) == [None if gives_up else True]


@pytest.mark.parametrize("is_hint", [False, True])
async def test_a_text_about_as_long_as_a_dialog_is_wide_keeps_its_last_word(is_hint):
    app = new_app()
    async with app.run_test(size=(40, 15)) as pilot:
        for length in range(28, 36):
            text = f"{'x' * length} end"
            as_hint = partial(choice, "UNO", [Item("a", "A", print, text)])
            as_text = partial(reading, "UNO", [Paragraph([(text, "text")])])
            app.run_worker(show(TextualFrontEnd(app), as_hint if is_hint else as_text))
            await see(app, "x" * min(length, 30))
            await see(app, "end")
            await press(pilot, "escape")


async def test_the_smallest_screen_shows_an_ssh_guest_both_the_question_and_their_way_back():
    app, way_back = new_app(), f"ssh -p 2222 {'t' * 32}@games.example"
    async with app.run_test(size=(40, 15)) as pilot:
        ask = partial(name_dialog, app.profile, "", print, way_back)
        app.run_worker(show(TextualFrontEnd(app), ask))
        await see(app, "call you?")
        await press(pilot, "Z", "o")
        for text in ("call you?", "Zo", "ssh -p 2222", "example"):
            await see(app, text)
