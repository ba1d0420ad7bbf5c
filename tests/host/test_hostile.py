"""What cannot be read is dropped and counted, on both sides, even when it is well sealed."""

import unicodedata
from random import Random

import msgpack
import pytest
from msgspec import Raw
from msgspec.structs import replace

from tests.faults.world import short_rules
from tools.harness.table import Room
from uno_protocol.cards import Card, Colour
from uno_protocol.deal import Promises
from uno_protocol.events import Drew, Played, Skipped
from uno_protocol.messages import Ask, Fetch, Join, Ping, Promise, Reveal, ToGuest, ToHost
from uno_protocol.moves import Play
from uno_protocol.requests import HandToBot, MakeMove, PickDare, Remove, Say, SetRules, WantSeat
from uno_protocol.rules import PRESETS, Rules
from uno_protocol.table import Entry, Notice, Said
from uno_protocol.text import cells
from uno_protocol.wire import Unreadable, pack, unpack
from uno_tui.client import deal_audit
from uno_tui.host import stages
from uno_tui.host.views import public_view, update_for
from uno_tui.replay.checking import check_deal

NASTY = "\x1b]0;owned\x07\x9b2J\u202e\n" + "e\u0301" * 3 + "\u0301" * 50 + "x" * 500
ODD = [None, True, -1, 0, 1, 9, 255, 2**63, 2**64 - 1, -(2**63), 1.5, "", "R5", NASTY, b"", [], {}]


def harmless(text):
    return not any(unicodedata.category(character)[0] == "C" for character in text)


def honest_update(room, player):
    member = room.table.member(player.id)
    return update_for(room.table, public_view(room.table), member, 999, 0)


def tell(room, player, message):
    channel = room.host._connections.by_member[player.id].channel
    player.client.receive(channel.seal(message), room.now)
    player.news += player.client.take_events()


def bent(message, dice):
    """The message with one part, anywhere in it, dropped, doubled or replaced."""
    places, root = [], [msgpack.unpackb(pack(message))]

    def walk(holder):
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            if isinstance(holder[key], dict | list):
                walk(holder[key])

    walk(root)
    holder, key = dice.choice(places)
    way = dice.randrange(5)
    if way == 0 and holder is not root:
        del holder[key]
    elif way == 1 and isinstance(holder[key], list | str | bytes):
        holder[key] *= 2
    elif way == 2 and isinstance(holder[key], int):
        holder[key] = dice.randrange(-1, 12)
    else:
        holder[key] = dice.choice(ODD)
    return root[0]


def garbled(data, dice):
    data = bytearray(data[: dice.choice([len(data), dice.randrange(len(data) + 1)])] or b"\0")
    for _ in range(dice.randint(1, 3)):
        data[dice.randrange(len(data))] ^= dice.randrange(1, 256)
    return bytes(data)


def guests_messages(decision, number):
    wishes = [
        MakeMove(decision, Play((Card.R7,), Colour.RED, 1, True)),
        Say("hello"),
        PickDare(3),
        WantSeat(True),
        Remove(99),
        HandToBot(99),
        SetRules("party", PRESETS["party"]),
    ]
    key = bytes(32)
    others = [Join(key, key, "X", 0), Ping(1, 1, 0), Promise(key, key), Reveal(key), Fetch(1, 0)]
    return [*(Ask(number, wish) for wish in wishes), *others]


def test_the_decoder_reads_a_message_or_says_that_it_cannot():
    room, ann, _ = Room.playing()
    samples = [pack(each) for each in (honest_update(room, ann), *guests_messages(1, 1))]
    dice, read = Random(1), 0
    for _ in range(10_000):
        data = garbled(dice.choice(samples), dice) if dice.random() < 0.8 else dice.randbytes(20)
        for kind in (ToHost, ToGuest):
            try:
                read += isinstance(unpack(data, kind), kind)
            except Unreadable:
                continue
    assert 0 < read < 2000


