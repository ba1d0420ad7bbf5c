"""A table in memory: the real host and real clients, on a fake clock and from one seed."""

import sqlite3
from pathlib import Path
from random import Random

from msgspec.structs import replace

from uno_protocol.club import prove_club
from uno_protocol.handshake import operator_key
from uno_protocol.invite import code_of
from uno_protocol.keys import public_key
from uno_protocol.notation import read_cards
from uno_protocol.requests import MakeMove, Ready, Start
from uno_protocol.rules import Rules
from uno_protocol.table import Notice, Said
from uno_protocol.wire import pack
from uno_tui.bots.easy import easy
from uno_tui.client.audits import RoundRevealed
from uno_tui.client.client import Client, NewEntry, RequestAnswered
from uno_tui.client.identity import Identity
from uno_tui.club.club import Club
from uno_tui.host.opening import open_table
from uno_tui.host.policies import WITH_SCREEN
from uno_tui.host.saved_table import TableOptions
from uno_tui.replay.checking import check_deal
from uno_tui.replay.format import parse_replay
from uno_tui.storage.club_ledger import ClubLedger
from uno_tui.takeover.host import MovableHost

NAMES = ("Ann", "Bob", "Cyd", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo")
ONE_ROUND = Rules(hand_size=3, target=1)
CLUB_KEY = b"c" * 32
CALENDAR_S = 1_800_000_000


class Player:
    def __init__(self, room, identity):
        self.room = room
        self.client = Client(room.code, identity, room.dice.randbytes, room.now)
        self.online = True
        """Offline, all that it sends and all that is sent to it is lost."""
        self.news = []

    @property
    def table(self):
        return self.client.table

    @property
    def view(self):
        return self.table.view

    @property
    def id(self):
        return self.table.you

    @property
    def farewell(self):
        return self.client.farewell and self.client.farewell.code

    @property
    def log(self):
        return [news.entry.what for news in self.news if isinstance(news, NewEntry)]

    @property
    def chat(self):
        return [what.text for what in self.log if isinstance(what, Said)]

    @property
    def notices(self):
        return [(what.news, what.name) for what in self.log if isinstance(what, Notice)]

    @property
    def answers(self):
        return [news for news in self.news if isinstance(news, RequestAnswered)]

    @property
    def verdicts(self):
        return [check_deal(*news) for news in self.news if isinstance(news, RoundRevealed)]

    def ask(self, request):
        """The refusal, or None if the request was granted."""
        before = len(self.answers)
        self.client.ask(request)
        self.room.settle()
        assert len(self.answers) == before + 1, f"no answer to {request}"
        return self.answers[-1].refusal

    def move(self, move):
        return self.ask(MakeMove(self.table.decision, move))

    def send(self, message):
        """Past the client's own good manners."""
        self.client.connection.send(message)
        self.room.settle()

    def leave(self):
        self.client.leave()
        self.room.settle()
        self.room.players.remove(self)

    def restart(self):
        """The process is gone, and a new one comes with the same key."""
        if self in self.room.players:
            self.room.players.remove(self)
        return self.room.enter(self.client.identity)


def ledger_in_memory():
    return ClubLedger.create(Path(), sqlite3.connect(":memory:", check_same_thread=False))


class Room:
    """Packets arrive at once, and time passes only in `wait`. The host's bots play as `easy`."""

    def __init__(
        self, rules=ONE_ROUND, seed=0, policies=WITH_SCREEN, pace_s=1.0, club=False, **options
    ):
        self.dice = Random(seed)
        self.now = 1000.0
        self.options = TableOptions("classic", rules, policies, pace_s, **options)
        self.host_key = self.dice.randbytes(32)
        self.code = code_of(public_key(self.host_key))
        self.players = []
        self.saved = None
        self.ledger = ledger_in_memory() if club else None
        self.disk_full = False
        self.to_host, self.to_guests = [], []
        """Every packet and letter so far, as the broker saw them."""
        self.restart_host()

    @classmethod
    def playing(cls, seats=2, rules=ONE_ROUND, **options):
        """A match just dealt, and its players. Ann owns the table."""
        room = cls(rules, **options)
        players = [room.join(name) for name in NAMES[:seats]]
        assert players[0].ask(Start()) is None
        return room, *players

    @property
    def table(self):
        return self.host.table

    @property
    def stage(self):
        return self.table.saved.stage

    @property
    def steps(self):
        return self.table.match.round.steps

    def restart_host(self):
        self.club = self.ledger and Club(prove_club(CLUB_KEY, "Friday", self.host_key), self.ledger)
        table = open_table(
            self.options, self.saved, self.dice.randbytes, lambda: CALENDAR_S, self.now, self.club
        )
        self.host = MovableHost(table, self.host_key)

    def join(self, name, **kind):
        return self.enter(Identity(self.dice.randbytes(32), name, **kind))

    def join_as_operator(self, name, **kind):
        return self.join(name, operator_key=operator_key(self.host_key), **kind)

    def enter(self, identity):
        self.players.append(player := Player(self, identity))
        self.settle()
        return player

    def arrange(self, *hands, top="R5", **position):
        """Put other cards on the table. It is the first seat's turn unless `turn` is given."""
        (card,) = read_cards(top)
        self.table.state = replace(
            self.table.state.turn_to(0),
            hands=tuple(map(read_cards, hands)),
            discards=(card,),
            **{"colour": card.colour, "direction": 1} | position,
        )
        self.table.start_waiting()
        self.settle()

    def settle(self):
        """Until nobody has anything more to say at this instant."""
        while self._host_speaks() | self._guests_speak() | self._a_bot_moves():
            pass

    def wait(self, seconds):
        until = self.now + seconds
        self.settle()
        while self.now < until:
            alarms = self._alarms()
            alarms += [each.client.wake_at() for each in self.players if not each.farewell]
            self.now = min([until, *(at for at in alarms if at is not None)])
            self.settle()

    def play(self, until=None):
        """Everyone who is online plays as `easy`, by default to the end of the match."""
        for _ in range(100_000):
            if until() if until else self.stage == "over":
                return
            if not any(self._acts(each) for each in self.players):
                self.wait(1)
        raise AssertionError("the match is stuck")

    def _acts(self, player):
        table = player.table
        if not (player.online and table and table.view) or table.seat is None or player.farewell:
            return False
        if table.view.my_turn:
            player.move(easy(table.view, [], self.dice))
        elif table.stage == "scores" and not table.me.ready:
            player.ask(Ready(table.round))
        else:
            return False
        return True

    def _save(self, table):
        if not self.disk_full:
            self.saved = pack(table.saved), list(table.records)
            if self.club:
                self.club.save()
                self.club.take_results(table)
        return not self.disk_full

    def _alarms(self):
        return [self.host.wake_at(), None if self.host.stalled else self.host.bots.due_at()]

    def _flush(self):
        return self.host.flush(self._save, self.now)

    def _receive(self, packet):
        self.host.receive(packet, self.now)

    def _host_speaks(self):
        outgoing = self._flush()
        self.to_guests += outgoing
        for inbox, packet, _route in outgoing:
            for player in self.players:
                if player.online and player.client.connection.inbox == inbox:
                    player.client.receive(packet, self.now)
        return bool(outgoing)

    def _guests_speak(self):
        spoke = False
        for player in self.players:
            packets = player.client.flush(self.now)
            player.news += player.client.take_events()
            for packet in packets:
                if player.online:
                    spoke = True
                    self.to_host.append(packet)
                    self._receive(packet)
        return spoke

    def _a_bot_moves(self):
        turn = None if self.host.stalled else self.host.bots.due()
        if turn:
            self.host.bot_moved(turn, easy(turn.view, turn.events, self.dice), self.now)
        return turn is not None


def replay_in(ledger, match):
    """The record of a match from a club's ledger, played through the engine."""
    text = ledger.replay_text(match)
    return text and parse_replay(text, ledger.path)
