"""The relay door, with pages written in Python and a local mosquitto."""

import json
import os
from base64 import b64encode
from collections import Counter
from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from tools.harness import mosquitto
from tools.harness.one_link import Relay, RelayedPage, claim_of
from tools.harness.processes import Processes
from tools.harness.running import new_table, until
from tools.harness.seated import seated
from tools.harness.terminal import PATIENCE_S
from uno_protocol import topics
from uno_protocol.decks import DECKS
from uno_protocol.invite import code_of, table_of
from uno_protocol.keys import public_key
from uno_protocol.page_channel import PAGE_SEALED, PAGE_WELCOME, PageHandshake
from uno_protocol.page_stream import LARGE_ROOM, PageStream
from uno_protocol.requests import Remove, Say, Start
from uno_protocol.rules import Rules
from uno_protocol.wire import Unreadable
from uno_tui.cli.doors import open_doors
from uno_tui.client.identity import Identity, Vouched
from uno_tui.controller.profile import Medium
from uno_tui.doors import admission
from uno_tui.doors.relay import link as relay_link
from uno_tui.doors.relay.handshakes import MOST_WAITING, Handshakes
from uno_tui.doors.relay.messages import deflated, least_bytes
from uno_tui.host.policies import WITH_SCREEN
from uno_tui.runtime.hosting.place import open_place
from uno_tui.runtime.playing.guest import Guest
from uno_tui.text.language import using
from uno_tui.web.messages import Frames

HOST_KEY = b"h" * 32
CODE = code_of(public_key(HOST_KEY))


@pytest.fixture(scope="module")
def relay(tmp_path_factory):
    with Processes(tmp_path_factory.mktemp("relay")) as started, mosquitto.open_folder() as folder:
        yield Relay(started, folder)


@pytest.fixture
async def place(relay, running):
    opened = await open_place(new_table(Rules(), relay.network, WITH_SCREEN), open_doors)
    running.push_async_callback(opened.close, "broken_off")
    return opened


@pytest.fixture
def page_at(running):
    return lambda place, **how: running.enter_async_context(RelayedPage(place.link, **how))


async def near(running, place, identity):
    guest = Guest(place.code, identity, place.links.guest_link(), keeps_records=False)
    running.push_async_callback(guest.close, say_goodbye=False)
    return guest


def members(place):
    return place.table.host.table.members


async def test_a_seat_belongs_to_the_pages_own_key_and_no_token_is_given_out(place, page_at):
    page = await (await page_at(place)).sit("Ann")
    assert [each.key for each in members(place)] == [public_key(page.seat_key)]
    assert {each["is"] for each in page.heard} <= {"words", "frame", "heirs"}
    namesake = await (await page_at(place)).sit("Ann")
    again = await (await page_at(place, seat_key=page.seat_key)).sit("unasked")
    assert [each.name for each in members(place)] == ["Ann", "Ann 2"]
    assert "another tab" in (await page.until(lambda: page.end))["text"]
    assert namesake.end is again.end is None


async def test_the_relay_reads_nothing_and_what_it_plays_back_does_nothing(
    place, page_at, running, relay
):
    spy = await (await running.connect(relay.port, "spy")).listen("uno/#")
    ann = await near(running, place, Identity(os.urandom(32), "Annabel"))
    await ann.open()
    page = await (await page_at(place)).sit("Bartholomew")
    page.intend("chat", text="my secret plan")
    await page.until(lambda: "my secret plan" in json.dumps(page.log))
    ann.ask(Start())
    await page.until(lambda: page.display.get("board"))

    page.publish(b"the end")
    overheard = []
    while (message := await spy.message())[1] != b"the end":
        overheard.append(message)
    everything = b"".join(topic.encode() + packet for topic, packet in overheard)
    secrets = b"Annabel", b"Bartholomew", b"secret", b"frame", place.code.encode()
    assert not any(each in everything for each in (*secrets, public_key(page.seat_key)))
    assert {len(packet) for _topic, packet in overheard if packet[0] == PAGE_SEALED} <= {
        44,
        289,
        4001,
    }

    door, logged = place.links.pages, place.table.host.table.saved.logged
    to_host = [each for topic, each in overheard if topic == topics.to_host(table_of(place.code))]
    dropped, waiting = door.dropped, len(door._handshakes._waiting)
    for packet in to_host:
        door.receive(2, packet)
        door.receive(2, packet[:-1] + bytes([packet[-1] ^ 1]))
    assert door.dropped == dropped + 2 * len(to_host)
    assert (place.table.host.table.saved.logged, len(door._links)) == (logged, 1)
    assert len(door._handshakes._waiting) == waiting


async def test_another_guest_can_neither_read_a_page_nor_claim_its_key(place, page_at):
    ann = await (await page_at(place)).sit("Ann")
    signed_by_ann = claim_of(ann.seat_key, ann.stream.channel)
    door = place.links.pages
    for proof in ("key",), ("key", "signature"):
        eve = await (await page_at(place)).shake_hands()
        for packet in ann.packets:
            with pytest.raises(Unreadable):
                eve.stream.receive(packet, 0)
        claim = claim_of(eve.seat_key, eve.stream.channel) | {k: signed_by_ann[k] for k in proof}
        eve.stream.send(json.dumps(claim).encode())
        with pytest.raises(Unreadable):
            door._handshakes.complete(*eve.stream.flush(0), 0)
    assert len(door._links) == 1


async def test_only_the_hosts_own_key_vouches_for_a_page(place, running):
    key = public_key(os.urandom(32))
    forged = Identity(os.urandom(32), "Eve", vouched=Vouched(key, os.urandom(32)))
    eve = await near(running, place, forged)
    await eve.reach_host()
    await until(lambda: place.table.host.dropped)
    assert members(place) == []


