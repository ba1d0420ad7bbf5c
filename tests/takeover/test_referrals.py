"""An invite outlives its host, and lets no past guest pose as that host or its club."""

from random import Random

import pytest
from msgspec.structs import replace

from tests.takeover.test_hostile import match_with_a_roster
from tests.takeover.test_runtime import (
    all_at,
    in_a_later_round,
    lose_the_host,
    network_on,
    short_linger,
)
from tools.harness.clubs import account
from tools.harness.running import until
from tools.harness.table import CALENDAR_S, Player, Room
from uno_protocol.club import prove_club
from uno_protocol.handshake import Greetings
from uno_protocol.invite import code_of
from uno_protocol.keys import public_key
from uno_protocol.referral import REFERRAL, WARRANT_S, issue_warrant, refer
from uno_protocol.requests import HandOver, Start, ToLobby
from uno_protocol.takeover import MatchCopy
from uno_protocol.takeover_keys import standby_key
from uno_tui.client.client import Client
from uno_tui.client.identity import Identity
from uno_tui.runtime.playing import guest
from uno_tui.runtime.playing.session import join_table
from uno_tui.storage.seats import JoinTarget, memberships
from uno_tui.takeover.guest import GuestTakeover
from uno_tui.takeover.referrals import Referrals, warrant_for
from uno_tui.takeover.roster import roster_of

__all__ = ["lose_the_host", "short_linger"]


class Latecomer:
    """Has the invite of a room whose host is silent, and Bob as its heir."""

    def __init__(self):
        self.room, _, bob, _ = match_with_a_roster()
        room, table = self.room, self.room.table
        self.heirs_key = standby_key(bob.client.identity.seat_key)
        self.warrant = warrant_for(table, roster_of(table), table.member(bob.id), room.host_key)
        self.client = Client(room.code, Identity(bytes(32), "Dee"), room.dice.randbytes, room.now)
        self.machine = GuestTakeover(
            self.client, table.invite, None, room.dice.randbytes, address=""
        )

    def is_referred_by(self, warrant, key, inbox=None, time=CALENDAR_S):
        referral = refer(warrant, key, inbox or self.client.connection.inbox)
        packet = Greetings(self.room.code, self.room.dice.randbytes).seal(REFERRAL, referral)
        self.client.receive(packet, self.room.now)
        return self.machine.follow_referral(self.room.now, time) is not None

    def join(self, room):
        player = Player(room, self.client.identity)
        player.client = self.client
        room.players.append(player)
        room.settle()
        self.machine.step(room.now)
        return player

    def heirs_room(self, **options):
        room = Room(**options)
        room.host_key, room.code = self.heirs_key, self.warrant.heir
        room.restart_host()
        return room


@pytest.mark.parametrize(
    "fault", [None, "expired", "prolonged", "own signature", "another heir", "recorded"]
)
def test_only_the_heir_whom_the_host_named_is_followed(fault):
    dee, other = Latecomer(), bytes(range(32))
    warrant, key, more = dee.warrant, dee.heirs_key, {}
    match fault:
        case "expired":
            more = {"time": CALENDAR_S + WARRANT_S}
        case "prolonged":
            warrant = replace(warrant, expires=warrant.expires + 1)
        case "own signature":
            warrant = issue_warrant(key, warrant.heir, "Bob", warrant.match, CALENDAR_S)
        case "another heir":
            key = other
        case "recorded":
            more = {"inbox": bytes(8)}
    assert dee.is_referred_by(warrant, key, **more) == (fault is None)
    assert dee.machine.invite.code == (dee.room.code if fault else dee.warrant.heir)


def test_a_host_who_answers_goes_before_its_heir():
    dee = Latecomer()
    dee.join(dee.room)
    assert not dee.is_referred_by(dee.warrant, dee.heirs_key)


def test_a_warrant_is_not_good_for_another_match():
    dee = Latecomer()
    heirs = dee.heirs_room(bots=1)
    assert heirs.join("Bob").ask(Start()) is None
    assert dee.is_referred_by(dee.warrant, dee.heirs_key)
    assert dee.join(heirs).farewell == "no_such_table"


