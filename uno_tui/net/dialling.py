"""Getting a TCP connection to a broker, directly or through the proxy in the environment."""

import asyncio
import socket
from http import HTTPStatus

from aiohappyeyeballs import start_connection

from uno_protocol.address import Address
from uno_protocol.problem import Problem

NO_DELAY = (socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
RESOLVE_S = 20.0
CONNECT_S = 6.0
_NEXT_ADDRESS_S = 0.25
"""A name's addresses are dialled this far apart, so that a silent one holds nothing up."""


async def dial(address: Address) -> socket.socket:
    """Connect, or raise the Problem that says why not. Only WebSockets go through a proxy."""
    proxy = proxy_for(address)
    connected = await (_through(proxy, address) if proxy else _directly(address))
    connected.setsockopt(*NO_DELAY)
    return connected


def proxy_for(address: Address) -> str | None:
    """The URL in `https_proxy` or its fellows, unless `no_proxy` names this address."""
    if address.path is None:
        return None
    from urllib.request import getproxies, proxy_bypass

    if proxy_bypass(str(address)):
        return None
    proxies = getproxies()
    schemes = ("https", "all") if address.tls else ("https", "http", "all")
    return next((proxies[scheme] for scheme in schemes if scheme in proxies), None)


async def _directly(address: Address) -> socket.socket:
    loop = asyncio.get_running_loop()
    try:
        async with asyncio.timeout(RESOLVE_S):
            found = await loop.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise Problem("unknown_host", host=address.host) from None
    try:
        async with asyncio.timeout(CONNECT_S):
            return await start_connection(found, happy_eyeballs_delay=_NEXT_ADDRESS_S)
    except OSError:
        raise Problem("nobody_there", address=address) from None


async def _through(url: str, address: Address) -> socket.socket:
    """The `websockets` library could do this, but refuses a proxy that answers in HTTP/1.0."""
    from python_socks import ProxyError
    from python_socks.async_.asyncio import Proxy

    scheme, _, rest = url.rpartition("://")
    try:
        proxy = Proxy.from_url(f"{scheme.removesuffix('h') or 'http'}://{rest}", rdns=True)
    except ValueError:
        raise Problem("bad_proxy") from None
    # The URL may hold a password, which no sentence may repeat.
    name = rest.rpartition("@")[2].rstrip("/")
    try:
        return await proxy.connect(address.host, address.port, timeout=RESOLVE_S)
    except ProxyError as refusal:
        if refusal.error_code == HTTPStatus.FORBIDDEN and address.port != 443:
            raise Problem("proxy_forbids_port", proxy=name, address=address) from None
        raise Problem("proxy_refused", proxy=name, address=address, detail=refusal) from None
    except OSError:
        raise Problem("no_proxy_there", proxy=name) from None
