"""From where a table can be reached, and the ways to get further."""

import os
from collections.abc import Sequence
from typing import get_args
from urllib.parse import urlsplit

from uno_protocol.address import Address
from uno_protocol.invite import Invite
from uno_protocol.reach import Reach, reach_of
from uno_tui.text.language import _, listed


def invite_reach(invite: Invite) -> Reach:
    """From how far away the furthest-reaching of an invite's brokers can be dialled."""
    return max((reach_of(each.host) for each in invite.brokers), key=get_args(Reach).index)


def link_reach(link: str) -> Reach:
    """From how far away a web link can be opened."""
    return reach_of(_host_of(link))


def _host_of(link: str) -> str:
    return urlsplit(link).hostname or ""


def _limit(reach: Reach) -> str:
    match reach:
        case "machine":
            return _("This address works only on this machine.")
        case "network":
            return _("This address works only on this network.")
        case "anywhere":
            return ""


def who_can_join(invite: Invite) -> str:
    if limit := _limit(invite_reach(invite)):
        return limit
    if all(each.user for each in invite.brokers):
        return _("Friends anywhere can use this invite, with the broker's password.")
    return _("Friends anywhere can use this invite.")


def door_limit(host: str, invite: Invite) -> str:
    """How far a door at `host` reaches, if that is limited and differs from the invite.

    A relay carries the invite anywhere, but a browser or ssh must reach the machine itself.
    """
    reach = reach_of(host)
    return "" if reach == invite_reach(invite) else _limit(reach)


def link_limit(link: str, invite: Invite) -> str:
    """The `door_limit` of the web door, by its link."""
    if link.startswith("http://") and link_reach(link) == "anywhere":
        return _(
            "From the internet, plain HTTP opens only if --web-url asks for it. "
            "Give that an https address."
        )
    return door_limit(_host_of(link), invite)


def connected_through(address: Address) -> str:
    return _("You are connected through {address}.", address=address)


def relay_consent(hosts: Sequence[str], is_shipped: bool) -> list[str]:
    """What a player agrees to by using relays on these servers, a paragraph each."""
    names = listed(hosts)
    if is_shipped:
        whose = _(
            "The game would go through {names}, a public test server of the Eclipse Mosquitto "
            "project. It is not ours, and it may be down.",
            names=names,
        )
    else:
        whose = _(
            "The game would go through {names}, which you named. It may be down.", names=names
        )
    return [
        whose,
        _(
            "It sees the players' addresses. Strangers there can see that a table exists, "
            "and can disturb it."
        ),
        _("Nobody without the invite can read or make a move."),
    ]


def login_warning() -> str | None:
    """A warning for a host in an SSH login, unless tmux or screen outlives that."""
    if "SSH_CONNECTION" not in os.environ or "TMUX" in os.environ or "STY" in os.environ:
        return None
    return _(
        "The table stops when this SSH login does. "
        "To avoid that, host in tmux, or use --headless as a service."
    )


def ways_out(port: int) -> list[tuple[str, list[str]]]:
    """Each way to reach friends elsewhere, with its commands."""
    return [
        (
            _("Meet on a public relay. Nobody needs a server or an open port."),
            ["uno-tui --host --relay"],
        ),
        (
            _("Host on a server that you can log in to. Friends need nothing but ssh."),
            ["uno-tui --host --ssh --advertise SERVER"],
        ),
        (
            _("Meet on a mosquitto that everyone can reach. You need no open port."),
            ["uno-tui --host --broker mqtts://USER@SERVER"],
        ),
        (
            _(
                "Lend this table a server's port. Its sshd needs “GatewayPorts clientspecified”, "
                "or the port opens on the server's loopback only."
            ),
            [
                f"ssh -N -R 0.0.0.0:{port}:127.0.0.1:{port} SERVER",
                f"uno-tui --host --port {port} --advertise SERVER",
            ],
        ),
        (
            _("Forward the port on your router, or use your address on a shared VPN."),
            [f"uno-tui --host --port {port} --advertise ADDRESS"],
        ),
    ]
