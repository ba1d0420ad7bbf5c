"""The relay door: which of the pages that say hello on a place's brokers come in, and as whom."""

import asyncio
import os
from contextlib import suppress
from functools import partial

from uno_protocol.invite import with_personal_token
from uno_protocol.keys import derive
from uno_protocol.link import link_of
from uno_protocol.page_channel import PAGE_HELLO
from uno_protocol.personal import NUMBER_BYTES
from uno_protocol.sealing import channel_id
from uno_protocol.text import plain, plain_name
from uno_protocol.wire import Unreadable
from uno_tui.client.identity import Identity, Vouched
from uno_tui.club.tokens import SeatClaim
from uno_tui.controller.situation import Door
from uno_tui.doors.pages import PageGuests
from uno_tui.doors.relay.following import PageTakeover
from uno_tui.doors.relay.handshakes import Handshakes
from uno_tui.doors.relay.link import RelayLink
from uno_tui.doors.relay.messages import Claim
from uno_tui.host.outbox import OutgoingPacket
from uno_tui.runtime.hosting.place import Place
from uno_tui.runtime.playing.guest import Guest
from uno_tui.runtime.tasks import Tasks
from uno_tui.text.language import Locale, using
from uno_tui.web.messages import end_message


class RelayDoor:
    """It opens no port. A page needs the invite, and its seat belongs to its own key."""

    def __init__(self, place: Place, page_url: str) -> None:
        self.dropped = 0
        """How many packets could not be read, or came too fast."""
        self._place, self._page_url = place, page_url
        club = place.club.proof if place.club else None
        self._handshakes = Handshakes(place.config.host_key, club, os.urandom)
        self._guests = PageGuests(place)
        self._links: dict[bytes, RelayLink] = {}
        self._stays = Tasks()
        self._is_closing = False

    @property
    def link(self) -> str:
        """What the host passes on, if there is a page and the invite suits it."""
        return link_of(self._page_url, self._place.invite)

    @property
    def has_guests(self) -> bool:
        return bool(self._links)

    def receive(self, route: int, packet: bytes) -> None:
        now = asyncio.get_running_loop().time()
        try:
            if link := self._links.get(channel_id(packet)):
                link.receive(packet)
            elif not self._is_open:
                raise Unreadable
            elif packet[0] == PAGE_HELLO:
                handshake = self._handshakes.greet(packet, route, now)
                self._publish(handshake.hello.inbox, route, handshake.welcome)
            else:
                self._begin_stay(route, packet, now)
        except Unreadable:
            self.dropped += 1

    async def close(self) -> None:
        """Return once every page has been told."""
        self._is_closing = True
        # If the table has ended for good, the host's farewell is on its way to each client.
        await asyncio.sleep(0)
        self._guests.admission.close()
        await self._stays.finished()

    @property
    def _is_open(self) -> bool:
        """A page goes to the first host that answers, so an heir who only stands by does not."""
        place = self._place
        return bool(place.invite) and not (self._is_closing or place.table.host.is_standing_by)

    def _publish(self, inbox: bytes, route: int, packet: bytes) -> None:
        self._place.links.send([OutgoingPacket(inbox, packet, route)])

    def _begin_stay(self, route: int, packet: bytes, now: float) -> None:
        hello, stream, claim = self._handshakes.complete(packet, now)
        publish = partial(self._publish, hello.inbox, route)
        link = RelayLink(stream, publish, partial(self._place.links.is_down, route))
        self._links[stream.channel.id] = link
        self._stays.start(self._serve(stream.channel.id, link, claim))

    async def _serve(self, id: bytes, link: RelayLink, claim: Claim) -> None:
        try:
            with suppress(ConnectionError), using(Locale(claim.hello.settings().language)):
                await self._judge(link, claim)
            await link.close()
        finally:
            del self._links[id]

    async def _judge(self, link: RelayLink, claim: Claim) -> None:
        config, hello, guests = self._place.config, claim.hello, self._guests
        # The client's private key only gives its secrets for the deals.
        seat = SeatClaim(derive(config.door_key, b"uno page deals" + claim.key), "", claim.key)

        async def guest_of(identity: Identity) -> Guest:
            guest = guests.guest_of(identity._replace(vouched=Vouched(claim.key, config.host_key)))
            guest.before_flush = PageTakeover(guest.client, link.tell).step
            return guest

        if personal := self._place.tokens.of_personal(hello.token):
            guests.admission.add_device(personal, seat)
        if refusal := "wrong_link" if hello.token and not personal else guests.refusal(hello, seat):
            await link.send(end_message(refusal))
        else:
            name = plain_name(hello.name) if claim.follows else ""
            await guests.stay(link, hello, seat, self._door_for(claim), guest_of, name)

    def _door_for(self, claim: Claim) -> Door:
        """With links to this guest's copy of the page, or else the host's, and a personal one."""
        place = self._place
        shared = link_of(plain(claim.hello.address) or self._page_url, place.invite)
        if not (shared and place.club):
            return Door("web", "", shared)
        member = place.club.members.with_key(claim.key)
        first_key = member.keys[0] if member else claim.key
        token = place.tokens.of_number(first_key[:NUMBER_BYTES]).token
        return Door("web", with_personal_token(shared, token), shared)
