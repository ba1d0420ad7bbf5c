"""Ratings: what one match does to them, and what many come to."""

import subprocess
import sys
from itertools import islice

import pytest

from benchmarks.ratings import fitted
from tools.harness.league import is_in_order, league, tables_of
from uno_tui.club.ratings import BOTS, NEWCOMER, Entrant, Rating, after_match, rated
from uno_tui.club.results import Placing, Result


def gain(rounds=1, rival=NEWCOMER):
    winner, _ = after_match([Entrant(NEWCOMER, 0, 0), Entrant(rival, 1, 1)], rounds)
    return winner.mu - NEWCOMER.mu


def result(*placings):
    return Result(b"", 0, "classic", placings)


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("length, matches", [("one round", 600), ("to 500", 400)])
def test_ratings_order_the_bots_as_new_members(length, matches, seats):
    ratings = next(islice(league(tables_of(length, seats), seed=1), matches - 1, None))
    assert is_in_order(ratings) and not ratings["normal"].is_guess


def test_the_shipped_numbers_are_those_that_fit_the_bots_matches():
    assert [row for row in fitted() if not row.met] == []


def test_a_long_match_and_a_strong_rival_count_for_more():
    assert 0 < gain(1) < gain(15) < gain(20) == gain(500)
    assert gain(rival=BOTS["easy"]) < gain(rival=BOTS["normal"]) < gain(rival=BOTS["hard"])


@pytest.mark.parametrize("seats", [2, 4, 10])
def test_no_single_match_settles_a_rating(seats):
    entrants = [Entrant(NEWCOMER, seat, seat) for seat in range(seats)]
    assert all(each.is_guess for each in after_match(entrants, 500))


def test_a_tie_between_equals_moves_neither():
    after = after_match([Entrant(NEWCOMER, 0, 0), Entrant(NEWCOMER, 1, 0)], 10)
    assert [each.shown for each in after] == [1500, 1500]


def test_a_partner_who_is_no_member_does_not_count_as_nobody():
    def with_partner(member):
        ids = [1, 2, member, 4]
        seats = (Placing("", n % 2, 2 * (n % 2), 0, 3, member=id) for n, id in enumerate(ids))
        return rated(result(*seats), dict.fromkeys(ids, NEWCOMER))

    assert with_partner(None)[1] == with_partner(3)[1] and with_partner(3)[1].mu > 1500


def test_a_rival_who_is_neither_member_nor_bot_changes_nothing():
    seats = Placing("", 0, 0, 0, 1, member=1), Placing("", 1, 1, 0, 0)
    assert rated(result(*seats), {1: Rating(1600, 90)}) == {1: Rating(1600, 90)}


def test_starting_does_not_import_openskill():
    modules = "uno_tui.flows.home, uno_tui.cli.reports, uno_tui.cli.headless"
    script = f"import sys, {modules}; assert 'openskill' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
