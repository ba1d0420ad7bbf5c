"""The links that searches for other tables need: one to each broker, for as long as they last."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial

from uno_protocol import topics
from uno_protocol.address import Address
from uno_protocol.invite import Invite
from uno_tui.net.link import Link
from uno_tui.runtime.joining import Credentials
from uno_tui.runtime.tasks import Tasks
from uno_tui.takeover.search import Search


class SearchLinks:
    """The searches that are sent through it share its links, and so must all have its inbox."""

    def __init__(self, inbox: bytes, credentials: Credentials) -> None:
        self.credentials = credentials
        self._inbox = inbox
        self._searches: dict[Search, Callable[[], None]] = {}
        self._links: dict[Address, Link] = {}
        self._wanted: dict[Search, set[Address]] = {}
        self._tasks = Tasks()

    def send(
        self, search: Search, packets: Iterable[tuple[Invite, bytes]], changed: Callable[[], None]
    ) -> None:
        """Send for a search. `changed` is called after it may have received something."""
        ways_to = self.credentials.ways_to
        wanted = {address for invite in search.invites for address in ways_to(invite)}
        if not wanted:
            self.forget(search)
            return
        self._searches[search] = changed
        if wanted != self._wanted.get(search):
            self._wanted[search] = wanted
            self._redial()
        for invite, packet in packets:
            for address in ways_to(invite):
                self._links[address].send(topics.to_host(invite.table), packet)

    def forget(self, search: Search) -> None:
        if self._wanted.pop(search, None):
            del self._searches[search]
            self._redial()

    async def close(self) -> None:
        for search in list(self._searches):
            search.look_at([], 0)
            self.forget(search)
        await self._tasks.finished()

    def _redial(self) -> None:
        """Dial the brokers that are wanted now, and hang up on the others."""
        wanted = {address for addresses in self._wanted.values() for address in addresses}
        for address in wanted - self._links.keys():
            link = self._links[address] = self.credentials.link_to(address)
            topic = topics.to_guest(topics.ANY_TABLE, self._inbox)
            deliver, changed = partial(self._receive, address), partial(self._link_changed, address)
            self._tasks.start(link.open(topic, deliver, changed))
        for address in self._links.keys() - wanted:
            self._tasks.start(self._links.pop(address).close())

    def _at(self, address: Address) -> list[tuple[Search, Callable[[], None]]]:
        return [each for each in self._searches.items() if address in self._wanted[each[0]]]

    def _receive(self, address: Address, packet: bytes) -> None:
        for search, changed in self._at(address):
            search.receive(packet, asyncio.get_running_loop().time())
            changed()

    def _link_changed(self, address: Address) -> None:
        if (link := self._links.get(address)) and link.trouble is None:
            for search, changed in self._at(address):
                search.link_came_up(asyncio.get_running_loop().time())
                changed()
