"""Guests' processes share the memory of one fork server, and nothing of each other's."""

import os
import signal

from tools.harness.processes import wait_for
from tools.harness.ssh import NAME_PROMPT, Door, children, guest_processes
from uno_tui.doors.ssh.guest_process import environment


def channels_of(process):
    """Its sockets, pipes and terminals."""
    opened = (os.readlink(each) for each in (process / "fd").iterdir())
    return {each for each in opened if each.startswith(("socket:", "pipe:", "/dev/pts"))}


def test_guests_share_no_descriptor_and_no_process_outlasts_the_door(processes):
    door = Door(processes)
    door.sit("Ana"), door.sit("Boris")
    (server,) = children(door.host.process.pid)
    everyone = [server, *guest_processes(door.host.process)]
    opened = [channels_of(each) for each in everyone]
    assert len(everyone) == 3 and len(set().union(*opened)) == sum(map(len, opened))
    assert len({os.getsid(int(each.name)) for each in everyone}) == 3

    door.host.process.terminate()
    door.host.process.wait()
    assert not any(each.exists() for each in everyone)


def test_a_fork_server_that_dies_is_replaced_and_its_guests_play_on(processes):
    door = Door(processes)
    ana = door.sit("Ana")
    (server,), (process,) = children(door.host.process.pid), guest_processes(door.host.process)
    os.kill(int(server.name), signal.SIGKILL)
    wait_for(lambda: "zombie" in (server / "status").read_text(), "the server to end")
    door.enter().see(NAME_PROMPT)
    ana.press("hello", "enter")
    ana.see("Ana: hello")
    ana.close()
    wait_for(lambda: not process.exists() or not (process / "cmdline").read_bytes(), "it to end")


def test_only_harmless_words_on_the_terminal_and_the_locale_are_taken_from_a_guest():
    sent = {b"PYTHONSTARTUP": b"x", b"TEXTUAL_LOG": b"x", b"LC_ALL": b"../../x", b"LANG": b"C"}
    assert environment(sent) == {"LANG": "C"}
