"""A quick batch of the clubs' simulation, and proof that it catches a breach of each promise."""

from collections import Counter

import pytest

from tests.faults.audit import Broken
from tests.faults.clubs import simulate_club
from tests.takeover.test_simulation import a_guest_forges_a_round, the_host_stays_away
from uno_tui.club.club import Club
from uno_tui.club.homecoming import Homecoming
from uno_tui.takeover.dealt import DealtNotes
from uno_tui.takeover.match_ends import MatchEnds

EVENTS = {
    "came home",
    "came home unrated",
    "forged an ending",
    "handed over",
    "host died",
    "new invite",
    "the ledger was full",
}
SEEDS_THAT_FAILED = (123, 132, 324, 1743)


def test_every_finished_match_counts_once():
    worlds = [simulate_club(seed) for seed in range(16)]
    worlds += [simulate_club(seed) for seed in SEEDS_THAT_FAILED]
    worlds += [simulate_club(seed, a_guest_forges_a_round) for seed in (2, 3)]
    assert set(sum((world.harm for world in worlds), Counter())) >= EVENTS


def is_caught(promise, prepare=the_host_stays_away):
    with pytest.raises(Broken, match=promise):
        for seed in range(30):
            simulate_club(seed, prepare)


def test_guests_who_forget_an_ending_are_caught(monkeypatch):
    monkeypatch.setattr(MatchEnds, "keep", lambda self, copy: False)
    is_caught("a finished match did not count")


def test_a_club_that_forgets_what_it_dealt_is_caught(monkeypatch):
    monkeypatch.setattr(DealtNotes, "note", lambda self: None)
    monkeypatch.setattr("tests.faults.takeovers.LONGEST_MATCH_S", 600)
    is_caught("a match never came home")


def test_a_club_that_counts_a_match_again_as_it_rates_it_is_caught(monkeypatch):
    def counting(club, result, counts, real=Club._mark_rated):
        club._count(result, counts)
        real(club, result, counts)

    monkeypatch.setattr(Club, "_mark_rated", counting)
    is_caught("a match counted twice")


def test_a_club_that_rates_on_one_members_word_is_caught(monkeypatch):
    monkeypatch.setattr(Homecoming, "_is_confirmed_by", lambda self, testimonies: bool(testimonies))
    is_caught("a forgery moved a rating", a_guest_forges_a_round)


def test_a_club_that_takes_any_heirs_signature_for_its_word_is_caught(monkeypatch):
    monkeypatch.setattr("uno_tui.club.homecoming.is_attested", lambda signed, match, source: True)
    is_caught("a forgery moved a rating", a_guest_forges_a_round)


def test_a_club_that_never_believes_its_members_is_caught(monkeypatch):
    monkeypatch.setattr(Homecoming, "_is_confirmed_by", lambda self, testimonies: False)
    is_caught("a confirmed match was not rated")
