"""What the controller asks of the player's own process, and not over the wire."""

from typing import Literal, NamedTuple

from uno_protocol.club_queries import ClubQuery
from uno_protocol.requests import Request


class AddRelays(NamedTuple):
    """A request to the player's own table: listen on these relays too."""

    urls: tuple[str, ...]


class SetDoor(NamedTuple):
    """A request to the player's own table: open a door, or close it."""

    door: Literal["ssh", "web"]
    is_open: bool


class AcceptTable(NamedTuple):
    """A request to the player's own machine: take the chance to host, on these relays if any."""

    relays: tuple[str, ...] = ()


class GoTo(NamedTuple):
    """A request to the player's own client: go to another place in the club."""

    table: int | None
    """A table's id, HALL, or None for the quickest way into a game."""
    watch: bool = False


AnyRequest = Request | ClubQuery | AddRelays | SetDoor | AcceptTable | GoTo
