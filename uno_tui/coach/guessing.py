"""Whole positions, guessed from what one seat knows. Nothing here is given a hidden card."""

from collections.abc import Iterator, Sequence
from random import Random

from msgspec.structs import replace

from uno_protocol.cards import Card, Cards, in_order
from uno_protocol.decks import Side
from uno_protocol.events import Event, Played
from uno_protocol.moves import Challenge
from uno_protocol.view import View
from uno_tui.bots.bluffing import chance_of_bluff
from uno_tui.bots.card_sets import CardSet, card_sets
from uno_tui.bots.memory import OTHER_SIDE, Memory
from uno_tui.engine.state import Backs, OpenChallenge, State


class Guesser:
    """What the seat in turn knows at one moment. It keeps that when the memory moves on."""

    def __init__(self, view: View, events: Sequence[Event], memory: Memory) -> None:
        assert view.seat is not None
        self._view, self._seat = view, view.seat
        self._unseen, self._comes_up = memory.unseen, memory.comes_up
        self._hands = [memory.could_hold(seat) for seat in range(len(view.counts))]
        self._own_backs = memory.could_hold_once_flipped(view.seat)
        self._last_play = next(_plays_backwards(events), None)
        self._owed_for = _last_draw_card(view, events) if view.phase == "owed" else None
        self._bluff = chance_of_bluff(view, memory) if Challenge() in view.actions else None

    def guess(self, dice: Random) -> State:
        """One of the positions that would look the same from this seat."""
        view = self._view
        deck = _Unplaced(view, view.side, (*view.hand, view.top), dice, self._unseen)
        hands = tuple(
            view.hand if seat == self._seat else in_order(deck.deal(could_be, count))
            for seat, (could_be, count) in enumerate(zip(self._hands, view.counts, strict=True))
        )
        rest = deck.shuffled()
        state = State(
            view.rules,
            hands,
            draw_pile=rest[: view.draw_size],
            discards=(*rest[view.draw_size :], view.top),
            colour=view.colour,
            scores=view.scores,
            turn=self._seat,
            direction=view.direction,
            phase=view.phase,
            drawn=view.fits[0] if view.phase == "drawn" else None,
            owed=view.owed,
            owed_for=self._owed_for,
            open_challenge=self._open_challenge(hands, dice),
            naming_ends_turn=view.phase == "colour" and self._last_play is not None,
            exposed=view.exposed,
            out=view.out,
            knocked_out=view.knocked_out,
            side=view.side,
            seed=dice.randbytes(16),
        )
        return replace(state, backs=self._backs(hands, dice)) if view.backs else state

    def _open_challenge(self, hands: tuple[Cards, ...], dice: Random) -> OpenChallenge | None:
        if self._bluff is None or self._last_play is None:
            return None
        attacker = self._last_play.seat
        return OpenChallenge(attacker, hands[attacker], dice.random() < self._bluff)

    def _backs(self, hands: tuple[Cards, ...], dice: Random) -> Backs:
        """The idle faces. Those in sight lie where they are seen, behind any card of that hand."""
        view = self._view
        next_drawn = (view.draw_back,) if view.draw_back else ()
        in_sight = (*sum(view.backs, ()), *next_drawn)
        lowest = (self._comes_up,) if self._comes_up else ()
        deck = _Unplaced(view, OTHER_SIDE[view.side], in_sight + lowest, dice)
        idle = list(view.backs)
        idle[self._seat] = deck.deal(self._own_backs, len(view.hand))
        rest = next_drawn + deck.shuffled()
        return Backs(
            tuple(
                tuple(zip(hand, dice.sample(backs, len(backs)), strict=True))
                for hand, backs in zip(hands, idle, strict=True)
            ),
            draw_pile=rest[: view.draw_size],
            discards=lowest + rest[view.draw_size :],
        )


def _plays_backwards(events: Sequence[Event]) -> Iterator[Played]:
    return (event for event in reversed(events) if isinstance(event, Played))


def _last_draw_card(view: View, events: Sequence[Event]) -> Card:
    tops = (play.cards[-1] for play in _plays_backwards(events))
    return next(top for top in tops if view.effect(top).draws or view.effect(top).draws_to_colour)


class _Unplaced:
    """The cards of one side of the deck that a guess has yet to put somewhere."""

    def __init__(
        self, view: View, side: Side, placed: Cards, dice: Random, unseen: CardSet | None = None
    ) -> None:
        sets, self._dice = card_sets(view.rules.deck, side), dice
        self._cards = view.rules.cards.cards[side]
        left = sets.less(sets.any, placed)
        unseen = left if unseen is None else left & unseen
        self._unseen, self._discarded = self._places(unseen), self._places(left & ~unseen)

    def _places(self, cards: CardSet) -> list[int]:
        return [place for place in range(len(self._cards)) if cards >> place & 1]

    def deal(self, could_be: list[CardSet], count: int) -> Cards:
        """A hand with a card from each of `count` of these sets, or any card where one is spent."""
        hand = []
        for cards in sorted(self._dice.sample(could_be, count), key=int.bit_count):
            pool = self._unseen or self._discarded
            place = self._dice.choice([each for each in pool if cards >> each & 1] or pool)
            pool.remove(place)
            hand.append(self._cards[place])
        return tuple(hand)

    def shuffled(self) -> Cards:
        """All that is left, with the cards that were seen to be discarded last."""
        self._dice.shuffle(self._unseen)
        return tuple(self._cards[place] for place in self._unseen + self._discarded)
