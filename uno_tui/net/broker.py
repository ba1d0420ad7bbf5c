"""A broker to connect to: its address, and what this machine adds to log in and to trust it."""

import ssl
from dataclasses import dataclass, field

import truststore

from uno_protocol.address import Address
from uno_protocol.problem import BadInput


@dataclass(frozen=True)
class Broker:
    address: Address
    password: str | None = field(default=None, repr=False)
    ca_file: str | None = None
    """A private certificate authority, trusted in place of the system's."""
    is_public: bool = False
    """The system's authorities count as well, since `ca_file` may be meant for another broker."""

    def tls_context(self) -> ssl.SSLContext:
        """A context that verifies the broker's certificate and name."""
        kind = ssl.SSLContext if self.ca_file and not self.is_public else truststore.SSLContext
        context = kind(ssl.PROTOCOL_TLS_CLIENT)
        try:
            if self.ca_file:
                context.load_verify_locations(self.ca_file)
        except OSError:
            raise BadInput("bad_ca_file", path=self.ca_file) from None
        return context
