"""Hosts, guests and their bots with real clocks, links and files, in one process."""

import asyncio
import errno
from contextlib import suppress
from threading import Event

import pytest
from msgspec.structs import replace

from tools.harness.running import new_table, play, until
from uno_protocol.cards import Card
from uno_protocol.moves import Catch, Draw, Play
from uno_protocol.problem import Problem
from uno_protocol.requests import MakeMove, Say, Start, ToLobby
from uno_protocol.rules import Rules
from uno_tui.bots.easy import easy
from uno_tui.host.policies import UNATTENDED
from uno_tui.replay.checking import Verdict
from uno_tui.runtime.hosting.table_config import latest_table, read_table
from uno_tui.runtime.playing import guest_bot
from uno_tui.runtime.playing.guest_bot import GuestBot
from uno_tui.storage.folders import data_folder
from uno_tui.storage.locks import Lock
from uno_tui.storage.store import Store


async def dealt(running, bot=False, **options):
    hosted = await running.host(new_table(starts_with=2, **options))
    sessions = [await running.join(hosted, "Ann"), await running.join(hosted, "Bob", bot=bot)]
    await until(lambda: all(session.guest.table.view for session in sessions))
    return hosted, *sessions


async def test_a_resumed_table_has_the_same_invite_and_position_and_guests_carry_on(running):
    hosted, *sessions = await dealt(running, rules=Rules(target=1))
    guests = [session.guest for session in sessions]
    await play(guests, lambda: guests[0].table.step >= 3)
    await hosted.close("broken_off")
    await until(lambda: all(guest.waiting == "broker" for guest in guests))
    resumed = await running.host(latest_table())
    assert (resumed.invite, resumed.config) == (hosted.invite, hosted.config)
    assert resumed.table.host.table.state == hosted.table.host.table.state
    await play(guests, lambda: all(guest.verdict for guest in guests))
    assert [guest.verdict.flaw for guest in guests] == [None, None]


async def test_a_table_is_hosted_once_and_never_without_its_lock(running, monkeypatch):
    hosted = await running.host(new_table(network=None))
    await hosted.close("broken_off")
    kept = latest_table()
    await running.host(kept)
    with pytest.raises(Problem, match="table_is_open"):
        await running.host(kept)

    def read_only(lock):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Lock, "take", read_only)
    with pytest.raises(Problem, match="not_saved"):
        await running.host(kept)
    unsaved = await running.host(new_table(network=None))
    assert unsaved.store.warnings[0].code == "table_not_saved"


@pytest.mark.parametrize("then", ["a change", "closing"])
async def test_a_table_that_began_unsaved_is_saved_once_it_can_be(running, monkeypatch, then):
    with monkeypatch.context() as full:
        full.setattr(Store, "save", lambda store, saved: False)
        hosted, ann, _ = await dealt(running)
        assert hosted.store.is_unsaved and not hosted.store.path.exists()
    if then == "closing":
        await hosted.close("for_now")
    else:
        ann.guest.ask(Say("room again"))
    await until(lambda: not hosted.store.is_unsaved)
    assert read_table(hosted.store.path).saved.stage == "play"


async def test_guests_are_told_of_a_full_disk_and_go_on_when_it_has_room(running, monkeypatch):
    _, ann, bob = await dealt(running)
    news = []
    with monkeypatch.context() as patch:
        patch.setattr(Store, "save", lambda store, saved: False)
        ann.guest.ask(Say("unsaved"))
        await until(lambda: ann.guest.waiting == bob.guest.waiting == "disk")
        bob.guest.listen(news.extend)
        assert "unsaved" not in repr(news)
    await until(lambda: "unsaved" in repr(news) and bob.guest.waiting is None)


async def test_a_table_that_ends_for_good_says_so_and_leaves_no_file(running):
    hosted, ann, _ = await dealt(running)
    await hosted.close("for_good")
    assert list(data_folder("tables").iterdir()) == []
    assert (await until(lambda: ann.guest.client.farewell)).code == "table_ended"


@pytest.mark.parametrize(
    ("farewell", "seats_left"), [(None, 2), ("host_is_newer", 2), ("removed", 2), ("replaced", 1)]
)
async def test_a_seat_is_kept_while_there_are_cards_to_come_back_to(running, farewell, seats_left):
    _, ann, _ = await dealt(running)
    ann.guest.client.farewell = farewell and Problem(farewell)
    await ann.end()
    assert len(list(data_folder("seats").glob("*.json"))) == seats_left


async def test_a_bot_that_arrives_as_a_match_ends_plays_the_next(running):
    hosted = await running.host(new_table(policies=UNATTENDED, bots=1))
    ann, news = (await running.join(hosted, "Ann")).guest, []
    ann.ask(Start())
    await play([ann], lambda: ann.record and ann.record.winners)
    bot = (await running.join(hosted, "Bot", bot=True)).guest
    playing = asyncio.create_task(GuestBot(bot, "easy", easy, 0).play(news.extend))
    await until(lambda: bot.record and bot.record.winners)
    ann.ask(ToLobby())
    ann.ask(Start())
    await play([ann], playing.done)
    assert bot.record.names == ("Ann", "Pixel", "Bot")
    assert len([item for item in news if isinstance(item, Verdict)]) == len(bot.record.rounds)


async def test_a_bot_is_not_blamed_for_a_move_that_a_catch_made_illegal(running, monkeypatch):
    monkeypatch.setattr(guest_bot, "pause_s", lambda *_: 0)
    hosted, ann, bob = await dealt(running, bot=True, rules=Rules(free_draw=False))
    table, asked, caught = hosted.table.host.table, Event(), Event()
    hands, pile = ((Card.G1, Card.G2), (Card.B1,)), (Card.R1, Card.R2, Card.R3)
    position = {"discards": (Card.R5,), "colour": Card.R5.colour, "exposed": 1}
    table.state = replace(table.state.turn_to(1), hands=hands, draw_pile=pile, **position)
    ann.guest.ask(Say("new cards"))
    await until(lambda: bob.guest.table.view.exposed == 1)

    def slow(view, events, dice):
        asked.set()
        caught.wait()
        return Draw() if view.exposed else easy(view, events, dice)

    running.callback(caught.set)
    playing = asyncio.create_task(GuestBot(bob.guest, "slow", slow, 0).play(lambda news: None))
    await until(asked.is_set)
    ann.guest.ask(MakeMove(ann.guest.table.decision, Catch()))
    await until(lambda: table.match.round.steps)
    caught.set()
    await until(lambda: playing.done() or len(table.match.round.steps) == 2)
    assert len(table.match.round.steps) == 2
    playing.cancel()
    with suppress(asyncio.CancelledError):
        await playing


async def test_a_bot_is_blamed_for_an_illegal_move(running):
    _, ann, bob = await dealt(running, bot=True, rules=Rules(hand_size=10))
    cheat = GuestBot(bob.guest, "cheat", lambda *_: Play((Card.R0, Card.R0)), 0)
    playing = asyncio.create_task(cheat.play(lambda news: None))
    await play([ann.guest], lambda: playing.done() or bob.guest.table.view.my_turn)
    with pytest.raises(Problem, match="bot_illegal"):
        await playing
