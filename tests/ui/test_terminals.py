"""The real program on real terminals."""

import os
import re
import signal
import sys
import termios
from functools import partial

import pytest

from tools.harness.processes import wait_for
from tools.harness.ssh import NAME_PROMPT, ssh
from uno_protocol.rules import PRESETS

ALTERNATE_SCREEN, MAIN_SCREEN, CURSOR_SHOWN = b"\x1b[?1049h", b"\x1b[?1049l", b"\x1b[?25h"


def take_a_turn(terminal):
    """Whatever the prompt asks for. A key that comes too soon is ignored, so this is repeated."""
    text = terminal.text
    if any(each in text for each in ("Which colour?", "▶start", "enter play", "▶↓ draw")):
        terminal.press(*[" "] * ("press space first" in text), "enter")
    terminal.read(0.05)


def test_two_bare_commands_play_a_round_by_key_presses(processes):
    ana = processes.screen("--host")
    ana.see("What should the others call you")
    ana.press("Ana", "enter")
    invite = ana.see(r"uno-tui --join (uno://127\.0\.0\.1:\d+/[\w-]{23}) *\n")[1]
    assert not ana.see(f"(.*)uno-tui --join {invite}")[1].strip()
    guest = processes.screen("--join")
    guest.see("Ana 2 +you")
    ana.see("Ana 2 sits down")
    ana.press("tab", "tab", "tab")
    ana.take_in("▶rules")
    ana.press("enter")
    ana.take_in("House rules")
    ana.press(*["down"] * len(PRESETS), "enter")
    ana.take_in("Cards dealt")
    ana.press("down", "left", "left", "left", "left", "left", "ctrl+u")
    guest.see("Everyone is dealt 2 cards")

    def moves_on(before):
        for terminal in (ana, guest):
            take_a_turn(terminal)
        return ana.text + guest.text != before or is_over()

    def is_over():
        return all("Deal checked." in terminal.text for terminal in (ana, guest))

    for _ in range(5000):
        if is_over():
            break
        screens = ana.text + guest.text
        wait_for(partial(moves_on, screens), f"a move on\n{screens}")

    def sheet(terminal):
        return re.findall(r"\d\. (Ana(?: 2)?) .* (\d+) *\n", terminal.text)

    wait_for(lambda: len(sheet(ana)) == 2 and sheet(ana) == sheet(guest), "the same scores")


def test_a_guest_whose_terminal_closes_returns_to_the_same_hand(processes):
    invite = processes.host("--bots", 1, "--players", 2, "--pace", 60).next("open")["invite"]

    def hand(terminal):
        terminal.see(r"(?s)deals and.*abc talk")
        rows = "\n".join(terminal.text.split("\n")[-8:])
        return sorted(re.findall(r"[│┆┃┇]([RYGB★]\S*) +[│┆┃┇]", rows))

    first = processes.screen("--join", invite, "--name", "Ana")
    before = wait_for(lambda: len(held := hand(first)) >= 7 and not first.read(0.3) and held)
    first.hang_up()
    first.process.wait(60)
    again = processes.screen("--join")
    wait_for(lambda: hand(again) == before, "the same hand")


@pytest.mark.parametrize("how", ["q", "ctrl+c", "russian ctrl+c", "SIGTERM", "SIGHUP"])
def test_the_terminal_is_restored(processes, how):
    terminal = processes.screen("--name", "Ana")
    terminal.see("Play against bots")
    os.write(terminal.master, b"\xff\xc3(")
    terminal.press("up")
    terminal.see("▶ Settings")
    if how.startswith("SIG"):
        terminal.process.send_signal(getattr(signal, how))
    else:
        terminal.press({"q": "q", "ctrl+c": "\x03", "russian ctrl+c": "\x1b[1089;5u"}[how])
    assert terminal.exit_status() == 0
    after = terminal.output.rpartition(ALTERNATE_SCREEN)[2]
    assert MAIN_SCREEN in after and CURSOR_SHOWN in after and b"\x1b[23;2t" in after
    assert terminal.modes_changed() == set()


