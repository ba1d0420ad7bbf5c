"""What a host is doing, whatever the stage of its table, and all the ways in which that changes."""

from enum import Enum, auto


class HostState(Enum):
    GATHERING = auto()
    """An heir's table has yet to get its match. Nothing is saved or shown."""
    SERVING = auto()
    """The only state in which the table changes."""
    STALLED = auto()
    """The last save failed. Until one works, the table stands still."""
    RETIRING = auto()
    """The match is to go on at another table. Nobody is told until that is on the disk."""
    RETIRED = auto()
    """It only says where the match went, and gives the live round to its heir."""


class HostEvent(Enum):
    GATHERED = auto()
    SAVED = auto()
    SAVE_FAILED = auto()
    GAVE_WAY = auto()
    """To an heir who has accepted, or to a greater rival."""
    REOPENED = auto()
    """A table that lasts has given up its match, but not its invite."""


TRANSITIONS: dict[HostState, dict[HostEvent, HostState]] = {
    HostState.GATHERING: {
        HostEvent.GATHERED: HostState.SERVING,
    },
    HostState.SERVING: {
        HostEvent.SAVED: HostState.SERVING,
        HostEvent.SAVE_FAILED: HostState.STALLED,
        HostEvent.GAVE_WAY: HostState.RETIRING,
    },
    HostState.STALLED: {
        HostEvent.SAVED: HostState.SERVING,
        HostEvent.SAVE_FAILED: HostState.STALLED,
    },
    HostState.RETIRING: {
        HostEvent.SAVED: HostState.RETIRED,
        HostEvent.SAVE_FAILED: HostState.RETIRING,
    },
    HostState.RETIRED: {
        HostEvent.SAVED: HostState.RETIRED,
        HostEvent.SAVE_FAILED: HostState.RETIRING,
        HostEvent.REOPENED: HostState.SERVING,
    },
}
"""Any other event is a bug of ours."""

UNSAVED = (HostState.STALLED, HostState.RETIRING)
"""The states in which a host waits for its disk."""
