"""A guest's first frame by SSH beside a local start, and what a guest costs the host in memory.

Both sides are timed from starting the command (`ssh` with a key, or a bare `uno-tui`) until the
name prompt reaches the terminal, turn about, on loopback. A network adds its round trips.
"""

import os
import select
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import mean, median

import psutil

from benchmarks.report import Row, show
from tools.harness.processes import Processes, home_at, wait_for
from tools.harness.ssh import NAME_PROMPT, children, guest_processes, ssh, ssh_key
from tools.harness.terminal import PATIENCE_S, Terminal

MOST_TIMES_LOCAL = 1.5
MOST_UNSHARED_MB = 20


def _until_prompt(terminal: Terminal) -> None:
    """Raw bytes, since emulating the terminal would be timed too."""
    output = b""
    while NAME_PROMPT.encode() not in output:
        if not select.select([terminal.master], [], [], PATIENCE_S)[0]:
            raise TimeoutError(f"no name prompt in {output!r}")
        output += os.read(terminal.master, 65536)


def _megabytes(pids: list[int], kind: str) -> float:
    return mean(getattr(psutil.Process(pid).memory_full_info(), kind) for pid in pids) / 1e6


def measure(starts: int = 15, guests: int = 8) -> list[Row]:
    with tempfile.TemporaryDirectory() as name, Processes(folder := Path(name)) as processes:
        env = home_at(name)
        env |= {"TERM": "xterm-256color", "LANGUAGE": "en"}
        host = processes.host("--ssh", 0, env=env)
        opened = host.next("open")
        with_key = ssh(opened["ssh"], folder, keys=[ssh_key(folder, "key")])
        ways = {
            "local": lambda: processes.screen(env=env),
            "ssh": lambda: processes.terminal(with_key, env=env),
        }
        took: dict[str, list[float]] = {way: [] for way in ways}
        for _ in range(starts + 1):
            for way, start in ways.items():
                began = time.perf_counter()
                _until_prompt(terminal := start())
                took[way].append(time.perf_counter() - began)
                terminal.close()
                wait_for(lambda: not guest_processes(host.process))
        # The first of each fills the disk's cache and known_hosts.
        local_s, ssh_s = median(took["local"][1:]), median(took["ssh"][1:])

        host_before = _megabytes([host.process.pid], "rss")
        local = processes.screen("--join", opened["invite"], "--name", "Local", env=env)
        local.see("Local +you")
        for number in range(guests):
            guest = processes.terminal(ssh(opened["ssh"], folder), env=env)
            guest.see(NAME_PROMPT)
            guest.press(f"Guest{number}", "enter")
            guest.see(f"Guest{number} +you")
        pids = [int(child.name) for child in guest_processes(host.process)]
        (server,) = (int(child.name) for child in children(host.process.pid))
        in_host = (_megabytes([host.process.pid], "rss") - host_before) / guests

        def memory(of: list[int]) -> str:
            return f"{_megabytes(of, 'rss'):.0f} MB ({_megabytes(of, 'uss'):.0f} unshared)"

        return [
            Row(
                f"first frame by SSH, median of {starts}",
                f"≤ {MOST_TIMES_LOCAL}× local",
                f"{local_s * 1000:.0f} ms local",
                f"{ssh_s * 1000:.0f} ms, {ssh_s / local_s:.2f}×",
                ssh_s <= MOST_TIMES_LOCAL * local_s,
            ),
            Row(
                f"memory of a seated SSH guest, mean of {guests}",
                f"≤ {MOST_UNSHARED_MB} MB unshared",
                f"{memory([local.process.pid])} local",
                f"{memory(pids)} + {in_host:.1f} MB in the host; {memory([server])} once for all",
                _megabytes(pids, "uss") + in_host <= MOST_UNSHARED_MB,
            ),
        ]


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=15)
    parser.add_argument("--guests", type=int, default=8)
    show(measure(**vars(parser.parse_args())))
