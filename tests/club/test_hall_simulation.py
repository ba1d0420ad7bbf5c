"""A quick batch of the hall's fault simulation, and proof that it catches a breach."""

from collections import Counter

import pytest

from tests.faults.audit import Broken
from tests.faults.hall import simulate_hall
from uno_tui.club.hall import requests
from uno_tui.club.hall.host import HallHost

SEEDS = (*range(8), 1922)


def test_the_hall_and_its_tables_keep_every_promise():
    harm = sum((simulate_hall(seed).harm for seed in SEEDS), Counter())
    mishaps = "host killed", "guest killed", "save failed", "slow save"
    orders = "table opened", "table closed by the operator", "member removed"
    assert all(harm[each] for each in (*mishaps, *orders))


@pytest.mark.parametrize(
    ("owner", "step", "breach"),
    [
        (requests, "_close_table", "a closed table is open"),
        (HallHost, "drop_those_gone", "a removed member is in the club"),
    ],
)
def test_an_order_that_is_granted_and_not_carried_out_is_caught(monkeypatch, owner, step, breach):
    monkeypatch.setattr(owner, step, lambda *_: None)
    with pytest.raises(Broken, match=breach):
        for seed in range(100):
            simulate_hall(seed)
