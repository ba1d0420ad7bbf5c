"""Matches between bots, with no network and on all cores: `--simulate`."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from ctypes import Structure, c_bool, c_int, c_uint
from itertools import cycle, islice
from math import sqrt
from multiprocessing import get_context
from multiprocessing.connection import Connection
from random import Random
from typing import NamedTuple

from uno_protocol.events import Event
from uno_protocol.moves import Move
from uno_protocol.problem import Problem
from uno_protocol.rules import Rules
from uno_protocol.view import View
from uno_tui.bots import Bot, levels
from uno_tui.bots.levels import LEVELS, find_bot
from uno_tui.bots.match import Outcome, play_match
from uno_tui.runtime.program_bot import GRACE_S, is_program, open_bot

_Z_95 = 1.959964
# A fork would copy the locks of whatever threads the caller runs, such as a progress bar's.
_CONTEXT = get_context("spawn")


class Wins(NamedTuple):
    """Wins in the order of the bots. Partners, and those who tie, each count the win."""

    matches: int
    match_wins: list[int]
    round_wins: list[int]


def simulate(
    rules: Rules,
    bots: Sequence[str],
    matches: int,
    seed: int,
    progress: Callable[[int], None] = lambda done: None,
    cores: int | None = None,
) -> Wins:
    """Play the matches and count the wins. Raises a Problem that names a bot which misbehaves.

    A match follows from the seed and its own number, so the cores do not change the result.
    """
    rules.check(len(bots))
    players = [(name, find_bot(name)) for name in bots if not is_program(name)]
    processes = min(cores or _cores(), matches)
    wins = Wins(matches, [0] * len(bots), [0] * len(bots))

    def count(outcomes: Iterable[Outcome]) -> Wins:
        for done, outcome in enumerate(outcomes, 1):
            for player in outcome.match_winners:
                wins.match_wins[player] += 1
            for player in outcome.round_winners:
                wins.round_wins[player] += 1
            progress(done)
        return wins

    # Someone's own bot always runs in another process, where it can be stopped if it hangs.
    if processes <= 1 and all(name in LEVELS for name in bots):
        return count(play_match(rules, players, seed, number) for number in range(matches))
    shares = [range(first, matches, processes) for first in range(processes)]
    with _workers(rules, bots, seed, shares) as workers:
        return count(worker.next_outcome() for worker in islice(cycle(workers), matches))


def interval(wins: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate of winning."""
    if not trials:
        return 0.0, 1.0
    middle = wins + _Z_95**2 / 2
    margin = _Z_95 * sqrt(wins * (trials - wins) / trials + _Z_95**2 / 4)
    scale = trials + _Z_95**2
    return max(0.0, (middle - margin) / scale), min(1.0, (middle + margin) / scale)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _LatestCall(Structure):
    """A worker's latest call of a bot. It is in shared memory, to be read if the worker cannot."""

    _fields_ = (("number", c_uint), ("player", c_int), ("running", c_bool))


class _Worker:
    """A process that plays a share of the matches, and sends their outcomes in order."""

    def __init__(self, rules: Rules, bots: Sequence[str], seed: int, share: range) -> None:
        self._bots = bots
        self._call = _CONTEXT.RawValue(_LatestCall)
        self._pipe, its_end = _CONTEXT.Pipe(duplex=False)
        its_lifeline, self.lifeline = _CONTEXT.Pipe(duplex=False)
        """The worker ends when this is closed, as it also is when our process is killed."""
        arguments = (rules, bots, seed, share, its_end, its_lifeline, self._call)
        self._process = _CONTEXT.Process(target=_work, args=arguments)
        self._process.start()
        its_end.close()
        its_lifeline.close()

    def next_outcome(self) -> Outcome:
        call, number = self._call, self._call.number
        while not self._pipe.poll(levels.THINKING_LIMIT_S):
            if call.running and call.number == number:
                raise levels.too_slow(self._bots[call.player])
            number = call.number
        try:
            answer: Outcome | Problem = self._pipe.recv()
        except EOFError:
            suspects = [self._bots[call.player]] if call.running else dict.fromkeys(self._bots)
            raise Problem("bot_raised", bot=", ".join(suspects), detail="process ended") from None
        if isinstance(answer, Problem):
            raise answer
        return answer

    def stop(self) -> None:
        """Kill the worker, once it has had time to end the programs that it runs."""
        self._process.join(3 * GRACE_S * sum(map(is_program, self._bots)))
        self._process.kill()
        self._process.join()
        self._pipe.close()


@contextmanager
def _workers(
    rules: Rules, bots: Sequence[str], seed: int, shares: list[range]
) -> Iterator[list[_Worker]]:
    """One worker for each share of the matches. None outlives the block, however it ends."""
    workers: list[_Worker] = []
    try:
        with _ignoring_ctrl_c():
            for share in shares:
                workers.append(_Worker(rules, bots, seed, share))
        yield workers
    finally:
        for worker in workers:
            worker.lifeline.close()
        for worker in workers:
            worker.stop()


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """A process started in this block ignores Ctrl-C even while it is still importing."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _work(
    rules: Rules,
    bots: Sequence[str],
    seed: int,
    share: range,
    pipe: Connection,
    lifeline: Connection,
    call: _LatestCall,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if any(map(is_program, bots)) and sys.platform != "win32":
        # These reach a whole process group, but not the programs, which only we can end.
        for each in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(each, lambda *_: None)
    # The pipe breaks if whoever wanted the outcomes has been killed.
    with pipe, suppress(BrokenPipeError), ExitStack() as opened:
        try:
            players = [
                (name, _watched(opened.enter_context(open_bot(name)), at, call))
                for at, name in enumerate(bots)
            ]
            threading.Thread(target=_exit_when_cut, args=(lifeline, opened.pop_all())).start()
            for number in share:
                pipe.send(play_match(rules, players, seed, number))
        except Problem as problem:
            pipe.send(problem)


def _exit_when_cut(lifeline: Connection, opened: ExitStack) -> None:
    """End the programs and the worker. It has a thread, since a bot that hangs never returns."""
    with opened, suppress(EOFError):
        lifeline.recv()
    os._exit(0)


def _watched(bot: Bot, player: int, call: _LatestCall) -> Bot:
    def watched(view: View, events: Sequence[Event], dice: Random) -> Move | None:
        call.number, call.player, call.running = call.number + 1, player, True
        move = bot(view, events, dice)
        call.running = False
        return move

    return watched
