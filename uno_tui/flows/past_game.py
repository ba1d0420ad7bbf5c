"""A match in the list of past games, as a front end is given it."""

from typing import NamedTuple

from uno_protocol.record import MatchRecord
from uno_tui.storage.history import MatchSummary
from uno_tui.storage.replays import read_replay
from uno_tui.text.dates import when
from uno_tui.text.language import _, listed, ngettext
from uno_tui.text.rules import preset_title


class PickedGame(NamedTuple):
    place: int
    for_review: bool = False
    """If not, it is to be watched."""


class PastGame:
    """A row of the list. There may be thousands, so each is worded or read only on request."""

    def __init__(self, summary: MatchSummary) -> None:
        self._summary = summary

    def describe(self) -> tuple[str, str, str]:
        """When and what was played, how it ended, and who played."""
        past = self._summary
        names = [player.name for player in past.players]
        if not past.winners:
            outcome = _("unfinished")
        elif past.seat in past.winners:
            outcome = _("you won")
        else:
            winners = listed(names[seat] for seat in past.winners)
            outcome = ngettext("{names} won", "{names} won", len(past.winners), names=winners)
        return f"{when(past.started)} · {preset_title(past.preset)}", outcome, listed(names)

    def record(self) -> MatchRecord:
        """Raises a Problem if its replay is lost or damaged."""
        return read_replay(self._summary.path)
