"""A broker to connect to, and finding out why that does not work."""

import asyncio
import socket
import ssl
from dataclasses import dataclass, field

from uno_protocol.address import Address
from uno_protocol.problem import BadInput, Problem

PASSWORD_VARIABLE = "UNO_TUI_BROKER_PASSWORD"
CONNECT_S = 3.0
_SECOND_LOOK_S = 0.8
_MISNAMED = (62, 64)  # OpenSSL's codes for a host name, and an IP address, that do not match.


@dataclass(frozen=True)
class Broker:
    address: Address
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    ca_file: str | None = None

    def tls_context(self) -> ssl.SSLContext | None:
        if not self.address.tls:
            return None
        try:
            return ssl.create_default_context(cafile=self.ca_file)
        except OSError:
            raise BadInput("bad_ca_file", path=self.ca_file) from None


async def reach(address: Address, tls: ssl.SSLContext | None) -> None:
    """Try the address first, since paho dials in a thread that cannot be cancelled."""
    answered = False
    try:
        async with asyncio.timeout(CONNECT_S):
            _, writer = await asyncio.open_connection(address.host, address.port)
            answered = True
            try:
                if tls:
                    await writer.start_tls(tls, server_hostname=address.host)
            finally:
                writer.transport.abort()
    except ssl.SSLCertVerificationError as error:
        code = "misnamed_certificate" if error.verify_code in _MISNAMED else "untrusted_certificate"
        raise Problem(code, address=address, detail=error.verify_message) from None
    except (socket.gaierror, UnicodeError):
        raise Problem("unknown_host", host=address.host) from None
    except OSError:
        raise Problem("tls_not_spoken" if answered else "nobody_there", address=address) from None


async def speaks_tls(address: Address) -> bool:
    try:
        await asyncio.wait_for(
            reach(address, ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)), _SECOND_LOOK_S
        )
    except TimeoutError:
        return False
    except Problem as problem:
        return problem.code.endswith("_certificate")
    return True
