"""Strangers on an open broker, who see every packet and can play any of them back."""

from itertools import cycle

import pytest

from tools.harness.table import Room
from uno_protocol.handshake import GuestHandshake
from uno_tui.host import channels


def recorded_hellos(room, count):
    entropy = room.dice.randbytes
    return [GuestHandshake(room.code, entropy(8), entropy).packet for _ in range(count)]


def play_back(room, hellos, seconds):
    """A thousand a second. Returns how many packets a second the host sent."""
    before, start = len(room.to_guests), room.now
    for step in range(1000 * seconds):
        room.now = start + step / 1000
        room.host.receive(next(hellos), room.now)
        if step % 50 == 0:
            room.settle()
    return (len(room.to_guests) - before) / seconds


@pytest.mark.parametrize("count", [10, 500])
def test_recorded_hellos_neither_flood_the_broker_nor_keep_a_guest_out(count):
    room = Room()
    hellos = cycle(recorded_hellos(room, count))
    play_back(room, hellos, 2)
    assert play_back(room, hellos, 5) <= 2.5
    assert room.join("Ann").table is not None


def test_a_guest_gets_in_while_recordings_that_the_host_never_saw_use_up_its_budget():
    room = Room()
    hellos = cycle(recorded_hellos(room, 3000))
    play_back(room, hellos, 1)
    ann = room.join("Ann")
    assert play_back(room, hellos, 6) < 15
    assert ann.table is not None


def test_a_hello_played_back_on_another_relay_diverts_nobody():
    room = Room()
    ann = room.join("Ann")
    for packet in list(room.to_host):
        room.host.receive(packet, room.now, route=2)
    room.settle()
    before = len(room.to_guests)
    room.join("Bob")
    assert ann.table.names == ("Ann", "Bob")
    assert {packet.route for packet in room.to_guests[before:]} == {0}


def test_the_hellos_that_are_remembered_are_bounded(monkeypatch):
    monkeypatch.setattr(channels, "REMEMBERED_HELLOS", 50)
    room = Room()
    play_back(room, cycle(recorded_hellos(room, 200)), 1)
    assert len(room.host.channels._seen) == 50
