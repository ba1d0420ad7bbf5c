"""The brokers that a hosted table listens on, and the addresses by which guests reach them."""

import dataclasses
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from msgspec.structs import replace

from uno_protocol.address import Address, read_broker, read_host_port
from uno_protocol.decks import DECKS
from uno_protocol.invite import DEFAULT_PORT
from uno_protocol.limits import MAX_SEATS
from uno_protocol.problem import Problem, ProblemCode
from uno_protocol.sealing import packet_bytes, update_bytes
from uno_tui.net.addresses import is_specific, listen, own_address
from uno_tui.net.broker import Broker
from uno_tui.net.mqtt import MqttLink
from uno_tui.net.routes import Routes, trouble_of
from uno_tui.runtime.hosting.table_config import NetworkOptions
from uno_tui.runtime.joining import LOGIN_PROBLEMS, Credentials, Login, brokers_at
from uno_tui.runtime.relays import is_shipped

if TYPE_CHECKING:
    from uno_tui.net.embedded import EmbeddedBroker

_LARGEST_UPDATE = max(update_bytes(MAX_SEATS, deck) for deck in DECKS)
_NEEDED_BYTES = packet_bytes(_LARGEST_UPDATE)
_PINS_S = 3.0


class HostNetwork:
    """A table's own broker, which is the embedded one or `--broker`, and its relays."""

    def __init__(
        self,
        options: NetworkOptions,
        routes: Routes,
        login: Login | None,
        host_before: str | None,
        more_guests: int,
    ) -> None:
        """A table that is reopened keeps its invite's address `host_before`, if it still can."""
        self.options, self.login = options, login
        self.embedded: EmbeddedBroker | None = None
        self.relays: list[MqttLink] = []
        self._routes, self._host_before = routes, host_before
        if options.broker:
            (self.broker,) = brokers_at([read_broker(options.broker)], options.ca_file, login)
            """As it is reached from this machine."""
            self.options = replace(options, broker=self.broker.address.url)
            self.link = MqttLink(self.broker, needed_bytes=_NEEDED_BYTES)
            return
        from uno_tui.net import embedded  # Only a host that needs amqtt pays for it.

        bind, port = options.bind, DEFAULT_PORT if options.port is None else options.port
        listening = listen(bind, port, or_any=options.port is None)
        self.embedded = embedded.EmbeddedBroker(listening, more_guests)
        self.options = replace(options, port=self.embedded.port)
        near = bind if bind and is_specific(bind) else "127.0.0.1"
        self.broker = Broker(Address(near, self.embedded.port))
        self.link = MqttLink(self.broker, id_prefix=self.embedded.host_prefix)

    async def open(self, waits_for_relays: bool) -> None:
        """Connect, or raise a Problem. With `waits_for_relays`, those that are down are no bar."""
        if self.embedded:
            await self.embedded.start()
        await self._routes.add([self.link])
        if trouble := self.link.trouble:
            absent = trouble.code == "nobody_there"
            raise Problem("no_broker_there", **trouble.fields) if absent else trouble
        if self.options.relays:
            await self._dial_relays(self.options.relays)
        if (trouble := self.relay_trouble) and (
            trouble.code in LOGIN_PROBLEMS or not waits_for_relays
        ):
            raise trouble

    async def add_relays(self, urls: Sequence[str]) -> None:
        """Listen on relays too. If none of them answers, raise a Problem and stay as before."""
        first_route = len(self._routes.links)
        try:
            await self._dial_relays(urls)
            if trouble := self.relay_trouble:
                raise trouble
        except BaseException:
            self.relays = []
            await self._routes.close(first_route)
            raise
        self.options = replace(self.options, relays=tuple(urls))

    async def _dial_relays(self, urls: Sequence[str]) -> None:
        pins = self.options.pins if urls == self.options.relays else ()
        addresses = [
            read_broker(url)._replace(pin=pin) for url, pin in zip_longest(urls, pins[: len(urls)])
        ]
        brokers = brokers_at(addresses, self.options.ca_file, self.login, from_invite=bool(pins))
        self.relays = [MqttLink(broker, needed_bytes=_NEEDED_BYTES) for broker in brokers]
        await self._routes.add(self.relays)
        if any(address.tls and not (address.pin or is_shipped(address)) for address in addresses):
            # The invite can pin only the keys that have been seen.
            await self._routes.wait_for_the_rest(_PINS_S)

    @property
    def relay_trouble(self) -> Problem | None:
        """Why no relay is up, if there are relays and none is."""
        if (trouble := trouble_of(self.relays)) is None or trouble.code in LOGIN_PROBLEMS:
            return trouble
        return relay_down(self.relays[0].address, trouble, "relay_down")

    @property
    def invite_addresses(self) -> list[Address]:
        """What the invite names. With relays, this machine is named only if `--advertise` asks."""
        relays = [
            # The shipped relay has a public certificate, whose key changes every few months.
            link.address._replace(pin=None) if is_shipped(link.address) else link.address
            for link in self.relays
        ]
        if not self.embedded:
            return [self.direct_address, *relays]
        return [*relays, self.direct_address] if self.options.advertise or not relays else relays

    @property
    def credentials(self) -> Credentials:
        """What this host has for its brokers, with the pins that it has seen."""
        links = [self.link, *self.relays]
        brokers = tuple(dataclasses.replace(link.broker, address=link.address) for link in links)
        return Credentials(brokers, self.options.ca_file)

    @property
    def outlasts_host(self) -> bool:
        """Whether the invite's first broker stays up when this process ends."""
        return bool(self.relays) or self.embedded is None

    @property
    def direct_address(self) -> Address:
        """The table's own broker, as guests dial it."""
        address = self.link.address
        if self.options.advertise:
            host, port = read_host_port(self.options.advertise)
            return address._replace(host=host, port=port or address.port)
        return address._replace(host=self.own_host) if self.embedded else address

    @property
    def own_host(self) -> str:
        """This machine's name or address, for a door or the embedded broker."""
        options = self.options
        if options.advertise:
            return read_host_port(options.advertise)[0]
        if options.bind and is_specific(options.bind):
            return options.bind
        return own_address(self._host_before if self.embedded else None)


def relay_down(address: Address, trouble: Problem, code: ProblemCode) -> Problem:
    """A relay's trouble as its host is told it. The usual sentences are meant for guests."""
    silent = trouble.code in ("nobody_there", "broker_lost", "still_connecting")
    cause = Problem("no_answer") if silent else trouble
    return Problem(code, address=address, cause=cause)
