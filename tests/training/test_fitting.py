"""The trainer of the hard bot, on a few rounds."""

import re
import runpy
from itertools import islice
from math import nan
from pathlib import Path

import numpy as np
import pytest

from training import __main__ as command
from training.critic import blended_returns
from training.fitting import fit, natural_gradient
from training.practice import Session, practise
from training.rules_of_thumb import RULES_OF_THUMB
from training.tables import TABLES
from uno_tui.bots import fitted_weights
from uno_tui.bots.weights import Traits

FEW_ROUNDS = [table._replace(rounds=2) for table in TABLES[::2]]
pytestmark = pytest.mark.filterwarnings("ignore:Got `batch_size`")


@pytest.mark.integration
def test_a_seed_gives_one_module_on_any_number_of_workers(tmp_path, monkeypatch) -> None:
    monkeypatch.setattr(command, "TABLES", FEW_ROUNDS)
    output = tmp_path / "weights.py"
    command.main(["--seed", "3", "--batches", "2", "--workers", "2", "--output", str(output)])

    first, second = islice(fit(FEW_ROUNDS, 3), 2)
    assert runpy.run_path(str(output))["FITTED"] == second.weights != first.weights
    assert next(fit(FEW_ROUNDS, 4)).weights != first.weights
    assert set(second.weights) <= set(fitted_weights.FITTED)


def test_the_shipped_weights_are_as_the_default_command_writes_them() -> None:
    source = Path(fitted_weights.__file__).read_text(encoding="utf-8")
    assert source == command.as_module(fitted_weights.FITTED, command.SEED, command.BATCHES)


def test_each_rule_of_thumb_names_a_real_feature() -> None:
    """Practice moves a weight, unless it is of a move that is never in doubt, like going out."""
    duels = [table for table in TABLES if table.name in ("classic, 2", "no-mercy, 2")]
    records = [practise(Session(table, 30, fitted_weights.FITTED, "0")) for table in duels]
    met = {feature for record in records for feature in record.features}
    for trait, weights in RULES_OF_THUMB.items():
        for feature, weight in weights.items():
            row = fitted_weights.FITTED[feature]
            untouched = [100 * weight * (each == trait) for each in Traits._fields]
            assert list(row) != untouched or feature in met, feature


def test_the_step_finds_what_a_feature_is_worth_under_each_trait() -> None:
    dice = np.random.default_rng(1)
    plain = Traits(True, *[False] * (len(Traits._fields) - 1))
    departures = dice.normal(size=(8000, 3))
    worths = np.repeat([[1, 0, -2], [1, 3, -2]], 4000, axis=0)
    advantages = (departures * worths).sum(axis=1) + dice.normal(size=8000)

    step = natural_gradient(
        departures, [plain] * 4000 + [plain._replace(flip=True)] * 4000, advantages
    )

    expected = np.zeros_like(step)
    expected[0], expected[Traits._fields.index("flip")] = [1, 0, -2], [0, 3, 0]
    assert step == pytest.approx(expected, abs=0.12)


def test_a_reward_reaches_back_through_its_own_round_only() -> None:
    guesses, rewards = np.array([9, 2, 4, 9, 0]), np.array([nan, nan, 8, nan, -4])
    assert blended_returns(guesses, rewards, 0.5).tolist() == [4, 6, 8, -2, -4]


@pytest.mark.parametrize(
    "flag, value", [("--batches", "0"), ("--seed", "-1"), ("--output", "no/w.py")]
)
def test_a_bad_option_is_named_before_any_training(flag, value, capsys) -> None:
    with pytest.raises(SystemExit):
        command.main([flag, value])
    assert re.search(f"error: .*{flag}", capsys.readouterr().err)
