"""The driver on a real terminal, under a small app that shows what it is sent."""

import os
import re
import signal
import sys
import termios
from pathlib import Path

import pytest

from tools.harness.processes import wait_for
from tools.harness.terminal import PATIENCE_S
from uno_tui.ui.terminal_driver import MODES

APP = """
import os, pathlib
from textual.app import App
from textual.widgets import Static
from uno_tui.ui.terminal_driver import UNWRITTEN_BYTES, TerminalDriver

class Echo(App):
    heard = ""

    def compose(self):
        yield Static(f"ready {os.getpid()}.")
        yield Static(id="heard", markup=False)

    def on_key(self, event):
        if event.key == "x":
            raise RuntimeError
        if event.key == "q":
            self.exit()
        if event.key == "f":
            for _ in range(1000):
                self._driver.write("." * (UNWRITTEN_BYTES // 100))
            pathlib.Path("flooded").touch()
        self.hear(event.key)

    def on_click(self, event):
        self.hear(f"click{event.screen_x}")

    def hear(self, what):
        self.heard += f"<{what}>"
        self.query_one("#heard").update(self.heard)

    def on_unmount(self):
        pathlib.Path("tidied").touch()

Echo(driver_class=TerminalDriver).run()
"""
READY = r"ready (\d+)\."
IN_THE_APP = {*MODES, 7, 25, 1049}


@pytest.fixture
def command(processes):
    (processes.folder / "echo.py").write_text(APP)
    return [sys.executable, "echo.py"]


@pytest.fixture
def terminal(processes, command):
    terminal = processes.terminal(command, size=(120, 10))
    terminal.see(READY)
    return terminal


def echoes(terminal):
    return bool(termios.tcgetattr(terminal.master)[3] & termios.ECHO)


def test_it_sets_only_its_own_modes_and_asks_nothing(terminal):
    terminal.press("a")
    terminal.see("<a>")
    assert terminal.modes_changed() == IN_THE_APP and not echoes(terminal)
    assert set(re.findall(rb"\x1b\[[ -?]*([@-~])", terminal.output)) <= set(
        map(str.encode, "Hhlmt")
    )


@pytest.mark.parametrize("how", ["q", "x", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGINT"])
def test_every_way_out_restores_the_terminal(terminal, how):
    if how.startswith("SIG"):
        terminal.process.send_signal(getattr(signal, how))
    else:
        terminal.press(how)
    terminal.exit_status()
    assert terminal.modes_changed() == set() and echoes(terminal)
    assert terminal.output.count(b"\x1b[22;2t") == terminal.output.count(b"\x1b[23;2t") == 1


def test_the_app_ends_in_order_when_its_window_is_closed(terminal, processes):
    terminal.hang_up()
    terminal.process.wait(PATIENCE_S)
    assert (processes.folder / "tidied").exists()


def test_a_size_report_with_no_pixels_and_an_old_click_are_understood(terminal):
    terminal.press("\x1b[48;24;80;0;0t")
    terminal.click(5, 0)
    os.write(terminal.master, b"\x1b[M \x8e!\x1b[M#\x8e!")
    terminal.see("<click5><click109>")


def test_ctrl_l_redraws_what_another_program_wrote_over(terminal):
    terminal.screen.reset()
    terminal.press("\x0c")
    terminal.see(READY)


def test_being_continued_redraws_and_starts_no_thread(terminal):
    threads = Path(f"/proc/{terminal.process.pid}/task")
    before = len(list(threads.iterdir()))
    for _ in range(3):
        terminal.screen.reset()
        terminal.process.send_signal(signal.SIGCONT)
        terminal.see(READY)
    assert len(list(threads.iterdir())) == before
    terminal.press("q")
    assert terminal.exit_status() == 0 and echoes(terminal)


def test_ctrl_z_does_nothing_to_an_app_that_no_shell_could_resume(terminal):
    """As behind the SSH door."""
    terminal.press("\x1a", "a")
    terminal.see("<a>")
    assert terminal.modes_changed() == IN_THE_APP
    assert b"\x1b[?1049l" not in terminal.output, "keys typed meanwhile would be lost"


@pytest.mark.parametrize("then", ["fg", "bg; sleep 0.3; fg", "kill %1; wait"])
def test_ctrl_z_gives_the_terminal_to_the_shell(processes, command, then):
    shell = processes.terminal(["bash", "--norc", "--noediting", "-i"])
    shell.press(" ".join(command), "enter")
    shell.see(READY)
    shell.press("\x1a")
    shell.see("Stopped")
    assert shell.modes_changed() == set()
    shell.screen.reset()
    shell.press(then, "enter")
    if "fg" in then:
        shell.see(READY)
        assert shell.modes_changed() == IN_THE_APP
        shell.press("q")
    wait_for((processes.folder / "tidied").exists)
    assert shell.modes_changed() == set()


def test_a_terminal_that_stops_reading_holds_nothing_up_and_is_redrawn(terminal, processes):
    terminal.press("f", "a")
    wait_for((processes.folder / "flooded").exists)
    terminal.see("<f><a>")
    assert len(terminal.output) < 400_000
