"""One club with many four-seat tables, each making a move a second, against one with few.

The host is the real command, in a process of its own, with its SQLite stores (synced before each
update, in the temporary folder). The guests are real clients, with their check of each deal and a
connection each to mosquitto, in a few other processes. One more guest stays in the hall. Left out:
screens, TLS and any network but loopback.

A move lasts from the moment it is due until all four seats have the new view. A table is lost if
a move takes five seconds, or if any of its seats loses the host or is marked away.
"""

import multiprocessing
import resource
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import mean, median, quantiles
from threading import Barrier
from typing import Any, NamedTuple

import psutil

from benchmarks.crowd import SEATS, Played, hold_players, hold_visitor
from benchmarks.report import Row, show
from tools.harness.mosquitto import shipped, start
from tools.harness.processes import Processes, free_port, home_at

MOST_P99, MOST_TABLE_MB, MOST_HALL_BYTES, MOST_SEAT_BYTES = 5, 1, 2, 1.1
FEW = 10
_WORKERS = 2
_SETTING_UP_S = 180


class Run(NamedTuple):
    tables: list[Played]
    hall_bytes_per_s: float
    host_cores: float
    machine_cores: float
    host_mb: float

    @property
    def moves_ms(self) -> list[float]:
        return [seconds * 1000 for table in self.tables for seconds in table.moves_s]

    @property
    def p99_ms(self) -> float:
        return quantiles(self.moves_ms, n=100, method="inclusive")[98]

    @property
    def seat_bytes_per_s(self) -> float:
        return mean(count for table in self.tables for count in table.bytes_a_second)

    @property
    def lost(self) -> int:
        return sum(table.lost for table in self.tables)


def _worker(stack: ExitStack, work: Callable[..., None], *arguments: Any) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=work, args=(theirs, *arguments))
    process.start()
    theirs.close()
    stack.callback(process.join)
    stack.callback(process.kill)
    return ours


def _answer(pipe: Connection, within_s: float) -> Any:
    if not pipe.poll(within_s):
        raise TimeoutError("a worker did not answer")
    return pipe.recv()


def _busy_s(host: psutil.Process) -> tuple[float, float, float]:
    """The time, and how much of it the host's process and the whole machine have worked."""
    machine = psutil.cpu_times()
    return time.monotonic(), sum(host.cpu_times()[:2]), sum(machine) - machine.idle - machine.iowait


def _run(tables: int, seconds: int, embedded: bool, all_are_seated: Callable[[], object]) -> Run:
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        processes = stack.enter_context(Processes(Path(home)))
        flags = ["--club", "Office", "--players", SEATS, "--turn-time", 3600, "--bind", "127.0.0.1"]
        if not embedded:
            start(processes, port := free_port(), shipped("local.conf", port))
            flags += ["--broker", f"mqtt://127.0.0.1:{port}"]
        command = processes.host(*flags, env=home_at(home))
        invite, host = command.next("open")["invite"], psutil.Process(command.process.pid)
        shares = filter(None, (len(range(first, tables, _WORKERS)) for first in range(_WORKERS)))
        players = [
            _worker(stack, hold_players, invite, share, seconds, seed)
            for seed, share in enumerate(shares)
        ]
        visitor = _worker(stack, hold_visitor, invite, seconds)
        for pipe in (*players, visitor):
            _answer(pipe, _SETTING_UP_S)
        all_are_seated()
        before = _busy_s(host)
        for pipe in (*players, visitor):
            pipe.send("go")
        played = [table for pipe in players for table in _answer(pipe, 2 * seconds + 30)]
        took_s, *busy_s = (now - then for now, then in zip(_busy_s(host), before, strict=True))
        cores = (each / took_s for each in busy_s)
        return Run(played, _answer(visitor, 30), *cores, host.memory_info().rss / 1e6)


def measure(tables: int = 100, seconds: int = 45, embedded: bool = False) -> list[Row]:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4 * SEATS * tables + 256), hard))
    # The two small clubs run side by side: together they hardly load the machine.
    with ThreadPoolExecutor() as pool:
        seated = Barrier(2, timeout=_SETTING_UP_S)
        one, few = pool.map(lambda count: _run(count, seconds, embedded, seated.wait), (1, FEW))
    many = _run(tables, seconds, embedded, lambda: None)

    def ratio(what: str, figure: str, unit: str, base: Run, most: float) -> Row:
        before, after = getattr(base, figure), getattr(many, figure)
        baseline = f"{before:.1f} {unit} with {len(base.tables)}"
        result = f"{after:.1f} {unit} ({after / before:.2f}×)"
        return Row(
            f"{tables} tables: {what}", f"≤ {most}×", baseline, result, after <= most * before
        )

    def row(what: str, figure: Callable[[Run], str], target: str = "none", met: bool = True) -> Row:
        return Row(f"{tables} tables: {what}", target, f"{figure(one)} with 1", figure(many), met)

    table_mb = (many.host_mb - one.host_mb) / (tables - 1)
    return [
        ratio("a move, p99", "p99_ms", "ms", one, MOST_P99),
        Row(
            "the host's memory for one more table",
            f"≤ {MOST_TABLE_MB} MB",
            f"{one.host_mb:.0f} MB with 1",
            f"{table_mb:.2f} MB ({many.host_mb:.0f} MB in all)",
            table_mb <= MOST_TABLE_MB,
        ),
        ratio("received in the hall", "hall_bytes_per_s", "B/s", few, MOST_HALL_BYTES),
        ratio("received in a seat", "seat_bytes_per_s", "B/s", one, MOST_SEAT_BYTES),
        row("tables lost", lambda run: str(run.lost), "0", many.lost == 0),
        row(
            "a move, median and worst",
            lambda run: f"{median(run.moves_ms):.1f}, {max(run.moves_ms):.0f} ms",
        ),
        row(
            f"moves and finished rounds in {seconds} s",
            lambda run: f"{len(run.moves_ms)}, {sum(table.rounds for table in run.tables)}",
            f"{tables * seconds} moves",
            len(many.moves_ms) == tables * seconds,
        ),
        row("cores used by the host", lambda run: f"{run.host_cores:.3f}"),
        row("cores used by the whole machine", lambda run: f"{run.machine_cores:.2f}"),
    ]


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=45)
    parser.add_argument("--embedded", action="store_true", help="the host's own broker")
    show(measure(**vars(parser.parse_args())))
