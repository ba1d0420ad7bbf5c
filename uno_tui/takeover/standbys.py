"""A guest's standby keys: one for each match.

Everyone at a match learns its heirs' codes, which admit to their tables. If those stayed the same,
a past guest could walk in after any later takeover, also one whom a new invite has shut out.
"""

from uno_protocol.invite import code_of
from uno_protocol.keys import Entropy, public_key
from uno_protocol.takeover import MatchCopy, Roster, RosterSeat, Standby
from uno_protocol.takeover_keys import standby_key

_REMEMBERED = 4


class Standbys:
    """The host is told the next standby ahead, so that it changes just as a match begins."""

    def __init__(
        self, seat_key: bytes, address: str | None, copy: MatchCopy | None, entropy: Entropy
    ) -> None:
        """Without an `address`, even an empty one, this guest follows but never hosts."""
        self._seat_key, self._address, self._entropy = seat_key, address, entropy
        self._key = public_key(seat_key)
        self._salts: dict[Standby, bytes] = {}
        for salt in copy.salts if copy else ():
            self._add(salt)
        goes_on = copy and copy.roster.match and not copy.is_over
        seat = self.seat_in(copy.roster) if copy and goes_on else None
        self.present = seat.standby if seat and seat.standby else self._add(entropy(16))
        self.next = self._add(entropy(16))
        self.is_used = False
        """Whether `present` has been shown in a match. Until then it is kept for the first."""

    def salts_for(self, roster: Roster) -> tuple[bytes, ...]:
        """Those to keep on disk beside a roster."""
        seat = self.seat_in(roster)
        wanted = (seat and seat.standby, self.present, self.next)
        return tuple(salt for standby, salt in self._salts.items() if standby in wanted)

    def seat_in(self, roster: Roster) -> RosterSeat | None:
        """This guest's seat, if it could host, and only as it offered to."""
        own = (each for each in roster.seats if each.key == self._key and not each.removed)
        return next((each for each in own if each.standby in self._salts), None)

    def see(self, roster: Roster) -> None:
        self.is_used |= roster.match is not None
        if (seat := self.seat_in(roster)) and seat.standby == self.next:
            self.present, self.next = self.next, self._add(self._entropy(16))
            self._salts = dict(list(self._salts.items())[-_REMEMBERED:])

    def is_own(self, code: str) -> bool:
        return any(standby.code == code for standby in self._salts)

    def host_key(self, seat: RosterSeat) -> bytes:
        assert seat.standby is not None
        return standby_key(self._seat_key, self._salts[seat.standby])

    def _add(self, salt: bytes) -> Standby:
        if self._address is None:
            return Standby()
        standby = Standby(code_of(public_key(standby_key(self._seat_key, salt))), self._address)
        self._salts[standby] = salt
        return standby
