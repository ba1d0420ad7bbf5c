"""A stream of bytes to a broker, over TCP or a WebSocket, with TLS where the address has it."""

import asyncio
import logging
import socket
import ssl
import time
import warnings
from typing import NamedTuple, Protocol

from uno_protocol.address import Address
from uno_protocol.invite import pin_of
from uno_protocol.problem import Problem, ProblemCode
from uno_tui.net.dialling import dial

ANSWER_S = 6.0
"""The wait for each answer of a broker's, until its round trip is known to need more."""
_CERTIFICATE_FAULTS: dict[int, ProblemCode] = {
    # The codes of OpenSSL, then of Windows, then of macOS.
    **dict.fromkeys((62, 64, 0x800B010F, -67602), "misnamed_certificate"),
    **dict.fromkeys((9, 10, 0x800B0101, -67818, -67819), "expired_certificate"),
}

_log = logging.getLogger(__name__)


class Reader(Protocol):
    async def readexactly(self, n: int) -> bytes:
        """Raises EOFError or OSError if the stream ends first."""


class Writer(Protocol):
    @property
    def transport(self) -> asyncio.WriteTransport: ...

    def write(self, data: bytes) -> None: ...


class Stream(NamedTuple):
    reader: Reader
    writer: Writer
    opening_s: float
    """How long the connection took, which is at least one round trip."""

    @property
    def pin(self) -> str | None:
        """The pin of the key that the broker showed, if there is TLS."""
        if (tls := self.writer.transport.get_extra_info("ssl_object")) is None:
            return None
        from cryptography import x509
        from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

        # It warns of what is no concern of a pin's, such as a serial number of 0.
        with warnings.catch_warnings(action="ignore"):
            key = x509.load_der_x509_certificate(tls.getpeercert(binary_form=True)).public_key()
        return pin_of(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo))

    @property
    def is_closing(self) -> bool:
        return self.writer.transport.is_closing()

    def abort(self) -> None:
        self.writer.transport.abort()


async def open_trusted(address: Address, verifying: ssl.SSLContext | None) -> Stream:
    """Open a stream on which a password is safe: the key is the pinned one, or else verifies."""
    if not (address.tls and address.pin):
        return await _open(address, verifying)
    stream = await open_unverified(address)
    if stream.pin == address.pin:
        return stream
    stream.abort()
    try:
        return await _open(address, verifying)
    except Problem as problem:
        if problem.code in ("untrusted_certificate", "misnamed_certificate"):
            raise Problem("wrong_broker_key", address=address) from None
        raise


async def open_unverified(address: Address) -> Stream:
    """Open a stream to whoever answers."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return await _open(address, context if address.tls else None)


async def _open(address: Address, tls: ssl.SSLContext | None) -> Stream:
    began = time.monotonic()
    connected = await dial(address)
    try:
        async with asyncio.timeout(2 * ANSWER_S):
            reader, writer = await _start(connected, address, tls)
    except ssl.SSLCertVerificationError as error:
        code = _CERTIFICATE_FAULTS.get(error.verify_code, "untrusted_certificate")
        raise Problem(code, address=address, detail=error.verify_message) from None
    except (OSError, EOFError) as error:
        _log.debug("No stream to %s", address, exc_info=error)
        raise Problem("not_a_broker", address=address) from None
    return Stream(reader, writer, time.monotonic() - began)


async def _start(
    connected: socket.socket, address: Address, tls: ssl.SSLContext | None
) -> tuple[Reader, Writer]:
    name = address.host if tls else None
    if address.path is None:
        return await asyncio.open_connection(sock=connected, ssl=tls, server_hostname=name)
    from uno_tui.net.websocket import open_websocket

    websocket = await open_websocket(connected, address, tls)
    return websocket, websocket
