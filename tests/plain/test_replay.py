"""A replay in lines: on its own, and at a table after a match."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from tests.plain.listener import Ear, Listener
from tools.harness.chance import random_match
from tools.harness.running import until
from tools.harness.scenes import play_round
from uno_protocol.requests import Say, Start
from uno_protocol.text import plain
from uno_tui.flows.looking_back import watch
from uno_tui.languages import LANGUAGES
from uno_tui.plain.front_end import PlainFrontEnd
from uno_tui.text.language import _, speak
from uno_tui.text.plain import labelled

RECORD = random_match(1)


@asynccontextmanager
async def watching(language="en"):
    """Yields what types lines, and returns the answer to them."""
    speak(language)
    ear = Ear(language=language)
    task = asyncio.create_task(watch(PlainFrontEnd(ear), RECORD))

    async def type(*lines):
        if lines:
            ear.type(*lines)
        return await ear.heard(task)

    yield type
    await asyncio.wait_for(task, 10)


@pytest.mark.parametrize("language", LANGUAGES)
async def test_each_round_is_told_whole_and_a_number_leads_to_the_next(language):
    async with watching(language) as type:
        said = await type()
        for number, round in enumerate(RECORD.rounds, 1):
            assert len(said) > len(round.steps.splitlines())
            assert any(f"{number}/{len(RECORD.rounds)}" in line for line in said[:2])
            assert plain(labelled(1, _("close") if round.winners else _("next round"))) in said
            said = await type("1")


async def test_a_listener_steps_jumps_and_changes_seats_as_on_a_screen():
    async with watching() as type:
        await type()
        assert (await type("/r"))[0] == "Jump to."
        deal = await type("1")
        assert "deals and turns up" in deal[0] and deal[1].startswith("Top card:")
        assert [line.partition(":")[0] for line in deal[2:5]] == [*RECORD.names]
        assert "1: the rest of the round." in deal
        [move] = await type("next move")
        assert move.startswith("Ana ")
        assert await type("/b") == deal[:5]
        assert await type("hand") == deal[2:5]
        said = await type("/v")
        assert said[0] == "As Ana saw it." and said[-1].startswith("You hold 7 cards:")
        assert await type("hello") == ["Not understood. Type ? for help."]
        await type("0")


async def test_the_match_just_played_is_offered_and_gives_way_to_the_next():
    async with Listener(seats=2, set={"scoring": "none"}).running() as table:
        await play_round(table)
        assert any("/p: watch the replay." in line for line in await table.heard())
        said = await table.type("/p")
        assert said[0] == "Round 1/1." and "1: close." in said
        await table.ask(1, Say("again?"))
        assert await table.heard() == ["Chloé: again?"]
        assert "1: rematch." in await table.type("1")
        await table.type("/p")
        await table.ask(0, Start())
        await until(lambda: table.view and not table.view.result)
        assert any(line.startswith("You hold 7 cards") for line in await table.heard())
