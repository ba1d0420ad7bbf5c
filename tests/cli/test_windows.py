"""What is done for Windows, as far as it can be run on another system."""

import asyncio
import errno
import io
import os
import signal
import socket
import struct
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

from uno_tui import cli
from uno_tui.cli import doctor
from uno_tui.cli.event_loop import run_async
from uno_tui.runtime.hosting import background


@pytest.fixture
def on_windows(monkeypatch):
    def run(work):
        async def as_ourselves():
            patch.undo()
            return await work

        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "win32")
            return run_async(as_ourselves())

    return run


def test_a_connection_that_is_reset_before_it_is_accepted_leaves_nothing_deaf(on_windows):
    async def greeting():
        assert isinstance(asyncio.get_running_loop(), asyncio.SelectorEventLoop)
        async with await asyncio.start_server(lambda _, to: to.write(b"!"), "127.0.0.1") as server:
            address = server.sockets[0].getsockname()
            with socket.create_connection(address) as rude:
                rude.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            reader, _writer = await asyncio.open_connection(*address)
            return await reader.readexactly(1)

    assert on_windows(greeting()) == b"!"


def test_the_loop_outlives_a_wish_to_watch_a_socket_that_has_been_closed(on_windows):
    async def as_aiomqtt_may():
        loop = asyncio.get_running_loop()
        with socket.socket() as closed:
            loop.call_soon(loop.add_writer, closed.fileno(), print)
        return await asyncio.sleep(0.01, "alive")

    assert on_windows(as_aiomqtt_may()) == "alive"


def test_ctrl_c_that_goes_to_another_thread_stops_an_idle_loop(on_windows):
    async def idle():
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        await asyncio.Event().wait()

    with pytest.raises(KeyboardInterrupt):
        on_windows(idle())


def test_the_doctor_knows_a_console_whose_input_has_no_size_and_that_sets_no_term(monkeypatch):
    def size_of(descriptor):
        if descriptor == 0:
            raise OSError(errno.EBADF, "The handle is invalid")
        return os.terminal_size((120, 30))

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True, fileno=lambda: 0))
        patch.setattr(os, "get_terminal_size", size_of)
        patch.setattr(sys, "platform", "win32")
        patch.delenv("TERM")
        terminal = next(doctor._this_machine("127.0.0.1", None))
    assert terminal.state == "ok" and "120x30" in terminal.text


async def test_the_background_process_does_not_share_the_console(monkeypatch, tmp_path):
    start, flags = subprocess.Popen, []

    def as_on_windows(command, creationflags, **options):
        flags.append(creationflags)
        return start(["echo", "open"], **options)

    monkeypatch.setattr(subprocess, "Popen", as_on_windows)
    monkeypatch.setattr(background, "sys", SimpleNamespace(platform="win32", executable="python"))
    await background.host_in_background(tmp_path, None)
    assert flags == [0x08000000]  # CREATE_NO_WINDOW


def test_piped_text_is_utf_8_whatever_the_code_page(monkeypatch):
    pipes = {
        name: io.TextIOWrapper(io.BytesIO(), "cp1252") for name in ("stdin", "stdout", "stderr")
    }
    for name, pipe in pipes.items():
        monkeypatch.setattr(sys, name, pipe)
    monkeypatch.setattr(cli, "sys", SimpleNamespace(platform="win32", **pipes))
    assert (cli.main(["--help"]), cli.main(["--Борис"])) == (0, 2)
    assert "Борис" in pipes["stderr"].buffer.getvalue().decode()
    assert {pipe.encoding for pipe in pipes.values()} == {"utf-8"}
