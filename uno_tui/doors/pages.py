"""The pages inside a door, from the moment that the door knows whose seat each claims."""

import logging
from collections.abc import Awaitable, Callable

from uno_protocol.problem import Problem
from uno_tui.client.identity import Identity
from uno_tui.club.tokens import SeatClaim
from uno_tui.controller.situation import Door
from uno_tui.doors.admission import Admission
from uno_tui.flows.plan import DoorPlan
from uno_tui.runtime.hosting.place import Place
from uno_tui.runtime.playing.guest import Guest
from uno_tui.runtime.playing.session import Session
from uno_tui.web.front_end import PageFrontEnd, PageLink
from uno_tui.web.messages import Hello, end_message

_logger = logging.getLogger(__name__)


class PageGuests:
    """One door's pages, whichever way they came."""

    def __init__(self, place: Place) -> None:
        self.admission = Admission[PageFrontEnd](place)
        self._place = place

    def refusal(self, hello: Hello, claim: SeatClaim) -> str | None:
        """The code of the reason why this page cannot come in now, if there is one."""
        is_replaced = hello.unasked and self._is_played_elsewhere(claim, hello.page)
        return self.admission.refusal(claim) or ("replaced" if is_replaced else None)

    async def stay(
        self,
        link: PageLink,
        hello: Hello,
        claim: SeatClaim,
        door: Door,
        guest_of: Callable[[Identity], Awaitable[Guest]],
        name: str = "",
    ) -> None:
        """Run a page's whole stay. A stranger is asked for a name, unless one is given here."""
        known = self._place.who_is(claim.key)
        page = PageFrontEnd(link, hello, known.name if known else name or None)

        async def sit_down(name: str, watch: bool) -> Session:
            identity = Identity(claim.seat_key, name, watch=watch, sees_hall=True)
            return await _begun(await guest_of(identity))

        self.admission.enter(page, claim)
        try:
            await page.play(DoorPlan(door, sit_down, bool(known and known.watches), hello.name))
        except ConnectionError:
            pass
        except Exception:
            # A bug in one guest's game must not stop the table.
            _logger.exception("A web guest's game failed")
            await link.send(end_message("stopped"))
        finally:
            self.admission.leave(page)

    def guest_of(self, identity: Identity) -> Guest:
        """A page's client, on a link in memory."""
        link = self._place.links.guest_link()
        return Guest(self._place.code, identity, link, keeps_records=False)

    def _is_played_elsewhere(self, claim: SeatClaim, page: str) -> bool:
        """A phone that wakes up must not take the seat from the laptop that has it now."""
        if self._place.is_on_another_device(claim.key):
            return True
        inside = self.admission.inside.items()
        return any(its_claim == claim and guest.page != page for guest, its_claim in inside)


async def _begun(guest: Guest) -> Session:
    session = Session(guest)
    try:
        await session.begin()
    except Problem as refusal:
        if refusal.code == "no_such_table":
            # Over a link in memory, only a host that is stopping does not answer.
            raise Problem("door_closed", command="") from None
        raise
    return session
