"""A peer of another version is refused, and what a later release adds to this one is skipped."""

from random import Random

import pytest
from msgspec import to_builtins

from tools.harness.table import Room
from uno_protocol import handshake
from uno_protocol.handshake import VERSION, GuestHandshake
from uno_protocol.keys import public_key
from uno_protocol.messages import Ask, Join
from uno_protocol.problem import Problem
from uno_protocol.requests import Say
from uno_tui.host.views import public_view, update_for


def greet(room, monkeypatch, guests, hosts):
    """A guest's handshake and the host's welcome, each made as that version would."""
    monkeypatch.setattr(handshake, "VERSION", guests)
    guest = GuestHandshake(room.code, bytes(8), Random(0).randbytes)
    monkeypatch.setattr(handshake, "VERSION", hosts)
    room.host.receive(guest.packet, room.now)
    room.settle()
    return guest, room.to_guests[-1].packet


@pytest.mark.parametrize(("hosts", "code"), [(1, "host_is_older"), (VERSION + 1, "host_is_newer")])
def test_a_guest_is_told_which_side_has_to_upgrade(monkeypatch, hosts, code):
    guest, welcome = greet(Room(), monkeypatch, VERSION, hosts)
    monkeypatch.setattr(handshake, "VERSION", VERSION)
    with pytest.raises(Problem) as refused:
        guest.accept(welcome)
    assert refused.value.code == code


@pytest.mark.parametrize(("guests", "seated"), [(1, False), (VERSION, True)])
def test_an_older_guest_who_joins_all_the_same_gets_no_seat(monkeypatch, guests, seated):
    room, key = Room(), bytes(32)
    guest, welcome = greet(room, monkeypatch, guests, VERSION)
    channel = guest.accept(welcome)
    join = Join(public_key(key), handshake.prove_seat(channel, key), "Ann", 0)
    room.host.receive(channel.seal(join), room.now)
    assert bool(room.table.members) == seated


@pytest.mark.parametrize(
    "request_", [{"is": "juggle"}, {"is": "set_rules", "preset": "future", "rules": {}}]
)
def test_an_unknown_request_is_refused(request_):
    room = Room()
    ann = room.join("Ann")
    ann.send(Ask(1, request_))
    assert (room.table.member(ann.id).answered, room.table.member(ann.id).refusal) == (
        1,
        "unknown_request",
    )
    assert ann.ask(Say("on we go")) is None


def test_an_unknown_log_entry_is_skipped():
    room = Room()
    ann = room.join("Ann")
    table, connection = room.table, room.host._connections.by_member[ann.id]
    update = update_for(table, public_view(table), table.member(ann.id), 99, table.saved.logged)
    log = [
        [11, {"is": "fireworks"}, 0, 0],
        [12, {"is": "notice", "news": "dancing", "name": "Ann"}, 0, 0],
        [13, {"is": "said", "name": "Ann", "text": "hello"}, 0, 0],
    ]
    message = to_builtins(update, builtin_types=(bytes,)) | {"log": log, "upto": 13}
    ann.client.receive(connection.channel.seal(message), room.now)
    room.settle()
    assert (ann.chat, ann.client.dropped) == (["hello"], 0)
