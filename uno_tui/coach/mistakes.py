"""Telling a mistake from bad luck: both moves are played out on the same guessed hands."""

from collections.abc import Callable, Iterable
from math import comb
from random import Random

from msgspec import Struct

from uno_protocol.moves import Move
from uno_tui.coach.choices import Choice
from uno_tui.coach.playouts import play_out

SUSPECTS = 5
LEAST_DOUBT = 0.5
LOOKS = (50, 100, 200, 400, 800, 1600)
"""The numbers of guesses at which a suspect may be called a mistake."""
LEVEL = 0.001
"""Of the test at one look. A move that is no worse is so called 6 times in 1000 at most."""
STEPS = 130_000
"""Of all playouts for one seat and round. It is a count, so that any machine finds the same."""


class Mistake(Struct, frozen=True):
    round: int
    step: int
    """How many steps of the round came before it."""
    played: Move
    better: Move
    chance: float
    """The share of the playouts that the seat's side won after the move that was played."""
    better_chance: float
    guesses: int


class Comparison:
    """The playouts so far of a choice's two moves."""

    def __init__(self, choice: Choice, dice: Random) -> None:
        self.choice, self._dice = choice, dice
        self.guesses = self.both_won = self.only_played_won = self.only_advised_won = 0

    def play(self) -> int:
        """Play both out on one more guess, and return how many steps that took."""
        state = self.choice.guesser.guess(self._dice)
        played, advised = play_out(state, self.choice.played), play_out(state, self.choice.advised)
        self.guesses += 1
        self.both_won += played.is_won and advised.is_won
        self.only_played_won += played.is_won and not advised.is_won
        self.only_advised_won += advised.is_won and not played.is_won
        return played.steps + advised.steps

    def p_value(self) -> float:
        """The exact sign test: how often a move that is no better would be so far ahead."""
        split = self.only_advised_won + self.only_played_won
        return sum(comb(split, lost) for lost in range(self.only_played_won + 1)) / (1 << split)

    def mistake(self, round: int) -> Mistake:
        choice, guesses = self.choice, self.guesses
        chance = (self.both_won + self.only_played_won) / guesses
        better = (self.both_won + self.only_advised_won) / guesses
        return Mistake(round, choice.step, choice.played, choice.advised, chance, better, guesses)


def mistakes(
    round: int, choices: Iterable[Choice], progress: Callable[[float], object]
) -> list[Mistake]:
    """Those of a round's choices that can be shown to be mistakes, in the order of play.

    Each suspect has a first look. The rest of the steps go to whichever is nearest to being shown.
    """
    doubted = [each for each in choices if each.doubt >= LEAST_DOUBT]
    suspects = sorted(doubted, key=lambda each: -each.doubt)[:SUSPECTS]
    undecided = [Comparison(each, Random(f"{round} {each.step}")) for each in suspects]
    found, steps = [], 0
    while undecided and steps < STEPS:
        suspect = min(undecided, key=lambda each: (each.guesses > 0, each.p_value()))
        look = next(each for each in LOOKS if each > suspect.guesses)
        while suspect.guesses < look and steps < STEPS:
            steps += suspect.play()
            progress(min(1, steps / STEPS))
        is_shown = suspect.p_value() <= LEVEL
        if is_shown:
            found.append(suspect.mistake(round))
        if is_shown or _is_hopeless(suspect):
            undecided.remove(suspect)
    return sorted(found, key=lambda each: each.step)


def _is_hopeless(suspect: Comparison) -> bool:
    """Whether it has had its last look, or after several the advised move is not even ahead."""
    lead = suspect.only_advised_won - suspect.only_played_won
    return suspect.guesses == LOOKS[-1] or (suspect.guesses >= LOOKS[2] and lead <= 0)