def test_strangers_and_floods_make_the_host_keep_only_so_much():
    handshakes, dice = Handshakes(HOST_KEY, None, os.urandom), Random(0)

    def answered(packets, now):
        count = 0
        for packet in packets:
            try:
                count += bool(handshakes.greet(packet, 1, now))
            except Unreadable:
                continue
        return count

    def hellos(code, count):
        return [PageHandshake(code, dice.randbytes(8), dice.randbytes).packet for _ in range(count)]

    noise = [b"\4" + dice.randbytes(size) for size in range(200)]
    assert answered(noise + hellos(code_of(bytes(32)), 20), 0) == 0
    recorded = hellos(CODE, 1)
    assert answered(recorded * 500, 0) == 1
    assert answered(hellos(CODE, 200), 0) == MOST_WAITING // 2 - 1
    for second in range(10, 40, 10):
        answered(hellos(CODE, 90), second)
    assert len(handshakes._waiting) == MOST_WAITING
    assert answered(recorded, 50) == 0 and answered(hellos(CODE, 1), 50) == 1


def test_a_late_claim_does_not_replace_the_same_pages_newer_one():
    handshakes, claims = Handshakes(HOST_KEY, None, os.urandom), []
    for _each in range(2):
        mine = PageHandshake(CODE, bytes(8), os.urandom)
        stream = PageStream(mine.accept(handshakes.greet(mine.packet, 1, 0).welcome)[1], 0, 0, 1)
        stream.send(json.dumps(claim_of(b"s" * 32, stream.channel)).encode())
        claims += stream.flush(0)
    handshakes.complete(claims[1], 0)
    with pytest.raises(Unreadable):
        handshakes.complete(claims[0], 0)


async def test_holders_of_the_link_get_only_so_many_pages(place, page_at, monkeypatch):
    monkeypatch.setattr(admission, "MAX_GUESTS", 2)
    ann = await (await page_at(place)).sit("Ann")
    await (await page_at(place)).open()
    late = await (await page_at(place)).open()
    assert "no room" in late.end["text"]
    assert (await (await page_at(place, seat_key=ann.seat_key)).sit("")).is_inside


async def test_a_page_that_falls_silent_is_let_go(place, page_at, monkeypatch):
    page = await (await page_at(place)).sit("Ann")
    page.publish = lambda _packet: None
    monkeypatch.setattr(relay_link, "SILENCE_S", 0.1)
    door = place.links.pages
    await until(lambda: not door.has_guests)
    assert door._guests.admission.inside == {}


@pytest.mark.parametrize(
    "message",
    [b"{}", b"[]", b"\xff", b"[" * 2000, json.dumps({"key": b64encode(b"k").decode()}).encode()],
    ids=lambda message: repr(message[:8]),
)
def test_a_first_message_that_is_no_claim_is_dropped(message):
    handshakes, mine = (
        Handshakes(HOST_KEY, None, os.urandom),
        PageHandshake(CODE, bytes(8), os.urandom),
    )
    welcome = handshakes.greet(mine.packet, 1, 0).welcome
    assert welcome[0] == PAGE_WELCOME
    stream = PageStream(mine.accept(welcome)[1], 0, 0, 1)
    stream.send(message)
    with pytest.raises(Unreadable):
        handshakes.complete(*stream.flush(0), 0)


async def test_a_removed_page_is_told_and_one_at_an_ended_table_too(place, page_at, running):
    owner = await near(running, place, Identity(os.urandom(32), "Ann"))
    await owner.open()
    bob, cyd = [await (await page_at(place)).sit(name) for name in ("Bob", "Cyd")]
    owner.ask(Remove(members(place)[1].id))
    assert "removed you" in (await bob.until(lambda: bob.end))["text"]
    owner.ask(Say("bye"))
    await place.close("for_good")
    assert (cyd.end["text"], cyd.end["comes_back"]) == ("The host has ended this table.", "never")


@pytest.mark.parametrize(("deck", "language"), [*product(["no_mercy", "flip"], ["ru", "zh"])])
async def test_a_frame_with_the_largest_hand_looks_like_any_other(deck, language):
    dice, preset = Random(0), deck.replace("_", "-")
    sides = [dice.sample([*Counter(side).elements()], 109) for side in DECKS[deck].cards.values()]
    cards = ["/".join(map(str, faces)) for faces in zip(*sides, strict=True)]
    hands = [" ".join(cards[:100]), *cards[100:]]
    piles = {"draw": "", "discard": "R3/P3" if deck == "flip" else "R3"}
    names = ["".join(chr(dice.randrange(0x410, 0x450)) for _ in range(16)) for _seat in range(10)]
    how = {"medium": Medium.PAGE, "language": language, "names": names, "set": {"knock_out": 0}}
    async with seated(hands[0], hands[1:], preset=preset, **piles, **how) as table:
        with using(table.binding.profile.locale):
            frame = Frames().next(table.binding.display(), [], language)
    assert len(frame.changes["board"].hand) >= 100
    assert len(deflated(frame)) <= least_bytes(frame)
    later = replace(frame, afresh=False, log=frame.log[-3:])
    assert len(deflated(later)) <= least_bytes(later) == LARGE_ROOM


async def test_links_to_one_broker_do_not_take_each_others_probes_for_their_own(relay, running):
    urls = [relay.urls[0], relay.urls[1], relay.urls[1] + "2"]
    place = await running.host(new_table(network=replace(relay.network, relays=tuple(urls))))
    await place.links._routes.wait_for_the_rest(PATIENCE_S)
    assert [link.trouble for link in place.network.relays] == [None] * 3