def test_the_chat_takes_what_terminals_send_in_the_order_sent(processes):
    terminal = processes.screen("--name", "Ana", "--pace", 60, "--players", 2, size=(120, 40))
    terminal.see("Play against bots")
    terminal.press("enter")
    terminal.see("deals and")
    chinese = ":".join(str(ord(each)) for each in "我们一起玩牌吧")
    terminal.press(
        "helx\x7flo\r",
        "\x1b[48;24;80;0;0tsecond\r",
        f"\x1b[0;;{chinese}u\r",
        "\x1b[200~\x1b[31mred\x1b[0m\x1b[201~\r",
    )
    lines = r"(?s)Ana: hello .*Ana: second .*Ana: 我们一起玩牌吧 .*Ana: red "
    terminal.see(lines)
    terminal.screen.reset()
    terminal.press("\x0c")
    terminal.see(lines)


@pytest.mark.parametrize("form", ["{}", "\x1b[200~{}\x1b[201~"], ids=["typed", "pasted"])
def test_joiners_reach_the_chat(processes, form):
    terminal = processes.screen("--name", "Ana", "--pace", 60, "--players", 2, size=(120, 40))
    terminal.see("Play against bots")
    terminal.press("enter")
    terminal.see("deals and")
    line = "می\u200cخواهم 👩\u200d💻"
    terminal.press(form.format(line), "enter")

    def is_in_the_log():
        terminal.read()
        return f"Ana: {line}".encode() in re.sub(rb"\x1b\[[0-9;]*m", b"", terminal.output)

    wait_for(is_in_the_log)


def test_a_fault_restores_the_terminal_and_is_explained(processes):
    fault = "from uno_tui.ui.app import UnoApp; UnoApp.on_home_screen_chosen = lambda *_: 1 / 0"
    script = f"{fault}; from uno_tui.cli import main; raise SystemExit(main(['--name', 'Ana']))"
    terminal = processes.terminal([sys.executable, "-c", script])
    terminal.see("Play against bots")
    terminal.press("enter")
    assert terminal.exit_status() == 1 and terminal.modes_changed() == set()
    assert b"uno-tui: " in terminal.output.rpartition(MAIN_SCREEN)[2]


@pytest.mark.parametrize(
    ("flags", "env", "forbidden"),
    [
        (["--ascii"], {"LANG": "C"}, rb"[\x80-\xff]"),
        ([], {"NO_COLOR": "1"}, rb"\x1b\[[0-9;]*(?<![0-9])(?:[349][0-8]|10[0-7])(?:;[0-9;]*)?m"),
        ([], {"TERM": "xterm"}, rb"[34]8;[25];"),
    ],
    ids=["ascii", "no colour", "16 colours"],
)
def test_a_plain_terminal_gets_nothing_that_it_cannot_show(processes, flags, env, forbidden):
    terminal = processes.screen("--name", "Ana", "--pace", 60, *flags, env=env)
    for wanted, key in (
        ("Play against bots", "enter"),
        ("Nova", "enter"),
        ("deals and", "t"),
        ("send", "esc"),
        ("talk", "f1"),
    ):
        terminal.see(wanted)
        terminal.press(key)
    terminal.see("Get rid of your cards")
    assert not re.findall(forbidden, terminal.output)


def test_a_home_that_cannot_be_written_does_not_stop_a_game(processes, home):
    for folder in ("config", "data"):
        (home / folder).write_text("a file where the folder should be")
    terminal = processes.screen("--name", "Ana", "--pace", 60, size=(140, 40))
    terminal.see("could not be saved")
    terminal.press("enter")
    terminal.see("cannot be\\s[^$]*resumed")
    terminal.press("enter")
    terminal.see("deals and turns up")


