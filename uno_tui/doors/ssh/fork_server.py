"""The process from which every guest's is forked, so that they share the memory of its imports.

It is a fresh interpreter that is handed descriptors and nothing else, so no guest's process
inherits a secret of the host's or of another guest's. That of `multiprocessing` would have the
host's environment and arguments.
"""

import asyncio
import gc
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path

_ENTRY = "uno_tui.cli.door_guest"
# What Python needs to start, and to trust the certificates that the host trusts.
_FROM_THE_HOST = "LD_LIBRARY_PATH SSL_CERT_DIR SSL_CERT_FILE"
_UNKNOWN_STATUS = 1


class Child:
    """A forked process, which lives no longer than this end of its socket to the server."""

    def __init__(self, to_server: socket.socket) -> None:
        self._to_server = to_server
        to_server.setblocking(False)

    def kill(self) -> None:
        with suppress(OSError):
            self._to_server.shutdown(socket.SHUT_WR)

    async def reap(self) -> int:
        """End it, unless it has ended. Returns its status as `subprocess` would."""
        self.kill()
        with self._to_server, suppress(OSError, ValueError):
            return int(await asyncio.get_running_loop().sock_recv(self._to_server, 16))
        return _UNKNOWN_STATUS


class ForkServer:
    """The host's side."""

    def __init__(self) -> None:
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def start(self) -> socket.socket:
        """Start it, unless it runs. Returns the socket on which it takes requests."""
        if self._running is None or self._running[0].poll() is not None:
            self.stop()
            ours, its = socket.socketpair()
            with its:
                process = subprocess.Popen(
                    [sys.executable, "-P", "-s", "-X", "utf8", "-m", _ENTRY, str(its.fileno())],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    # Whatever Python has to say of a fault, it does not say it to a guest.
                    stderr=subprocess.DEVNULL,
                    pass_fds=[its.fileno()],
                    env=_environment(),
                    cwd="/",
                    start_new_session=True,
                )
            ours.setblocking(False)
            self._running = process, ours
        return self._running[1]

    def fork(self, stdin: int, stdout: int, control: int) -> Child:
        """Ask for a process with these descriptors. Raises OSError."""
        requests = self.start()
        ours, its = socket.socketpair()
        with its:
            socket.send_fds(requests, [b"f"], [its.fileno(), stdin, stdout, control])
        return Child(ours)

    def stop(self) -> None:
        """For when every child has been reaped."""
        if self._running:
            (process, requests), self._running = self._running, None
            requests.close()
            process.kill()
            process.wait()


def _environment() -> dict[str, str]:
    found = {name: os.environ[name] for name in _FROM_THE_HOST.split() if name in os.environ}
    # The host's packages, however they were installed, but not the folder that it was started in.
    paths = [path for path in sys.path[0 if sys.flags.safe_path else 1 :] if os.path.isabs(path)]
    paths.append(str(Path(__file__).parents[3]))
    # No folder can be found or made under this home, even by root.
    return found | {"HOME": os.devnull, "PYTHONPATH": os.pathsep.join(paths)}


def serve_forks(requests: socket.socket) -> int:
    """The server's side. It returns only in a child, with that one's control socket."""
    gc.freeze()  # A collection writes to each object that it visits, which unshares its page.
    pids: dict[socket.socket, int] = {}
    while True:
        ready = wait([requests, *pids])
        for to_host in [each for each in pids if each in ready]:
            _reap(pids.pop(to_host), to_host)
        if requests not in ready:
            continue
        _request, descriptors, *_ = socket.recv_fds(requests, 1, 4)
        if not descriptors:  # The host has gone.
            for to_host, pid in pids.items():
                _reap(pid, to_host)
            sys.exit()
        own, stdin, stdout, control = descriptors
        try:
            pid = os.fork()
        except OSError:
            os.close(own)
        else:
            pids[socket.socket(fileno=own)] = pid
            if pid == 0:
                for inherited in (requests, *pids):
                    inherited.close()
                _become_a_guests(stdin, stdout)
                return control
        for descriptor in (stdin, stdout, control):
            os.close(descriptor)


def _reap(pid: int, to_host: socket.socket) -> None:
    """Nothing else waits for a child, so its id cannot have passed to another process."""
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with to_host, suppress(OSError):
        to_host.send(b"%d" % status)


def _become_a_guests(stdin: int, stdout: int) -> None:
    os.setsid()
    for standard, descriptor in enumerate((stdin, stdout)):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    # The old streams remember that they were no terminal, and could seek.
    for name, descriptor, mode in (("stdin", 0, "r"), ("stdout", 1, "w")):
        stream = os.fdopen(descriptor, mode, errors="surrogateescape", closefd=False)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
