"""A live hall: what is saved of it, and who is in it."""

from dataclasses import dataclass, field

from msgspec import Struct

from uno_protocol.hall import HALL, HallView
from uno_protocol.limits import MAX_PRESENT
from uno_protocol.requests import Browse, Refusal
from uno_protocol.table import Entry, Notice, Said
from uno_tui.club.club import Club
from uno_tui.club.hall.tables import OpenTables
from uno_tui.club.members import ClubMember
from uno_tui.club.tournament.state import Plan, Tournament
from uno_tui.host.channels import GuestConnection
from uno_tui.host.chat import SaidAt

LOG_ENTRIES = 30
"""All of them fit in one update, and whoever comes in is shown them."""


class SavedHall(Struct):
    """All of a hall that is saved. It is a store's format: see docs/files.md."""

    log: list[Entry] = []
    logged: int = 0
    answers: dict[int, tuple[int, Refusal | None]] = {}
    """By member, the number of their last request and why it was refused. The latest is last."""
    closed: list[int] = []
    """The ids of the tables that an operator has closed lately."""
    tournament: Tournament | None = None


@dataclass(eq=False)
class Visitor:
    """A member who is in the hall."""

    connection: GuestConnection
    heard_at: float
    pages: Browse = field(default_factory=Browse)
    called_to: int = HALL
    """The table that has saved a place for them."""
    shown: HallView | None = None
    """That of the last update, or None if another is due whatever has changed."""


class Hall:
    """The state that the hall's functions work on. `now` is set by whoever calls them."""

    def __init__(self, club: Club, tables: OpenTables, saved: SavedHall, now: float) -> None:
        self.club, self.tables, self.saved, self.now = club, tables, saved, now
        self.visitors: dict[int, Visitor] = {}
        self.said_at: SaidAt = {}
        self.tournament_plan: Plan | None = None
        self.revision = 0
        """Goes up with every change. Whatever is newer than the disk is told to nobody."""
        club.members.is_seated = self._is_seated

    @property
    def present(self) -> int:
        """How many are connected, here and at the tables."""
        return len(self.visitors) + sum(len(host.table.heard_at) for host in self.tables)

    def members_here(self) -> set[ClubMember]:
        """Those who are connected, here and at the tables."""
        members, tables = self.club.members, self.tables.all()
        keys = (each.key for table in tables for each in table.members if table.is_here(each))
        return {*map(members.with_id, self.visitors), *filter(None, map(members.with_key, keys))}

    def _is_seated(self, key: bytes) -> bool:
        return any(each.key == key for table in self.tables.all() for each in table.saved.seats)

    def touch(self) -> None:
        self.revision += 1

    def note(self, what: Said | Notice) -> None:
        """Add an entry to the log."""
        saved = self.saved
        saved.logged += 1
        saved.log = [*saved.log, Entry(saved.logged, what)][-LOG_ENTRIES:]
        self.touch()

    def last_answer(self, member: int) -> tuple[int, Refusal | None]:
        return self.saved.answers.get(member, (0, None))

    def answer(self, member: int, number: int, refusal: Refusal | None) -> None:
        answers = self.saved.answers
        answers.pop(member, None)
        answers[member] = number, refusal
        if len(answers) > 2 * MAX_PRESENT:
            del answers[next(iter(answers))]
