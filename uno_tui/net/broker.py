"""A broker to connect to: its address, and what this machine adds to log in and to trust it."""

import ssl
from dataclasses import dataclass, field

from uno_protocol.address import Address
from uno_protocol.problem import BadInput


@dataclass(frozen=True)
class Broker:
    address: Address
    password: str | None = field(default=None, repr=False)
    ca_file: str | None = None
    """A private certificate authority, trusted in place of the system's."""

    def tls_context(self) -> ssl.SSLContext:
        """A context that verifies the broker's certificate and name."""
        try:
            context = ssl.create_default_context(cafile=self.ca_file)
        except OSError:
            raise BadInput("bad_ca_file", path=self.ca_file) from None
        # Python 3.13 refuses an authority with no key usage, as mosquitto's manual makes them.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        return context
