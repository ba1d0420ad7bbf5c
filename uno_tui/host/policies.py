"""How a table behaves where that depends on who runs it. They are part of the store's format."""

from typing import Literal

from msgspec import Struct


class Policies(Struct, frozen=True):
    host_at_screen: bool
    """The table belongs to the host's own screen: it waits for them, and no guest inherits it."""
    rematch: Literal["never", "on_request", "by_itself"]
    """What follows a match. A table that starts by itself also clears itself when deserted."""


WITH_SCREEN = Policies(host_at_screen=True, rematch="on_request")
ONE_MATCH = Policies(host_at_screen=False, rematch="never")
UNATTENDED = Policies(host_at_screen=False, rematch="by_itself")


def policies_beside(first: Policies) -> Policies:
    """Those of a club's other tables, which never belong to the host's screen."""
    return ONE_MATCH if first.rematch == "never" else UNATTENDED
