"""Noticing that a new host lacks a round whose result this guest was shown."""

from uno_protocol.record import MatchRecord
from uno_protocol.table import MatchTag, TableView


class ShownResults:
    """The scores after each round of one match, with the lineage under which they were shown."""

    def __init__(self) -> None:
        self._match: MatchTag | None = None
        self._lineage = 0
        self._shown: dict[int, tuple[int, ...]] = {}
        self._unconfirmed: dict[int, tuple[int, ...]] = {}
        """Those of an earlier lineage, until the present host's records bear them out."""

    def first_lost(self, table: TableView, record: MatchRecord) -> int | None:
        """Take in what the guest now has. Returns the first round that no longer stands, once."""
        if table.match != self._match:
            self._match, self._shown, self._unconfirmed = table.match, {}, {}
        if table.lineage != self._lineage:
            self._lineage, self._unconfirmed = table.lineage, self._unconfirmed | self._shown
            self._shown = {}
        if table.view and table.view.result:
            self._shown[table.round] = table.view.scores
        for round, scores in sorted(self._unconfirmed.items()):
            is_here = round <= len(record.rounds)
            if is_here and record.rounds[round - 1].scores == scores:
                self._shown[round] = self._unconfirmed.pop(round)
            elif is_here or round > table.rounds_played:
                self._unconfirmed = {}
                return round
        return None
