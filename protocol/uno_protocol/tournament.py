"""A tournament as a member may know it. Its heats are short matches, and the last is the final."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from uno_protocol.limits import Natural
from uno_protocol.rules import PRESETS, Rules
from uno_protocol.table import Preset, TableId, TournamentId

MAX_ENTRANTS, MAX_MATCHES = 200, 20
USUAL_LIMIT_S = 600
MOST_POINTS = 24
"""For winning a match. Every place and every tie at a table of three to five divides it evenly."""
LEADERS = 3
MOST_ROWS = 2 * MAX_ENTRANTS
"""Of the standings. The host's bots fill the seats of those who withdraw."""

TieBreak = Literal["wins", "opponents", "sign_up"]
"""In the order in which they are tried: more wins, opponents with more points, the earlier."""


class Terms(Struct, frozen=True):
    """What a tournament's organiser chooses."""

    preset: Preset
    rules: Rules
    matches: Annotated[int, Meta(ge=1, le=MAX_MATCHES)]
    """How many heats come before the final."""
    limit_s: Annotated[int, Meta(ge=1, le=86_400)] = USUAL_LIMIT_S
    """When a match has lasted so long, the round in play is its last."""


def short_rules(preset: Preset, rules: Rules) -> Rules:
    """No partners, no dare to wait for, and a low target unless another was chosen."""
    is_usual = rules.target == PRESETS[preset].target and rules.scoring != "none"
    target = rules.target * 2 // 5 if is_usual else rules.target
    return replace(rules, target=target, teams=False, forfeit=False)


class EntrantRow(Struct, frozen=True, array_like=True, gc=False):
    """One entrant's line in the standings. A club stores these."""

    place: Natural
    member: int | None
    """None for a bot of the host's."""
    name: str
    points: Natural
    matches: Natural
    wins: Natural
    is_finalist: bool
    tie_break: TieBreak | None
    """What puts this entrant ahead of the next, if the two would otherwise be level."""


class Brief(Struct, frozen=True, omit_defaults=True, gc=False):
    """What the hall shows of a tournament to one member. The whole standings are fetched."""

    id: TournamentId
    terms: Terms
    stage: Literal["sign_up", "play", "break", "over"]
    heat: Natural
    """How many have been seated."""
    entrants: Natural
    leaders: Annotated[tuple[EntrantRow, ...], Meta(max_length=LEADERS)]
    playing: Natural = 0
    """How many of the heat's matches are unfinished."""
    starts_with: Natural | None = None
    you: EntrantRow | None = None
    is_entered: bool = False
    your_table: TableId = 0
    """Where this member has a seat in a match that is under way."""
    may_enter: bool = False
    may_run: bool = False
    """This member may begin it, or call it off."""
