"""The evening round the table: talk, the tally, and what its owner and its host can do."""

from unittest.mock import DEFAULT, AsyncMock

import pytest
from msgspec.structs import replace

from tools.harness.running import ON_LOOPBACK, until
from tools.harness.scenes import play_round
from tools.harness.seated import Seated, seated
from uno_protocol.events import WentOut
from uno_protocol.requests import React, Say
from uno_protocol.table import Entry, Timing
from uno_tui.client.client import NewEntry
from uno_tui.controller.controller import Controller
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Bell, Copy, Leave, Notify
from uno_tui.controller.intents import Do
from uno_tui.controller.profile import Medium, Profile
from uno_tui.controller.situation import Situation
from uno_tui.storage.settings import Settings
from uno_tui.text.lines import text_of
from uno_tui.text.share import moment_line


def shown(view, language="en", **settings):
    """A controller that has been given a view of the test's making."""
    controller = Controller(Profile(Settings(language=language, **settings), Medium.TERMINAL))
    controller.update(Situation(view), [], 0)
    return controller


async def from_menu(table, *options):
    await table.do("menu")
    for option in options:
        await table.answer(option)


async def test_a_turn_starts_on_a_card_that_fits_and_digits_choose_among_those():
    async with seated("Y1 G9 G9 B1 B9 W", ["Y1 Y2", "R9 G1 G2"], turn=2) as table:
        await table.press("home")
        await table.move("2 play R9")
        board = table.display.board
        assert board.cursor == 1 and [card.key for card in board.hand] == [
            *["", "1", "", ""],
            *"23",
        ]
        await table.press("2", "enter")
        assert table.steps[-1] == "0 play B9"


async def test_chat_and_reactions_show_at_the_seat_for_a_while_and_a_mention_rings():
    async with seated("R1 B1", turn=1) as table:
        table.now = 1e6
        await table.ask(1, Say("a dip in the dice"))
        await table.ask(2, React("laughs"))
        await table.press("f4")
        assert [seat.says for seat in table.display.board.seats] == [
            "\\o/",
            "a dip in the dice",
            ":D",
        ]
        table.now += 5
        assert not any(seat.says for seat in table.display.board.seats) and not table.effects
        await table.ask(1, Say("your go soon, di!"))
        assert table.effects == [Bell()]


async def test_bots_make_the_same_rare_remarks_to_each_reader_unless_told_not_to():
    async with seated("R1 B1") as table:
        view = table.guests[0].table
    view = replace(view, seats=(*view.seats[:2], replace(view.seats[2], kind="bot")))
    news = [NewEntry(Entry(n, WentOut(1 + n % 2)), view.names) for n in range(200)]

    def remarks(**settings):
        controller = shown(view, **settings)
        controller.update(Situation(view), news, 0)
        return [entry for entry in controller.display(0).log if entry.kind == "chat"]

    english, french = remarks(), remarks(language="fr")
    assert 5 < len(english) < 35 and {entry.line[0][0] for entry in english} == {"Boris: "}
    assert [entry.id for entry in english] == [entry.id for entry in french]
    assert english[0].line[-1] != french[0].line[-1] and remarks(remarks=False) == []


async def test_an_idle_player_is_marked_nudged_and_handed_to_a_bot():
    async with seated("R1 B1 B2", ["R5 Y1 Y2", "G1 G2"], turn=1) as table:
        chloe = table.controller_for(table.guests[1])
        chloe.take_effects()
        table.now = 19
        assert ActionId.NUDGE not in table.offered
        table.now = 1e6
        assert table.display.board.seats[1].status == "idle"
        await table.do("nudge")
        assert chloe.take_effects() == [Notify("Your turn"), Bell(insistent=True)]
        await table.do("hand_to_bot")
        await until(lambda: table.steps == [" 1 play R5"])


