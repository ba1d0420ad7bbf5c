"""What the door and a guest's process tell each other."""

from msgspec import Struct

from uno_tui.net.broker import Broker

EXPLAINED = 3
"""The exit status of a process that has told its guest why it ends."""


class Ticket(Struct, frozen=True):
    """All that a guest's process needs to join the table.

    It is the first line, as JSON, on a socket that the process inherits. A second line, if one
    comes, is a `Dismissal`. The process sends its log back on the same socket.
    """

    code: str
    broker: Broker
    seat_key: bytes
    name: str | None
    """None for a newcomer, who is asked for one."""
    way_back: str
    """The ssh command with the guest's personal token."""
    plain: bool = False
    """Whether to play in plain mode. Standard input and output may then be pipes."""
    environment: dict[str, str] = {}
    """The guest's terminal and locale."""

    def __repr__(self) -> str:
        return "Ticket(...)"
