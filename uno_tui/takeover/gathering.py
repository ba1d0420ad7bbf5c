"""A new host before its table opens: it waits for the old host's state, or gathers the guests'."""

from contextlib import suppress
from dataclasses import dataclass, field

from msgspec import DecodeError, msgpack
from msgspec.structs import replace

from uno_protocol.deal import RoundRecord
from uno_protocol.invite import read_invite
from uno_protocol.messages import Beat, Join, Part
from uno_protocol.record import MatchRecord
from uno_protocol.table import MatchTag, Notice
from uno_protocol.takeover import EARLIER_TABLES, MatchCopy, RosterSeat, SignedRounds
from uno_protocol.takeover_keys import signer_of
from uno_protocol.transfer import Download
from uno_protocol.wire import Unreadable, pack
from uno_tui.engine import Illegal
from uno_tui.host import match, stages, tally
from uno_tui.host.channels import Handshake
from uno_tui.host.outbox import Outbox
from uno_tui.host.saved_table import Match, Member, Round, SavedTable, settings_of
from uno_tui.host.table import Table
from uno_tui.replay.checking import Flaw, check_match, positions, round_fits
from uno_tui.takeover.handover import Handover

GATHER_S = 5.0
"""And three times as long while a player is missing, who may hold the last result."""
PATIENCE_S = 15.0
"""How long a guest who claims more rounds may go without sending a part of them."""
_LONGEST_S = 90.0
_ASK_AGAIN_S = 1.0


@dataclass(eq=False)
class Arrival:
    """A guest who has asked to join, and will once the table opens."""

    handshake: Handshake
    route: int
    join: Join
    progress_at: float
    ask_at: float = 0.0
    download: Download | None = field(default_factory=Download)
    """None once its rounds have been looked at."""


