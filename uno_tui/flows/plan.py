"""What the command line, or a door, wants of a front end."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from uno_protocol.problem import Problem
from uno_protocol.record import MatchRecord
from uno_tui.controller.situation import Door
from uno_tui.host.saved_table import TableOptions
from uno_tui.runtime.hosting.table_config import NetworkOptions, TableToOpen
from uno_tui.runtime.playing.session import Session
from uno_tui.storage.seats import JoinTarget

if TYPE_CHECKING:
    from uno_tui.runtime.hosting.place import OpenDoors


class Plan(Struct, frozen=True):
    mode: str
    """home, host, resume, join, replay or review."""
    options: TableOptions
    network: NetworkOptions
    """With `options`, for tables that are opened from the home screen."""
    own_rules: bool = False
    named: bool = False
    """The name was given on the command line, so only a seat in that name is this player's."""
    watch: bool = False
    heir: bool = False
    """Take a table over from its host without being asked."""
    open_doors: "OpenDoors | None" = None
    warning: Problem | None = None
    to_open: TableToOpen | None = None
    target: JoinTarget | None = None
    personal_token: str = ""
    """It came with the invite of `target`."""
    record: MatchRecord | None = None


class DoorPlan(Struct, frozen=True):
    """A guest of a door gets one table, and nothing that reads or writes a file."""

    door: Door
    sit_down: Callable[[str, bool], Awaitable[Session]]
    """From the guest's name, and whether they only watch."""
    watch: bool = False
    """They only watched when they were last here."""
    offered_name: str = ""
