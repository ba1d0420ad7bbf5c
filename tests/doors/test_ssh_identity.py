"""Whose seat an SSH login leads to, and how a guest learns their way back to it."""

import os
import re
import shutil
import signal
from itertools import permutations
from unittest.mock import Mock

import asyncssh
import pytest

from tools.harness.processes import wait_for
from tools.harness.ssh import NAME_PROMPT, WAY_BACK, Door, guest_processes, ssh_key
from uno_tui.club.tokens import Tokens
from uno_tui.doors.ssh.auth import Authenticator

ALTERNATE_SCREEN = b"\x1b[?1049h"


@pytest.mark.parametrize("way", ["no key", "personal token"])
@pytest.mark.parametrize("order", list(permutations(["offer", "accept"])), ids=" then ".join)
async def test_a_key_that_is_only_offered_never_counts(way, order):
    """In whichever order asyncssh runs the callbacks of two requests that overlap."""
    tokens, key = Tokens(bytes(32)), asyncssh.generate_private_key("ssh-ed25519")
    connection = Mock(get_extra_info=lambda name: ("127.0.0.1", 1))
    login = Authenticator(
        Mock(admission=Mock(tokens=tokens, refusal=lambda claim: None, is_club=False))
    )
    login.connection_made(connection)
    for step in order:
        if step == "offer":
            assert login.validate_public_key(tokens.table, key)
        elif way == "no key":
            assert login.get_kbdint_challenge(tokens.table, "", "")
        else:
            assert not await login.begin_auth(tokens.fresh(os.urandom).token)
        assert login.session_requested() is False, "the login is not complete"
    login.auth_completed()
    assert login.session_requested()._claim != tokens.of_public_key(key.public_data)


def test_a_guest_with_the_public_half_of_anothers_key_is_a_newcomer(processes):
    door = Door(processes)
    ana = door.sit("Ana", keys=[ssh_key(door.folder, "ana")])
    public_half = shutil.copy(door.folder / "ana.pub", door.folder / "copied")
    public_half.chmod(0o600)
    boris = door.enter("-v", keys=[public_half])
    boris.see(NAME_PROMPT)
    assert b"Server accepts key" in boris.output
    boris.press("Boris", "enter")
    ana.see(r"(?s)Ana +you.*Boris")


def test_a_guest_is_shown_the_way_back_before_the_game_and_after_it(processes):
    door = Door(processes, "--players", 2, "--bots", 1)
    boris = door.enter()
    boris.see(NAME_PROMPT)
    way_back = re.search(WAY_BACK, boris.output.partition(ALTERNATE_SCREEN)[0].decode())[0]
    assert boris.see(WAY_BACK)[0] == way_back, "it is also on the screen that asks for a name"
    boris.press("Boris", "enter")
    boris.see("Boris +you")
    boris.close()
    wait_for(lambda: not guest_processes(door.host.process), "the process to end with its link")

    again = door.enter(command=way_back)
    again.see("Boris +you")
    (process,) = guest_processes(door.host.process)
    os.kill(int(process.name), signal.SIGKILL)
    assert again.exit_status() == 1
    assert again.modes_changed() == set()
    assert again.output.partition(b"The game has stopped.")[2].count(way_back.encode()) == 1


def test_a_token_with_what_a_chat_left_on_it_leads_to_the_same_seat(processes):
    door = Door(processes)
    boris = door.enter(
        command=re.sub(r"(\w+)@", lambda found: f"«{found[1].upper()}»@", door.command)
    )
    boris.see(NAME_PROMPT)
    way_back = boris.see(WAY_BACK)[0]
    boris.press("Boris", "enter")
    boris.see("Boris +you")
    door.enter(command=way_back.replace("@", "\u200b。@")).see("Boris +you")
