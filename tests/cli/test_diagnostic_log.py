"""The diagnostic log has every failure, and no secret."""

import asyncio
import gc
import logging
import re
import threading

from tools.harness.mosquitto import open_folder, public
from uno_protocol.invite import read_invite
from uno_tui.cli import main, modes
from uno_tui.cli.event_loop import run_async
from uno_tui.storage import diagnostic_log
from uno_tui.storage.diagnostic_log import log_path, start_logging
from uno_tui.storage.folders import data_folder


def fail(*secret):
    raise KeyError(*secret)


def test_a_crash_is_one_sentence_that_names_a_private_file(monkeypatch, capsys):
    monkeypatch.setattr(modes, "run", lambda *_: fail("R5 G7 hunter2"))
    assert main(["--stats"]) == 1
    said = capsys.readouterr().err
    assert said.count("\n") == 1 and str(log_path()) in said
    logged = log_path().read_text()
    assert "KeyError" in logged and re.search(r"test_diagnostic_log:\d+ in fail", logged)
    assert "hunter2" not in said + logged and log_path().stat().st_mode & 0o777 == 0o600


def test_no_exception_of_a_task_a_callback_or_a_thread_is_lost():
    async def failing():
        fail("hunter2")

    async def careless():
        await asyncio.wait([asyncio.create_task(failing())])
        asyncio.get_running_loop().call_soon(fail, "hunter2")
        await asyncio.sleep(0)
        gc.collect()

    start_logging()
    run_async(careless())
    (thread := threading.Thread(target=fail, args=["hunter2"])).start()
    thread.join()
    logged = log_path().read_text()
    assert logged.count("KeyError") == 3 and "hunter2" not in logged


def test_the_log_rotates_and_one_that_cannot_be_written_is_silent(monkeypatch, capsys):
    monkeypatch.setattr(diagnostic_log, "FILE_BYTES", 1000)
    start_logging()
    logging.getLogger("uno_tui.test").info("Only for --debug")
    assert not data_folder().exists()
    for _ in range(100):
        logging.getLogger("uno_tui.test").warning("A line")
    files = [each.stat() for each in data_folder().iterdir()]
    assert [(each.st_size <= 1000, each.st_mode & 0o777) for each in files] == [(True, 0o600)] * 2
    monkeypatch.setenv("XDG_DATA_HOME", "/dev/null/nowhere")
    start_logging()
    logging.getLogger("uno_tui.test").warning("A line")
    assert capsys.readouterr() == ("", "")


def test_a_whole_match_with_debug_leaves_no_secret_in_it(processes):
    with open_folder() as folder:
        club = public(processes, folder)
        flags = ["--broker", club.url, "--ca-file", club.broker.ca_file, "--ssh", 0, "--debug"]
        rules = ["--once", "--players", 2, "--pace", 0, "--set", "scoring=none"]
        host = processes.host(*flags, *rules, env=club.env)
        opened = host.next("open")
        talker = processes.screen(
            "--join", opened["invite"], "--name", "Eye", "--watch", "--debug", env=club.env
        )
        talker.see("Eye")
        talker.press("a private word", "enter")
        talker.see("Eye: a private word")
        guests = [
            processes.bot(opened["invite"], name, "--debug", env=club.env)
            for name in ("Ana", "Bob")
        ]
        assert [each.ending()[0] for each in (host, *guests)] == [0] * 3
    logged, code = log_path().read_text(), read_invite(opened["invite"]).code
    assert "Connected to" in logged and "stage" in logged
    token = re.search(r"(\w+)@", opened["ssh"])[1]
    for secret in (code[:5], code[-5:], token, club.broker.password, "private word"):
        assert secret not in logged
    # No card, and nothing as long as a key.
    assert not re.search(r"\b[RYGB]([0-9SR]|\+2)\b|W\+4|\w{32}|\\x", logged)
