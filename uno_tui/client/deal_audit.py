"""Taking part in each deal, remembering what was shown, and collecting the host's records."""

from struct import pack

from msgspec.structs import replace

from uno_protocol.deal import RoundRecord, Transcript, promise
from uno_protocol.keys import derive
from uno_protocol.messages import Fetch, Promise, RecordPage, Reveal
from uno_protocol.record import MatchRecord, Player
from uno_protocol.table import Entry, Notice, Said, TableView
from uno_protocol.wire import Unreadable, unpack
from uno_tui.replay.checking import NOT_NOTATION, round_fits

RECORD_BYTES = 4 * 1024 * 1024
REMEMBERED = 100_000
"""Views, promises and events of the rounds that are not yet revealed. Any more go unchecked."""


def seat_secret(seat_key: bytes, match: bytes, round: int, host_promise: bytes) -> bytes:
    """A seat's part in a deal. It is derived, so a guest who restarts can keep its promise."""
    return derive(seat_key, b"uno deal" + match + pack(">I", round) + host_promise)


class DealAudit:
    """What one guest saw of one match, kept to hold against the record of each round."""

    def __init__(self, table: TableView, seat_key: bytes) -> None:
        assert table.match is not None
        self.record = MatchRecord(table.match, table.preset, table.rules, _players(table))
        self.seat = table.seat
        self.signature = self.attestation = b""
        """The host's, of all the rounds in `record`."""
        self._seat_key = seat_key
        self._transcripts: dict[int, Transcript] = {}
        self._pages = b""
        self._remembered = 0
        self._shown = table.round, table.view

    def transcript(self, round: int) -> Transcript:
        if round not in self._transcripts:
            self._transcripts[round] = Transcript(self.seat)
        return self._transcripts[round]

    def agrees_with(self, table: TableView) -> bool:
        """Whether this is the same match, with its rules, seats and checked rounds unchanged."""
        if table.round <= len(self.record.rounds) and (table.round, table.view) != self._shown:
            return False
        record, shown = self.record, (table.match, table.rules, len(table.seats))
        return shown == (record.tag, record.rules, len(record.players))

    def saw_no_cards(self) -> bool:
        """Whether the first deal got as far as the secrets, and no further."""
        first = self._transcripts.get(1)
        return first is not None and bool(first.final_promises) and not first.views

    def see(self, table: TableView, entries: list[Entry]) -> None:
        """Remember an update."""
        self._shown = table.round, table.view
        # A seat may have changed hands or names. A result names who holds it now.
        self.record.players = _players(table)
        if self.seat != table.seat:
            # One who is given a seat, or has lost it, saw this round from somewhere else.
            self.seat, self._transcripts, entries = table.seat, {}, []
        if self._remembered >= REMEMBERED:
            return
        self._remembered += 1 + len(entries)
        recorded = len(self.record.rounds)
        for entry in entries:
            if isinstance(entry.what, Notice) and entry.what.news == "moves_lost":
                self._forget_the_cards()
            elif recorded < entry.round <= table.round and not isinstance(
                entry.what, Said | Notice
            ):
                self.transcript(entry.round).events.setdefault(entry.step, []).append(entry.what)
        if table.round <= recorded:
            return
        seen = self.transcript(table.round)
        if table.view and seen.views[-1:] != [(table.step, table.view)]:
            seen.views.append((table.step, table.view))
        if promises := table.promises:
            if seen.host_promises[-1:] != [promises.host]:
                seen.host_promises.append(promises.host)
                seen.secret = self._secret(table.round, promises.host)
            if table.stage == "reveal" and seen.final_promises[-1:] != [promises]:
                seen.final_promises.append(promises)

    def _forget_the_cards(self) -> None:
        """The host deals the round again. The old promise stays, so the verdict says so."""
        for seen in self._transcripts.values():
            seen.views.clear()
            seen.events.clear()

    def _secret(self, round: int, host_promise: bytes) -> bytes:
        return seat_secret(self._seat_key, self.record.tag.id, round, host_promise)

    def part_in_the_deal(self, table: TableView) -> Promise | Reveal | None:
        """What this seat still owes the deal. The secret follows only a list with its promise."""
        if table.promises is None or self.seat is None or self.seat != table.seat:
            return None
        secret = self._secret(table.round, table.promises.host)
        own = promise(self.record.tag.id, table.round, self.seat, secret)
        listed = table.promises.seats[self.seat]
        if table.stage == "promise":
            return Promise(table.promises.host, own) if listed is None else None
        # Only a list that is remembered can be held against the host.
        seen = self._transcripts.get(table.round)
        remembered = seen is not None and seen.final_promises[-1:] == [table.promises]
        return Reveal(secret) if listed == own and remembered else None

    def wanted_page(self, table: TableView) -> Fetch | None:
        recorded = len(self.record.rounds)
        return Fetch(recorded + 1, len(self._pages)) if recorded < table.rounds_played else None

    def take_page(self, page: RecordPage) -> Transcript | None:
        """If the page completes a round's record, what this guest saw of that round."""
        record = self.record
        wanted = (record.tag.id, len(record.rounds) + 1, len(self._pages))
        if (page.match, page.round, page.offset) != wanted or page.total > RECORD_BYTES:
            return None
        self._pages += page.data
        if len(self._pages) < page.total:
            return None
        packed, self._pages = self._pages, b""
        round: RoundRecord = unpack(packed, RoundRecord, longest_text=RECORD_BYTES)
        if not round_fits(round, len(record.players)):
            raise Unreadable
        # The steps end up in a file that people pass on and print.
        record.rounds.append(replace(round, steps=NOT_NOTATION.sub("?", round.steps)))
        self._remembered, self.signature, self.attestation = 0, page.signature, page.attestation
        return self._transcripts.pop(page.round, Transcript(self.seat))


def _players(table: TableView) -> tuple[Player, ...]:
    return tuple(Player(person.name, person.kind) for person in table.seats)
