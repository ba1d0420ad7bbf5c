"""The store, its lock, and the files that hold seats."""

import json
import os
import shutil
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random
from unittest.mock import Mock

import pytest
from msgspec import msgpack

from tools.harness.running import new_table
from uno_protocol.address import Address
from uno_protocol.invite import Invite, code_of
from uno_protocol.problem import BadInput, Problem
from uno_protocol.rules import Rules
from uno_protocol.table import Entry, Said
from uno_tui.host.saved_table import SavedTable
from uno_tui.runtime.hosting.clubs import club_of_command
from uno_tui.runtime.hosting.table_config import latest_table
from uno_tui.storage import seats
from uno_tui.storage.folders import data_folder
from uno_tui.storage.known_tables import join_targets
from uno_tui.storage.locks import Lock
from uno_tui.storage.seats import JoinTarget, take_seat
from uno_tui.storage.store import STORE_VERSION, Store, StoreContents, decode_part, read_store

SAVED = StoreContents(b"config", b"a save" * 1000, [b"one", b"two"])
WAY, OTHER_WAY = (
    JoinTarget(str(Invite(Address("127.0.0.1", 1), code_of(bytes([n]) * 32)))) for n in range(2)
)


@pytest.fixture
def store():
    store = Store(data_folder("tables") / "standing-x.sqlite")
    store.hold()
    assert store.save(SAVED)
    yield store
    store.close()


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchone()


def test_a_store_is_private_versioned_and_written_ahead(store):
    assert {path.stat().st_mode & 0o777 for path in store.path.parent.iterdir()} == {0o600}
    assert store.path.parent.stat().st_mode & 0o777 == 0o700
    assert run_sql(store.path, "PRAGMA journal_mode") == ("wal",)
    assert run_sql(store.path, "PRAGMA user_version") == (STORE_VERSION,)


def test_an_older_store_is_saved_in_the_newest_format(store):
    store.close()
    run_sql(store.path, "PRAGMA user_version = 1")
    with closing(Store(store.path)) as reopened:
        assert reopened.save(read_store(store.path))
    assert run_sql(store.path, "PRAGMA user_version") == (STORE_VERSION,)


@pytest.mark.parametrize(
    "rounds", [[b"one", b"two", b"three"], [], [b"uno"], [b"uno", b"dos"], [b"a", b"b", b"c"]]
)
@pytest.mark.parametrize("reopened", [False, True])
def test_what_is_read_is_what_was_saved_last(store, rounds, reopened):
    if reopened:
        store.close()
        store = Store(store.path)
    assert store.save(saved := StoreContents(b"moved", b"later", rounds))
    assert read_store(store.path) == saved
    store.close()


def test_a_save_that_finds_no_room_changes_nothing_and_the_next_makes_up_for_it(store):
    bigger = StoreContents(b"config", b"later", [*SAVED.rounds, bytes(100_000)])
    store._db.execute("PRAGMA max_page_count = 1")
    assert not store.save(bigger)
    assert read_store(store.path) == SAVED
    store._db.execute("PRAGMA max_page_count = 10000")
    assert store.save(bigger)
    assert read_store(store.path) == bigger


