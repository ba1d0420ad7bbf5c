"""What a running guest reports. It is apart from `guest.py`, since the controller does no I/O."""

from typing import Literal

from uno_protocol.problem import Problem
from uno_tui.client.client import NewEntry, RequestAnswered
from uno_tui.client.club_downloads import ClubAnswered
from uno_tui.replay.checking import Verdict

Waiting = Literal["broker", "host", "disk", "pause"]
"""What the game stands still for."""
GuestEvent = NewEntry | RequestAnswered | ClubAnswered | Verdict | Problem
"""Something that has happened. A problem here is worth telling, and stops nothing."""
