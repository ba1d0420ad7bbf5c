"""The links on which an heir listens at the invites that its match had before."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from uno_protocol import topics
from uno_protocol.invite import Invite, table_of
from uno_tui.net.link import Link
from uno_tui.runtime.tasks import Tasks
from uno_tui.takeover.referrals import Referrals

if TYPE_CHECKING:
    from uno_tui.runtime.hosting.host_network import HostNetwork


class EarlierInvites:
    def __init__(self, referrals: Referrals) -> None:
        self._referrals = referrals
        self._links: dict[str, list[Link]] = {}
        self._tasks = Tasks()

    def follow(self, invite: Invite, network: "HostNetwork") -> None:
        """Listen on the brokers of the present `invite` for each warrant that holds."""
        codes = self._referrals.warrants.keys()
        for code in codes - self._links.keys():
            credentials = network.credentials
            self._links[code] = list(map(credentials.link_to, credentials.ways_to(invite)))
            for link in self._links[code]:
                topic, answer = topics.to_host(table_of(code)), partial(self._answer, code, link)
                self._tasks.start(link.open(topic, answer, lambda: None))
        for code in self._links.keys() - codes:
            self._hang_up(code)

    async def close(self) -> None:
        for code in list(self._links):
            self._hang_up(code)
        await self._tasks.finished()

    def _answer(self, code: str, link: Link, packet: bytes) -> None:
        if answer := self._referrals.answer(code, packet, asyncio.get_running_loop().time()):
            inbox, referral = answer
            link.send(topics.to_guest(table_of(code), inbox), referral)

    def _hang_up(self, code: str) -> None:
        for link in self._links.pop(code):
            self._tasks.start(link.close())
