"""Why the hard bot prefers one move to another.

A move's worth is a weighted sum of features, and each feature belongs to one topic. The reason is
the topic that adds most to the lead, put as a fact about the two moves. The weights are fitted, so
a topic can favour a move for no fact that a player would accept: then it has nothing to say.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal, NamedTuple

from uno_protocol import events as happened
from uno_protocol.cards import Card, Colour
from uno_protocol.moves import Challenge, Move, NameColour, Play
from uno_protocol.view import View
from uno_tui.bots.evaluation import Score
from uno_tui.bots.hard import KNOCK_OUT
from uno_tui.bots.memory import Memory
from uno_tui.bots.plays import is_duel, rivals_of, seat_after
from uno_tui.bots.weights import Features, fitted_weights, traits_of

Fact = Literal[
    "only_card",
    "nothing_fits",
    "missed_uno",
    "own_uno",
    "as_good",
    "on_balance",
    "goes_out",
    "may_go_out",
    "out_next_turn",
    "knocks_out",
    "fewer_cards",
    "another_turn",
    "passes_debt",
    "drew_on",
    "lacks_colour",
    "hard_to_follow",
    "collects",
    "left_colour",
    "holds_up",
    "keeps_wild",
    "keeps_card",
    "spends_card",
    "own_colour",
    "can_follow_up",
    "fits_more",
    "keeps_long_colour",
    "keeps_pair",
    "has_twin",
    "sheds_points",
    "would_bluff",
    "may_come_back",
    "likely_bluff",
    "likely_fair",
    "comes_soonest",
    "no_last_card",
    "guards_hand",
    "better_hand",
    "better_side",
    "keeps_hand",
]

TOPICS = {
    "way_out": "(going|may_go)_out.*",
    "next_turn": "out_next_turn.*",
    "knock_out": "knocks_out",
    "length": "(log_)?cards.*|one_card|two_cards|(paying|waiting|keeping|turn_).*|few_plain_cards"
    "|near_knock_out|knocked_out|rival_cards_per_card|threat_when_short",
    "their_cards": ".*_(blocked.*|lacks_colour|goes_out|unseen)|stops_us.*",
    "their_wishes": ".*_leans.*",
    "their_turns": "(next|between|last)_short|stopped.*|rival_.*|shortest_rival|roulette",
    "wilds": ".*wild.*",
    "action_cards": "(draws|skips|reverses|specials).*|.*attack|final_blow|escorted_stoppers"
    "|.*hand_mover.*",
    "own_colour": "own_colour.*",
    "shape": "colours.*|longest_colour|repeated_faces|twins|can_follow.*",
    "points": "pips.*|points_at_risk",
    "bluff": "bluff.*",
    "answer": "(answered|defenceless).*",
    "challenge": "challenge.*",
    "roulette": "roulette_draws",
    "last_card": "no_last_card",
    "theft": "takes_our_hand",
}
"""The features of each topic. Where two patterns match, the first counts."""
NEW_HAND = "new_hand"
"""The one topic of a swap or a Flip, after which no part of the table compares with what it was."""

_TIE = 0.05
_PROBABLY = 0.6


class Reason(NamedTuple):
    fact: Fact
    seat: int | None = None
    colour: Colour | None = None
    card: Card | None = None
    topic: str | None = None
    """None unless one topic decided."""


@cache
def topic_of(feature: str) -> str:
    if feature.startswith(("new_hand", "flipping")):
        return NEW_HAND
    return next(topic for topic, pattern in TOPICS.items() if re.fullmatch(pattern, feature))


class _Option:
    """A move, and the features of the position that it leads to."""

    def __init__(self, view: View, move: Move, score: Score) -> None:
        self.move, self.worth = move, score.worth
        self.has: Features = defaultdict(float)
        for part in score.parts:
            for feature, amount in part.items():
                self.has[feature] += amount
        self.card = move.cards[-1] if isinstance(move, Play) else None
        self.plays_again = self.card is not None and _gives_another_turn(view, self.card)
        self.colour = view.colour
        """That which the others will face, if the move settles it."""
        if isinstance(move, NameColour):
            self.colour = move.colour
        elif isinstance(move, Play):
            is_open = self.plays_again or view.effect(move.cards[-1]).flips
            self.colour = None if is_open else move.colour or move.cards[-1].colour


def _gives_another_turn(view: View, card: Card) -> bool:
    effect = view.effect(card)
    stops = view.rules.reverse_skips and not effect.draws if effect.reverses else effect.stops_next
    return effect.skips_everyone or (is_duel(view) and stops)


class Comparison:
    """The best move beside the runner-up."""

    def __init__(
        self,
        view: View,
        events: Sequence[happened.Event],
        memory: Memory,
        best: tuple[Move, Score],
        runner_up: tuple[Move, Score],
    ) -> None:
        self._view, self._events, self._memory = view, events, memory
        self._best, self._other = _Option(view, *best), _Option(view, *runner_up)

    def reason(self) -> Reason:
        """The weightiest topic, or failing its fact another without which the choice would turn."""
        lead = self._best.worth - self._other.worth
        if lead < _TIE and not self._best.has["going_out"]:
            return Reason("as_good")
        margins = self._margins()
        for place, topic in enumerate(sorted(margins, key=margins.__getitem__, reverse=True)):
            if place and margins[topic] < lead:
                break
            if reason := self._fact_of(topic):
                return reason._replace(topic=topic)
        return Reason("on_balance")

    def _margins(self) -> dict[str, float]:
        """What each topic adds to the lead."""
        ours, theirs = self._best.has, self._other.has
        weights = fitted_weights(traits_of(self._view))
        whole = None
        if ours["going_out"] or ours["may_go_out"]:
            whole = "way_out"  # No position follows, so there is none to compare.
        elif ours["new_hand"] or theirs["new_hand"]:
            whole = NEW_HAND
        margins: dict[str, float] = defaultdict(float)
        for feature in ours | theirs:
            weight = KNOCK_OUT if feature == "knocks_out" else weights[feature]
            margins[whole or topic_of(feature)] += weight * (ours[feature] - theirs[feature])
        return margins

    def _more(self, *features: str) -> bool:
        """Whether the best move leaves more of these than the runner-up."""
        return sum(self._best.has[each] - self._other.has[each] for each in features) > 0

    def _less(self, *features: str) -> bool:
        return sum(self._best.has[each] - self._other.has[each] for each in features) < 0

    def _fact_of(self, topic: str) -> Reason | None:
        best, other, more, less = self._best, self._other, self._more, self._less
        match topic:
            case "way_out" if best.has["going_out"] or best.has["may_go_out"]:
                return Reason("goes_out" if best.has["going_out"] else "may_go_out")
            case "next_turn" if best.has["out_next_turn"]:
                return Reason("out_next_turn")
            case "knock_out" if more("knocks_out"):
                return Reason("knocks_out", seat=rivals_of(self._view)[0])
            case "length" if less("cards"):
                if self._view.phase == "owed":
                    return Reason("passes_debt")
                return Reason("another_turn" if best.plays_again else "fewer_cards")
            case "their_cards":
                return self._their_cards()
            case "their_wishes":
                return self._their_wishes()
            case "their_turns":
                return self._their_turns()
            case "wilds" if more("wilds", "wild_draws"):
                return Reason("keeps_wild")
            case "wilds" | "action_cards" if best.card != other.card:
                return self._card_kept_or_spent(is_wild=topic == "wilds")
            case "own_colour" if best.has["own_colour"]:
                is_new = best.colour and best.colour != other.colour
                return Reason("own_colour" if is_new else "can_follow_up", colour=best.colour)
            case "shape":
                return self._shape()
            case "points" if less("pips") or (less("points_at_risk") and self._sheds_points()):
                return Reason("sheds_points")
            case "bluff" if less("bluff") and other.card and self._view.is_bluff(other.card):
                return Reason("would_bluff", card=other.card)
            case "answer" if less("answered"):
                return Reason("may_come_back")
            case "challenge":
                return Reason("likely_bluff" if best.move == Challenge() else "likely_fair")
            case "roulette" if less("roulette_draws"):
                return Reason("comes_soonest")
            case "last_card" if less("no_last_card"):
                return Reason("no_last_card")
            case "theft" if less("takes_our_hand"):
                return Reason("guards_hand")
            case "new_hand" if best.has["new_hand"]:
                return Reason("better_side" if best.has["flipping"] else "better_hand")
            case "new_hand":
                return Reason("keeps_hand")
        return None

    def _rival_with_most(self, gain: Callable[[int], float]) -> int | None:
        """The rival about whom the best move gains most. A short hand counts for more."""
        counts = self._view.counts
        seat = max(rivals_of(self._view), key=lambda seat: gain(seat) / counts[seat])
        return seat if gain(seat) > 0 else None

    def _their_cards(self) -> Reason | None:
        ours, theirs, memory = self._best.colour, self._other.colour, self._memory

        def lacks(seat: int, colour: Colour | None) -> float:
            return memory.odds(seat).lacks(memory.sets.of_colour[colour])

        if ours and theirs:
            seat = self._rival_with_most(lambda seat: lacks(seat, ours) - lacks(seat, theirs))
            if seat is not None:
                is_known = lacks(seat, ours) > _PROBABLY and ours in _drawn_on(self._events, seat)
                return Reason("drew_on" if is_known else "lacks_colour", seat, ours)
        if self._more("next_blocked", "between_blocked", "last_blocked"):
            return Reason("hard_to_follow")
        return None

    def _their_wishes(self) -> Reason | None:
        ours, theirs = self._best.colour, self._other.colour

        def leans(seat: int, colour: Colour | None) -> float:
            return self._memory.odds(seat).leaning.get(colour, 0)

        seat = self._rival_with_most(lambda seat: leans(seat, theirs) - leans(seat, ours))
        if seat is None or not (ours and theirs):
            return None
        if leans(seat, theirs) > 0:
            return Reason("collects", seat, theirs)
        return Reason("left_colour", seat, ours)

    def _their_turns(self) -> Reason | None:
        view, card = self._view, self._best.card
        assert view.seat is not None
        if card is None or not (self._more("rival_cards", "stopped") or self._less("next_short")):
            return None
        effect = view.effect(card)
        way = -view.direction if effect.reverses and effect.draws else view.direction
        seat = seat_after(view, view.seat, way)
        acts = effect.stops_next or effect.reverses or effect.skips_everyone
        return Reason("holds_up", seat) if acts and seat in rivals_of(view) else None

    def _card_kept_or_spent(self, is_wild: bool) -> Reason | None:
        def is_of_the_kind(card: Card | None) -> bool:
            if card is None or (card.is_number and not self._view.rules.moves_hands(card)):
                return False
            return card.colour is None or not is_wild

        kept, spent = self._other.card, self._best.card
        if is_of_the_kind(kept):
            return Reason("keeps_card", card=kept)
        return Reason("spends_card") if is_of_the_kind(spent) else None

    def _shape(self) -> Reason | None:
        weights = fitted_weights(traits_of(self._view))
        facts: list[tuple[Fact, bool, tuple[str, ...]]] = [
            ("fits_more", self._more("can_follow"), ("can_follow", "can_follow_when_short")),
            ("fits_more", self._more("colours"), ("colours", "colours_when_short")),
            ("keeps_long_colour", self._more("longest_colour"), ("longest_colour",)),
            ("keeps_long_colour", self._less("colours"), ("colours", "colours_when_short")),
            ("keeps_pair", self._more("repeated_faces"), ("repeated_faces",)),
            ("has_twin", self._view.hand.count(self._best.card) > 1, ("twins",)),
        ]
        ours, theirs = self._best.has, self._other.has
        gains = [
            (sum(weights[each] * (ours[each] - theirs[each]) for each in features), fact)
            for fact, is_true, features in facts
            if is_true
        ]
        return Reason(max(gains)[1]) if gains and max(gains)[0] > 0 else None

    def _sheds_points(self) -> bool:
        def points(move: Move) -> int:
            return self._view.points(move.cards) if isinstance(move, Play) else 0

        return points(self._best.move) > points(self._other.move)


def _drawn_on(events: Sequence[happened.Event], seat: int) -> set[Colour | None]:
    """The colours on which a seat drew rather than play, and which it has not played since."""
    colours: set[Colour | None] = set()
    in_force: Colour | None = None
    for event in events:
        match event:
            case happened.Played() if event.seat == seat:
                in_force = event.colour
                colours -= {card.colour for card in event.cards}
            case happened.Played() | happened.Named():
                in_force = event.colour
            case happened.Opened(card=card) | happened.Flipped(card=card):
                colours, in_force = set(), card.colour
            case happened.Drew(cause="turn") if event.seat == seat:
                colours.add(in_force)
            case happened.HandsMoved():
                colours = set()
    return colours
