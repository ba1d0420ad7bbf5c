"""What could not be saved is saved once it can be."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

from tools.harness.chance import random_match
from tools.harness.running import until
from uno_protocol.invite import code_of
from uno_protocol.problem import Problem
from uno_tui.storage import backlog as backlog_module
from uno_tui.storage.backlog import backlog
from uno_tui.storage.folders import data_folder
from uno_tui.storage.history import past_matches, save_match
from uno_tui.storage.known_tables import announce_table, join_targets, operator_key_for
from uno_tui.storage.replays import read_replay
from uno_tui.storage.seats import JoinTarget, new_seat
from uno_tui.storage.settings import load_settings, remember
from uno_tui.storage.store import Store

TARGET = JoinTarget(f"uno://127.0.0.1:1/{code_of(bytes(32))}")


@contextmanager
def nothing_can_be_written(home):
    """A file stands where each of the folders belongs."""
    for name in ("data", "config"):
        (home / name).touch()
    yield
    for name in ("data", "config"):
        (home / name).unlink()


async def test_settings_are_saved_with_nothing_more_done_and_the_last_change_wins(
    home, monkeypatch
):
    monkeypatch.setattr(backlog_module, "RETRY_S", 0.01)
    with nothing_can_be_written(home):
        for changes in ({"name": "Ann", "bell": False}, {"theme": "light"}, {"name": "Bob"}):
            assert remember(**changes).code == "not_saved"
    await until(lambda: load_settings()[0].name == "Bob")
    backlog.retry()
    settings = load_settings()[0]
    assert (settings.name, settings.bell, settings.theme) == ("Bob", False, "light")


def test_matches_are_saved_in_their_order_and_with_their_seats(home):
    records = [random_match(seed) for seed in (3, 2, 1)]
    with nothing_can_be_written(home):
        for record in records[:2]:
            with pytest.raises(Problem):
                save_match(record, 1)
    save_match(records[2], 1)
    assert [(read_replay(past.path), past.seat) for past in past_matches()] == [
        (record, 1) for record in reversed(records)
    ]


@pytest.mark.parametrize("given_up", [False, True])
def test_a_seat_is_saved_unless_it_has_been_given_up_since(home, given_up):
    with nothing_can_be_written(home):
        seat = new_seat(TARGET, "Ann", bytes(32))
        assert not seat.save()
        seat.release(for_good=given_up)
    backlog.retry()
    assert join_targets() == ([] if given_up else [(TARGET, "Ann")])


@pytest.mark.parametrize("ends", [False, True])
def test_the_way_to_a_table_is_saved_unless_it_has_ended_since(home, ends):
    store = Store(data_folder("tables") / "table.sqlite")
    with nothing_can_be_written(home):
        announce_table(store.path, TARGET, b"key")
        store.close(for_good=ends)
    backlog.retry()
    assert operator_key_for(TARGET) == (b"" if ends else b"key")


def test_there_is_a_last_try_at_exit(home):
    script = (
        "import os, sys; from uno_tui.storage.settings import remember; "
        "open(sys.argv[1], 'w').close(); assert remember(name='Ann'); os.unlink(sys.argv[1])"
    )
    subprocess.run([sys.executable, "-c", script, home / "config"], check=True)
    assert load_settings()[0].name == "Ann" and not data_folder().exists()
