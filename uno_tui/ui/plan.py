"""What the command line, or the SSH door, wants of the app."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from uno_protocol.problem import Problem

if TYPE_CHECKING:
    from uno_protocol.record import MatchRecord
    from uno_tui.host.ledger import Terms
    from uno_tui.records.seats import Way
    from uno_tui.runtime.hosting import OpenDoor
    from uno_tui.runtime.setup import Kept, Place
    from uno_tui.runtime.visit import Visit


@dataclass(frozen=True)
class Plan:
    mode: str
    """home, host, resume, join or replay."""
    terms: "Terms"
    place: "Place"
    """With `terms`, for tables that are opened from the home screen."""
    own_rules: bool = False
    named: bool = False
    """The name was given on the command line, so only a seat in that name is this player's."""
    watch: bool = False
    open_door: "OpenDoor | None" = None
    warning: Problem | None = None
    kept: "Kept | None" = None
    way: "Way | None" = None
    record: "MatchRecord | None" = None


@dataclass(frozen=True)
class DoorPlan:
    """A guest of the SSH door gets one table, and nothing that reads or writes a file."""

    sit_down: Callable[[str], Awaitable["Visit"]]
    """From the name that the guest gives."""
    way_back: str
    """The command that returns to this seat."""
