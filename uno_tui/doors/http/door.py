"""Opening and closing a table's web door, and deciding who comes in by it."""

import asyncio
import logging
import socket
from contextlib import suppress
from functools import partial
from typing import cast

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from uno_protocol.text import plain
from uno_tui.controller.situation import Door
from uno_tui.doors.admission import Admission
from uno_tui.doors.http.addresses import direct_address, is_own_origin
from uno_tui.doors.http.connection import MESSAGE_BYTES, PageConnection
from uno_tui.doors.http.guest import WebGuest, end_message
from uno_tui.doors.pending import PENDING_S, Progress
from uno_tui.doors.tokens import SeatClaim
from uno_tui.net.addresses import listen
from uno_tui.runtime.hosting.place import Place
from uno_tui.text.language import Locale, using
from uno_tui.web import site
from uno_tui.web.messages import Hello, read_hello

DEFAULT_PORT = 8661
_PING_S = 10.0
_HANG_UP_S = 1.0

_logger = logging.getLogger(__name__)
# websockets would log every stray connection, and messages, which hold tokens and hands.
_silent = logging.Logger("websockets", logging.CRITICAL + 1)


class WebDoor:
    """The HTTP and WebSocket server of one table."""

    def __init__(self, place: Place, port: int, address: str) -> None:
        self._place, self._address = place, address
        self._admission = Admission[WebGuest](place)
        self.port = port
        self.link = f"{address}#{self._admission.tokens.table}"
        """The link that the host passes on."""

    async def serve(self, listening: socket.socket) -> None:
        connection = partial(PageConnection, self._admission.pending)
        self._server = await serve(
            self._receive_page,
            sock=listening,
            process_request=self._route,
            create_connection=cast(type[ServerConnection], connection),
            # Compressed, a message's length would depend on the cards in it.
            compression=None,
            max_size=MESSAGE_BYTES,
            open_timeout=PENDING_S,
            ping_interval=_PING_S,
            ping_timeout=_PING_S,
            close_timeout=_HANG_UP_S,
            server_header=None,
            logger=_silent,
        )

    async def close(self) -> None:
        """Stop listening, and return once every page has been told."""
        # If the table has ended for good, the host's farewell is on its way to each client.
        await asyncio.sleep(0)
        self._server.close(close_connections=False)
        self._admission.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._server.wait_closed(), 2 * _HANG_UP_S)
        for connection in self._server.connections:
            connection.transport.abort()

    def _route(self, connection: ServerConnection, request: Request) -> Response | None:
        assert isinstance(connection, PageConnection)
        self._admission.pending.advance(connection, Progress.HANDSHAKING)
        return None if site.name_asked_for(request) == "socket" else site.respond(request)

    async def _receive_page(self, connection: ServerConnection) -> None:
        assert isinstance(connection, PageConnection) and connection.request
        with suppress(ConnectionClosed):
            hello = read_hello(await connection.recv())
            claim = self._claim_of(hello)
            if not is_own_origin(connection.request.headers, self._address):
                await _send_away(connection, hello, "wrong_origin")
            elif claim is None:
                await _send_away(connection, hello, "wrong_link")
            elif refusal := self._admission.refusal(claim):
                await _send_away(connection, hello, refusal)
            elif hello.unasked and self._is_played_elsewhere(claim, hello.page):
                await _send_away(connection, hello, "replaced")
            else:
                await self._let_in(connection, hello, claim)

    def _claim_of(self, hello: Hello) -> SeatClaim | None:
        tokens = self._admission.tokens
        if tokens.opens_table(hello.token):
            return tokens.of_personal(hello.seat) or tokens.fresh()
        return tokens.of_personal(hello.token)

    def _is_played_elsewhere(self, claim: SeatClaim, page: str) -> bool:
        """A phone that wakes up must not take the seat from the laptop that has it now."""
        inside = self._admission.inside.items()
        return any(its_claim == claim and guest.page != page for guest, its_claim in inside)

    async def _let_in(self, connection: PageConnection, hello: Hello, claim: SeatClaim) -> None:
        # Behind a tunnel, only the page knows the address that works. It is shown to nobody else.
        address = plain(hello.address) or self._address
        door = Door("web", f"{address}#{claim.token}", f"{address}#{self._admission.tokens.table}")
        guest = WebGuest(self._place, connection, hello, claim)
        self._admission.pending.discard(connection)
        self._admission.enter(guest, claim)
        try:
            await guest.run(door)
        except ConnectionClosed:
            pass
        except Exception:
            # A bug in one guest's game must not stop the table.
            _logger.exception("A web guest's game failed")
            await _send_away(connection, hello, "stopped")
        finally:
            self._admission.leave(guest)


async def _send_away(connection: PageConnection, hello: Hello, why: str) -> None:
    with using(Locale(hello.settings().language)):
        await connection.tell(end_message(why))


async def open_web_door(place: Place) -> WebDoor:
    """Listen where the table's network options say."""
    options = place.config.network
    assert options is not None and place.network is not None
    port = DEFAULT_PORT if options.web_port is None else options.web_port
    listening = listen(options.bind, port, or_any=options.web_port is None, flag="--web")
    port = listening.getsockname()[1]
    door = WebDoor(place, port, options.web_url or direct_address(place.network.own_host, port))
    await door.serve(listening)
    return door
