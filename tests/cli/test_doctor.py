"""`--doctor`, on real brokers and hosts."""

import pytest

from tools.harness.mosquitto import open_folder, public
from tools.harness.processes import free_port
from tools.harness.running import new_table
from uno_protocol.address import Address
from uno_protocol.invite import Invite, code_of, read_invite
from uno_tui.cli import main
from uno_tui.net import dialling, streams
from uno_tui.runtime.doctor import examine
from uno_tui.runtime.hosting.club_store import LEDGER, folder_for, founding
from uno_tui.runtime.hosting.table_config import NewClub
from uno_tui.runtime.playing import guest
from uno_tui.storage.folders import data_folder
from uno_tui.text import doctor as lines


@pytest.fixture
def doctor(capsys):
    def run(*arguments):
        status = main(["--doctor", *map(str, arguments), "--bind", "127.0.0.1"])
        found = [line.split(None, 1) for line in capsys.readouterr().out.splitlines()]
        return status, {text.partition(":")[0]: (mark, text) for mark, text in found}

    return run


def wrong(found):
    return {subject: text for subject, (mark, text) in found.items() if mark == "WRONG"}


def test_it_says_which_folder_is_which_club_and_which_is_damaged(doctor):
    for name in ("Пятница", "周五"):
        with founding(NewClub(name), new_table().config):
            pass
    (folder_for("周五") / LEDGER).write_bytes(b"")
    status, found = doctor()
    assert status == 0 and found["Club Пятница"][1].endswith(str(folder_for("Пятница")))
    assert f"{folder_for('周五')} is damaged" in found["A club that cannot be opened"][1]


def test_with_no_invite_it_looks_at_this_machine_and_dials_nothing(doctor, monkeypatch):
    monkeypatch.delattr(streams, "dial")
    status, found = doctor()
    assert (status, list(found)) == (0, ["Terminal", "Data folder", "Address"])
    data_folder().rmdir()
    data_folder().touch()
    status, found = doctor()
    assert status == 1 and "XDG_DATA_HOME" in wrong(found)["Data folder"]


@pytest.mark.parametrize(
    ("kind", "size", "is_unicode", "state", "cure"),
    [
        ("xterm", (80, 24), True, "ok", "80x24"),
        ("xterm", (39, 24), True, "wrong", "40x15"),
        ("xterm", (80, 24), False, "note", "LANG"),
        ("dumb", (80, 24), True, "note", "--plain"),
        ("xterm", None, True, "note", "ssh -t"),
    ],
)
def test_the_terminal(kind, size, is_unicode, state, cure):
    finding = lines.terminal(kind, size, is_unicode)
    assert finding.state == state and cure in finding.text


def test_each_step_to_a_table_is_named_and_only_the_invite_is_dialled(
    doctor, processes, monkeypatch
):
    dialled = set()

    async def watched(address):
        dialled.add(address.port)
        return await dialling.dial(address)

    monkeypatch.setattr(streams, "dial", watched)
    with open_folder() as folder:
        club = public(processes, folder)
        host = processes.host("--broker", club.url, "--ca-file", club.broker.ca_file, env=club.env)
        invite = read_invite(host.next("open")["invite"])
        assert list(wrong(doctor(invite)[1])) == ["Login"]
        monkeypatch.setenv("UNO_TUI_BROKER_PASSWORD", club.broker.password)
        assert list(wrong(doctor(invite)[1])) == ["Login"]
        monkeypatch.setenv("UNO_TUI_BROKER_HOST", "127.0.0.1")
        status, found = doctor(invite)
        assert status == 0 and "ms to the host" in found["Latency"][1]
        assert list(found)[-6:] == ["Name", "Port", "TLS", "Login", "Latency", "Host"]
        assert "version 2" in found["Host"][1] and invite.code[:5] not in str(found)
        assert dialled == {invite.address.port}

        for change, subject in (({"pin": "0" * 26}, "TLS"), ({"port": free_port()}, "Port")):
            status, found = doctor(invite._replace(address=invite.address._replace(**change)))
            assert (status, list(wrong(found))) == (1, [subject])
        spare = Address("127.0.0.1", free_port())
        assert doctor(invite._replace(spares=(spare,)))[0] == 0
        monkeypatch.setattr(guest, "NO_TABLE_S", 0)
        assert list(wrong(doctor(Invite(invite.address, code_of(bytes(32))))[1])) == ["Host"]


async def test_it_takes_no_seat(running):
    hosted = await running.host(new_table())
    assert (await examine(hosted.network.broker, hosted.code)).host_s is not None
    assert hosted.table.host.table.members == []
