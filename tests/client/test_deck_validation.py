"""What a host says of the cards must make sense for the table's deck."""

import pytest
from msgspec.structs import replace

from tools.harness.table import Room
from uno_protocol.cards import PINK, Card
from uno_protocol.messages import Update
from uno_protocol.rules import Rules
from uno_protocol.table import Standing
from uno_protocol.wire import Unreadable
from uno_tui.client.validation import validated


def table_with(deck):
    _room, ann, _bob = Room.playing(rules=Rules(deck=deck, hand_size=2, opening="number"))
    assert ann.client.table.seat == 0
    return ann.client.table


def checked(table):
    return validated(Update(1, table, (), 0, 0, 0, 0))[0]


@pytest.mark.parametrize(
    ("deck", "change"),
    [
        ("classic", {"hand": (Card.R1, Card("WS")), "fits": ()}),
        ("classic", {"top": Card("W?")}),
        ("classic", {"side": "dark", "colour": PINK}),
        ("classic", {"backs": ((), (Card.R1, Card.R2))}),
        ("classic", {"draw_back": Card.R1}),
        ("no_mercy", {"hand": (Card.R1, Card.W), "fits": ()}),
        ("no_mercy", {"knocked_out": (2,)}),
        ("flip", {"colour": PINK}),
        ("flip", {"backs": ()}),
        ("flip", {"backs": ((), (Card("P1"),))}),
        ("flip", {"backs": ((), (Card("P1"), Card.W4))}),
    ],
)
def test_a_view_that_does_not_suit_the_deck_is_unreadable(deck, change):
    table = table_with(deck)
    assert checked(table) == table
    with pytest.raises(Unreadable):
        checked(replace(table, view=replace(table.view, **change)))


def test_the_names_in_a_tally_and_a_leaderboard_are_cleaned():
    lines = (Standing("An\x1bn", 1, 1, 1), Standing("\x07", 1, 0, 0))
    table = checked(replace(table_with("classic"), tally=lines, leaderboard=lines))
    assert [each.name for each in table.tally + table.leaderboard] == ["Ann", "?"] * 2
