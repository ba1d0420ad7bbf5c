"""A quick batch of the tournaments' fault simulation, and proof that it catches a breach."""

from collections import Counter

import pytest

from tests.faults.audit import Broken
from tests.faults.tournament import simulate_tournament
from uno_tui.club.tournament import tables


def test_every_tournament_ends_and_each_of_its_matches_counts_once():
    harm = sum((simulate_tournament(seed).harm for seed in range(6)), Counter())
    assert all(harm[each] for each in ("host killed", "guest killed", "save failed", "slow save"))


def test_a_removal_is_not_told_to_one_who_joins_before_it_is_saved():
    assert simulate_tournament(86).harm["member removed"]


def test_a_tournament_that_plays_a_finished_match_again_is_caught(monkeypatch):
    forgotten = []

    def forget_one(table, tournament, fixture, real=tables.take_result):
        if forgotten:
            real(table, tournament, fixture)
        else:
            forgotten.append(table)
            table.saved.tournament.heat, table.saved.stage = 0, "scores"

    monkeypatch.setattr(tables, "take_result", forget_one)
    with pytest.raises(Broken, match="did not count once"):
        simulate_tournament(0)
