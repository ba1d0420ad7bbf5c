"""What must hold whatever goes wrong. The truth is what reached the disk."""

from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

from msgspec import msgpack

from uno_protocol import sealing
from uno_protocol.events import Received, Shown, Took
from uno_protocol.notation import write_step
from uno_protocol.requests import MakeMove, Say
from uno_protocol.table import Said
from uno_protocol.text import name_key
from uno_protocol.wire import Unreadable
from uno_tui.client.client import Client, NewEntry, RequestAnswered
from uno_tui.host.saved_table import SavedTable
from uno_tui.replay.checking import check_deal, check_match
from uno_tui.storage.store import read_store


class Broken(AssertionError):
    """A promise of the protocol was not kept."""


def require(condition, promise):
    if not condition:
        raise Broken(promise)


def require_own(seat, event):
    private = isinstance(event, Received | Took | Shown)
    require(not private or event.seat == seat, "a hand leaked")


@contextmanager
def nonces_watched():
    """Every channel's cipher, on either side, notes the key and the nonce of all that it seals."""
    used, cipher = set(), sealing.ChaCha20Poly1305

    class Watched:
        def __init__(self, key):
            self._key, self._cipher = key, cipher(key)
            self.decrypt = self._cipher.decrypt

        def encrypt(self, nonce, data, header):
            require((self._key, nonce) not in used, "a nonce repeated")
            used.add((self._key, nonce))
            return self._cipher.encrypt(nonce, data, header)

    with patch.object(sealing, "ChaCha20Poly1305", Watched):
        yield


@contextmanager
def updates_watched():
    """A guest drops an update that makes no sense, and an honest host must never send one."""
    take = Client._take

    def watched(client, update, now):
        try:
            take(client, update, now)
        except Unreadable:
            raise Broken("a false alarm: an honest update was dropped") from None

    with patch.object(Client, "_take", watched):
        yield


class Audit:
    def __init__(self):
        self.log = {}
        self.hands = {}
        """By round and step."""
        self.steps = {}
        self.lines = set()
        self.granted = Counter()
        """The moves that guests were told had counted."""

    def saved(self, table):
        saved = table.saved
        require(saved.logged >= len(self.log), "the log went back")
        for entry in saved.log[len(saved.log) - (saved.logged - len(self.log)) :]:
            self.log[entry.number] = entry
            if isinstance(entry.what, Said):
                require(entry.what.text not in self.lines, "a request counted twice")
                self.lines.add(entry.what.text)
        names = [name_key(each.name) for each in table.members]
        require(len(set(names)) == len(names), "two people have one name")
        if table.state:
            round = table.match.round
            before = self.steps.get(round.number, [])
            require(round.steps[: len(before)] == before, "a saved move was lost")
            self.steps[round.number] = list(round.steps)
            hands = self.hands.setdefault((round.number, len(round.steps)), table.state.hands)
            require(hands == table.state.hands, "a position changed")

    def bot_was_shown(self, table, turn):
        require(turn.view.hand == table.state.hands[turn.seat], "a hand leaked")
        for event in turn.events:
            require_own(turn.seat, event)

    def new_sight(self, client):
        return Sight(self, client)

    def conclude(self, path, clients):
        contents = read_store(path)
        saved = msgpack.decode(contents.table, type=SavedTable)
        require(saved.log == [self.log[each.number] for each in saved.log], "the log changed")
        records = [client.audit.record for client in clients]
        require(all(record == records[0] for record in records), "the records differ")
        require(
            list(map(msgpack.encode, records[0].rounds)) == contents.rounds, "the records differ"
        )
        check_match(records[0])
        played = [round.steps.splitlines() for round in records[0].rounds]
        require(played == list(self.steps.values()), "a saved move was lost")
        counted = Counter(step for steps in played for step in steps)
        require(self.granted <= counted, "a granted move was lost")
        views = [client.table.view for client in clients]
        shared = {(view.result, view.scores, view.counts, view.top, view.out) for view in views}
        require(len(shared) == 1, "the views differ")
        require(views[0].scores == records[0].rounds[-1].scores, "the views differ")
        require({client.table.dare for client in clients} == {saved.match.dare}, "dares differ")


class Sight:
    """All that one guest's process is shown, held against the disk as it is shown."""

    def __init__(self, audit, client):
        self._audit, self._client = audit, client
        self._table = None
        self._heard = 0
        self.verdicts = []

    def take(self, news):
        table = self._client.table
        if table is not self._table:
            self._table = table
            self._see(table)
        for item in news:
            if isinstance(item, NewEntry):
                self._hear(item.entry, table.seat)
            elif isinstance(item, RequestAnswered):
                self._answered(*item, table.seat)
            else:
                verdict = check_deal(*item)
                require(not verdict.flaw, f"a false alarm: {verdict.flaw}")
                require(not verdict.begun_again, "a false alarm: begun again")
                self.verdicts.append(verdict)

    def _see(self, table):
        if view := table.view:
            hands = self._audit.hands.get((table.round, table.step))
            require(hands is not None, "sent before it was saved")
            require(view.hand == (() if table.seat is None else hands[table.seat]), "a hand leaked")
            require(view.result is None or not all(hands), "a hand leaked")
            require(table.seat is not None or not view.backs, "a hand leaked")
            require(set(view.fits) <= set(view.hand), "a hand leaked")

    def _hear(self, entry, seat):
        audit = self._audit
        require(audit.log.get(entry.number) == entry, "sent before it was saved")
        require(entry.number > self._heard, "a line was heard twice")
        require_own(seat, entry.what)
        if self._heard and len(audit.log) - self._heard < 200:
            passed = (audit.log[number].what for number in range(self._heard + 1, entry.number))
            others = (
                isinstance(what, Received | Took | Shown) and what.seat != seat for what in passed
            )
            require(all(others), "a line was never heard")
        self._heard = entry.number

    def _answered(self, request, refusal, seat):
        if isinstance(request, Say):
            said = request.text in self._audit.lines
            require(said or refusal, "sent before it was saved")
            require(not (said and refusal), "a request counted twice")
        elif isinstance(request, MakeMove) and refusal is None:
            self._audit.granted[write_step((seat, request.move))] += 1
