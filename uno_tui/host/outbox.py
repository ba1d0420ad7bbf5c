"""The packets that a host has made and not yet handed over for sending."""

from typing import NamedTuple

from uno_protocol.messages import ToGuest
from uno_protocol.sealing import SMALL_BYTES
from uno_tui.host.channels import GuestConnection, Handshake


class OutgoingPacket(NamedTuple):
    inbox: bytes
    packet: bytes
    route: int


class Outbox:
    def __init__(self) -> None:
        self._packets: list[OutgoingPacket] = []

    def welcome(self, handshake: Handshake, route: int) -> None:
        self._packets.append(OutgoingPacket(handshake.hello.inbox, handshake.welcome, route))

    def reply(
        self, handshake: Handshake, route: int, message: ToGuest, block: int = SMALL_BYTES
    ) -> None:
        """Seal a message on a handshake's channel, whether or not its guest has joined."""
        packet = handshake.channel.seal(message, block)
        self._packets.append(OutgoingPacket(handshake.hello.inbox, packet, route))

    def send(self, connection: GuestConnection, message: ToGuest, block: int = SMALL_BYTES) -> None:
        self.reply(connection.handshake, connection.route, message, block)

    def take(self) -> list[OutgoingPacket]:
        packets, self._packets = self._packets, []
        return packets
