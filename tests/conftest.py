import gc
import logging
import os
import signal
import sys
import threading
from random import Random

import pytest

from tools.harness.processes import Processes
from tools.harness.running import Running
from uno_tui.net import mqtt, streams
from uno_tui.runtime.playing import guest
from uno_tui.storage.backlog import backlog
from uno_tui.text.language import speak

pytest_plugins = ["tests.markers", "tests.order"]

_NOT_INHERITED = (
    "COLORFGBG COLORTERM COLUMNS LINES "
    "LANGUAGE LC_ALL LC_CTYPE LC_MESSAGES NO_COLOR SSH_AUTH_SOCK SSH_CONNECTION STY TMUX "
    "UNO_TUI_BROKER_HOST UNO_TUI_BROKER_PASSWORD ACCESSIBLE LC_TERMINAL TERM_PROGRAM "
    "ALL_PROXY HTTP_PROXY HTTPS_PROXY NO_PROXY all_proxy http_proxy https_proxy no_proxy"
)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")
    parser.addoption("--seed", default="0", help="for the keys and deals of real hosts and guests")


def pytest_configure():
    # Told to cache nothing, each of hundreds of processes would compile the game and its libraries.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    # Apps and simulations make many objects, and at the usual threshold collecting them takes long.
    gc.set_threshold(20_000)
    # A script's background job ignores these two, and so would every process that a test starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)


def pytest_collection_finish():
    """The modules and the tests stay to the end, so no search for garbage need visit them."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test, and every process that it starts, has an empty home of its own."""
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("TERM", "xterm-256color")
    for name in _NOT_INHERITED.split():
        monkeypatch.delenv(name, raising=False)
    speak("en")
    yield home
    backlog.clear()


@pytest.fixture
def seed(request):
    """Fixed for each test, and printed with a failure."""
    print("--seed", seed := request.config.getoption("--seed"))
    return f"{seed}, {request.node.nodeid}"


@pytest.fixture
def processes(tmp_path, seed):
    with Processes(tmp_path, seed) as started:
        yield started


@pytest.fixture
async def running(monkeypatch, seed):
    """On a busy machine a slow answer must not pass for none."""
    monkeypatch.setattr(os, "urandom", Random(seed).randbytes)
    monkeypatch.setattr(guest, "NO_TABLE_S", 60)
    monkeypatch.setattr(streams, "ANSWER_S", 60)
    monkeypatch.setattr(mqtt, "_ECHO_S", 60)
    async with Running() as opened:
        yield opened


@pytest.fixture(autouse=True)
def logging_as_it_was(monkeypatch):
    """A test that runs the command in its own process starts the diagnostic log."""
    for owner, name in (
        (threading, "excepthook"),
        (sys, "unraisablehook"),
        (logging, "lastResort"),
    ):
        monkeypatch.setattr(owner, name, getattr(owner, name))
    yield
    ours = logging.getLogger("uno_tui")
    for handler in ours.handlers:
        handler.close()
    ours.handlers, ours.propagate = [], True
    ours.setLevel(logging.NOTSET)
