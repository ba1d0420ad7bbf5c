"""Statistics, the list of past games and start-up, with 10,000 matches stored."""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from benchmarks.report import Row, show
from benchmarks.screens import first_frame_s, scratch_home
from tools.harness.chance import random_match
from tools.harness.processes import LOOPBACK, UNO, Processes
from uno_protocol.rules import Rules
from uno_tui.storage.history import index_matches, past_matches, save_match
from uno_tui.storage.own_rating import own_rating

MATCHES, REPEATS = 10_000, 9


def fill_history() -> None:
    """Twenty real matches to 500, half against bots, each stored five hundred times."""
    for seed in range(20):
        names, is_alone = ("Ana", f"Friend {seed}", "Boris", "Chloé"), seed % 2
        kinds = ["person", *["bot" if is_alone else "person"] * 3]
        levels = [None, *["normal" if is_alone else None] * 3]
        save_match(random_match(seed, names, Rules(), kinds=kinds), 0, levels=levels)
    real = past_matches()
    copies = [
        replace(real[n % len(real)], started=n, file=f"{n}.uno") for n in range(MATCHES - len(real))
    ]
    for past in copies:
        os.link(real[past.started % len(real)].path, past.path)
    index_matches([(past.started.to_bytes(16), past) for past in copies])
    assert len(past_matches()) == MATCHES
    assert own_rating(past_matches()), "as after each match against bots"


def _times(processes: Processes, home: Path) -> tuple[float, float, float]:
    scratch_home(str(home))
    command = [*UNO, "--name", "Ana", *LOOPBACK]
    start = time.perf_counter()
    subprocess.run([*command, "--stats"], check=True, capture_output=True)
    stats_s = time.perf_counter() - start
    terminal = processes.terminal(command)
    terminal.see("Past games")
    start = time.perf_counter()
    terminal.press("down", "down", "down", "enter")
    terminal.see("esc back")
    list_s = time.perf_counter() - start
    terminal.close()
    return stats_s, list_s, first_frame_s(processes, command, b"Past games")


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, Processes(Path(folder)) as processes:
        empty, full = Path(folder, "empty"), Path(folder, "full")
        scratch_home(str(full))
        fill_history()
        runs = [_times(processes, empty) + _times(processes, full) for _ in range(REPEATS)]
    medians = [median(column) for column in zip(*runs, strict=True)]
    rows = []
    for what, base_s, took_s in zip(
        ("--stats", "past games", "start-up"), medians[:3], medians[3:], strict=True
    ):
        # Two starts of the same program differ by a few percent.
        target, met = (
            ("<= 1.05x empty", took_s <= 1.05 * base_s)
            if what == "start-up"
            else ("< 1 s", took_s < 1)
        )
        result = f"{took_s * 1000:.0f} ms ({took_s / base_s:.2f}x)"
        rows.append(
            Row(
                f"{what}, {MATCHES:,} matches", target, f"{base_s * 1000:.0f} ms empty", result, met
            )
        )
    return rows


if __name__ == "__main__":
    show(measure())