@pytest.mark.parametrize(
    "bomb",
    [
        b"\xdd\xff\xff\xff\xff",
        b"\xdf\xff\xff\xff\xff",
        b"\xdb\xff\xff\xff\xff",
        b"\xdc\xff\xff" * 20_000,
        b"\x91" * 60_000,
        b"\xd6\xff\0\0\0\0",
        b"\x81\x90\x00",
    ],
    ids=lambda bomb: bomb[:3].hex(),
)
def test_a_small_packet_cannot_claim_much_room(bomb):
    with pytest.raises(Unreadable):
        unpack(bomb, ToHost)


def test_garbled_packets_are_counted_and_the_match_goes_on():
    room, ann, _ = Room.playing()
    dice, table = Random(2), ann.table
    packets = room.to_host + [letter.packet for letter in room.to_guests]
    rubbish = [b"", *(garbled(dice.choice(packets), dice) for _ in range(2000))]
    for packet in rubbish:
        room.host.receive(packet, room.now)
        ann.client.receive(packet, room.now)
    assert room.host.dropped == ann.client.dropped == len(rubbish)
    assert ann.table is table
    room.play()
    assert ann.verdicts[0].flaw is None


@pytest.mark.parametrize("stage", ["lobby", "play", "over"])
def test_a_guests_well_sealed_nonsense_never_stops_the_host(stage):
    room, dice = Room(Rules(hand_size=3, target=1, forfeit=True)), Random(stage)
    ann, bob = room.join("Ann"), room.join("Bob")
    if stage != "lobby":
        stages.begin_match(room.table)
        room.play(until=lambda: room.stage == stage)
    for number in range(1, 700):
        message = bent(dice.choice(guests_messages(ann.table.decision, number)), dice)
        ann.send(message if dice.random() < 0.8 else Raw(garbled(pack(message), dice)))
        room.table.member(ann.id).answered = 0
        room.wait(0.05)
    assert 100 < room.host.dropped < 690
    assert bob.client.dropped == 0
    assert bob.ask(Say("\x1b[2Jstill here")) is None
    assert bob.chat and all(map(harmless, bob.chat))
    room.restart_host()
    room.wait(10)
    assert bob.ask(Say("still here")) is None


@pytest.mark.parametrize("stage", ["play", "over"])
def test_a_hosts_well_sealed_nonsense_never_stops_a_guest(stage):
    room, _, bob = Room.playing(rules=replace(PRESETS["party"], hand_size=3, target=1))
    room.play(until=lambda: room.stage == stage)
    dice, update = Random(stage), honest_update(room, bob)
    for _ in range(1000):
        tell(room, bob, bent(replace(update, log=update.log[-3:]), dice))
        bob.client.flush(room.now)
        table, view = bob.table, bob.view
        assert all(
            harmless(name) and 0 < cells(name) <= 16 for name in (*table.names, table.me.name)
        )
        view.legal_moves()
        assert view.places() if view.result else table.names[view.turn]
    assert 300 < bob.client.dropped < 1000


def test_a_bent_record_is_dropped_or_judged_but_never_breaks_the_check():
    room, _, bob = Room.playing()
    room.play()
    dice, honest, judged = Random(3), bob.client.audit.record.rounds[0], 0
    for _ in range(400):
        guest, data = deal_audit.DealAudit(bob.table, bytes(32)), pack(bent(honest, dice))
        try:
            seen = guest.take_page(deal_audit.RecordPage(bob.table.match.id, 1, 0, len(data), data))
        except Unreadable:
            continue
        judged += bool(check_deal(guest.record, 1, seen).flaw)
        (round,) = guest.record.rounds
        assert all(map(harmless, round.steps.split("\n")))
        assert all(0 <= score < 2**31 for score in round.scores)
    assert judged > 20


