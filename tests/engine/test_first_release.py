"""Under the rules of release 1.0, every view and event is byte for byte what its engine gave.

A replay or a saved table holds only seeds and moves, so it opens only if they play as they did.
"""

from hashlib import sha256
from random import Random

from tools.harness.chance import random_step
from uno_protocol.rules import Rules
from uno_protocol.wire import pack
from uno_tui.engine import apply, deal, view_of

DIGEST_FROM_RELEASE_1_0 = "9e1972c22cfcfa6912c979fc464edecfa8c697d40beb29af7222a34fbfdbb7f0"
OPTIONS_OF_RELEASE_1_0 = {
    "hand_size": range(1, 11),
    "free_draw": (False, True),
    "drawn_card": ("may", "must"),
    "wild_four": ("challenge", "no_colour", "no_number", "always"),
    "uno_check": ("caught", "forgotten", "either", "off"),
    "uno_penalty": range(1, 11),
    "reverse_skips": (False, True),
    "many_reverses": (False, True),
    "opening_reverse": ("dealer", "right"),
    "round_end": ("first_out", "last_holder"),
    "scoring": ("winner", "lowest", "none"),
    "target": range(1, 10_001),
    "forfeit": (False, True),
    "stacking": ("off", "same", "any"),
    "jump_in": (False, True),
    "seven_zero": (False, True),
    "draw_until_playable": (False, True),
    "many_numbers": (False, True),
    "teams": (False, True),
}


def digest_of_random_rounds():
    digest, options = sha256(), OPTIONS_OF_RELEASE_1_0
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
