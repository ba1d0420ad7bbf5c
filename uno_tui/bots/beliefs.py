"""What is believed of a hand that cannot be seen, and the odds that follow.

Each card in a hand, oldest first, is remembered as the set of cards that it could be. A player who
draws had nothing that fits, so those sets shrink; a card drawn later could again be anything.
People draw by choice and events go missing, so any belief may prove false.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from uno_protocol.cards import Card, Colour
from uno_tui.bots.card_sets import CardSet, CardSets


@dataclass
class Belief:
    """One side of one hand."""

    cards: list[CardSet] = field(default_factory=list)
    gone: int = 0
    """So many of these have left the hand, and we cannot tell which."""
    leaning: dict[Colour | None, float] = field(default_factory=dict)
    """Above 0 for a colour that its holder turned to, and below for one that they left."""

    @classmethod
    def seen(cls, cards: Iterable[Card], sets: CardSets) -> "Belief":
        """A hand of which every card is known."""
        return cls([sets.copies[card] for card in cards])

    def rule_out(self, cards: CardSet) -> None:
        """Learn that the hand has none of these.

        A card that we saw stays what it is, unless it has gone.
        """
        kept = []
        for held in self.cards:
            if self.gone and not held & ~cards:
                self.gone -= 1
            else:
                kept.append(held & ~cards or held)
        self.cards = kept

    def remove(self, card: Card, sets: CardSets) -> None:
        """Take out a card that was played.

        The oldest card that could be this one is the likeliest, since it can be the fewest.
        """
        for place, held in enumerate(self.cards):
            if held & sets.copies[card]:
                del self.cards[place]
                return
        # We were wrong about this card, so we may be about the others of its colour.
        doubted = sets.of_colour[card.colour]
        self.cards = [held | doubted for held in self.cards[1:]]


class Odds:
    """The chances for what a hand of `size` cards holds, given the cards that are still unseen."""

    def __init__(self, belief: Belief, size: int, unseen: CardSet) -> None:
        self.size = size
        self.leaning: Mapping[Colour | None, float] = belief.leaning
        self._belief, self._unseen = belief, unseen
        cards = Counter(held & unseen or unseen for held in belief.cards)
        cards[unseen] += max(0, size - len(belief.cards))
        still_held = size / max(size, len(belief.cards), 1)
        self._groups = [
            (could_be, still_held / could_be.bit_count(), count)
            for could_be, count in cards.items()
            if count
        ]

    def lacks(self, cards: CardSet) -> float:
        """The chance that it holds none of these."""
        chance = 1.0
        for could_be, each, count in self._groups:
            chance *= (1 - each * (could_be & cards).bit_count()) ** count
        return chance

    def expects(self, cards: CardSet) -> float:
        """How many of these it holds, on average."""
        expected = 0.0
        for could_be, each, count in self._groups:
            expected += each * (could_be & cards).bit_count() * count
        return expected

    def after_drawing(self, count: int) -> "Odds":
        """The odds for the same hand with so many more cards."""
        if not count:
            return self
        belief = self._belief
        drawn = Belief(belief.cards + [self._unseen] * count, belief.gone, belief.leaning)
        return Odds(drawn, self.size + count, self._unseen)