async def test_a_result_has_the_tally_can_be_copied_and_is_recalled_on_leaving():
    async with seated("R1", set={"scoring": "none"}) as table:
        await table.press("enter")
        assert table.display.standings == (), "after one round it would repeat the ranking"
        # A staged hand is not that of the deal, so the check has the last line.
        await until(lambda: "does not check out" in table.logged[-1])
        assert table.logged[-2] == "Di goes out!"
        await table.do("to_lobby")
        (tally,) = table.display.standings
        assert (tally.title, tally.rows[0]) == ("Tonight", ("Di", "1/1", "1"))
        await table.binding.close(Leave())
        assert table.binding.parting_words == "Matches won tonight: Di 1, Chloé 0, Boris 0."


async def test_one_key_copies_the_result():
    async with Seated(seats=2, set={"scoring": "none", "hand_size": 2}).running() as table:
        await play_round(table)
        sheet = table.display.scores
        assert sheet.ends_match and sheet.winner == sheet.rows[0].name
        assert sheet.moment == moment_line(table.guests[0].record)
        await table.do("copy_result")
        assert (
            isinstance(copied := table.effects[-1], Copy)
            and sheet.winner in copied.text.splitlines()[1]
        )
        await table.press("enter")
        await until(lambda: table.display.board)
        await play_round(table)
        assert [each.title for each in table.display.standings] == ["Tonight"]


async def test_the_owner_sets_the_timing_only_by_applying_it():
    async with seated("R1 B1") as table:
        await from_menu(table, "timing", "turn_s")
        await table.answer("turn_s", "30.0")
        await table.answer("pace_s", "nan")
        assert table.guests[1].table.timing == Timing(0, None)
        await table.answer("use")
        assert table.guests[1].table.timing == Timing(0, 30) and table.display.question is None


async def test_the_owner_calls_the_last_round_stops_the_match_and_hands_the_table_on():
    async with seated("R1 B1") as table:
        await from_menu(table, "last")
        assert table.display.title == "Classic · round 1 · the last"
        await from_menu(table, "lobby")
        assert table.display.stage == "play"
        await table.answer("lobby")
        chloe = table.guests[1].table.you
        await from_menu(table, "people", f"owner {chloe}", f"owner {chloe}")
        assert table.display.stage == "lobby" and table.guests[0].table.owner == chloe


async def test_a_guest_is_told_who_hosts_and_an_owner_cannot_remove_them():
    async with Seated(seats=2).running(dealt=False) as table:
        view = table.guests[1].table
    controller = shown(replace(view, owner=view.you))
    assert "Playing from it: Di." in text_of(controller.display(0).lobby.notices[-1])
    controller.handle(Do(ActionId.PEOPLE), 0)
    assert [each.label for each in controller.display(0).question.options] == ["Make Di the owner"]


async def test_a_host_who_leaves_for_now_pauses_the_table_and_it_reads_so():
    async with seated("R1 B1", network=ON_LOOPBACK) as table:
        chloe = table.controller_for(table.guests[1])
        await table.do("leave")
        assert "The others have to wait" in table.display.question.options[1].hint
        await table.answer("leave")
        await table.binding.close(table.effects[-1])
        await until(lambda: "has paused the table" in text_of(chloe.display().alert))


async def test_a_host_can_let_the_others_play_on():
    async with seated("R1 B1", network=ON_LOOPBACK) as table:
        table.session.end = AsyncMock(side_effect=[None, DEFAULT], wraps=table.session.end)
        await table.do("leave")
        await table.answer("play_on")
        await table.binding.close(table.effects[-1])
        table.session.end.assert_awaited_once_with("others_play_on")
        assert table.binding.parting_words.endswith("To return to it: uno-tui --join")


@pytest.mark.parametrize(("language", "label"), [("en", "G3"), ("fr", "V3"), ("ru", "зл3")])
async def test_a_green_three_reads_as_no_number(language, label):
    async with seated("G3", language=language) as table:
        assert table.display.board.hand[0].face.label == label
