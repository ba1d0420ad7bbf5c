"""Which password, and which certificate authority, goes with which broker.

Anyone can write an invite, so a password goes only to a broker that the player has named: in a
flag, in the environment beside the password, or by typing it at a prompt that names the broker.
"""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from uno_protocol.address import Address, read_host_port
from uno_protocol.invite import Invite
from uno_protocol.problem import BadInput, ProblemCode
from uno_protocol.reach import reach_of
from uno_tui.net.broker import Broker
from uno_tui.net.link import Link
from uno_tui.runtime.relays import is_shipped

LOGIN_PROBLEMS: tuple[ProblemCode, ...] = ("login_needed", "login_refused")


class Login(NamedTuple):
    """A user and a password, and the broker that they are for."""

    user: str
    password: str
    address: Address

    def __repr__(self) -> str:
        return f"Login({self.user!r})"

    def is_for(self, address: Address, from_invite: bool) -> bool:
        """Whether an address is this broker, or another port of it that wants a login.

        Any account on that machine can open a port, so an invite's must prove itself by TLS.
        """
        own = self.address
        if address.host != own.host or address.pin not in (None, own.pin):
            return False
        is_safe = address.tls or not (own.tls or from_invite)
        return address[:4] == own[:4] or (is_safe and bool(address.user))


class Credentials(NamedTuple):
    """What a player has given for the brokers of one table, for use at the match's next."""

    brokers: tuple[Broker, ...]
    ca_file: str | None
    detour: Address | None = None
    """The broker that `--broker` put in the invite's place."""

    def known_as(self, address: Address) -> Broker:
        """A broker that another peer has named. Only one that was known before gets the login."""
        same = (each for each in self.brokers if each.address[:4] == address[:4])
        return next(same, _without_login(address, self.ca_file))

    def ways_to(self, invite: Invite) -> list[Address]:
        named = [self.known_as(each).address for each in invite.brokers]
        return [*named, self.detour] if self.detour and self.detour not in named else named

    def link_to(self, address: Address) -> Link:
        from uno_tui.net.mqtt import MqttLink

        return MqttLink(self.known_as(address))

    @property
    def login(self) -> Login | None:
        for each in self.brokers:
            if each.address.user and each.password:
                return Login(each.address.user, each.password, each.address)
        return None


def brokers_at(
    addresses: Sequence[Address],
    ca_file: str | None,
    typed: Login | None,
    from_invite: bool = False,
) -> list[Broker]:
    """Add this machine's credentials to addresses that the player named, or that an invite did."""
    logins = [*filter(None, [typed]), *_logins_in_environment(addresses, from_invite)]

    def broker_at(address: Address) -> Broker:
        if is_shipped(address):
            return _without_login(address, ca_file)
        for login in logins:
            if login.is_for(address, from_invite):
                user = login.user if login is typed else address.user
                return Broker(address._replace(user=user), login.password, ca_file)
        return Broker(address, None, ca_file)

    return list(map(broker_at, addresses))


def _without_login(address: Address, ca_file: str | None) -> Broker:
    return Broker(address._replace(user=None), None, ca_file, is_public=is_shipped(address))


def _logins_in_environment(addresses: Sequence[Address], from_invite: bool) -> Iterator[Login]:
    if password := os.environ.get("UNO_TUI_BROKER_PASSWORD"):
        wanting = [each for each in addresses if each.user]
        for address in _named_in_environment(wanting) if from_invite else wanting:
            yield Login(address.user or "", password, address)


def _named_in_environment(addresses: Sequence[Address]) -> Iterator[Address]:
    """For each `HOST[:PORT]`, the first address there that is not in clear over a network."""
    private = [each for each in addresses if each.tls or reach_of(each.host) == "machine"]
    for name in os.environ.get("UNO_TUI_BROKER_HOST", "").replace(",", " ").split():
        try:
            host, port = read_host_port(name)
        except BadInput:
            raise BadInput("bad_broker_host") from None
        there = [each for each in private if each.host == host and port in (None, each.port)]
        yield from there[:1]