def test_a_failure_to_join_is_one_line_after_the_screen(processes):
    host = processes.host("--once")
    invite = host.next("open")["invite"]
    host.process.kill()
    host.process.wait()
    terminal = processes.screen("--join", invite, "--name", "Ana")
    assert terminal.exit_status() == 1
    last_words = terminal.output.rpartition(b"\x1b[?1049l")[2]
    assert re.search(rb"uno-tui: [^\n]*127\.0\.0\.1[^\n]*\r\n\Z", last_words)


def test_a_host_whose_terminal_is_stuck_keeps_the_table_going(processes):
    """As when its SSH link freezes: nothing that it writes is read."""
    flags = ["--watch", "--name", "Ana", "--port", 0, "--players", 2, "--set", "target=60"]
    host = processes.screen("--host", *flags)
    invite = host.see(r"uno://\S+")[0]
    its_terminal = os.open(f"/proc/{host.process.pid}/fd/1", os.O_WRONLY | os.O_NOCTTY)
    termios.tcflow(its_terminal, termios.TCOOFF)
    bots = [processes.bot(invite, name) for name in ("B", "C")]
    winners = [bot.next("match")["winners"] for bot in bots]
    assert "The match goes to" not in host.text
    termios.tcflow(its_terminal, termios.TCOON)
    os.close(its_terminal)
    host.see(f"The match goes to {winners[0][0]}")


def test_guests_are_told_when_the_host_ends_the_table(processes, home):
    host = processes.screen("--host", "--name", "Ana", "--port", 0, "--players", 2)
    guest = processes.screen("--join", host.see(r"uno://\S+")[0], "--name", "Bo")
    guest.see("deals and")
    host.leave("down", "down", "enter")
    assert (host.exit_status(), guest.exit_status()) == (0, 1)
    assert guest.output.endswith(b"The host has ended this table.\r\n")
    assert not [*home.glob("data/uno-tui/seats/*"), *home.glob("data/uno-tui/tables/*")]


def test_the_seat_at_a_table_that_has_vanished_can_be_given_up(processes, home):
    host = processes.host("--once", "--bots", 1, "--players", 2, "--pace", 60)
    guest = processes.screen("--join", host.next("open")["invite"], "--name", "Bo")
    guest.see("deals and")
    host.process.kill()
    guest.see("The table cannot be reached")
    guest.leave("down", "down", "enter")
    assert guest.exit_status() == 0 and not list(home.glob("data/uno-tui/seats/*"))


def test_the_door_opens_beside_a_hosts_screen(processes):
    host = processes.screen("--host", "--name", "Ana", "--port", 0, "--ssh", 0)
    command = host.see(r"ssh -p \d+ \S+")[0]
    guest = processes.terminal(ssh(command, processes.folder))
    guest.see(NAME_PROMPT)
    guest.press("Bo", "enter")
    host.see("Bo sits down")


def test_a_host_who_repeats_the_command_after_a_crash_is_offered_the_match(processes):
    command = ["--host", "--name", "Ana", "--port", 0, "--players", 2]
    host = processes.screen(*command)
    guest = processes.screen("--join", host.see(r"uno://\S+")[0], "--name", "Bo")
    guest.see("deals and")
    host.close()
    guest.see("cannot be reached")
    again = processes.screen(*command)
    again.see("Your table was interrupted")
    again.press("enter")
    again.see("Bo is back")


def test_a_newcomer_at_a_deserted_match_is_told_how_long_it_waits(processes):
    invite = processes.host("--bots", 1, "--players", 2, "--pace", 60).next("open")["invite"]
    first = processes.screen("--join", invite, "--name", "Ana")
    first.see("deals and")
    first.leave("down", "down", "enter")
    assert first.exit_status() == 0
    newcomer = processes.screen("--join", invite, "--name", "Bo", "--watch")
    newcomer.see(r"a new lobby opens in +[56]\d\d s")
