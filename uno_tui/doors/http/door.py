"""Opening and closing a table's web door, and deciding who comes in by it."""

import asyncio
import logging
import os
import socket
from contextlib import suppress
from http import HTTPStatus
from typing import cast

from aiohttp import web

from uno_protocol.page_channel import PAGE_VERSION
from uno_protocol.text import plain
from uno_tui.client.identity import Identity
from uno_tui.club.tokens import SeatClaim
from uno_tui.controller.situation import Door
from uno_tui.doors.http import files
from uno_tui.doors.http.addresses import crosses_the_internet, direct_address, is_own_origin
from uno_tui.doors.http.connection import HANG_UP_S, LimitedConnection, PageSocket
from uno_tui.doors.pages import PageGuests
from uno_tui.doors.pending import Progress
from uno_tui.net.addresses import listen
from uno_tui.runtime.hosting.place import Place
from uno_tui.runtime.playing.guest import Guest
from uno_tui.text.language import Locale, using
from uno_tui.text.web import needs_https
from uno_tui.web.messages import EarlierTokens, Hello, Seat, TableToken, end_message, read_hello

DEFAULT_PORT = 8661

# aiohttp would log every stray request with its path, which may hold a token.
_silent = logging.Logger("aiohttp", logging.CRITICAL + 1)


class WebDoor:
    """The HTTP and WebSocket server of one place."""

    def __init__(self, place: Place, port: int, web_url: str | None) -> None:
        assert place.network is not None
        self._address = web_url or direct_address(place.network.own_host, port)
        self._serves_anyone = bool(web_url and web_url.startswith("http://"))
        self._guests = PageGuests(place)
        self._admission = self._guests.admission
        self._sockets: dict[PageSocket, asyncio.Task[None]] = {}
        self.port = port
        self.link = f"{self._address}#{self._admission.tokens.table}"
        """The link that the host passes on."""

    async def serve(self, listening: socket.socket) -> None:
        http = web.Server(self._answer, logger=_silent, access_log=None, auto_decompress=False)
        self._server = await asyncio.get_running_loop().create_server(
            lambda: LimitedConnection(http(), self._admission.pending), sock=listening
        )

    async def close(self) -> None:
        """Stop listening, and return once every page has been told."""
        # If the table has ended for good, the host's farewell is on its way to each client.
        await asyncio.sleep(0)
        self._server.close()
        self._admission.close()
        for page in self._sockets:
            page.connection.abort_in(2 * HANG_UP_S)
        await asyncio.gather(*self._sockets.values())

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.transport is None:
            raise ConnectionResetError
        connection = cast(LimitedConnection, request.transport.get_protocol())
        self._admission.pending.advance(connection, Progress.HANDSHAKING)
        if not self._serves_anyone and crosses_the_internet(request.remote or "", request.headers):
            return files.sentence(request, HTTPStatus.FORBIDDEN, needs_https)
        page = PageSocket(connection)
        if request.url.name != "socket" or not page.response.can_prepare(request):
            return files.answer(request)
        await page.response.prepare(request)
        serving = asyncio.create_task(
            self._serve_page(page, is_own_origin(request.headers, self._address))
        )
        self._sockets[page] = serving
        try:
            await serving
        finally:
            del self._sockets[page]
        return page.response

    async def _serve_page(self, page: PageSocket, is_own: bool) -> None:
        hello = read_hello(await anext(page.messages(), ""))
        with suppress(ConnectionError), using(Locale(hello.settings().language)):
            if not is_own:
                await page.send(end_message("wrong_origin"))
            elif hello.version != PAGE_VERSION:
                await page.send(end_message("stale_page"))
            else:
                await self._judge(page, hello)
        await page.close()

    async def _judge(self, page: PageSocket, hello: Hello) -> None:
        tokens = self._admission.tokens
        in_link, kept = tokens.of_personal(hello.token), tokens.of_personal(hello.seat)
        if in_link and tokens.admits(hello.token):
            await self._admit(page, hello, in_link)
        elif tokens.opens_table(hello.token):
            claim = kept or await self._claim_from_before(page) or tokens.fresh(os.urandom)
            await self._admit(page, hello, claim)
        elif tokens.replaced and (known := in_link or kept):
            # Kept in this browser, it will be found when the new link is opened there.
            await page.send(TableToken(tokens.replaced[0]))
            await page.send(Seat(known.token, hello.name))
            await page.send(end_message("old_link"))
        else:
            await page.send(end_message("wrong_link"))

    async def _claim_from_before(self, page: PageSocket) -> SeatClaim | None:
        """What a browser has kept under a link that the club has since replaced."""
        if not (tokens := self._admission.tokens).replaced:
            return None
        await page.send(EarlierTokens(tokens.replaced[::-1]))
        return tokens.of_personal(read_hello(await anext(page.messages(), "")).seat)

    async def _admit(self, page: PageSocket, hello: Hello, claim: SeatClaim) -> None:
        self._admission.add_device(claim, claim)
        if refusal := self._guests.refusal(hello, claim):
            await page.send(end_message(refusal))
            return

        async def guest_of(identity: Identity) -> Guest:
            # Told before the host hears of it: a seat whose token is lost could never be retaken.
            await page.send(Seat(claim.token, identity.name))
            return self._guests.guest_of(identity)

        # Behind a tunnel, only the page knows the address that works. It is shown to nobody else.
        address, tokens = plain(hello.address) or self._address, self._admission.tokens
        door = Door("web", f"{address}#{tokens.at_doors(claim)}", f"{address}#{tokens.table}")
        self._admission.pending.discard(page.connection)
        await page.send(TableToken(tokens.table))
        await self._guests.stay(page, hello, claim, door, guest_of)


async def open_web_door(place: Place) -> WebDoor:
    """Listen where the table's network options say."""
    options = place.config.network
    assert options is not None
    port = DEFAULT_PORT if options.web_port is None else options.web_port
    listening = listen(options.bind, port, or_any=options.web_port is None, flag="--web")
    door = WebDoor(place, listening.getsockname()[1], options.web_url)
    await door.serve(listening)
    return door
