"""Playing at the table, by keyboard and by mouse."""

import re
from itertools import product
from random import Random

import pytest
from rich.cells import cell_len
from textual import events

from tools.harness.running import ON_LOOPBACK, until
from tools.harness.scenes import crowded
from tools.harness.seated import PILE
from tools.harness.stage import Stage, click_on, find, see, shown
from uno_protocol.events import seen_by
from uno_protocol.requests import HandToBot, MakeMove, Say
from uno_protocol.table import Said
from uno_tui.bots.easy import easy
from uno_tui.controller.intents import Press
from uno_tui.engine import view_of
from uno_tui.runtime.hosting.table_config import unfinished_tables
from uno_tui.text.cards import label
from uno_tui.ui.screens.table import TableScreen
from uno_tui.ui.widgets.bars import TitleBar

OTHERS = ["Y1 Y2 Y4", "G1 G2 G4"]


def at_table(hand, others=OTHERS, **more):
    return Stage([hand, *others], **{"draw": PILE} | more)


def under_cursor(stage):
    return stage.view.hand[stage.screen.shown.board.cursor]


async def test_a_card_that_does_not_fit_says_why_and_changes_nothing():
    async with at_table("R1 B1 W+4", preset="russian").running() as stage:
        await stage.press("right", "enter")
        await see(stage.app, "matches neither the colour nor the top card")
        await stage.press("right", "enter")
        await see(stage.app, "No +4 while you hold a card of the colour")
        await stage.pilot.click(offset=await find(stage.pilot, "↓ draw"))
        await see(stage.app, "must play it")
        assert stage.steps == []


@pytest.mark.parametrize("size", [(40, 15), (64, 24), (80, 24), (131, 37)])
async def test_every_card_of_an_overlapping_hand_shows_its_label(size):
    hand = "R+2 Y+2 G+2 B+2 R1 Y2 G3 B4" + " R5 Y6 G7 B8 R9 Y0" * (size[0] > 40)
    async with at_table(hand, discard="RS").running(size) as stage:
        for _ in hand.split():
            await stage.press("right")
            assert all(card in shown(stage.app) for card in hand.split())


async def test_a_challenge_shows_the_hand():
    async with at_table("B1 B2", ["Y1 Y2", "W+4 R9 G2"], turn=2).running() as stage:
        await stage.move("2 play W+4 G")
        await see(stage.app, "+4 owed")
        await stage.press("right", "enter")
        await see(stage.app, "The hand of Boris")
        assert "R9" in shown(stage.app) and "Boris bluffed" in shown(stage.app)


async def test_a_seven_asks_whom_to_swap_with():
    async with at_table("R7 B1 B2", preset="party").running() as stage:
        await stage.press("enter")
        await see(stage.app, "Swap hands with")
        await stage.press("down", "enter")
        await until(lambda: stage.steps)
        assert stage.steps == ["0 play R7 swap 2"]


@pytest.mark.parametrize(
    "burst", ["ctrl+c down escape enter", "escape enter", "escape escape enter", "enter left enter"]
)
async def test_keys_typed_ahead_of_a_dialog_or_after_it_play_no_card(burst):
    async with at_table("R1 R5 R7 B1", preset="party").running() as stage:
        await stage.press(*(["right", "right"] if burst.startswith("enter") else []))
        stage.app.clock = lambda: 1e6
        for key in burst.split():
            stage.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await stage.press("f2")
        assert stage.steps == []
        assert len(stage.app.screen_stack) <= 3


async def test_the_swap_dialog_closes_when_someone_jumps_in():
    async with at_table("R7 B1 B2", ["Y1 Y2", "R3 G1 G2"], preset="party").running() as stage:
        await stage.press("enter")
        await see(stage.app, "Swap hands with")
        await stage.move("2 play R3")
        await until(lambda: stage.app.screen is stage.screen)


async def test_leaving_for_now_keeps_the_table_even_if_the_match_ends_meanwhile():
    async with at_table("B1", ["R1"], turn=1, set={"scoring": "none"}).running() as stage:
        await stage.press("ctrl+c")
        await see(stage.app, "Leave for now")
        await stage.move("1 play R1")
        await stage.pilot.press("down", "enter")
        await until(lambda: not stage.app.is_running)
    assert unfinished_tables() and stage.guests[1].client.farewell is None


