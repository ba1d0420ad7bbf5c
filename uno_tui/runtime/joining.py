"""Which password, and which certificate authority, goes with which broker."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from uno_protocol.address import Address
from uno_protocol.invite import Invite
from uno_protocol.problem import ProblemCode
from uno_protocol.reach import reach_of
from uno_tui.net.broker import PASSWORD_VARIABLE, Broker
from uno_tui.net.link import Link
from uno_tui.runtime.relays import is_shipped

LOGIN_PROBLEMS: tuple[ProblemCode, ...] = ("login_needed", "login_refused")


class Login(NamedTuple):
    """A user and a password that the player has just typed."""

    user: str
    password: str
    address: Address | None = None
    """The broker that asked for them. None stands for the first that names a user."""

    def __repr__(self) -> str:
        return f"Login({self.user!r})"


class Credentials(NamedTuple):
    """What a player has given for the brokers of one table, for use at the match's next."""

    brokers: tuple[Broker, ...]
    ca_file: str | None
    detour: Address | None = None
    """The broker that `--broker` put in the invite's place."""

    def known_as(self, address: Address) -> Broker:
        """A broker that another peer has named. Only one that was known before gets the login."""
        same = (each for each in self.brokers if each.address[:4] == address[:4])
        ca_file = None if is_shipped(address) else self.ca_file
        return next(same, Broker(address._replace(user=None), None, ca_file))

    def ways_to(self, invite: Invite) -> list[Address]:
        named = [self.known_as(each).address for each in invite.brokers]
        return [*named, self.detour] if self.detour and self.detour not in named else named

    def link_to(self, address: Address) -> Link:
        from uno_tui.net.mqtt import MqttLink

        return MqttLink(self.known_as(address))

    @property
    def login(self) -> Login | None:
        known = (each for each in self.brokers if each.address.user and each.password)
        logins = (
            Login(each.address.user or "", each.password or "", each.address) for each in known
        )
        return next(logins, None)


def brokers_at(
    addresses: Sequence[Address],
    ca_file: str | None,
    login: Login | None,
    from_invite: bool = False,
) -> list[Broker]:
    """Add this machine's credentials to some addresses.

    A typed login goes only to the server that asked for it. The password in the environment goes
    to any broker that names a user, but on an invite's word alone never in clear over a network.
    """
    if login and login.address is None:
        login = login._replace(
            address=next((each for each in addresses if each.user), addresses[0])
        )
    return [_broker_at(address, ca_file, login, from_invite) for address in addresses]


def _broker_at(
    address: Address, ca_file: str | None, login: Login | None, from_invite: bool
) -> Broker:
    if is_shipped(address):
        return Broker(address._replace(user=None))
    if login and login.address and _is_same_server(address, login.address):
        return Broker(address._replace(user=login.user), login.password, ca_file)
    is_safe = address.tls or reach_of(address.host) == "machine" or not from_invite
    password = os.environ.get(PASSWORD_VARIABLE) if address.user and is_safe else None
    return Broker(address, password, ca_file)


def _is_same_server(address: Address, asker: Address) -> bool:
    """Another port of the asker's host counts if it wants a login too, and is no less private."""
    other_port = address.host == asker.host and bool(address.user) and address.tls >= asker.tls
    return address[:4] == asker[:4] or other_port
