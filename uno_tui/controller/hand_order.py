"""The order in which a player wants their cards."""

from collections.abc import Callable

from msgspec.structs import replace

from uno_protocol.cards import Card
from uno_protocol.view import View

HandOrder = Callable[[Card], tuple[object, ...]]


def _by_number(card: Card) -> tuple[object, ...]:
    """Numbers from 0 up, then each kind of action card, and the wilds last."""
    return card.colour is None, not card.is_number, card.face if card.colour else "", card.rank


ORDERS: dict[str, HandOrder] = {"colour": lambda card: (card.rank,), "number": _by_number}
"""By the value of the setting `sort`."""


def with_hand_in(order: HandOrder, view: View) -> View:
    hand, fits = (tuple(sorted(cards, key=order)) for cards in (view.hand, view.fits))
    return replace(view, hand=hand, fits=fits)
