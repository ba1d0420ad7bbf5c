"""The decks' tables, and what the referee's line does not show of the further decks."""

import pickle
from collections import Counter

import msgspec
import pytest
from msgspec.structs import replace

from tests.engine.test_engine import played
from uno_protocol import events as e
from uno_protocol.cards import PINK, Card, Colour, in_order
from uno_protocol.decks import DECKS
from uno_protocol.notation import read_cards, read_step
from uno_protocol.rules import PRESETS, Rules
from uno_tui.engine import apply, deal, judge, view_of

FOURTEEN = "B1 B2 B4 B5 B6 B8 B9 Y1 Y2 Y4 Y5 Y6 Y8 Y9"


@pytest.mark.parametrize(
    ("deck", "side", "size", "table"),
    [
        ("classic", "light", 108, "R0 1 0, Y5 2 5, GS 2 20, BR 2 20, R+2 2 20, W 4 50, W+4 4 50"),
        ("swap_hands", "light", 112, "R0 1 0, W 4 50, W+4 4 50, WC 3 40, WS 1 40"),
        ("shuffle_hands", "light", 112, "R0 1 0, W 4 50, W+4 4 50, WC 3 40, WH 1 40"),
        ("flip", "light", 112, "R9 2 9, R+1 2 10, YR 2 20, GS 2 20, BF 2 20, W 4 40, W+2 4 50"),
        ("flip", "dark", 112, "P1 2 1, P+5 2 20, TR 2 20, OE 2 30, VF 2 20, W 4 40, W+C 4 60"),
        ("no_mercy", "light", 168, "R0 2 0, RS 3 20, YR 3 20, G+2 3 20, B+4 2 20, RA 3 20"),
        ("no_mercy", "light", 168, "RE 2 20, WR+4 8 50, W+6 4 50, W+10 4 50, W? 8 50"),
    ],
)
def test_each_deck_has_its_copies_and_points(deck, side, size, table):
    cards = DECKS[deck].cards[side]
    assert len(cards) == DECKS[deck].size == size
    for card, copies, points in map(str.split, table.split(",")):
        assert (cards.count(card), DECKS[deck].points([Card(card)])) == (int(copies), int(points))


def test_the_classic_deck_is_worth_what_its_cards_say():
    cards = DECKS["classic"].cards["light"]
    worth = 4 * (90 + 6 * 20) + 8 * 50
    assert DECKS["classic"].points(cards) == sum(card.points for card in cards) == worth


def test_a_bot_that_goes_through_the_enums_finds_the_classic_deck():
    assert list(Colour) == ["R", "Y", "G", "B"] and len(Colour.__members__) == 4
    assert set(Card) == set(DECKS["classic"].cards["light"])


def test_the_further_cards_are_cards_like_any_other():
    card = Card("P+5")
    assert (card.colour, card.face, card.value) == (PINK, "+5", "P+5")
    assert card.colour is Colour("P") and isinstance(card, Card)
    assert pickle.loads(pickle.dumps(card)) is msgspec.convert("P+5", Card) is card
    assert pickle.loads(pickle.dumps(PINK)) is PINK
    for nonsense in ("P", "Q1", "W+3", "", None, []):
        with pytest.raises(ValueError):
            Card(nonsense)


def test_the_faces_are_paired_anew_for_each_seed():
    def pairs(seed):
        state, _events = deal(replace(PRESETS["flip"], opening="number"), (0, 0), 1, seed)
        backs = state.backs
        piles = zip(state.draw_pile + state.discards, backs.draw_pile + backs.discards, strict=True)
        return Counter(sum(backs.hands, tuple(piles)))

    assert in_order(back for _, back in pairs(b"one").elements()) == DECKS["flip"].cards["dark"]
    assert pairs(b"one") == pairs(b"one")
    assert (pairs(b"one") & pairs(b"two")).total() < 20


def test_a_pile_with_no_number_to_open_on_is_dealt_again():
    rules = Rules(hand_size=10, opening="number")
    state, _events = deal(rules, (0,) * 10, 0, b"35459")
    assert state.shuffles == 2 and state.discards[-1].is_number


def test_everyone_else_sees_the_backs_of_a_hand_sorted_by_themselves():
    hands = ["R1/V9 R2/P3 W/T1", "G1/O2"]
    state, _events = played(hands, rules="flip", discard="R3/P1", draw="B1/TE B2/VF")
    first, second = read_cards("P3 T1 V9"), read_cards("O2")
    assert view_of(state, 0).backs == ((), second)
    assert view_of(state, 1).backs == (first, ())
    assert view_of(state, None).backs == (first, second)
    assert {view_of(state, seat).draw_back for seat in (0, 1, None)} == {"TE"}


