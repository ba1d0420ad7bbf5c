"""A club's members and results, kept in step with its ledger."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from contextlib import contextmanager, suppress
from threading import RLock
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from uno_protocol.club import ClubProof
from uno_protocol.club_queries import ClubAnswer, ClubQuery, Role, Scoreboard
from uno_protocol.problem import Problem
from uno_protocol.record import MatchRecord
from uno_protocol.table import Kind, Notice, Standing
from uno_tui.club import answers, ratings
from uno_tui.club.devices import Devices
from uno_tui.club.homecoming import Homecoming
from uno_tui.club.ledger import Ledger, Testimony, Totals
from uno_tui.club.members import ClubMember, Members
from uno_tui.club.results import Result, result_of
from uno_tui.host.saved_table import DealtMatch, FinishedMatch
from uno_tui.host.table import Table
from uno_tui.host.tally import SHOWN, ranked

_Counts = MutableMapping[int, Totals]


class MemberStanding(NamedTuple):
    """A member's line in the standings."""

    member: ClubMember
    totals: Totals


class Club:
    """An open club. It is also the `HomeClub` of each of its tables.

    Those write to it from threads of their own, so that nothing waits for another's disk.
    """

    def __init__(self, proof: ClubProof, ledger: Ledger, earlier_invites: int = 0) -> None:
        self.proof, self.ledger = proof, ledger
        self.members = Members(ledger.members(), earlier_invites)
        self.devices: Devices | None = None
        """Set by the place that opens the club, which has its tokens and its addresses."""
        self.homecoming = Homecoming(self)
        self._totals = ledger.totals()
        self.scoreboard: Scoreboard | None = None
        """That of the tournament in the hall, as it was last saved."""
        self.for_the_hall: list[Notice] = []
        """What the hall has yet to add to its log."""
        self._unsaved_tournaments: dict[int, Scoreboard] = {}
        self._write_lock = RLock()
        self._changes = 0
        self._leaderboard: tuple[int, tuple[Standing, ...]] = (-1, ())
        """With the `_changes` that it shows. Another thread may write while it is made."""

    def keys_of(self, key: bytes) -> Sequence[bytes]:
        member = self.members.with_key(key)
        return member.keys if member else [key]

    def is_removed(self, key: bytes) -> bool:
        member = self.members.with_key(key)
        return member is not None and member.removed

    def enrol(self, key: bytes, name: str, kind: Kind) -> str | None:
        if not self.members.with_key(key) and self.members.is_full:
            return None
        return self.members.enrol(key, name, kind).name

    def rename(self, key: bytes, name: str) -> bool:
        self._changes += 1
        return self.members.rename(self.members.enrol(key, name), name)

    def set_removed(self, key: bytes, removed: bool) -> None:
        if member := self.members.with_key(key):
            self.members.set_removed(member, removed and member.role != "host")

    def member(self, id: int) -> ClubMember | None:
        return next((each for each in self.members.present if each.id == id), None)

    def tell_the_hall(self, notice: Notice) -> None:
        self.for_the_hall.append(notice)

    def is_operator(self, key: bytes) -> bool:
        member = self.members.with_key(key)
        return member is not None and member.is_operator

    def set_role(self, key: bytes, role: Role) -> None:
        if member := self.members.with_key(key):
            self.members.set_role(member, role)

    def replace_link(self, key: bytes) -> None:
        self.members.replace_link(key)

    def join(self, key: bytes, into: bytes) -> None:
        other, kept = self.members.with_key(key), self.members.with_key(into)
        assert other and kept
        self.members.join(other, kept)

    @property
    def is_writing(self) -> bool:
        if is_free := self._write_lock.acquire(blocking=False):
            self._write_lock.release()
        return not is_free

    def answer(self, key: bytes, query: ClubQuery) -> ClubAnswer:
        """A ledger that cannot be read has nothing to show, and stops no game."""
        if (asker := self.members.with_key(key)) and not asker.removed:
            with self._write_lock, suppress(Problem):
                return answers.answer(self, asker, query)
        return None

    def is_confirmed(self, match: bytes) -> bool:
        return self.homecoming.is_confirmed(match)

    def leaderboard(self) -> tuple[Standing, ...]:
        if self._leaderboard[0] != (changes := self._changes):
            rows = (Standing(member.name, *totals[:3]) for member, totals in self.standings())
            self._leaderboard = changes, ranked(rows)[:SHOWN]
        return self._leaderboard[1]

    def totals_of(self, member: ClubMember) -> Totals:
        """With what was carried over from before the club kept results."""
        totals = self._totals.get(member.id, Totals())
        matches, wins, rounds_won = map(sum, zip(totals[:3], member.carried_over, strict=True))
        return Totals(matches, wins, rounds_won, totals.rating)

    def standings(self) -> list[MemberStanding]:
        """All who have played, the best first."""
        rows = (MemberStanding(each, self.totals_of(each)) for each in self.members.present)
        played = (row for row in rows if row.totals.matches or row.totals.rounds_won)
        return sorted(played, key=lambda row: _rank(row.totals), reverse=True)

    def save(self) -> None:
        """Write changed members and finished tournaments. After a Problem they are still due."""
        if self.members.any_unsaved:
            with self._writing():
                pass
        for result in list(self._unsaved_tournaments.values()):
            with self.ledger.transaction():
                self.ledger.add_tournament(result)
            self._unsaved_tournaments.pop(result.id, None)

    def keep_tournament(self, result: Scoreboard) -> None:
        """Add a tournament to the club's history, with the next `save`."""
        self._unsaved_tournaments[result.id] = result

    def take_results(self, table: Table, saved: Mapping[bytes, bytes] | None = None) -> None:
        """Record the matches that a table has finished: all, or those `saved`. Raises a Problem."""
        for id, packed in dict(table.finished if saved is None else saved).items():
            self.take(packed)
            table.finished.pop(id, None)

    def take(self, packed: bytes) -> None:
        """Record one of the things in a table's `finished`. Raises a Problem."""
        match msgpack.decode(packed, type=FinishedMatch | DealtMatch):
            case DealtMatch() as dealt:
                self._note_dealt(dealt)
            case finished:
                self.record(finished)

    def record(self, finished: FinishedMatch) -> None:
        """Add a match that a table has finished, unless it is there. Raises a Problem.

        It takes the place of any ending that has come from elsewhere.
        """
        match, result = finished.record.tag.id, self._result_of(finished)
        with self._writing() as counts:
            if not self._has_ended_here(match):
                self.ledger.forget_dealt(match)
                self._enter(result, finished.record, counts)
                if not finished.record.hinted:
                    self._mark_rated(result, counts)

    def record_testimony(
        self, testimony: Testimony, finished: FinishedMatch | None, is_confirmed: bool
    ) -> bool:
        """Keep what a member has brought. Returns whether that is the match's result from now on.

        The first ending counts, until another is confirmed. Raises a Problem.
        """
        match, result = testimony.match, finished and self._result_of(finished)
        with self._writing() as counts:
            if self._has_ended_here(match):
                return False
            before = [each.digest for each in self.ledger.testimonies(match) if each.digest]
            self.ledger.add_testimony(testimony)
            if not (finished and result):
                return False
            is_news = not before or (is_confirmed and before[0] != testimony.digest)
            if is_news:
                self._enter(result, finished.record, counts)
            if is_confirmed and not finished.record.hinted:
                self._mark_rated(result, counts)
            return is_news

    def _note_dealt(self, dealt: DealtMatch) -> None:
        with self._writing():
            if not self._has_ended_here(dealt.tag.id):
                self.ledger.save_dealt(dealt)

    def _has_ended_here(self, match: bytes) -> bool:
        return self.ledger.result(match) is not None and self.ledger.dealt(match) is None

    def _result_of(self, finished: FinishedMatch) -> Result:
        members = [
            self.members.enrol(key, player.name, player.kind).id if key else None
            for key, player in zip(finished.keys, finished.record.players, strict=True)
        ]
        return result_of(finished, members)

    def _enter(self, result: Result, record: MatchRecord, counts: _Counts) -> None:
        if self.ledger.result(result.match):
            self.ledger.remove_result(result.match)
            self._count_again(counts)
        self.ledger.add_result(result, record)
        self._count(result, counts)

    def _mark_rated(self, result: Result, counts: _Counts) -> None:
        self.ledger.mark_rated(result.match)
        self._rate(result, counts)

    def _count_again(self, counts: _Counts) -> None:
        self.ledger.forget_counts()
        counts.update(dict.fromkeys(counts, Totals()))
        for result in self.ledger.results():
            self._count(result, counts)
        for result in self.ledger.results(rated_only=True):
            self._rate(result, counts)

    @contextmanager
    def _writing(self) -> Iterator[_Counts]:
        """One transaction. The totals that are set within it count only once it has committed."""
        changed: dict[int, Totals] = {}
        counts = ChainMap(changed, self._totals)
        with self._write_lock:
            with self.members.saving() as members, self.ledger.transaction():
                self.ledger.save_members(members)
                if any(each.joined_into for each in members):
                    self._count_again(counts)
                yield counts
                self.ledger.save_totals(changed)
            self._totals |= changed
            self._changes += 1

    def _count(self, result: Result, counts: _Counts) -> None:
        result = self._of_present_members(result)
        self.ledger.add_encounters(result)
        for member, placing in result.members.items():
            matches, wins, rounds_won, rating = counts.get(member, Totals())
            counts[member] = Totals(
                matches + 1, wins + placing.won, rounds_won + placing.rounds_won, rating
            )

    def _rate(self, result: Result, counts: _Counts) -> None:
        result = self._of_present_members(result)
        after = ratings.rated(result, {member: counts[member].rating for member in result.members})
        self.ledger.add_ratings(result.match, after)
        for member, rating in after.items():
            counts[member] = counts[member]._replace(rating=rating)

    def _of_present_members(self, result: Result) -> Result:
        """Of two seats whose members have since been joined, only the better counts."""
        placings, seen = [], set()
        for placing in sorted(result.placings, key=lambda each: each.place):
            member = placing.member and self.members.with_id(placing.member).id
            placings.append(replace(placing, member=None if member in seen else member))
            seen.add(member)
        return replace(result, placings=tuple(placings))


def _rank(totals: Totals) -> tuple[bool, float, float]:
    """Those whose rating is a guess come last, and by wins: one lucky match is only one."""
    if totals.rating.is_guess:
        return False, totals.wins, totals.rating.mu
    return True, totals.rating.mu, totals.wins