async def test_a_half_typed_line_outlasts_the_round_and_a_resize():
    async with at_table("B1 B2", ["R1", "G1"], turn=1).running() as stage:
        await stage.press("n", "o")
        await stage.move("1 play R1")
        await stage.pilot.resize_terminal(40, 15)
        await stage.press("o", "enter")
        assert Said("Di", "noo") in [entry.what for entry in stage.table.saved.log]


@pytest.mark.parametrize("size", [(40, 15), (80, 24), (140, 40)])
async def test_players_text_stays_text(size):
    names = ["[b]Di[/x]", "漢字漢字漢字漢字", "\u202eعلي\x1b[2J", "👩‍👩‍👧 e\u0301\ufe0f{name}"]
    async with Stage(["R1 B1", *OTHERS, "B5"], names=names).running(size) as stage:
        await stage.ask(1, Say("[@click=app.quit]{0}\x1b]2;x\x07漢" + "字" * 60))
        await stage.pilot.pause()
        text = shown(stage.app)
        assert "[b]Di[/x]" in text and "字字" in text
        assert not set(text.replace(names[3].split()[0], "")) & set("\x1b\x07\u202e\u200d\ufe0f")
        assert {cell_len(row) for row in text.split("\n")} == {size[0]}


async def test_any_key_takes_the_seat_back_and_makes_no_move():
    async with at_table("R1 B1 B2", turn=1).running() as stage:
        await stage.ask(0, HandToBot(stage.table.saved.seats[0].id))
        await see(stage.app, "A bot is playing for you")
        stage.app.clock = lambda: 1e6
        await stage.press("enter")
        assert not stage.table.saved.seats[0].stand_in and stage.steps == []


async def test_on_a_slow_link_a_move_shows_as_on_its_way_and_is_sent_once():
    async with at_table("RS R1 B1").running() as stage:
        link = stage.guests[0].link
        listeners, link.listeners = link.listeners, {}
        await stage.pilot.press("enter", "right", "enter", "down", "enter")
        await see(stage.app, "Your move is on its way")
        link.listeners = listeners
        await stage.settle()
        assert stage.steps == ["0 play R1"]


async def test_the_turn_timer_is_shown():
    async with at_table("R1 B1 B2", turn_s=900).running() as stage:
        assert any(f"{seconds} s" in shown(stage.app) for seconds in range(800, 901))


async def test_the_bell_and_the_title_call_a_player_who_is_elsewhere(monkeypatch):
    async with at_table("R1 B1 B2", ["Y1 Y2", "R9 G1 G2"], turn=2).running() as stage:
        rung = []
        monkeypatch.setattr(stage.app, "_write", rung.append)
        stage.app.app_focus = False
        await stage.move("2 play R9")
        await stage.pilot.pause()
        assert rung == ["\a", "\x1b]777;notify;UNO;Your turn\a", "\x1b]2;Your turn - UNO\a"]


async def test_leaving_a_live_match_asks_first():
    async with at_table("R1 B1 B2").running() as stage:
        await stage.press("ctrl+c")
        await see(stage.app, "Leave the table?")
        await stage.press("enter")
        assert stage.app.screen is stage.screen


async def test_the_language_switches_in_the_game_log_and_all():
    async with at_table("R1 B1 B2").running() as stage:
        await stage.press("enter", "escape", "end", "up", "up", "enter")
        await see(stage.app, "Language")
        await stage.press("left", "left", "escape", "escape")
        await see(stage.app, "к1")
        assert "plays" not in shown(stage.app)


async def test_an_animation_shows_the_card_in_flight_and_delays_nothing():
    async with at_table(
        "R1 B1 B2", ["Y1 Y2", "R9 G1 G2"], turn=2, animations=True
    ).running() as stage:
        now = 1e6
        stage.app.clock = lambda: now
        await stage.move("2 play R9")
        await until(lambda: shown(stage.app).count("R9") > 3)
        in_flight = shown(stage.app)
        await stage.press("right")
        assert "Your turn" in in_flight and under_cursor(stage) == "B1"
        now += 1
        await until(lambda: shown(stage.app).count("R9") < in_flight.count("R9"))


async def by_keys(stage):
    await stage.press(*["space"] * (len(stage.view.hand) == 2))
    await stage.press("enter")
    if "Which colour?" in shown(stage.app):
        await stage.press("enter")


