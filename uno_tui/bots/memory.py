"""What an attentive player remembers of a round: the cards that have gone, and every hand."""

from collections.abc import Sequence
from random import Random
from weakref import WeakKeyDictionary

from uno_protocol.cards import Card, Cards, Colour
from uno_protocol.decks import Effect, Side
from uno_protocol.events import (
    Challenged,
    Drew,
    Event,
    Flipped,
    HandsMoved,
    KnockedOut,
    Named,
    Opened,
    Passed,
    Played,
    Received,
    Reshuffled,
    Rotated,
    Shown,
    Swapped,
    Took,
    TurnedUp,
)
from uno_protocol.view import View
from uno_tui.bots.beliefs import Belief, Odds
from uno_tui.bots.card_sets import CardSet, answers_to, card_sets

OTHER_SIDE: dict[Side, Side] = {"light": "dark", "dark": "light"}


class Memory:
    """A seat's beliefs about every hand, from the round's events and the views that it was given.

    Events alone would do but for Flip, where a hand's backs are in the view and nowhere else.
    """

    def __init__(self, view: View, events: Sequence[Event]) -> None:
        self.bluffers: set[int] = set()
        self.challengers: set[int] = set()
        self.colour_before: Colour | None = None
        """The colour on which the last play was made."""
        self.comes_up: Card | None = None
        """What the next Flip will leave on top, if we know: the Flip before it."""
        self._view, self._rules = view, view.rules
        self._events: list[Event] = []
        self._side: Side = "light"
        self.sets = card_sets(view.rules.deck, self._side)
        self._fronts = [Belief() for _ in view.counts]
        self._backs = [Belief() for _ in view.counts]
        self._before_play = Belief()
        self._not_discarded = dict.fromkeys(OTHER_SIDE, self.sets.any)
        self._top: Card | None = None
        self._colour: Colour | None = None
        self._debt_for: Card | None = None
        self._drawer: int | None = None
        self.catch_up(view, events)

    def leads_to(self, view: View, events: Sequence[Event]) -> bool:
        """Whether these are a later view and the events of the round that we remember."""
        same_table = view.rules == self._rules and len(view.counts) == len(self._fronts)
        known = self._events
        return same_table and bool(known) and list(events[: len(known)]) == known

    def catch_up(self, view: View, events: Sequence[Event]) -> None:
        """Take in the events that are new, and then the view."""
        for event in events[len(self._events) :]:
            self._note(event)
            self._events.append(event)
        self._view = view
        if view.side != self._side:  # A Flip was missed.
            self._turn_over(view.side)
        for seat, count in enumerate(view.counts):
            for beliefs in self._fronts, self._backs:
                if len(beliefs[seat].cards) - beliefs[seat].gone != count:
                    beliefs[seat] = self._unknown(count)
        for seat, backs in enumerate(view.backs):
            if backs:
                idle = card_sets(view.rules.deck, OTHER_SIDE[view.side])
                self._backs[seat] = Belief.seen(backs, idle)

        self.unseen = self.sets.less(self._not_discarded[view.side], view.hand)
        if self.unseen.bit_count() < max(1, view.draw_size + sum(view.counts) - len(view.hand)):
            # A reshuffle was missed, so the discards that we counted are back in play.
            self.unseen = self.sets.less(self.sets.any, (*view.hand, view.top)) or self.sets.any

    def share(self, cards: CardSet) -> float:
        """The chance that a card of which nothing is known is one of these."""
        return (self.unseen & cards).bit_count() / self.unseen.bit_count()

    def odds(self, seat: int) -> Odds:
        """The odds for a seat's hand."""
        return Odds(self._fronts[seat], self._view.counts[seat], self.unseen)

    def odds_once_flipped(self, seat: int, size: int) -> Odds:
        """The odds for the idle faces of a seat's hand, when it is of this size."""
        return Odds(self._backs[seat], size, self.sets.any)

    def could_hold(self, seat: int) -> list[CardSet]:
        """What each card of a seat's hand could be. It may list cards that have gone, too."""
        return self._fronts[seat].cards.copy()

    def could_hold_once_flipped(self, seat: int) -> list[CardSet]:
        """The same for their idle faces."""
        return self._backs[seat].cards.copy()

    def odds_before_play(self) -> Odds:
        """The odds for the rest of the last player's hand, before that play told us more."""
        belief = self._before_play
        return Odds(belief, max(0, len(belief.cards) - belief.gone), self.unseen)

    def _note(self, event: Event) -> None:
        fronts, backs, sets = self._fronts, self._backs, self.sets
        match event:
            case Played():
                self._note_play(event)
            case Drew():
                self._note_draw(event)
            case Took(seat, cards) | TurnedUp(seat, cards) if cards:
                fronts[seat].cards[-len(cards) :] = Belief.seen(cards, sets).cards
            case Passed(seat):
                fronts[seat].cards[-1:] = [self._matching() | sets.wilds]
                self._drawer = None
            case Received(seat, cards) | Shown(other=seat, cards=cards):
                fronts[seat] = Belief.seen(cards, sets)
            case Opened(card=card):
                for beliefs in fronts, backs:
                    beliefs[:] = (self._unknown(self._rules.hand_size) for _ in beliefs)
                self._discard((card,), card.colour)
            case Flipped(side=side, card=card):
                counted, self.comes_up = self.comes_up, self._top
                self._turn_over(side)
                self._top, self._colour = card, card.colour
                if not counted:
                    self._discard((card,), card.colour)
            case KnockedOut(seat):
                fronts[seat], backs[seat] = Belief(), Belief()
            case Named(colour=colour):
                self._colour = colour
            case Reshuffled():
                self._not_discarded, self.comes_up = dict.fromkeys(OTHER_SIDE, sets.any), None
                if self._top:
                    self._discard((self._top,), self._colour)
            case Swapped(seat, other):
                self._pass_hands([seat, other])
            case Rotated(direction):
                self._pass_hands([s for s, hand in enumerate(fronts) if hand.cards][::direction])
            case HandsMoved():
                for beliefs in fronts, backs:
                    beliefs[:] = (Belief() for _ in beliefs)
            case Challenged(seat, other, bluff):
                self.challengers.add(seat)
                if bluff:
                    self.bluffers.add(other)

    def _note_play(self, play: Played) -> None:
        front, back, top = self._fronts[play.seat], self._backs[play.seat], play.cards[-1]
        just_drawn = self._drawer == play.seat
        if just_drawn:
            del front.cards[-1:], back.cards[-1:]
        for card in play.cards[:-1] if just_drawn else play.cards:
            front.remove(card, self.sets)
            back.gone += 1
        self.colour_before = self._colour
        self._before_play = Belief(front.cards.copy(), front.gone)

        effect, by_choice = self._effect(top), not (just_drawn or self._debt_for)
        if top.colour is None and by_choice:
            front.rule_out(self._matching())  # Few spend a wild while another card fits.
        if effect.discards_colour:
            front.rule_out(self.sets.of_colour[top.colour])
        if top.colour is None:
            front.leaning = {play.colour: 1.0}
        elif top.colour is not self._colour and by_choice:
            front.leaning |= {play.colour: 0.4, self._colour: -0.6}
        elif play.colour in front.leaning:
            front.leaning[play.colour] /= 2

        if effect.draws or effect.draws_to_colour:
            self._debt_for = top
        self._discard(play.cards, play.colour)
        self._drawer = None

    def _note_draw(self, drew: Drew) -> None:
        front, sets, debt_for = self._fronts[drew.seat], self.sets, self._debt_for
        drawn = [sets.any] * drew.count
        if debt_for and drew.cause == "owed":
            front.rule_out(answers_to(self._rules, self._side, debt_for, self._colour))
            if drawn and self._effect(debt_for).draws_to_colour:
                sought = sets.of_colour[self._colour]
                drawn = [sets.any & ~sought] * (drew.count - 1) + [sought]
        front.cards += drawn
        self._backs[drew.seat].cards += [sets.any] * drew.count
        if drew.cause == "turn":
            front.rule_out(self._matching() | sets.wilds)
            front.leaning.pop(self._colour, None)
        if drew.cause != "uno":
            self._debt_for = None
        self._drawer = drew.seat if drew.cause == "turn" else None

    def _discard(self, cards: Cards, colour: Colour | None) -> None:
        self._not_discarded[self._side] = self.sets.less(self._not_discarded[self._side], cards)
        self._top, self._colour = cards[-1], colour

    def _turn_over(self, side: Side) -> None:
        self._side, self.sets = side, card_sets(self._rules.deck, side)
        self._fronts, self._backs = self._backs, self._fronts
        self._debt_for = None

    def _pass_hands(self, givers: list[int]) -> None:
        """Each of these seats gives its hand to the next of them, and the last to the first."""
        for beliefs in self._fronts, self._backs:
            given = [beliefs[seat] for seat in givers]
            for seat, belief in zip(givers[1:] + givers[:1], given, strict=True):
                beliefs[seat] = belief

    def _unknown(self, size: int) -> Belief:
        return Belief([self.sets.any] * size)

    def _effect(self, card: Card) -> Effect:
        return self._rules.cards.effects[card]

    def _matching(self) -> CardSet:
        return self.sets.matching(self._colour, self._top.face) if self._colour and self._top else 0


_MEMORIES: WeakKeyDictionary[Random, dict[int | None, Memory]] = WeakKeyDictionary()


def recall(view: View, events: Sequence[Event], dice: Random) -> Memory:
    """The seat's memory, brought up to date, or a new one in a new round.

    A bot is a function, and its dice are the one thing that it is handed again at every call of a
    match. So a memory is kept for each seat of those dice, and goes when they do.
    """
    memories = _MEMORIES.setdefault(dice, {})
    memory = memories.get(view.seat)
    if memory and memory.leads_to(view, events):
        memory.catch_up(view, events)
    else:
        memory = memories[view.seat] = Memory(view, events)
    return memory
