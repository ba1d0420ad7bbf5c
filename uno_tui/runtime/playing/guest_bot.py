"""A bot in a guest's seat: `--join --bot`."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from random import Random
from threading import Thread

from uno_protocol.events import Event
from uno_protocol.hall import HallView
from uno_protocol.moves import Move
from uno_protocol.problem import Problem
from uno_protocol.requests import MakeMove, Ready, TakeBack
from uno_protocol.table import Notice, Said, TableView
from uno_protocol.view import View
from uno_tui.bots import Bot, levels
from uno_tui.bots.pacing import has_a_move, pause_s
from uno_tui.client.client import NewEntry, RequestAnswered
from uno_tui.client.club_downloads import ClubAnswered
from uno_tui.replay.checking import Verdict
from uno_tui.runtime.playing.bot_entry import BotEntry
from uno_tui.runtime.playing.guest import Guest
from uno_tui.runtime.playing.guest_events import GuestEvent


class GuestBot:
    """Makes the moves of a guest by asking a bot, at a pace that people can follow."""

    def __init__(self, guest: Guest, name: str, bot: Bot, pace_s: float) -> None:
        self._guest, self._name, self._bot, self._pace_s = guest, name, bot, pace_s
        self._dice = Random(os.urandom(16))
        self.entry = BotEntry(guest)
        self._round = self._step = self._stay = 0
        self._events: list[Event] = []
        self._fault: Problem | None = None
        self._asked_at: tuple[int, int] | None = None

    async def play(self, tell: Callable[[list[GuestEvent]], None]) -> None:
        """Play until the match's record, or a tournament's result, has come. `tell` gets events."""
        guest = self._guest

        def hear(news: list[GuestEvent]) -> None:
            self._note_place()
            for item in news:
                self._hear(item)
            # A bot that arrives as a match ends is here for the next one.
            played = guest.seat is not None
            tell([item for item in news if played or not isinstance(item, Verdict)])

        guest.listen(hear)
        while not self._done():
            place = table, hall = guest.table, guest.hall
            if not (guest.client.requests or guest.client.is_moving):
                if table:
                    await self._act(table)
                elif hall:
                    self.entry.act(hall)
            await guest.until(partial(self._has_news, *place))
        if self._fault:
            raise self._fault

    def _has_news(self, table: TableView | None, hall: HallView | None) -> bool:
        return self._guest.table is not table or self._guest.hall is not hall or self._done()

    def _done(self) -> bool:
        guest = self._guest
        if self._fault or guest.client.identity.sees_hall:
            return bool(self._fault or self.entry.result)
        return bool(guest.seat is not None and guest.record and guest.record.winners)

    def _note_place(self) -> None:
        """Each table numbers its own rounds and decisions."""
        self.entry.note_place()
        if self._stay != self._guest.client.stays:
            self._stay, self._round, self._asked_at = self._guest.client.stays, 0, None

    def _hear(self, news: GuestEvent) -> None:
        match news:
            case NewEntry(entry) if not isinstance(entry.what, Said | Notice):
                # A new host deals an unfinished round again, under the same number.
                if entry.round != self._round or entry.step < self._step:
                    self._round, self._events = entry.round, []
                self._step = entry.step
                self._events.append(entry.what)
            case ClubAnswered():
                self._fault = self._fault or self.entry.hear(news)
            case Problem(code="not_revealed"):
                self._fault = news
            case RequestAnswered(MakeMove(move=move), refusal) if refusal:
                # In another position, somebody was quicker: even a catch changes what is legal.
                table = self._guest.table
                if table and table.view and (table.decision, table.step) == self._asked_at:
                    self._fault = Problem(
                        "bot_illegal", bot=self._name, move=repr(move), refusal=refusal
                    )

    async def _act(self, table: TableView) -> None:
        view, moment = table.view, (table.decision, table.step)
        if table.me.stand_in:
            self._guest.ask(TakeBack())
        elif view and table.stage == "scores" and not table.me.ready:
            # At a table of bots, the host keeps the pace between rounds.
            self._guest.ask(Ready(table.round))
        elif view and has_a_move(view) and moment != self._asked_at:
            if not await self._stays(moment, pause_s(view, table.seats, self._pace_s)):
                return
            self._asked_at = moment
            events = list(self._events) if self._round == table.round else []
            if move := await self._think(view, events):
                self._guest.ask(MakeMove(table.decision, move))

    async def _think(self, view: View, events: list[Event]) -> Move | None:
        """Ask the bot in a daemon thread. A pool's thread would keep the process from ending."""
        answer: Future[Move | None] = Future()
        answer.set_running_or_notify_cancel()

        def think() -> None:
            try:
                answer.set_result(self._bot(view, events, self._dice))
            except Exception as error:
                answer.set_exception(error)

        Thread(target=think, daemon=True).start()
        try:
            async with asyncio.timeout(levels.THINKING_LIMIT_S):
                return await asyncio.wrap_future(answer)
        except TimeoutError:
            raise levels.too_slow(self._name) from None

    async def _stays(self, moment: tuple[int, int], seconds: float) -> bool:
        """Wait, and say whether the position is still the same."""

        def moved_on() -> bool:
            table = self._guest.table
            return table is None or (table.decision, table.step) != moment

        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._guest.until(moved_on)
        return not moved_on()
