"""Matches between bots, with no network and on all cores."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from math import sqrt
from multiprocessing import get_context
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from uno_protocol.problem import Problem
from uno_protocol.rules import Rules
from uno_tui.bots.levels import find_bot
from uno_tui.bots.match import Outcome, play_match

_Z_95 = 1.959964


class Tally(NamedTuple):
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
) -> Tally:
    """A match follows from the seed and its own number, so the cores do not change the tally."""
    rules.check(len(bots))
    players = [(name, find_bot(name)) for name in bots]
    workers = min(cores or _cores(), matches)
    tally = Tally(matches, [0] * len(bots), [0] * len(bots))

    def count(outcome_of: Callable[[int], Outcome]) -> Tally:
        for number in range(matches):
            outcome = outcome_of(number)
            for player in outcome.match_winners:
                tally.match_wins[player] += 1
            for player in outcome.round_winners:
                tally.round_wins[player] += 1
            progress(number + 1)
        return tally

    if workers <= 1:
        return count(partial(play_match, rules, players, seed))
    shares = [range(first, matches, workers) for first in range(workers)]
    with _at_work(rules, bots, seed, shares) as pipes:
        return count(lambda number: _receive(pipes[number % workers], bots))


def interval(wins: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate of winning."""
    if not trials:
        return 0.0, 1.0
    middle = wins + _Z_95**2 / 2
    reach = _Z_95 * sqrt(wins * (trials - wins) / trials + _Z_95**2 / 4)
    scale = trials + _Z_95**2
    return max(0.0, (middle - reach) / scale), min(1.0, (middle + reach) / scale)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def _at_work(
    rules: Rules, bots: Sequence[str], seed: int, shares: list[range]
) -> Iterator[list[Connection]]:
    """One process for each share of the matches. None outlives the block, however it ends."""
    # A fork would copy the locks of whatever threads the caller runs, such as a progress bar's.
    context = get_context("spawn")
    workers: list[BaseProcess] = []
    pipes: list[Connection] = []
    try:
        with _deaf_to_ctrl_c():
            for share in shares:
                ours, theirs = context.Pipe(duplex=False)
                worker = context.Process(target=_work, args=(rules, bots, seed, share, theirs))
                worker.start()
                theirs.close()
                workers.append(worker)
                pipes.append(ours)
        yield pipes
    finally:
        for started in workers:
            started.kill()
        for started, pipe in zip(workers, pipes, strict=True):
            started.join()
            pipe.close()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process started in this block ignores Ctrl-C even while it is still importing."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _work(rules: Rules, bots: Sequence[str], seed: int, share: range, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        players = [(name, find_bot(name)) for name in bots]
        for number in share:
            pipe.send(play_match(rules, players, seed, number))
    except Problem as problem:
        pipe.send(problem)
    except BrokenPipeError:
        pass  # Whoever wanted the outcomes has been killed.


def _receive(pipe: Connection, bots: Sequence[str]) -> Outcome:
    try:
        answer: Outcome | Problem = pipe.recv()
    except EOFError:
        # Only someone's own bot can end a process, and it leaves no word of which one it was.
        suspects = dict.fromkeys([name for name in bots if ":" in name] or bots)
        raise Problem("bot_raised", bot=", ".join(suspects), detail="process ended") from None
    if isinstance(answer, Problem):
        raise answer
    return answer
