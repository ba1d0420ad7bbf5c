"""How well a seat stands once its turn is over."""

from uno_protocol.cards import (
    COLOURS,
    DRAW_TWO,
    REVERSE,
    SKIP,
    WILD,
    WILD_FOUR,
    Card,
    Cards,
    Colour,
    points,
)
from uno_protocol.view import View
from uno_tui.bots.card_sets import OF_COLOUR, OF_FACE, WILDS, matching
from uno_tui.bots.memory import Memory
from uno_tui.bots.plays import left_after, rivals_of
from uno_tui.bots.weights import Style

DRAWS_FOR = {DRAW_TWO: 2, WILD_FOUR: 4}


class Outlook:
    def __init__(self, view: View, memory: Memory, style: Style) -> None:
        self._view, self._memory, self._style = view, memory, style
        self.rivals = rivals_of(view)
        self.duel = sum(map(bool, view.counts)) == 2
        self.stoppers = {SKIP, DRAW_TWO, WILD_FOUR}
        """The faces that cost the next player the turn. In a duel, they give us another."""
        if self.duel and view.rules.reverse_skips:
            self.stoppers.add(REVERSE)

    def worth(self, hand: Cards, colour: Colour, face: str, follower: int, forced: int) -> float:
        """`follower` is to play on that colour and face, after drawing `forced` cards."""
        return (
            self._hand(hand)
            + self._colour(hand, colour, face)
            + self._rivals(hand, colour, face, follower, forced)
        )

    def fitting(self, hand: Cards, colour: Colour, face: str) -> list[Card]:
        """The different cards that could be played on our own, without a bluff."""
        rule = self._view.rules.wild_four
        four_barred = rule != "always" and any(
            card.colour is colour and (card.is_number or rule != "no_number") for card in hand
        )
        return [
            card
            for card in dict.fromkeys(hand)
            if (card.colour in (colour, None) or card.face == face)
            and not (card is Card.W4 and four_barred)
        ]

    def runs_out(self, hand: Cards, colour: Colour, face: str = WILD) -> bool:
        """Whether the whole hand can go down before anyone else has a turn."""
        if len(hand) == 1:
            return bool(self.fitting(hand, colour, face))
        # The cap keeps the search small. A longer run is found as it gets shorter.
        if not self.duel or len(hand) > 6 or sum(c.face not in self.stoppers for c in hand) > 1:
            return False
        return any(
            self.runs_out(left_after(hand, (card,)), named, card.face)
            for card in self.fitting(hand, colour, face)
            if card.face in self.stoppers
            for named in ((card.colour,) if card.colour else COLOURS)
        )

    def _hand(self, hand: Cards) -> float:
        style = self._style
        coloured = [card for card in hand if card.colour]
        plain = [card for card in coloured if card.face not in self.stoppers]
        plain_colours = {card.colour for card in plain}
        escorted = sum(card.colour in plain_colours for card in coloured) - len(plain)
        attack = sum(DRAWS_FOR.get(card.face, 0) for card in hand)
        return (
            style.wild_in_hand * (len(coloured) < len(hand))
            + style.colour_in_hand * len({card.colour for card in coloured})
            + style.repeated_face * (len(coloured) - len({card.face for card in coloured}))
            + style.escorted_stopper * escorted
            + style.final_blow * attack / (1 + len(plain))
        )

    def _colour(self, hand: Cards, colour: Colour, face: str) -> float:
        style, share = self._style, self._memory.share
        ours = sum(card.colour is colour for card in hand)
        return (
            style.own_colour * (ours > 0)
            + style.own_colour_share * ours / len(hand)
            + style.colour_unseen * share(OF_COLOUR[colour])
            + style.face_unseen * share(OF_FACE[face] & ~OF_COLOUR[colour] & ~WILDS)
        )

    def _rivals(self, hand: Cards, colour: Colour, face: str, follower: int, forced: int) -> float:
        style, memory, counts = self._style, self._memory, self._view.counts
        worth = style.others_blocked * sum(
            memory.lacks(rival, OF_COLOUR[colour]) / counts[rival]
            for rival in self.rivals
            if rival != follower
        )
        fits = matching(colour, face) | WILDS
        blocked = memory.lacks(follower, fits) * (1 - memory.share(fits)) ** forced
        held = counts[follower] + forced
        threat = (
            (style.next_blocked + style.short_next_blocked / held) * blocked
            + style.next_goes_out * (held == 1) * (1 - blocked)
            + style.point_at_risk * points(hand) * (1 - blocked) / held**2
        )
        # What is bad in a rival is good in a partner.
        return worth + (threat if follower in self.rivals else -threat)
