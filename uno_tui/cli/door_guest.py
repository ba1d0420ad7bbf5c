"""The processes of the SSH door's guests. This starts as their fork server, given its socket."""

import asyncio
import fcntl
import os
import socket
import sys
import termios
from contextlib import suppress
from importlib import import_module
from typing import Protocol, cast

import msgspec

from uno_protocol.keys import public_key
from uno_protocol.problem import Problem, ProblemCode
from uno_tui.cli.output import say
from uno_tui.client.identity import Identity
from uno_tui.controller.situation import Door
from uno_tui.doors.ssh.fork_server import serve_forks
from uno_tui.doors.ssh.guest_log import send_log_to
from uno_tui.doors.ssh.ticket import EXPLAINED, Ticket
from uno_tui.flows.plan import DoorPlan
from uno_tui.net.mqtt import MqttLink
from uno_tui.runtime.playing.guest import Guest
from uno_tui.runtime.playing.session import Session
from uno_tui.runtime.reviewing import take_turns_with_forks
from uno_tui.storage.diagnostic_log import log_loop_exception
from uno_tui.storage.settings import Settings, locale_is_narrow
from uno_tui.text.problems import explain
from uno_tui.text.share import outcome

_FAREWELL_S = 0.5
_PRELOADED = ("uno_tui.cli.plain", "uno_tui.ui.app", "uno_tui.ui.terminal_driver")
# Any other problem is for the host to fix, and would show its addresses, logins or paths.
_TOLD_TO_THE_GUEST: tuple[ProblemCode, ...] = (
    "club_closed",
    "club_crowded",
    "club_full",
    "crashed",
    "door_closed",
    "no_name_given",
    "no_room_to_watch",
    "removed",
    "replaced",
    "table_closed",
    "table_ended",
    "table_moved",
    "too_many_tables",
)


class Game(Protocol):
    """What the full screen and plain mode have in common."""

    failure: Problem | None

    async def play(self) -> None: ...

    def exit(self) -> None: ...


def _game(ticket: Ticket, plan: DoorPlan) -> Game:
    settings = Settings(name=ticket.name, ascii=locale_is_narrow())
    if ticket.plain:
        from uno_tui.cli.plain import PlainGame

        return PlainGame(plan, settings)
    from uno_tui.ui.app import UnoApp

    return UnoApp(plan, settings)


class DoorSession:
    """A guest's game, which the door can end."""

    def __init__(self, ticket: Ticket, door: int) -> None:
        self._ticket, self._door = ticket, door
        self._guest: Guest | None = None
        self._game = _game(ticket, DoorPlan(Door("ssh", ticket.way_back), self._sit_down))

    async def play(self) -> int:
        asyncio.get_running_loop().add_reader(self._door, self._read_dismissal)
        try:
            await self._game.play()
        except Problem as problem:
            return self._explain_ending(problem)
        return 0

    async def _sit_down(self, name: str, watch: bool) -> Session:
        ticket = self._ticket
        identity = Identity(ticket.seat_key, name, watch=watch, sees_hall=True)
        self._guest = Guest(ticket.code, identity, MqttLink(ticket.broker), keeps_records=False)
        session = Session(self._guest)
        await session.begin()
        return session

    def _read_dismissal(self) -> None:
        loop = asyncio.get_running_loop()
        loop.remove_reader(self._door)
        why = cast(ProblemCode, _read_line(self._door).decode() or "door_closed")
        # The host's own farewell comes by way of the broker, and says more.
        loop.call_later(_FAREWELL_S if why == "door_closed" else 0, self._leave, why)

    def _leave(self, why: ProblemCode) -> None:
        farewell = self._guest.client.farewell if self._guest else None
        self._game.failure = farewell or Problem(why, command=self._ticket.way_back)
        self._game.exit()

    def _explain_ending(self, problem: Problem) -> int:
        """Say why the game ended, and return the exit status. A result is repeated."""
        record = self._guest.record if self._guest else None
        table = self._guest.table if self._guest else None
        finished = record is not None and table is not None and table.stage == "over"
        if finished and record and record.winners and not self._ticket.plain:
            say(outcome(record))
        if problem.code not in _TOLD_TO_THE_GUEST:
            problem = Problem("table_out_of_reach")
        say(explain(problem))
        return 0 if finished and problem.code in ("table_ended", "club_closed") else EXPLAINED


def _read_line(door: int) -> bytes:
    """One line, read byte by byte so that the next line stays in the socket."""
    line = b""
    with suppress(ConnectionResetError):
        while (byte := os.read(door, 1)) not in (b"\n", b""):
            line += byte
    return line


def main(door: int) -> int:
    send_log_to(door)
    if os.isatty(0):
        # With a controlling terminal, resizing and hanging up arrive as signals.
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    ticket = msgspec.json.decode(_read_line(door), type=Ticket)
    os.environ.update(ticket.environment)

    async def play() -> int:
        asyncio.get_running_loop().set_exception_handler(log_loop_exception)
        return await DoorSession(ticket, door).play()

    return asyncio.run(play())


def _preload() -> None:
    """A guest who needs what fails here meets the fault again, and has a log for it."""
    for name in _PRELOADED:
        with suppress(Exception):
            import_module(name)
    with suppress(Exception):
        public_key(bytes(32))  # The first use of any key loads OpenSSL.


if __name__ == "__main__":
    _preload()
    with suppress(OSError):  # With no temporary folder, each guest still has only one review.
        take_turns_with_forks()
    sys.exit(main(serve_forks(socket.socket(fileno=int(sys.argv[1])))))
