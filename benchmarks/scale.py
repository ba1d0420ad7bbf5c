"""Many four-seat tables on one mosquitto, each making a move a second.

Included: the real host with its SQLite store (synced before each update, in the temporary folder),
the real client with its check of each deal, sealing, pings, five MQTT connections a table, and
mosquitto with broker_config/local.conf. Left out: screens, TLS and any network but loopback.
Unlike real ones, the hosts share a few processes, and so do the guests, all on this machine.
There one table's wait for the disk, or a garbage collection, holds up the others of its process;
objects made in setting up are kept out of the collections (`gc.freeze`), and nothing else is.

A move lasts from the moment it is due until all four seats have the new view. A table is lost if
a move takes five seconds, or if any of its seats loses the host or is marked away.
"""

import multiprocessing
import resource
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import ExitStack
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median, quantiles
from typing import Any, NamedTuple

import psutil

from benchmarks.crowd import SEATS, Played, hold_guests, hold_hosts
from benchmarks.report import Row, show
from tools.harness.mosquitto import shipped, start
from tools.harness.processes import Processes, free_port, home_at

MOST_P99_MS = 35
_WORKERS_OF_EACH_KIND = 4
_SETTING_UP_S = 180


class Run(NamedTuple):
    tables: list[Played]
    cores: dict[str, float]
    broker_bytes_per_s: float
    disk_bytes_per_s: float
    broker_mb: float
    hosts_mb: float

    @property
    def moves_ms(self) -> list[float]:
        return [seconds * 1000 for table in self.tables for seconds in table.moves_s]

    @property
    def p99_ms(self) -> float:
        return quantiles(self.moves_ms, n=100, method="inclusive")[98]

    @property
    def lost(self) -> int:
        return sum(table.lost for table in self.tables)


def _worker(stack: ExitStack, work: Callable[..., None], *arguments: Any) -> tuple[Connection, int]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=work, args=(theirs, *arguments))
    process.start()
    theirs.close()
    stack.callback(process.join)
    stack.callback(process.kill)
    return ours, process.pid


def _answer(pipe: Connection, within_s: float) -> Any:
    if not pipe.poll(within_s):
        raise TimeoutError("a worker did not answer")
    return pipe.recv()


def _total(pids: list[int], figure: Callable[[psutil.Process], float]) -> float:
    return sum(figure(psutil.Process(pid)) for pid in pids)


def _run(tables: int, seconds: int) -> Run:
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        processes, port = stack.enter_context(Processes(Path(home))), free_port()
        broker = start(processes, port, shipped("local.conf", port))
        workers = min(tables, _WORKERS_OF_EACH_KIND)
        shares = [len(range(worker, tables, workers)) for worker in range(workers)]
        hosts = [_worker(stack, hold_hosts, port, share, home) for share in shares]
        guests = [
            _worker(stack, hold_guests, port, _answer(pipe, _SETTING_UP_S), seconds, seed)
            for seed, (pipe, _) in enumerate(hosts)
        ]
        for pipe, _ in guests:
            _answer(pipe, _SETTING_UP_S)
        pids = {"broker": [broker.pid]}
        pids |= {"hosts": [pid for _, pid in hosts], "guests": [pid for _, pid in guests]}

        def counters() -> list[float]:
            return [
                time.monotonic(),
                _total(pids["broker"], lambda each: each.io_counters().write_chars),
                _total(pids["hosts"], lambda each: each.io_counters().write_bytes),
                sum(machine := psutil.cpu_times()) - machine.idle - machine.iowait,
                *(_total(of, lambda each: sum(each.cpu_times()[:2])) for of in pids.values()),
            ]

        before = counters()
        for pipe, _ in guests:
            pipe.send("go")
        played = [table for pipe, _ in guests for table in _answer(pipe, 2 * seconds + 30)]
        took_s, *used = (now - then for now, then in zip(counters(), before, strict=True))
        sent, written, *cores = (amount / took_s for amount in used)
        memory_mb = (
            _total(pids[kind], lambda each: each.memory_info().rss) / 1e6
            for kind in ("broker", "hosts")
        )
        return Run(
            played,
            dict(zip(["whole machine", *pids], cores, strict=True)),
            sent,
            written,
            *memory_mb,
        )


def _host_process_mb() -> tuple[float, float]:
    """A table as the command runs it. A second beside it shows what they share."""
    with tempfile.TemporaryDirectory() as home, Processes(Path(home)) as processes:
        start(processes, port := free_port(), shipped("local.conf", port))
        env = home_at(home)
        for _ in range(2):
            host = processes.host("--once", "--broker", f"mqtt://127.0.0.1:{port}", env=env)
            host.next("open")
        memory = psutil.Process(host.process.pid).memory_full_info()
        return memory.rss / 1e6, memory.uss / 1e6


def measure(tables: int = 200, seconds: int = 60) -> list[Row]:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * (SEATS + 1) * tables + 256), hard))
    alone, crowd = _run(1, seconds), _run(tables, seconds)
    whole_mb, unshared_mb = _host_process_mb()

    def row(what: str, figure: Callable[[Run], str], target: str = "none", met: bool = True) -> Row:
        return Row(
            f"{tables} tables: {what}", target, f"{figure(alone)} (1 table)", figure(crowd), met
        )

    def cores(kind: str) -> Row:
        return row(f"cores used by the {kind}", lambda run: f"{run.cores[kind]:.3f}")

    return [
        row(
            "a move, p99",
            lambda run: f"{run.p99_ms:.1f} ms",
            f"< {MOST_P99_MS} ms",
            crowd.p99_ms < MOST_P99_MS,
        ),
        row("tables lost", lambda run: str(run.lost), "0", crowd.lost == 0),
        row(
            "a move, median and worst",
            lambda run: f"{median(run.moves_ms):.1f}, {max(run.moves_ms):.0f} ms",
        ),
        row(
            f"moves and finished rounds in {seconds} s",
            lambda run: f"{len(run.moves_ms)}, {sum(table.rounds for table in run.tables)}",
            f"{tables * seconds} moves",
            len(crowd.moves_ms) == tables * seconds,
        ),
        *map(cores, crowd.cores),
        row("sent by the broker", lambda run: f"{run.broker_bytes_per_s / 1e3:.1f} kB/s"),
        row("written to disk", lambda run: f"{run.disk_bytes_per_s / 1e3:.1f} kB/s"),
        row("memory of the broker", lambda run: f"{run.broker_mb:.1f} MB"),
        row("memory of the hosts' processes", lambda run: f"{run.hosts_mb:.0f} MB"),
        Row(
            "memory of one --headless table",
            "none",
            "none",
            f"{whole_mb:.0f} MB ({unshared_mb:.0f} unshared)",
            True,
        ),
    ]


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=60)
    show(measure(**vars(parser.parse_args())))
