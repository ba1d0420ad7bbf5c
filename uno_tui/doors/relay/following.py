"""A page's side of a takeover. Its client ends with this host, so the page is told where to go."""

from collections.abc import Callable
from contextlib import suppress

from uno_protocol.invite import read_invite
from uno_protocol.messages import FetchRoster, Moved, RosterUpdate
from uno_protocol.problem import BadInput, Problem
from uno_protocol.takeover import Standby
from uno_tui.client.client import Client
from uno_tui.doors.relay.messages import Heirs, MovedTo


class PageTakeover:
    """Has a client follow the match, without offering to host it. Call `step` before its flush."""

    def __init__(self, client: Client, tell: Callable[[Heirs | MovedTo], None]) -> None:
        self._client, self._tell = client, tell
        self._roster_number = 0
        self._told: Heirs | None = None
        client.standby = Standby()

    def step(self, _now: float) -> None:
        client = self._client
        for message in client.take_takeover_messages():
            with suppress(BadInput):
                self._hear(message)
        number = client.table.roster if client.joined and client.table else 0
        client.also_owed = [] if number in (0, self._roster_number) else [FetchRoster(number)]

    def _hear(self, message: object) -> None:
        match message:
            case RosterUpdate(number, roster):
                self._roster_number = number
                if (heirs := Heirs(tuple(each.code for each in roster.invites))) != self._told:
                    self._told = heirs
                    self._tell(heirs)
            case Moved(invite):
                self._tell(MovedTo(read_invite(invite).code))
                self._client.farewell = Problem("table_is_moving")