HARMS = {
    "newer": lambda path: run_sql(path, f"PRAGMA user_version = {STORE_VERSION + 1}"),
    "empty": lambda path: path.write_bytes(b""),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "noise": lambda path: path.write_bytes(Random(0).randbytes(9000)),
    "one byte": lambda path: path.write_bytes(path.read_bytes().replace(b"a save", b"a savE", 1)),
    "a round gone": lambda path: run_sql(path, "DELETE FROM parts WHERE number = 1"),
    "not a table's": lambda path: None,
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_or_newer_store_is_reported_and_left_untouched(store, harm):
    store.close()
    HARMS[harm](store.path)
    before = store.path.read_bytes()
    readers = [latest_table, lambda: club_of_command("x", new_table().config)]
    if harm != "not a table's":
        readers.append(lambda: read_store(store.path))
    for read in readers:
        with pytest.raises(BadInput, match="file_is_newer" if harm == "newer" else "store_damaged"):
            read()
    assert store.path.read_bytes() == before


def as_if_killed(store, folder, leaving=()):
    """A copy of an open store, which is what a kill leaves on the disk."""
    ignore = shutil.ignore_patterns(*leaving)
    return shutil.copytree(store.path.parent, folder, ignore=ignore) / store.path.name


def play_a_round_and_three_moves(store):
    for move in range(4):
        last = StoreContents(b"config", b"move %d" % move, [b"one", b"two", b"3"])
        assert store.save(last)
    return last


def test_a_killed_store_has_every_save(store, tmp_path):
    last = play_a_round_and_three_moves(store)
    assert read_store(as_if_killed(store, tmp_path / "copy")) == last
    store.close()
    assert read_store(as_if_killed(store, tmp_path / "closed", ["*-wal", "*.saves"])) == last


@pytest.mark.parametrize("harm", ["no log", "the main file alone", 0, 0.1, 0.5, 0.999])
def test_a_log_that_is_lost_or_damaged_costs_no_round_and_is_reported(store, tmp_path, harm):
    last = play_a_round_and_three_moves(store)
    leaving = {"no log": ["*-wal"], "the main file alone": ["*-wal", "*-shm", "*.saves"]}
    path = as_if_killed(store, tmp_path / "copy", leaving.get(harm, ()))
    if harm not in leaving:
        log = bytearray(path.with_suffix(".sqlite-wal").read_bytes())
        log[int(len(log) * harm)] ^= 1
        path.with_suffix(".sqlite-wal").write_bytes(log)
    found = read_store(path)
    assert found.lost_saves and found.rounds == last.rounds and found.table != last.table

    reopened = Store(path)
    assert reopened.save(last)
    assert read_store(as_if_killed(reopened, tmp_path / "again")) == last
    reopened.close()


def test_every_commit_asks_for_a_full_sync(store):
    settings = [
        store._db.execute(f"PRAGMA {name}").fetchone() for name in ("synchronous", "fullfsync")
    ]
    assert settings == [(2,), (1,)]


@pytest.mark.parametrize(("free", "code"), [(0, "no_room_on_disk"), (10**9, "not_usable")])
def test_an_io_error_on_a_full_disk_says_that_it_is_full(store, monkeypatch, free, code):
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorcode = sqlite3.SQLITE_IOERR_SHMSIZE
    monkeypatch.setattr(sqlite3, "connect", Mock(side_effect=error))
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: Mock(free=free))
    with pytest.raises(Problem, match=code):
        read_store(store.path)


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table["rules"].update(seven_up=True),
        lambda table: table["rules"].update(stacking="sideways"),
        lambda table: table.update(preset="attack"),
        lambda table: table["log"][0][1].update(loudly=True),
        lambda table: table["log"][0].extend([0] * 9),
    ],
    ids=["option", "value", "preset", "nested field", "longer row"],
)
def test_a_table_with_something_unknown_in_it_is_called_newer(change):
    table = SavedTable("classic", Rules(jump_in=True), log=[Entry(1, Said("Ana", "hi"))])
    assert decode_part(msgpack.encode(table), SavedTable, Path("x")) == table
    change(newer := msgpack.decode(msgpack.encode(table)))
    with pytest.raises(BadInput, match="file_is_newer"):
        decode_part(msgpack.encode(newer), SavedTable, Path("x"))


def test_a_store_has_one_holder_at_a_time(store):
    for attempt in (Store(store.path).hold, latest_table):
        with pytest.raises(Problem, match="table_is_open"):
            attempt()
    with pytest.raises(Problem, match="table_is_open"):
        club_of_command("x", new_table().config)
    assert read_store(store.path) == SAVED


def test_a_lock_that_is_deleted_as_it_is_taken_does_not_let_two_in(tmp_path, monkeypatch):
    fcntl = pytest.importorskip("fcntl")
    first, second, third = (Lock(tmp_path / "file") for _ in range(3))
    assert first.take()
    flock = fcntl.flock

    def after_the_first_has_gone(descriptor, operation):
        monkeypatch.setattr(fcntl, "flock", flock)
        first.release()
        flock(descriptor, operation)

    monkeypatch.setattr(fcntl, "flock", after_the_first_has_gone)
    assert (second.take(), third.take(wait_s=0)) == (True, False)
    second.release()


