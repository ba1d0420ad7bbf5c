"""All of a tournament that is saved. These structs are part of the hall's stored format."""

from msgspec import Struct

from uno_protocol.table import Level
from uno_protocol.tournament import Terms


class Plan(Struct, frozen=True):
    """What a host's flags ask for: tournaments that start by themselves. It is not saved."""

    matches: int
    players: int
    bots: int = 0
    level: Level = "normal"


class Entrant(Struct, eq=False, omit_defaults=True):
    """A member who has signed up, or a bot of the host's."""

    id: int
    """The member's at the time. A bot's is negative."""
    name: str
    level: Level | None = None
    withdrawn: bool = False
    """They keep their points, and are not seated again unless they come back."""
    dropped_out: bool = False
    """A bot had their seat at the end of their last match."""


class Fixture(Struct, eq=False):
    """One match of a heat."""

    entrants: list[int]
    """By seat, as are the places."""
    places: list[int] | None = None
    """How many did better. None until the match is over."""


class Tournament(Struct, eq=False):
    id: int
    opened: int
    """In seconds since 1970."""
    terms: Terms
    organiser: int | None = None
    """The member who opened it."""
    starts_with: int | None = None
    """The number of entrants at which it starts by itself."""
    entrants: list[Entrant] = []
    """In the order of signing up."""
    heats: list[list[Fixture]] = []
    is_over: bool = False

    @property
    def active(self) -> list[Entrant]:
        return [each for each in self.entrants if not each.withdrawn]

    @property
    def has_final(self) -> bool:
        return len(self.heats) > self.terms.matches

    @property
    def unfinished(self) -> list[Fixture]:
        return [each for heat in self.heats[-1:] for each in heat if each.places is None]

    def entrant(self, id: int) -> Entrant:
        return next(each for each in self.entrants if each.id == id)

    def has_been_seated(self, entrant: Entrant) -> bool:
        return any(entrant.id in each.entrants for heat in self.heats for each in heat)
