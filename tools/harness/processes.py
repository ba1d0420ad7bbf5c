"""Real processes, on loopback, which end with the test."""

import json
import os
import queue
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from tools.harness.programs import need
from tools.harness.terminal import PATIENCE_S, Terminal

UNO = [sys.executable, "-m", "uno_tui"]
LOOPBACK = ["--bind", "127.0.0.1"]
_SEEDED = Path(__file__).parent / "seeded"
_PORTS = range(10_000, 32_000)
_PORT_NUMBERS = count(1009 * os.getpid())
"""Each of the tests' workers begins elsewhere."""


def wait_for(condition, what="a condition"):
    """Returns the condition's first true value. The limit only keeps a failure from hanging."""
    give_up = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < give_up, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def home_at(folder):
    """The variables that keep a process out of the real home folder."""
    return dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))


def free_port():
    """One that the system does not hand out itself, which it might before we listen, or twice."""
    while True:
        port = _PORTS[next(_PORT_NUMBERS) % len(_PORTS)]
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Headless:
    """uno-tui with no screen, and the JSON lines that it prints."""

    def __init__(self, arguments, env, cwd):
        self.process = subprocess.Popen(
            [*UNO, *map(str, arguments), *LOOPBACK],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | env,
            cwd=cwd,
        )
        self.events = []
        self._lines = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)

    def next(self, kind):
        while line := self._lines.get(timeout=PATIENCE_S):
            self.events.append(json.loads(line))
            if self.events[-1]["event"] == kind:
                return self.events[-1]
        raise AssertionError(f"it ended before any {kind!r}: {self.ending()}")

    def ending(self):
        """The exit status and all of stderr."""
        return self.process.wait(PATIENCE_S), self.process.stderr.read()


class Processes:
    def __init__(self, folder, seed="0"):
        self.folder = folder
        self._seeds = (f"{seed}, process {number}" for number in count())
        self._started = []
        self._terminals = []

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        for process in self._started:
            process.kill()
            process.wait()
            if process.stderr:
                process.stderr.close()
        for terminal in self._terminals:
            terminal.close()

    def _seeded(self, env):
        """The variables that give the next process a seed of its own."""
        env = env or {}
        paths = [env.get("PYTHONPATH") or os.environ.get("PYTHONPATH"), str(_SEEDED)]
        seeding = {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
        return env | seeding | {"UNO_TUI_TEST_SEED": next(self._seeds)}

    def uno(self, *arguments, env=None):
        headless = Headless(arguments, self._seeded(env), self.folder)
        self._started.append(headless.process)
        return headless

    def host(self, *arguments, env=None):
        """A headless host on a free port, or on the --broker that is given."""
        port = [] if {"--broker", "--port"} & set(arguments) else ["--port", 0]
        return self.uno("--host", "--headless", "--json", *port, *arguments, env=env)

    def bot(self, invite, name, *arguments, pace=0, env=None):
        flags = ["--bot", "easy", "--name", name, "--pace", pace, "--json"]
        return self.uno("--join", invite, *flags, *arguments, env=env)

    def terminal(self, command, size=(80, 24), env=None):
        terminal = Terminal(
            list(map(str, command)), size, os.environ | self._seeded(env), self.folder
        )
        self._terminals.append(terminal)
        return terminal

    def screen(self, *arguments, size=(80, 24), env=None):
        return self.terminal([*UNO, *arguments, *LOOPBACK], size, env)

    def start(self, command, **options):
        self._started.append(subprocess.Popen(list(map(str, command)), **options))
        return self._started[-1]

    def mosquitto(self, port, config=None, cwd=None):
        """With no configuration, an open broker on loopback."""
        if config is None:
            config = self.folder / f"mosquitto-{port}.conf"
            config.write_text(
                f"listener {port} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\n"
            )
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        broker = self.start([need("mosquitto"), "-c", config], cwd=cwd, **quiet)
        wait_for(lambda: broker.poll() is not None or is_listening(port), "mosquitto")
        assert broker.poll() is None, f"mosquitto refused {config}"
        return broker