def test_a_flip_tells_each_seat_its_own_new_faces():
    hands = ["RF/V9 R2/P3 W/T1", "G1/O2"]
    _state, events = played(hands, "0 play RF", rules="flip", discard="R3/P1")
    public = [e.Played(0, (Card("RF"),), Colour.RED), e.Flipped(0, "dark", Card("P1"))]
    assert e.seen_by(None, events) == public
    assert e.seen_by(0, events) == [*public, e.Received(0, read_cards("P3 T1"))]


def test_a_round_that_opens_on_a_flip_never_shows_a_hand_its_light_faces():
    deals = (deal(PRESETS["flip"], (0, 0), 1, bytes([seed])) for seed in range(256))
    state, events = next(each for each in deals if each[0].side == "dark")
    assert [event.cards for event in events if isinstance(event, e.Secret)] == list(state.hands)


def test_a_challenger_is_shown_the_faces_in_force():
    hands = ["R3/W+C R5/P2", "Y7/V6"]
    case = {"rules": "flip", "side": "dark", "discard": "B2/O8", "draw": "G4/T9"}
    _state, events = played(hands, "0 play W+C T", "1 challenge", **case)
    assert e.Shown(1, (Card("P2"),), 0) in events


def test_a_roulette_is_drawn_face_up():
    state, events = played(["W? B1 B2", "Y1"], "0 play W?", rules="no-mercy", draw="R1 G5 B7")
    assert events == [e.Played(0, (Card("W?"),), None)]

    _state, events = apply(state, read_step("1 colour G"))
    assert e.seen_by(None, events)[1:] == [e.Drew(1, 2, "owed"), e.TurnedUp(1, read_cards("R1 G5"))]


@pytest.mark.parametrize(
    ("hands", "moves", "options", "last_event"),
    [
        (["RE B1 B2", "Y1"], ["0 play RE"], {"deck": "no_mercy"}, e.SkippedEveryone(0)),
        (["WH B1 B2", "Y1"], ["0 play WH G"], {"deck": "shuffle_hands"}, e.ShuffledHands(0)),
        (["WS B1 B2", "Y1"], ["0 play WS G swap 1"], {"deck": "swap_hands"}, e.Swapped(0, 1)),
        (["R+2 B1 B2", FOURTEEN, "G1"], ["0 play R+2"], {"knock_out": 15}, e.KnockedOut(1)),
        (
            ["R+2 B1 B2", "RS Y1 Y2", "G1"],
            ["0 play R+2", "1 play RS"],
            {"deflect": True},
            e.Deflected(1, 2),
        ),
        (
            ["RA R1 R+2 B1 B2", "Y1"],
            ["0 play RA"],
            {"deck": "no_mercy"},
            e.Played(0, read_cards("R1 R+2 RA"), Colour.RED),
        ),
    ],
)
def test_everyone_is_told_what_a_move_did(hands, moves, options, last_event):
    _state, events = played(hands, *moves, set=options, draw="R8 R9")
    assert e.seen_by(None, events)[-1] == last_event


def test_a_barred_last_card_is_refused_as_such():
    state, _events = played(["W", "Y1"], set={"last_card": "no_wild"})
    assert judge(state, read_step("0 play W G")) == "not_as_last_card"
    assert view_of(state, 0).why_not(Card.W) == "not_as_last_card"


@pytest.mark.parametrize(
    ("hands", "move", "knocked_out", "places"),
    [
        (["R1", "", "W", ""], "0 play R1", [3, 1], (0, 2, 1, 3)),
        (["R+2 W+4 W", FOURTEEN, "", ""], "0 play R+2", [3, 2], (0, 1, 2, 3)),
    ],
)
def test_with_no_scoring_the_first_knocked_out_loses(hands, move, knocked_out, places):
    options = {"knock_out": 15, "scoring": "none"}
    state, _events = played(hands, move, set=options, knocked_out=knocked_out, draw="B7 B8")
    view = view_of(state, None)
    assert (state.result.winners, state.result.losers) == ((0,), (3,))
    assert (view.round_winner, view.places()) == (0, places)


def test_what_rules_have_cached_is_not_copied_sent_or_compared():
    rules = Rules()
    assert rules.cards is DECKS["classic"]
    assert replace(rules, deck="flip").cards is DECKS["flip"]
    assert pickle.loads(pickle.dumps(rules)).cards is DECKS["classic"]
    assert msgspec.json.encode(rules) == b"{}"
    assert {rules} == {Rules()}
