"""What a move is worth. Where a card gives another turn, the search follows it to the end."""

from uno_protocol.cards import COLOURS, DRAW_TWO, REVERSE, Card, Cards, Colour
from uno_protocol.moves import Play
from uno_protocol.view import View
from uno_tui.bots.memory import Memory
from uno_tui.bots.outlook import DRAWS_FOR, Outlook
from uno_tui.bots.plays import cards_saved, left_after, seat_after
from uno_tui.bots.styles import style_for
from uno_tui.bots.weights import CARD

GOING_OUT = 10_000.0
DRAW_AT_THE_END = 200.0
"""Among sure ways out, the one that leaves the rival most cards beats any other thought."""
PLAYS_SEARCHED = 60
"""For each first play. The budget is a count, so that a seed gives one game on any machine."""
DRAWS_BELOW = 12
"""With so many cards we draw only if we must, which also makes sure that a round ends."""
PLENTY = 10
"""A rival with more cards than this is no further from going out, for our purposes."""


class Plan:
    """For one decision of a seat that holds cards, once a colour is in force."""

    def __init__(self, view: View, memory: Memory) -> None:
        assert view.seat is not None
        self._view, self._seat = view, view.seat
        self._style = style_for(view)
        self._outlook = Outlook(view, memory, self._style)
        self._next = seat_after(view, view.seat, view.direction)
        self._shortest = min(view.counts[rival] for rival in self._outlook.rivals)
        self._budget = 0

    def may_draw(self, hand: Cards) -> bool:
        """Whether drawing by choice is worth a thought."""
        rules = self._view.rules
        return rules.free_draw and not rules.draw_until_playable and len(hand) < DRAWS_BELOW

    def worth_of_waiting(self, colour: Colour) -> float:
        """Drawing although a card fits, or keeping the card just drawn."""
        view, style = self._view, self._style
        return (
            style.waiting
            + style.waiting_when_short / len(view.hand)
            + style.waiting_when_safe * min(self._shortest, PLENTY)
            + style.keeping_drawn * (view.phase == "drawn")
            + self._outlook.worth(view.hand, colour, view.top.face, self._next, 0)
        )

    def worth(self, play: Play) -> float:
        colour = play.cards[-1].colour or play.colour
        assert colour is not None
        self._budget = PLAYS_SEARCHED
        worth = self._line(self._view.hand, play.cards, colour, 0)
        return worth + CARD * (len(play.cards) - 1 + cards_saved(self._view, play))

    def _line(self, hand: Cards, cards: Cards, colour: Colour, forced: int) -> float:
        """The best that follows from a play, when this turn has already forced so many draws."""
        self._budget -= 1
        view, outlook, top = self._view, self._outlook, cards[-1]
        hand = left_after(hand, cards)
        forced += DRAWS_FOR.get(top.face, 0)
        if not hand:
            return GOING_OUT + DRAW_AT_THE_END * forced

        worth = self._spending(top)
        acts = top.face != REVERSE or len(cards) % 2 == 1
        follower = self._next
        if acts and top.face in outlook.stoppers:
            if outlook.duel:
                return worth + self._another_turn(hand, colour, top.face, forced)
            worth += self._style.short_next_stopped / view.counts[follower]
            follower = seat_after(view, follower, view.direction)
        elif acts and top.face == REVERSE:
            follower = seat_after(view, self._seat, -view.direction)
        return (
            worth
            + self._style.out_next_turn * outlook.runs_out(hand, colour)
            + outlook.worth(hand, colour, top.face, follower, forced if outlook.duel else 0)
        )

    def _another_turn(self, hand: Cards, colour: Colour, face: str, forced: int) -> float:
        fitting = self._outlook.fitting(hand, colour, face) if self._budget > 0 else []
        lines = [
            self._line(hand, (card,), named, forced)
            for card in fitting
            for named in ((card.colour,) if card.colour else COLOURS)
        ]
        if not lines or self.may_draw(hand):
            standing = self._outlook.worth(hand, colour, face, self._next, forced)
            lines.append(self._style.turn_wasted + standing)
        return max(lines)

    def _spending(self, card: Card) -> float:
        """The worth of parting with this card now, whatever it does to the table."""
        style, danger = self._style, 1 / self._shortest
        if card.is_number:
            return card.points * (style.point_shed + style.point_shed_in_danger * danger)
        worth = 0.0
        if card.face in self._outlook.stoppers:
            worth += style.stopper_when_short / len(self._view.hand)
        if card.colour:
            return worth + style.action_in_danger * danger + style.two * (card.face == DRAW_TWO)
        return (
            worth
            + (style.wild if card is Card.W else style.four)
            + style.wild_in_danger * danger
            + style.wild_when_safe * min(self._shortest, PLENTY)
        )
