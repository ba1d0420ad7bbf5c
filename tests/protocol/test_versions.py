"""Peers of different versions at one table. tests/test_release_1.py does this with the real 1.0."""

from typing import get_args

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from tools.harness.table import Room
from uno_protocol import handshake, versions
from uno_protocol.messages import Ask
from uno_protocol.options import OPTIONS
from uno_protocol.requests import AskForSeat, Say, SetRules
from uno_protocol.rules import PRESETS, Rules
from uno_protocol.table import Preset
from uno_protocol.versions import VERSION, RulesVocabulary, too_old_for, version_for_rules
from uno_tui.host.views import public_view, update_for

JUMP_IN = Rules(jump_in=True)


@pytest.fixture
def jump_in_comes_later(monkeypatch):
    """As if a later version than this one had added the option."""
    first = versions.RULES_SINCE[1]
    without = first._replace(options=first.options | {"jump_in": (False,)})
    monkeypatch.setitem(versions.RULES_SINCE, 1, without)
    monkeypatch.setitem(
        versions.RULES_SINCE, VERSION + 1, RulesVocabulary((), {"jump_in": (True,)})
    )
    monkeypatch.setattr(handshake, "VERSION", VERSION + 1)
    version_for_rules.cache_clear()
    yield
    version_for_rules.cache_clear()


def test_every_preset_and_value_has_a_version_and_those_of_the_first_release_have_the_first():
    for preset in get_args(Preset):
        assert version_for_rules(preset, PRESETS[preset]) <= VERSION
    for option, values in OPTIONS.items():
        for value in (values[0], values[-1]) if isinstance(values, range) else values:
            assert version_for_rules("classic", replace(Rules(), **{option: value})) <= VERSION
    for preset in ("classic", "french", "french-lowest", "russian", "party"):
        assert version_for_rules(preset, PRESETS[preset]) == 1


def test_the_host_speaks_the_lower_of_the_two_versions():
    room = Room()
    guests = [room.join(name, version) for name, version in (("Old", 1), ("New", VERSION + 5))]
    assert [guest.table.version for guest in guests] == [1, VERSION]
    assert [person.version for person in guests[1].table.seats] == [1, VERSION]


@pytest.mark.parametrize("version", [1, VERSION])
def test_a_guest_too_old_for_the_rules_is_told_so(jump_in_comes_later, version):
    room = Room(JUMP_IN)
    assert room.join("Old", version).farewell == "host_is_newer"
    assert room.join("New", VERSION + 1).table.names == ("New",)


@pytest.mark.parametrize(("version", "told_within_s"), [(1, 8), (VERSION, 0)])
def test_a_guest_is_told_when_the_rules_change_under_them_and_the_owner_first(
    jump_in_comes_later, version, told_within_s
):
    room = Room()
    ann, old = room.join("Ann", VERSION + 1), room.join("Old", version)
    assert too_old_for(ann.table, "classic", Rules(target=9)) == []
    assert [each.name for each in too_old_for(ann.table, "classic", JUMP_IN)] == ["Old"]
    assert ann.ask(SetRules("classic", JUMP_IN)) is None
    assert ann.table.names == ("Ann",)
    room.wait(told_within_s)
    assert (old.farewell, old.table.rules.jump_in) == ("host_is_newer", False)
    assert room.table.stored_version == VERSION + 1


def test_the_table_hears_of_a_guest_who_is_too_old_but_not_of_every_try():
    room = Room(PRESETS["flip"])
    ann = room.join("Ann")
    sent, notices = len(room.to_host), ann.notices
    for _try in range(3):
        assert room.join("Old", 1).farewell == "host_is_newer"
    assert ann.notices == [*notices, ("too_old", "")]
    room.wait(61)
    room.host.receive(room.to_host[sent], room.now)
    room.settle()
    assert ann.notices.count(("too_old", "")) == 1, "a hello that is played back is no news"
    room.join("Old", 1)
    assert ann.notices.count(("too_old", "")) == 2


def test_a_new_notice_is_left_out_for_an_older_guest_who_plays_on():
    room, ann, _ = Room.playing()
    old, new = room.join("Old", 1), room.join("New")
    assert room.table.stored_version == 1
    assert new.ask(AskForSeat()) is new.ask(Say("please")) is None
    assert ("asks_for_seat", "New") in ann.notices and room.table.stored_version == 2
    assert ("asks_for_seat", "New") not in old.notices
    assert (old.chat, old.client.dropped) == (["please"], 0)


def test_a_request_that_an_older_host_lacks_is_never_sent_and_blocks_nothing():
    room, *_ = Room.playing()
    guest = room.join("Eye", 1)
    assert not versions.host_understands(guest.table, AskForSeat)
    assert guest.ask(AskForSeat()) == "unknown_request"
    assert (guest.ask(Say("hello")), room.table.member(guest.id).answered) == (None, 1)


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
