"""The review of a match, a round and a seat at a time."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from uno_protocol.deal import AUTOMATIC
from uno_protocol.notation import read_step
from uno_protocol.record import MatchRecord
from uno_tui.coach.choices import Choice, choices
from uno_tui.coach.luck import luck
from uno_tui.coach.mistakes import Mistake, mistakes
from uno_tui.replay.checking import positions


class Subject(Struct, frozen=True):
    """What is to be reviewed: one seat's play in one round."""

    record: MatchRecord
    round: int
    seat: int


class Review(Struct, frozen=True):
    """Of one seat's play in some rounds."""

    choices: int
    mistakes: tuple[Mistake, ...]
    luck: tuple[float, ...]
    """Every seat's, in cards."""


def review_round(
    subject: Subject, progress: Callable[[float], object] = lambda done: None
) -> Review:
    """It takes seconds, and tells `progress` the share that is done. Raises Flaw."""
    faced = choices_in(subject)
    found = mistakes(subject.round, faced, progress)
    return Review(len(faced), tuple(found), luck([*positions(subject.record, subject.round)]))


def choices_in(subject: Subject) -> list[Choice]:
    """A player answers for no move that the host made in their seat."""
    played = [*positions(subject.record, subject.round)]
    steps = subject.record.rounds[subject.round - 1].steps.splitlines()
    faced = choices(played, [*map(read_step, steps)], subject.seat)
    is_hosts_bot = subject.record.players[subject.seat].kind == "bot"
    return [each for each in faced if is_hosts_bot or not steps[each.step].startswith(AUTOMATIC)]


def combined(rounds: Sequence[Review]) -> Review:
    return Review(
        sum(each.choices for each in rounds),
        tuple(mistake for each in rounds for mistake in each.mistakes),
        tuple(map(sum, zip(*(each.luck for each in rounds), strict=True))),
    )
