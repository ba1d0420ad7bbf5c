"""The screen against a hello-world Textual app, each on a real pseudo-terminal at 80x24."""

import os
import select
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks.report import Row, show
from tools.harness.processes import LOOPBACK, UNO, Processes, home_at

STARTS, PRESSES, IDLE_S = 15, 60, 20
F9, RIGHT = "\x1b[20~", "right"

HELLO = """
from textual.app import App
from textual.widgets import Label

class Hello(App):
    presses = 0
    def compose(self):
        yield Label("Hello, world")
    def on_key(self):
        self.presses += 1
        self.query_one(Label).update(f"Hello, world {self.presses}")

Hello().run()
"""


def scratch_home(folder: str) -> None:
    os.environ.update(home_at(folder))
    os.environ.update(LANG="C.UTF-8", TERM="xterm-256color", COLORTERM="truecolor")


def first_frame_s(processes: Processes, command: list[str], sign: bytes) -> float:
    start = time.perf_counter()
    terminal, output = processes.terminal(command), b""
    while sign not in output:
        output += os.read(terminal.master, 65536)
    took_s = time.perf_counter() - start
    terminal.close()
    return took_s


def answer_to(terminal, key: str) -> tuple[float, int]:
    """The time to the last byte of what a key makes the program write, and how many bytes."""
    start = end = time.perf_counter()
    terminal.press(key)
    size = 0
    while select.select([terminal.master], [], [], 0.06 if size else 5)[0]:
        size += len(os.read(terminal.master, 65536))
        end = time.perf_counter()
    assert size, f"no answer to {key!r}"
    return end - start, size


def _keys(processes: Processes) -> list[Row]:
    root = {"PYTHONPATH": str(Path(__file__).parent.parent)}
    hello = processes.terminal([sys.executable, "-c", HELLO])
    usual, crowded = (
        processes.terminal(
            [sys.executable, "-m", "benchmarks.staged", scene],
            env=root | {"XDG_DATA_HOME": str(processes.folder / scene)},
        )
        for scene in ("mid_round", "crowded")
    )
    for terminal, sign in ((hello, "Hello"), (usual, "Your turn"), (crowded, "Your turn")):
        terminal.see(sign)
        while terminal.read(0.5):
            pass
    trials = [(hello, RIGHT), (usual, RIGHT), (crowded, RIGHT), (crowded, F9)]
    answers = zip(*([answer_to(*trial) for trial in trials] for _ in range(PRESSES)), strict=True)
    (base_s, _), *ours = [
        (median(s for s, _ in each), max(size for _, size in each)) for each in answers
    ]
    targets = [
        ("cursor move, 8 cards", 1.5, 1500),
        ("cursor move, 40 cards", 1.5, 1500),
        ("table update, 40 cards", 3, 8000),
    ]
    return [
        Row(
            what,
            f"<= {ratio}x hello, {most / 1000:g} kB",
            f"{base_s * 1000:.1f} ms",
            f"{took_s * 1000:.1f} ms ({took_s / base_s:.2f}x), {size / 1000:.1f} kB at most",
            took_s <= ratio * base_s and size <= most,
        )
        for (what, ratio, most), (took_s, size) in zip(targets, ours, strict=True)
    ]


def _start(processes: Processes) -> Row:
    hello = partial(first_frame_s, processes, [sys.executable, "-c", HELLO], b"Hello")
    ours = partial(first_frame_s, processes, [*UNO, "--name", "Ana", *LOOPBACK], b"Past games")
    base_s, took_s = map(median, zip(*((hello(), ours()) for _ in range(STARTS)), strict=True))
    result = f"{took_s * 1000:.0f} ms ({took_s / base_s:.2f}x)"
    return Row(
        "first frame", "<= 1.5x hello", f"{base_s * 1000:.0f} ms", result, took_s <= 1.5 * base_s
    )


def _idle(processes: Processes) -> list[Row]:
    host = processes.host("--once", "--bots", 3, "--players", 4, "--pace", 60)
    guest = processes.screen("--join", host.next("open")["invite"], "--name", "Ana")
    hello = processes.terminal([sys.executable, "-c", HELLO])
    guest.see("deals and")
    hello.see("Hello")
    time.sleep(2)
    watched = [psutil.Process(terminal.process.pid) for terminal in (hello, guest)]
    before = [sum(each.cpu_times()[:2]) for each in watched]
    time.sleep(IDLE_S)
    base, ours = (
        100 * (sum(each.cpu_times()[:2]) - then) / IDLE_S
        for each, then in zip(watched, before, strict=True)
    )
    base_mb, our_mb = (each.memory_info().rss / 1e6 for each in watched)
    return [
        Row(
            "a guest at the table, idle", "< 1% of a core", f"{base:.2f}%", f"{ours:.2f}%", ours < 1
        ),
        Row(
            "a guest's resident memory",
            "< 65 MB",
            f"{base_mb:.1f} MB",
            f"{our_mb:.1f} MB",
            our_mb < 65,
        ),
    ]


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, Processes(Path(folder)) as processes:
        scratch_home(folder)
        return [_start(processes), *_keys(processes), *_idle(processes)]


if __name__ == "__main__":
    show(measure())
