"""A tournament as a member may know it."""

from typing import Literal

MAX_ENTRANTS = 200
MOST_POINTS = 24
"""For winning a match. Every place and every tie at a table of three to five divides it evenly."""

TieBreak = Literal["wins", "opponents", "sign_up"]
"""In the order in which they are tried: more wins, opponents with more points, the earlier."""
