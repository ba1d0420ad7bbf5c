"""Under the rules of release 1.0, every view and event is byte for byte what its engine gave.

A guest of that release checks each deal with its own engine, and accuses a host that differs.
"""

from hashlib import sha256
from random import Random

from tools.harness.chance import random_step
from uno_protocol.rules import Rules
from uno_protocol.versions import RULES_SINCE
from uno_protocol.wire import pack
from uno_tui.engine import apply, deal, view_of

DIGEST_FROM_RELEASE_1_0 = "9e1972c22cfcfa6912c979fc464edecfa8c697d40beb29af7222a34fbfdbb7f0"


def digest_of_random_rounds():
    digest, options = sha256(), RULES_SINCE[1].options
    for dice in map(Random, range(80)):
        rules, seats = Rules(), 0
        while rules.clash(seats):
            rules = Rules(**{option: dice.choice(values) for option, values in options.items()})
            seats = dice.randint(2, 6)
        state, events = deal(rules, (0,) * seats, 0, dice.randbytes(32))
        for _ in range(150):
            digest.update(pack([events, *(view_of(state, seat) for seat in (*range(seats), None))]))
            if state.result:
                break
            state, events = apply(state, random_step(state, dice))
    return digest.hexdigest()


def test_old_rules_deal_and_play_as_they_did():
    assert digest_of_random_rounds() == DIGEST_FROM_RELEASE_1_0
