"""Who may take a hint, and that such a match is never rated, wherever it ends."""

import pytest
from msgspec.structs import replace

from tests.club.test_homecoming import after_one_round, bring, counts, ending, signed_by
from tests.takeover.test_hostile import key_of, match_with_a_roster
from tools.harness.table import Room
from uno_protocol.requests import AddBot, AllowHints, Start, TakeHint
from uno_protocol.takeover import MatchCopy
from uno_tui.host.match import record_of
from uno_tui.host.saved_table import TournamentMatch
from uno_tui.takeover.gathering import Gathering
from uno_tui.takeover.roster import roster_of


def take_a_hint(room, players):
    assert players[0].ask(AllowHints(True)) is None
    assert players[room.table.state.turn].ask(TakeHint()) is None


def test_hints_are_on_against_bots_alone():
    room = Room()
    ann = room.join("Ann")
    ann.ask(AddBot("easy"))
    ann.ask(Start())
    assert ann.table.hints and not ann.table.hinted
    room.join("Bob", watch=True)
    assert ann.table.hints


def test_among_people_only_the_owner_allows_them_and_only_the_seat_in_turn_takes_one():
    room, ann, bob = Room.playing(2)
    in_turn, waiting = (ann, bob) if ann.view.my_turn else (bob, ann)
    assert in_turn.ask(TakeHint()) == "no_hints"
    assert bob.ask(AllowHints(True)) == "not_owner"
    ann.ask(AllowHints(True))
    assert waiting.ask(TakeHint()) == "not_your_turn" and not bob.table.hinted
    room.table.saved.tournament = TournamentMatch(1, 1, 0, 1, 600)
    assert in_turn.ask(TakeHint()) == "no_hints"


@pytest.mark.parametrize("hinted", [False, True])
def test_it_counts_unrated_through_a_restart_and_a_recount(hinted):
    room, *players = Room.playing(2, club=True)
    if hinted:
        take_a_hint(room, players)
        players[0].ask(AllowHints(False))
    room.restart_host()
    room.wait(10)
    room.play()
    room.wait(3)
    with room.club._writing() as totals:
        room.club._count_again(totals)
    assert counts(room.club) == ([1, 1], not hinted)
    assert [each.client.audit.record.hinted for each in players] == [hinted] * 2
    assert record_of(room.table).hinted == hinted
    players[0].ask(Start())
    assert not room.table.match.hinted


def test_an_heir_knows_of_a_hint_in_the_round_that_was_broken_off():
    room, *players = match_with_a_roster()
    take_a_hint(room, players)
    heirs = Room().table
    Gathering(MatchCopy(roster_of(room.table)), key_of(players[1])).finish(heirs)
    assert heirs.match.hinted and heirs.saved.hints_allowed


def test_it_comes_home_unrated_though_no_heir_heard_of_the_hint():
    room, *players = after_one_round()
    room.play(until=lambda: room.stage == "play")
    take_a_hint(room, players)
    room.wait(1)
    end = ending(room, players[1])
    assert not any(each.hinted for each in end.signed.rounds)
    bring(room, players[2], end)
    assert counts(room.club) == ([1, 1, 1], False)


def test_it_comes_home_unrated_if_the_hint_was_taken_under_the_heir():
    room, _, bob, cyd = after_one_round()
    end = ending(room, bob)
    *earlier, last = end.signed.rounds
    bring(room, cyd, signed_by(bob, end.match, (*earlier, replace(last, hinted=True))))
    assert counts(room.club) == ([1, 1, 1], False)
