"""The connections of one table: at most one for each member."""

from uno_tui.host.channels import Channels, GuestConnection, Handshake
from uno_tui.host.table import Table


class GuestConnections:
    def __init__(self, channels: Channels, table: Table) -> None:
        self.by_member: dict[int, GuestConnection] = {}
        self._channels, self._table = channels, table

    def connect(self, handshake: Handshake, route: int, member: int) -> GuestConnection:
        """Make a handshake the connection of a member who has none."""
        id, now = self._table.saved.id, self._table.now
        connection = self.by_member[member] = self._channels.connect(
            handshake, route, id, member, now
        )
        return connection

    def forget(self, connection: GuestConnection) -> None:
        self._channels.forget(connection)
        del self.by_member[connection.member]

    def forget_everyone(self) -> None:
        for connection in list(self.by_member.values()):
            self.forget(connection)
