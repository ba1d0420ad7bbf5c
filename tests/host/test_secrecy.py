"""On a real broker, where anyone can read and write every topic."""

import asyncio
from random import Random

import pytest
from msgspec.structs import replace

from tools.harness.running import new_table, play, publish, until
from uno_protocol import topics
from uno_protocol.events import Secret
from uno_protocol.handshake import (
    HELLO,
    WELCOME,
    Greetings,
    GuestHandshake,
    Hello,
    answer,
    prove_seat,
)
from uno_protocol.keys import public_key
from uno_protocol.messages import Ask, Bye, Join, ToGuest
from uno_protocol.moves import Draw
from uno_protocol.requests import MakeMove, Say
from uno_protocol.rules import Rules
from uno_protocol.sealing import SEALED, SMALL_BYTES, Channel, channel_id, update_bytes
from uno_protocol.wire import Unreadable, pack
from uno_tui.client.client import NewEntry
from uno_tui.takeover.roster import roster_update

NAMES = "Annabelle", "Bartholomew"
HEADER_AND_TAG = 17 + 16


class Overheard:
    """A table of two, and a listener to `#` who has been there from the start."""

    async def open(self, running):
        rules = Rules(target=1, draw_until_playable=True)
        self.hosted = await running.host(new_table(rules, starts_with=2))
        self.name, self.heard = self.hosted.invite.table, []
        self.spy = await running.connect(self.hosted.invite.address.port, "spy")
        await self.spy.listen("#")
        running.callback(asyncio.create_task(self._listen()).cancel)
        self.guests = [(await running.join(self.hosted, name)).guest for name in NAMES]
        await until(lambda: all(guest.table.view for guest in self.guests))
        self.guests.sort(key=lambda guest: not guest.table.view.my_turn)
        await self.caught_up()
        return self

    async def _listen(self):
        while True:
            self.heard.append(await self.spy.message())

    async def caught_up(self):
        self.spy.write(publish("mark", b""))
        await until(lambda: ("mark", b"") in self.heard)
        self.heard.remove(("mark", b""))

    def inbox(self, guest):
        return topics.to_guest(self.name, guest.client.connection.inbox)

    def sealed_for(self, guest):
        inbox = self.inbox(guest)
        return [packet for topic, packet in self.heard if topic == inbox and packet[0] == SEALED]

    async def is_dropped(self, party, topic, packet):
        before = party.dropped
        self.spy.write(publish(topic, packet))
        await until(lambda: party.dropped > before)


@pytest.fixture
async def table(running):
    return await Overheard().open(running)


async def test_a_listener_reads_no_card_and_no_name_and_learns_nothing_from_a_length(table):
    guests, hands = table.guests, set()
    guests[0].ask(Say("meet me at the harbour"))

    def done():
        hands.update(guest.table.view.hand for guest in guests)
        return all(guest.table.stage == "over" for guest in guests)

    await play(guests, done)
    await table.caught_up()
    everything = b"".join(topic.encode() + packet for topic, packet in table.heard)
    told = [*(name.encode() for name in NAMES), b"harbour", table.hosted.code.encode()]
    told += [pack(hand)[1:] for hand in hands if len(hand) > 2]
    told += [guest.client.identity.seat_key for guest in guests]
    told += [public_key(key) for key in (table.hosted.config.host_key, *told[-2:])]
    assert not [secret for secret in told if secret in everything]
    assert len({len(hand) for hand in hands}) > 5
    # The roster has names and keys, and no card.
    line_bytes = (
        -(-(len(pack(roster_update(table.hosted.table.host.table))) + 2) // SMALL_BYTES)
        * SMALL_BYTES
    )
    for guest in guests:
        # The lobby comes before the hands, and the round's record after them.
        sizes = [len(packet) - HEADER_AND_TAG for packet in table.sealed_for(guest)]
        start = sizes.index(update_bytes(2))
        during = sizes[start : start + guest.table.step]
        assert set(during) - {SMALL_BYTES, line_bytes} == {update_bytes(2)}


async def test_a_player_with_the_invite_cannot_read_anothers_hand(table):
    victim, player = table.guests
    news = []
    player.listen(news.extend)
    events = [item.entry.what for item in news if isinstance(item, NewEntry)]
    assert {each.seat for each in events if isinstance(each, Secret)} == {player.table.seat}

    own = player.client.connection.channel

    def opens(packet):
        ear = Channel(own.id, own.transcript, bytes(32), bytes(32))
        ear._receiving = own._receiving
        try:
            return ear.open(packet, ToGuest) is not None
        except Unreadable:
            return False

    assert opens(table.sealed_for(player)[-1])
    assert {opens(packet) for packet in table.sealed_for(victim)} == {False}


async def test_a_player_with_the_invite_cannot_move_for_another_seat(table):
    (victim, player), host = table.guests, table.hosted.table.host
    move, to_host = MakeMove(victim.table.decision, Draw()), topics.to_host(table.name)
    forged = player.client.connection.channel.seal(Ask(1, move))
    forged = forged.replace(channel_id(forged), victim.client.connection.channel.id, 1)
    await table.is_dropped(host, to_host, forged)

    handshake = GuestHandshake(table.hosted.code, inbox := b"impostor", Random(0).randbytes)
    table.spy.write(publish(to_host, handshake.packet))
    channel = handshake.accept(
        await until(lambda: dict(table.heard).get(topics.to_guest(table.name, inbox)))
    )
    key = victim.client.identity.seat_key
    own_proof = prove_seat(channel, player.client.identity.seat_key)
    proof_for_another_channel = prove_seat(victim.client.connection.channel, key)
    for proof in (own_proof, proof_for_another_channel):
        await table.is_dropped(host, to_host, channel.seal(Join(public_key(key), proof, "X", 0)))
    table.spy.write(publish(to_host, channel.seal(Ask(1, move))))

    player.ask(move)
    await until(lambda: not player.client.requests)
    await table.caught_up()
    assert host.table.match.round.steps == []
    assert victim.client.farewell is None


async def test_a_player_with_the_invite_cannot_pose_as_the_host(table):
    (victim, _), dice = table.guests, Random(0)
    line, greetings = victim.client.connection, Greetings(table.hosted.code, dice.randbytes)
    line._hello_at = 0
    channel, (hello,) = line.channel, line.flush(asyncio.get_running_loop().time())
    assert hello[0] == HELLO
    welcome, false_channel = answer(greetings.open(hello, Hello), bytes(32), dice.randbytes)
    under_the_hosts_key = replace(welcome, key=public_key(table.hosted.config.host_key))
    for packet in (
        greetings.seal(WELCOME, welcome),
        greetings.seal(WELCOME, under_the_hosts_key),
        false_channel.seal(Bye("removed")),
        table.sealed_for(victim)[0],
    ):
        await table.is_dropped(victim.client, table.inbox(victim), packet)
    assert line.channel is channel
    assert victim.client.farewell is None
