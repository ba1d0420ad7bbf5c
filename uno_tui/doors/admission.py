"""Who may come in by a door, and who is inside. Nothing here knows what kind of door it is."""

import asyncio
from typing import Generic, Literal, Protocol, TypeVar

from uno_protocol.limits import MAX_PRESENT, MAX_SEATS, MAX_SPECTATORS
from uno_tui.club.tokens import SeatClaim
from uno_tui.doors.pending import PendingConnections
from uno_tui.runtime.hosting.place import Place

MAX_GUESTS = MAX_SEATS + MAX_SPECTATORS
NAMING_S = 300.0
"""How long a guest may stay inside without a place at the table."""

DoorRefusal = Literal["removed", "table_closed", "door_full"]
"""Why someone with a valid token is not let in."""
Dismissal = Literal["replaced", "door_closed", "no_name_given"]
"""Why a guest who was let in must go. Each is also the code of a `Problem`."""


class DoorGuest(Protocol):
    def dismiss(self, why: Dismissal) -> None:
        """Tell the guest why, end their game, and then call `Admission.leave`."""


GuestT = TypeVar("GuestT", bound=DoorGuest)


class Admission(Generic[GuestT]):
    """One door's tokens, limits and guests.

    The host still decides who gets a place. Asking here first saves starting a client for someone
    whom it would refuse.
    """

    def __init__(self, place: Place) -> None:
        self.tokens = place.tokens
        self.pending = PendingConnections(more=MAX_PRESENT if place.club else 0)
        self.inside: dict[GuestT, SeatClaim] = {}
        """Every guest whose game runs, including one who is dismissed and has not yet left."""
        self._place = place
        self._naming_timers: dict[GuestT, asyncio.TimerHandle] = {}

    def refusal(self, claim: SeatClaim) -> DoorRefusal | None:
        """Why this claim cannot come in now, or None if it can."""
        if self.tokens.is_void(claim):  # SSH logs in first, and may ask for its game much later.
            return "removed"
        if refusal := self._place.refusal(claim.key):
            return refusal
        # Newcomers cannot crowd out one who has a place, and nobody can log in without end.
        limit = MAX_GUESTS + (MAX_PRESENT if self._place.has_hall else 0)
        limit += MAX_GUESTS if self.has_place(claim) else 0
        return "door_full" if len(self.inside) >= limit else None

    @property
    def is_club(self) -> bool:
        return self._place.club is not None

    def add_device(self, personal: SeatClaim, device: SeatClaim) -> None:
        """In a club, let a claim be the member whose personal token has admitted it."""
        if (club := self._place.club) and club.devices and not self.tokens.is_void(personal):
            club.devices.add(personal, device.key)

    def has_place(self, claim: SeatClaim) -> bool:
        """Whether the claim holds a seat or a spectator's place, or is in the hall."""
        known = self._place.who_is(claim.key)
        return known is not None and known.is_at_table

    def name_of(self, claim: SeatClaim) -> str | None:
        """The name under which the table knows this claim, if it does."""
        known = self._place.who_is(claim.key)
        return known.name if known else None

    def enter(self, guest: GuestT, claim: SeatClaim) -> None:
        """Count a guest in, and dismiss whoever was inside with the same claim."""
        for other, its_claim in list(self.inside.items()):
            if its_claim == claim:
                other.dismiss("replaced")
        self.inside[guest] = claim
        self._start_naming_timer(guest)

    def leave(self, guest: GuestT) -> None:
        del self.inside[guest]
        self._naming_timers.pop(guest).cancel()

    def close(self) -> None:
        """Drop every pending connection, and dismiss every guest."""
        self.pending.drop_all()
        for guest in list(self.inside):
            guest.dismiss("door_closed")

    def _start_naming_timer(self, guest: GuestT) -> None:
        loop = asyncio.get_running_loop()
        self._naming_timers[guest] = loop.call_later(NAMING_S, self._require_a_place, guest)

    def _require_a_place(self, guest: GuestT) -> None:
        if self.has_place(self.inside[guest]):
            self._start_naming_timer(guest)
        else:
            guest.dismiss("no_name_given")
