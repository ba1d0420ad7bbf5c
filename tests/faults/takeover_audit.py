"""What must hold of a match whatever happens to its hosts."""

from contextlib import contextmanager
from unittest.mock import patch

from msgspec import msgpack

from tests.faults.audit import require
from uno_protocol.invite import code_of, read_invite
from uno_protocol.keys import public_key
from uno_protocol.messages import Part
from uno_protocol.problem import Problem
from uno_protocol.table import under_way
from uno_protocol.takeover_keys import signer_of
from uno_protocol.wire import pack
from uno_tui.client.audits import RoundRevealed
from uno_tui.host.outbox import Outbox
from uno_tui.host.saved_table import SavedTable
from uno_tui.replay.checking import check_deal
from uno_tui.takeover.gathering import PATIENCE_S
from uno_tui.takeover.guest import ORPHANED_AFTER_S


class TakeoverAudit:
    """The truth is what reached some host's disk."""

    def __init__(self, world):
        self.world = world
        self.hosts, self.steps, self.seat_keys = {}, {}, {}
        self.dealt, self.real_rounds = set(), set()
        self.given_up = set()
        """The rounds of tables that stood down for a rival, and keep them as a replay."""
        self.live_secrets = {}
        """The host's secret of each table's unfinished round."""
        self.shown = {}
        """For each computer, its match and lineage, and the last round whose result they showed."""
        self.heirs = []
        """The code of each table that took the match over, in order."""
        self.saw_the_end, self._held = set(), {}

    def accepted(self, computer):
        """A guest is about to open its standby table."""
        world, table = self.world, computer.client.table
        if computer.machine.host_is_gone and not (table and table.heir == table.you):
            online_s = world.clock.now - world.relay_down_until
            require(online_s >= ORPHANED_AFTER_S, "the relay's silence was taken for the host's")

    def opened(self, running):
        computer = self.hosts.setdefault(running.invite.code, running.computer)
        require(computer is running.computer, "a table had two hosts")

    def saved(self, running):
        table, saved = running.host.table, running.host.table.saved
        if saved.stage == "lobby":
            return
        round = table.match.round
        if len(table.records) < round.number:
            self.dealt.add(round.host_secret)
        if table.state:
            # A deal is played at one table at a time, so its moves can only ever grow.
            known = self.steps.get(round.host_secret, [])
            require(round.steps[: len(known)] == known or saved.retirement, "a table had two hosts")
            self.steps[round.host_secret] = max(known, list(round.steps), key=len)
        for seat, member in enumerate(saved.seats):
            first = self.seat_keys.setdefault((table.match.tag.id, seat), member.key)
            require(first == member.key, "a seat changed its key")
        if table.state and table.state.result and round.host_secret in self.dealt:
            self.real_rounds.add(table.records[-1])
        require(set(table.records) <= self.real_rounds, "a forged record was adopted")
        if saved.retirement and not saved.retirement.heir:
            self.given_up.add((running.invite.code, tuple(table.records)))
        is_live = len(table.records) < round.number
        self.live_secrets[running] = round.host_secret if is_live else None

    def sent(self, outbox, handshake, message):
        for running, secret in self.live_secrets.items():
            if (
                running.host._outbox is outbox
                and secret
                and (isinstance(message, Part) or secret in pack(message))
            ):
                _, (stored, _) = running.computer.stores[running.invite.code]
                retirement = msgpack.decode(stored, type=SavedTable).retirement
                require(
                    retirement and retirement.heir == handshake.key, "a live round's secrets leaked"
                )

    def gathered(self, gathering, table):
        self.heirs.append(table.invite.code)
        if gathering.started_at is None:
            self.world.harm["handed over"] += 1
            return
        self.world.harm["taken over"] += 1
        self.world.harm["rounds gathered"] += any(
            each.download is None for each in gathering.arrivals.values()
        )
        for key, arrival in gathering.arrivals.items():
            computer = next(
                each for each in self.world.computers if public_key(each.identity.seat_key) == key
            )
            fell_silent = table.now >= arrival.progress_at + PATIENCE_S
            if self._holds_only_its_own_word(computer, gathering):
                self.world.harm["held rounds that it had given up"] += 1
            elif not (computer.forges or fell_silent):
                require(len(table.records) >= arrival.join.rounds, "a finished round was lost")
                _, shown = self.shown.get(computer, (0, 0))
                require(len(table.records) >= shown, "a result that was shown did not stand")

    def _holds_only_its_own_word(self, computer, gathering):
        """Whether it lost a split as a host unknown to this heir, as a forger could claim."""
        if computer.copy is None or gathering.roster.match is None:
            return False
        finished, known = computer.copy.finished, map(read_invite, gathering.roster.tables)
        own = code_of(finished.signature[:32])
        rounds = [pack(each) for each in finished.rounds]
        return (
            bool(rounds)
            and self.hosts.get(own) is computer
            and any(code == own and [*its[: len(rounds)]] == rounds for code, its in self.given_up)
            and signer_of(finished.signature, gathering.roster.match.id, rounds) == own
            and all(invite.code != own for invite in known)
        )

    def heard(self, computer, events):
        self._see(computer)
        for event in events:
            if isinstance(event, RoundRevealed):
                flaw = check_deal(*event).flaw
                require(not flaw, f"a false alarm: {flaw}")
            elif isinstance(event, Problem):
                self.world.harm[f"told of {event.code}"] += 1

    def _see(self, computer):
        table, audit = computer.client.table, computer.client.audit
        if not (table and audit):
            return
        course = table.match, table.lineage
        if self.shown.get(computer, (None,))[0] != course:
            self.shown[computer] = course, 0
        # One who has just arrived is shown a result before it has fetched the earlier rounds.
        if table.view and table.view.result and self._held.get(computer) == table.round - 1:
            self.shown[computer] = course, table.round
        self._held[computer] = len(audit.record.rounds)
        reopened = (computer, table.match) in self.saw_the_end and under_way(table.stage)
        require(not reopened, "a finished match reopened")
        if audit.record.winners and computer.copy and computer.copy.is_over:
            self.saw_the_end.add((computer, audit.record.tag))


@contextmanager
def replies_watched(audit):
    reply = Outbox.reply

    def watched(outbox, handshake, route, message, *block):
        audit.sent(outbox, handshake, message)
        reply(outbox, handshake, route, message, *block)

    with patch.object(Outbox, "reply", watched):
        yield
