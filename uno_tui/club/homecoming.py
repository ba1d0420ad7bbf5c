"""Taking in a match that the club dealt and that ended under another host.

That host could sign anything. So the club supplies the seats and the rules itself, holds the rounds
against those that it knows, and moves no rating on one member's word.
"""

from collections.abc import Callable
from typing import Protocol

from msgspec import DecodeError, msgpack
from msgspec.structs import replace

from uno_protocol.handshake import check_seat
from uno_protocol.messages import Bring, Receipt
from uno_protocol.problem import Problem
from uno_protocol.record import MatchRecord
from uno_protocol.sealing import Channel
from uno_protocol.takeover import MatchEnd
from uno_protocol.takeover_keys import digest_of, is_attested, signer_of
from uno_protocol.transfer import Download
from uno_protocol.wire import Unreadable, pack
from uno_tui.club.ledger import Ledger, Testimony
from uno_tui.club.members import ClubMember, Members
from uno_tui.host.saved_table import DealtMatch, FinishedMatch
from uno_tui.replay.checking import NOT_NOTATION, Flaw, check_match, round_fits

MOST_BYTES = 1024 * 1024
"""Some hundreds of rounds. Playing more through the engine would keep other members waiting."""
_AT_ONCE = 32


class _Club(Protocol):
    ledger: Ledger
    members: Members

    def record_testimony(
        self, testimony: Testimony, finished: FinishedMatch | None, is_confirmed: bool
    ) -> bool: ...


class Homecoming:
    """A club's side of the exchange. Each member is heard once about each match.

    `hear` replays rounds and waits for the disk, so it has a thread, which also calls `on_counted`.
    """

    def __init__(self, club: _Club) -> None:
        self.on_counted: Callable[[MatchRecord], None] = lambda record: None
        self._club = club
        self._downloads: dict[tuple[int, bytes], Download] = {}
        self._testimonies = {
            each: club.ledger.testimonies(each) for each in club.ledger.testified()
        }
        """By match. A table asks about them on the event loop, which must not wait for the disk."""

    def hear(self, channel: Channel, bring: Bring) -> Receipt | None:
        """Take the next part of a match's end. None if it is unreadable, or its key not proved."""
        try:
            check_seat(channel, bring)
            return self._answer(bring)
        except Unreadable:
            return None
        except Problem:
            return Receipt(bring.match, "later")

    def is_confirmed(self, match: bytes) -> bool:
        """Whether two members agree on how a match ended elsewhere."""
        return self._is_confirmed_by(self._testimonies.get(match, []))

    def _answer(self, bring: Bring) -> Receipt:
        ledger, member = self._club.ledger, self._club.members.with_key(bring.key)
        if (dealt := ledger.dealt(bring.match)) is None:
            # A table may have a match of which the ledger has yet to hear.
            return Receipt(bring.match, "settled" if ledger.result(bring.match) else "later")
        if member is None or member.removed or not any(key in member.keys for key in dealt.keys):
            return Receipt(bring.match, "settled")
        before = ledger.testimonies(bring.match)
        if self._is_confirmed_by(before) or any(each.member == member.id for each in before):
            return Receipt(bring.match, "settled" if ledger.result(bring.match) else "refused")
        if bring.part.total > MOST_BYTES:
            return Receipt(bring.match, "refused")
        download = self._download(member, bring.match)
        is_next = bring.part.data and bring.part.offset == download.wanted.offset
        if not (is_next and (data := download.take(bring.part))):
            return Receipt(bring.match, "more", download.wanted.offset)
        del self._downloads[member.id, bring.match]
        return self._weigh(dealt, member, data, before)

    def _download(self, member: ClubMember, match: bytes) -> Download:
        download = self._downloads.pop((member.id, match), None) or Download()
        if len(self._downloads) >= _AT_ONCE:
            del self._downloads[next(iter(self._downloads))]
        self._downloads[member.id, match] = download
        return download

    def _weigh(
        self, dealt: DealtMatch, member: ClubMember, data: bytes, before: list[Testimony]
    ) -> Receipt:
        match = dealt.tag.id
        try:
            end = msgpack.decode(data, type=MatchEnd)
            packed = [pack(each) for each in end.signed.rounds]
            signer = signer_of(end.signed.signature, match, packed)
            finished = _as_dealt(dealt, end, packed)
        except (DecodeError, UnicodeError, Unreadable, Flaw):
            self._club.record_testimony(Testimony(match, member.id), None, is_confirmed=False)
            return Receipt(match, "refused")
        witnesses = []
        # An heir also signs the rounds that it had from another, who may be this very member.
        if any(is_attested(end.signed, match, code) for code in dealt.club_codes):
            seats = zip(dealt.keys, dealt.standbys, strict=True)
            heirs = (self._club.members.with_key(key) for key, code in seats if code == signer)
            witnesses += [each.id for each in heirs if each]
        if end.missed <= dealt.rounds:
            witnesses.append(member.id)
        testimony = Testimony(match, member.id, digest_of(packed), tuple(witnesses))
        is_confirmed = self._is_confirmed_by([*before, testimony])
        is_counted = self._club.record_testimony(testimony, finished, is_confirmed)
        self._testimonies[match] = [*before, testimony]
        if is_counted:
            self.on_counted(finished.record)
        return Receipt(match, "settled")

    def _is_confirmed_by(self, testimonies: list[Testimony]) -> bool:
        """Whether two members vouch for the same rounds."""
        vouching: dict[bytes, set[ClubMember]] = {}
        for each in testimonies:
            members = map(self._club.members.with_id, each.witnesses)
            vouching.setdefault(each.digest, set()).update(members)
        return any(len(members) > 1 for members in vouching.values())


def _as_dealt(dealt: DealtMatch, end: MatchEnd, packed: list[bytes]) -> FinishedMatch:
    """The club's own match with these rounds. Raises unless they go on from its own, to an end."""
    rounds = list(end.signed.rounds)
    record = MatchRecord(dealt.tag, dealt.preset, dealt.rules, dealt.players, rounds)
    if not (
        record.winners
        and len(rounds) > dealt.rounds_carried_over
        and digest_of(packed[: dealt.rounds]) == dealt.digest
        and all(round_fits(each, len(dealt.keys)) for each in rounds)
        and not any(NOT_NOTATION.search(each.steps) for each in rounds)
    ):
        raise Unreadable
    check_match(record)
    if dealt.hinted:  # The club may have stopped before any heir had heard of that hint.
        rounds[-1] = replace(rounds[-1], hinted=True)
    return FinishedMatch(record, dealt.keys, dealt.levels, dealt.rounds_carried_over)
