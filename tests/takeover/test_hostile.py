"""What a dishonest guest, or a table that has moved on, cannot do to a takeover."""

from random import Random

import pytest
from msgspec.structs import replace

from tests.faults.computers import RELAY
from tests.faults.takeovers import forged_round
from tools.harness.table import Room
from uno_protocol.handshake import prove_seat
from uno_protocol.invite import Invite, code_of
from uno_protocol.keys import public_key
from uno_protocol.messages import Inquiry, Join, Moved, Part
from uno_protocol.requests import SetClosed, SetLastRound, Start, ToLobby
from uno_protocol.rules import Rules
from uno_protocol.takeover import MatchCopy, Rank, SignedRounds, Standby
from uno_protocol.takeover_keys import sign_rounds, standby_key
from uno_protocol.wire import Unreadable, pack
from uno_tui.host.channels import Handshake
from uno_tui.host.policies import UNATTENDED, WITH_SCREEN
from uno_tui.takeover.gathering import Gathering
from uno_tui.takeover.guest import GuestTakeover
from uno_tui.takeover.handover import packed_for_heir
from uno_tui.takeover.rivals import has_match, note_rival
from uno_tui.takeover.roster import checked_standby, roster_of


class Silent:
    def reply(self, *message):
        pass


def key_of(player):
    return public_key(player.client.identity.seat_key)


def standby_of(player):
    return Standby(code_of(public_key(standby_key(player.client.identity.seat_key))))


def match_with_a_roster(**options):
    room, *players = Room.playing(3, Rules(target=500), **options)
    room.table.invite, room.table.brokers_last = Invite(RELAY, room.code), True
    for player in players:
        room.table.member(player.id).standby = standby_of(player)
    return room, *players


@pytest.mark.parametrize("how", ["honest", "own key", "fresh key", "misshapen"])
def test_only_rounds_that_a_host_signed_are_adopted(how):
    room, _, bob, cyd = match_with_a_roster()
    copy = MatchCopy(roster_of(room.table))
    round = forged_round(copy, Random(0))
    if how == "misshapen":
        round = replace(round, secrets=(bytes(32),) * 5)
    signer = standby_key(cyd.client.identity.seat_key) if "key" in how else room.host_key
    data = pack(SignedRounds((round,), sign_rounds(signer, copy.roster.match.id, [pack(round)])))
    sender = bytes(32) if how == "fresh key" else key_of(cyd)
    gathering, handshake = Gathering(copy, key_of(bob)), Handshake(None, b"", None, 1, sender)
    gathering.start(0)
    for message in (Join(sender, b"", "Cyd", 0, rounds=1), Part(0, len(data), data)):
        gathering.hear(handshake, 1, message, Silent(), 0)
    assert len(gathering.rounds) == (how == "honest")


def test_a_rebuilt_table_stays_closed_and_keeps_its_last_round():
    room, ann, bob, _ = match_with_a_roster()
    ann.ask(SetClosed(True))
    ann.ask(SetLastRound(True))
    gathering, table = (
        Gathering(MatchCopy(roster_of(room.table)), key_of(bob)),
        Room().table,
    )
    gathering.finish(table)
    assert table.saved.closed and table.match.last_round


def test_an_heir_who_lacks_the_end_of_a_finished_match_does_not_deal_it_again():
    room, _, bob, _ = match_with_a_roster()
    room.table.saved.stage, table = "over", Room().table
    Gathering(MatchCopy(roster_of(room.table)), key_of(bob)).finish(table)
    assert (table.saved.stage, table.saved.match, len(table.saved.seats)) == ("lobby", None, 3)


@pytest.mark.parametrize("who", ["the player", "another player", "one who is here"])
def test_only_a_player_who_is_away_can_name_their_table_as_a_rival(who):
    room, _, bob, cyd = match_with_a_roster()
    channel, code = bob.client.connection.channel, code_of(bytes(32))
    if who != "one who is here":
        bob.online = False
        room.wait(10)
    proof = prove_seat(channel, (cyd if who == "another player" else bob).client.identity.seat_key)
    note_rival(room.table, channel, Inquiry(b"", Rank(1, 0, 0, 0, 0, code), key_of(bob), proof))
    assert (room.table.member(bob.id).standby.code == code) == (who == "the player")


@pytest.mark.parametrize("address", ["[..]:1", "a b", "x" * 100, "host:0"])
def test_a_standby_that_would_make_a_bad_invite_or_hide_anothers_is_dropped(address):
    room, _, bob, cyd = match_with_a_roster()
    key, own = key_of(bob), replace(standby_of(bob), address="[::1]:2")
    assert checked_standby(room.table, key, own) == own
    for bad in (replace(own, address=address), standby_of(cyd), Standby("0" * 19 + "1")):
        assert checked_standby(room.table, key, bad) == Standby()


@pytest.mark.parametrize(("policies", "belongs"), [(WITH_SCREEN, True), (UNATTENDED, False)])
def test_those_who_look_for_a_match_are_not_taken_into_a_clubs_next_one(policies, belongs):
    room, ann, *_ = match_with_a_roster(policies=policies)
    looked_for = ann.table.match.id
    assert has_match(room.table, looked_for)
    for request in (ToLobby(), Start()):
        ann.ask(request)
        assert has_match(room.table, looked_for) == belongs


def test_an_inherited_table_with_an_illegal_move_is_refused():
    room, _, bob, _ = match_with_a_roster()
    gathering = Gathering(MatchCopy(roster_of(room.table)), key_of(bob))
    gathering.inherit(packed_for_heir(room.table), room.table.invite.code)
    room.steps.append("0 juggle")
    with pytest.raises(Unreadable):
        gathering.inherit(packed_for_heir(room.table), room.table.invite.code)


def test_a_host_cannot_make_a_guest_listen_unasked_or_anywhere_else():
    room, _, bob, _ = match_with_a_roster()
    roster = roster_of(room.table)
    for address, chance in (("", "offered"), ("127.0.0.1:9", None)):
        machine = GuestTakeover(
            bob.client, room.table.invite, MatchCopy(roster), room.dice.randbytes, address=address
        )
        bob.client._takeover_messages.append(Moved(str(Invite(RELAY, standby_of(bob).code))))
        assert (machine.step(room.now), machine.chance) == ([], chance)
