"""An update is padded, so that its length tells nothing about a hand."""

from itertools import pairwise

import pytest
from msgspec.structs import replace

from tools.harness.table import Room
from uno_protocol.cards import Colour
from uno_protocol.decks import DECKS
from uno_protocol.events import (
    Deflected,
    Drew,
    Flipped,
    MissedUno,
    Played,
    Received,
    Reshuffled,
    Reversed,
    Took,
    TurnedUp,
    WentOut,
)
from uno_protocol.limits import MAX_SEATS, MAX_SPECTATORS, NAME_BYTES, PACKET_BYTES
from uno_protocol.messages import Update
from uno_protocol.moves import CallUno, Catch, NameColour
from uno_protocol.options import OPTIONS
from uno_protocol.rules import PRESETS, Rules
from uno_protocol.sealing import update_bytes
from uno_protocol.table import Entry, MatchTag, Notice, Person, Said, TableView, Timing
from uno_protocol.view import Result, View
from uno_protocol.watching import set_view_aside
from uno_protocol.wire import pack
from uno_tui.host.views import ENTRIES_AN_UPDATE

BIG = 2**31
NAME = "n" * NAME_BYTES


def longest_rules(deck):
    longest = {
        option: max(values, key=lambda value: len(pack(Rules(**{option: value}))))
        for option, values in OPTIONS.items()
    }
    return Rules(**longest | {"deck": deck})


def longest_draw(deck, cards, over):
    """The most cards that one move can make anyone draw: a debt, or all up to a colour."""
    effects = [deck.effects[card] for card in cards]
    most = max(sum(effect.draws for effect in effects), max(OPTIONS["knock_out"]))
    if not over or any(effect.draws_to_colour for effect in deck.effects.values()):
        of_one_colour = sum(card.colour is cards[0].colour for card in cards)
        most = max(most, len(cards) - of_one_colour + 1 + 2)  # A wrong challenge costs two more.
    return tuple(sorted(cards, key=len)[-most:])


def longest_update(seats, spectators, over, deck="classic"):
    """Every field at its longest at once, which no real position reaches."""
    people = [Person(BIG, NAME, "guest_bot", "normal", True, True, True, True, 99, True)] * (
        seats + spectators
    )
    rules, two_sided = longest_rules(deck), DECKS[deck].two_sided
    cards = max(DECKS[deck].cards.values(), key=lambda side: len(pack(side)))
    size, top = len(cards), max(cards, key=len)
    everyone, numbers = tuple(range(seats)), (BIG,) * seats
    result = Result((cards, *[()] * (seats - 1)), numbers, everyone, everyone)
    matching = {card for card in cards if card.colour is cards[0].colour or card.face == "1"}
    fits = matching | {card for card in cards if not card.is_number}
    # A card shows its face or its back, never both, and a seat is either out or knocked out.
    # Naming a colour is the longest list of actions, and excludes a draw and a challenge.
    view = View(
        *(rules, 0, cards, (size,) * seats, numbers, top, Colour.RED, -1, "colour", 0, 0, size),
        fits=() if over else tuple(fits),
        misfit="nothing_to_challenge",
        misfit_four="nothing_to_challenge",
        actions=() if over else (*map(NameColour, Colour), CallUno(), Catch()),
        owed=size,
        exposed=0,
        out=everyone[:1],
        knocked_out=everyone[1:],
        result=result if over else None,
        side="dark" if two_sided else "light",
        backs=((),) * seats if two_sided else (),
        draw_back=top if two_sided else None,
    )
    table = TableView(
        *(BIG, BIG, tuple(people[:seats]), tuple(people[seats:]), "french-lowest", rules),
        *("scores", True, 10, MatchTag(bytes(16), 2**34, 0), BIG, BIG, BIG, BIG, view),
        wait_ms=BIG,
        paused=True,
        cut_off=True,
        version=99,
        timing=Timing(0.1, 0.1),
        last_round=True,
        hosts=(BIG,) * seats,
        roster=2**31,
        lineage=2**31,
        heir=BIG,
        last_match=True,
    )
    # A penalty, a play and the longest draw. A challenge or a Discard All shows no more.
    happenings = [
        Notice("took_back", NAME),
        *(MissedUno(0, 1), Reshuffled(), Drew(0, 10, "uno"), Took(0, cards[-10:])),
        *(Played(0, cards[-8:], Colour.RED, True), WentOut(0), Reversed(-1), Deflected(0, 1)),
        *(
            Reshuffled(),
            Drew(0, size, "challenge"),
            TurnedUp(0, longest_draw(DECKS[deck], cards, over)),
        ),
    ]
    new_hand = [*happenings[:-3], Flipped(0, "light", top), Received(0, cards)]
    logs = [
        tuple(Entry(BIG, what, 2**15, 2**15) for what in each) for each in (happenings, new_hand)
    ]
    # A round's last card moves no hand, unless it is a Flip.
    log = max(logs, key=lambda log: len(pack(log))) if two_sided or not over else logs[0]
    return Update(BIG, table, log, BIG, BIG, BIG, BIG, "nothing_to_challenge")


@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("over", [False, True])
@pytest.mark.parametrize("spectators", [0, MAX_SPECTATORS])
@pytest.mark.parametrize("seats", [2, MAX_SEATS])
def test_there_is_room_for_the_longest_view_and_one_moves_events(seats, spectators, over, deck):
    longest = longest_update(seats, spectators, over, deck)
    assert 2 + len(pack(longest)) <= update_bytes(seats + spectators, deck)


@pytest.mark.parametrize("seats", [2, MAX_SEATS])
def test_there_is_room_for_a_spectators_view_of_flip(seats):
    update = longest_update(seats, 1, False, "flip")
    view = replace(update.table.view, seat=None, hand=(), fits=(), actions=())
    update = replace(update, table=replace(update.table, view=view))
    assert 2 + len(pack(set_view_aside(update, bytes(32)))) <= update_bytes(seats + 1, "flip")


def test_updates_of_the_classic_deck_keep_their_size():
    assert [update_bytes(people) for people in (2, 10)] == [3216, 4944]


def test_the_longest_catching_up_fits_in_a_packet():
    update = longest_update(MAX_SEATS, MAX_SPECTATORS, over=True, deck="no_mercy")
    log = (Entry(BIG, Said(NAME, "🂡" * 200)),) * ENTRIES_AN_UPDATE
    update = replace(update, log=log, table=replace(update.table, dare="🂡" * 200))
    room = Room()
    channel = room.join("Ann").client.connection.channel
    size = update_bytes(MAX_SEATS + MAX_SPECTATORS, "no_mercy")
    assert len(channel.seal(update, size)) < PACKET_BYTES - 200


@pytest.mark.parametrize("preset", PRESETS)
def test_every_move_looks_the_same_from_outside(preset):
    room, *_ = Room.playing(3, replace(PRESETS[preset], draw_until_playable=True))
    marks = []
    room.play(until=lambda: marks.append(len(room.to_guests)) or len(room.steps) == 12)
    inboxes = [player.client.connection.inbox for player in room.players]
    for start, end in pairwise(marks):
        assert [letter.inbox for letter in room.to_guests[start:end]] == inboxes
    assert len({len(letter.packet) for letter in room.to_guests[marks[0] :]}) == 1
    assert len({len(packet) for packet in room.to_host[-12:]}) == 1
