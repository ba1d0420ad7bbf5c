"""The plays worth a thought: a few dozen at most, where the legal ones can be thousands."""

from collections.abc import Iterator

from uno_protocol.cards import COLOURS, Card, Cards
from uno_protocol.moves import Play
from uno_protocol.view import View


def sensible_plays(view: View) -> Iterator[Play]:
    """All are legal, and call UNO when it is due."""
    for card in view.fits:
        for cards in _runs(view, card):
            uno = len(view.hand) - len(cards) == 1
            for colour in (None,) if card.colour else COLOURS:
                for swap in view.swaps(cards) or (None,):
                    yield Play(cards, colour, swap, uno)


def _runs(view: View, card: Card) -> Iterator[Cards]:
    """The card alone, or with all of its face. Of their order, only the top card matters."""
    yield (card,)
    followers = view.followers(card)
    for top in dict.fromkeys(followers):
        yield (card, *left_after(followers, (top,)), top)


def left_after(hand: Cards, cards: Cards) -> Cards:
    rest = list(hand)
    for card in cards:
        rest.remove(card)
    return tuple(rest)


def is_bluff(view: View, card: Card) -> bool:
    """Whether a challenge of this card would succeed."""
    return (
        card is Card.W4
        and view.rules.wild_four == "challenge"
        and view.phase != "owed"
        and len(view.hand) > 1
        and any(held.colour is view.colour for held in view.hand)
    )


def partner_of(view: View) -> int | None:
    return None if view.seat is None else view.rules.partner(view.seat, len(view.counts))


def rivals_of(view: View) -> list[int]:
    """The seats of the other side that still hold cards."""
    ours = view.seat, partner_of(view)
    return [seat for seat, held in enumerate(view.counts) if held and seat not in ours]


def seat_after(view: View, seat: int, direction: int) -> int:
    """The next seat that holds cards."""
    while True:
        seat = (seat + direction) % len(view.counts)
        if view.counts[seat]:
            return seat
