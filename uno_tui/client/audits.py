"""Which match a guest is checking: from one match to the next, and from one host to the next."""

from typing import NamedTuple

from uno_protocol.deal import RoundRecord, Transcript
from uno_protocol.messages import RecordPage
from uno_protocol.record import MatchRecord
from uno_protocol.table import TableView
from uno_protocol.wire import Unreadable
from uno_tui.client.deal_audit import DealAudit

_MOST_MATCHES = 100_000


class RoundRevealed(NamedTuple):
    """The record of a round has arrived, and can be held against what was seen of it."""

    record: MatchRecord
    round: int
    transcript: Transcript


class Audits:
    """One guest's audits. Only the guest, and never the host, can make them forget a deal."""

    def __init__(self, seat_key: bytes) -> None:
        self.latest: DealAudit | None = None
        self._seat_key = seat_key
        self._matches: set[bytes] = set()
        self._known_rounds: list[RoundRecord] = []
        """Those of the match that were checked under an earlier host."""

    def follow(self, table: TableView) -> DealAudit | None:
        """The audit of the table's match, which is new if the match is.

        Raises Unreadable if a match comes back: that would make a guest forget its promises.
        """
        if table.stage == "lobby" or table.match is None:
            return None
        if (old := self.latest) and old.agrees_with(table):
            return old
        if table.match.id in self._matches or len(self._matches) >= _MOST_MATCHES:
            raise Unreadable
        self._matches.add(table.match.id)
        self.latest = DealAudit(table, self._seat_key)
        if old and old.saw_no_cards():
            self.latest.transcript(1).after_abandoned_deal = True
        return self.latest

    def start_again(self, table: TableView, has_moved: bool) -> None:
        """The host says that it has rebuilt the match. `has_moved`: it really is another host."""
        if table.match:
            self._matches.discard(table.match.id)
        if (old := self.latest) and old.record.tag == table.match and table.stage != "lobby":
            if old.record.rounds != self._known_rounds[: len(old.record.rounds)]:
                self._known_rounds = old.record.rounds
            self._matches.add(old.record.tag.id)
            self.latest = DealAudit(table, self._seat_key)
            # A host must not get rid of a deal in silence by claiming to be new.
            self.latest.transcript(table.round).after_abandoned_deal = not has_moved

    def leave_table(self, on_purpose: bool) -> None:
        if self.latest and (on_purpose or self.latest.seat is None):
            self._matches.discard(self.latest.record.tag.id)
            self.latest = None

    def take_page(self, table: TableView, page: RecordPage) -> RoundRevealed | None:
        """Returns the round that the page completes, if it does."""
        audit = self.latest
        if audit and audit.wanted_page(table) and (transcript := audit.take_page(page)):
            return RoundRevealed(audit.record, page.round, transcript)
        return None

    def was_checked(self, revealed: RoundRevealed) -> bool:
        """Whether an earlier host has revealed the very same rounds."""
        return revealed.record.rounds == self._known_rounds[: revealed.round]
