"""A club with its hall in memory: the real hosts and clients, on a fake clock and from one seed."""

from random import Random

from msgspec import msgpack

from tools.harness.table import CALENDAR_S, CLUB_KEY, ONE_ROUND, Player, Room, ledger_in_memory
from uno_protocol.club import prove_club
from uno_protocol.hall import HALL
from uno_protocol.invite import code_of
from uno_protocol.keys import public_key
from uno_protocol.problem import Problem
from uno_protocol.requests import OpenTable
from uno_protocol.wire import pack
from uno_tui.bots.easy import easy
from uno_tui.client.identity import Identity
from uno_tui.club.club import Club
from uno_tui.club.hall.club_host import ClubHost
from uno_tui.club.hall.state import SavedHall
from uno_tui.host.channels import IN_PROCESS
from uno_tui.host.opening import open_table
from uno_tui.host.policies import UNATTENDED
from uno_tui.host.saved_table import TableOptions


class Member(Player):
    @property
    def hall(self):
        return self.client.hall

    @property
    def where(self):
        """The number of their table, or HALL."""
        return HALL if self.hall else self.table.number

    @property
    def problems(self):
        return [news.code for news in self.news if isinstance(news, Problem)]

    def go_to(self, table, watch=False):
        self.client.go_to(table, self.room.now, watch)
        self.room.settle()
        return self

    def open_table(self, rules=ONE_ROUND):
        """By way of the hall. Returns the refusal, or None."""
        return (self if self.hall else self.go_to(HALL)).ask(OpenTable("classic", rules))


class ClubRoom(Room):
    """It is also the `Runner` of the club's tables. `host` and `table` are table 1's."""

    def __init__(self, rules=ONE_ROUND, seed=0, policies=UNATTENDED, pace_s=1.0, **options):
        self.dice = Random(seed)
        self.now = 1000.0
        self.options = TableOptions("classic", rules, policies, pace_s, **options)
        self.host_key = self.dice.randbytes(32)
        self.code = code_of(public_key(self.host_key))
        self.players = []
        self.ledger = ledger_in_memory()
        self.saved_hall = pack(SavedHall())
        self.stores = {}
        """By number, each table's options and what it has saved."""
        self.full_disks = set()
        """The numbers of the tables, or HALL, whose saves fail."""
        self.to_host, self.to_guests = [], []
        self.restart_host()

    @property
    def host(self):
        return self.tables.first

    def restart_host(self):
        self._outgoing = []
        self.club = Club(prove_club(CLUB_KEY, "Friday", self.host_key), self.ledger)
        saved, entropy = msgpack.decode(self.saved_hall, type=SavedHall), self.dice.randbytes
        self.club_host = ClubHost(self.club, self.host_key, saved, self, entropy, self.now)
        self.tables = self.club_host.tables
        for _, (options, stored) in sorted(({1: (self.options, None)} | self.stores).items()):
            self.tables.add(
                open_table(options, stored, entropy, lambda: CALENDAR_S, self.now, self.club)
            )

    def join(self, name, sees_hall=True, **kind):
        return self.enter(Identity(self.dice.randbytes(32), name, sees_hall=sees_hall, **kind))

    def enter(self, identity):
        self.players.append(player := Member(self, identity))
        self.settle()
        return player

    def start(self, host):
        """Every table is flushed whenever the room settles."""

    def run(self, host, happen):
        happen(self.now)
        self._outgoing += host.flush(self._save, self.now)
        self.club_host.note(host)

    def stop(self, host):
        self._outgoing += host.dissolve()
        self.stores.pop(host.table.saved.number, None)

    def work(self, slow, then):
        then(slow())

    def _alarms(self):
        bots = (host.bots.due_at() for host in self.tables if not host.stalled)
        return [self.club_host.wake_at(), *(host.wake_at() for host in self.tables), *bots]

    def _save(self, table):
        if table.saved.number in self.full_disks:
            return False
        self.club.save()
        self.stores[table.saved.number] = table.options, (pack(table.saved), list(table.records))
        self.club.take_results(table)
        return True

    def _save_hall(self, saved):
        if HALL in self.full_disks:
            return False
        self.club.save()
        self.saved_hall = pack(saved)
        return True

    def _flush(self):
        for host in self.tables:
            self.run(host, lambda now: None)
        self._outgoing.extend(self.club_host.flush(self._save_hall, self.now))
        outgoing, self._outgoing = self._outgoing, []
        return outgoing

    def _receive(self, packet):
        self.club_host.receive(packet, self.now, IN_PROCESS)

    def _a_bot_moves(self):
        for host in self.tables:
            if turn := not host.stalled and host.bots.due():
                host.bot_moved(turn, easy(turn.view, turn.events, self.dice), self.now)
                return True
        return False
