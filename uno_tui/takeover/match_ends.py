"""A guest's side of a homecoming: keeping how a match ended elsewhere, until its club has it."""

from collections.abc import Iterable

from uno_protocol.handshake import prove_seat
from uno_protocol.invite import code_of, read_invite
from uno_protocol.keys import public_key
from uno_protocol.messages import Bring, FetchPart, Part, Receipt
from uno_protocol.sealing import Channel
from uno_protocol.takeover import FINISHED_MATCHES, MatchCopy, MatchEnd
from uno_protocol.transfer import part_of
from uno_protocol.wire import pack
from uno_tui.client.client import Client
from uno_tui.client.deal_audit import seat_secret

AGAIN_S = 30.0
BEFORE_JOINING_S = 5.0
"""The club hears of the match first, since its table may turn away those who have finished it."""


class MatchEnds:
    """The ends that a guest holds. They go only to a host that has proved its club."""

    def __init__(self, client: Client, kept: Iterable[MatchEnd]) -> None:
        self.kept = {each.match: each for each in kept}
        self._client = client
        self._settled: set[bytes] = set()
        self._not_before: dict[bytes, float] = {}
        self._channel: Channel | None = None
        self._joins_at = 0.0
        self._bring: Bring | None = None

    def keep(self, copy: MatchCopy) -> bool:
        """Keep the end of a match that its first host did not sign. Whether that is news."""
        roster, signed = copy.roster, copy.finished
        if not (roster.match and copy.is_over) or roster.match.id in self._settled:
            return False
        if code_of(signed.signature[:32]) == read_invite(roster.tables[0]).code:
            return False
        match, key = roster.match.id, self._client.identity.seat_key
        missed = [
            number
            for number, each in enumerate(signed.rounds, 1)
            if seat_secret(key, match, number, each.promises.host) not in each.secrets
        ]
        if (kept := self.kept.get(match)) and kept.signed.rounds == signed.rounds:
            signed = kept.signed  # The heir who ended the match can bear it out, and no later one.
        end = MatchEnd(match, signed, max([copy.doubted, *missed]))
        if kept == end:
            return False
        self.kept[match], self._bring = end, None
        self.kept = dict(list(self.kept.items())[-FINISHED_MATCHES:])
        return True

    def hear(self, receipt: Receipt, now: float) -> bool:
        """Take the club's answer. Whether it is the last word on a match."""
        if self._bring is None or self._bring.match != receipt.match:
            return False
        end, self._bring = self.kept[receipt.match], None
        if receipt.answer == "more":
            self._bring = self._with(end, part_of(pack(end), FetchPart(receipt.offset)))
        elif receipt.answer == "later":
            self._not_before[end.match] = now + AGAIN_S
        else:
            self._settled.add(self.kept.pop(end.match).match)
        return end.match in self._settled

    def owed(self, now: float) -> list[Bring]:
        """What the client is to send until it is answered. It also has the client's join wait."""
        client = self._client
        if client.connection.channel is not self._channel:
            self._channel, self._bring = client.connection.channel, None
            self._joins_at = now + BEFORE_JOINING_S
        if self._bring is None and self._channel and client.club:
            due = (end for end in self.kept.values() if now >= self._not_before.get(end.match, 0))
            if end := next(due, None):
                self._bring = self._with(end, Part(0, len(pack(end)), b""))
        client.defers_joining = self._bring is not None and now < self._joins_at
        return [self._bring] if self._bring else []

    def _with(self, end: MatchEnd, part: Part) -> Bring:
        assert self._channel is not None
        key = self._client.identity.seat_key
        return Bring(public_key(key), prove_seat(self._channel, key), end.match, part)
