"""What happened in a round, as codes with fields."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from uno_protocol.cards import Card, Cards, Colour
from uno_protocol.decks import Side
from uno_protocol.limits import MAX_SEATS

Seat = Annotated[int, Meta(ge=0, lt=MAX_SEATS)]
Direction = Literal[1, -1]
Cause = Literal["turn", "owed", "uno", "bluff", "challenge"]


class _Event(Struct, frozen=True, omit_defaults=True, tag_field="is", gc=False):
    pass


class Opened(_Event, frozen=True, tag="opened"):
    """The round begins: `seat` has dealt and turned up `card`."""

    seat: Seat
    card: Card


class Played(_Event, frozen=True, tag="played"):
    seat: Seat
    cards: Cards
    """All that went down, with the last on top."""
    colour: Colour | None
    """The colour in force afterwards. None after a Roulette, whose victim names it."""
    jumped_in: bool = False


class Drew(_Event, frozen=True, tag="drew"):
    seat: Seat
    count: int
    cause: Cause


class Passed(_Event, frozen=True, tag="passed"):
    seat: Seat


class Skipped(_Event, frozen=True, tag="skipped"):
    seat: Seat


class Reversed(_Event, frozen=True, tag="reversed"):
    direction: Direction


class Named(_Event, frozen=True, tag="named"):
    seat: Seat
    colour: Colour


class Challenged(_Event, frozen=True, tag="challenged"):
    seat: Seat
    other: Seat
    bluff: bool


class CalledUno(_Event, frozen=True, tag="called_uno"):
    seat: Seat


class MissedUno(_Event, frozen=True, tag="missed_uno"):
    seat: Seat
    caught_by: Seat | None = None


class HandsMoved(_Event, frozen=True):
    """Cards went from hand to hand. Whoever knows no more of it takes all hands to be mixed."""


class Swapped(HandsMoved, frozen=True, tag="swapped"):
    seat: Seat
    other: Seat


class Rotated(HandsMoved, frozen=True, tag="rotated"):
    """Every hand went to the next seat that holds cards."""

    direction: Direction


class ShuffledHands(HandsMoved, frozen=True, tag="shuffled_hands"):
    """All hands were pooled and dealt out again, from the left of `seat`."""

    seat: Seat


class Flipped(_Event, frozen=True, tag="flipped"):
    """The Flip of `seat` turned every card over, and left `card` on top."""

    seat: Seat
    side: Side
    card: Card


class SkippedEveryone(_Event, frozen=True, tag="skipped_everyone"):
    """`seat` has another turn."""

    seat: Seat


class Deflected(_Event, frozen=True, tag="deflected"):
    """`seat` passed a debt on to `other` with a Skip or a Reverse."""

    seat: Seat
    other: Seat


class TurnedUp(_Event, frozen=True, tag="turned_up"):
    """The cards behind a `Drew` that was made face up."""

    seat: Seat
    cards: Cards


class KnockedOut(_Event, frozen=True, tag="knocked_out"):
    seat: Seat


class Reshuffled(_Event, frozen=True, tag="reshuffled"):
    pass


class WentOut(_Event, frozen=True, tag="went_out"):
    seat: Seat


class Secret(_Event, frozen=True):
    """An event for the eyes of `seat` alone. Public events have no field that could leak."""

    seat: Seat
    cards: Cards


class Received(Secret, frozen=True, tag="received"):
    """A whole new hand, dealt, swapped or turned over."""


class Took(Secret, frozen=True, tag="took"):
    """The cards behind a `Drew`."""


class Shown(Secret, frozen=True, tag="shown"):
    """What `other` held besides the challenged card."""

    other: Seat


Event = (
    Opened
    | Played
    | Drew
    | Passed
    | Skipped
    | Reversed
    | Named
    | Challenged
    | CalledUno
    | MissedUno
    | Swapped
    | Rotated
    | ShuffledHands
    | Flipped
    | SkippedEveryone
    | Deflected
    | TurnedUp
    | KnockedOut
    | Reshuffled
    | WentOut
    | Received
    | Took
    | Shown
)


def may_see(seat: int | None, event: object) -> bool:
    """Whether a seat, or with None a spectator, may be told of an event."""
    return not isinstance(event, Secret) or event.seat == seat


def seen_by(seat: int | None, events: Iterable[Event]) -> list[Event]:
    return [event for event in events if may_see(seat, event)]
