"""Clubs opened by their flags in the test's own event loop, and people from other accounts."""

import os
from contextlib import contextmanager
from unittest.mock import patch

from tools.harness.running import play, until
from uno_protocol.requests import Start
from uno_tui.cli.flags import parse
from uno_tui.cli.tables import table_to_host

QUICK = ["--set", "target=1", "--set", "hand_size=2", "--pace", "0"]


def asked_for(*flags):
    """The table that `--host` opens with these flags, on loopback."""
    return table_to_host(parse(["--host", "--bind", "127.0.0.1", "--port", "0", *map(str, flags)]))


async def open_club(running, *flags, name="Friday"):
    return await running.host(asked_for("--headless", "--club", name, *flags))


@contextmanager
def account(name):
    """Within the block, files are those of another account, which cannot read the host's."""
    with patch.dict(os.environ, XDG_DATA_HOME=f"{os.environ['HOME']}/{name}"):
        yield


async def arrive(running, place, name, device="", **kind):
    """A guest with an account of their own, or one for each `device`."""
    with account(name + device):
        return await running.join(place, name, **kind)


async def play_a_match(place, sessions):
    """The owner starts it, and all play it to its end."""
    guests, saved = [each.guest for each in sessions], place.table.host.table.saved
    before = saved.match
    owner = await until(lambda: next((g for g in guests if g.table.you == saved.owner), None))
    owner.ask(Start())
    await play(guests, lambda: saved.match is not before and saved.stage == "over")
    await until(lambda: place.table.host.is_saved)


def standings(club):
    """Each member's number of matches, by name."""
    return {member.name: totals.matches for member, totals in club.standings()}