class Gathering:
    """What an heir knows of the match so far. Nothing is saved or shown until it is done."""

    def __init__(self, copy: MatchCopy, own_key: bytes) -> None:
        self.arrivals: dict[bytes, Arrival] = {}
        self.rounds = copy.finished.rounds
        self.started_at: float | None = None
        """None while the heir is only standing by for a planned handover."""
        self.roster, self._own_key = copy.roster, own_key
        self._source = _source_of(copy)
        """The code of the table on whose word this heir has the match so far."""
        self._warrants = copy.warrants
        self._inherited: tuple[SavedTable, list[bytes]] | None = None

    def start(self, now: float) -> None:
        """The old host is gone: collect the others' records, and then deal again."""
        self.started_at = now

    def inherit(self, data: bytes, source: str) -> None:
        """Take the table that the host with this code has sent. Raises Unreadable for another."""
        try:
            handed = msgpack.decode(data, type=Handover)
            saved = msgpack.decode(handed.table, type=SavedTable)
            _check_playable(saved)
        except (DecodeError, Illegal, ValueError, IndexError):
            raise Unreadable from None
        if not any(each.key == self._own_key for each in saved.seats):
            raise Unreadable
        self._inherited, self._source = (saved, handed.rounds), source

    def hear(
        self, handshake: Handshake, route: int, message: object, outbox: Outbox, now: float
    ) -> None:
        """Take a message from a guest whose key is known."""
        arrival = self.arrivals.get(handshake.key)
        if isinstance(message, Join) and message.key == handshake.key:
            if arrival is None or arrival.handshake.number < handshake.number:
                self.arrivals[handshake.key] = Arrival(handshake, route, message, now)
            outbox.reply(handshake, route, Beat())
        elif (
            isinstance(message, Part)
            and arrival in self._awaited(now)
            and arrival
            and arrival.download
        ):
            data = arrival.download.take(message)
            arrival.progress_at = arrival.ask_at = now
            if data:
                arrival.download = None
                self._consider(data, handshake.key)

    def ask_for_rounds(self, outbox: Outbox, now: float) -> None:
        for arrival in self._awaited(now):
            if arrival.download and now >= arrival.ask_at:
                arrival.ask_at = now + _ASK_AGAIN_S
                outbox.reply(arrival.handshake, arrival.route, arrival.download.wanted)

    def is_done(self, now: float) -> bool:
        if self._inherited or self.started_at is None:
            return self._inherited is not None
        waited_s = now - self.started_at
        least_s = 3 * GATHER_S if self._someone_is_missing() else GATHER_S
        return waited_s >= _LONGEST_S or (
            now >= self.started_at + least_s and not self._awaited(now)
        )

    def wake_at(self, now: float) -> float | None:
        if self.started_at is None:
            return None
        ends_at = self.started_at + GATHER_S
        return min(
            [
                ends_at if ends_at > now else now + _ASK_AGAIN_S,
                *(each.ask_at for each in self._awaited(now)),
            ]
        )

    def finish(self, table: Table) -> None:
        """Make `table` the match, with a bot in each seat whose player is not coming."""
        roster = self.roster
        if self._inherited:
            table.saved, table.records = self._inherited
            if table.saved.stage in ("play", "scores", "over"):
                match.rebuild_position(table)
            coming = {each.key for each in table.members if each.standby and not each.gone}
            table.heard_at = {each.id: table.now for each in table.members if each.key in coming}
        else:
            self._rebuild(table)
            coming = {self._own_key, *self.arrivals}
        saved = table.saved
        if saved.match:
            saved.match.source = self._source
        # The signatures of the match's earlier hosts stay good.
        saved.earlier_tables = list(roster.tables[-EARLIER_TABLES:])
        saved.takeovers += 1
        saved.warrants = list(self._warrants)
        saved.place = [seat.key for seat in roster.seats].index(self._own_key)
        for member in table.members:
            member.operator = False
            if member.key == self._own_key:
                saved.owner = member.id
                table.note(Notice("now_hosts", member.name))
            elif member.key and member.key not in coming and table.in_match:
                member.stand_in = member in saved.seats
        table.restart_clocks()

    def _rebuild(self, table: Table) -> None:
        """Seat the roster again. The finished rounds stand, and the broken one is dealt anew."""
        roster = self.roster
        saved = table.saved = SavedTable(**settings_of(roster), timing=roster.timing)
        saved.seats = [_member(seat) for seat in roster.seats]
        saved.removed = [seat.key for seat in roster.seats if seat.removed]
        saved.last_id = max(seat.id for seat in roster.seats)
        saved.played_at = int(table.calendar())
        saved.lineage = saved.decision = 1 + int.from_bytes(table.entropy(3))
        saved.takeovers = len(roster.tables) - 1
        last = self.rounds[-1] if self.rounds else None
        has_end = bool(last and (last.winners or last.early_winners))
        if roster.match is None or (roster.is_over and not has_end):
            return  # A finished match never reopens, also if nobody here has its last rounds.
        scores = [(0,) * len(roster.seats), *(each.scores for each in self.rounds)]
        table.records = [pack(each) for each in self.rounds]
        self._tally_the_latest_rounds(table, roster.match)
        if last and has_end:
            round = _as_played(last, len(self.rounds), scores[-2])
            saved.match = self._match(roster.match, round, last_round=not last.winners)
            stages.resume_as_over(table)
        else:
            round = stages.new_round(table, len(self.rounds) + 1, scores[-1])
            saved.match = self._match(roster.match, round, roster.last_round)

    def _match(self, tag: MatchTag, round: Round, last_round: bool) -> Match:
        roster = self.roster
        match = Match(tag, roster.preset, roster.rules, roster.players, round)
        hinted = roster.hinted or any(each.hinted for each in self.rounds)
        return replace(match, last_round=last_round, hinted=hinted)

    def _tally_the_latest_rounds(self, table: Table, tag: MatchTag) -> None:
        """Count those that ended after the roster was sent."""
        roster = self.roster
        record = MatchRecord(tag, roster.preset, roster.rules, roster.players, list(self.rounds))
        counted = len(self.rounds) if roster.rounds is None else roster.rounds
        with suppress(Flaw):
            for number in range(counted + 1, len(self.rounds) + 1):
                *_, (table.state, _events) = positions(record, number)
                tally.count_round(table)

    def _someone_is_missing(self) -> bool:
        """Whether a player who follows the match, other than its last host, has yet to come."""
        return any(
            seat.standby and not (seat.removed or seat.hosts or seat.key in self.arrivals)
            for seat in self.roster.seats
        )

    def _awaited(self, now: float) -> list[Arrival]:
        if self.started_at is None:
            return []
        return [
            each
            for each in self.arrivals.values()
            if each.download
            and each.join.rounds > len(self.rounds)
            and any(seat.key == each.join.key and not seat.removed for seat in self.roster.seats)
            and now < max(each.progress_at, self.started_at) + PATIENCE_S
        ]

    def _consider(self, data: bytes, sender: bytes) -> None:
        """Adopt a longer record, if a host signed it and the engine agrees with it."""
        roster = self.roster
        with suppress(DecodeError, Unreadable, Flaw):
            offered = msgpack.decode(data, type=SignedRounds)
            rounds = list(offered.rounds)
            if not roster.match or len(rounds) <= len(self.rounds):
                return
            signer = signer_of(offered.signature, roster.match.id, [pack(each) for each in rounds])
            if signer in self._hosts_but(sender) and all(
                round_fits(each, len(roster.seats)) for each in rounds
            ):
                check_match(
                    MatchRecord(roster.match, roster.preset, roster.rules, roster.players, rounds)
                )
                self.rounds, self._source = offered.rounds, signer

    def _hosts_but(self, sender: bytes) -> set[str]:
        """The tables whose word counts. Another heir may have hosted since this roster was sent."""
        roster = self.roster
        heirs = {heir.standby.code for heir in roster.heirs if heir.standby and heir.key != sender}
        return heirs | {read_invite(each).code for each in roster.tables}


def _source_of(copy: MatchCopy) -> str:
    """The table that signed a guest's rounds, if one did. With no rounds, it is the first."""
    roster, packed = copy.roster, [pack(each) for each in copy.finished.rounds]
    if not (roster.match and packed):
        return read_invite(roster.tables[0]).code
    try:
        return signer_of(copy.finished.signature, roster.match.id, packed)
    except Unreadable:
        return ""


def _check_playable(saved: SavedTable) -> None:
    """Raise unless the stage of an inherited table has a match whose moves the engine accepts."""
    if saved.stage == "lobby":
        return
    if (
        saved.match is None
        or len(saved.match.players) != len(saved.seats)
        or saved.match.rules.clash(len(saved.seats))
    ):
        raise ValueError
    if saved.stage in ("play", "scores", "over"):
        match.position_of(saved.match)


def _member(seat: RosterSeat) -> Member:
    member = Member(seat.id, seat.name, seat.kind, seat.key, seat.level, gone=seat.removed)
    return replace(member, standby=seat.standby, score=seat.score)


def _as_played(record: RoundRecord, number: int, scores_before: tuple[int, ...]) -> Round:
    promises, secrets = list(record.promises.seats), list(record.secrets)
    return Round(
        number, scores_before, record.host_secret, promises, secrets, record.steps.splitlines()
    )
