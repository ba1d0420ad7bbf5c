"""The links on which a table meets its guests: one in memory, and one to each broker."""

import asyncio
import os
from collections.abc import Callable, Container, Iterable, Sequence
from typing import TYPE_CHECKING

from uno_protocol import topics
from uno_protocol.invite import Invite, table_of
from uno_protocol.page_channel import is_from_a_page
from uno_protocol.problem import Problem
from uno_tui.host.outbox import OutgoingPacket
from uno_tui.net.link import MemoryLink
from uno_tui.net.routes import Routes
from uno_tui.runtime.hosting.doors import RelayDoor
from uno_tui.runtime.hosting.table_config import NetworkOptions
from uno_tui.runtime.joining import Login
from uno_tui.runtime.searching import SearchLinks
from uno_tui.takeover.search import Search

if TYPE_CHECKING:
    from uno_tui.runtime.hosting.host_network import HostNetwork
    from uno_tui.runtime.hosting.outages import Outages

GOODBYE_S = 1.0
"""For the last word to reach the guests, before the embedded broker cuts them off."""


class TableLinks:
    """One invite's packets, in and out. Nothing arrives until `attach` has been called."""

    def __init__(self, code: str) -> None:
        self.more_guests = 0
        """For how many more than one table's there must be room. Set it before `open`."""
        self.network: HostNetwork | None = None
        """None for a game against bots, which opens no port."""
        self.pages: RelayDoor | None = None
        self._name = table_of(code)
        self._near = MemoryLink({})
        self._routes = Routes(topics.to_host(self._name), self._receive, self._link_changed)
        self._deliver: Callable[[int, bytes], None] = lambda route, packet: None
        self._changed: Callable[[], None] = lambda: None
        self.search_inbox = os.urandom(8)
        """That of every table's search for its rivals, so that they need one link to a broker."""
        self._search_links: SearchLinks | None = None
        self._outages: Outages | None = None
        self._news_listeners: list[Callable[[Problem], None]] = []

    async def open(
        self,
        options: NetworkOptions | None,
        login: Login | None,
        host_before: str | None,
        is_new: bool,
    ) -> None:
        """Start listening, or raise a Problem."""
        await self._routes.add([self._near])
        if options is None:
            return
        # Only a table with a network pays for importing MQTT.
        from uno_tui.runtime.hosting.host_network import HostNetwork
        from uno_tui.runtime.hosting.outages import Outages

        self.network = HostNetwork(options, self._routes, login, host_before, self.more_guests)
        # A match that was begun must not depend on the relay to be reopened.
        await self.network.open(waits_for_relays=not is_new)
        self._outages = Outages(self.network)
        self._search_links = SearchLinks(self.search_inbox, self.network.credentials)

    def attach(self, deliver: Callable[[int, bytes], None], changed: Callable[[], None]) -> None:
        """Pass on each packet with its route, and each change of a link."""
        self._deliver, self._changed = deliver, changed

    def guest_link(self) -> MemoryLink:
        """A link for a guest in this process, such as the host's own screen or a page."""
        return MemoryLink(self._near.listeners)

    async def add_relays(self, urls: Sequence[str]) -> None:
        """Listen on relays too. A failure is raised as a Problem, and is not told as an outage."""
        assert self.network and self._search_links
        outages, self._outages = self._outages, None
        try:
            await self.network.add_relays(urls)
        finally:
            self._outages = outages
        self._search_links.credentials = self.network.credentials

    def tell_news_to(self, listener: Callable[[Problem], None]) -> None:
        """Have `listener` told when a broker or a relay goes or comes back."""
        self._news_listeners.append(listener)
        self._tell_news()

    def tell(self, news: Problem) -> None:
        for listener in self._news_listeners:
            listener(news)

    def is_cut_off(self, everyone_is_on: Callable[[Container[int]], bool]) -> bool:
        """Whether guests are silent because the host has lost the brokers that they need."""
        if (network := self.network) is None:
            return False
        if not network.relays:
            return network.link.trouble is not None
        if network.relay_trouble is None:
            return False
        if self.pages and self.pages.has_guests:  # Their clients are in this process; they are not.
            return True
        links = self._routes.links
        return not everyone_is_on([route for route, link in enumerate(links) if not link.trouble])

    def is_down(self, route: int) -> bool:
        return any(link.trouble for link in self._routes.links[route : route + 1])

    def send(self, outgoing: Iterable[OutgoingPacket]) -> None:
        links = self._routes.links
        for inbox, packet, route in outgoing:
            if route < len(links):
                links[route].send(topics.to_guest(self._name, inbox), packet)

    def send_to_other_tables(
        self, search: Search, packets: Iterable[tuple[Invite, bytes]], heard: Callable[[], None]
    ) -> None:
        """Send for one table's search. `heard` is called when an answer has come."""
        if self._search_links:
            self._search_links.send(search, packets, heard)

    def end_search(self, search: Search) -> None:
        if self._search_links:
            self._search_links.forget(search)

    async def close(self, after_goodbye: bool) -> None:
        self._news_listeners.clear()
        searches = [self._search_links.close()] if self._search_links else []
        await asyncio.gather(self._routes.close(), *searches)
        if self.network and self.network.embedded:
            await self.network.embedded.stop(GOODBYE_S if after_goodbye else 0)

    def _receive(self, route: int, packet: bytes) -> None:
        if self.pages and is_from_a_page(packet):
            self.pages.receive(route, packet)
        else:
            self._deliver(route, packet)

    def _link_changed(self, route: int) -> None:
        self._tell_news()
        self._changed()

    def _tell_news(self) -> None:
        for news in self._outages.news() if self._outages and self._news_listeners else ():
            self.tell(news)
