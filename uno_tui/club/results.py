"""A result: the facts of one finished match, from which all standings are computed."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from msgspec import Struct

from uno_protocol.table import Level, Preset
from uno_tui.host.saved_table import FinishedMatch
from uno_tui.replay.outcome import outcome_of


class Placing(Struct, frozen=True, omit_defaults=True):
    """How one seat did. This struct and the next are part of the club's stored format."""

    name: str
    side: int
    """Partners have the same."""
    place: int
    """How many seats did better."""
    score: int
    rounds_won: int
    won: bool = False
    member: int | None = None
    level: Level | None = None
    """That of a bot of the host's, which is no member."""


class Result(Struct, frozen=True):
    match: bytes
    started: int
    preset: Preset
    placings: tuple[Placing, ...]

    @property
    def members(self) -> dict[int, Placing]:
        return {each.member: each for each in self.placings if each.member is not None}

    def encounters(self) -> Iterator[tuple[int, int, bool, bool]]:
        """For each member and rival: both ids, and whether the first was ahead, and behind."""
        for (one, own), (other, theirs) in permutations(self.members.items(), 2):
            if own.side != theirs.side:
                yield one, other, own.place < theirs.place, own.place > theirs.place


def result_of(finished: FinishedMatch, members: Sequence[int | None]) -> Result:
    """Play a finished match again, to find how each seat did. Raises Flaw if it cannot be."""
    record, seats = finished.record, len(members)
    outcome = outcome_of(record, first_round=finished.rounds_carried_over + 1)
    placings = (
        Placing(
            player.name,
            min(record.rules.side(seat, seats)),
            outcome.places[seat],
            record.rounds[-1].scores[seat],
            outcome.rounds_won[seat],
            seat in record.winners,
            members[seat],
            finished.levels[seat],
        )
        for seat, player in enumerate(record.players)
    )
    return Result(record.tag.id, record.tag.started, record.preset, tuple(placings))
