"""From how far away an address can be dialled."""

from ipaddress import ip_address
from typing import Literal, get_args

Reach = Literal["machine", "network", "anywhere"]


def reach_of(host: str) -> Reach:
    """From how far away an address can be dialled, as far as its look tells."""
    try:
        ip = ip_address(host)
    except ValueError:
        if host == "localhost":
            return "machine"
        return "network" if "." not in host or host.endswith((".local", ".lan")) else "anywhere"
    return "machine" if ip.is_loopback else "anywhere" if ip.is_global else "network"


def reaches(reach: Reach, needed: Reach) -> bool:
    """Whether an address of one reach can be dialled from as far away as one of another."""
    return get_args(Reach).index(reach) >= get_args(Reach).index(needed)