async def by_mouse(stage):
    view = stage.view
    if len(view.hand) == 2 and view.fits:
        await click_on(stage.pilot, "space UNO")
    if view.fits:
        await click_on(
            stage.pilot,
            label(view.fits[0]).ljust(3) if view.fits[0].colour else label(view.fits[0]),
            last=True,
        )
    elif view.phase != "colour":
        await click_on(stage.pilot, "↓ draw", last=True)
    await stage.pilot.pause()
    if "Which colour?" in shown(stage.app):
        await click_on(stage.pilot, "3 green")
    await stage.settle()


@pytest.mark.parametrize("play", [by_keys, by_mouse])
async def test_a_whole_round(play):
    async with Stage(seats=3, set={"hand_size": 5}).running() as stage:
        table, dice = stage.table, Random(2)
        while table.saved.stage == "play":
            seat, decision = table.state.turn, table.saved.decision
            if seat == 0:
                await stage.pilot.pause()
                await play(stage)
            else:
                move = easy(view_of(table.state, seat), seen_by(seat, table.events), dice)
                await stage.ask(seat, MakeMove(decision, move))
            assert table.saved.decision > decision, shown(stage.app)
        await see(stage.app, "Deal checked.")
        await click_on(stage.pilot, "▶next round")
        await see(stage.app, "Waiting for Chloé, Boris")


async def test_two_lines_and_a_correction_in_one_burst_arrive_as_typed():
    async with at_table("R1 B1").running() as stage:
        for key in [*"helx", "backspace", *"lo", "enter", *"Да", "enter"]:
            stage.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await see(stage.app, "Di: Да")
        assert "Di: hello" in shown(stage.app)


async def test_the_wheel_scrolls_what_is_under_it():
    async def wheel_up_on(text):
        x, y = await find(stage.pilot, text)
        stage.app.post_message(events.MouseScrollUp(None, x, y, 0, 0, 0, False, False, False))

    async with at_table("R1 R2 R4").running() as stage:
        for seat, number in product(range(3), range(5)):
            await stage.ask(seat, Say(f"line {seat}.{number}"))
        stage.app.clock = lambda: 1e6  # What was said has left the seats.
        await stage.press("home")
        await wheel_up_on("line 2.4")
        await until(lambda: "line 2.4" not in shown(stage.app))
        log = stage.screen.query_one("PlayView LogPanel")
        assert under_cursor(stage) == "R1" and log.show_vertical_scrollbar
        await wheel_up_on("clockwise")
        await until(lambda: under_cursor(stage) == "R4")


async def test_up_and_down_move_between_the_rows_of_a_large_hand():
    stage, play = crowded()
    async with stage.app.run_test(size=(40, 24)) as stage.pilot:
        await play(stage.pilot)
        await stage.press("down", "down", "up")
        assert (
            stage.screen.shown.board.cursor
            == stage.screen.query_one("TableCanvas").cards_across + 2
        )


async def test_an_error_in_drawing_an_update_is_not_swallowed(monkeypatch):
    with pytest.raises(ZeroDivisionError):
        async with at_table("R1 B1").running() as stage:
            monkeypatch.setattr(TitleBar, "show", lambda *arguments: 1 / 0)
            stage.guests[1].ask(Say("hello"))
            await until(lambda: stage.app.return_code)


async def test_a_key_that_comes_before_the_screen_is_built_breaks_nothing(monkeypatch):
    compose = TableScreen.compose

    def hasty(screen):
        screen.send(Press("tab"))
        return compose(screen)

    monkeypatch.setattr(TableScreen, "compose", hasty)
    async with Stage(seats=2, network=ON_LOOPBACK).running(dealt=False) as stage:
        await see(stage.app, "uno-tui --join")


async def test_on_a_phone_the_scores_can_be_seen_and_no_dialog_hides_the_prompt_or_the_clock():
    async with at_table("R1 B1", scores=[12, 345, 6], turn_s=900).running((40, 15)) as stage:
        for keys, text in (("down right right enter", "345 points"), ("f1", "Get rid of")):
            await stage.press(*keys.split())
            await see(stage.app, text)
            first, second = stage.app.screen._compositor.render_strips()[-2:]
            assert re.fullmatch(r" *Your turn: play red.* or a wild\. *", first.text)
            assert re.fullmatch(r"\s*\d+\ss *", second.text)
            await stage.press("escape")
