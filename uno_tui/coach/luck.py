"""How lucky a seat's cards were: what each was worth, less the mean of those it could have been.

The unit is a card: +2 is about as good as having two fewer to get rid of. Since each term is a
result less its own expectation, luck averages zero whatever the worths. It belongs to a hand, and
goes with it when hands change places.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean

from uno_protocol.cards import Card, Cards
from uno_protocol.events import Drew, Event, HandsMoved, Received, Rotated, Swapped, Took, TurnedUp
from uno_tui.engine import State
from uno_tui.replay.highlights import Position

WILD = 1.5
ANOTHER_TURN = 1.0
DRAWN_TO_A_COLOUR = 4


def luck(positions: Sequence[Position]) -> tuple[float, ...]:
    """Each seat's, over the deal and every draw of a round."""
    dealt, opening = positions[0]
    by_seat = [0.0] * len(dealt.hands)
    deck = fmean(_worth(dealt, card) for card in dealt.rules.cards.cards[dealt.side])
    for event in opening:
        if isinstance(event, Received):
            by_seat[event.seat] += sum(_worth(dealt, card) - deck for card in event.cards)
    for (before, _), (after, events) in zip([positions[0], *positions], positions, strict=False):
        draws = [each for each in events if isinstance(each, Drew)]
        taken = [each.cards for each in events if isinstance(each, Took | TurnedUp)]
        for drew, cards in zip(draws, taken, strict=True):
            by_seat[drew.seat] += sum(_luck_of_draw(before, after, drew, cards))
        for event in events:
            by_seat = _with_the_hands(by_seat, event, after)
    return tuple(by_seat)


def _with_the_hands(by_seat: list[float], event: Event, after: State) -> list[float]:
    match event:
        case Swapped(seat, other):
            moved = {seat: by_seat[other], other: by_seat[seat]}
        case Rotated():
            moved = {after.after(seat): by_seat[seat] for seat in after.holders()}
        case HandsMoved():
            moved = dict.fromkeys(after.holders(), fmean(by_seat[each] for each in after.holders()))
        case _:
            return by_seat
    return [moved.get(seat, own) for seat, own in enumerate(by_seat)]


def _worth(state: State, card: Card) -> float:
    """Beyond a plain card. What it does to one rival counts for less where there are several."""
    effect, rivals = state.rules.cards.effects[card], len(state.hands) - 1
    draws = DRAWN_TO_A_COLOUR if effect.draws_to_colour or effect.roulette else effect.draws
    harm = (draws / 2 + ANOTHER_TURN * effect.stops_next) / rivals
    return harm + (WILD if card.colour is None or effect.discards_colour else 0)


def _luck_of_draw(before: State, after: State, drew: Drew, cards: Cards) -> Iterator[float]:
    """A term for each card, and one more if the draw was in search of something."""
    is_sought, goes_on = _search(before, after, drew)
    worth = partial(_worth, after)
    for place, card in enumerate(cards):
        pile = cards[place:] + after.draw_pile
        yield worth(card) - fmean(map(worth, pile))
        if is_sought and (chance := fmean(map(is_sought, pile))):
            yield (is_sought(card) - chance) * (1 / chance if goes_on else 1)


def _search(before: State, after: State, drew: Drew) -> tuple[Callable[[Card], bool] | None, bool]:
    """Which cards a draw hoped for, if any, and whether it went on until one came."""
    effect = after.rules.cards.effects[after.discards[-1]]
    if drew.cause == "turn":
        face = before.discards[-1].face
        return lambda card: card.matches(before.colour, face), before.rules.draw_until_playable
    if drew.cause in ("owed", "bluff") and (effect.draws_to_colour or effect.roulette):
        return lambda card: card.colour is after.colour, True
    return None, False