def test_an_heir_cannot_pass_for_a_club():
    dee = Latecomer()
    heirs = dee.heirs_room(club=True)
    assert dee.is_referred_by(dee.warrant, dee.heirs_key)
    assert dee.join(heirs).table and dee.client.connection.welcome.club
    for _, packet, _ in heirs.host.end():
        dee.client.receive(packet, heirs.now)
    assert dee.client.farewell and dee.client.club is None


def test_a_member_believes_no_other_club():
    room = Room(club=True)
    room.players.append(ann := Player(room, Identity(bytes(32), "Ann")))
    ann.client.own_club = prove_club(bytes(32), "Friday", room.host_key).key
    room.settle()
    assert ann.table and ann.client.club is None


@pytest.mark.parametrize("why", ["the broker ends with the host", "the club has two tables"])
def test_no_warrant_is_given(why):
    room, _, bob, _ = match_with_a_roster()
    table = room.table
    if "broker" in why:
        table.brokers_last = False
    else:
        table.club_tables = lambda: [table, Room().table]
    assert warrant_for(table, roster_of(table), table.member(bob.id), room.host_key) is None


@pytest.mark.parametrize(("match", "matches"), [(bytes(16), 0), (b"", 1)])
def test_an_heir_answers_for_one_match(match, matches):
    room, old = Room(bots=1), bytes(32)
    ann, saved = room.join("Ann"), room.table.saved
    saved.warrants = [issue_warrant(old, room.code, "Ann", match, CALENDAR_S)]
    saved.earlier_tables = [f"uno://relay.example/{code_of(public_key(old))}"]
    for _ in range(matches + 1):
        assert Referrals(room.table, room.host_key).warrants
        assert [ann.ask(Start()), ann.ask(ToLobby())] == [None, None]
    assert not Referrals(room.table, room.host_key).warrants


def test_the_standby_of_a_copy_from_release_2_0_goes_on():
    room, _, bob, _ = match_with_a_roster()
    copy = MatchCopy(roster_of(room.table))
    machine = GuestTakeover(bob.client, room.table.invite, copy, Random(0).randbytes, address="")
    assert machine.standbys.host_key(machine.place) == standby_key(bob.client.identity.seat_key)


async def test_each_match_has_its_own_standby_keys(running):
    ann, bob, _ = await in_a_later_round(running)
    machine, codes = bob.takeover.machine, set()
    for _ in range(3):
        tag = ann.hosted.table.host.table.match.tag
        await until(lambda tag=tag: machine.roster and machine.roster.match == tag)
        codes.add(machine.place.standby.code)
        ann.guest.ask(ToLobby())
        await until(lambda: machine.roster.match is None)
        ann.guest.ask(Start())
        await until(lambda: machine.roster.match)
    assert len(codes) == 3


async def test_a_late_friend_finds_each_heir_by_the_first_invite(
    running, lose_the_host, processes, monkeypatch
):
    async def is_late(name):
        with account(name):
            session = await join_table(first, name)
            running.push_async_callback(session.end, "broken_off")
            assert memberships() == []
        (news,) = session.warnings
        return session.invite.code, news.code, news.fields["name"]

    ann, bob, cyd = await in_a_later_round(running, network_on("relay", processes))
    first, old = JoinTarget(str(ann.invite)), ann.hosted
    await until(lambda: all(each.takeover.machine.copy.warrants for each in (bob, cyd)))
    monkeypatch.setattr(guest, "NO_TABLE_S", 1.5)
    ann.guest.ask(HandOver(bob.guest.table.you))
    await until(lambda: bob.takeover.machine.chance)
    bob.takeover.accept()
    await until(lambda: all_at(bob, ann, cyd) and old.is_closed)
    assert await is_late("Dee") == (bob.hosted.code, "heir_hosts", "Bob")

    await lose_the_host(ann, bob)
    await until(lambda: cyd.takeover.machine.chance)
    cyd.takeover.accept()
    await until(lambda: all_at(cyd))
    assert await is_late("Eve") == (cyd.hosted.code, "heir_hosts", "Cyd")
