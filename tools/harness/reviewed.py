"""Short matches to review."""

from tools.harness.chance import random_bot, random_match
from uno_protocol.rules import Rules
from uno_tui.bots.levels import LEVELS


def careless_match(seed=3, target=1, hand_size=3):
    """Ana moves at random, and Boris is the hard bot. With these defaults she makes mistakes."""
    rules, bots = Rules(target=target, hand_size=hand_size), [random_bot, LEVELS["hard"]]
    return random_match(seed, ("Ana", "Boris"), rules, kinds=["person", "bot"], bots=bots)
