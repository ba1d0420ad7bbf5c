"""The page's address, who may ask for it, and whether a WebSocket was opened from it."""

from collections.abc import Mapping
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

_USUAL_PORTS = {"http": 80, "https": 443}
_PRIVATE = (
    *("127.0.0.0/8", "::1/128"),
    *("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7"),
    *("169.254.0.0/16", "fe80::/10"),
    "100.64.0.0/10",  # Tailscale and other VPNs
)
"""Listed here, since `is_private` lacks the last and has some that cross the internet."""


def direct_address(host: str, port: int) -> str:
    """Where guests find the page when no proxy stands in front of the door."""
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def crosses_the_internet(peer: str, headers: Mapping[str, str]) -> bool:
    """Whether a request came unencrypted from a public address, to the door or to its proxy."""
    peers = [peer]
    if headers.get("X-Forwarded-Proto") == "http" and "X-Forwarded-For" in headers:
        peers.append(headers["X-Forwarded-For"].rpartition(",")[2].strip())
    return not all(map(_is_private, peers))


def _is_private(peer: str) -> bool:
    try:
        ip = ip_address(peer)
    except ValueError:
        return False
    if isinstance(ip, IPv6Address):
        ip = ip.ipv4_mapped or ip
    return any(ip in ip_network(each) for each in _PRIVATE)


def is_own_origin(headers: Mapping[str, str], address: str) -> bool:
    """Whether the page that asks was served by this door, directly or at its public address.

    Only browsers send an origin, and only in a browser can another site act for a guest.
    """
    if (origin := headers.get("Origin")) is None:
        return True
    try:
        return urlsplit(origin).netloc == headers.get("Host") or _origin(origin) == _origin(address)
    except ValueError:
        return False


def _origin(url: str) -> tuple[str, bytes, int | None]:
    """As a browser would write it: the host in lower case and in ASCII."""
    parts = urlsplit(url)
    host = (parts.hostname or "").encode("idna")
    return parts.scheme, host, parts.port or _USUAL_PORTS.get(parts.scheme)
