"""A host's side of a takeover: when to stop being the host.

    hosting --the heir accepts, and answers at its invite--> retired --> done
    hosting --a greater rival answers "come"---------------> retired --> done

Retiring is saved before anyone hears of it. A retired table only says where the match went, and
gives the live round to its heir.
"""

from uno_protocol.invite import Invite
from uno_protocol.messages import TableFound
from uno_tui.host import succession
from uno_tui.host.host import Host
from uno_tui.host.outbox import OutgoingPacket
from uno_tui.host.table import Offer
from uno_tui.takeover.search import Search

REACH_HEIR_S = 15.0
LINGER_S = 3.0
"""How long a retired table goes on pointing the way, once its heir has all that it needs."""
WAIT_FOR_HEIR_S = 45.0


class Incumbent:
    """Call `step` after anything has happened to the host or to `search`, before its flush."""

    def __init__(self, host: Host) -> None:
        self.search = Search(host.table.entropy)
        self._host, self._table = host, host.table
        self._rivals_taken_in = host.rivals_taken_in
        self._rivals: list[Invite] = []
        self._rivals_at = -1
        self._accepted: tuple[Offer, float] | None = None
        self._done_at: float | None = None

    def step(self, now: float) -> list[tuple[Invite, bytes]]:
        """Decide, and return the packets of the search."""
        host, table = self._host, self._table
        table.now = now
        if host.rivals_taken_in != self._rivals_taken_in:
            # Having told a rival to come, forget any such word to us: both must not stand down.
            self._rivals_taken_in = host.rivals_taken_in
            self.search.look_at([], now)
        if host.gathering or host.stalled or table.saved.retirement:
            self.search.look_at([], now)
        elif table.offer and table.offer.accepted:
            self._hand_over(table.offer, now)
        else:
            self._look_for_rivals(now)
        if host.stalled:
            self._done_at = None  # Nobody has been told yet.
        elif table.saved.retirement:
            wait_s = (
                WAIT_FOR_HEIR_S
                if table.saved.retirement.heir and not host.handed_over
                else LINGER_S
            )
            self._done_at = min(self._done_at or now + wait_s, now + wait_s)
        return self.search.flush(now, succession.rank_of(table)) if self.search.invites else []

    def is_done(self, now: float) -> bool:
        """Whether the table has retired, and may be closed."""
        return self._done_at is not None and not self._host.stalled and now >= self._done_at

    def reopen(self) -> list[OutgoingPacket]:
        """In place of closing: a standing table gives up the match, but not its invite."""
        self._done_at = None
        return self._host.reopen()

    def wake_at(self) -> float | None:
        return self._done_at or self.search.wake_at()

    def _hand_over(self, offer: Offer, now: float) -> None:
        if self._accepted is None or self._accepted[0] is not offer:
            self._accepted = offer, now
            self.search.look_at([], now)
        self.search.look_at([offer.invite], now)
        if self.search.is_reachable(offer.invite):
            succession.retire(self._table, offer.invite, offer.heir)
        elif now >= self._accepted[1] + REACH_HEIR_S:
            self._table.announce("heir_unreachable", offer.heir)
            succession.withdraw_offer(self._table)

    def _look_for_rivals(self, now: float) -> None:
        if self._rivals_at != self._table.revision:
            self._rivals_at, self._rivals = (
                self._table.revision,
                succession.possible_rivals(self._table),
            )
        if self._rivals:
            self.search.match = self._table.match.tag.id
        self.search.look_at(self._rivals, now)
        while self.search.found:
            invite, answer = self.search.found.popitem()
            if self._is_greater(answer):
                succession.retire(self._table, invite, None)
                return

    def _is_greater(self, rival: TableFound) -> bool:
        """Whoever is connected here is not connected there, whatever the rival claims."""
        if rival.playing and not self._table.in_match:
            return False  # A finished match never reopens.
        own = succession.rank_of(self._table)
        others = sum(bool(each.key) for each in self._table.saved.seats) - own.people
        return rival.come and rival.rank._replace(people=min(rival.rank.people, others)) > own