def test_a_hosts_text_is_cleaned_by_every_guest():
    room, _, bob = Room.playing()
    update = honest_update(room, bob)
    seats = tuple(replace(person, name=NASTY) for person in update.table.seats)
    log = (Entry(500, Said(NASTY, NASTY)), Entry(501, Notice("away", NASTY)))
    table = replace(update.table, seats=seats, dare=NASTY)
    tell(room, bob, replace(update, table=table, log=log, upto=501))
    said, notice = bob.log[-2:]
    names, lines = [*bob.table.names, said.name, notice.name], [said.text, bob.table.dare]
    assert all("owned" in text and harmless(text) for text in names + lines)
    assert max(map(cells, names)) <= 16
    assert max(map(len, lines)) <= 200


NONSENSE = {
    "table": [
        {"you": 99},
        {"seats": ()},
        {"match": None},
        {"view": None},
        {"stage": "over"},
        {"stage": "reveal", "view": None, "promises": Promises(bytes(32), (None,))},
        {"round": 0},
        {"round": 2**40, "rounds_played": 2**40 - 1},
        {"rounds_played": 1},
        {"step": -1},
        {"wait_ms": -1},
        {"starts_with": 2**60},
        {"rules": Rules(jump_in=True)},
    ],
    "view": [
        {"seat": 0},
        {"counts": (3,)},
        {"counts": (2**40, 3)},
        {"scores": (2**63, 0)},
        {"turn": 5},
        {"turn": None},
        {"next_turn": None},
        {"exposed": 7},
        {"colour": None},
        {"phase": "over"},
        {"draw_size": -1},
        {"owed": 2**60},
        {"hand": (), "fits": ()},
        {"hand": (Card.R7,) * 99, "counts": (3, 99), "fits": (Card.R7,)},
        {"hand": (Card.R1, Card.R2, Card.R3), "counts": (3, 3), "fits": (Card.W,)},
        {"rules": Rules(teams=True)},
    ],
    "event": [Skipped(5), Played(0, (), Colour.RED), Drew(0, 2**60, "turn"), Drew(0, -1, "turn")],
}


@pytest.mark.parametrize(
    ("part", "change"), [(part, change) for part in NONSENSE for change in NONSENSE[part]], ids=str
)
def test_a_view_that_makes_no_sense_never_reaches_the_screen(part, change):
    room, _, bob = Room.playing()
    update, table, log = honest_update(room, bob), bob.table, bob.log
    if part == "event":
        update = replace(update, log=(Entry(500, change, 1),), upto=500)
    else:
        change = change if part == "table" else {"view": replace(table.view, **change)}
        update = replace(update, table=replace(table, **change))
    tell(room, bob, update)
    assert (bob.client.dropped, bob.log) == (1, log)
    assert bob.table is table


@pytest.mark.parametrize("seed", range(12))
def test_nothing_that_an_honest_host_sends_is_taken_for_nonsense(seed):
    dice = Random(seed)
    seats = dice.choice([6, 10])
    rules = replace(short_rules(dice, seats), hand_size=dice.choice([1, 10]))
    room, ann = Room.playing(1, rules, seed=seed, bots=seats - 1)
    eye = room.join("Eye", watch=True)
    room.play(until=lambda: room.stage == "over" or len(room.steps) > 200)
    assert ann.client.dropped == eye.client.dropped == 0


def test_a_record_that_was_not_asked_for_is_ignored():
    room, _, bob = Room.playing()
    room.play()
    (data,) = room.table.records
    tell(room, bob, deal_audit.RecordPage(bob.table.match.id, 2, 0, len(data), data))
    assert len(bob.client.audit.record.rounds) == 1


def test_a_host_that_never_ends_a_round_costs_a_guest_bounded_memory(monkeypatch):
    monkeypatch.setattr(deal_audit, "REMEMBERED", 50)
    room, _, bob = Room.playing()
    update = honest_update(room, bob)
    for step in range(200):
        tell(room, bob, replace(update, table=replace(update.table, step=step)))
    assert bob.table.step == 199
    assert len(bob.client.audit.transcript(1).views) <= 50
