"""This machine's addresses, found without dialling out, and listening on them."""

import errno
import os
import socket
from ipaddress import ip_address

import ifaddr

from uno_protocol.problem import Problem
from uno_protocol.reach import reach_of

_VIRTUAL = (
    *("docker", "br-", "veth", "virbr", "vboxnet", "vmnet", "cni", "podman"),
    *("hyper-v", "virtualbox", "vmware"),
)
"""How the names of adapters begin that lead only to this machine's containers and guests."""


def is_specific(bind: str | None) -> bool:
    """Whether a value of `--bind` is one address, rather than all of them."""
    return bind not in (None, "0.0.0.0", "::")


def own_address(before: str | None = None) -> str:
    """The address to put in an invite: the one by which this login arrived, or the likeliest.

    That which the invite had `before` comes first, unless this machine has since lost it.
    """

    def is_virtual(adapter: ifaddr.Adapter) -> bool:
        # On Windows `name` is a number, and `nice_name` the one that people read.
        return any(name.lower().startswith(_VIRTUAL) for name in (adapter.name, adapter.nice_name))

    ips = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    if before and before in (ip if isinstance(ip, str) else ip[0] for ip in ips):
        return before
    found = os.environ.get("SSH_CONNECTION", "").split()[2:3]
    for adapter in sorted(ifaddr.get_adapters(), key=is_virtual):
        hosts = [ip.ip for ip in adapter.ips if isinstance(ip.ip, str)]
        # WSL puts a private address on the loopback adapter, where nobody else can reach it.
        if "127.0.0.1" not in hosts and adapter.name.partition(":")[0] != "lo":
            found += hosts
    usable = (host for host in found if reach_of(host) != "machine" and "%" not in host)
    return next((host for host in usable if not host.startswith("169.254.")), "127.0.0.1")


def address_towards(host: str) -> str:
    """This machine's address on the way to another, which on a VPN is not its usual one."""
    try:
        family = socket.AF_INET6 if ip_address(host).version == 6 else socket.AF_INET
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((host, 9))  # For UDP this only looks the route up, and sends nothing.
            return str(probe.getsockname()[0])
    except (ValueError, OSError):
        return "127.0.0.1" if host == "localhost" else own_address()


def listen(
    bind: str | None, port: int, or_any: bool = False, flag: str = "--port"
) -> socket.socket:
    """Listen on an address, or with None on all. `or_any` settles for a free port if need be."""
    both = bind in (None, "::") and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if both or ":" in (bind or "") else socket.AF_INET
    try:
        return socket.create_server((bind or "", port), family=family, dualstack_ipv6=both)
    except OSError as error:
        # On Windows, Hyper-V reserves whole ranges of ports, which are then forbidden.
        if error.errno in (errno.EADDRINUSE, errno.EACCES) and or_any:
            return listen(bind, 0)
        if error.errno == errno.EADDRINUSE:
            raise Problem("port_in_use", port=port, flag=flag) from None
        if error.errno == errno.EACCES:
            raise Problem("port_forbidden", port=port, flag=flag) from None
        raise Problem("cannot_bind", address=bind) from None