def test_asking_whether_a_table_is_open_does_not_stop_it_from_opening(tmp_path):
    path, done = tmp_path / "table.sqlite", threading.Event()

    def keep_asking():
        while not done.is_set():
            Lock(path).is_taken()

    with ThreadPoolExecutor() as pool:
        asking = pool.submit(keep_asking)
        try:
            for _ in range(50):
                path.with_suffix(".lock").touch()  # As a killed host leaves it.
                store = Store(path)
                store.hold()
                assert Lock(path).is_taken()
                store.close()
        finally:
            done.set()
        asking.result()


def test_no_lock_file_is_left_behind_and_that_of_a_killed_process_is_cleared(store):
    store.close()
    seat_left_by("Ann")
    killed = store.path.with_name("killed.sqlite")
    killed.with_suffix(".lock").touch()
    assert not Lock(killed).is_taken()
    assert [*store.path.parent.glob("*.lock"), *data_folder("seats").glob("*.lock")] == []


def seat_left_by(name, target=WAY):
    seat = take_seat(target, name, any_name=False)
    assert seat.save()
    seat.release(for_good=False)
    return seat.file.key


def test_two_players_on_one_account_get_two_seats():
    first = take_seat(WAY, "Ann", any_name=True)
    first.save()
    assert take_seat(WAY, "Ann", any_name=True).file.key != first.file.key
    assert {path.stat().st_mode & 0o777 for path in data_folder("seats").iterdir()} == {0o600}


def test_one_who_comes_back_gets_the_free_seat_that_bears_their_name():
    ann, bob = seat_left_by("Ann"), seat_left_by("Bob")
    assert not take_seat(WAY, "Cyd", any_name=False).returning
    assert not take_seat(OTHER_WAY, "Ann", any_name=True).returning
    assert take_seat(WAY, "ann", any_name=True).file.key == ann
    assert take_seat(WAY, "Cyd", any_name=True).file.key == bob


@pytest.mark.parametrize(("typed", "given"), [("Ann", "Ann 2"), ("x" * 16, "x" * 13 + " 10")])
def test_the_same_command_returns_to_a_seat_whose_name_was_given_a_number(typed, given):
    numbered = seat_left_by(given)
    assert take_seat(WAY, typed, any_name=False).file.key == numbered


def test_a_bare_join_is_offered_free_and_recent_seats_and_passes_over_damaged_ones():
    seat_left_by("Ann")
    (path,) = data_folder("seats").glob("*.json")
    assert join_targets() == [(WAY, "Ann")]
    held = take_seat(WAY, "Ann", any_name=False)
    assert join_targets() == []
    held.release(for_good=False)
    os.utime(path, (0, 0))
    assert join_targets() == []
    for content in (path.read_bytes().replace(b'"version":2', b'"version":3'), b"\xff{"):
        path.write_bytes(content)
        assert join_targets() == []
        assert not take_seat(WAY, "Ann", any_name=True).returning
        assert path.read_bytes() == content


def test_old_seats_are_forgotten_unless_they_are_few_held_or_unreadable(monkeypatch):
    monkeypatch.setattr(seats, "ALWAYS_KEPT", 1)
    names = ["Recent", "Last month", "Old", "Held", "Newer"]
    for name in names:
        seat_left_by(name)
    paths = {
        json.loads(path.read_text())["name"]: path for path in data_folder("seats").glob("*.json")
    }
    paths["Newer"].write_text('{"version": 99}')
    held = take_seat(WAY, "Held", any_name=False)
    for name, days in zip(names, [0, 30, 91, 200, 300], strict=True):
        os.utime(paths[name], (0, time.time() - days * 24 * 3600))
    seat_left_by("Another", OTHER_WAY)
    assert [name for name in names if not paths[name].exists()] == ["Old"]
    assert not paths["Old"].with_suffix(".lock").exists()

    held.release(for_good=False)
    monkeypatch.setattr(seats, "ALWAYS_KEPT", 20)
    seat_left_by("Yet another", OTHER_WAY)
    assert paths["Held"].exists()
