"""The page's address, and whether a WebSocket was opened from it."""

from collections.abc import Mapping
from urllib.parse import urlsplit

_USUAL_PORTS = {"http": 80, "https": 443}


def direct_address(host: str, port: int) -> str:
    """Where guests find the page when no proxy stands in front of the door."""
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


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
