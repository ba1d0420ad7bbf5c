"""Where a broker is."""

import re
from typing import NamedTuple

from uno_protocol.problem import BadInput

_HOST_PORT = re.compile(
    r"(?:\[(?P<v6>[0-9a-f:.]{2,45})\]|(?P<name>(?:[\w-]{1,63}\.){0,30}[\w-]{1,63}\.?))"
    r"(?::(?P<port>[0-9]{1,5}))?"
)
_URL = re.compile(r"(?:(?P<scheme>[a-z]+)://)?(?:(?P<user>.*)@)?(?P<place>[^@/]*)/?", re.IGNORECASE)


class Address(NamedTuple):
    host: str
    port: int
    tls: bool = False

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def read_host_port(text: str) -> tuple[str, int | None]:
    """`HOST[:PORT]`, with an IPv6 address in brackets if a port follows."""
    bare_v6 = text.count(":") > 1 and not text.startswith("[")
    found = _HOST_PORT.fullmatch((f"[{text}]" if bare_v6 else text).lower())
    port = int(found["port"]) if found and found["port"] else None
    if not found or not (port is None or 0 < port < 2**16):
        raise BadInput("bad_address", address=text)
    return found["v6"] or found["name"], port


def read_broker(url: str) -> tuple[Address, str | None]:
    """`mqtt[s]://[USER@]HOST[:PORT]` gives the address and the user."""
    found = _URL.fullmatch(url.strip())
    if found and ":" in (found["user"] or ""):
        raise BadInput("password_in_url")
    scheme = (found["scheme"] or "mqtt").lower() if found else None
    if not found or scheme not in ("mqtt", "mqtts"):
        raise BadInput("bad_broker")
    host, port = read_host_port(found["place"])
    tls = scheme == "mqtts"
    return Address(host, port or (8883 if tls else 1883), tls), found["user"] or None
