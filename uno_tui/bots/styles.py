"""The hard bot's tastes, one set for each thing that a round can be played for.

The figures were fitted by policy gradient to the outcome of rounds against easy and normal, and
rounded. Weights that overlap were fitted together, so change one only with the benchmark at hand.
"""

from uno_protocol.view import View
from uno_tui.bots.weights import Style

DUEL = Style(
    wild=-11,
    four=-9,
    two=9.9,
    wild_in_danger=21,
    wild_when_safe=-3,
    action_in_danger=16,
    stopper_when_short=29,
    point_shed=-0.67,
    point_shed_in_danger=1.9,
    waiting=-12,
    waiting_when_safe=-1.6,
    keeping_drawn=6.3,
    turn_wasted=-19,
    wild_in_hand=13,
    colour_in_hand=-3.3,
    repeated_face=2,
    escorted_stopper=7.7,
    final_blow=7.9,
    out_next_turn=23,
    own_colour=5.8,
    own_colour_share=4.8,
    colour_unseen=-65,
    face_unseen=-20,
    next_blocked=25,
    point_at_risk=-1.4,
)
"""Two play for each other's points: save +2s for a last run, which the rival must draw and count."""

TABLE = Style(
    wild=-18,
    four=-25,
    wild_in_danger=19,
    wild_when_safe=-5.3,
    action_in_danger=6.5,
    short_next_stopped=10,
    point_shed_in_danger=0.6,
    waiting=-14,
    waiting_when_short=-36,
    waiting_when_safe=-2.1,
    keeping_drawn=13,
    wild_in_hand=15,
    colour_in_hand=-8.1,
    repeated_face=-1.8,
    out_next_turn=15,
    own_colour=11,
    own_colour_share=9.4,
    colour_unseen=-59,
    face_unseen=-87,
    short_next_blocked=25,
    others_blocked=20,
    next_goes_out=-22,
    point_at_risk=-0.53,
)
"""Several play for everyone's points: a +4 hurts only one of them, so keep it for the way out."""

RACE = Style(
    wild=-22,
    four=-17,
    two=5.4,
    wild_when_safe=-5.9,
    action_in_danger=-3.1,
    stopper_when_short=23,
    waiting=-17,
    waiting_when_short=-22,
    keeping_drawn=7.6,
    turn_wasted=-16,
    wild_in_hand=9.7,
    colour_in_hand=-18,
    repeated_face=4.7,
    escorted_stopper=5.1,
    out_next_turn=28,
    own_colour=18,
    own_colour_share=4.7,
    colour_unseen=-110,
    face_unseen=-77,
    next_blocked=13,
    others_blocked=9.8,
    next_goes_out=-39,
    point_at_risk=-0.96,
)
"""Only going out counts: keep the hand to few colours, and the wilds for last."""

LOWEST = Style(
    wild=-6.4,
    four=-10,
    two=5.1,
    wild_in_danger=35,
    wild_when_safe=-4.9,
    action_in_danger=27,
    stopper_when_short=7.3,
    short_next_stopped=29,
    point_shed=-0.16,
    point_shed_in_danger=2.4,
    waiting=-6.2,
    waiting_when_short=-8.3,
    waiting_when_safe=-1.6,
    keeping_drawn=6.8,
    turn_wasted=-10,
    wild_in_hand=7.4,
    colour_in_hand=-12,
    repeated_face=1.6,
    escorted_stopper=4.2,
    final_blow=3.6,
    out_next_turn=17,
    own_colour=12,
    own_colour_share=9.6,
    colour_unseen=-84,
    face_unseen=-49,
    next_blocked=13,
    short_next_blocked=17,
    others_blocked=4.3,
    next_goes_out=-1.9,
    point_at_risk=-0.57,
)
"""Our own points count against us: shed the dear cards as soon as anyone is close."""

SURE_HAUL = 10
"""Nearly any round that we win brings this much, so nearer the target we only need to win."""


def style_for(view: View) -> Style:
    assert view.seat is not None
    rules = view.rules
    if rules.scoring == "lowest":
        return LOWEST
    if rules.scoring == "none" or view.scores[view.seat] + SURE_HAUL >= rules.target:
        return RACE
    return DUEL if len(view.counts) == 2 else TABLE
